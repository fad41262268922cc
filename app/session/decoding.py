"""The pipeline across a session's segments. Live decoding and replay both go through here."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from app.session.changes import CancelCues, Change, Listen, MarkBad, Restart, UseModel, UseRepertoire
from app.session.cut_off import cut_off
from decoder.arrays import Floats
from decoder.events import Cue, Event, LockChanged, QualityChanged, Settled, TrustChanged, Utterance
from decoder.montage import Montage
from decoder.pipeline import Pipeline
from decoder.repertoire import Repertoire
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
        self.calibration: int | None = None
        self.inner = self._unlocked = False
        self.repertoire, self.settings = Repertoire(), DecodeSettings()
        self._montage, self._model_of = montage, model_of
        self._standing: dict[type, Change] = {}  # what a new segment's pipeline has to be told again
        self._cues: list[Cue] = []
        self._unfinished: dict[Cue | None, list[Settled]] = {}

    @property
    def has_model(self) -> bool:
        return self.calibration is not None

    def push(self, samples: Floats) -> list[Event]:
        self.sample += len(samples)
        self._cues = [cue for cue in self._cues if cue.start >= self.sample]
        return self._track(self.pipeline.push(samples))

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
                return self._cut_off(cue for cue in self._unfinished if cue)
            case UseRepertoire():
                self.repertoire = change.repertoire
                return []
            case MarkBad():
                self.pipeline.mark_bad(change.names)
            case Listen():
                self.pipeline.converse(change.on)
            case UseModel():
                return self._use(change)
        self._standing[type(change)] = change
        return self._cut_off([None]) if change == Listen(False) else []

    def _use(self, change: UseModel) -> list[Event]:
        model = None if change.calibration is None else self._model_of(change.calibration)
        self.pipeline.use(model, self.repertoire, change.settings)
        self._standing[UseModel], same = change, change.calibration == self.calibration
        self.calibration, self.settings = change.calibration, change.settings
        self.inner = model is not None and model.card.speech == "inner"
        return [] if same else self._afresh()

    def _afresh(self) -> list[Event]:
        """How a new pipeline or model starts, which it does not report itself."""
        locking = [LockChanged(self.sample, False)] if self._unlocked else []
        return self._track([TrustChanged(self.sample, True, ""), *locking])

    def _restart(self, resume: int) -> list[Event]:
        """An attempt that a gap cuts short says no more: half a phrase can mean its opposite."""
        ends = [event for event in self.pipeline.flush() if isinstance(event, Settled | Utterance)]
        events = self._track([event for event in ends if event.cue and is_whole(event.cue, self.sample)])
        events += self._cut_off(self._unfinished)
        to_come = [cue for cue in self._cues if cue.start >= resume]
        self.sample, self._cues = resume, []
        self.pipeline = Pipeline(self._montage, first_sample=resume)
        for change in (*self._standing.values(), *to_come):
            self.apply(change)
        return [*events, QualityChanged(resume, {}), *self._afresh()]

    def _track(self, events: list[Event]) -> list[Event]:
        for event in events:
            if isinstance(event, Settled):
                self._unfinished.setdefault(event.cue, []).append(event)
            elif isinstance(event, Utterance):
                self._unfinished.pop(event.cue, None)
            elif isinstance(event, LockChanged):
                self._unlocked = event.unlocked
        return events

    def _cut_off(self, cues: Iterable[Cue | None]) -> list[Event]:
        return [
            cut_off(self._unfinished.pop(cue), self.sample) for cue in list(cues) if cue in self._unfinished
        ]
