"""Spatial filters: the few mixtures of channels in which speech shows."""

from collections.abc import Sequence

import numpy as np
from scipy import linalg, ndimage

from decoder.arrays import Floats
from decoder.models.linear import stacked

EDGE_FRAMES = 8  # at either end of a trial, taken as rest before anything is aligned
SMOOTHING_FRAMES = 1.2
FIRST_SHRINKAGE, SECOND_SHRINKAGE = 0.7, 0.2
IRRELEVANCE_PENALTY = 2.0
TARGET_LAGS, TARGET_DIMENSIONS = 9, 12
FLOOR = 1e-3  # variance granted to a dead channel


def livelier_than_rest(trials: Sequence[Floats], count: int) -> Floats:
    """The directions whose variance rises most from the edges of trials to their middles."""
    smooth = [ndimage.gaussian_filter1d(trial, SMOOTHING_FRAMES, axis=0) for trial in trials]
    rest = second_moment([edge for trial in smooth for edge in (trial[:EDGE_FRAMES], trial[-EDGE_FRAMES:])])
    noise = (1 - FIRST_SHRINKAGE) * rest + np.diag(FIRST_SHRINKAGE * rest.diagonal() + FLOOR)
    return leading(second_moment(smooth) - rest, noise, count)


def best_explained(trials: Sequence[Floats], targets: Sequence[Floats], count: int) -> Floats:
    """The directions that aligned sounds (`targets`) predict best, shunning channels that they do not."""
    margin = ((TARGET_LAGS // 2, TARGET_LAGS // 2), (0, 0))
    causes = [stacked(np.pad(t[:, :TARGET_DIMENSIONS], margin, "edge"), TARGET_LAGS) for t in targets]
    cause_moment = second_moment(causes)
    cross = sum(cause.T @ trial for cause, trial in zip(causes, trials, strict=True)) / sum(map(len, trials))
    ridge = 0.01 * cause_moment.diagonal().mean() * np.eye(len(cause_moment))
    explained = np.transpose(cross) @ linalg.solve(cause_moment + ridge, cross, assume_a="pos")
    noise = second_moment(trials) - explained
    variance = noise.diagonal() + FLOOR
    relevance = (explained.diagonal() + FLOOR**2) / variance
    penalty = SECOND_SHRINKAGE + IRRELEVANCE_PENALTY * np.quantile(relevance, 0.25) / relevance
    return leading(explained, noise + np.diag(penalty * variance), count)


def leading(signal: Floats, noise: Floats, count: int) -> Floats:
    """The `count` directions with the best ratio of signal to noise, best first, each with unit noise."""
    directions: Floats = linalg.eigh(signal, noise)[1][:, ::-1][:, :count].astype(np.float32)
    return directions


def second_moment(pieces: Sequence[Floats]) -> Floats:
    total = np.zeros((pieces[0].shape[1],) * 2)
    for first in range(0, len(pieces), 64):
        frames = np.concatenate(pieces[first : first + 64])
        total += frames.T @ frames
    return total / sum(map(len, pieces))
