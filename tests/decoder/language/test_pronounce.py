import pytest

from decoder.errors import SaysoError
from decoder.language.phonemes import PHONEMES, TRAITS
from decoder.language.pronounce import pronounce
from decoder.language.text import words


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Don’t go, Zoë!", "don't go zoe"),
        ("Room 21, 3rd floor", "room twenty one third floor"),
        ("2.5 mg & 50%", "two point five mg and fifty percent"),
        ("call 0171", "call zero one seven one"),
        ("'quoted' well-being", "quoted well being"),
    ],
)
def test_text_becomes_the_words_that_are_said(text, said):
    assert words(text) == said.split()


def test_known_words_come_from_the_dictionary_and_others_from_their_spelling():
    thank, invented = pronounce("Thank blorfing")
    assert thank == ("TH", "AE", "NG", "K")
    assert invented[:2] == ("B", "L")
    assert invented[-3:] == ("F", "IH", "NG")


def test_text_with_nothing_to_say_is_refused():
    with pytest.raises(SaysoError, match="no words"):
        pronounce("?!")


def test_no_two_phonemes_have_the_same_traits():
    assert len(set(TRAITS.values())) == len(PHONEMES) == 39
