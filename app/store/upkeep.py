"""The sentences that a participant has vouched for, as trials to learn from."""

from __future__ import annotations

from pathlib import Path

from sqlalchemy import select

from app.paths import data_folder
from app.signals import Trial, TrialType
from app.store.database import reading
from app.store.summaries import Calibration
from app.store.tables import SessionRow, UtteranceRow

MARGIN_S = 0.3  # speech begins and ends a little outside what the decoder took for it
MOST_TRIALS = 200


def vouched_trials(calibration: Calibration) -> dict[Path, list[Trial]]:
    """By recording, the latest that were confirmed or corrected since `calibration` was made.

    Earlier ones would teach it a signal that has since moved on.
    """
    said, inner = UtteranceRow, calibration.inner
    query = (
        select(said, SessionRow)
        .join(SessionRow, SessionRow.id == said.session_id)
        .where(SessionRow.participant_id == calibration.participant, SessionRow.signal == calibration.signal)
        .where(said.vouched >= calibration.created.replace(tzinfo=None), said.inner == inner)
        .order_by(-said.session_id, -said.number)
        .limit(MOST_TRIALS)
    )
    trials: dict[Path, list[Trial]] = {}
    with reading() as log:
        for utterance, session in reversed(log.execute(query).all()) if log else ():
            onset_s = max(0.0, utterance.start / session.rate_hz - MARGIN_S)
            end_s = min(utterance.stop / session.rate_hz + MARGIN_S, utterance.sample / session.rate_hz)
            kind, text = TrialType.INNER if inner else TrialType.ATTEMPTED, utterance.corrected
            trial = Trial(onset_s, end_s - onset_s, kind, text or utterance.confirmed)
            trials.setdefault(data_folder() / session.recording, []).append(trial)
    return {recording: some for recording, some in trials.items() if recording.exists()}
