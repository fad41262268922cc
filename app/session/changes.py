"""Everything that changes decoding. Each is logged by sample number, which makes a session replayable."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, get_args

from app.records import from_plain
from decoder.events import Cue
from decoder.repertoire import Repertoire
from decoder.settings import DecodeSettings


@dataclass(frozen=True)
class Restart:
    """The segment ends here, and decoding starts afresh at `resume`."""

    resume: int


@dataclass(frozen=True)
class MarkBad:
    names: tuple[str, ...]


@dataclass(frozen=True)
class UseRepertoire:
    """For the `UseModel` that follows. It can be large, so is logged only when it changes."""

    repertoire: Repertoire


@dataclass(frozen=True)
class UseModel:
    calibration: int | None
    settings: DecodeSettings


@dataclass(frozen=True)
class Listen:
    on: bool


@dataclass(frozen=True)
class CancelCues:
    pass


Change = Restart | MarkBad | UseRepertoire | UseModel | Listen | Cue | CancelCues
KINDS = {kind.__name__: kind for kind in get_args(Change)}  # the log holds these names: keep them


def from_log(kind: str, details: dict[str, Any]) -> Change:
    change: Change = from_plain(KINDS[kind], details)
    return change
