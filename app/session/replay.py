"""Decoding a logged session again, from its recording and its log."""

from __future__ import annotations

from functools import cache

from sqlalchemy import select

from app.formats.recording import open_recording
from app.paths import data_folder
from app.session.changes import from_log
from app.session.decoding import Decoding
from app.store.database import reading
from app.store.tables import CalibrationRow, ChangeRow, SessionRow
from decoder.errors import SaysoError
from decoder.events import Event, Utterance
from decoder.models.saving import load_model
from decoder.montage import Montage, Signal

CHUNK_S = 2.0


def replay_session(session_id: int) -> list[Utterance]:
    """The utterances that were decoded live."""
    with reading() as log:
        session = log.get(SessionRow, session_id) if log else None
        if log is None or session is None:
            raise SaysoError(f"There is no session {session_id}; `sayso sessions` lists those there are.")
        changes = log.scalars(
            select(ChangeRow).filter_by(session_id=session_id).order_by(ChangeRow.number)
        ).all()
        folders = {row.id: data_folder() / row.folder for row in log.scalars(select(CalibrationRow))}

    montage = Montage(Signal(session.signal), tuple(session.channels), session.rate_hz)
    recording = open_recording(data_folder() / session.recording, with_trials=False)
    columns = recording.info.columns(montage.channels)
    decoding = Decoding(montage, cache(lambda calibration: load_model(folders[calibration])))
    utterances: list[Utterance] = []

    def keep(events: list[Event]) -> None:
        utterances.extend(event for event in events if isinstance(event, Utterance))

    def push_until(sample: int) -> None:
        while decoding.sample < min(sample, recording.sample_count):
            stop = min(sample, decoding.sample + round(CHUNK_S * montage.rate_hz))
            keep(decoding.push(recording.read(decoding.sample, stop, columns)))

    for change in changes:
        push_until(change.sample)
        keep(decoding.apply(from_log(change.kind, change.details)))
    if session.ended is None or session.interrupted:  # otherwise the last change marks where decoding ended
        push_until(recording.sample_count)
    return utterances
