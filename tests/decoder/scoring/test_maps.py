import numpy as np

from decoder.example import Example
from decoder.language.pronounce import pronounce
from decoder.scoring.maps import folds, runs, spoken
from decoder.training.maps import partners


def examples(texts):
    return [Example(np.zeros((4, 2)), text, pronounce(text) if text else ()) for text in texts]


def test_runs_keep_order_and_share_out_the_spoken_trials():
    trials = examples(["", "yes", "no", "", "yes", "no", "yes", "no", ""])
    blocks = runs(trials, 3)
    assert [trial for block in blocks for trial in block] == trials
    assert [len(spoken(block)) for block in blocks] == [2, 2, 2]


def test_no_held_out_trial_or_partner_is_fitted_on():
    texts = ["yes", "no", "", "help", "water"]
    inner, attempted = examples(texts * 4), examples(texts[::-1] * 5)
    partner, tested = dict(partners(inner, attempted)), []
    for fold in folds(runs(inner, 4), attempted):
        fitted = {*fold.training.inner, *fold.training.attempted, *fold.pairable}
        assert not fitted & {*fold.unseen.inner, *fold.unseen.attempted}
        assert spoken(fold.pairable)
        assert not set(fold.pairable) & {partner[trial] for trial in fold.unseen.inner}
        tested += fold.unseen.inner
    assert tested == spoken(inner)
