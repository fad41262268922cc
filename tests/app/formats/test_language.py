import pytest

from app.formats.language import read_corpus, read_pronunciations, read_vocabulary
from decoder.errors import SaysoError


@pytest.fixture
def saved(tmp_path):
    def save(text, name="file.txt", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save


def test_a_vocabulary_is_its_different_words(saved):
    assert read_vocabulary(saved("Yes\r\n\r\nno\r\nyes please\r\nDon’t", encoding="utf-16")) == (
        "yes",
        "no",
        "please",
        "don't",
    )


def test_a_corpus_is_split_into_sentences(saved):
    assert read_corpus(saved("Ask Dr. Lee. Is she in?\n\n---\nYes")) == ("Ask Dr. Lee.", "Is she in?", "Yes")


def test_pronunciations_come_from_a_table_as_a_spreadsheet_saves_it(saved):
    table = saved("Family names\nWord;Phonemes\nZoë;z ow1 iy0\n", "names.csv", "cp1252")
    assert read_pronunciations(table) == (("zoe", "Z OW IY"),)


@pytest.mark.parametrize("rows", ["zoe,Z O", "zoe ann,Z OW", "zoe,Z OW\nZoe,Z OW IY"])
def test_a_bad_pronunciation_names_its_line(saved, rows):
    with pytest.raises(SaysoError, match=r"line [23]"):
        read_pronunciations(saved(f"word,phonemes\n{rows}\n", "names.csv"))
