import json

import pytest

from app.cli import main


def inspect(path, capsys):
    assert main(["inspect", str(path), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_a_recording_counts_all_its_channels(brainvision, capsys):
    expected = {"kind": "recording", "channels": 3, "rate_hz": 500, "duration_s": 4}
    assert expected.items() <= inspect(brainvision(), capsys).items()


def test_implausible_units_are_pointed_out(edf, capsys):
    assert main(["inspect", str(edf(units=("V", "V", "V")))]) == 0
    assert "units are probably wrong" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("kind", "content"),
    [
        ("trials", "onset,duration\n0,1\n1,1\n"),
        ("electrodes", "name,x,y,z\nA,0,0,0\nB,n/a,n/a,n/a\n"),
        ("channels", "name,type\nA,ECOG\nB,ECG\n"),
        ("phrases", "yes\nno\n"),
    ],
)
def test_a_table_is_known_by_its_content(write, capsys, kind, content):
    summary = inspect(write("file.csv", content), capsys)
    assert (summary["kind"], summary[kind]) == (kind, 2)


def test_a_broken_events_table_is_not_taken_for_phrases(write, capsys):
    assert main(["inspect", str(write("a_events.tsv", "start\ttext\n0\tyes\n"))]) == 1
    assert "onset, duration" in capsys.readouterr().err
