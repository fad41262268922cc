"""The `words` voice: each new word is read with its sentence so far and the guess at the rest."""

from collections import deque
from functools import lru_cache
from itertools import accumulate, islice

import numpy as np

from decoder.arrays import Floats
from decoder.events import Piece
from decoder.voice.pace import ONSET_FRAMES, hurried
from decoder.voice.piper import Prior, Voice

BEFORE, AHEAD = 4, 2  # words of context; more would only cost time
FILLER = ("today", "too")  # stands in for an unknown rest of the sentence; its T makes a clean cut
SLOW = 1.2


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
            self._read((unsettled + FILLER)[: 1 + AHEAD])

    def add(self, piece: Piece, rate: float) -> None:
        if not piece.words:
            return
        prior, starts = self._read(piece.words + (piece.ahead + FILLER)[:AHEAD])
        counts = prior.counts(hurried(rate / SLOW, len(self._frames) * self._voice.frame_s))
        for word, start, stop in zip(piece.words, starts, starts[1:], strict=False):
            if not self._frames:
                counts[start] = max(counts[start], ONSET_FRAMES)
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

    def _read(self, words: tuple[str, ...]) -> tuple[Prior, list[int]]:
        """A prior with these words after those said; the token at which each starts, and one more would."""
        spelled = self._voice.spell(self._said + words)
        offsets = accumulate((len(symbols) + 1 for symbols in spelled), initial=0)
        starts = [self._voice.token(offset) for offset in offsets]
        return self._prior(" ".join(spelled) + "."), starts[len(self._said) :]
