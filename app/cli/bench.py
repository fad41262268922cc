"""Measure Sayso's speed on this computer."""

import argparse
import json
from importlib import import_module

from app.benchmarks import NAMES, Options
from decoder.errors import SaysoError

MAX_SECONDS = 86_400


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(NAMES)} (default: all)")
    parser.add_argument(
        "--seconds", type=float, default=Options.seconds, help="how long bedside runs (default: %(default)g)"
    )
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(args: argparse.Namespace) -> None:
    if unknown := [name for name in args.names if name not in NAMES]:
        raise SaysoError(f"There is no benchmark called {unknown[0]!r}; choose from {', '.join(NAMES)}.")
    if not 1 <= args.seconds <= MAX_SECONDS:
        raise SaysoError(f"Expected --seconds from 1 to {MAX_SECONDS}, but got {args.seconds:g}.")
    options = Options(args.seconds)
    results = {
        name: import_module(f"app.benchmarks.{name}").measure(options)
        for name in dict.fromkeys(args.names or NAMES)
    }
    if args.json:
        print(json.dumps(results, indent=2))
        return
    for name, figures in results.items():
        print(name)
        for label, value in figures.items():
            if value is not None:
                print(f"  {label.replace('_', ' '):28}{value}")
