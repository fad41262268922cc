"""Files about language: vocabularies, text for the language model, and pronunciations."""

import re
from pathlib import Path

from app.formats.phrases import read_phrases
from app.formats.table import read_table
from app.formats.text import read_lines
from decoder.errors import SaysoError
from decoder.language.text import words
from decoder.repertoire import OwnWords, own_sounds

MAX_VOCABULARY = 200_000
SENTENCE_END = re.compile(r"(?<!\b[DM]r\.)(?<!\bMs\.)(?<!\bMrs\.)(?<=[.?!])\s+")


def read_vocabulary(path: Path) -> tuple[str, ...]:
    """Every word of a list laid out like a phrase list."""
    return tuple(dict.fromkeys(word for line in read_phrases(path, MAX_VOCABULARY) for word in words(line)))


def read_corpus(path: Path) -> tuple[str, ...]:
    """The sentences of any text, one or several on a line."""
    sentences = (part.strip() for line in read_lines(path) for part in SENTENCE_END.split(line))
    if corpus := tuple(sentence for sentence in sentences if any(map(str.isalnum, sentence))):
        return corpus
    raise SaysoError(f"{path.name} holds no text.")


def read_pronunciations(path: Path) -> OwnWords:
    """A table with the columns ``word`` and ``phonemes``."""
    table = read_table(path, ("word", "phonemes"))
    entries: dict[str, str] = {}
    for row in table.rows:
        spoken = words(row.text("word") or "")
        if len(spoken) != 1:
            raise table.error(row, f"expected one word, but found {row.cells.get('word', '')!r}")
        try:
            phonemes = " ".join(own_sounds(((spoken[0], row.text("phonemes") or ""),))[spoken[0]])
        except SaysoError as error:
            raise table.error(row, str(error).rstrip(".")) from error
        if entries.setdefault(spoken[0], phonemes) != phonemes:
            raise table.error(row, f"{spoken[0]!r} already has another pronunciation")
    return tuple(entries.items())
