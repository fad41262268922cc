from dataclasses import replace

import numpy as np
import pytest

from app.voices import survey_of, unit_inventory
from decoder.errors import SaysoError
from decoder.language.phonemes import PHONEMES
from decoder.voice.clustering import RAREST, UNITS, learn_inventory
from decoder.voice.piper import Voice
from decoder.voice.speech_model import load_listener
from decoder.voice.survey import Survey, survey
from decoder.voice.units import EDGE, UnitInventory

EVERY_SOUND = [
    "The beige hue of the water pleased the young French boy.",
    "She thought I should go join her out back, and give my father a good seat.",
]


def test_any_word_has_one_unit_of_each_of_its_phonemes(voice_model):
    inventory = unit_inventory()
    assert len(inventory) == UNITS
    assert (inventory.phonemes[inventory.table] == np.arange(EDGE)[:, None]).all()
    word = ("ZH", "NG", "OY", "HH")  # like nothing in English
    assert tuple(PHONEMES[inventory.phonemes[unit]] for unit in inventory.spell(word)) == word
    assert not set(inventory.table[:, :, EDGE].flat) & set(inventory.table[:, :, :EDGE].flat)
    assert UnitInventory(**vars(inventory)) == inventory == unit_inventory()


def test_contexts_that_were_never_met_go_with_their_like():
    met = [("M", 1.0), ("N", 1.0), ("S", -1.0), ("T", -1.0), ("L", -1.0)]
    contexts = np.array([(EDGE, PHONEMES.index("AE"), PHONEMES.index(after)) for after, _ in met])
    features = np.array([[value] for _, value in met])
    inventory = learn_inventory(Survey(contexts, np.full(len(met), 10), features, features, features))
    unit = {after: inventory.spell(("AE", after))[0] for after in ("M", "NG", "S", "K")}
    assert unit["NG"] == unit["M"] != unit["S"] == unit["K"]


def test_a_survey_is_kept_and_a_damaged_one_is_made_again(voice_model, tmp_path, monkeypatch):
    (tmp_path / "prompts.txt").write_text("\n".join(EVERY_SOUND))
    monkeypatch.setattr("app.voices.PROMPTS", tmp_path / "prompts.txt")
    monkeypatch.setattr("platformdirs.user_cache_path", lambda *_, **__: tmp_path / "cache")
    voice = Voice(voice_model)
    first = survey_of(voice)
    (kept,) = (tmp_path / "cache").iterdir()
    with monkeypatch.context() as patch:
        patch.setattr(voice, "prior", lambda *_: pytest.fail("the voice read the text again"))
        np.testing.assert_array_equal(survey_of(voice).states, first.states)
    kept.write_bytes(kept.read_bytes()[:1000])
    np.testing.assert_array_equal(survey_of(voice).states, first.states)


def test_a_voice_that_lacks_a_sound_is_refused(voice_model):
    with pytest.raises(SaysoError, match="has no AA sound"):
        survey(Voice(voice_model), ["Yes please."])


def likeness_within_phonemes(heard):
    likeness = np.corrcoef(heard.features.astype(float) - heard.features.mean(axis=0))
    phonemes = heard.contexts[:, 1]
    return likeness[np.triu(phonemes[:, None] == phonemes, 1)].mean()


def test_units_can_come_from_what_a_speech_model_hears(voice_model):
    pytest.importorskip("transformers")
    voice, listen = Voice(voice_model), load_listener("facebook/wav2vec2-base-960h")
    heard = survey(voice, EVERY_SOUND, listen)
    mistimed = survey(voice, EVERY_SOUND, lambda *sound: np.roll(listen(*sound), 8, axis=0))
    assert likeness_within_phonemes(heard) > 2 * abs(likeness_within_phonemes(mistimed))
    assert len(learn_inventory(replace(heard, counts=heard.counts * RAREST))) > 2 * len(PHONEMES)


def test_a_folder_without_a_speech_model_is_named(tmp_path):
    pytest.importorskip("transformers")
    with pytest.raises(SaysoError, match="Expected a HuBERT-type speech model"):
        load_listener(str(tmp_path))
