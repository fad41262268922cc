"""Writes a running session's log, in order, on a thread of its own: a slow disk never delays speech."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

from sqlalchemy import Executable, func, insert, update

from app.signals import SignalInfo, Trial
from app.store.database import writing
from app.store.recorder import append_trial, write_channels
from app.store.tables import BlockRow, ChangeRow, Numbered, TrialRow, UtteranceRow, now
from decoder.events import Cue, Utterance


class Journal:
    """Trials and utterances belong to the block last started. `on_error` is called on the writing thread."""

    def __init__(self, session_id: int, recording: Path, on_error: Callable[[Exception], None]) -> None:
        self._session_id, self._recording, self._on_error = session_id, recording, on_error
        self._counts: Counter[type[Numbered]] = Counter()
        self.inner = False  # whether utterances come from a model of inner speech
        self._writer = ThreadPoolExecutor(1, "journal")

    def change(self, sample: int, kind: str, details: dict[str, Any]) -> None:
        self._insert(ChangeRow, sample=sample, kind=kind, details=details)

    def bad_channels(self, info: SignalInfo, names: Collection[str]) -> None:
        self._later(write_channels, self._recording, info, names)

    def start_block(self, kind: str, pace: float, sample: int) -> None:
        self._insert(BlockRow, kind=kind, pace=pace, start=sample)

    def tally(self, counts: dict[str, int]) -> None:
        """Kept up as it changes, so that an interrupted block has its outcome too."""
        self._update(BlockRow, self._counts[BlockRow], **counts)

    def end_block(self, sample: int, completed: bool) -> None:
        self._update(BlockRow, self._counts[BlockRow], stop=sample, completed=completed)

    def trial(self, trial: Trial, cue: Cue, outcome: str, *, whole: bool) -> int:
        """Only a `whole` trial goes into the recording's events table, which calibration reads."""
        if whole:
            self._later(append_trial, self._recording, trial)
        values = {"type": trial.type, "prompted": trial.text, "start": cue.start, "stop": cue.stop}
        return self._insert(TrialRow, block=self._counts[BlockRow], outcome=outcome, **values)

    def utterance(
        self, utterance: Utterance, trial: int | None, *, stale: bool, cut_off: bool, row: int | None
    ) -> int:
        """Returns its row. One that is logged while it grows gives that `row` again."""
        values = {
            field: getattr(utterance, field) for field in ("sample", "start", "stop", "best", "decoded")
        }
        values |= {"trial": trial, "stale": stale, "cut_off": cut_off}
        values["confidence"] = None if cut_off else utterance.confidence
        if row is None:
            return self._insert(UtteranceRow, block=self._counts[BlockRow], inner=self.inner, **values)
        self._update(UtteranceRow, row, **values)
        return row

    def released(self, row: int, utterance: Utterance) -> None:
        """Stores the text of an offer that has been taken up."""
        self._update(UtteranceRow, row, best=utterance.offer, decoded=utterance.decoded)

    def vouched(self, row: int, text: str, *, corrected: bool) -> None:
        """What the participant says that they meant."""
        texts = {"confirmed": "" if corrected else text, "corrected": text if corrected else ""}
        self._update(UtteranceRow, row, vouched=now(), **texts)

    def spoken(self, row: int, text: str) -> None:
        """Adds to what has begun to sound. Any thread may call this."""
        self._update(UtteranceRow, row, spoken=func.trim(UtteranceRow.spoken + f" {text}"))

    def catch_up(self, wait_s: float) -> None:
        wait([self._writer.submit(lambda: None)], wait_s)

    def close(self) -> None:
        self._writer.shutdown()

    def _insert(self, table: type[Numbered], **values: Any) -> int:
        self._counts[table] += 1
        key = {"session_id": self._session_id, "number": self._counts[table]}
        self._later(_execute, insert(table).values(**key, **values))
        return self._counts[table]

    def _update(self, table: type[Numbered], number: int, **values: Any) -> None:
        self._later(
            _execute, update(table).filter_by(session_id=self._session_id, number=number).values(values)
        )

    def _later(self, write: Callable[..., None], *arguments: object) -> None:
        def attempt() -> None:
            try:
                write(*arguments)
            except Exception as error:
                self._on_error(error)

        self._writer.submit(attempt)


def _execute(statement: Executable) -> None:
    with writing() as log:
        log.execute(statement)
