"""Calibration from recordings: the one call behind `sayso train` and the window's button."""

from collections.abc import Iterator, Sequence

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
from decoder.training import calibration
from decoder.training.examples import Example, Progress, cut
from decoder.training.linear import RECIPES

LEAD_IN_S = 0.8  # before a cue, where no other trial lies, shows the model what rest is
READING_SHARE = 0.5  # of the progress bar


@threadpool_limits.wrap(1)  # the matrices are too small to share out
def calibrate(
    recordings: Sequence[Recording], *, participant: str | None = None, progress: Progress
) -> Model:
    """The model is for the first recording's channels; the others must have them too."""
    montage = recordings[0].info.montage()
    for recording in recordings:
        montage.columns_in(recording.info.montage())
        if not recording.trials:
            raise SaysoError(f"{recording.path.name} has no trials; put its events table beside it.")
    examples: list[Example] = []
    total = sum(len(recording.trials) for recording in recordings)
    for recording in recordings:
        for example in read_examples(recording, montage):
            examples.append(example)
            progress("Reading trials", READING_SHARE * len(examples) / total)
    return calibration.calibrate(
        examples,
        montage,
        participant,
        lambda stage, done: progress(stage, READING_SHARE + (1 - READING_SHARE) * done),
    )


def read_examples(recording: Recording, calibrated: Montage) -> Iterator[Example]:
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
        pronunciations = [pronounce(text) if text else () for text in texts]
        front_end = FrontEnd(montage, segment.start)
        front_end.mark_bad(marked_bad(recording))
        needed = range(segment.start, min(segment.stop, max(cue.stop for cue in cues) + int(montage.rate_hz)))
        steps = (step for chunk in chunks(recording, montage, needed) for step in front_end.push(chunk))
        for index, features in cut(steps, cues, RECIPES[montage.signal].pool):
            yield Example(features, texts[index], pronunciations[index])
