import os
import socket
import subprocess
import sys

import pytest
import soundfile

from app.cli import main
from app.own_voice import match_clip
from app.voices import LOW, download_voice, downloaded_voice, find_voice
from tests.vowels import vowels


def test_a_fetched_voice_needs_no_network_and_can_be_carried(voice_model, tmp_path, monkeypatch):
    low_model = downloaded_voice(LOW) or download_voice(LOW)
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: pytest.fail("the network was used"))
    assert main(["fetch", "--to", str(tmp_path / "stick")]) == 0
    monkeypatch.setenv("SAYSO_VOICE", str(tmp_path / "stick"))
    assert find_voice() == tmp_path / "stick" / voice_model.name
    assert find_voice().stat().st_size == voice_model.stat().st_size
    soundfile.write(tmp_path / "low.wav", vowels(90), 22_050)
    _, folder = match_clip(tmp_path / "low.wav")
    assert find_voice(folder) == tmp_path / "stick" / "low" / low_model.name


def test_a_failed_download_is_one_sentence(tmp_path):
    offline = os.environ | {"HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    done = subprocess.run(
        [sys.executable, "-m", "app.cli", "fetch"], env=offline, capture_output=True, text=True
    )
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1
    assert "could not be downloaded" in line
