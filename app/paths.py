"""Where Sayso keeps things on this computer."""

import os
from pathlib import Path

import platformdirs

APP_NAME = "sayso"


def data_folder() -> Path:
    """The log, recordings and calibrations. A new folder is readable by its owner only."""
    chosen = os.environ.get("SAYSO_HOME")
    folder = Path(chosen) if chosen else platformdirs.user_data_path(APP_NAME, appauthor=False)
    folder = folder.expanduser().absolute()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder
