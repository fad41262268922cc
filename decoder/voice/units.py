"""Speech units: each is one phoneme as it sounds between certain neighbours."""

from dataclasses import dataclass

import numpy as np

from decoder.arrays import Ints
from decoder.language.phonemes import PHONEMES, Word

EDGE = len(PHONEMES)  # the neighbour of a word's first and last phonemes
_NUMBERS = {phoneme: number for number, phoneme in enumerate(PHONEMES)}

Context = tuple[int, int, int]  # previous, phoneme, next


@dataclass(frozen=True, eq=False)
class UnitInventory:
    """`phonemes` holds each unit's index in `PHONEMES`; `table` is ``[previous, phoneme, next]``."""

    phonemes: Ints
    table: Ints

    def __len__(self) -> int:
        return len(self.phonemes)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, UnitInventory) and np.array_equal(self.table, other.table)

    def __hash__(self) -> int:
        return hash(self.table.astype(np.int64).tobytes())

    def spell(self, word: Word) -> list[int]:
        """One unit for each phoneme."""
        return [int(self.table[context]) for context in contexts(word)]


def contexts(word: Word) -> list[Context]:
    numbers = [EDGE, *(_NUMBERS[phoneme] for phoneme in word), EDGE]
    return list(zip(numbers, numbers[1:], numbers[2:], strict=False))
