"""The trainer process: makes one calibration at low priority, and keeps it."""

from __future__ import annotations

import os
import sys
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from app.session.link import Child, Link, exit_with_parent
from app.session.messages import CalibrationEnded, CalibrationProgress
from app.sources.descriptions import Simulated
from app.store.trainings import Training, begin_training, end_training

NICENESS = 10
BELOW_NORMAL_PRIORITY_CLASS = 0x4000


class Trainer(Child):
    """Closing it at any moment leaves nothing behind but a neural training's checkpoint."""

    def __init__(self, participant: str, material: Training | Simulated) -> None:
        self._scratch = TemporaryDirectory(prefix="sayso-")
        super().__init__("calibration", train, participant, material, Path(self._scratch.name))

    def close(self) -> None:
        super().close()
        self._scratch.cleanup()


def train(session: Link, participant: str, material: Training | Simulated, scratch: Path) -> None:
    exit_with_parent()
    _give_way()

    def progress(stage: str, fraction: float) -> None:
        session.send(CalibrationProgress(stage, fraction))

    progress("Starting", 0.0)
    if isinstance(material, Simulated):
        from app.session.synthetic import demo_training

        progress("Simulating trials", 0.0)
        material = demo_training(scratch, material.channels)

    from app.calibrate import calibrate
    from app.formats.recording import open_recording
    from app.store.calibrations import keep_calibration

    recordings = [open_recording(path) for path in material.recordings]
    counts = material.trials or tuple(len(recording.trials) for recording in recordings)
    recordings = [replace(each, trials=each.trials[:n]) for each, n in zip(recordings, counts, strict=True)]
    training = replace(material, trials=counts)
    model = calibrate(
        recordings,
        training.plan,
        participant=participant,
        progress=progress,
        checkpoint=begin_training(participant, training),
        threads=1,  # the other core is the decoder's and the voice's
    )
    calibration = keep_calibration(model, participant)
    end_training(participant, training)
    session.send(CalibrationEnded(calibration))


def _give_way() -> None:
    if sys.platform == "win32":
        import ctypes

        kernel = ctypes.windll.kernel32
        kernel.SetPriorityClass(ctypes.c_void_p(kernel.GetCurrentProcess()), BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(NICENESS)
