import numpy as np
import pytest
import soxr
from scipy.signal import lfilter

from decoder.errors import SaysoError
from decoder.voice.profile import BANDS_HZ, band_gains_db, formant_ratio, profile_of
from tests.vowels import vowels

RATE_HZ = 22_050
NOISE = np.random.default_rng(0).normal(size=8 * RATE_HZ)
HUM = sum(np.sin(2 * np.pi * 60 * k * np.arange(len(NOISE)) / RATE_HZ) / k for k in (1, 2, 3))


@pytest.mark.parametrize("pitch_hz", [75, 110, 160, 230, 330])
@pytest.mark.parametrize("background", [0.02 * NOISE, 0.02 * HUM + 0.1], ids=["hiss", "hum and offset"])
def test_pitch_is_found_among_long_pauses_and_noise(pitch_hz, background):
    speech = vowels(pitch_hz, repeats=1)
    clip = background + np.pad(speech, (len(background) - len(speech), 0))
    assert profile_of(clip, RATE_HZ).pitch_hz == pytest.approx(pitch_hz, rel=0.02)


@pytest.mark.parametrize(
    ("clip", "cause"),
    [(0 * NOISE, "silent"), (0.1 * NOISE, "too little voiced"), (0.1 * HUM, "too little voiced")],
    ids=["silence", "hiss", "hum"],
)
def test_a_clip_with_no_voice_is_refused(clip, cause):
    with pytest.raises(SaysoError, match=cause):
        profile_of(clip, RATE_HZ)


@pytest.mark.parametrize("ratio", [0.87, 1.0, 1.12])
def test_formants_are_compared_apart_from_pitch(ratio):
    source, target = profile_of(vowels(120), RATE_HZ), profile_of(vowels(120, ratio), RATE_HZ)
    assert formant_ratio(source, target) == pytest.approx(ratio, rel=0.03)


def test_a_brighter_speaker_raises_the_high_bands():
    bright = lfilter([1, -0.6], [1], vowels(120))
    gains_db = band_gains_db(profile_of(vowels(120), RATE_HZ), profile_of(bright, RATE_HZ))
    assert gains_db[BANDS_HZ.index(2600)] - gains_db[0] == pytest.approx(4.6, abs=1)


def test_a_telephone_clip_does_not_muffle_the_voice():
    speech = lfilter([1, -0.9], [1], vowels(120)) * (1 + 0.1 * NOISE[: len(vowels(120))])
    telephone = profile_of(soxr.resample(speech, RATE_HZ, 8000), 8000)
    assert band_gains_db(profile_of(speech, RATE_HZ), telephone).min() > -4
