"""The simulated participant, who answers cues and in conversation says care phrases or everyday sentences."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from app.scripts import care_phrases, unseen_sentences
from app.signals import Trial
from app.sources.cortex import DTYPE, RATE_HZ, Attempt, Cortex, attempt
from app.sources.descriptions import Simulated
from app.sources.pacing import Pace
from app.sources.source import Chunk, Reading, Request, Source
from decoder.language.pronounce import pronounce

REACTION_S = (0.25, 0.5)
SPARE_S = 0.2  # an answer ends at least this long before its window does
FIRST_PAUSE_S = 1.0
PAUSE_S = (3.5, 5.5)


def answer(trial: Trial, rng: np.random.Generator) -> list[Attempt]:
    """What the participant does in a trial: nothing, if there is no prompt."""
    if trial.text is None:
        return []
    reaction_s = rng.uniform(*REACTION_S)
    start = round((trial.onset_s + reaction_s) * RATE_HZ)
    return [attempt(trial.text, start, rng, within_s=trial.duration_s - reaction_s - SPARE_S)]


class SimulatedSource(Source):
    def __init__(self, description: Simulated) -> None:
        self._cortex = Cortex(description.channels, description.seed)
        self.info, self.dtype = self._cortex.info, DTYPE
        self._pace = Pace(RATE_HZ, description.speed)
        self._rng = np.random.default_rng(description.seed)
        self._phrases, self._sentences = self._shuffled(care_phrases()), self._shuffled(unseen_sentences())
        pronounce(care_phrases()[0])  # loads the dictionary now, rather than while samples are due
        self._topics = self._phrases
        self._attempts: list[Attempt] = []
        self._conversing = False
        self._sample = 0

    def ask(self, request: Request) -> None:
        self._conversing = request.converse
        self._topics = self._sentences if request.any_words else self._phrases
        self._attempts = answer(request.trial, self._rng) if request.trial else []
        if request.converse:
            self._plan_remark(FIRST_PAUSE_S)

    def read(self) -> list[Reading]:
        start, stop = self._sample, self._pace.wait(self._sample)
        samples = self._cortex.render(start, stop, self._attempts)
        self._sample = stop
        self._attempts = [spoken for spoken in self._attempts if spoken.stop > stop]
        if self._conversing and not self._attempts:
            self._plan_remark(self._rng.uniform(*PAUSE_S))
        return [Chunk(samples, start / RATE_HZ, max(0.0, self._pace.late_s(stop)))]

    def _plan_remark(self, pause_s: float) -> None:
        self._attempts.append(attempt(next(self._topics), self._sample + round(pause_s * RATE_HZ), self._rng))

    def _shuffled(self, texts: tuple[str, ...]) -> Iterator[str]:
        while True:
            yield from self._rng.permutation(texts).tolist()
