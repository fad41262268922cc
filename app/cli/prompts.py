"""Choose calibration sentences that cover the sounds of English."""

import argparse
import sys
from pathlib import Path

from resources import PROMPTS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", nargs="?", type=Path, default=PROMPTS, help="sentences, one a line (default: Sayso's own)"
    )
    parser.add_argument("--count", type=_whole, default=100, metavar="N", help="how many (default: 100)")
    parser.add_argument("--seed", type=_whole, metavar="N", help="each number gives another set")


def run(args: argparse.Namespace) -> None:
    from app.formats.phrases import read_phrases
    from decoder.language.phonemes import PHONEMES
    from decoder.language.prompts import choose_prompts, coverage

    prompts = choose_prompts(read_phrases(args.file), args.count, args.seed)
    print("\n".join(prompts))
    phonemes, pairs = coverage(prompts)
    shortfall = " (no more are usable)" if len(prompts) < args.count else ""
    print(
        f"{len(prompts)} prompts{shortfall} hold {phonemes} of {len(PHONEMES)} phonemes and {pairs} pairs.",
        file=sys.stderr,
    )


def _whole(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"expected a whole number above 0, but got {text!r}")
    return int(text)
