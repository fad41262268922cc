"""How a voice says each phoneme between each pair of neighbours, found by having it read some text."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from decoder.arrays import Floats, Ints
from decoder.errors import SaysoError
from decoder.language.phonemes import PHONEMES
from decoder.language.pronounce import pronounce_word
from decoder.language.text import words
from decoder.voice.spelling import share
from decoder.voice.units import EDGE, Context, contexts

if TYPE_CHECKING:
    from decoder.voice.piper import Voice

QUARTERS = 4
PARTS = QUARTERS + 2  # of a phoneme; the last two are its dying away, and last only at the end of a word
Listen = Callable[[Floats, float], Floats]  # samples and their rate, to evenly spaced ``[time, features]``


@dataclass(frozen=True)
class Survey:
    """Means for each context that was met.

    `contexts` is ``[contexts, 3]``, `counts` how often each was met, `states` its priors as
    ``[contexts, PARTS, 2 * channels]``, `lengths` those parts' frames, and `features` what units are made of.
    """

    contexts: Ints
    counts: Ints
    states: Floats
    lengths: Floats
    features: Floats


def survey(voice: Voice, sentences: Sequence[str], listen: Listen | None = None) -> Survey:
    """The features are the prior's means or, with `listen`, what that hears in the voice's sound."""
    counts: dict[Context, int] = {}
    sums: dict[Context, list[Floats]] = {}
    for sentence in sentences:
        for context, measures in _read(voice, words(sentence), listen):
            counts[context] = counts.get(context, 0) + 1
            sums[context] = list(map(np.add, sums[context], measures)) if context in sums else measures
    if missing := set(PHONEMES) - {PHONEMES[phoneme] for _, phoneme, _ in counts}:
        raise SaysoError(f"Units need an English voice, but {voice.model.name} has no {min(missing)} sound.")
    states, lengths, features = (
        np.array([sums[context][kind] / count for context, count in counts.items()], dtype=np.float16)
        for kind in range(3)
    )
    return Survey(np.array(list(counts)), np.array(list(counts.values())), states, lengths, features)


def _read(voice: Voice, sentence: list[str], listen: Listen | None) -> Iterator[tuple[Context, list[Floats]]]:
    spelled = voice.spell(sentence, own=False)
    prior = voice.prior(" ".join(spelled) + ".")
    counts = prior.counts()
    edges = np.concatenate([[0], np.cumsum(counts)])
    frames = prior.frames()
    features = frames[:, : voice.channels]
    if listen:
        heard = listen(voice.render(frames) * voice.gain, voice.rate_hz)
        features = heard[np.arange(len(frames)) * len(heard) // len(frames)]
    offset = 0
    for word, symbols in zip(map(pronounce_word, sentence), spelled, strict=True):
        for context, run in zip(contexts(word), share(symbols, word) or [], strict=False):
            start, stop = voice.token(offset + run.start), voice.token(offset + run.stop)
            tokens = np.repeat(np.arange(start, stop), QUARTERS).reshape(QUARTERS, -1)
            weights = counts[tokens] / QUARTERS
            quarters = np.einsum("qt,qtc->qc", weights / weights.sum(axis=1)[:, None], prior.states[tokens])
            states = np.vstack([quarters, prior.states[stop : stop + 2]])
            lengths = np.concatenate([weights.sum(axis=1), counts[stop : stop + 2] * (context[2] == EDGE)])
            yield context, [states, lengths.astype(float), features[edges[start] : edges[stop]].mean(axis=0)]
        offset += len(symbols) + 1
