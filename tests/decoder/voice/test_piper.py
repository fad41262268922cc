import numpy as np
import pytest

from decoder.errors import SaysoError
from decoder.voice.piper import Voice

TEXT = "I would like to see my family when they arrive in the morning"


@pytest.fixture(scope="module")
def voice(voice_model):
    return Voice(voice_model)


def pitch_hz(samples, rate_hz):
    """The median over loud frames, by autocorrelation."""
    frames = samples[: len(samples) // 1024 * 1024].reshape(-1, 1024)
    frames = frames[frames.std(axis=1) > 0.1]
    correlation = np.fft.irfft(np.abs(np.fft.rfft(frames, 2048)) ** 2)
    shortest, longest = rate_hz // 500, rate_hz // 80
    return rate_hz / np.median(shortest + correlation[:, shortest:longest].argmax(axis=1))


@pytest.mark.parametrize("rate", [0.5, 2.0])
def test_rate_changes_length_but_not_pitch(voice, rate):
    usual, changed = voice.synthesise(TEXT), voice.synthesise(TEXT, rate)
    assert len(usual) / len(changed) == pytest.approx(rate, rel=0.3)
    assert pitch_hz(changed, voice.rate_hz) == pytest.approx(pitch_hz(usual, voice.rate_hz), rel=0.3)


def test_speech_starts_at_once_and_does_not_clip(voice):
    samples = voice.synthesise("No")
    assert np.abs(samples[: voice.rate_hz // 50]).max() > 0.005
    assert 0.5 < np.abs(samples).max() < 1


@pytest.mark.parametrize("text", ["", " ... ", "[[]]"])
def test_text_without_words_is_silence(voice, text):
    assert len(voice.synthesise(text)) == 0


def test_a_damaged_voice_is_named(tmp_path, voice_model):
    (tmp_path / "cut.onnx").write_bytes(b"not a model")
    (tmp_path / "cut.onnx.json").write_bytes(voice_model.with_suffix(".onnx.json").read_bytes())
    with pytest.raises(SaysoError, match=r"cut\.onnx is not a working Piper voice"):
        Voice(tmp_path / "cut.onnx")


def test_words_keep_their_own_symbols(voice):
    assert len(voice.spell(["out", "of", "a", "house"])) == 4  # eSpeak would run the first three together
    assert [bool(symbols) for symbols in voice.spell(["a", "'", "1984"])] == [True, False, True]


def test_an_edited_pronunciation_is_followed(voice, monkeypatch):
    usual = len(voice.synthesise("Jo"))
    monkeypatch.setattr(voice, "pronunciations", {"jo": ("JH", "OW", "S", "AH", "F", "IY", "N", "AH")})
    assert voice.spell(["hello", "jo"])[1].endswith("nə")
    assert len(voice.synthesise("Jo")) > 1.3 * usual
