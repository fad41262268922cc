"""Which channels carry the signal, and how fast they are sampled."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from decoder.errors import SaysoError

MAX_CHANNELS = 512
MAX_RATE_HZ = 30_000
RATE_TOLERANCE = 0.01  # an amplifier sold as 500 Hz may report 499.7


class Signal(StrEnum):
    ECOG = "ECoG"
    EMG = "EMG"


MIN_CHANNELS = {Signal.ECOG: 16, Signal.EMG: 1}
MIN_RATE_HZ = {Signal.ECOG: 500, Signal.EMG: 250}


@dataclass(frozen=True)
class Montage:
    """The channels that are decoded: no triggers, ECG or microphones."""

    signal: Signal
    channels: tuple[str, ...]
    rate_hz: float

    def __post_init__(self) -> None:
        fewest, slowest = MIN_CHANNELS[self.signal], MIN_RATE_HZ[self.signal]
        if not fewest <= len(self.channels) <= MAX_CHANNELS:
            raise SaysoError(
                f"Decoding {self.signal} needs {fewest} to {MAX_CHANNELS} channels, "
                f"but there are {len(self.channels)}."
            )
        if not slowest * (1 - RATE_TOLERANCE) <= self.rate_hz <= MAX_RATE_HZ * (1 + RATE_TOLERANCE):
            raise SaysoError(
                f"Decoding {self.signal} needs a rate from {slowest} to {MAX_RATE_HZ} Hz, "
                f"but it is {self.rate_hz:g} Hz."
            )

    def columns_in(self, other: Montage) -> list[int]:
        """Where each of these channels is in `other`, by name and never by position."""
        if other.signal != self.signal:
            raise SaysoError(f"The calibration is for {self.signal}, but this signal is {other.signal}.")
        columns = {name: column for column, name in enumerate(other.channels)}
        if missing := [name for name in self.channels if name not in columns]:
            raise SaysoError(
                f"This signal lacks {len(missing)} of the calibrated channels ({some_of(missing)}); "
                "connect them or calibrate again."
            )
        return [columns[name] for name in self.channels]


def some_of(names: Sequence[str], most: int = 8) -> str:
    """A list short enough for one sentence."""
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")
