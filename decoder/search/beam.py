"""What the beam searches over a vocabulary have in common."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from decoder.arrays import Floats, Ints, Mask
from decoder.models.states import NEVER
from decoder.search.tree import ROOT, Sentence, Sentences, Tree

PARTS = 4  # more than any symbol has states


class Tokens(NamedTuple):
    """Hypotheses, a column each: the finished words, the place in the next, and the state within that."""

    sentences: Ints
    nodes: Ints
    parts: Ints
    scores: Floats

    def take(self, which: Ints | Mask) -> Tokens:
        return Tokens(self.sentences[which], self.nodes[which], self.parts[which], self.scores[which])

    def best(self, count: int, floor: float, merge: np.ufunc = np.maximum) -> Tokens:
        """The best `count` above `floor`, best first, after those in the same place have been merged."""
        near = self.take(np.flatnonzero(self.scores > floor))
        places = (near.sentences << 32) + near.nodes * PARTS + near.parts
        order = np.argsort(places, kind="stable")
        firsts = np.flatnonzero(np.diff(places[order], prepend=-1))
        merged = near.take(order[firsts])._replace(scores=merge.reduceat(near.scores[order], firsts))
        return merged.take(np.argsort(-merged.scores, kind="stable")[:count])


def joined(*groups: Tokens) -> Tokens:
    return Tokens(*map(np.concatenate, zip(*groups, strict=True)))


class Hypothesis(NamedTuple):
    words: Sentence
    node: int  # in the word after those
    score: float


class Beam(ABC):
    """The search of one utterance. Sentences are never merged, so that every word's rivals stay in sight."""

    def __init__(self, tree: Tree, part: int = 0) -> None:
        self.tree = tree
        self._sentences = Sentences(tree)
        self._tokens = Tokens(np.array([0]), np.array([ROOT]), np.array([part]), np.array([0.0]))

    def advance(self, embeddings: Floats) -> None:
        for frame in self._frames(embeddings):
            tokens = self._step(frame)
            self._tokens = tokens._replace(scores=tokens.scores - tokens.scores[0])

    def hypotheses(self, *, complete: bool) -> list[Hypothesis]:
        """Best first. If `complete`, they are scored as whole sentences."""
        tokens = self._tokens
        if complete:
            tokens = joined(tokens, self._word_ends())
            tokens = tokens._replace(scores=tokens.scores + self._sentences.closing(*tokens[:2]))
            tokens = (
                tokens.best(len(tokens.scores), NEVER / 2)
                if tokens.scores.max() > NEVER / 2
                else self._tokens
            )
        columns = (tokens.sentences.tolist(), tokens.nodes.tolist(), tokens.scores.tolist())
        return [
            Hypothesis(self._sentences.words[s], node, score) for s, node, score in zip(*columns, strict=True)
        ]

    def keep(self, prefix: Sentence) -> None:
        """Drop every hypothesis that does not start with these words."""
        words = (self._sentences.words[sentence] for sentence in self._tokens.sentences.tolist())
        self._tokens = self._tokens.take(np.array([begun[: len(prefix)] == prefix for begun in words]))

    def _ending_words(self, tokens: Tokens) -> Tokens:
        """`tokens` as they would be if their words ended now."""
        owners, sentences, costs = self._sentences.end_words(tokens.sentences, tokens.nodes)
        return Tokens(
            sentences, np.full_like(owners, ROOT), np.zeros_like(owners), tokens.scores[owners] + costs
        )

    def _word_ends(self) -> Tokens:
        return self._ending_words(self._tokens)

    @abstractmethod
    def _frames(self, embeddings: Floats) -> Floats:
        """What `_step` needs of each embedding."""

    @abstractmethod
    def _step(self, frame: Floats) -> Tokens:
        """The tokens after one more frame, best first."""
