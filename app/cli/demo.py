"""Open the application on the simulated participant."""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The demo has no options."""


def run(args: argparse.Namespace) -> None:
    open_window(demo=True)


def open_window(*, demo: bool) -> None:
    from app.ui.application import run_window

    run_window(lambda window: window.begin(demo=demo))
