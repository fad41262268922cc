"""What every kind of model offers to the search, and what is known about where it came from."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Protocol

from decoder.arrays import Floats
from decoder.language.phonemes import Word
from decoder.models.confidence import Confidence
from decoder.models.states import State
from decoder.montage import Montage

Transform = Callable[[Floats], Floats]


class Network(Protocol):
    """Turns features into embeddings, one for each `pool` frames, and embeddings into scores of sounds."""

    @property
    def pool(self) -> int: ...

    @property
    def look_ahead(self) -> int:
        """How many embeddings the output lags the input."""

    def encoder(self) -> Transform:
        """A function with fresh running state, from pooled features to as many embeddings."""

    def rest(self) -> State: ...

    def phoneme(self, name: str) -> list[State]:
        """A phoneme whose neighbours are not known."""

    def word(self, phonemes: Word, last: bool = False) -> list[State]:
        """A word and the pause that may follow it, which is to be expected after the `last`."""

    def pause(self) -> list[State]:
        """States that may all be skipped, the last of which is rest."""

    def scorer(self, sounds: Sequence[Hashable]) -> Transform:
        """A function from embeddings to log scores, ``[time, sounds]``."""


@dataclass(frozen=True)
class Card:
    """`created` is an ISO time. `held_out_accuracy` is the share of unseen trials told from the others."""

    created: str
    participant: str | None
    trials: int
    held_out_accuracy: float | None


@dataclass(frozen=True, eq=False)
class Model:
    montage: Montage
    network: Network
    confidence: Confidence
    card: Card


def pooled(features: Floats, pool: int) -> Floats:
    """``[time, bands, channels]`` averaged over every `pool` frames, as ``[time, features]``."""
    means: Floats = features.reshape(len(features) // pool, pool, -1).sum(axis=1) / pool
    return means
