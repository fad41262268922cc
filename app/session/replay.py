"""Decoding a logged session again, from its recording and its log."""

from __future__ import annotations

from threadpoolctl import threadpool_limits

from app.formats.recording import open_recording
from app.session.changes import from_log
from app.session.decoding import Decoding
from app.store.consent import owner_of
from app.store.queries import session_history
from app.store.summaries import History
from decoder.events import Event, Utterance
from decoder.models.model import Model
from decoder.models.saving import load_model

CHUNK_S = 2.0


def replay_session(session_id: int) -> list[Utterance]:
    """The utterances that were decoded live."""
    history = session_history(session_id)
    used = {details.get("calibration") for _, _, details in history.changes}
    models = {
        number: load_model(folder) for number, folder in history.model_folders.items() if number in used
    }
    owner_of([history.recording], inner=any(model.card.speech == "inner" for model in models.values()))
    with threadpool_limits(1):  # as in the engine: more threads add in another order, and round differently
        return _replay(history, models)


def _replay(history: History, models: dict[int, Model]) -> list[Utterance]:
    montage = history.montage
    recording = open_recording(history.recording, with_trials=False)
    columns = recording.info.columns(montage.channels)
    decoding = Decoding(montage, models.__getitem__)
    utterances: list[Utterance] = []

    def keep(events: list[Event]) -> None:
        utterances.extend(event for event in events if isinstance(event, Utterance))

    def push_until(sample: int) -> None:
        while decoding.sample < min(sample, recording.sample_count):
            stop = min(sample, decoding.sample + round(CHUNK_S * montage.rate_hz))
            keep(decoding.push(recording.read(decoding.sample, stop, columns)))

    for sample, kind, details in history.changes:
        push_until(sample)
        keep(decoding.apply(from_log(kind, details)))
    if not history.closed:  # otherwise the last change marks where decoding ended
        push_until(recording.sample_count)
    return utterances
