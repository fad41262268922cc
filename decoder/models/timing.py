"""How long a participant's sounds last, as the states of a hidden Markov model."""

from dataclasses import dataclass
from math import log

from decoder.arrays import Floats
from decoder.language.phonemes import PHONEMES, Word
from decoder.models.states import State

GAP, REST, UNKNOWN = range(len(PHONEMES), len(PHONEMES) + 3)
SYMBOLS = UNKNOWN + 1
SYMBOL = {name: index for index, name in enumerate(PHONEMES)}
Triple = tuple[int, int, int]  # a symbol between the one before and the one after

STATES_PER_FRAME = 0.55  # a phoneme may be said in about half of its usual time
MOST_STATES = 3
GAP_STAY = 0.7
PAUSE_CHANCE = 0.02  # of a full stop between two words


@dataclass(frozen=True, eq=False)
class Timing:
    """A state's sound is a `Triple`, followed by how far through the symbol the state is."""

    durations: Floats  # [phonemes], in frames
    gap_chance: float  # of a short gap between two words

    def rest(self) -> State:
        return State((REST, REST, REST, 0.5), stay=0.0, leave=0.0, quiet=True)

    def phoneme(self, triple: Triple) -> list[State]:
        frames = float(self.durations[triple[1]])
        count = min(MOST_STATES, max(1, round(STATES_PER_FRAME * frames)))
        leave = min(0.9, count / frames)
        return [State((*triple, (part + 0.5) / count), log(1 - leave), log(leave)) for part in range(count)]

    def word(self, phonemes: Word, last: bool = False) -> list[State]:
        """A word and the pause that may follow it, which is to be expected after the `last`."""
        spoken = [state for triple in triples(phonemes) for state in self.phoneme(triple)]
        return spoken + self.pause(SYMBOL[phonemes[-1]], last)

    def pause(self, after: int = UNKNOWN, last: bool = False) -> list[State]:
        """A short gap, then rest; either may be left out."""
        gap = State(
            (after, GAP, UNKNOWN, 0.5),
            stay=log(GAP_STAY),
            leave=log(1 - GAP_STAY),
            enter=log(self.gap_chance),
            skip=log(1 - self.gap_chance),
            quiet=True,
        )
        return [gap, self.rest()._replace(enter=0.0 if last else log(PAUSE_CHANCE), skip=0.0)]


def triples(phonemes: Word) -> list[Triple]:
    symbols = [GAP, *(SYMBOL[name] for name in phonemes), GAP]
    return list(zip(symbols, symbols[1:], symbols[2:], strict=False))
