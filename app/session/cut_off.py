"""An utterance that did not reach its end."""

from collections.abc import Sequence
from dataclasses import dataclass

from decoder.events import Settled, Utterance


@dataclass(frozen=True)
class CutOff(Utterance):
    """The words that had settled when a gap, a stop or the end of a block came. They may have been heard.

    It was never judged as a whole, so its `confidence` means nothing.
    """


def cut_off(pieces: Sequence[Settled], sample: int) -> CutOff:
    text, cue = " ".join(word for piece in pieces for word in piece.words), pieces[0].cue
    start = cue.start if cue else pieces[0].sample
    return CutOff(sample, start, sample, text, text, 0.0, (), cue, offer="", streamed=True)
