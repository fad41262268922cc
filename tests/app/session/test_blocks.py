from collections import Counter

from app.session.blocks import Block, BlockKind

PROMPTS = tuple(f"Prompt {number}" for number in range(20))


def test_a_calibration_has_private_thoughts_and_rests_whatever_model_is_in_use():
    turns = Block(BlockKind.CALIBRATION, PROMPTS).turns(inner_model=True)
    kinds = Counter((turn.type, turn.private) for turn in turns)
    assert kinds == {("attempted", False): 20, ("inner", True): 4, ("rest", False): 4}


def test_an_inner_calibration_practises_the_keyword():
    turns = Block(BlockKind.INNER, PROMPTS).turns(keyword="open sesame street")
    assert {(turn.type, turn.private) for turn in turns} == {("inner", False), ("rest", False)}
    assert [turn.text for turn in turns].count("open sesame street") >= 5
