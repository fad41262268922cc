"""Trials as training examples, cut from the same front end that runs live."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from decoder.arrays import Floats
from decoder.events import Cue
from decoder.features.front_end import Step
from decoder.language.phonemes import Pronunciation
from decoder.models.model import pooled

Progress = Callable[[str, float], None]


def within(progress: Progress, start: float, stop: float) -> Progress:
    """For a part of the work, which takes the whole from `start` to `stop`."""
    return lambda stage, done: progress(stage, start + (stop - start) * done)


@dataclass(frozen=True, eq=False)
class Example:
    """`features` is ``[time, features]``. With no words in `pronunciation`, it is rest."""

    features: Floats
    text: str
    pronunciation: Pronunciation


def cut(steps: Iterable[Step], cues: Sequence[Cue], pool: int) -> Iterator[tuple[int, Floats]]:
    """The index and pooled features of each cue that lies on intact signal, keeping nothing else."""
    waiting = sorted(range(len(cues)), key=lambda index: -cues[index].start)
    running: dict[int, list[Step]] = {}

    def finished(indices: list[int]) -> Iterator[tuple[int, Floats]]:
        for index in indices:
            taken = running.pop(index)
            if all(step.intact for step in taken[:-1]):  # files are padded out with a frozen last value
                yield index, pooled(np.concatenate([step.features for step in taken]), pool)

    for step in steps:
        while waiting and cues[waiting[-1]].start < (step.start + step.stop) / 2:
            running[waiting.pop()] = []
        for taken in running.values():
            taken.append(step)
        yield from finished([index for index in running if cues[index].stop <= step.stop])
    yield from finished(list(running))
