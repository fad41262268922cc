import numpy as np
import pytest

from app.voices import survey_of, unit_inventory
from decoder.events import WORD_GAP, Guess, Settled
from decoder.language.pronounce import pronounce_word
from decoder.voice.piper import Voice
from decoder.voice.stream import VoiceStream, perform
from decoder.voice.unit_sounds import UnitSounds
from decoder.voice.vocoder import FLOW_AHEAD, FLOW_PAST, Vocoder

WORDS = ("we", "can", "all", "go", "home", "soon")


@pytest.fixture(scope="module")
def voice(voice_model):
    return Voice(voice_model)


@pytest.fixture(scope="module")
def inventory(voice_model):
    return unit_inventory()


@pytest.fixture(params=["words", "units"])
def new_stream(request, voice, inventory):
    sounds = UnitSounds(inventory, survey_of(voice)) if request.param == "units" else None
    return lambda: VoiceStream(voice, sounds, None)


def piece(word, inventory):
    return Settled(0, (word,), (), (*inventory.spell(pronounce_word(word)), WORD_GAP), None)


def audible_s(samples, voice):
    return np.flatnonzero(np.abs(samples) > 0.02) / voice.rate_hz


def drain(stream):
    chunks = []
    while stream.waiting:
        chunks.append(stream.pull())
    return chunks


def test_chunks_sound_as_the_whole_would(voice):
    frames = voice.prior(" ".join(voice.spell(WORDS))).frames()[:90]
    padded = np.vstack([np.tile(voice.pause, (FLOW_PAST, 1)), frames, np.tile(voice.pause, (FLOW_AHEAD, 1))])
    vocoder = Vocoder(voice, np.random.default_rng(0))  # the noise that `render` draws
    chunked = np.concatenate(
        [vocoder.render(padded[FLOW_PAST + at :][: 6 + FLOW_AHEAD]) for at in range(0, 90, 6)]
    )
    whole = voice.render(padded)[FLOW_PAST * voice.frame_samples :][: len(chunked)] * voice.gain
    assert 10 * np.log10(whole.var() / (whole - chunked).var()) > 15


def test_each_word_sounds_when_it_comes_and_not_before(new_stream, voice, inventory):
    pieces = [(0.5 + at, piece(word, inventory)) for at, word in enumerate(WORDS[:3])]
    samples = perform(new_stream(), pieces, 3.0, 1.0)
    heard_s = audible_s(samples, voice)
    starts_s = heard_s[np.diff(heard_s, prepend=-1) > 0.3]
    assert starts_s == pytest.approx([0.56, 1.56, 2.56], abs=0.06)
    assert np.abs(samples[-20:]).max() < 1e-3


def test_every_word_is_reported_once_with_its_utterance(new_stream, inventory):
    stream = new_stream()
    for utterance, words in enumerate([WORDS[:2], WORDS[2:4]]):
        for word in words:
            stream.add(piece(word, inventory), 2.0, utterance)
        stream.end()
    reported = [(chunk.utterance, word) for chunk in drain(stream) for word in chunk.words]
    assert reported == [(0, "we"), (0, "can"), (1, "all"), (1, "go")]


def test_the_rate_is_followed(new_stream, voice, inventory):
    slow, fast = (
        np.ptp(audible_s(perform(new_stream(), [(0, piece("morning", inventory))], 0, rate), voice))
        for rate in (0.7, 1.4)
    )
    assert slow / fast == pytest.approx(2, rel=0.3)


def test_a_slow_voice_hurries_after_a_fast_speaker(new_stream, voice, inventory):
    pieces = [(0.3 * at, piece(word, inventory)) for at, word in enumerate(WORDS * 4)]
    heard_s = audible_s(perform(new_stream(), pieces, pieces[-1][0], 0.5), voice)
    assert heard_s[-1] - pieces[-1][0] < 3.5  # at the chosen rate it would end 8 s late


def test_a_unit_does_not_wait_for_its_word_nor_drone_on(voice, inventory):
    stream = VoiceStream(voice, UnitSounds(inventory, survey_of(voice)), None)
    first = inventory.spell(pronounce_word("only"))[0]
    heard_s = audible_s(perform(stream, [(0, Settled(0, (), (), (first,), None))], 5.0, 1.0), voice)
    assert heard_s[0] < 0.12
    assert 0.3 < heard_s[-1] < 1


def test_the_kind_of_voice_changes_without_losing_words(voice, inventory):
    stream = VoiceStream(voice, None, None)
    stream.add(piece("yes", inventory), 2.0)
    stream.end()
    stream.use(UnitSounds(inventory, survey_of(voice)))
    run_together = tuple(inventory.spell(pronounce_word("into")))
    stream.add(Settled(0, ("in", "to"), (), run_together, None), 2.0)
    stream.end()
    assert [word for chunk in drain(stream) for word in chunk.words] == ["yes", "in", "to"]


def test_what_is_only_guessed_is_not_voiced(voice):
    stream = VoiceStream(voice, None, None)
    stream.expect(Guess(0, "no never again", ()))
    assert not stream.waiting
    samples = perform(stream, [(0, Settled(0, ("no",), ("never", "again"), (), None))], 0, 1.0)
    assert 0.1 < audible_s(samples, voice)[-1] < 0.5
