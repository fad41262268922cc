"""Runs one model over the steps of a signal, and hands its output to the attempts that are open."""

from collections import deque
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from decoder.events import Cue, Event, Utterance
from decoder.features.front_end import Step
from decoder.features.timing import FRAME_RATE_HZ, STEP_S
from decoder.models.model import Model, pooled
from decoder.montage import Montage
from decoder.search.attempt import Attempt, Frames, Rules
from decoder.search.phrase_graph import PhraseGraph
from decoder.settings import DecodeSettings

LATEST_CUE_S = 6.0  # how long after its start a cue may still be given


class Listener:
    def __init__(self, model: Model, montage: Montage, phrases: list[str], settings: DecodeSettings) -> None:
        self.model = model
        self._columns = np.array(model.montage.columns_in(montage))
        self._encode = model.network.encoder()
        self._phrases = phrases
        frame_s = model.network.pool / FRAME_RATE_HZ
        graph = PhraseGraph(model.network, phrases)
        self._rules = Rules(graph, model.confidence, settings, frame_s, frame_s * montage.rate_hz)
        self._recent: deque[Frames] = deque(maxlen=round(LATEST_CUE_S / STEP_S))
        self._trials: list[Attempt] = []
        self._conversation: Attempt | None = None

    @property
    def speaking(self) -> bool:
        return any(attempt and attempt.under_way for attempt in (*self._trials, self._conversation))

    def change(self, phrases: list[str], settings: DecodeSettings) -> None:
        """An utterance that is under way keeps the rules that it began with."""
        graph = self._rules.graph if phrases == self._phrases else PhraseGraph(self.model.network, phrases)
        self._rules, self._phrases = replace(self._rules, graph=graph, settings=settings), phrases
        if self._conversation and not self._conversation.under_way:
            self._conversation = None

    def drop_trials(self) -> None:
        self._trials = []

    def hear(self, step: Step, cues: list[Cue], conversing: bool) -> list[Event]:
        """Take a step, and the `cues` whose start it has reached."""
        network = self.model.network
        embeddings = self._encode(pooled(step.features[:, :, self._columns], network.pool))
        start = step.start - network.look_ahead * self._rules.frame_samples
        frames = Frames(embeddings, start, step.stop, step.intact)
        self._recent.append(frames)
        events = [self._feed(trial, [frames]) for trial in list(self._trials)]
        for cue in cues:
            self._trials.append(Attempt(self._rules, cue))
            events.append(self._feed(self._trials[-1], self._recent))
        if conversing and not self._trials:
            self._conversation = self._conversation or Attempt(self._rules)
            events.append(self._conversation.hear(frames))
            if isinstance(events[-1], Utterance):
                self._conversation = None
        else:
            self._conversation = None
        return [event for event in events if event]

    def finish(self, sample: int, cues: list[Cue]) -> list[Event]:
        """The signal has ended: decide the open trials. Conversation that was cut off says nothing."""
        trials, self._trials = [*self._trials, *(Attempt(self._rules, cue) for cue in cues)], []
        return [trial.finish(sample) for trial in trials]

    def _feed(self, trial: Attempt, steps: Iterable[Frames]) -> Event | None:
        event = None
        for frames in steps:
            if isinstance(event := trial.hear(frames), Utterance):
                self._trials.remove(trial)
                return replace(event, sample=self._recent[-1].sample)
        return event
