"""The `words` voice: each new word is read with its sentence so far and the guess at the rest.

A word cut out of running speech keeps scraps of its neighbours. So one that comes after the voice has fallen
silent is read as a clause of its own, and only words that come close together are run together.
"""

from collections import deque
from functools import lru_cache
from itertools import accumulate, islice

import numpy as np

from decoder.arrays import Floats
from decoder.events import Piece
from decoder.voice.pace import ONSET_FRAMES, hurried
from decoder.voice.piper import Prior, Voice

BEFORE, AHEAD = 4, 2  # words of context; more would only cost time
FILLER = ("today", "too")  # stands in for the rest of the sentence, so that it does not sound finished
IN_FULL = {("the",): ["thee"], ("a",): ["a"]}  # on their own, the weak forms are heard as "there" and "or"


class WordScript:
    utterance = 0

    def __init__(self, voice: Voice) -> None:
        self._voice = voice
        self._prior = lru_cache(maxsize=8)(voice.prior)
        self._said: tuple[str, ...] = ()
        self._frames: deque[tuple[Floats, str | None]] = deque()  # a word's first frame carries the word

    @property
    def waiting(self) -> bool:
        return bool(self._frames)

    def expect(self, unsettled: tuple[str, ...]) -> None:
        """Do the reading now, in case the first of these words is the next to settle."""
        if unsettled:
            self._read(unsettled[:1], unsettled[1:])

    def add(self, piece: Piece, rate: float) -> None:
        if not piece.words:
            return
        prior, starts = self._read(piece.words, piece.ahead)
        counts = prior.counts(hurried(rate, len(self._frames) * self._voice.frame_s))
        if not self._frames:
            onset = slice(starts[0], starts[0] + 2)
            counts[onset] = np.maximum(counts[onset], ONSET_FRAMES)
        for word, start, stop in zip(piece.words, starts, starts[1:], strict=False):
            frames = np.repeat(prior.states[start:stop], counts[start:stop], axis=0)
            self._frames += [(frame, None if at else word) for at, frame in enumerate(frames)]
        self._said = (self._said + piece.words)[-BEFORE:]

    def end(self) -> None:
        """Nothing is held back."""

    def take(self, count: int, ahead: int) -> tuple[Floats, tuple[str, ...]]:
        frames = [frame for frame, _ in islice(self._frames, count + ahead)]
        frames += [self._voice.pause] * (count + ahead - len(frames))
        taken = [self._frames.popleft() for _ in range(min(count, len(self._frames)))]
        return np.array(frames), tuple(word for _, word in taken if word)

    def _read(self, words: tuple[str, ...], ahead: tuple[str, ...]) -> tuple[Prior, list[int]]:
        """A prior that holds these words, and the token at which each starts and the last ends."""
        spelled = self._voice.spell(self._said + words + (ahead + FILLER)[:AHEAD])
        before, new, after = spelled[: len(self._said)], spelled[len(self._said) : -AHEAD], spelled[-AHEAD:]
        if words in IN_FULL and not self._frames:
            new = self._voice.spell(IN_FULL[words])
        lead = "".join(f"{symbols} " for symbols in before) if self._frames else ""
        text = f"{lead}{' '.join(new)}{'' if self._frames else ','} {' '.join(after)}."
        offsets = accumulate((len(symbols) + 1 for symbols in new), initial=len(lead))
        return self._prior(text), [self._voice.token(offset) for offset in offsets]
