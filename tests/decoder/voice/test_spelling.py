# ruff: noqa: RUF001
import pytest

from decoder.language.pronounce import pronounce_word
from decoder.voice.spelling import share


@pytest.mark.parametrize(
    ("word", "runs"),
    [
        ("more", "m ˈɔ ː"),
        ("more", "m ˈoː ɹ"),
        ("fire", "f ˈaɪ ə"),
        ("church", "tʃ ˈɜː tʃ"),
        ("city", "s ˈɪ ɾ i"),
    ],
)
def test_each_phoneme_gets_its_symbols_in_either_accent(word, runs):
    symbols = runs.replace(" ", "")
    assert [symbols[run] for run in share(symbols, pronounce_word(word))] == runs.split()


@pytest.mark.parametrize("symbols", ["", "dˈɒktə"])
def test_another_word_does_not_fit(symbols):
    assert share(symbols, pronounce_word("drive")) is None
