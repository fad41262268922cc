"""How well a linear classifier tells two kinds of trial apart."""

from collections.abc import Sequence

import numpy as np
from scipy import linalg

from decoder.arrays import Floats

Kinds = tuple[Sequence[Floats], Sequence[Floats]]  # the trials of each kind, as ``[time, features]``
SHRINKAGE = 0.5  # there are fewer trials than features


def told_apart(training: Kinds, unseen: Kinds) -> float:
    """The balanced accuracy of a linear discriminant on each feature's mean and spread. Chance is 0.5."""
    first, second = map(_summaries, training)
    residuals = np.concatenate([first - first.mean(axis=0), second - second.mean(axis=0)])
    covariance = residuals.T @ residuals / len(residuals)
    noise = (1 - SHRINKAGE) * covariance + np.diag(SHRINKAGE * covariance.diagonal() + 1e-6)
    direction = linalg.solve(noise, first.mean(axis=0) - second.mean(axis=0), assume_a="pos")
    border = (first.mean(axis=0) + second.mean(axis=0)) @ direction / 2
    as_first = [np.mean(_summaries(trials) @ direction > border) for trials in unseen]
    return float(as_first[0] + 1 - as_first[1]) / 2


def _summaries(trials: Sequence[Floats]) -> Floats:
    return np.array([np.concatenate([trial.mean(axis=0), trial.std(axis=0)]) for trial in trials], float)
