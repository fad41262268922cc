"""What the operator may set about decoding."""

from dataclasses import dataclass

from decoder.errors import SaysoError

MIN_PAUSE_S, MAX_PAUSE_S = 0.3, 10.0


@dataclass(frozen=True)
class DecodeSettings:
    """`threshold` is the least confidence that is spoken; `pause_s` is the pause that ends an utterance."""

    threshold: float = 0.9
    pause_s: float = 1.5

    def __post_init__(self) -> None:
        if not 0 <= self.threshold <= 1:
            raise SaysoError(f"The confidence threshold must be from 0 to 1, but it is {self.threshold:g}.")
        if not MIN_PAUSE_S <= self.pause_s <= MAX_PAUSE_S:
            raise SaysoError(
                f"The pause must be from {MIN_PAUSE_S:g} to {MAX_PAUSE_S:g} s, but it is {self.pause_s:g} s."
            )
