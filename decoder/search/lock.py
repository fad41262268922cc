"""Inner speech in conversation stays private until a keyword is thought."""

from dataclasses import replace

from decoder.events import Event, LockChanged, Utterance
from decoder.models.model import Model
from decoder.repertoire import Repertoire
from decoder.search.rules import Rules, search_space

OPEN_S = 15.0  # after the keyword, or the last thing that was said
KEYWORD_CONFIDENCE = 0.5
# Weights fitted on prompts that were rehearsed are too strict for a keyword that was not. These ask only
# that it falls no more than about 14 in log odds behind a free run of phonemes.
KEYWORD_FIT = (7.5, 0.0, 2.0)
RIVALS = 50  # prompts that give the keyword's confidence something to be measured against


class Lock:
    """While it is shut, conversation is searched by its `rules`, for the keyword alone."""

    rules: Rules

    def __init__(self, model: Model) -> None:
        self._model = model
        self._open_until: float | None = None

    def listen_by(self, usual: Rules) -> None:
        prompts = tuple(dict.fromkeys(example.text for example in self._model.kept if example.text))
        graph, _ = search_space(self._model, Repertoire((usual.settings.keyword, *prompts[:RIVALS])))
        settings = replace(usual.settings, threshold=KEYWORD_CONFIDENCE)
        confidence = replace(usual.confidence, fit_weights=KEYWORD_FIT)
        self.rules = replace(usual, confidence=confidence, graph=graph, vocabulary=None, settings=settings)

    @property
    def shut(self) -> bool:
        return self._open_until is None

    def screen(self, events: list[Event], sample: int, under_way: bool) -> list[Event]:
        """What may be known of one step of conversation. While shut, that is not even that it was speech."""
        said = [event.decoded for event in events if isinstance(event, Utterance) and event.decoded]
        until = sample + OPEN_S / self.rules.frame_s * self.rules.frame_samples
        if self._open_until is None:
            if self.rules.settings.keyword not in said:
                return []
            self._open_until = until
            return [LockChanged(sample, unlocked=True)]
        if said:
            self._open_until = until
        return events if under_way or sample < self._open_until else [*events, *self.close(sample)]

    def close(self, sample: int) -> list[Event]:
        was_shut, self._open_until = self.shut, None
        return [] if was_shut else [LockChanged(sample, unlocked=False)]
