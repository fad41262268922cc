"""Benchmarks. Each is a module whose ``measure(options)`` returns its figures by name."""

from dataclasses import dataclass

NAMES = ("bedside",)
Figures = dict[str, float | str | None]


@dataclass(frozen=True)
class Options:
    """`seconds` is how long an endurance run lasts."""

    seconds: float = 600.0
