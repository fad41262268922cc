"""The pipeline across a session's segments. Live decoding and replay both go through here."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from app.session.changes import CancelCues, Change, Listen, MarkBad, Restart, UseModel
from decoder.arrays import Floats
from decoder.events import Cue, Event, QualityChanged, Utterance
from decoder.montage import Montage
from decoder.pipeline import Pipeline
from decoder.settings import DecodeSettings

if TYPE_CHECKING:
    from decoder.models.model import Model

ROUNDING_SAMPLES = 1  # a recording's last trial may be written as ending just past it


def is_whole(cue: Cue, sample: int) -> bool:
    """Whether a trial is over once the samples before `sample` are in."""
    return cue.stop <= sample + ROUNDING_SAMPLES


class Decoding:
    """`model_of` gives a calibration's model, as the same object each time. `sample` is the next to push."""

    def __init__(self, montage: Montage, model_of: Callable[[int], Model]) -> None:
        self.sample = 0
        self.pipeline = Pipeline(montage, first_sample=0)
        self.has_model = False
        self._montage, self._model_of = montage, model_of
        self._standing: dict[type, Change] = {}  # what a new segment's pipeline has to be told again
        self._cues: list[Cue] = []

    def push(self, samples: Floats) -> list[Event]:
        self.sample += len(samples)
        self._cues = [cue for cue in self._cues if cue.start >= self.sample]
        return self.pipeline.push(samples)

    def apply(self, change: Change) -> list[Event]:
        match change:
            case Restart():
                return self._restart(change.resume)
            case Cue():
                self.pipeline.cue(change)
                self._cues.append(change)
                return []
            case CancelCues():
                self.pipeline.cancel_cues()
                self._cues = []
                return []
            case MarkBad():
                self.pipeline.mark_bad(change.names)
            case Listen():
                self.pipeline.converse(change.on)
            case UseModel():
                model = None if change.calibration is None else self._model_of(change.calibration)
                self.pipeline.use(model, change.phrases, DecodeSettings(change.threshold, change.pause_s))
                self.has_model = model is not None
        self._standing[type(change)] = change
        return []

    def _restart(self, resume: int) -> list[Event]:
        """An attempt that a gap cuts short is dropped: half a phrase can mean its opposite."""
        events: list[Event] = [
            event
            for event in self.pipeline.flush()
            if isinstance(event, Utterance) and event.cue and is_whole(event.cue, self.sample)
        ]
        to_come = [cue for cue in self._cues if cue.start >= resume]
        self.sample, self._cues = resume, []
        self.pipeline = Pipeline(self._montage, first_sample=resume)
        for change in (*self._standing.values(), *to_come):
            self.apply(change)
        return [*events, QualityChanged(resume, {})]
