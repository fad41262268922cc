"""The `units` voice: plays each unit as it comes, at the participant's pace.

Units come more slowly than the voice speaks, and unevenly. The spare time goes where it harms least: into the
silence before a word, then into vowels, and only then into consonants.
"""

from dataclasses import dataclass, replace

import numpy as np

from decoder.arrays import Floats
from decoder.events import WORD_GAP, Piece
from decoder.voice.pace import hurried
from decoder.voice.piper import Voice
from decoder.voice.unit_sounds import UnitSounds
from decoder.voice.units import EDGE

GATHER_S = 0.3  # the longest that a word, other than the first, waits in silence for more of its units
GAP_S = 0.06  # the least silence between words
LONGEST_HOLD_S = 0.4  # then the sound ends, rather than drone
VOWEL_HOLD_S = 0.1  # spent in a vowel to spare the consonant after it
UNIT_S = 0.09  # a typical unit, for judging how much is unsaid
STRETCH = 1.15  # of a word whose end is known
CONSONANT_STRETCH, VOWEL_STRETCH = 1.3, 1.6  # until then


@dataclass
class _Place:
    """`progress` runs from 0 to 1 through the unit at `index`; None is the silence before it."""

    index: int = 0
    progress: float | None = None
    waited_s: float = np.inf
    silent_s: float = np.inf


class UnitScript:
    utterance = 0

    def __init__(self, voice: Voice, sounds: UnitSounds) -> None:
        self._voice, self._sounds = voice, sounds
        self._units = [WORD_GAP]  # from the one before the place on
        self._place = _Place(index=1)
        self._rate = 1.0
        self._words: list[str] = []  # settled, and not yet reported
        self._begun = self._reported = 0  # words, as the units count them and as the text does
        self._ended = False

    @property
    def waiting(self) -> bool:
        return bool(self._words[: self._due()]) or self._place.index < len(self._units)

    def add(self, piece: Piece, rate: float) -> None:
        self._rate = rate
        self._words += piece.words
        for unit in piece.units:
            if unit != WORD_GAP or self._units[-1] != WORD_GAP:
                self._units.append(unit)

    def end(self) -> None:
        if self._units[-1] != WORD_GAP:
            self._units.append(WORD_GAP)
        self._ended = True

    def take(self, count: int, ahead: int) -> tuple[Floats, tuple[str, ...]]:
        place, frames = self._place, []
        rate = hurried(self._rate, self._unsaid_s())
        for _ in range(count):
            was_silent = place.progress is None
            frames.append(self._step(place, rate))
            self._begun += was_silent and place.progress is not None
        guess = replace(place)
        frames += [self._step(guess, rate) for _ in range(ahead)]
        del self._units[: place.index - 1]
        place.index = 1
        words = tuple(self._words[: self._due()])
        del self._words[: len(words)]
        self._reported += len(words)
        return np.array(frames), words

    def _due(self) -> int:
        """How many words to report. The units may have run two together, so at the end it is all of them."""
        over = self._ended and self._begun and self._place.index >= len(self._units)
        return len(self._words) if over else max(self._begun - self._reported, 0)

    def _unsaid_s(self) -> float:
        return (len(self._units) - self._place.index) * UNIT_S / self._rate

    def _step(self, place: _Place, rate: float) -> Floats:
        """Move on by one frame."""
        frame_s, units, sounds = self._voice.frame_s, self._units, self._sounds
        while units[place.index : place.index + 1] == [WORD_GAP]:
            place.index, place.progress = place.index + 1, None
        rest = units[place.index :]
        word = rest[: rest.index(WORD_GAP)] if WORD_GAP in rest else rest
        whole = bool(word) and (len(word) < len(rest) or word[-1] in sounds.finals)
        if place.progress is None:
            place.silent_s += frame_s
            place.waited_s += frame_s * bool(word)
            if not word or place.silent_s < GAP_S / rate or (not whole and place.waited_s < GATHER_S):
                return self._voice.pause
            place.progress = place.waited_s = place.silent_s = 0.0

        before = units[place.index - 1]
        previous = EDGE if before == WORD_GAP else sounds.phonemes[before]
        following = sounds.phonemes[word[1]] if word[1:] else EDGE if whole else None
        sound = sounds.sound(previous, word[0], following)
        vowel = word[0] in sounds.vowels
        part = int(np.searchsorted(sound.ends, place.progress * sound.ends[-1]))
        if whole or part < sound.hold:
            patience_s = 0.0
        elif len(word) == 1:
            patience_s = LONGEST_HOLD_S
        else:
            patience_s = VOWEL_HOLD_S * (vowel and len(word) == 2 and word[1] not in sounds.vowels)
        if place.waited_s < patience_s:
            place.waited_s += frame_s
        else:
            stretch = STRETCH if whole else VOWEL_STRETCH if vowel else CONSONANT_STRETCH
            place.progress += rate / stretch / sound.ends[-1]
        if place.progress >= 1:
            place.index, place.waited_s = place.index + 1, 0.0
            place.progress = 0.0 if word[1:] else None
        state: Floats = sound.states[part]
        return state
