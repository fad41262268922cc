"""Units from a survey: each phoneme's contexts are divided, again and again, by a trait of a neighbour.

Dividing by traits, as a decision tree does, also places the contexts that the survey never met.
"""

from dataclasses import dataclass

import numpy as np

from decoder.arrays import Floats, Mask
from decoder.language.phonemes import PHONEMES, TRAITS
from decoder.voice.survey import Survey
from decoder.voice.units import EDGE, UnitInventory

UNITS = 256
RAREST = 4  # occurrences in the survey; a decoder could not learn a rarer unit


@dataclass(frozen=True, eq=False)
class _Cluster:
    """`cells` is ``[previous, next]``; dividing it by the `question` would remove `gain` of squared error."""

    phoneme: int
    cells: Mask
    question: Mask
    gain: float


def learn_inventory(survey: Survey, size: int = UNITS) -> UnitInventory:
    """At most `size` units. A unit either always ends a word or never does, so the voice knows at once."""
    previous, phonemes, following = survey.contexts.T
    questions = _questions()

    def cluster(phoneme: int, cells: Mask) -> _Cluster:
        members = (phonemes == phoneme) & cells[previous, following]
        answers = questions[:, previous[members], following[members]]
        gains = _gains(answers, survey.counts[members].astype(float), survey.features[members].astype(float))
        return _Cluster(phoneme, cells, questions[gains.argmax()], gains.max())

    final = np.zeros((EDGE + 1, EDGE + 1), dtype=bool)
    final[:, EDGE] = True
    clusters = [cluster(phoneme, cells) for phoneme in range(EDGE) for cells in (~final, final)]
    while len(clusters) < size and (widest := max(clusters, key=lambda one: one.gain)).gain > 0:
        clusters.remove(widest)
        clusters += [
            cluster(widest.phoneme, widest.cells & (widest.question == yes)) for yes in (True, False)
        ]
    clusters.sort(key=lambda one: one.phoneme)
    table = np.zeros((EDGE + 1, EDGE, EDGE + 1), dtype=np.int64)
    for unit, one in enumerate(clusters):
        table[:, one.phoneme][one.cells] = unit
    return UnitInventory(np.array([one.phoneme for one in clusters]), table)


def _questions() -> Mask:
    """``[questions, previous, next]``: has that neighbour this trait, or is it this phoneme or the edge?"""
    traits = sorted(frozenset.union(*TRAITS.values()))
    having = [[*(trait in TRAITS[phoneme] for phoneme in PHONEMES), False] for trait in traits]
    kinds = np.vstack([having, np.eye(EDGE + 1, dtype=bool)])
    of_previous = np.repeat(kinds[:, :, None], EDGE + 1, axis=2)
    return np.concatenate([of_previous, of_previous.transpose(0, 2, 1)])


def _gains(answers: Mask, counts: Floats, features: Floats) -> Floats:
    """Ward's criterion for each question."""
    yes, no = answers * counts, ~answers * counts
    yeses, noes = yes.sum(axis=1), no.sum(axis=1)
    apart = (yes / np.maximum(yeses, 1)[:, None] - no / np.maximum(noes, 1)[:, None]) @ features
    gains = np.square(apart).sum(axis=1) * yeses * noes / max(counts.sum(), 1)
    return np.where(np.minimum(yeses, noes) >= RAREST, gains, 0)
