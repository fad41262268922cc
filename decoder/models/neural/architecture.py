"""The sizes and kinds of network."""

from dataclasses import dataclass, replace
from math import prod

from decoder.montage import Signal


@dataclass(frozen=True)
class Architecture:
    """Features are pooled over `pool` frames and, unless `components` is 0, projected to so many.

    There is a convolution for each of `strides`, then `layers` of the `mixer`: ``gru``, ``bigru`` or
    ``transformer``. Targets are delayed by `look_ahead` embeddings. `units` is 0 where there is no unit head.
    """

    pool: int
    components: int
    kernel: int
    strides: tuple[int, ...]
    width: int
    layers: int
    output: int
    dropout: float
    look_ahead: int
    predictor_width: int
    predictor_layers: int
    mixer: str = "gru"
    transducer: bool = True
    features: int = 0
    units: int = 0
    day_layer: bool = False

    @property
    def hop(self) -> int:
        return self.pool * prod(self.strides)

    @property
    def streams(self) -> bool:
        return self.mixer == "gru"


SMALL = Architecture(
    pool=8,
    components=64,
    kernel=5,
    strides=(1,),
    width=192,
    layers=2,
    output=192,
    dropout=0.1,
    look_ahead=3,
    predictor_width=128,
    predictor_layers=1,
)
PAPER = Architecture(
    pool=1,
    components=0,
    kernel=7,
    strides=(4, 4),
    width=512,
    layers=3,
    output=1024,
    dropout=0.5,
    look_ahead=1,
    predictor_width=512,
    predictor_layers=3,
)
MIXERS = {"rnnt-full": "bigru", "ctc-transformer": "transformer"}


def architecture_for(decoder: str, size: str, signal: Signal) -> Architecture:
    chosen = PAPER if size == "paper" else SMALL
    if chosen is SMALL and signal is Signal.EMG:  # few channels, and faster
        chosen = replace(chosen, pool=4, components=0, kernel=8, strides=(2,))
    chosen = replace(chosen, mixer=MIXERS.get(decoder, "gru"), transducer=decoder.startswith("rnnt"))
    return chosen if chosen.streams else replace(chosen, look_ahead=0)
