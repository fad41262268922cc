"""What the store answers with: plain data, usable without SQLAlchemy."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from decoder.errors import SaysoError
from decoder.montage import Montage

DEMO_PARTICIPANT = "demo"
PARTICIPANT_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,31}")


def check_participant(participant: str) -> None:
    if not PARTICIPANT_ID.fullmatch(participant):
        raise SaysoError(
            "Expected a coded participant ID such as P01 (up to 32 letters, digits, dots, hyphens or "
            f"underscores), but got {participant[:40]!r}."
        )


@dataclass(frozen=True)
class Consent:
    given: bool
    noted_by: str
    noted: datetime

    def __str__(self) -> str:
        when = f"{self.noted.astimezone():%d %b %Y, %H:%M}"
        return f"Consent {'given' if self.given else 'withdrawn'}: noted by {self.noted_by}, {when}."


@dataclass(frozen=True)
class Calibration:
    """A model kept in the data folder.

    The ``held_out`` figures are on trials that it was not trained on:
    the share of phrases that were right, and the word error rate with a vocabulary of that many words.
    `previous_accuracy` is that of its `parent` on the same trials. `origin` says where its trials came
    from. `last_used` is None if it was never accepted.
    """

    id: int
    participant: str
    folder: Path
    created: datetime
    signal: str
    channels: int
    trials: int
    decoder: str
    has_units: bool
    held_out_accuracy: float | None
    held_out_wer: float | None
    held_out_vocabulary: int
    speech: str
    private_trials: int
    origin: str
    parent: int | None
    method: str
    previous_accuracy: float | None
    last_used: datetime | None

    @property
    def inner(self) -> bool:
        return self.speech == "inner"


def last_in_use(calibrations: Iterable[Calibration]) -> Calibration | None:
    """What a new session starts with: never one that was turned down or rolled back from."""
    used = {kept.last_used: kept for kept in calibrations if kept.last_used and kept.folder.is_dir()}
    return used[max(used)] if used else None


@dataclass(frozen=True)
class SessionSummary:
    """`state` is ``running``, ``ended`` or ``interrupted``."""

    id: int
    participant: str
    source: str
    simulated: bool
    started: datetime
    state: str
    recorded_s: float
    recording: Path


@dataclass(frozen=True)
class LoggedUtterance:
    """Times are sample numbers. `spoken` is the text that began to sound."""

    sample: int
    start: int
    stop: int
    prompted: str | None
    best: str
    decoded: str
    confirmed: str
    corrected: str
    spoken: str
    confidence: float | None
    cut_off: bool


@dataclass(frozen=True)
class History:
    """All that a session's decoding depended on. `changes` are ``(sample, kind, details)``, in order."""

    recording: Path
    montage: Montage
    changes: tuple[tuple[int, str, dict[str, Any]], ...]
    model_folders: dict[int, Path]
    closed: bool
