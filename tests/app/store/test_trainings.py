from dataclasses import replace
from pathlib import Path

from app.store.trainings import Training, begin_training, end_training, unfinished_training
from decoder.training.plan import Plan

NEURAL = Training((Path("day1.vhdr"),), Plan("rnnt", minutes=3, corpus=("Some text.",)), (900,))


def test_a_training_with_a_checkpoint_is_kept_through_others_until_it_ends():
    checkpoint = begin_training("P01", NEURAL)
    assert unfinished_training("P01") is None
    checkpoint.touch()
    begin_training("P01", replace(NEURAL, plan=Plan("linear")))
    assert (unfinished_training("P01"), unfinished_training("P02")) == (NEURAL, None)
    assert begin_training("P01", unfinished_training("P01")) == checkpoint
    end_training("P01", NEURAL)
    assert unfinished_training("P01") is None
