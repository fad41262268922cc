"""What the decoder reports. Every time is a sample number of the signal that was pushed."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

WORD_GAP = -1  # among speech units, the end of a word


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
class TrustChanged:
    """Whether confidence still means what it says. While it does not, nothing is spoken unconfirmed."""

    sample: int
    trusted: bool
    reason: str


@dataclass(frozen=True)
class LockChanged:
    """The keyword has opened inner speech to conversation, or the lock has closed again."""

    sample: int
    unlocked: bool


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
    """The running guess, which may still change. It has passed the gate and may be shown.

    `settled` is the start of `text` that may be spoken, and is never revised.
    """

    sample: int
    text: str
    candidates: tuple[Candidate, ...]
    settled: str = ""


@dataclass(frozen=True)
class Piece:
    """The next `words` of a sentence, and its next `units`, which run ahead of them.

    `ahead` is the unsettled guess after the words: context for the voice, never to be sounded.
    """

    sample: int
    words: tuple[str, ...]
    ahead: tuple[str, ...]
    units: tuple[int, ...]
    cue: Cue | None


class Settled(Piece):
    """It has passed the gate, and may sound now."""


class Doubted(Piece):
    """It has not passed. Only trials report these, so that their audio can be scored whole."""


@dataclass(frozen=True)
class Utterance:
    """A finished attempt, decided at `sample`. It has passed the gate and may be shown and stored.

    Only `decoded` may be spoken; it is empty when withheld. A withheld trial keeps `best` and
    `candidates` for scoring. In conversation a withheld attempt holds no text at all.

    A `streamed` utterance's `decoded` has come already, as `Settled` pieces. Its `offer` is the whole best
    sentence, which may be shown for confirmation, but is neither stored nor spoken without it.
    """

    sample: int
    start: int
    stop: int
    best: str
    decoded: str
    confidence: float
    candidates: tuple[Candidate, ...]
    cue: Cue | None
    offer: str = ""
    streamed: bool = False


Event = QualityChanged | TrustChanged | LockChanged | Guess | Settled | Doubted | Utterance
