"""The ARPAbet phonemes, described as on the chart of the International Phonetic Association.

Sounds that share a trait are made alike, so what is learned from one carries over to the others.
"""

_CONSONANTS = {
    "P": "bilabial plosive",
    "B": "bilabial plosive voiced",
    "M": "bilabial nasal voiced",
    "F": "labiodental fricative",
    "V": "labiodental fricative voiced",
    "TH": "dental fricative",
    "DH": "dental fricative voiced",
    "T": "alveolar plosive",
    "D": "alveolar plosive voiced",
    "N": "alveolar nasal voiced",
    "S": "alveolar fricative sibilant",
    "Z": "alveolar fricative sibilant voiced",
    "L": "alveolar approximant voiced",
    "R": "postalveolar approximant voiced rhotic",
    "SH": "postalveolar fricative sibilant",
    "ZH": "postalveolar fricative sibilant voiced",
    "CH": "postalveolar plosive fricative sibilant",
    "JH": "postalveolar plosive fricative sibilant voiced",
    "Y": "approximant voiced close front",
    "W": "approximant voiced close back rounded",
    "K": "velar plosive",
    "G": "velar plosive voiced",
    "NG": "velar nasal voiced",
    "HH": "fricative",
}
_VOWELS = {
    "IY": "close front long",
    "IH": "close front",
    "EY": "mid front long diphthong",
    "EH": "mid front",
    "AE": "open front",
    "AH": "mid",
    "ER": "mid rhotic",
    "AA": "open back long",
    "AO": "open back rounded long",
    "OW": "mid back rounded long diphthong",
    "UH": "close back rounded",
    "UW": "close back rounded long",
    "AY": "open front long diphthong",
    "AW": "open rounded long diphthong",
    "OY": "mid back front rounded long diphthong",
}

TRAITS = {name: frozenset(traits.split()) for name, traits in _CONSONANTS.items()} | {
    name: frozenset([*traits.split(), "vowel", "voiced"]) for name, traits in _VOWELS.items()
}
PHONEMES = tuple(sorted(TRAITS))

Word = tuple[str, ...]
Pronunciation = tuple[Word, ...]
