import json

import pytest

from decoder.errors import SaysoError
from decoder.models.saving import load_model, save_model
from tests.participant import listening, talk


@pytest.fixture
def folder(model, tmp_path):
    save_model(model, tmp_path / "model")
    return tmp_path / "model"


def test_a_saved_model_decodes_as_before_and_can_be_replaced(model, folder):
    save_model(model, folder)
    signal, _ = talk("I am thirsty")
    loaded = load_model(folder)
    assert loaded.card == model.card
    assert listening(loaded).push(signal) == listening(model).push(signal)
    assert [path.name for path in folder.parent.iterdir()] == ["model"]


def test_a_model_never_replaces_anything_else(model, tmp_path):
    (tmp_path / "notes.txt").write_text("keep")
    for place in (tmp_path, tmp_path / "notes.txt"):
        with pytest.raises(SaysoError, match="is not a model"):
            save_model(model, place)
    assert (tmp_path / "notes.txt").read_text() == "keep"


@pytest.mark.parametrize("name", ["model.json", "weights.safetensors"])
def test_a_damaged_file_is_named_as_such(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:100])
    with pytest.raises(SaysoError, match="damaged"):
        load_model(folder)


def test_a_newer_format_is_refused(folder):
    (folder / "model.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(SaysoError, match="newer Sayso"):
        load_model(folder)
