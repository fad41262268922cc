"""Hidden Markov states, and their wiring into a graph that compiled code can walk."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from decoder.arrays import Floats, Ints

NEVER = -1e30  # a log probability; finite, so that differences stay defined


class State(NamedTuple):
    """`sound` is whatever the model needs in order to score it. Weights are log probabilities.

    A state that may be left out has a `skip` weight, and `enter` is then the weight of taking it.
    """

    sound: Hashable
    stay: float
    leave: float
    enter: float = 0.0
    skip: float | None = None
    quiet: bool = False


class Arcs(NamedTuple):
    sources: Ints
    targets: Ints
    weights: Floats


Exits = list[tuple[int, float]]  # the states from which a path moves on, each with its weight


class GraphBuilder:
    def __init__(self) -> None:
        self.states: list[State] = []
        self._arcs: list[tuple[int, int, float]] = []

    def chain(self, states: Sequence[State], exits: Exits) -> Exits:
        """Add `states` one after another behind `exits`, and return the new exits."""
        for state in states:
            index = len(self.states)
            self.states.append(state)
            self.join([(index, state.stay)], index)
            self.join(exits, index, state.enter)
            skipping = [] if state.skip is None else [(source, w + state.skip) for source, w in exits]
            exits = [(index, state.leave), *skipping]
        return exits

    def join(self, exits: Exits, target: int, weight: float = 0.0) -> None:
        self._arcs += [(source, target, leaving + weight) for source, leaving in exits]

    def arcs(self) -> Arcs:
        sources, targets, weights = zip(*self._arcs, strict=True)
        return Arcs(np.array(sources), np.array(targets), np.array(weights))
