"""Choosing the sentences that teach a decoder the most about a participant's sounds."""

from collections.abc import Mapping, Sequence
from itertools import cycle, islice, pairwise

import numpy as np

from decoder.errors import SaysoError
from decoder.language.pronounce import dictionary, pronounce_word
from decoder.language.text import words

MIN_WORDS, MAX_WORDS = 2, 12  # what can be read at a glance and attempted in one go
PAUSE_PHONEMES = 10  # the wait round a trial takes about as long as this many phonemes
JITTER = 0.25  # how far a seed moves each sentence's worth, as a fraction

Sound = tuple[str, ...]  # a phoneme, or two that follow each other


def choose_prompts(
    sentences: Sequence[str], count: int, seed: int | None = None, doubts: Mapping[str, float] | None = None
) -> list[str]:
    """Up to `count` of the usable `sentences`, the most useful first, in case a block stops early.

    Each pick adds the most for the time that it takes: a phoneme or a pair of them is worth 1 when it is new,
    and 1 / (n + 1)² once n prompts hold it. Each `seed` gives another set; with none, the order is fixed.
    `doubts` multiply the worth of each phoneme, and of its pairs.
    """
    from scipy.sparse import csr_array

    usable = usable_prompts(sentences)
    columns: dict[Sound, int] = {}
    phonemes = [_phonemes(sentence) for sentence in usable]
    cells = [
        (row, columns.setdefault(sound, len(columns)))
        for row, spoken in enumerate(phonemes)
        for sound in _sounds(spoken)
    ]
    holds = csr_array((np.ones(len(cells)), np.transpose(cells)))  # [sentences, sounds]
    weights = 1 / (np.array([len(spoken) for spoken in phonemes]) + PAUSE_PHONEMES)
    if seed is not None:
        weights *= np.random.default_rng(seed).uniform(1 - JITTER, 1 + JITTER, len(usable))
    worth = np.array([np.mean([doubts[name] for name in sound]) if doubts else 1.0 for sound in columns])
    seen = np.zeros(len(columns))
    chosen = []
    for _ in range(min(count, len(usable))):
        best = int(np.argmax(weights * (holds @ (worth * (seen + 1) ** -2))))
        seen[holds.indices[holds.indptr[best] : holds.indptr[best + 1]]] += 1
        weights[best] = 0
        chosen.append(usable[best])
    return chosen


def least_sure_prompts(sentences: Sequence[str], doubts: Mapping[str, float], count: int) -> list[str]:
    """Exactly `count` prompts for the sounds that a model doubts most; a short list is gone through again."""
    try:
        chosen = choose_prompts(sentences, count, doubts=doubts)
    except SaysoError:  # single words, or names: there is little to choose among
        chosen = list(sentences)
    return list(islice(cycle(chosen), count))


def usable_prompts(sentences: Sequence[str]) -> list[str]:
    """Those of a good length, once each, in dictionary words: a guessed sound would mislabel the signal."""
    known = dictionary()
    usable: dict[tuple[str, ...], str] = {}
    for sentence in sentences:
        spoken = tuple(words(sentence))
        if MIN_WORDS <= len(spoken) <= MAX_WORDS and all(word in known for word in spoken):
            usable.setdefault(spoken, sentence)
    if not usable:
        raise SaysoError(
            f"No sentence can be a prompt; expected {MIN_WORDS} to {MAX_WORDS} words on a line, "
            "all in the English dictionary."
        )
    return list(usable.values())


def coverage(prompts: Sequence[str]) -> tuple[int, int]:
    """How many different phonemes, and pairs of phonemes, the prompts hold."""
    sounds = {sound for prompt in prompts for sound in _sounds(_phonemes(prompt))}
    singles = sum(len(sound) == 1 for sound in sounds)
    return singles, len(sounds) - singles


def _phonemes(sentence: str) -> list[str]:
    return [phoneme for word in words(sentence) for phoneme in pronounce_word(word)]


def _sounds(phonemes: list[str]) -> list[Sound]:
    return sorted({*zip(phonemes), *pairwise(phonemes)})
