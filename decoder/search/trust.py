"""Notices when a model's confidence can no longer be believed."""

from collections import deque

from decoder.arrays import Floats, Ints
from decoder.events import Event, TrustChanged, Utterance
from decoder.features.front_end import Step

MOST_LOST = 0.25  # of the signal that speech showed in at calibration
RECENT = 8  # attempts
FEWEST_PASSING, PASSING_AGAIN = 3, 6
SHORTEST_ATTEMPT_S = 1.0  # a cough or a swallow that is withheld is no sign of drift


class Trust:
    def __init__(self, importance: Floats, columns: Ints, rate_hz: float) -> None:
        self._importance, self._columns, self._rate_hz = importance, columns, rate_hz
        self._passed = deque([True] * RECENT, maxlen=RECENT)
        self._drifted = False
        self._reason = ""

    def watch(self, step: Step, events: list[Event]) -> list[Event]:
        for event in events:
            if (
                isinstance(event, Utterance)
                and (event.stop - event.start) / self._rate_hz >= SHORTEST_ATTEMPT_S
            ):
                self._passed.append(2 * len(event.decoded) > len(event.offer))  # most of a sentence
                self._drifted = sum(self._passed) < (PASSING_AGAIN if self._drifted else FEWEST_PASSING)
        reason = "Most recent attempts fitted the calibration badly." if self._drifted else ""
        if self._importance @ ~step.good[self._columns] > MOST_LOST:
            reason = "Channels that carried much of the speech are bad."
        if reason == self._reason:
            return []
        self._reason = reason
        return [TrustChanged(step.stop, not reason, reason)]
