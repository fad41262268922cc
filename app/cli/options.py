"""Arguments that the commands for live streams share."""

from __future__ import annotations

import argparse
import math
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from app.sources.descriptions import Network


def positive(text: str) -> float:
    number = not_negative(text)
    if not number:
        raise argparse.ArgumentTypeError("expected a number above 0")
    return number


def not_negative(text: str) -> float:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not 0 <= number < math.inf:
        raise argparse.ArgumentTypeError(f"expected a number that is not negative, but got {text!r}")
    return number


def add_network_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--peer", action="append", default=[], metavar="HOST", help="let LSL reach this computer too"
    )
    parser.add_argument("--local-network", action="store_true", help="let LSL search the local network")


def network_of(args: argparse.Namespace) -> Network:
    from app.sources.descriptions import Network

    return Network(tuple(args.peer), args.local_network)
