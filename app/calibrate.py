"""Calibration from recordings: the one call behind `sayso train` and the window's button."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from threadpoolctl import threadpool_limits

from app.formats.recording import Recording
from app.offline import chunks, marked_bad
from app.signals import TrialType
from decoder.errors import SaysoError
from decoder.events import Cue
from decoder.features.front_end import FrontEnd
from decoder.language.pronounce import pronounce
from decoder.models.model import Model
from decoder.montage import Montage
from decoder.repertoire import own_sounds
from decoder.training.calibration import Calibration, pool_for
from decoder.training.examples import Example, Progress, cut, within
from decoder.training.plan import Plan

LEAD_IN_S = 0.8  # before a cue, where no other trial lies, shows the model what rest is


def calibrate(
    recordings: Sequence[Recording],
    plan: Plan = Plan(),  # noqa: B008
    *,
    participant: str | None = None,
    progress: Progress,
    checkpoint: Path | None = None,
    threads: int | None = None,
) -> Model:
    """The model is for the first recording's channels; the others must have them too.

    A network trains on `threads` cores, or all of them. It resumes from `checkpoint` if that is from the
    same trials and plan, and keeps it up to date; the caller removes it once the model is safe.
    """
    deadline_s = time.monotonic() + 60 * plan.minutes
    montage = recordings[0].info.montage()
    for recording in recordings:
        montage.columns_in(recording.info.montage())
        if not recording.trials:
            raise SaysoError(f"{recording.path.name} has no trials; put its events table beside it.")
    trials = [trial for recording in recordings for trial in recording.trials]
    plan = replace(plan, decoder=plan.decoder_for({t.text for t in trials if t.type is TrialType.ATTEMPTED}))
    reading = 0.4 if plan.decoder == "linear" else 0.05  # of the progress bar
    inventory = None
    if plan.decoder not in ("linear", "ctc"):
        from app.voices import unit_inventory

        progress("Learning the voice's units", 0.0)
        inventory = unit_inventory(plan.speech_model)
    with threadpool_limits(1, "blas"):  # numpy's matrices here are too small to share out
        examples: list[Example] = []
        for recording in recordings:
            for example in read_examples(recording, montage, plan):
                examples.append(example)
                progress("Reading trials", reading * len(examples) / len(trials))
        calibration, progress = (
            Calibration(examples, montage, plan, participant),
            within(progress, reading, 1),
        )
        if plan.decoder == "linear":
            return calibration.linear(progress)
        if threads:
            import torch

            torch.set_num_threads(threads)
        return calibration.neural(inventory, deadline_s, checkpoint, progress)


def read_examples(recording: Recording, calibrated: Montage, plan: Plan) -> Iterator[Example]:
    """Attempts with known text, and rest. A trial that a gap runs through is left out."""
    montage = Montage(calibrated.signal, calibrated.channels, recording.info.rate_hz)
    for segment in recording.segments:
        cues, texts = [], []
        free_from = segment.start
        for trial in sorted(recording.trials, key=lambda trial: trial.onset_s):
            cue = trial.cue(montage.rate_hz)
            text = {TrialType.ATTEMPTED: trial.text, TrialType.REST: ""}.get(trial.type)
            if text is not None and cue.start in segment and cue.stop <= segment.stop + 1:
                lead_in = min(round(LEAD_IN_S * montage.rate_hz), max(0, cue.start - free_from))
                cues.append(Cue(cue.start - lead_in, cue.stop))
                texts.append(text)
            free_from = max(free_from, cue.stop)
        if not cues:
            continue
        pronunciations = [pronounce(text, own_sounds(plan.pronunciations)) if text else () for text in texts]
        front_end = FrontEnd(montage, segment.start)
        front_end.mark_bad(marked_bad(recording))
        needed = range(segment.start, min(segment.stop, max(cue.stop for cue in cues) + int(montage.rate_hz)))
        steps = (step for chunk in chunks(recording, montage, needed) for step in front_end.push(chunk))
        for index, features in cut(steps, cues, pool_for(plan, montage.signal)):
            yield Example(features, texts[index], pronunciations[index])
