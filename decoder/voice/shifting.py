"""Moving pitch and formants separately, as speech streams (pitch-synchronous overlap and add).

Voiced speech is cut into grains, one round each pulse of the voice. Laying the grains closer together raises
the pitch, and squeezing each one raises the formants. Unvoiced sounds pass as they are.
"""

import math
from collections.abc import Callable

import numpy as np

from decoder.arrays import Floats
from decoder.voice.pitch import PitchMeter, speaker_range_hz

REACH_S = 0.012  # of a grain, either way from its middle; the delay is twice this
UNVOICED_STEP_S = 0.004
BECOMES_VOICED, STAYS_VOICED = 0.55, 0.4  # how well a period must repeat
PULL = 0.2  # the part of its distance from the pulse that a mark makes up each period


class Shifter:
    """One utterance. The output lines up with the input, and does not depend on how that is chunked."""

    def __init__(
        self, rate_hz: int, pitch_hz: float, pitch_ratio: Callable[[float], float], formant_ratio: float
    ) -> None:
        """`pitch_hz` is the input's median, and `pitch_ratio` gives the factor for each pitch that it has."""
        self._rate_hz = rate_hz
        self._pitch_ratio, self._formant_ratio = pitch_ratio, formant_ratio
        self._meter = PitchMeter(rate_hz, *speaker_range_hz(pitch_hz))
        self._reach = int(REACH_S * rate_hz)
        self._step = int(UNVOICED_STEP_S * rate_hz)
        self._past = self._meter.window_samples + self._reach
        # Positions count samples from the start of the utterance; both buffers begin at `_origin`.
        self._origin = -self._past
        self._input: Floats = np.zeros(self._past)
        self._output: Floats = np.zeros(self._past)
        self._sent = 0
        self._mark = 0.0  # the middle of the next grain to cut
        self._place = 0.0  # the middle of the next grain to lay
        self._voiced = False

    def process(self, chunk: Floats) -> Floats:
        self._input = np.concatenate([self._input, chunk])
        received = self._origin + len(self._input)
        spare = self._past  # grains are laid up to two periods beyond their mark
        self._output = np.pad(self._output, (0, len(self._input) + spare - len(self._output)))
        while int(self._mark) + self._reach < received:
            self._advance()
        finished = max(self._sent, received - 2 * self._reach)
        ready = self._output[self._sent - self._origin : finished - self._origin]
        self._sent = finished
        spent = finished - self._past - self._origin
        self._input, self._output = self._input[spent:], self._output[spent:]
        self._origin += spent
        return ready

    def flush(self) -> Floats:
        return self.process(np.zeros(2 * self._reach))

    def _advance(self) -> None:
        end = int(self._mark) + self._reach + 1 - self._origin
        periods, strengths = self._meter.measure(self._input[None, end - self._meter.window_samples : end])
        period, was_voiced = float(periods[0]), self._voiced
        self._voiced = strengths[0] > (STAYS_VOICED if was_voiced else BECOMES_VOICED)
        if not self._voiced:
            self._lay(self._mark, self._step, squeeze=1, gain=1)
            self._mark = self._place = float(round(self._mark) + self._step)
            return
        following = self._mark + period + (PULL if was_voiced else 1) * self._distance_to_pulse(period)
        reach = min(period / self._formant_ratio, (self._reach - 1) / max(self._formant_ratio, 1))
        pitch_ratio = self._pitch_ratio(self._rate_hz / period)
        gain = math.sqrt(self._formant_ratio / pitch_ratio)  # more grains a second, no more power
        while self._place < following:
            self._lay(self._place, reach, self._formant_ratio, gain)
            self._place += period / pitch_ratio
        self._mark = following

    def _distance_to_pulse(self, period: float) -> float:
        """From the mark to where the power of its period is centred, by the phase of that power."""
        offsets, window = self._window(self._mark, min(period, self._reach - 1))
        power = (self._read(offsets) * window) ** 2
        return float(np.angle(power @ np.exp(2j * np.pi / period * offsets))) * period / (2 * np.pi)

    def _lay(self, place: float, reach: float, squeeze: float, gain: float) -> None:
        offsets, window = self._window(place, reach)
        start = math.ceil(place - reach) - self._origin
        self._output[start : start + len(offsets)] += gain * window * self._read(offsets * squeeze)

    def _read(self, offsets: Floats) -> Floats:
        """The input at these distances from the mark."""
        middle = int(self._mark) - self._origin
        nearby = self._input[middle - self._reach : middle + self._reach + 1]
        return np.interp(offsets + self._mark % 1 + self._reach, np.arange(len(nearby)), nearby)

    @staticmethod
    def _window(middle: float, reach: float) -> tuple[Floats, Floats]:
        """The distance from `middle` of each whole sample within reach, and a Hann window over them."""
        offsets = np.arange(math.ceil(middle - reach), math.floor(middle + reach) + 1) - middle
        return offsets, 0.5 + 0.5 * np.cos(np.pi / reach * offsets)
