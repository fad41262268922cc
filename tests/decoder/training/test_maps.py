import numpy as np
import pytest
from scipy import linalg, ndimage

from decoder.errors import SaysoError
from decoder.example import Example
from decoder.language.pronounce import pronounce
from decoder.training.maps import GEOMETRIC, gain, paired, partners, projector, shuffled

TEXTS = ("yes", "no", "water", "help", "music", "light", "pain", "thanks")
FEATURES, ACTIVE, REST_LEVEL = 30, 6, 0.2
COURSES = ndimage.gaussian_filter1d(
    np.random.default_rng(0).normal(0, 6, (len(TEXTS), 40, ACTIVE)), 3, axis=1
)
UNTURNED = np.eye(ACTIVE)


def trials(seed, *, strength=1.0, intent=0.0, turn=UNTURNED, texts=TEXTS):
    """Rest, a course that belongs to the text at a pace of its own, and rest; then trials of rest alone."""
    rng, examples = np.random.default_rng(seed), []
    for text in texts * 4:
        frames = np.linspace(0, 39, rng.integers(34, 48)).astype(int)
        signal = np.zeros((len(frames) + 20, FEATURES))
        signal[10:-10, :ACTIVE] = strength * COURSES[TEXTS.index(text), frames] @ turn
        signal[10:-10, ACTIVE] = intent
        examples.append(Example(signal + rng.normal(REST_LEVEL, 0.1, signal.shape), text, pronounce(text)))
    return examples + [Example(rng.normal(REST_LEVEL, 0.1, (50, FEATURES)), "", ()) for _ in range(4)]


def frames(examples, mapping=None):
    spoken = np.concatenate([example.features for example in examples if example.pronunciation])
    return spoken @ mapping[0] + mapping[1] if mapping else spoken


@pytest.mark.parametrize("fit", [*GEOMETRIC.values(), shuffled])
@pytest.mark.parametrize("rest_trials", [True, False])
def test_the_mean_moves_to_attempted_speech_and_rest_stays_rest(fit, rest_trials):
    kept = slice(None if rest_trials else -4)
    inner, attempted = trials(1, strength=0.4, intent=-0.5)[kept], trials(2, intent=1.5)[kept]
    weights, bias = mapping = fit(inner, attempted)
    if fit is not shuffled:  # its scrambled rotation leaves too much spread for the whole shift
        assert frames(inner, mapping).mean(axis=0) == pytest.approx(frames(attempted).mean(axis=0), abs=0.05)
    assert np.full(FEATURES, REST_LEVEL) @ weights + bias == pytest.approx(REST_LEVEL, abs=0.08)


@pytest.mark.parametrize("fit", GEOMETRIC.values())
def test_a_planted_loss_of_strength_is_made_good_on_new_trials(fit):
    mapping = fit(trials(1, strength=0.4), trials(2))
    spread = frames(trials(3, strength=0.4), mapping).std(axis=0) / frames(trials(4)).std(axis=0)
    assert spread[:ACTIVE] == pytest.approx(1, abs=0.15)


def test_only_the_true_pairing_undoes_a_planted_rotation():
    skew = np.random.default_rng(1).normal(0, 0.25, (ACTIVE, ACTIVE))
    turn = linalg.expm(skew - skew.T)
    inner, attempted = trials(1, strength=0.5, turn=turn), trials(2)

    def error(fit):
        return np.linalg.norm(0.5 * turn @ fit(inner, attempted)[0][:ACTIVE, :ACTIVE] - UNTURNED)

    assert error(paired) < 0.5 * min(error(gain), error(projector), error(shuffled))


@pytest.mark.parametrize("fit", GEOMETRIC.values())
def test_noise_is_not_blown_up_to_reach_the_attempted_mean(fit):
    inner, attempted = trials(1, strength=0), trials(2, intent=1.5)
    spread = frames(inner, fit(inner, attempted)).std(axis=0)
    assert spread[: ACTIVE + 1].max() < frames(attempted).std(axis=0).max() * 1.25


def test_a_dead_channel_is_not_amplified_without_limit():
    inner = trials(1)
    for example in inner:
        example.features[:, 0] = 0
    assert gain(inner, trials(2))[0][0, 0] == pytest.approx(5)


def test_partners_share_a_text_and_take_turns():
    inner, attempted = trials(1, texts=TEXTS[:2]), trials(2, texts=TEXTS[1:3])[:4]
    assert partners(inner, attempted) == list(zip(inner[1:8:2], attempted[::2] * 2, strict=True))


def test_what_cannot_be_fitted_is_refused():
    with pytest.raises(SaysoError, match="both thought and attempted"):
        paired(trials(1, texts=TEXTS[:2]), trials(2, texts=TEXTS[2:]))
    with pytest.raises(SaysoError, match="two texts"):
        shuffled(trials(1, texts=TEXTS[:1]), trials(2))
    with pytest.raises(SaysoError, match="inner and attempted trials"):
        gain(trials(1)[-4:], trials(2))
