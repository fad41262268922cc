"""Relating a word's dictionary phonemes to the symbols that a voice uses for it, whatever its accent."""

from collections.abc import Callable
from functools import cache
from itertools import pairwise

import numpy as np

from decoder.language.phonemes import TRAITS, Word

# Where an accent drops an R, the end of the vowel stands for it.
_SYMBOLS = """AA:ɑɒː AE:aæ AH:əɐʌ AO:ɔɒoː AW:aʊ AY:aɪ B:b CH:tʃ D:dɾ DH:ð EH:ɛe ER:ɜɚəːɹ EY:eɪ F:f G:ɡ HH:h
IH:ɪᵻ IY:iː JH:dʒ K:k L:l M:m N:n NG:ŋ OW:oəʊ OY:ɔɪ P:p R:ɹrəː S:s SH:ʃ T:tɾʔ TH:θ UH:ʊ UW:uː V:v W:w Y:j Z:z
ZH:ʒ"""  # noqa: RUF001
SYMBOLS = dict(pair.split(":") for pair in _SYMBOLS.split())
VOWEL_SYMBOLS = "".join(SYMBOLS[name] for name in SYMBOLS if "vowel" in TRAITS[name])
STRESS = "ˈˌ"
_KEY_WORDS = """AA:bot AE:bat AH:bud AO:bought AW:bout AY:bite EH:bet ER:bird EY:bait IH:bit IY:beat OW:boat
OY:void UH:book UW:boot"""
KEY_WORDS = dict(pair.split(":") for pair in _KEY_WORDS.split())  # each vowel between two plain consonants
WORST = 1.0  # a word that fits worse is another word to the voice, such as an abbreviation


@cache
def share(symbols: str, word: Word) -> list[slice] | None:
    """The run of symbols that belongs to each phoneme, or None if the two do not fit."""
    if len(symbols) < len(word):
        return None
    best = np.full((len(symbols) + 1, len(word) + 1), np.inf)
    best[0, 0] = 0
    for at, symbol in enumerate(symbols):
        stay = np.inf if symbol in STRESS else best[at, 1:]  # a stress mark opens its vowel
        best[at + 1, 1:] = np.minimum(stay, best[at, :-1]) + [_misfit(symbol, phoneme) for phoneme in word]
    if best[-1, -1] > WORST:
        return None
    starts = [len(symbols)]
    for at in reversed(range(len(symbols))):
        phoneme = len(word) + 1 - len(starts)
        if symbols[at] in STRESS or best[at, phoneme - 1] <= best[at, phoneme]:
            starts.insert(0, at)
    return [slice(start, stop) for start, stop in pairwise(starts)]


def respell(word: Word, symbols_of: Callable[[str], str]) -> str:
    """Phonemes in a voice's symbols, with its own accent's vowels and the stress on the first full one."""
    vowels = [at for at, phoneme in enumerate(word) if phoneme in KEY_WORDS]
    stressed = min(vowels, key=lambda at: word[at] in ("AH", "ER"), default=None)
    spelled = []
    for at, phoneme in enumerate(word):
        if phoneme not in KEY_WORDS:
            spelled.append(SYMBOLS[phoneme] if phoneme in ("CH", "JH") else SYMBOLS[phoneme][0])
        elif phoneme == "AH" and at != stressed:
            spelled.append("ə")
        else:
            spelled.append(symbols_of(KEY_WORDS[phoneme])[1:-1].lstrip("" if at == stressed else STRESS))
    return "".join(spelled)


def _misfit(symbol: str, phoneme: str) -> float:
    vowel = "vowel" in TRAITS[phoneme]
    if symbol in STRESS:
        return 0 if vowel else np.inf
    if symbol in SYMBOLS[phoneme]:
        return 0
    return 0.4 if vowel == (symbol in VOWEL_SYMBOLS) else 1
