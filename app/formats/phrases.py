"""Phrase lists: a phrase a line, or a column of a table."""

import re
from collections.abc import Sequence
from pathlib import Path

from app.formats.table import SEPARATORS, find_table, split_lines
from app.formats.text import read_lines
from decoder.errors import SaysoError
from decoder.language.text import words

MAX_PHRASES = 20_000
MAX_CHARACTERS = 500
HEADINGS = ("phrase", "phrases", "text", "sentence", "sentences", "prompt", "prompts", "word", "words")
LIST_MARK = re.compile(r"^(\d+[.)]|[-*•])\s+")


def read_phrases(path: Path, most: int = MAX_PHRASES) -> list[str]:
    """The phrases in order, as written. Of several with the same words, the first is kept."""
    lines = read_lines(path)
    is_table = path.suffix.lower() in {".csv", ".tsv"} or any("\t" in line.strip() for line in lines)
    entries = _from_table(path, lines) if is_table else _from_list(lines)
    phrases: dict[tuple[str, ...], str] = {}
    for number, entry in entries:
        phrase = LIST_MARK.sub("", " ".join(entry.split()))
        if phrase.startswith("#") or not any(map(str.isalnum, phrase)):
            continue
        if len(phrase) > MAX_CHARACTERS:
            raise SaysoError(
                f"{path.name}, line {number}: {len(phrase)} characters is over the limit of "
                f"{MAX_CHARACTERS} for a phrase; put each phrase on its own line."
            )
        phrases.setdefault(tuple(words(phrase)), phrase)
        if len(phrases) > most:
            raise SaysoError(f"{path.name} is over the limit of {most:,} phrases.")
    if not phrases:
        raise SaysoError(f"{path.name} holds no phrases; expected one on each line.")
    return list(phrases.values())


def _from_list(lines: Sequence[str]) -> list[tuple[int, str]]:
    entries = [(number, _unquoted(line)) for number, line in enumerate(lines, start=1) if line.strip()]
    # "text" and "word" are not headings here: a vocabulary may well begin with them.
    has_heading = bool(entries) and entries[0][1].lower().rstrip(":") in {"phrase", "phrases"}
    return entries[has_heading:]


def _from_table(path: Path, lines: Sequence[str]) -> list[tuple[int, str]]:
    if table := find_table(path, lines, lambda columns: not set(columns).isdisjoint(HEADINGS)):
        column = next(name for name in HEADINGS if name in table.columns)
        if len(table.columns) == 1:  # a comma then belongs to the phrase
            return [(row.line, _unquoted(row.text(column) or "")) for row in table.rows]
        return [(row.line, row.text(column) or "") for row in table.rows]
    filled = [line for line in lines if line.strip()]
    separator = next((mark for mark in SEPARATORS if all(mark in line for line in filled)), None)
    if separator is None:
        return _from_list(lines)
    entries = []
    for number, cells in split_lines(path, lines, separator):
        worded = [cell for cell in cells if any(map(str.isalpha, cell))]
        if len(worded) > 1:
            raise SaysoError(f"{path.name} has several columns of text; head the one to use 'phrase'.")
        entries += [(number, cell) for cell in worded]
    return entries


def _unquoted(line: str) -> str:
    """Undo the quoting that a spreadsheet puts round a cell."""
    quoted = re.fullmatch(r'"((?:[^"]|"")*)"', line.strip())
    return quoted[1].replace('""', '"') if quoted else line.strip()
