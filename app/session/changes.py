"""Everything that changes decoding. Each is logged by sample number, which makes a session replayable."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, get_args

from decoder.events import Cue


@dataclass(frozen=True)
class Restart:
    """The segment ends here, and decoding starts afresh at `resume`."""

    resume: int


@dataclass(frozen=True)
class MarkBad:
    names: tuple[str, ...]


@dataclass(frozen=True)
class UseModel:
    calibration: int | None
    phrases: tuple[str, ...]
    threshold: float
    pause_s: float


@dataclass(frozen=True)
class Listen:
    on: bool


@dataclass(frozen=True)
class CancelCues:
    pass


Change = Restart | MarkBad | UseModel | Listen | Cue | CancelCues
KINDS = {kind.__name__: kind for kind in get_args(Change)}  # the log holds these names: keep them


def from_log(kind: str, details: dict[str, Any]) -> Change:
    change: Change = KINDS[kind](**{k: tuple(v) if isinstance(v, list) else v for k, v in details.items()})
    return change
