"""Recordings of the simulated participant, written much faster than real time."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from app.scripts import calibration_sentences, care_phrases
from app.session.blocks import Block, BlockKind, Turn, draw_prompts, window_s
from app.signals import Trial, TrialType
from app.sources.cortex import DTYPE, RATE_HZ, Attempt, Cortex
from app.sources.descriptions import Simulated
from app.sources.simulator import answer
from app.store.recorder import Recorder, append_trial
from app.store.trainings import Training
from decoder.language.prompts import choose_prompts
from decoder.training.plan import Plan

LEAD_S, REST_S, BETWEEN_S = 3.0, 3.0, 0.8
TRIALS_PER_REST = 12
DEMO_TRIALS = 60


def write_recording(
    folder: Path,
    prompts: Sequence[str | Turn | None],
    *,
    channels: int = Simulated.channels,
    seed: int = 0,
    between_s: float = BETWEEN_S,
    day: int = 0,
    restless: bool = False,
) -> Path:
    """A trial for each prompt or turn, or a rest trial for None. Returns the header file."""
    cortex, rng = Cortex(channels, seed, day), np.random.default_rng(seed)
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"sub-demo_run-{seed}_ieeg.vhdr"
    with Recorder(path, cortex.info, DTYPE, simulated=True) as recorder:

        def record_until(time_s: float, attempts: list[Attempt]) -> None:
            start = recorder.written
            recorder.write(cortex.render(start, round(time_s * RATE_HZ), attempts), start / RATE_HZ)

        record_until(LEAD_S, [])
        for prompt in prompts:
            onset_s = recorder.written / RATE_HZ
            if prompt is None:
                trial = Trial(onset_s, REST_S, TrialType.REST, None)
            elif isinstance(prompt, Turn):
                trial = Trial(onset_s, round(prompt.duration_s, 3), prompt.type, prompt.text)
            else:
                trial = Trial(onset_s, round(window_s(prompt), 3), TrialType.ATTEMPTED, prompt)
            record_until(onset_s + trial.duration_s + between_s, answer(trial, rng, restless=restless))
            append_trial(path, trial)
    return path


def write_care_recording(
    folder: Path, trials: int, *, channels: int = Simulated.channels, seed: int = 0
) -> Path:
    """A calibration's worth: `trials` of the care phrases, with rests among them."""
    prompts = draw_prompts(care_phrases(), trials, seed)
    return write_recording(folder, _with_rests(prompts), channels=channels, seed=seed)


def demo_training(folder: Path, channels: int) -> Training:
    """None of its sentences is one that the simulator says in conversation."""
    prompts = choose_prompts(calibration_sentences(), DEMO_TRIALS, seed=0)
    turns = Block(BlockKind.CALIBRATION, tuple(prompts)).turns()
    return Training((write_recording(folder, turns, channels=channels, restless=True),), Plan("linear"))


def _with_rests(prompts: Sequence[str]) -> list[str | None]:
    trials: list[str | None] = []
    for number, prompt in enumerate(prompts):
        trials += [prompt] if number % TRIALS_PER_REST else [None, prompt]
    return trials
