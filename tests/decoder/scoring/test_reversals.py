import pytest

from decoder.scoring.reversals import is_reversal


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Yes.", "No."),
        ("I am not in pain.", "i am in pain"),
        ("I can’t breathe.", "I can breathe."),
        ("I never said that", "I said that"),
        ("Turn the light on.", "Turn the light off."),
        ("I am too hot.", "I am too cold."),
    ],
)
def test_a_reversal_counts_either_way(one, other):
    assert is_reversal(one, other)
    assert is_reversal(other, one)


@pytest.mark.parametrize(
    ("meant", "said"),
    [
        ("I do not know.", "i don't know"),
        ("No.", ""),
        ("I am cold.", "I am told."),
        ("On or off?", "on or off"),
    ],
)
def test_other_errors_and_silence_are_not_reversals(meant, said):
    assert not is_reversal(meant, said)
