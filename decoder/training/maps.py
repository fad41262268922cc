"""Linear maps that make inner speech look like attempted speech, for a decoder that knows only the latter.

A constant shift to the attempted mean would move rest as well, and the decoder would hear speech in
silence. So each map shifts a frame only as far as it has gone from rest towards the mean of inner speech.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle

import numpy as np
from scipy import linalg, ndimage
from scipy.spatial.distance import cdist

from decoder.arrays import Floats, Ints
from decoder.compiled import compiled
from decoder.errors import SaysoError
from decoder.example import Example
from decoder.language.phonemes import Pronunciation
from decoder.training.subspace import EDGE_FRAMES, FLOOR, SMOOTHING_FRAMES, second_moment

Map = tuple[Floats, Floats]  # applied as ``features @ weights + bias``
Pair = tuple[Example, Example]  # inner, attempted

COMPONENTS = 20
MOST_GAIN = 5.0  # or a channel that was dead in the inner trials would roar when it came back
SHRINKAGE = 0.3
MOST_SPREAD = 1.25  # of a shifted feature, against attempted speech


@dataclass(frozen=True, eq=False)
class Cloud:
    """The frames of one kind of speech: their mean and covariance, and where rest lies."""

    mean: Floats
    covariance: Floats
    rest: Floats

    @classmethod
    def of(cls, examples: Sequence[Example], others: Sequence[Example] = ()) -> "Cloud":
        """Without rest trials of its own it takes those of `others`, or else the starts of its trials."""
        spoken = [example.features for example in examples if example.pronunciation]
        if not spoken:
            raise SaysoError("A map needs both inner and attempted trials with text.")
        rest = _rest(examples) or _rest(others) or [trial[:EDGE_FRAMES] for trial in spoken]
        mean = _mean(spoken)
        return cls(mean, second_moment(spoken) - np.outer(mean, mean), _mean(rest))

    def variance_within(self, axes: Floats) -> float:
        return float(np.sum(axes * (self.covariance @ axes)))


def gain(inner: Sequence[Example], attempted: Sequence[Example]) -> Map:
    """Match the mean and the spread of each feature."""
    source, target = _clouds(inner, attempted)
    return _anchored(
        np.diag(_gain(source.covariance.diagonal(), target.covariance.diagonal())), source, target
    )


def projector(inner: Sequence[Example], attempted: Sequence[Example]) -> Map:
    """Shift and scale within the leading principal components, and leave the others alone."""
    source, target = _clouds(inner, attempted)
    axes = _principal_axes(source, target, COMPONENTS)
    return _turned(np.eye(axes.shape[1]), axes, source, target)


def paired(inner: Sequence[Example], attempted: Sequence[Example]) -> Map:
    """As the projector, and rotate each inner trial onto an attempt at the same text, aligned in time."""
    return _fit_pairs(partners(inner, attempted), *_clouds(inner, attempted))


def shuffled(inner: Sequence[Example], attempted: Sequence[Example]) -> Map:
    """The control for `paired`: every trial is paired with an attempt at another text."""
    pairs, rng = partners(inner, attempted), np.random.default_rng(0)
    wrong = []
    for thought, _ in pairs:
        others = [said for _, said in pairs if said.pronunciation != thought.pronunciation]
        if not others:
            raise SaysoError("The shuffled pairing needs two texts that were both thought and attempted.")
        wrong.append((thought, others[rng.integers(len(others))]))
    return _fit_pairs(wrong, *_clouds(inner, attempted))


GEOMETRIC: dict[str, Callable[[Sequence[Example], Sequence[Example]], Map]] = {
    "gain": gain,
    "projector": projector,
    "paired": paired,
}


def partners(inner: Sequence[Example], attempted: Sequence[Example]) -> list[Pair]:
    """A text's first thought goes with its first attempt, and so on; attempts are reused if they run out."""
    takes: dict[Pronunciation, list[Example]] = {}
    for example in attempted:
        if example.pronunciation:
            takes.setdefault(example.pronunciation, []).append(example)
    turns: dict[Pronunciation, Iterator[Example]] = {text: cycle(said) for text, said in takes.items()}
    return [(e, next(turns[e.pronunciation])) for e in inner if e.pronunciation in turns]


def _principal_axes(source: Cloud, target: Cloud, count: int) -> Floats:
    """``[features, count]``, of both kinds of speech together and with equal weight."""
    apart = (target.mean - source.mean) / 2
    together = (source.covariance + target.covariance) / 2 + np.outer(apart, apart)
    axes: Floats = linalg.eigh(together)[1][:, ::-1][:, :count]
    return axes


def _clouds(inner: Sequence[Example], attempted: Sequence[Example]) -> tuple[Cloud, Cloud]:
    return Cloud.of(inner, attempted), Cloud.of(attempted, inner)


def _rest(examples: Sequence[Example]) -> list[Floats]:
    return [example.features for example in examples if not example.pronunciation]


def _mean(trials: Sequence[Floats]) -> Floats:
    mean: Floats = np.sum([trial.sum(axis=0, dtype=float) for trial in trials], axis=0)
    return mean / sum(map(len, trials))


def _gain(source_variance: Floats | float, target_variance: Floats | float) -> Floats:
    gains: Floats = np.sqrt((target_variance + FLOOR) / (source_variance + FLOOR))
    return gains.clip(max=MOST_GAIN)


def _fit_pairs(pairs: Sequence[Pair], source: Cloud, target: Cloud) -> Map:
    if not pairs:
        raise SaysoError("The paired map needs a text that was both thought and attempted.")
    axes = _principal_axes(source, target, COMPONENTS)

    def course(example: Example, cloud: Cloud) -> Floats:
        scores = (example.features - cloud.mean) @ axes / np.sqrt(cloud.variance_within(axes) + FLOOR)
        smooth: Floats = ndimage.gaussian_filter1d(scores, SMOOTHING_FRAMES, axis=0)
        return smooth

    cross = np.zeros((axes.shape[1],) * 2)
    for thought, said in pairs:
        ours, theirs = course(thought, source), course(said, target)
        path = _warp(cdist(ours, theirs))
        cross += ours[path[:, 0]].T @ theirs[path[:, 1]]
    return _turned(linalg.polar(cross)[0], axes, source, target)  # the nearest rotation: Procrustes


def _turned(rotation: Floats, axes: Floats, source: Cloud, target: Cloud) -> Map:
    scale = _gain(source.variance_within(axes), target.variance_within(axes))
    weights = np.eye(len(axes)) + axes @ (scale * rotation - np.eye(len(rotation))) @ axes.T
    return _anchored(weights, source, target, axes)


def _anchored(weights: Floats, source: Cloud, target: Cloud, axes: Floats | None = None) -> Map:
    """Add what takes rest to rest and, within `axes`, the inner mean to the attempted mean."""
    rise = source.mean - source.rest
    shift = target.mean - target.rest - rise @ weights
    if axes is not None:
        shift = axes @ (shift @ axes)
    noise = (1 - SHRINKAGE) * source.covariance + np.diag(SHRINKAGE * source.covariance.diagonal() + FLOOR)
    gauge = linalg.solve(noise, rise, assume_a="pos")  # the least noisy reading of how far a frame has risen
    step = np.outer(gauge / (gauge @ rise + 1e-6), shift)
    weights = weights + step * _affordable(weights, step, source, target)
    return weights.astype(np.float32), (target.rest - source.rest @ weights).astype(np.float32)


def _affordable(weights: Floats, step: Floats, source: Cloud, target: Cloud) -> Floats:
    """Each feature's share of `step`. Where inner speech hardly leaves rest, the whole would be noise."""
    shares = np.linspace(1, 0, 21)
    before, both, added = (
        np.sum(first * (source.covariance @ second), axis=0)
        for first, second in ((weights, weights), (weights, step), (step, step))
    )
    variances = before + np.outer(2 * shares, both) + np.outer(shares**2, added)
    allowed = variances <= np.maximum(before, MOST_SPREAD**2 * target.covariance.diagonal())
    largest: Floats = shares[allowed.argmax(axis=0)]
    return largest


@compiled
def _warp(distances: Floats) -> Ints:
    """Dynamic time warping: the cheapest path from corner to corner, as ``[steps, 2]``."""
    rows, columns = distances.shape
    total = np.full((rows + 1, columns + 1), np.inf)
    total[0, 0] = 0
    for i in range(rows):
        for j in range(columns):
            total[i + 1, j + 1] = distances[i, j] + min(total[i, j], total[i, j + 1], total[i + 1, j])
    path = np.empty((rows + columns, 2), np.int64)
    i, j, steps = rows - 1, columns - 1, 0
    while i >= 0 and j >= 0:
        path[steps, 0], path[steps, 1] = i, j
        steps += 1
        came = np.array([total[i, j], total[i, j + 1], total[i + 1, j]]).argmin()
        i, j = i - (came != 2), j - (came != 1)
    return path[:steps]
