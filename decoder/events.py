"""What the decoder reports. Every time is a sample number of the signal that was pushed."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum


class Fault(StrEnum):
    """Why a channel is left out of the reference and the decoder."""

    FLAT = "flat"
    RAILED = "railed"
    NOISY = "noisy"
    MAINS = "mains"
    MARKED = "marked"


@dataclass(frozen=True)
class QualityChanged:
    """The bad channels from `sample` on, by name."""

    sample: int
    faults: dict[str, Fault]


@dataclass(frozen=True)
class Cue:
    """The stretch in which a trial is attempted. It holds no text, so decoding cannot read the prompt."""

    start: int
    stop: int


@dataclass(frozen=True)
class Candidate:
    text: str
    probability: float


@dataclass(frozen=True)
class Guess:
    """The running guess, which may still change. It has passed the gate and may be shown."""

    sample: int
    text: str
    candidates: tuple[Candidate, ...]


@dataclass(frozen=True)
class Utterance:
    """A finished attempt, decided at `sample`. It has passed the gate and may be shown and stored.

    Only `decoded` may be spoken; it is empty when withheld. A withheld trial keeps `best` and
    `candidates` for scoring. In conversation a withheld attempt holds no text at all.
    """

    sample: int
    start: int
    stop: int
    best: str
    decoded: str
    confidence: float
    candidates: tuple[Candidate, ...]
    cue: Cue | None


Event = QualityChanged | Guess | Utterance
