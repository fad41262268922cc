import numpy as np
import pytest
import soundfile

from app.audio import Row, write_rows
from app.session.sound import VoiceSettings
from app.voices import unit_inventory
from decoder.errors import SaysoError
from decoder.events import WORD_GAP, Doubted, Utterance


def utterance(sample, best, *, streamed):
    return Utterance(sample, 0, sample, best, "", 0.1, (), None, streamed=streamed)


def first_sound_s(path):
    samples, rate_hz = soundfile.read(path)
    audible = np.flatnonzero(np.abs(samples) > 0.02)
    return audible[0] / rate_hz if len(audible) else None


@pytest.mark.parametrize("kind", ["words", "units"])
def test_each_row_sounds_on_the_live_timeline(voice_model, tmp_path, kind):
    inventory = unit_inventory()
    withheld = Doubted(1500, ("no",), (), (*inventory.spell(("N", "OW")), WORD_GAP), None)
    rows = [
        Row(1000, [withheld, utterance(3000, "no", streamed=True)]),
        Row(4000, [utterance(5000, "", streamed=True)]),
        Row(6000, [utterance(8000, "No, thank you.", streamed=False)]),
    ]
    write_rows(tmp_path / "audio", rows, 1000, VoiceSettings(kind=kind), inventory, lambda *_: None)
    streamed, empty, phrase = map(first_sound_s, sorted((tmp_path / "audio").iterdir()))
    assert 0.5 <= streamed < 0.62
    assert empty is None
    assert 2 <= phrase < 2.1


def test_units_need_a_model_that_has_them(tmp_path):
    with pytest.raises(SaysoError, match="no speech units"):
        write_rows(tmp_path / "audio", [], 1000, VoiceSettings(kind="units"), None, print)
    assert not (tmp_path / "audio").exists()


def test_audio_from_a_longer_run_is_not_mixed_in(tmp_path):
    (tmp_path / "0002.wav").write_bytes(b"earlier")
    with pytest.raises(SaysoError, match=r"holds 0002\.wav"):
        write_rows(tmp_path, [Row(0, [])], 1000, VoiceSettings(), None, print)
