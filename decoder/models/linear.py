"""A linear model of phonemes in context, small enough to calibrate from a few minutes of prompts.

Features are projected across channels, then across time, into a space where noise is white. Each
sound is a point there: its phoneme's own, moved by where in the phoneme it is and by its two neighbours.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from decoder.arrays import Floats
from decoder.models.model import Spelling, Transform
from decoder.models.timing import SYMBOLS, Timing, triples

EFFECTS = 4  # the phoneme, its course in time, the one before, the one after

# Neighbouring frames share most of their context, so each counts as this much of an observation.
EVIDENCE_PER_FRAME = 0.3
LANGUAGE_WEIGHT, WORD_BONUS = 1.3, 0.0


@dataclass(frozen=True, eq=False)
class LinearNetwork:
    pool: int
    look_ahead: int
    spatial: Floats  # [features, components]
    temporal: Floats  # [lags, components, dimensions], oldest lag first
    offset: Floats  # [dimensions]
    effects: Floats  # [EFFECTS * SYMBOLS, dimensions]
    timing: Timing

    streams = True
    speech = None

    @property
    def hop(self) -> int:
        return self.pool

    @property
    def text(self) -> Spelling:
        between = self.timing.pause()
        return Spelling(triples, self.timing.phoneme, between, self.scorer, LANGUAGE_WEIGHT, WORD_BONUS)

    def encoder(self) -> Transform:
        lags, components, dimensions = self.temporal.shape
        past = np.zeros((lags - 1, components), np.float32)

        def encode(features: Floats) -> Floats:
            nonlocal past
            frames = np.concatenate([past, features @ self.spatial])
            past = frames[len(features) :]
            return stacked(frames, lags) @ self.temporal.reshape(-1, dimensions) - self.offset

        return encode

    def behind(self, weights: Floats, bias: Floats) -> "LinearNetwork":
        """This network, applied to ``features @ weights + bias``."""
        offset = self.offset - bias @ self.spatial @ self.temporal.sum(axis=0)
        return replace(
            self, spatial=(weights @ self.spatial).astype(np.float32), offset=offset.astype(np.float32)
        )

    def scorer(self, sounds: Sequence[Hashable]) -> Transform:
        return nearness(design(sounds) @ self.effects)


def design(sounds: Sequence[Hashable] | Floats) -> Floats:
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
