from dataclasses import replace

import numpy as np
import pytest

from decoder.errors import SaysoError
from decoder.events import Cue, Fault, Guess, QualityChanged
from decoder.pipeline import Pipeline
from decoder.repertoire import Repertoire
from decoder.settings import DecodeSettings
from tests.participant import PHRASES, cortex, listening, spoken, talk, utterances

THIRSTY, NURSE = "I am thirsty.", "Please call the nurse."


def cue_for(attempt):
    return Cue(attempt.start - 400, attempt.stop + 500)


def test_conversation_finds_each_phrase_and_when_it_was_attempted(model):
    signal, attempts = talk(THIRSTY, 2, NURSE)
    found = utterances(listening(model).push(signal))
    assert [utterance.decoded for utterance in found] == [THIRSTY, NURSE]
    for utterance, attempt in zip(found, attempts, strict=True):
        assert abs(utterance.start - attempt.start) < 200
        assert abs(utterance.stop - attempt.stop) < 200
        assert utterance.sample - attempt.stop < 550


@pytest.mark.parametrize("seed", range(3))
def test_any_chunking_gives_the_same_events(model, seed):
    signal, _ = talk(THIRSTY, 1, NURSE)
    cuts = np.sort(np.random.default_rng(seed).integers(len(signal), size=10 ** (seed + 1)))
    pipeline = listening(model)
    chunked = [event for chunk in np.split(signal, [0, *cuts]) for event in pipeline.push(chunk)]
    assert chunked == listening(model).push(signal)
    assert spoken(chunked) == [THIRSTY, NURSE]


def test_later_samples_never_change_earlier_events(model):
    signal, attempts = talk(THIRSTY, 1, NURSE)
    fork = attempts[1].start + 900
    other = signal.copy()
    other[fork:] = other[fork:][::-1] * 3
    first, second = ([e for e in listening(model).push(s) if e.sample <= fork] for s in (signal, other))
    assert first == second
    assert isinstance(first[-1], Guess)


def test_the_running_guess_grows_word_by_word(model):
    guesses = [e.text for e in listening(model).push(talk(NURSE)[0]) if isinstance(e, Guess)]
    assert guesses[0] == "please"
    assert guesses[-1] == "please call the nurse"


def test_a_phrase_never_trained_can_be_added_and_chosen(model):
    new = "Fetch Zofia's blue jumper"
    assert spoken(listening(model, [*PHRASES, new]).push(talk(new)[0])) == [new]


def test_rest_says_nothing_and_speech_is_still_heard_after_a_long_silence(model):
    assert spoken(listening(model).push(talk(90, THIRSTY)[0])) == [THIRSTY]


def test_unlisted_speech_is_withheld_and_leaves_no_text(model):
    (utterance,) = utterances(listening(model).push(talk("the zebra jumped over a fence")[0]))
    assert (utterance.best, utterance.decoded, utterance.candidates) == ("", "", ())


def test_a_pause_shorter_than_the_setting_does_not_end_the_utterance(model):
    signal, _ = talk("please call", 2, "the nurse", tail_s=4)
    assert spoken(listening(model, pause_s=3).push(signal)) == [NURSE]
    assert spoken(listening(model, pause_s=1).push(signal)) == []


def test_a_phrase_that_begins_a_longer_one_waits_for_it(model):
    phrases = [*PHRASES, "Thank you."]
    assert spoken(listening(model, phrases).push(talk("thank you", 1, "so much")[0])) == [
        "Thank you so much."
    ]
    signal, (attempt,) = talk("thank you")
    (utterance,) = utterances(listening(model, phrases, pause_s=1.5).push(signal))
    assert utterance.decoded == "Thank you."
    assert utterance.sample - attempt.stop > 1400


def test_a_gap_in_an_attempt_withholds_it_but_not_the_next(model):
    signal, attempts = talk(NURSE, 3, THIRSTY)
    signal[attempts[0].start + 600 :][:160] = np.nan
    assert spoken(listening(model).push(signal)) == [THIRSTY]


def test_a_cue_gives_the_same_trial_whether_it_comes_early_or_late(model):
    signal, (attempt,) = talk(THIRSTY)
    results = []
    for given_at in (0, attempt.start + 500):
        pipeline = listening(model)
        pipeline.converse(False)
        pipeline.push(signal[:given_at])
        pipeline.cue(cue_for(attempt))
        results += utterances(pipeline.push(signal[given_at:]))
    assert results[0] == results[1]
    assert (results[0].decoded, results[0].cue) == (THIRSTY, cue_for(attempt))


def test_a_cued_rest_or_cut_off_trial_keeps_its_row_and_is_withheld(model):
    signal, (attempt,) = talk(THIRSTY)
    pipeline = listening(model)
    for cue in (Cue(1000, 3000), Cue(3000, 3010), cue_for(attempt)):
        pipeline.cue(cue)
    trials = utterances(pipeline.push(signal[: attempt.stop]) + pipeline.flush())
    assert [trial.decoded for trial in trials] == ["", "", ""]
    assert trials[2].best == THIRSTY


def test_channels_are_matched_by_name(model):
    montage = cortex().info.montage()
    pipeline = Pipeline(replace(montage, channels=montage.channels[::-1]))
    pipeline.use(model, Repertoire(tuple(PHRASES)), DecodeSettings())
    pipeline.converse(True)
    assert spoken(pipeline.push(talk(THIRSTY)[0][:, ::-1])) == [THIRSTY]
    with pytest.raises(SaysoError, match=r"lacks 1 of the calibrated channels .G001"):
        Pipeline(replace(montage, channels=montage.channels[1:])).use(
            model, Repertoire(tuple(PHRASES)), DecodeSettings()
        )


def test_a_mark_is_reported_by_sample_and_decoding_goes_on(model):
    signal, _ = talk(THIRSTY)
    pipeline = listening(model)
    pipeline.push(signal[:2000])
    pipeline.mark_bad(["G020"])
    events = pipeline.push(signal[2000:])
    assert isinstance(events[0], QualityChanged)
    assert (events[0].sample, events[0].faults["G020"]) == (2080, Fault.MARKED)
    assert spoken(events) == [THIRSTY]
