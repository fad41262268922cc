from dataclasses import replace

import numpy as np
import pytest

from decoder.voice.matching import Matcher, VoiceMatch
from decoder.voice.profile import BANDS_HZ, formant_ratio, profile_of
from tests.vowels import median_pitch_hz, vowels

RATE_HZ = 22_050
SPEECH = vowels(120)
MATCH = VoiceMatch(150.0, 120.0, 1.1, tuple(np.linspace(-3, 3, len(BANDS_HZ)).tolist()))


@pytest.mark.parametrize(("pitch_hz", "ratio"), [(80, 1.0), (120, 0.88), (120, 1.14), (170, 1.1)])
def test_pitch_and_formants_move_independently(pitch_hz, ratio):
    matched = Matcher(VoiceMatch(pitch_hz, 120, ratio), RATE_HZ).apply(SPEECH)
    assert median_pitch_hz(matched, RATE_HZ) == pytest.approx(pitch_hz, rel=0.02)
    wanted = profile_of(vowels(pitch_hz, ratio), RATE_HZ)
    assert formant_ratio(wanted, profile_of(matched, RATE_HZ)) == pytest.approx(1, abs=0.03)


def test_intonation_scales_the_distance_from_the_median():
    peak = vowels(144, repeats=1)[: RATE_HZ // 3]
    matched = Matcher(VoiceMatch(200, 100, intonation=0.5), RATE_HZ).stream(peak)
    assert median_pitch_hz(matched, RATE_HZ) == pytest.approx(240, rel=0.02)


def test_a_base_voice_that_strays_from_its_usual_pitch_is_followed():
    match = VoiceMatch(150, base_pitch_hz=135)
    assert median_pitch_hz(Matcher(match, RATE_HZ).apply(SPEECH), RATE_HZ) == pytest.approx(150, rel=0.02)
    live = Matcher(match, RATE_HZ)
    live.stream(SPEECH)
    assert median_pitch_hz(live.stream(SPEECH), RATE_HZ) == pytest.approx(150, rel=0.02)


def test_no_sound_gives_no_sound():
    assert len(Matcher(MATCH, RATE_HZ).apply(np.zeros(0))) == 0


def test_any_chunking_gives_the_same_sound_at_most_25_ms_late():
    matcher, pieces, sent = Matcher(MATCH, RATE_HZ), [], 0
    whole = Matcher(MATCH, RATE_HZ).stream(SPEECH)
    cuts = np.sort(np.random.default_rng(0).integers(len(SPEECH), size=200))
    for chunk in np.split(SPEECH, [0, 1, *cuts]):
        pieces.append(matcher.process(chunk))
        sent += len(chunk)
        assert sent - sum(map(len, pieces)) <= 0.025 * RATE_HZ
    streamed = np.concatenate([*pieces, matcher.flush()])
    assert (len(streamed), streamed.dtype) == (len(SPEECH), np.float32)
    np.testing.assert_allclose(streamed, whole, atol=1e-6)


def test_unvoiced_sound_passes_unchanged_and_on_time():
    hiss = np.diff(np.random.default_rng(0).normal(0, 0.05, RATE_HZ // 10))
    matched = Matcher(VoiceMatch(250, 200, 1.1), RATE_HZ).apply(hiss)
    np.testing.assert_allclose(matched, hiss, atol=1e-6)


def test_the_equaliser_gives_its_gains():
    click = np.zeros(RATE_HZ)
    click[0] = 0.1
    spectrum = np.abs(np.fft.rfft(Matcher(MATCH, RATE_HZ).apply(click))) / 0.1
    np.testing.assert_allclose(20 * np.log10(spectrum[list(BANDS_HZ)]), MATCH.gains_db, atol=0.5)


def test_nothing_of_a_stopped_utterance_sounds_later():
    matcher = Matcher(MATCH, RATE_HZ)
    matcher.process(SPEECH[:3000])
    matcher.reset()
    assert len(matcher.flush()) == 0
    assert not matcher.apply(np.zeros(2000)).any()


@pytest.mark.parametrize("damage", [{"base_pitch_hz": 0}, {"gains_db": (1,)}, {"formant_ratio": np.nan}])
def test_a_damaged_match_never_reaches_the_speaker(damage):
    with pytest.raises(ValueError, match="no speaker"):
        replace(MATCH, **damage)
