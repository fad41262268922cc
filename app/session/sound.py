"""How the voice is set, and how it is doing."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from decoder.errors import SaysoError
from decoder.voice.matching import VoiceMatch

MIN_RATE, MAX_RATE = 0.5, 2.0
MAX_LEAD_IN_S = 1.0
KINDS = ("words", "units")


@dataclass(frozen=True)
class VoiceSettings:
    """`device` None is the system's default output; `voice_folder` None is the standard voice."""

    rate: float = 1.0
    volume: float = 1.0
    device: str | None = None
    voice_folder: Path | None = None
    lead_in_s: float = 0.0
    kind: Literal["words", "units"] = "words"
    match: VoiceMatch | None = None

    def __post_init__(self) -> None:
        for name, value, least, most in (
            ("speaking rate", self.rate, MIN_RATE, MAX_RATE),
            ("volume", self.volume, 0, 1),
            ("lead-in, in seconds,", self.lead_in_s, 0, MAX_LEAD_IN_S),
        ):
            if not least <= value <= most:
                raise SaysoError(f"The {name} must be from {least:g} to {most:g}, but it is {value:g}.")
        if self.kind not in KINDS:
            raise SaysoError(f"The kind of voice must be {' or '.join(KINDS)}, but it is {self.kind!r}.")


@dataclass(frozen=True)
class SoundStatus:
    """`reason` says why there is no sound, and is empty when `ready`; `note`, why units are not used.

    `underruns` counts the breaks in speech, whether the device or the vocoder was served late.
    """

    ready: bool = False
    speaking: bool = False
    reason: str = ""
    underruns: int = 0
    note: str = ""
    loading: bool = False
