import json

import numpy as np
import pytest
import soundfile

from app.cli import main
from tests.vowels import median_pitch_hz, vowels

TEXT = "I am thirsty. Please call my family. What time is it? I do not know. It is nice to see you. "


@pytest.fixture
def clip(tmp_path):
    soundfile.write(tmp_path / "clip.wav", vowels(90), 22_050)
    return tmp_path / "clip.wav"


@pytest.mark.parametrize(("pitch_hz", "base"), [(90, "john"), (260, "ljspeech")])
def test_the_preview_has_the_pitch_of_the_clip(tmp_path, capsys, pitch_hz, base):
    clip, preview = tmp_path / "clip.flac", tmp_path / "preview.wav"
    soundfile.write(clip, vowels(pitch_hz), 22_050)
    assert main(["voice", str(clip), "--preview", str(preview), "--text", TEXT, "--json"]) == 0
    assert base in json.loads(capsys.readouterr().out)["base_voice"]
    samples, rate_hz = soundfile.read(preview)
    assert median_pitch_hz(samples, rate_hz) == pytest.approx(pitch_hz, rel=0.05)
    assert samples.std() > 0.04
    assert np.mean(np.abs(samples) > 0.999) < 1e-3


def test_a_chosen_voice_is_kept_however_far_it_is(clip, voice_model, capsys):
    assert main(["voice", str(clip), "--voice-folder", str(voice_model.parent)]) == 0
    assert "Matched en_US-ljspeech-medium" in capsys.readouterr().out


def test_the_preview_never_replaces_the_clip(clip, capsys):
    before = clip.read_bytes()
    assert main(["voice", str(clip), "--preview", str(clip)]) == 1
    assert "would replace the clip" in capsys.readouterr().err
    assert clip.read_bytes() == before


def test_a_silent_clip_writes_no_preview(clip, capsys):
    soundfile.write(clip, np.zeros(32_000), 8000)
    assert main(["voice", str(clip), "--preview", str(clip.with_name("preview.wav"))]) == 1
    assert "silent" in capsys.readouterr().err
    assert not clip.with_name("preview.wav").exists()
