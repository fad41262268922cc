"""Calibrate a decoder from recordings with trials."""

import argparse
import sys
from pathlib import Path

from app.cli.progress import progress_bar


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("recordings", type=Path, nargs="+", metavar="RECORDING")
    parser.add_argument("--out", type=Path, required=True, metavar="MODEL", help="the folder to write")
    parser.add_argument("--decoder", choices=["linear"], help="the kind of model")


def run(args: argparse.Namespace) -> None:
    from app.calibrate import calibrate
    from app.formats.recording import open_recording
    from decoder.models.saving import check_destination, save_model

    check_destination(args.out)
    recordings = [open_recording(path) for path in args.recordings]
    with progress_bar() as progress:
        model = calibrate(recordings, progress=progress)
    save_model(model, args.out)
    accuracy = model.card.held_out_accuracy
    tested = "" if accuracy is None else f"; {accuracy:.0%} of unseen trials were right"
    print(f"Calibrated on {model.card.trials} trials{tested}. Saved in {args.out}.", file=sys.stderr)
