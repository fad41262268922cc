import sys

import pytest

from app.sources import lsl
from app.sources.descriptions import Network
from decoder.errors import SaysoError


def test_discovery_stays_on_this_computer_by_default():
    lines = lsl.configuration(Network()).splitlines()
    assert {"ResolveScope=machine", "MachineAddresses={127.0.0.1}", "KnownPeers={127.0.0.1}"} <= set(lines)


def test_a_peer_is_reached_without_multicast():
    lines = lsl.configuration(Network(("amp-pc",))).splitlines()
    assert {"ResolveScope=machine", "KnownPeers={127.0.0.1, amp-pc}"} <= set(lines)


def test_the_local_network_is_searched_only_when_chosen():
    assert "ResolveScope=link" in lsl.configuration(Network(local_network=True)).splitlines()


@pytest.mark.parametrize("peer", ["", "a b", "a}\n[multicast]", "a,b", "amp\n"])
def test_a_peer_that_would_spoil_the_configuration_is_refused(peer):
    with pytest.raises(SaysoError, match="host name"):
        Network((peer,))


def test_missing_liblsl_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "pylsl", None)
    with pytest.raises(SaysoError, match="liblsl"):
        lsl.load()
