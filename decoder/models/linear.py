"""A linear model of phonemes in context, small enough to calibrate from a few minutes of prompts.

Features are projected across channels, then across time, into a space where noise is white. Each
sound is a point there: its phoneme's own, moved by where in the phoneme it is and by its two neighbours.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from math import log

import numpy as np

from decoder.arrays import Floats
from decoder.language.phonemes import PHONEMES, Word
from decoder.models.model import Transform
from decoder.models.states import State

GAP, REST, UNKNOWN = range(len(PHONEMES), len(PHONEMES) + 3)
SYMBOLS = UNKNOWN + 1
SYMBOL = {name: index for index, name in enumerate(PHONEMES)}
EFFECTS = 4  # the phoneme, its course in time, the one before, the one after

# Neighbouring frames share most of their context, so each counts as this much of an observation.
EVIDENCE_PER_FRAME = 0.3
STATES_PER_FRAME = 0.55  # a phoneme may be said in about half of its usual time
MOST_STATES = 3
GAP_STAY = 0.7
PAUSE_CHANCE = 0.02  # of a full stop between two words


@dataclass(frozen=True, eq=False)
class LinearNetwork:
    pool: int
    look_ahead: int
    spatial: Floats  # [features, components]
    temporal: Floats  # [lags, components, dimensions], oldest lag first
    offset: Floats  # [dimensions]
    effects: Floats  # [EFFECTS * SYMBOLS, dimensions]
    durations: Floats  # [phonemes], in frames
    gap_chance: float  # of a short gap between two words

    def encoder(self) -> Transform:
        lags, components, dimensions = self.temporal.shape
        past = np.zeros((lags - 1, components), np.float32)

        def encode(features: Floats) -> Floats:
            nonlocal past
            frames = np.concatenate([past, features @ self.spatial])
            past = frames[len(features) :]
            return stacked(frames, lags) @ self.temporal.reshape(-1, dimensions) - self.offset

        return encode

    def rest(self) -> State:
        return State((REST, REST, REST, 0.5), stay=0.0, leave=0.0, quiet=True)

    def phoneme(self, name: str) -> list[State]:
        return self._states(UNKNOWN, SYMBOL[name], UNKNOWN)

    def word(self, phonemes: Word, last: bool = False) -> list[State]:
        symbols = [GAP, *(SYMBOL[name] for name in phonemes), GAP]
        triples = zip(symbols, symbols[1:], symbols[2:], strict=False)
        spoken = [state for triple in triples for state in self._states(*triple)]
        return spoken + self.pause(symbols[-2], last)

    def pause(self, after: int = UNKNOWN, last: bool = False) -> list[State]:
        gap = State(
            (after, GAP, UNKNOWN, 0.5),
            stay=log(GAP_STAY),
            leave=log(1 - GAP_STAY),
            enter=log(self.gap_chance),
            skip=log(1 - self.gap_chance),
            quiet=True,
        )
        return [gap, self.rest()._replace(enter=0.0 if last else log(PAUSE_CHANCE), skip=0.0)]

    def scorer(self, sounds: Sequence[Hashable]) -> Transform:
        return nearness(design(sounds) @ self.effects)

    def _states(self, before: int, symbol: int, after: int) -> list[State]:
        frames = float(self.durations[symbol])
        count = min(MOST_STATES, max(1, round(STATES_PER_FRAME * frames)))
        leave = min(0.9, count / frames)
        return [
            State((before, symbol, after, (part + 0.5) / count), log(1 - leave), log(leave))
            for part in range(count)
        ]


def design(sounds: Sequence[Hashable]) -> Floats:
    """How much of each effect goes into each sound: ``[sounds, EFFECTS * SYMBOLS]``."""
    before, symbol, after, progress = np.array(sounds).T
    matrix = np.zeros((len(sounds), EFFECTS, SYMBOLS), np.float32)
    amounts = ((symbol, 1), (symbol, 2 * progress - 1), (before, 1 - progress), (after, progress))
    for effect, (which, amount) in enumerate(amounts):
        matrix[np.arange(len(sounds)), effect, which.astype(int)] = amount
    return matrix.reshape(len(sounds), -1)


def nearness(points: Floats) -> Transform:
    """Gaussian log likelihoods of `points`, less the term that all of them share."""
    weights = np.ascontiguousarray(EVIDENCE_PER_FRAME * points.T)
    bias = -0.5 * EVIDENCE_PER_FRAME * np.square(points).sum(axis=1)
    return lambda embeddings: embeddings @ weights + bias


def stacked(frames: Floats, lags: int) -> Floats:
    """Every run of `lags` frames as one row."""
    rows = len(frames) - lags + 1
    runs: Floats = frames[np.arange(rows)[:, None] + np.arange(lags)]
    return runs.reshape(rows, -1)
