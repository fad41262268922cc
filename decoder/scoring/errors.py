"""Error rates against the true text, pooled: all the edits over the whole length of the references."""

from collections.abc import Mapping, Sequence

import jiwer

from decoder.language.phonemes import Word
from decoder.language.pronounce import pronounce
from decoder.language.text import words


def word_error(truths: Sequence[str], decoded: Sequence[str]) -> float:
    return jiwer.wer([" ".join(words(text)) for text in truths], [" ".join(words(text)) for text in decoded])


def phoneme_error(
    truths: Sequence[str], decoded: Sequence[str], own: Mapping[str, Word] | None = None
) -> float:
    def spelled(text: str) -> str:
        return " ".join(phoneme for word in pronounce(text, own) for phoneme in word) if words(text) else ""

    return jiwer.wer(list(map(spelled, truths)), list(map(spelled, decoded)))
