"""Where each state of a known prompt lies in a trial: the forward-backward algorithm."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from decoder.arrays import Floats, Ints
from decoder.compiled import compiled
from decoder.language.phonemes import Pronunciation
from decoder.models.states import Arcs, GraphBuilder
from decoder.models.timing import Timing

LEAST_SCORE = -30.0  # below a frame's best; keeps one wild frame from ruling out every path
TINY = 1e-300


@dataclass(frozen=True, eq=False)
class Chain:
    """Rest, the prompt, and rest again. A trial may stop in any of the `ends`."""

    sounds: list[Hashable]
    arcs: Arcs
    ends: Ints

    @classmethod
    def of(cls, pronunciation: Pronunciation, timing: Timing) -> "Chain":
        states = [timing.rest()]
        for number, word in enumerate(pronunciation, 1):
            states += timing.word(word, last=number == len(pronunciation))
        graph = GraphBuilder()
        ends = np.array([state for state, _ in graph.chain(states, [])])
        return cls([state.sound for state in states], graph.arcs(), ends)

    def occupancy(self, scores: Floats) -> Floats:
        """The probability of each state at each frame, from log scores ``[time, states]``."""
        likelihoods = np.exp(np.maximum(scores - scores.max(axis=1, keepdims=True), LEAST_SCORE))
        sources, targets, weights = self.arcs
        return _forward_backward(likelihoods.astype(np.float32), sources, targets, np.exp(weights), self.ends)


@compiled
def _forward_backward(
    likelihoods: Floats, sources: Ints, targets: Ints, chances: Floats, ends: Ints
) -> Floats:
    frames, states = likelihoods.shape
    forward = np.zeros((frames, states))
    forward[0, 0] = 1
    for t in range(1, frames):
        for arc in range(len(sources)):
            forward[t, targets[arc]] += forward[t - 1, sources[arc]] * chances[arc]
        _scale(forward[t], likelihoods[t])
    occupancy = np.zeros((frames, states), np.float32)
    backward, earlier = np.zeros(states), np.zeros(states)
    for state in ends:
        backward[state] = 1
    for t in range(frames - 1, -1, -1):
        _scale(forward[t], backward)
        _scale(backward, likelihoods[t])
        for state in range(states):
            occupancy[t, state] = forward[t, state] if forward[t, state] > 1e-6 else 0.0
            earlier[state] = 0
        for arc in range(len(sources)):
            earlier[sources[arc]] += backward[targets[arc]] * chances[arc]
        backward, earlier = earlier, backward
    return occupancy


@compiled
def _scale(values: Floats, factors: Floats) -> None:
    """Multiply in place, and make the values sum to one."""
    total = TINY
    for index in range(len(values)):
        values[index] *= factors[index]
        total += values[index]
    for index in range(len(values)):
        values[index] /= total
