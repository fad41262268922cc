"""What a stream or a recording holds, and the trials that were run on it."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray

from decoder.errors import SaysoError
from decoder.events import Cue
from decoder.montage import Montage, Signal, some_of

if TYPE_CHECKING:
    from collections.abc import Iterable

Samples = NDArray[Any]  # [time, channels], in the type and units that the amplifier sends


@dataclass(frozen=True)
class Channel:
    """One column of a signal.

    `type` is MNE's word for it (``ecog``, ``emg``, ``ecg``, ``stim``, ``misc``...). `gain` turns a sample
    as it arrives into microvolts. `bad` is the recording's own mark.
    """

    name: str
    type: str
    gain: float = 1.0
    position: tuple[float, float, float] | None = None
    bad: bool = False


@dataclass(frozen=True)
class SignalInfo:
    channels: tuple[Channel, ...]
    rate_hz: float

    @property
    def names(self) -> list[str]:
        return [channel.name for channel in self.channels]

    def montage(self) -> Montage:
        """The channels to decode, which leaves out ECG, triggers and microphones."""
        ecog, emg, eeg = (self._named(*types) for types in (("ecog", "seeg"), ("emg",), ("eeg",)))
        if ecog:
            return Montage(Signal.ECOG, ecog, self.rate_hz)
        if len(eeg) > len(emg):  # clinical systems label every intracranial contact "EEG"
            return Montage(Signal.ECOG, eeg, self.rate_hz)
        if emg:
            return Montage(Signal.EMG, emg, self.rate_hz)
        found = sorted({channel.type for channel in self.channels})
        raise SaysoError(f"Expected ECoG or EMG channels, but their types are {some_of(found)}.")

    def columns(self, names: Iterable[str]) -> list[int]:
        column = {name: index for index, name in enumerate(self.names)}
        return [column[name] for name in names]

    def _named(self, *types: str) -> tuple[str, ...]:
        return tuple(channel.name for channel in self.channels if channel.type in types)


class TrialType(StrEnum):
    ATTEMPTED = "attempted"
    INNER = "inner"
    REST = "rest"


@dataclass(frozen=True)
class Trial:
    """A row of an events table. `text` is None when it is not known."""

    onset_s: float
    duration_s: float
    type: TrialType
    text: str | None

    def cue(self, rate_hz: float) -> Cue:
        return Cue(round(self.onset_s * rate_hz), round((self.onset_s + self.duration_s) * rate_hz))
