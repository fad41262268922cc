import numpy as np
import pytest
import soundfile

from app.formats.clips import read_clip
from decoder.errors import SaysoError
from decoder.voice.profile import profile_of
from tests.vowels import vowels


@pytest.mark.parametrize(
    ("name", "rate_hz", "subtype", "channels"),
    [
        ("phone.wav", 8000, "ULAW", [1]),
        ("one side.WAV", 48_000, "PCM_24", [0, 1]),
        ("out of phase.flac", 44_100, None, [1, -1]),
        ("Zoë.mp3", 44_100, None, [1, 1]),
        ("quiet.ogg", 22_050, None, [0.02]),
        ("message.ogg", 16_000, "OPUS", [1]),
    ],
)
def test_clips_as_people_have_them_show_the_same_pitch(tmp_path, name, rate_hz, subtype, channels):
    soundfile.write(tmp_path / name, np.outer(vowels(130, rate_hz=rate_hz), channels), rate_hz, subtype)
    assert profile_of(*read_clip(tmp_path / name)).pitch_hz == pytest.approx(130, rel=0.02)


@pytest.mark.parametrize(
    ("samples", "rate_hz", "cause"),
    [
        (np.zeros(0), 8000, "lasts 0.0 s"),
        (np.zeros(20_000), 8000, "lasts 2.5 s"),
        (np.zeros(301 * 8000), 8000, "limit of 300 s"),
        (np.zeros(4000), 1000, "sampled at 1000 Hz"),
        (np.full(32_000, np.nan), 8000, "not numbers"),
    ],
)
def test_an_unusable_clip_is_refused_with_its_cause(tmp_path, samples, rate_hz, cause):
    soundfile.write(tmp_path / "clip.wav", samples, rate_hz, "FLOAT")
    with pytest.raises(SaysoError, match=cause):
        read_clip(tmp_path / "clip.wav")


@pytest.mark.parametrize("name", ["memo.m4a", "samples.raw", "empty.wav"])
def test_other_files_are_refused_with_the_formats_that_work(tmp_path, name):
    (tmp_path / name).write_bytes(b"" if "empty" in name else b"\0\0\0\x20ftypM4A " + bytes(1000))
    with pytest.raises(SaysoError, match="WAV, FLAC, MP3 or OGG"):
        read_clip(tmp_path / name)
