"""Log amplitudes and slow waves at 200 Hz, one 80 ms step at a time."""

import numpy as np

from decoder.arrays import Floats, Ints, Mask
from decoder.features.bands import BANDS, design_filters
from decoder.features.kernel import FilterState, filter_frames
from decoder.features.timing import FRAME_RATE_HZ, FRAMES_PER_STEP
from decoder.montage import Montage

POWER_FLOOR = 1e-12  # µV², far below any amplifier's noise: only keeps the logarithm finite


class FilterBank:
    def __init__(self, montage: Montage) -> None:
        self.bands = BANDS[montage.signal]
        self.filters = design_filters(self.bands, montage.rate_hz)
        self._state: FilterState | None = None
        self._power: Floats | None = None
        # One-pole smoothing of a whole step as a matrix; column 0 carries the last step's power in.
        keep = np.exp(-1 / (self.bands.smoothing_s * FRAME_RATE_HZ))
        age = np.arange(1, FRAMES_PER_STEP + 1)[:, None] - np.arange(FRAMES_PER_STEP + 1)
        self._smoothing = np.where(age >= 0, keep ** np.abs(age), 0).astype(np.float32)
        self._smoothing[:, 1:] *= 1 - keep

    def step(self, samples: Floats, edges: Ints, good: Mask) -> tuple[Floats, Floats]:
        """Frames ``[16, bands, channels]``, and the sample-to-sample changes ``[time, channels]``."""
        if self._state is None:
            self._state = self._settled_at(samples[0])
        share = self.bands.common_reference / max(1, int(good.sum()))
        frames, changes = filter_frames(samples, edges, good * np.float32(share), self.filters, self._state)
        power = frames[:, : self.filters.power_bands]
        rows = power.reshape(FRAMES_PER_STEP, -1)
        before = rows.mean(axis=0, keepdims=True) if self._power is None else self._power
        smooth = self._smoothing @ np.concatenate([before, rows])
        self._power = smooth[-1:]
        power[:] = 0.5 * np.log(smooth + POWER_FLOOR).reshape(power.shape)
        return frames, changes

    def _settled_at(self, sample: Floats) -> FilterState:
        """As if the signal had always stood at its first sample, so that a DC offset does not ring."""
        first = np.nan_to_num(sample, posinf=0, neginf=0)
        factor = self.filters.decimation
        ramps = np.stack([first * (factor - 1) / (2 * factor), np.zeros_like(first)])
        delays = np.zeros((len(self.filters.sections), 2, len(first)), np.float32)
        return FilterState(np.zeros(1, np.int64), first, ramps, first.copy(), np.zeros_like(first), delays)
