import pytest

from decoder.scoring.errors import phoneme_error, word_error


def test_word_error_is_pooled_and_ignores_how_text_is_written():
    assert word_error(["I need 2 pillows.", "Yes"], ["i need two pillows", ""]) == pytest.approx(1 / 5)


def test_phoneme_error_counts_sounds_and_not_spellings():
    assert phoneme_error(["two", "cat", "no"], ["too", "bat", ""]) == pytest.approx(3 / 7)
