import csv
import io
import shutil

import pytest

from app.cli import main
from app.session.synthetic import write_care_recording, write_recording
from resources import CARE_PHRASES
from tests.participant import CHANNELS

PROMPTS = ["I love you.", None, "My back hurts."]


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    recording = write_care_recording(folder, 40, channels=CHANNELS)
    assert main(["train", str(recording), "--out", str(folder / "model")]) == 0
    return folder / "model"


@pytest.fixture
def recording(tmp_path):
    return write_recording(tmp_path, PROMPTS, channels=CHANNELS, seed=3)


@pytest.fixture
def decode(trained, capsys):
    def run(recording, *options):
        assert main(["decode", str(recording), "--model", str(trained), *map(str, options)]) == 0
        return list(csv.DictReader(io.StringIO(capsys.readouterr().out), delimiter="\t"))

    return run


def test_decode_writes_a_row_for_each_trial(decode, recording):
    rows = decode(recording, "--phrases", CARE_PHRASES)
    assert list(rows[0]) == ["onset", "duration", "text", "best", "decoded", "confidence"]
    assert [row["text"] for row in rows] == ["I love you.", "n/a", "My back hurts."]
    assert [row["decoded"] for row in rows] == ["I love you.", "", "My back hurts."]


def test_decoding_never_reads_the_prompts_or_trial_types(decode, recording):
    before = decode(recording)
    (events,) = recording.parent.glob("*_events.tsv")
    times = [f"{row['onset']}\t{row['duration']}\trest\tGood night." for row in before]
    events.write_text("\n".join(["onset\tduration\ttrial_type\ttext", *times]))
    after = decode(recording)
    assert [(r["best"], r["confidence"]) for r in after] == [(r["best"], r["confidence"]) for r in before]


def test_continuous_needs_no_trials_and_gives_withheld_speech_no_row(decode, recording, tmp_path):
    next(recording.parent.glob("*_events.tsv")).unlink()
    (tmp_path / "phrases.txt").write_text("=I love you\nGood morning\n")
    rows = decode(recording, "--continuous", "--phrases", tmp_path / "phrases.txt")
    assert [row["decoded"] for row in rows] == ["'=I love you"]


def test_a_failed_calibration_says_why_and_keeps_the_old_model(trained, recording, tmp_path, capsys):
    shutil.copytree(trained, tmp_path / "model")
    assert main(["train", str(recording), "--out", str(tmp_path / "model")]) == 1
    assert "at least 8 attempted trials" in capsys.readouterr().err
    assert (tmp_path / "model/model.json").read_bytes() == (trained / "model.json").read_bytes()
