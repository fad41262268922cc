"""The RNN-T loss, computed only where a token may fall.

Each token has a window of frames. With windows as long as the trial this is the usual loss over the whole
lattice; narrow ones, from an alignment, bound the model's delay and spare most of the joiner's work.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from decoder.arrays import Floats, Ints, Mask
from decoder.compiled import compiled
from decoder.models.states import NEVER


class Lattice(NamedTuple):
    """A row is a trial with some of its tokens emitted, and has a cell for each frame that allows it."""

    trials: Ints  # of each cell
    frames: Ints  # of each cell
    rows: Ints  # of each cell
    starts: Ints  # the first cell of each row, and one past the last
    opens: Ints  # the first frame at which each row may emit its next token
    last: Mask  # whether a row is the last of its trial

    @classmethod
    def of(cls, windows: Sequence[Ints], frames: int) -> "Lattice":
        """`windows` has each trial's ``[tokens, 2]``: first and last frames, neither ever decreasing."""
        firsts = np.concatenate([np.append(0, window[:, 0]) for window in windows])
        lasts = np.concatenate([np.append(window[:, 1], frames - 1) for window in windows])
        opens = np.concatenate([np.append(window[:, 0], frames) for window in windows])
        trials = np.repeat(np.arange(len(windows)), [len(window) + 1 for window in windows])
        starts = np.append(0, np.cumsum(lasts - firsts + 1))
        rows = np.repeat(np.arange(len(firsts)), np.diff(starts))
        return cls(
            trials[rows],
            np.arange(len(rows)) - (starts[:-1] - firsts)[rows],
            rows,
            starts,
            opens,
            opens == frames,
        )


def transducer_loss(blank: Tensor, emit: Tensor, lattice: Lattice) -> Tensor:
    """Minus the log probability of every trial's tokens, given each cell's log probabilities."""
    loss: Tensor = _Loss.apply(blank, emit, lattice)  # type: ignore[no-untyped-call]
    return loss


class _Loss(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, blank: Tensor, emit: Tensor, lattice: Lattice) -> Tensor:
        total, used = _sum_paths(blank.double().numpy(force=True), emit.double().numpy(force=True), lattice)
        context.save_for_backward(torch.from_numpy(used).to(blank))
        return blank.new_tensor(-total)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, Tensor, None]:
        blank, emit = -gradients[0] * context.saved_tensors[0]
        return blank, emit, None


@compiled
def _sum_paths(blank: Floats, emit: Floats, lattice: Lattice) -> tuple[float, Floats]:
    """The log probability, and the share of it that passes through each cell's blank and token."""
    cells, frames, rows, starts = len(blank), lattice.frames, lattice.rows, lattice.starts
    # Where a cell's blank and token lead. One past the last cell is the end of a trial; two past, nowhere.
    end, nowhere = cells, cells + 1
    later, onward = np.full(cells, nowhere), np.full(cells, nowhere)
    for cell in range(cells):
        row = rows[cell]
        if cell + 1 < starts[row + 1]:
            later[cell] = cell + 1
        elif lattice.last[row]:
            later[cell] = end
        if frames[cell] >= lattice.opens[row]:
            onward[cell] = starts[row + 1] + frames[cell] - lattice.opens[row]

    remaining = np.full(cells + 2, NEVER)
    remaining[end] = 0.0
    for cell in range(cells - 1, -1, -1):
        remaining[cell] = np.logaddexp(
            blank[cell] + remaining[later[cell]], emit[cell] + remaining[onward[cell]]
        )

    total, reached, used = 0.0, np.zeros(cells + 2), np.zeros((2, cells))
    for cell in range(cells):
        if cell == 0 or lattice.trials[cell] != lattice.trials[cell - 1]:
            total += remaining[cell]
            reached[cell] = 1.0
        used[0, cell] = reached[cell] * np.exp(blank[cell] + remaining[later[cell]] - remaining[cell])
        used[1, cell] = reached[cell] - used[0, cell]
        reached[later[cell]] += used[0, cell]
        reached[onward[cell]] += used[1, cell]
    return total, used
