"""What each unit sounds like in a given voice, and the duration model: how long it lasts."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from decoder.arrays import Floats
from decoder.language.phonemes import PHONEMES, TRAITS
from decoder.voice.pace import ONSET_FRAMES
from decoder.voice.survey import Survey
from decoder.voice.units import EDGE, UnitInventory

IN_UNIT = 300.0  # how much more a context counts for being one of the unit's own
SAME_NEIGHBOUR = 30.0  # and for each neighbour that is the one actually decoded


@dataclass(frozen=True)
class UnitSound:
    """The priors of its parts, and the frame at which each part ends at the voice's own pace.

    `hold` is the part in which it can best wait for the next unit.
    """

    states: Floats
    ends: Floats
    hold: int


class UnitSounds:
    """The inventory may come from another voice than the survey."""

    def __init__(self, inventory: UnitInventory, survey: Survey) -> None:
        self.phonemes: list[int] = inventory.phonemes.tolist()
        self.vowels = {unit for unit, at in enumerate(self.phonemes) if "vowel" in TRAITS[PHONEMES[at]]}
        self.finals = set(inventory.table[:, :, EDGE].ravel().tolist())
        self._survey = survey
        self._units = inventory.table[tuple(survey.contexts.T)]
        self.sound = lru_cache(maxsize=64)(self._sound)

    def _sound(self, previous: int, unit: int, following: int | None) -> UnitSound:
        """`previous` and `following` are phonemes or `EDGE`; None is one that has not been decoded yet."""
        survey = self._survey
        (rows,) = np.nonzero(survey.contexts[:, 1] == self.phonemes[unit])
        before, _, after = survey.contexts[rows].T
        weights = np.sqrt(survey.counts[rows]) * IN_UNIT ** (self._units[rows] == unit)
        weights *= SAME_NEIGHBOUR ** (before == previous) * SAME_NEIGHBOUR ** (after == following)
        weights = (weights / weights.sum()).astype(np.float32)
        lengths = weights @ survey.lengths[rows]
        if previous == EDGE:
            lengths[:2] = np.maximum(lengths[:2], ONSET_FRAMES / 2)
        hold = 2 if unit in self.vowels else 1  # a plosive waits in its closure: a held burst sounds like SH
        return UnitSound(np.tensordot(weights, survey.states[rows], axes=1), np.cumsum(lengths), hold)
