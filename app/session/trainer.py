"""The trainer process: makes one calibration at low priority, and keeps it."""

from __future__ import annotations

import os
import sys
from pathlib import Path

from app.session.link import Link, exit_with_parent
from app.session.messages import CalibrationEnded, CalibrationProgress
from app.sources.descriptions import Simulated

DEMO_TRIALS = 50
NICENESS = 10
BELOW_NORMAL_PRIORITY_CLASS = 0x4000


def train(session: Link, participant: str, material: tuple[Path, ...] | Simulated, scratch: Path) -> None:
    """`scratch` is a folder that the session removes, however this process ends."""
    exit_with_parent()
    _give_way()

    def progress(stage: str, fraction: float) -> None:
        session.send(CalibrationProgress(stage, fraction))

    progress("Starting", 0.0)
    if isinstance(material, Simulated):
        from app.session.synthetic import write_care_recording

        progress("Simulating trials", 0.0)
        material = (write_care_recording(scratch, DEMO_TRIALS, channels=material.channels),)

    from app.calibrate import calibrate
    from app.formats.recording import open_recording
    from app.store.calibrations import keep_calibration

    model = calibrate([open_recording(path) for path in material], participant=participant, progress=progress)
    session.send(CalibrationEnded(keep_calibration(model, participant)))


def _give_way() -> None:
    if sys.platform == "win32":
        import ctypes

        kernel = ctypes.windll.kernel32
        kernel.SetPriorityClass(ctypes.c_void_p(kernel.GetCurrentProcess()), BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(NICENESS)
