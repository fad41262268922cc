"""What must stay silent, and when confidence is no longer to be believed."""

from dataclasses import replace

import numpy as np
import pytest

from app.sources.cortex import GAIN_UV, RATE_HZ, Attempt, attempt
from decoder.events import Cue, Guess, LockChanged, QualityChanged, TrustChanged
from decoder.search.lock import OPEN_S
from decoder.settings import DecodeSettings
from tests.participant import PHRASES, cortex, listening, spoken, talk, utterances

KEYWORD = DecodeSettings.keyword


def only(kind, events):
    return [event for event in events if isinstance(event, kind)]


@pytest.mark.parametrize("phrases", [PHRASES, ()], ids=["phrases", "open vocabulary"])
def test_a_posture_that_is_only_held_says_and_shows_nothing(model, phrases):
    rng = np.random.default_rng(0)
    vowels = [attempt(word, 0, rng).drive for word in ("I", "oh", "uh", "or")]
    held = [Attempt(4000 * n, np.tile(drive[len(drive) // 2], (600, 1))) for n, drive in enumerate(vowels, 1)]
    events = listening(model, phrases).push(cortex().render(0, 20_000, held) * np.float32(GAIN_UV))
    assert len(utterances(events)) == len(held)
    assert not any(utterance.decoded or utterance.offer for utterance in utterances(events))
    assert phrases or not only(Guess, events)


def test_a_channel_that_dies_is_dropped_and_decoding_goes_on(model):
    signal, attempts = talk(PHRASES[0], 3, PHRASES[10])
    signal[attempts[0].stop + 1000 :, 20] = 0
    events = listening(model).push(signal)
    assert "G021" in only(QualityChanged, events)[-1].faults
    assert spoken(events) == [PHRASES[0], PHRASES[10]]
    assert not only(TrustChanged, events)


def test_losing_the_channels_that_carry_speech_withdraws_trust_until_they_return(model):
    pipeline, (signal, _) = listening(model), talk(tail_s=0)
    pipeline.mark_bad(np.array(model.montage.channels)[np.argsort(-model.importance)[:12]])
    (lost,) = only(TrustChanged, pipeline.push(signal))
    pipeline.mark_bad([])
    (back,) = only(TrustChanged, pipeline.push(signal))
    assert (lost.trusted, back.trusted) == (False, True)
    assert "Channels" in lost.reason


def test_attempts_that_keep_fitting_badly_withdraw_trust(model):
    signal, _ = talk(*["the zebra jumped over a fence", 2.5] * 7)
    (change,) = only(TrustChanged, listening(model).push(signal))
    assert not change.trusted


@pytest.fixture
def inner(model):
    """The lock depends only on what the model is for."""
    return replace(model, card=replace(model.card, speech="inner"))


def test_inner_speech_leaves_no_trace_until_the_keyword_and_after_the_lock_has_closed(inner):
    signal, attempts = talk(PHRASES[0], 3, KEYWORD, 2, PHRASES[1], OPEN_S + 2, PHRASES[2])
    events = [event for event in listening(inner).push(signal) if not isinstance(event, QualityChanged)]
    assert spoken(events) == [PHRASES[1]]
    assert only(LockChanged, events) == [events[0], events[-1]]
    assert (events[0].unlocked, events[-1].unlocked) == (True, False)
    assert attempts[1].stop < events[0].sample < attempts[1].stop + RATE_HZ


def test_a_cued_trial_needs_no_keyword(inner):
    pipeline, (signal, (thought,)) = listening(inner), talk(PHRASES[0])
    pipeline.cue(Cue(thought.start - 400, thought.stop + 500))
    assert spoken(pipeline.push(signal)) == [PHRASES[0]]
