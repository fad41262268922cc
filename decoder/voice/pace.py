"""What both voices share: speech in the making, and how fast it is played."""

from typing import Protocol

import numpy as np

from decoder.arrays import Floats
from decoder.events import Piece

LEAD_S = 0.07  # the next chunk is made when this little is left to play: the later, the more is known
BEHIND_S = (0.8, 3.0)  # with this much unsaid the voice begins to hurry, and hurries most
ONSET_FRAMES = 3  # the least for a token at the start of a word, which the silence before it would swallow
HURRY = 1.3
FLUENT_RATE = 1.6  # keeps up with anyone, so even a voice that is set to be slow may reach it


class Script(Protocol):
    """One utterance as prior frames. `waiting` is whether any of it is yet to be taken."""

    utterance: int

    @property
    def waiting(self) -> bool: ...

    def add(self, piece: Piece, rate: float) -> None: ...

    def end(self) -> None: ...

    def take(self, count: int, ahead: int) -> tuple[Floats, tuple[str, ...]]:
        """`count` frames and a guess at `ahead` more, padded with silence; and the words that begin there."""
        ...


def hurried(rate: float, unsaid_s: float) -> float:
    """The chosen rate, raised gently as speech piles up."""
    return float(np.interp(unsaid_s, BEHIND_S, (rate, max(rate * HURRY, FLUENT_RATE))))
