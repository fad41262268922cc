from itertools import combinations_with_replacement

import numpy as np
import pytest
import torch

from decoder.training.transducer_loss import Lattice, transducer_loss

FRAMES = 5
NONE = np.zeros((0, 2), int)
BATCHES = {
    "whole lattices": [np.array([[0, 4]] * 3), np.array([[0, 4]])],
    "windows": [np.array([[0, 1], [1, 3], [1, 3], [4, 4]]), NONE, np.array([[2, 2]])],
}


def chances(lattice):
    generator = torch.Generator().manual_seed(0)
    return -3 * torch.rand(2, len(lattice.rows), dtype=torch.double, generator=generator)


def over_all_paths(blank, emit, lattice, windows):
    cell = {key: index for index, key in enumerate(zip(lattice.rows, lattice.frames, strict=True))}
    total, first_row = 0.0, 0
    for window in windows:
        paths = []
        for times in combinations_with_replacement(range(FRAMES), len(window)):
            if all(first <= time <= last for time, (first, last) in zip(times, window, strict=True)):
                tokens = sum(emit[cell[first_row + place, time]] for place, time in enumerate(times))
                emitted = (sum(time <= frame for time in times) for frame in range(FRAMES))
                paths.append(tokens + sum(blank[cell[first_row + u, t]] for t, u in enumerate(emitted)))
        total, first_row = total - torch.stack(paths).logsumexp(0), first_row + len(window) + 1
    return total


@pytest.mark.parametrize("windows", BATCHES.values(), ids=BATCHES)
def test_the_loss_is_the_sum_over_all_paths(windows):
    lattice = Lattice.of(windows, FRAMES)
    blank, emit = chances(lattice)
    torch.testing.assert_close(
        transducer_loss(blank, emit, lattice), over_all_paths(blank, emit, lattice, windows)
    )


@pytest.mark.parametrize("windows", BATCHES.values(), ids=BATCHES)
def test_the_gradient_matches_finite_differences(windows):
    lattice = Lattice.of(windows, FRAMES)
    assert torch.autograd.gradcheck(
        lambda both: transducer_loss(*both, lattice), chances(lattice).requires_grad_()
    )
