"""The sound that is waiting to be played, handed to the audio device a block at a time."""

import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from decoder.arrays import Floats

FADE_S = 0.005
MAX_CLIPS = 4  # beyond this the voice would trail too far behind the conversation


@dataclass
class _Clip:
    samples: Floats
    on_start: Callable[[], None] | None
    played: int = 0


class Playlist:
    """A bounded queue of mono clips. Any thread may add and stop; the audio callback only copies."""

    def __init__(self, rate_hz: float) -> None:
        self.rate_hz = rate_hz
        self._ramp = np.linspace(0, 1, round(FADE_S * rate_hz), dtype=np.float32)
        self._clips: deque[_Clip] = deque()
        self._lock = threading.Lock()

    @property
    def playing(self) -> bool:
        return bool(self._clips)

    def add(self, samples: Floats, on_start: Callable[[], None] | None = None) -> None:
        """Queue a clip with faded ends. When the queue is full, the oldest unstarted clip gives way."""
        samples = np.clip(samples, -1, 1).astype(np.float32)
        self._fade_start(samples)
        self._fade_start(samples[::-1])
        with self._lock:
            if len(self._clips) >= MAX_CLIPS:
                del self._clips[1 if self._clips[0].played else 0]
            self._clips.append(_Clip(samples, on_start))

    def stop(self) -> None:
        """Fade out what is sounding and forget the rest."""
        with self._lock:
            sounding = self._clips[0] if self.playing and self._clips[0].played else None
            self._clips.clear()
            if sounding:
                sounding.samples = sounding.samples[: sounding.played + len(self._ramp)]
                self._fade_start(sounding.samples[sounding.played :][::-1])
                self._clips.append(sounding)

    def fill(self, block: Floats, notify: Callable[[Callable[[], None] | None], None]) -> None:
        """Write the next ``[time, channels]``. `notify` gets a clip's `on_start`, and None at its end."""
        filled = 0
        with self._lock:
            while self._clips and filled < len(block):
                clip = self._clips[0]
                if clip.played == 0:
                    notify(clip.on_start)
                piece = clip.samples[clip.played : clip.played + len(block) - filled]
                block[filled : filled + len(piece)] = piece[:, None]
                filled += len(piece)
                clip.played += len(piece)
                if clip.played == len(clip.samples):
                    self._clips.popleft()
                    notify(None)
        block[filled:] = 0

    def _fade_start(self, samples: Floats) -> None:
        samples[: len(self._ramp)] *= self._ramp[: len(samples)]
