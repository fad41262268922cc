"""Decode a recording, and write a table with a row for each trial."""

import argparse
import csv
import sys
from pathlib import Path

from app.cli.progress import progress_bar
from decoder.errors import SaysoError
from decoder.events import Utterance
from decoder.settings import DecodeSettings
from resources import CARE_PHRASES

COLUMNS = ("onset", "duration", "text", "best", "decoded", "confidence")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("recording", type=Path, metavar="RECORDING")
    parser.add_argument("--model", type=Path, required=True, help="a folder written by `sayso train`")
    parser.add_argument("--phrases", type=Path, default=CARE_PHRASES, metavar="FILE", help="what may be said")
    parser.add_argument("--continuous", action="store_true", help="ignore the trials, and find utterances")
    parser.add_argument(
        "--threshold",
        type=float,
        default=DecodeSettings.threshold,
        help="the least confidence that is spoken",
    )
    parser.add_argument(
        "--pause", type=float, default=DecodeSettings.pause_s, help="seconds of quiet that end an utterance"
    )


def run(args: argparse.Namespace) -> None:
    from app.formats.phrases import read_phrases
    from app.formats.recording import open_recording
    from app.offline import decode
    from decoder.models.saving import load_model

    settings = DecodeSettings(args.threshold, args.pause)
    model, phrases = load_model(args.model), read_phrases(args.phrases)
    recording = open_recording(args.recording, with_trials=not args.continuous)
    if not args.continuous and not recording.trials:
        raise SaysoError(f"{recording.path.name} has no trials; add its events table, or use --continuous.")
    rate_hz = recording.info.rate_hz
    cues = None if args.continuous else [trial.cue(rate_hz) for trial in recording.trials]
    with progress_bar() as progress:
        utterances = decode(recording, model, phrases, settings, cues, progress)
    if args.continuous:
        # A row lasts until the moment of decision, which is when the phrase would be spoken.
        rows = [
            _row(u.start / rate_hz, (u.sample - u.start) / rate_hz, None, u) for u in utterances if u.decoded
        ]
    else:
        by_cue = {utterance.cue: utterance for utterance in utterances}
        rows = [_row(t.onset_s, t.duration_s, t.text, by_cue[t.cue(rate_hz)]) for t in recording.trials]
    csv.writer(sys.stdout, delimiter="\t", lineterminator="\n").writerows([COLUMNS, *rows])


def _row(onset_s: float, duration_s: float, text: str | None, utterance: Utterance) -> list[object]:
    texts = map(_as_text, (text or "n/a", utterance.best, utterance.decoded))
    return [round(onset_s, 6), round(duration_s, 6), *texts, f"{utterance.confidence:.4f}"]


def _as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{cell}" if cell.startswith(("=", "+", "-", "@")) else cell
