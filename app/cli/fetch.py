"""Download the standard voice and the low one, ahead of use without a network."""

import argparse
import shutil
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--to", type=Path, metavar="FOLDER", help="also copy them here, for another computer")
    parser.add_argument("--again", action="store_true", help="replace a damaged download")


def run(args: argparse.Namespace) -> None:
    from app.own_voice import LOW_FOLDER
    from app.voices import LOW, STANDARD, download_voice, downloaded_voice

    for name, inside in ((STANDARD, ""), (LOW, LOW_FOLDER)):
        model = (None if args.again else downloaded_voice(name)) or download_voice(name, again=args.again)
        folder = args.to / inside if args.to else model.parent
        if args.to:
            folder.mkdir(parents=True, exist_ok=True)
            for file in (model.name, f"{model.name}.json"):
                shutil.copyfile(model.with_name(file), folder / file)
        print(f"{model.stem} is ready in {folder}")
