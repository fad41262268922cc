"""Benchmarks. Each is a module whose ``measure(options)`` returns its figures by name."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

NAMES = ("bedside",)
Figures = dict[str, float | str | None]


@dataclass(frozen=True)
class Options:
    """`seconds` is how long an endurance run lasts. `model` and `recording` replace the simulator."""

    seconds: float = 600.0
    model: Path | None = None
    recording: Path | None = None
    vocabulary: Path | None = None
    voice: Literal["words", "units"] = "words"
