import shutil
from dataclasses import replace

import pytest

from app.cli import main
from app.session.blocks import Block, BlockKind
from app.session.loader import load_own_model
from app.session.messages import DecoderChanged, Problem
from app.sources.descriptions import Simulated
from app.store.consent import consents, has_consented, owner_of, record_consent
from decoder.errors import SaysoError
from decoder.models.saving import load_model, save_model


@pytest.fixture
def labelled(calibrated, tmp_path):
    """A copy of the model with another card."""

    def label(name, **card):
        model = load_model(calibrated.model)
        save_model(replace(model, card=replace(model.card, **card)), tmp_path / name)
        return tmp_path / name

    return label


def test_consent_is_a_history_in_which_the_latest_entry_holds(capsys):
    assert main(["consent", "P01", "--inner-speech", "given"]) == 1
    assert not consents("P01")
    assert main(["consent", "P01", "--inner-speech", "given", "--by", "AB"]) == 0
    assert (has_consented("P01"), has_consented("P02")) == (True, False)
    assert main(["consent", "P01", "--inner-speech", "withdrawn", "--by", "CD"]) == 0
    assert [(entry.given, entry.noted_by) for entry in consents("P01")] == [(False, "CD"), (True, "AB")]
    assert not has_consented("P01")
    assert "withdrawn: noted by CD" in capsys.readouterr().out


def test_inner_speech_is_decoded_only_while_there_is_consent(
    labelled, calibrated, start_session, tmp_path, capsys
):
    inner, foreign = labelled("inner", speech="inner"), labelled("foreign", participant="P02")
    with pytest.raises(SaysoError, match="no consent"):
        load_own_model(inner, "demo")
    record_consent("demo", given=True, noted_by="AB")
    operator = start_session("demo", Simulated(calibrated.channels), model=inner)
    session = operator.session
    assert operator.next(DecoderChanged).calibration.inner
    operator.until(lambda: session.status.recorded_s)
    record_consent("demo", given=False, noted_by="AB")
    assert operator.next(DecoderChanged).calibration is None
    assert "no consent" in operator.seen(Problem)[0].message
    with pytest.raises(SaysoError, match="no consent"):
        session.engine.start_block(Block(BlockKind.INNER, ("Yes.",)))
    session.close()

    copy = shutil.copytree(session.recording.parent, tmp_path / "copy") / session.recording.name
    assert owner_of([copy], inner=False) == "demo"
    assert owner_of([calibrated.recording], inner=True) is None
    for command, refusal in (
        (["train", "--speech", "inner", "--out", tmp_path / "new"], "no consent"),
        (["decode", "--model", inner, "--continuous"], "no consent"),
        (["train", "--from", foreign, "--out", tmp_path / "new"], "P02"),
    ):
        assert main([*map(str, command), str(copy)]) == 1
        assert refusal in capsys.readouterr().err
