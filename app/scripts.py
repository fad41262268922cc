"""The phrases and sentences that ship with Sayso, and what each is used for."""

from collections.abc import Iterable
from functools import cache

import resources
from app.formats.phrases import read_phrases
from decoder.language.text import words

UNSEEN_EVERY = 5


@cache
def care_phrases() -> tuple[str, ...]:
    return tuple(read_phrases(resources.CARE_PHRASES))


def calibration_sentences() -> tuple[str, ...]:
    return tuple(sentence for number, sentence in enumerate(_prompts()) if number % UNSEEN_EVERY)


def unseen_sentences() -> tuple[str, ...]:
    """For test blocks and the simulator's conversation: no calibration block prompts these."""
    return _prompts()[::UNSEEN_EVERY]


@cache
def prompt_words() -> tuple[str, ...]:
    return tuple(sorted({word for sentence in _prompts() for word in words(sentence)}))


def sayable(sentences: Iterable[str], vocabulary: Iterable[str]) -> tuple[str, ...]:
    known = set(vocabulary)
    return tuple(sentence for sentence in sentences if known.issuperset(words(sentence)))


@cache
def _prompts() -> tuple[str, ...]:
    return tuple(read_phrases(resources.PROMPTS))
