"""The gains, offsets and channel names in a BCI2000 header, which MNE's reader leaves unused."""

import re
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np

VOLTS = {"": 1e-6, "muV": 1e-6, "uV": 1e-6, "mV": 1e-3, "V": 1.0}


def read_bci2000(path: Path) -> Any:
    """MNE's recording, in volts. It is held in memory, as MNE has no lazy reader for this format."""
    import mne

    raw = mne.io.read_raw_bci2k(path, preload=True, verbose="warning")
    with path.open("rb") as file:
        header_bytes = int(file.readline().partition(b"HeaderLen=")[2].split()[0])
        file.seek(0)
        header = file.read(header_bytes).decode("latin-1")
    gains = np.array([_volts(gain) for gain in _values(header, "SourceChGain")])
    offsets = np.array(_values(header, "SourceChOffset"), dtype=float)
    raw.apply_function(lambda counts: (counts - offsets[:, None]) * gains[:, None], "eeg", channel_wise=False)
    raw.rename_channels(dict(zip(raw.ch_names, map(unquote, _values(header, "ChannelNames")), strict=False)))
    return raw


def _values(header: str, parameter: str) -> list[str]:
    """A list parameter is written ``Name= COUNT VALUE...``, followed by its defaults."""
    found = re.search(rf" {parameter}= +(\d+) (.*)", header)
    return found[2].split()[: int(found[1])] if found else []


def _volts(gain: str) -> float:
    number = gain.rstrip("muV")
    return float(number) * VOLTS[gain[len(number) :]]
