"""What a stretch of speech shows of a voice: its pitch, the places of its formants, and its spectrum."""

from dataclasses import dataclass

import numpy as np

from decoder.arrays import Floats, Ints, Mask
from decoder.errors import SaysoError
from decoder.voice.pitch import (
    HIGHEST_HZ,
    HOP_S,
    LOWEST_HZ,
    MAX_FRAMES,
    QUIETEST,
    VOICED,
    PitchMeter,
    frames_round,
    speaker_range_hz,
)

RATE_HZ = 16_000
FRAME = 512
FREQUENCIES_HZ = np.fft.rfftfreq(FRAME, 1 / RATE_HZ)
MIN_VOICED_S = 0.5
SILENT = 1e-4  # root mean square, of full scale
ABOVE_BACKGROUND = 1.5  # hum is periodic too, but never rises above itself

BANDS_HZ = (200, 400, 700, 1100, 1700, 2600, 3800, 5400, 7200)
MISSING_DB = 20  # a band so much weaker than expected was lost by the telephone or codec, not by the speaker
MAX_GAIN_DB = 6

FORMANT_GRID_HZ = np.geomspace(350, 3200, 40)  # what even a telephone keeps
FORMANT_RATIOS = np.geomspace(1 / 1.22, 1.22, 21)
ENVELOPE_S = 0.002  # the cepstrum up to here holds formants but no harmonics
FORMANTS_PER_PITCH = 0.25  # as exponents: women's pitch is about 1.8 times men's, and their formants 1.16
PITCH_PRIOR = 4.0  # the relative misfit that a squared log-ratio from that expectation is worth


@dataclass(frozen=True)
class Profile:
    pitch_hz: float  # the median
    range_octaves: float  # between the quartiles of pitch
    spectra: Floats  # [voiced frames, frequencies] of power
    background: Floats  # [frequencies] of power in the pauses


def profile_of(samples: Floats, rate_hz: float) -> Profile:
    import soxr
    from scipy.signal import butter, sosfilt

    without_rumble = butter(4, LOWEST_HZ, "highpass", fs=RATE_HZ, output="sos")
    speech = sosfilt(without_rumble, soxr.resample(samples - samples.mean(), rate_hz, RATE_HZ))
    hop = max(int(HOP_S * RATE_HZ), len(speech) // MAX_FRAMES)
    middles = np.arange(0, len(speech), hop)
    frames = frames_round(speech, middles, FRAME) * np.hanning(FRAME)
    levels = frames.std(axis=1)
    quiet, loud = np.percentile(levels, [5, 99])
    if loud < SILENT:
        raise SaysoError("The clip is silent; choose one in which the participant speaks.")
    heard = levels > max(QUIETEST * loud, ABOVE_BACKGROUND * quiet)
    enough = MIN_VOICED_S * RATE_HZ / hop
    roughly_hz, _ = _pitches(speech, middles[heard], LOWEST_HZ, HIGHEST_HZ, enough)
    lowest_hz, highest_hz = speaker_range_hz(float(np.median(roughly_hz)))
    pitches_hz, voiced = _pitches(speech, middles[heard], lowest_hz, highest_hz, enough)
    lower_hz, median_hz, upper_hz = np.percentile(pitches_hz, [25, 50, 75]).tolist()
    spectra = np.abs(np.fft.rfft(frames / loud)) ** 2
    background = spectra[levels <= quiet].mean(axis=0)
    return Profile(median_hz, float(np.log2(upper_hz / lower_hz)), spectra[heard][voiced], background)


def formant_ratio(source: Profile, target: Profile) -> float:
    """The stretch of the frequency axis after which the target's vowels lie nearest to some of the source's.

    The two need not say the same words. A few seconds say little, so the ratio leans to what pitch suggests.
    """
    wanted, envelopes = _shapes(_envelopes(target), 1.0), _envelopes(source)
    misfits = np.array([_misfit(wanted, _shapes(envelopes, ratio)) for ratio in FORMANT_RATIOS])
    surprise = np.log(FORMANT_RATIOS) - FORMANTS_PER_PITCH * np.log(target.pitch_hz / source.pitch_hz)
    return float(FORMANT_RATIOS[np.argmin(misfits / misfits.min() + PITCH_PRIOR * surprise**2)])


def band_gains_db(source: Profile, target: Profile) -> Floats:
    """What to add at each of `BANDS_HZ` to give the source the target's long-term spectrum."""
    gains = band_levels_db(target) - band_levels_db(source)
    kept = gains > np.median(gains) - MISSING_DB
    gains = np.interp(BANDS_HZ, np.array(BANDS_HZ)[kept], gains[kept])
    return np.clip(gains - np.median(gains), -MAX_GAIN_DB, MAX_GAIN_DB)


def band_levels_db(profile: Profile) -> Floats:
    triangles = np.array([np.interp(FREQUENCIES_HZ, BANDS_HZ, peak) for peak in np.eye(len(BANDS_HZ))])
    power = triangles @ (profile.spectra.mean(axis=0) - profile.background)
    return np.asarray(10 * np.log10(np.maximum(power, 1e-9)))


def _pitches(
    speech: Floats, middles: Ints, lowest_hz: float, highest_hz: float, enough: float
) -> tuple[Floats, Mask]:
    meter = PitchMeter(RATE_HZ, lowest_hz, highest_hz)
    periods, strengths = meter.measure(frames_round(speech, middles, meter.window_samples))
    voiced = strengths > VOICED
    if voiced.sum() < enough:
        raise SaysoError(
            "The clip holds too little voiced speech; choose one in which the participant speaks aloud, "
            "not in a whisper, and above any noise."
        )
    return RATE_HZ / periods[voiced], voiced


def _envelopes(profile: Profile) -> Floats:
    cepstra = np.fft.irfft(np.log(profile.spectra + 1e-5 * profile.spectra.mean(axis=1, keepdims=True)))
    kept = int(ENVELOPE_S * RATE_HZ)
    cepstra[:, kept + 1 : -kept] = 0
    return np.fft.rfft(cepstra).real


def _shapes(envelopes: Floats, ratio: float) -> Floats:
    """Stretched envelopes, less their loudness and less the microphone's colour, at unit length."""
    below, beyond = np.divmod(FORMANT_GRID_HZ / ratio / FREQUENCIES_HZ[1], 1)
    bins = below.astype(int)
    shapes = envelopes[:, bins] * (1 - beyond) + envelopes[:, bins + 1] * beyond
    trends = np.polynomial.legendre.legvander(np.linspace(-1, 1, len(bins)), 3)
    shapes -= (shapes.mean(axis=0) @ np.linalg.pinv(trends).T) @ trends.T
    shapes -= shapes.mean(axis=1, keepdims=True)
    return np.asarray(shapes / np.linalg.norm(shapes, axis=1, keepdims=True))


def _misfit(wanted: Floats, offered: Floats) -> float:
    return float(np.mean(1 - (wanted @ offered.T).max(axis=1))) + 1e-9
