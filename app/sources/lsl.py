"""The only place that loads pylsl, which multicasts unless it is first told where it may look."""

from __future__ import annotations

from typing import Any

from app.sources.descriptions import Network
from decoder.errors import SaysoError

# LSL's numeric channel formats (float32, double64, int32, int16, int8, int64), as they are recorded.
SAMPLE_TYPES = {1: "<f4", 2: "<f4", 4: "<i4", 5: "<i2", 6: "<i2", 7: "<f4"}
STRING_FORMAT = 3

_network: Network | None = None


def configuration(network: Network) -> str:
    """The text of liblsl's configuration file."""
    if network.local_network:
        scope = ["ResolveScope=link"]
    else:
        scope = ["ResolveScope=machine", "MachineAddresses={127.0.0.1}", "ListenAddress=127.0.0.1"]
    peers = ", ".join(("127.0.0.1", *network.peers))
    lines = ["[ports]", "IPv6=disable", "[multicast]", *scope, "[lab]", f"KnownPeers={{{peers}}}"]
    # Only one outlet on a computer hears the first query; peers are asked port by port after this delay.
    lines += ["[tuning]", "MulticastMinRTT=0.02", "UnicastMinRTT=0.2"]
    return "\n".join([*lines, "[log]", "level=-3", ""])


def load(network: Network = Network()) -> Any:  # noqa: B008
    """The pylsl module, confined to `network` for the rest of this process's life."""
    global _network
    try:
        import pylsl
    except (ImportError, OSError, RuntimeError) as error:
        raise SaysoError(
            "Live streams need liblsl, which could not be loaded; install it, or reinstall pylsl."
        ) from error
    if _network is None:
        pylsl.set_config_content(configuration(network))
        _network = network
    elif network != _network:
        raise RuntimeError("liblsl is configured once in a process")
    return pylsl
