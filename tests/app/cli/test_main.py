import os
import subprocess
import sys
from importlib.metadata import version

import pytest

from app.cli import COMMANDS, inspect, main
from resources import CARE_PHRASES

SAYSO = [sys.executable, "-m", "app.cli"]


def test_version(capsys):
    assert main(["--version"]) == 0
    assert capsys.readouterr().out == f"sayso {version('sayso')}\n"


def test_help_lists_every_command_without_loading_heavy_libraries():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *SAYSO[1:], "--help"], capture_output=True, text=True, check=True
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert set(COMMANDS) <= set(done.stdout.split())
    assert "argparse" in imported
    assert not imported & {"torch", "numba", "mne", "scipy", "PySide6", "sqlalchemy", "onnxruntime"}


def test_bad_input_is_one_line(capsys, tmp_path):
    assert main(["inspect", str(tmp_path / "absent.edf")]) == 1
    assert capsys.readouterr() == ("", f"sayso: There is no file {tmp_path / 'absent.edf'}.\n")


def test_a_missing_argument_is_one_line(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["inspect"])
    (line,) = capsys.readouterr().err.splitlines()
    assert "FILE" in line


@pytest.mark.parametrize(
    ("error", "status", "said"),
    [
        (KeyboardInterrupt(), 130, ""),
        (OSError(28, "No space left", "log"), 1, "sayso: No space left: log.\n"),
    ],
)
def test_interruptions_leave_no_traceback(monkeypatch, capsys, error, status, said):
    def fail(_):
        raise error

    monkeypatch.setattr(inspect, "run", fail)
    assert main(["inspect", "file"]) == status
    assert capsys.readouterr().err == said


@pytest.mark.skipif(os.name == "nt", reason="Windows reports a closed pipe as another error")
def test_a_closed_pipe_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*SAYSO, "inspect", CARE_PHRASES], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")
