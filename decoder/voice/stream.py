"""Settled words or units in, chunks of sound out. Live speech and audio files both come from here."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from decoder.arrays import Floats
from decoder.events import Guess, Piece
from decoder.voice.matching import Matcher, VoiceMatch
from decoder.voice.pace import LEAD_S, Script
from decoder.voice.piper import Voice
from decoder.voice.unit_script import UnitScript
from decoder.voice.unit_sounds import UnitSounds
from decoder.voice.vocoder import FLOW_AHEAD, Vocoder
from decoder.voice.word_script import WordScript

CHUNK_FRAMES = 6  # 70 ms


@dataclass(frozen=True)
class Chunk:
    """`words` of that `utterance` begin in it. Unless it is a run's `last`, the next follows at once."""

    samples: Floats
    words: tuple[str, ...]
    utterance: int
    last: bool


class VoiceStream:
    """Speaks units if it is given their `sounds`, and otherwise words."""

    def __init__(self, voice: Voice, sounds: UnitSounds | None, match: VoiceMatch | None) -> None:
        self.voice, self.match = voice, match
        self._sounds = sounds
        self._matcher = Matcher(match, voice.rate_hz) if match else None
        self._random = np.random.default_rng(0)
        self._scripts = deque([self._new_script()])  # the last is the utterance that is being decoded
        self._vocoder: Vocoder | None = None

    @property
    def waiting(self) -> bool:
        """Whether there is a chunk to pull."""
        return self._vocoder is not None or any(script.waiting for script in self._scripts)

    def use(self, sounds: UnitSounds | None) -> None:
        """Between utterances: change how the next is spoken, even while the last is still sounding."""
        if sounds is not self._sounds:
            self._sounds = sounds
            self.end()

    def expect(self, guess: Guess) -> None:
        if isinstance(script := self._scripts[-1], WordScript):
            script.expect(tuple(guess.text.split()[len(guess.settled.split()) :]))

    def add(self, piece: Piece, rate: float, utterance: int = 0) -> None:
        self._scripts[-1].utterance = utterance
        self._scripts[-1].add(piece, rate)

    def end(self) -> None:
        """The utterance is over; what is left of it is still spoken."""
        self._scripts[-1].end()
        self._scripts = deque([*(script for script in self._scripts if script.waiting), self._new_script()])

    def pull(self) -> Chunk:
        if self._vocoder is None:
            self._vocoder = Vocoder(self.voice, self._random)
            while len(self._scripts) > 1 and not self._scripts[0].waiting:
                self._scripts.popleft()
        script = self._scripts[0]
        last = not script.waiting  # one more chunk, of silence, lets the sound die away
        frames, words = script.take(CHUNK_FRAMES, FLOW_AHEAD)
        samples = self._vocoder.render(frames)
        if last:
            self._vocoder = None
            samples *= np.linspace(1, 0, len(samples), dtype=np.float32)
        if self._matcher:
            samples = np.concatenate(
                [self._matcher.process(samples), self._matcher.flush() if last else samples[:0]]
            )
        return Chunk(samples, words, script.utterance, last)

    def _new_script(self) -> Script:
        return UnitScript(self.voice, self._sounds) if self._sounds else WordScript(self.voice)


def perform(stream: VoiceStream, pieces: Iterable[tuple[float, Piece]], end_s: float, rate: float) -> Floats:
    """What a listener would hear from time 0, if each piece came at its time and computing took none."""
    rate_hz = stream.voice.rate_hz
    heard: list[Floats] = []
    length = 0
    for time_s, piece in [*pieces, (end_s, None), (np.inf, None)]:
        while stream.waiting and length / rate_hz - LEAD_S < time_s:
            heard.append(stream.pull().samples)
            length += len(heard[-1])
        if piece is None:
            stream.end()
            continue
        heard.append(np.zeros(max(round(time_s * rate_hz) - length, 0), dtype=np.float32))
        length += len(heard[-1])
        stream.add(piece, rate)
    return np.concatenate([np.zeros(0, dtype=np.float32), *heard])
