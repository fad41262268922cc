"""The period of a stretch of speech, by autocorrelation corrected for its window (Boersma's method)."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from decoder.arrays import Floats, Ints

LOWEST_HZ, HIGHEST_HZ = 55, 500  # of anyone's speech
PERIODS_IN_WINDOW = 3
VOICED = 0.5  # how well a period must repeat
QUIETEST = 0.05  # of the loudest frames
HOP_S = 0.01
MAX_FRAMES = 4000  # longer speech is sampled more thinly
OCTAVE_COST = 0.03  # two periods repeat as well as one, so longer ones must repeat better to win
HARMONICS_BELOW_HZ = 1500  # above this, noise outweighs them


def speaker_range_hz(median_hz: float) -> tuple[float, float]:
    """Where one speaker's pitch stays. It leaves out the median's octaves, which are the usual errors."""
    return max(0.55 * median_hz, LOWEST_HZ), 1.9 * median_hz


def frames_round(speech: Floats, middles: Ints, length: int) -> Floats:
    return sliding_window_view(np.pad(speech, (length // 2, length)), length)[middles]


def median_pitch_hz(speech: Floats, rate_hz: int, usual_hz: float) -> float:
    """Of clean speech by a speaker whose `usual_hz` is known, and is the answer if nothing is voiced."""
    meter = PitchMeter(rate_hz, *speaker_range_hz(usual_hz))
    hop = max(int(HOP_S * rate_hz), len(speech) // MAX_FRAMES)
    frames = frames_round(speech, np.arange(0, len(speech) + 1, hop), meter.window_samples)
    periods, strengths = meter.measure(frames)
    levels = frames.std(axis=1)
    voiced = periods[(strengths > VOICED) & (levels > QUIETEST * levels.max())]
    return float(rate_hz / np.median(voiced)) if len(voiced) else usual_hz


class PitchMeter:
    def __init__(self, rate_hz: float, lowest_hz: float, highest_hz: float) -> None:
        self._lags = np.arange(int(rate_hz / highest_hz), int(rate_hz / lowest_hz) + 1)
        self.window_samples = PERIODS_IN_WINDOW * int(self._lags[-1])
        self._window = np.hanning(self.window_samples)
        self._size = 1 << (self.window_samples + int(self._lags[-1])).bit_length()
        self._low_pass = 1 / (1 + (np.fft.rfftfreq(self._size, 1 / rate_hz) / HARMONICS_BELOW_HZ) ** 4)
        self._taper = self._correlation(self._window[None])
        self._cost = OCTAVE_COST * np.log2(self._lags / self._lags[0])

    def measure(self, frames: Floats) -> tuple[Floats, Floats]:
        """For ``[frames, window_samples]``: each period in samples, and how well it repeats, from 0 to 1."""
        centred = frames - frames.mean(axis=1, keepdims=True)
        correlation = self._correlation(centred * self._window) / self._taper
        before, at, after = correlation[:, :-2], correlation[:, 1:-1], correlation[:, 2:]
        peaks = np.where((at > before) & (at >= after), np.minimum(at, 1), 0)
        best = np.arange(len(frames)), (peaks - self._cost).argmax(axis=1)
        bend = np.maximum(2 * at[best] - before[best] - after[best], 1e-12)
        between_samples = np.clip((after[best] - before[best]) / (2 * bend), -0.5, 0.5)
        return self._lags[best[1]] + between_samples, peaks[best]

    def _correlation(self, frames: Floats) -> Floats:
        """At each lag, and one more at either end."""
        power = np.abs(np.fft.rfft(frames, self._size)) ** 2
        lagged = np.fft.irfft(power * self._low_pass)
        return lagged[:, self._lags[0] - 1 : self._lags[-1] + 2] / (lagged[:, :1] + 1e-20)
