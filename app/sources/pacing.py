"""Real time for sources that could deliver any amount of signal at once."""

import time

from app.sources.source import READ_S

MOST_S = 1.0


class Pace:
    """The clock starts at the first call."""

    def __init__(self, rate_hz: float, speed: float) -> None:
        self._samples_per_s = rate_hz * speed
        self._most = round(MOST_S * rate_hz)
        self._started_s: float | None = None

    def wait(self, sample: int) -> int:
        """Waits a moment, then says how far from `sample` to read."""
        self._started_s = self._started_s or time.monotonic()
        time.sleep(max(0.0, READ_S - self.late_s(sample)))
        return sample + min(self._most, max(1, int(self.late_s(sample) * self._samples_per_s)))

    def late_s(self, sample: int) -> float:
        """How long ago `sample` was due."""
        return time.monotonic() - (self._started_s or 0.0) - sample / self._samples_per_s
