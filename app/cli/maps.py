"""Compare the maps from inner to attempted speech, on held-out blocks."""

from __future__ import annotations

import argparse
import json
from pathlib import Path
from typing import TYPE_CHECKING

from app.cli.options import add_pronunciations_argument
from app.cli.progress import progress_bar
from decoder.errors import SaysoError

if TYPE_CHECKING:
    from app.compare_maps import Report, Result

BLOCKS, MOST_BLOCKS, TRANSCRIBED = 4, 50, 100
PICTURE_TYPES = (".png", ".svg", ".pdf")
COLUMNS = {
    "mean_rank": ("Mean rank", ".2f"),
    "top_1": ("Top-1", ".1%"),
    "phoneme_error": ("Phoneme error", ".1%"),
    "text_wer": ("Text WER", ".1%"),
    "voice_wer": ("Voice WER", ".1%"),
    "told_apart": ("Told apart", ".2f"),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "recordings", type=Path, nargs="+", metavar="RECORDING", help="with attempted and inner trials"
    )
    held = parser.add_mutually_exclusive_group()
    held.add_argument("--blocks", type=int, metavar="N", help=f"hold out N runs of trials in turn ({BLOCKS})")
    held.add_argument("--by-recording", action="store_true", help="hold out each inner recording in turn")
    parser.add_argument(
        "--transcribe",
        type=int,
        default=TRANSCRIBED,
        metavar="N",
        help=f"the most trials that error rates are taken from ({TRANSCRIBED})",
    )
    parser.add_argument("--whisper", metavar="MODEL", help="score the voice, as with openai/whisper-base")
    parser.add_argument("--picture", type=Path, metavar="OUT.png", help="draw the principal components")
    parser.add_argument("--json", action="store_true", help="print JSON, with rates as fractions")
    add_pronunciations_argument(parser)


def run(args: argparse.Namespace) -> None:
    _check(args)

    from app.compare_maps import compare_maps
    from app.formats.language import read_pronunciations
    from app.formats.recording import open_recording
    from app.records import to_plain

    with progress_bar() as progress:
        report, means = compare_maps(
            [open_recording(path) for path in args.recordings],
            blocks=None if args.by_recording else args.blocks or BLOCKS,
            transcribed=args.transcribe,
            whisper=args.whisper,
            own=read_pronunciations(args.pronunciations) if args.pronunciations else (),
            progress=progress,
        )
    print(json.dumps(to_plain(report), indent=2) if args.json else _table(report))
    if args.picture:
        from app.maps_picture import draw

        draw(means, args.picture)


def _check(args: argparse.Namespace) -> None:
    if args.blocks is not None and not 2 <= args.blocks <= MOST_BLOCKS:
        raise SaysoError(f"The number of blocks must be from 2 to {MOST_BLOCKS}, but it is {args.blocks}.")
    if args.transcribe < 1:
        raise SaysoError(f"At least one trial must be transcribed, but --transcribe is {args.transcribe}.")
    if args.picture and args.picture.suffix.lower() not in PICTURE_TYPES:
        raise SaysoError(f"The picture's name must end in one of {', '.join(PICTURE_TYPES)}.")
    if args.picture and not args.picture.parent.is_dir():
        raise SaysoError(f"There is no folder {args.picture.parent} for the picture.")


def _table(report: Report) -> str:
    results = {**report.methods, "chance": report.chance}
    width = max(map(len, results))

    def cells(result: Result) -> list[str]:
        values = [(getattr(result, name), title, form) for name, (title, form) in COLUMNS.items()]
        return [
            ("n/a" if value is None else format(value, form)).rjust(len(title) + 1)
            for value, title, form in values
        ]

    return "\n".join(
        [
            f"{report.inner_trials} inner and {report.attempted_trials} attempted trials, held out in "
            f"{report.blocks} blocks. Error rates: {report.transcribed_trials} trials, "
            f"a vocabulary of {report.vocabulary:,} words.",
            "",
            "  ".join(["Method".ljust(width), *(f" {title}" for title, _ in COLUMNS.values())]),
            *("  ".join([name.ljust(width), *cells(result)]) for name, result in results.items()),
            *(f"{name}: {result.refusal}" for name, result in results.items() if result.refusal),
        ]
    )
