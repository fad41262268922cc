"""Which source to use. A description is plain data, which the acquisition process opens."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

from decoder.errors import SaysoError

HOST = re.compile(r"[A-Za-z0-9]([A-Za-z0-9.-]{0,251}[A-Za-z0-9])?")


@dataclass(frozen=True)
class Network:
    """Where LSL may look for streams: this computer, the named `peers`, and the local network if chosen."""

    peers: tuple[str, ...] = ()
    local_network: bool = False

    def __post_init__(self) -> None:
        # liblsl answers a configuration that it cannot parse by multicasting.
        for peer in self.peers:
            if not HOST.fullmatch(peer):
                raise SaysoError(f"Expected a peer's host name or IPv4 address, but got {peer!r}.")


@dataclass(frozen=True)
class Stream:
    """An LSL stream, waited for for `wait_s`. `uid` chooses among streams that share a name."""

    name: str
    uid: str | None = None
    network: Network = Network()
    wait_s: float = 30.0

    def __str__(self) -> str:
        return f"LSL stream {self.name}"


@dataclass(frozen=True)
class Replay:
    """A recording played with its cues, at `speed` times real time."""

    path: Path
    speed: float = 1.0

    def __str__(self) -> str:
        return f"Replay of {self.path.name}"


@dataclass(frozen=True)
class Simulated:
    """The simulated participant, with 16 to 253 channels. `seed` fixes its noise and its choices.

    The signal has drifted for `day` days. A `restless` one also thinks, swallows and coughs between
    remarks, and swallows and coughs at rest.
    """

    channels: int = 128
    speed: float = 1.0
    seed: int | None = None
    day: int = 0
    restless: bool = False

    def __str__(self) -> str:
        return "Simulated participant" + (f", day {self.day}" if self.day else "")


SourceDescription = Stream | Replay | Simulated
