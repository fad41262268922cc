from itertools import product

import numpy as np

from decoder.training.alignment import Chain


def test_occupancy_equals_a_sum_over_every_path(model):
    chain = Chain.of((("AH",),), model.network.timing)
    states, frames = len(chain.sounds), 6
    scores = np.random.default_rng(0).normal(size=(frames, states)).astype(np.float32)
    weights = {(source, target): weight for source, target, weight in zip(*chain.arcs, strict=True)}
    expected = np.zeros((frames, states))
    for tail in product(range(states), repeat=frames - 1):
        path = (0, *tail)
        moves = list(zip(path, tail, strict=False))
        if path[-1] in chain.ends and all(move in weights for move in moves):
            total = sum(weights[move] for move in moves) + scores[range(frames), path].sum()
            expected[range(frames), path] += np.exp(total)
    np.testing.assert_allclose(chain.occupancy(scores), expected / expected[0].sum(), atol=1e-5)
