import os
import socket
import subprocess
import sys

import pytest

from app.cli import main
from app.voices import find_voice


def test_a_fetched_voice_needs_no_network_and_can_be_carried(voice_model, tmp_path, monkeypatch):
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: pytest.fail("the network was used"))
    assert main(["fetch", "--to", str(tmp_path / "stick")]) == 0
    monkeypatch.setenv("SAYSO_VOICE", str(tmp_path / "stick"))
    assert find_voice() == tmp_path / "stick" / voice_model.name
    assert find_voice().stat().st_size == voice_model.stat().st_size


def test_a_failed_download_is_one_sentence(tmp_path):
    offline = os.environ | {"HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    done = subprocess.run(
        [sys.executable, "-m", "app.cli", "fetch"], env=offline, capture_output=True, text=True
    )
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1
    assert "could not be downloaded" in line
