"""Fixtures for every test: a data folder of its own, no display, and a speaker that can be listened to."""

import os

import pytest

os.environ["QT_QPA_PLATFORM"] = "offscreen"


@pytest.fixture(autouse=True)
def sayso_home(tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("SAYSO_HOME", str(home))
    return home
