"""The trainer process's jobs. Each returns the message that ends it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from app.calibrate import calibrate, check_drift
from app.formats.recording import Recording, open_recording
from app.session.messages import CalibrationEnded, DriftChecked
from app.session.trainer import FEWEST_FOR_UPKEEP, DriftCheck, Upkeep
from app.store.calibrations import keep_calibration
from app.store.consent import check_consent, owner_of
from app.store.trainings import Training, begin_training, end_training
from app.store.upkeep import vouched_trials
from decoder.errors import SaysoError
from decoder.models.saving import load_model
from decoder.montage import some_of
from decoder.training.examples import Progress
from decoder.training.plan import Plan

THREADS = 1  # the other core is the decoder's and the voice's


def train(participant: str, training: Training, progress: Progress, origin: str = "") -> CalibrationEnded:
    recordings = _open(training.recordings, participant, training.plan.speech)
    counts = training.trials or tuple(len(recording.trials) for recording in recordings)
    recordings = [replace(each, trials=each.trials[:n]) for each, n in zip(recordings, counts, strict=True)]
    training, base = replace(training, trials=counts), training.base
    model = calibrate(
        [_since(training.since_s, recording) for recording in recordings],
        training.plan,
        base=load_model(base.folder) if base else None,
        participant=participant,
        progress=progress,
        checkpoint=begin_training(participant, training),
        threads=THREADS,
    )
    origin = origin or _names(recordings)
    calibration = keep_calibration(model, participant, origin, parent=base.id if base else None)
    end_training(participant, training)
    return CalibrationEnded(calibration)


def check(participant: str, job: DriftCheck) -> DriftChecked:
    (recording,) = _open([job.recording], participant, job.calibration.speech)
    return DriftChecked(check_drift([_since(job.since_s, recording)], load_model(job.calibration.folder)))


def keep_up(participant: str, job: Upkeep, progress: Progress) -> CalibrationEnded:
    trials, base = vouched_trials(job.base), load_model(job.base.folder)
    recordings = [
        replace(recording, trials=tuple(some))
        for recording, some in zip(
            _open([*trials], participant, job.base.speech), trials.values(), strict=True
        )
        if set(base.montage.channels) <= set(recording.info.names)
    ]
    if (count := sum(len(recording.trials) for recording in recordings)) < FEWEST_FOR_UPKEEP:
        raise SaysoError(
            f"An update needs {FEWEST_FOR_UPKEEP} confirmed or corrected sentences, but there are {count}."
        )
    plan = Plan(pronunciations=job.pronunciations, speech=job.base.speech)
    model = calibrate(
        recordings, plan, base=base, participant=participant, progress=progress, threads=THREADS
    )
    if model.card.method == "unchanged":
        return CalibrationEnded(None, no_better=True)
    origin = f"confirmed sentences in {_names(recordings)}"
    return CalibrationEnded(keep_calibration(model, participant, origin, parent=job.base.id))


def _open(paths: Sequence[Path], participant: str, speech: str) -> list[Recording]:
    if speech == "inner":
        check_consent(participant)
    recordings = [open_recording(path) for path in paths]
    owner = owner_of([recording.path for recording in recordings], inner=speech == "inner")
    if owner not in (None, participant):
        raise SaysoError(f"These recordings are of participant {owner}, not {participant}; choose their own.")
    return recordings


def _since(start_s: float, recording: Recording) -> Recording:
    return replace(recording, trials=tuple(trial for trial in recording.trials if trial.onset_s >= start_s))


def _names(recordings: Sequence[Recording]) -> str:
    return some_of([recording.path.name for recording in recordings])
