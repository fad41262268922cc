import pytest

from app.scripts import unseen_sentences
from app.session.blocks import BlockKind
from app.session.prompting import sentence_prompts
from decoder.errors import SaysoError
from decoder.repertoire import Repertoire


def test_calibration_never_prompts_the_sentences_that_tests_and_the_demo_use():
    prompts = sentence_prompts(BlockKind.CALIBRATION, 600, Repertoire())
    assert len(prompts) == 600
    assert set(prompts).isdisjoint(unseen_sentences())
    assert set(sentence_prompts(BlockKind.TEST, 10, Repertoire())) < set(unseen_sentences())


def test_a_test_prompts_only_what_can_be_said():
    repertoire = Repertoire(vocabulary=("call",), pronunciations=(("zofia", "Z OW F IY AH"),))
    assert (
        sentence_prompts(BlockKind.TEST, 2, repertoire, ["Call Zofia.", "Call me."]) == ("Call Zofia.",) * 2
    )
    with pytest.raises(SaysoError, match="vocabulary"):
        sentence_prompts(BlockKind.TEST, 2, repertoire)
