import numpy as np
import pytest

from decoder.errors import SaysoError
from decoder.example import Example
from decoder.language.phonemes import PHONEMES
from decoder.language.pronounce import pronounce
from decoder.montage import Montage, Signal
from decoder.training.calibration import Calibration
from decoder.training.plan import Plan
from tests.participant import PHRASES

MONTAGE = Montage(Signal.EMG, tuple("abcd"), 600)


def examples(prompts, attempted):
    """Each phoneme is an arbitrary pattern in noise, which owes nothing to phonetic traits."""
    rng = np.random.default_rng(0)
    patterns = dict(zip(PHONEMES, rng.normal(0.5, 1, (39, 12)), strict=True))
    for prompt, text in zip(prompts, attempted, strict=True):
        speech = [
            patterns[name] for word in pronounce(text) for name in word for _ in range(rng.integers(3, 7))
        ]
        clean = np.pad(speech, (rng.integers(10, 60, 2), (0, 0)))
        yield Example(rng.normal(clean).astype(np.float32), prompt, pronounce(prompt))


def calibrated(prompts, attempted):
    return Calibration(list(examples(prompts, attempted)), MONTAGE, Plan("linear"), None).linear(
        lambda *_: None
    )


def test_prompts_alone_teach_phonemes_that_carry_over_to_unseen_phrases():
    assert calibrated(PHRASES, PHRASES).card.held_out_accuracy >= 0.95


def test_shuffled_prompts_give_chance_and_a_confidence_that_knows_it():
    model = calibrated(PHRASES, np.random.default_rng(1).permutation(PHRASES))
    assert model.card.held_out_accuracy <= 0.1
    assert model.confidence.sharpness < 0.2


def test_too_few_trials_are_refused():
    with pytest.raises(SaysoError, match=r"at least 8 attempted trials .* there are 3"):
        calibrated(PHRASES[:3], PHRASES[:3])
