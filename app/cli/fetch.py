"""Download the voice, ahead of use without a network."""

import argparse
import shutil
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--to", type=Path, metavar="FOLDER", help="also copy it here, for another computer")
    parser.add_argument("--again", action="store_true", help="replace a damaged download")


def run(args: argparse.Namespace) -> None:
    from app.voices import download_voice, downloaded_voice

    model = download_voice(again=True) if args.again else downloaded_voice() or download_voice()
    if args.to:
        args.to.mkdir(parents=True, exist_ok=True)
        for name in (model.name, f"{model.name}.json"):
            shutil.copyfile(model.with_name(name), args.to / name)
    print(f"The voice is ready in {args.to or model.parent}")
