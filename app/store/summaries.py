"""What the store answers with: plain data, usable without SQLAlchemy."""

from __future__ import annotations

import re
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
class Calibration:
    """A model kept in the data folder.

    The ``held_out`` figures are on trials that it was not trained on:
    the share of phrases that were right, and the word error rate with a vocabulary of that many words.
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
