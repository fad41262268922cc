from math import exp

import pytest

from decoder.errors import SaysoError
from decoder.language.lexicon import Lexicon
from decoder.language.ngram import END, START, LanguageModel, general
from decoder.language.pronounce import dictionary
from decoder.repertoire import Repertoire

CORPUS = ["Please fetch the harmonica.", "Fetch the harmonica now", "Where is Blorfing?"]


def test_general_english_knows_what_follows_what():
    english = LanguageModel()
    assert (
        english.log_probability("you", ("thank", START))
        > english.log_probability("ewe", ("thank", START)) + 5
    )


def test_a_corpus_raises_its_own_words_and_leaves_a_distribution():
    plain, blended, context = LanguageModel(), LanguageModel(CORPUS), ("the", "fetch")
    assert blended.log_probability("harmonica", context) > plain.log_probability("harmonica", context) + 3
    words = [*filter(general, dictionary()), END]
    assert sum(exp(blended.log_probability(word, context)) for word in words) == pytest.approx(1, abs=0.02)


def test_the_whole_dictionary_takes_in_the_corpus_and_own_words():
    lexicon = Lexicon(Repertoire(pronunciations=(("Siobhan", "sh ih0 v ao1 n"),)), CORPUS)
    assert len(lexicon.sounds) > 70_000
    assert lexicon.sounds["siobhan"] == ("SH", "IH", "V", "AO", "N")
    assert "blorfing" in lexicon.sounds


def test_a_short_vocabulary_makes_its_rare_words_likely():
    lexicon = Lexicon(Repertoire(vocabulary=("Harmonica", "the", "21")), ())
    assert list(lexicon.sounds) == ["harmonica", "the", "twenty", "one"]
    assert exp(lexicon.language.log_probability("harmonica")) > 0.05


def test_an_unknown_phoneme_is_refused():
    with pytest.raises(SaysoError, match=r"ARPAbet .* 'zofia'"):
        Repertoire(pronunciations=(("zofia", "Z O F"),))
