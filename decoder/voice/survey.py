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
from decoder.voice.units import Context, contexts

if TYPE_CHECKING:
    from decoder.voice.piper import Prior, Voice

PARTS = 6  # of a phoneme: the blank that leads into it, four quarters, and the blank that leads out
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
    spelled = voice.spell(sentence)
    prior = voice.prior(" ".join(spelled) + ".")
    edges = np.concatenate([[0], np.cumsum(prior.counts())])
    frames = prior.frames()
    features = frames[:, : voice.channels]
    if listen:
        heard = listen(voice.render(frames) * voice.gain, voice.rate_hz)
        features = heard[np.arange(len(frames)) * len(heard) // len(frames)]
    offset = 0
    for word, symbols in zip(map(pronounce_word, sentence), spelled, strict=True):
        for context, run in zip(contexts(word), share(symbols, word) or [], strict=False):
            first, last = prior.token(offset + run.start), prior.token(offset + run.stop - 1)
            states, lengths = _parts(prior, frames, edges, first, last)
            yield context, [states, lengths, features[edges[first] : edges[last + 2]].mean(axis=0)]
        offset += len(symbols) + 1


def _parts(prior: Prior, frames: Floats, edges: Ints, first: int, last: int) -> tuple[Floats, Floats]:
    core = frames[edges[first] : edges[last + 1]]
    quarters = np.repeat(core, PARTS - 2, axis=0).reshape(PARTS - 2, len(core), -1).mean(axis=1)
    states = np.vstack([prior.states[first - 1], quarters, prior.states[last + 1]])
    into, out = edges[first] - edges[first - 1], edges[last + 2] - edges[last + 1]
    return states, np.array([into, *[len(core) / len(quarters)] * len(quarters), out])
