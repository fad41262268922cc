"""What the operator may set about decoding."""

from dataclasses import dataclass
from typing import NamedTuple

from decoder.errors import SaysoError

MIN_PAUSE_S, MAX_PAUSE_S = 0.3, 10.0
MAX_BEAM = 500
SHORTEST_KEYWORD = 12


class BeamSizes(NamedTuple):
    """The transducer search's K, J and M."""

    within_step: int = 32
    carried: int = 32
    tokens_a_step: int = 3


@dataclass(frozen=True)
class DecodeSettings:
    """`threshold` is the least confidence that is spoken; `pause_s` is the pause that ends an utterance."""

    threshold: float = 0.9
    pause_s: float = 1.5
    beam: BeamSizes = BeamSizes()  # noqa: RUF009
    keyword: str = "pink seasick mushroom coffee machine"  # long, rare, and of contrasting sounds

    def __post_init__(self) -> None:
        object.__setattr__(self, "beam", BeamSizes(*self.beam))  # JSON gives it back as a list
        if not all(1 <= size <= MAX_BEAM for size in self.beam):
            raise SaysoError(f"K, J and M must be from 1 to {MAX_BEAM}, but they are {tuple(self.beam)}.")
        if sum(map(str.isalpha, self.keyword)) < SHORTEST_KEYWORD:
            raise SaysoError(f"A keyword needs {SHORTEST_KEYWORD} letters or more, or it is heard by chance.")
        if not 0 <= self.threshold <= 1:
            raise SaysoError(f"The confidence threshold must be from 0 to 1, but it is {self.threshold:g}.")
        if not MIN_PAUSE_S <= self.pause_s <= MAX_PAUSE_S:
            raise SaysoError(
                f"The pause must be from {MIN_PAUSE_S:g} to {MAX_PAUSE_S:g} s, but it is {self.pause_s:g} s."
            )
