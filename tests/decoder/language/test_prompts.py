import pytest

from decoder.errors import SaysoError
from decoder.language.phonemes import PHONEMES
from decoder.language.prompts import choose_prompts, coverage, usable_prompts
from resources import PROMPTS

SENTENCES = PROMPTS.read_text(encoding="utf-8").splitlines()


def test_every_shipped_sentence_is_usable_and_together_they_cover_english():
    assert usable_prompts(SENTENCES) == SENTENCES
    phonemes, pairs = coverage(SENTENCES)
    assert phonemes == len(PHONEMES)
    assert pairs > 950


@pytest.mark.parametrize("seed", [None, 1])
def test_chosen_prompts_cover_more_than_as_many_in_file_order(seed):
    chosen = choose_prompts(SENTENCES, 50, seed)
    assert len(set(chosen)) == 50
    assert coverage(chosen[:20])[0] == len(PHONEMES)
    assert coverage(chosen)[1] > 1.2 * coverage(SENTENCES[:50])[1]


def test_a_seed_gives_its_own_set_every_time():
    first, again, other = (choose_prompts(SENTENCES, 30, seed) for seed in (1, 1, 2))
    assert first == again
    assert len(set(first) & set(other)) < 20


def test_repeats_unknown_words_and_bad_lengths_are_left_out():
    sentences = ["Good morning.", "good morning", "Yes", "Hello Xqzzyr", "on and " * 7, "It is 5 now."]
    assert sorted(choose_prompts(sentences, 10)) == ["Good morning.", "It is 5 now."]


def test_nothing_usable_is_an_error():
    with pytest.raises(SaysoError, match="2 to 12 words"):
        choose_prompts(["Yes", "No"], 1)
