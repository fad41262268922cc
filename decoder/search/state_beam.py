"""Beam search over hidden Markov states, for the linear model and for CTC."""

from collections.abc import Hashable

import numpy as np

from decoder.arrays import Floats
from decoder.language.lexicon import Lexicon
from decoder.models.model import Spelling
from decoder.models.states import NEVER, GraphBuilder
from decoder.search.beam import PARTS, Beam, Tokens, joined
from decoder.search.tree import Tree

MOST_TOKENS = 400
WIDTH = 25.0  # below the best score
WORD_END_WIDTH = 15.0
ENTRY = -1  # stands for whatever comes before a symbol


class StateTree(Tree):
    """The tree with each symbol's states. The last symbol, which is the root's, lies between words."""

    def __init__(self, lexicon: Lexicon, spelling: Spelling) -> None:
        super().__init__(lexicon, spelling.symbols, spelling.language_weight, spelling.word_bonus)
        chains = [*map(spelling.states, self.alphabet), spelling.between]
        self.resting_part = len(spelling.between) - 1
        # Part `ENTRY` is the last row: its moves enter the symbol, and its exit skips all of it.
        self.moves = np.full((len(chains), PARTS, PARTS - 1), NEVER)
        self.exits = np.full((len(chains), PARTS), NEVER)
        self.columns = np.zeros((len(chains), PARTS - 1), int)
        sounds: dict[Hashable, int] = {}
        for symbol, states in enumerate(chains):
            graph = GraphBuilder()
            for part, weight in graph.chain(states, [(ENTRY, 0.0)]):
                self.exits[symbol, part] = weight
            sources, targets, weights = graph.arcs()
            self.moves[symbol, sources, targets] = weights
            self.columns[symbol, : len(states)] = [sounds.setdefault(s.sound, len(sounds)) for s in states]
        self.score = spelling.scorer(list(sounds))


class StateBeam(Beam):
    tree: StateTree

    def __init__(self, tree: StateTree) -> None:
        super().__init__(tree, tree.resting_part)

    def _frames(self, embeddings: Floats) -> Floats:
        return self.tree.score(embeddings)

    def _step(self, frame: Floats) -> Tokens:
        tree, ends = self.tree, self._word_ends()
        tokens = joined(self._tokens, ends._replace(parts=np.full_like(ends.parts, ENTRY)))
        symbols = tree.symbols[tokens.nodes]
        moved = tokens.scores[:, None] + tree.moves[symbols, tokens.parts] + frame[tree.columns[symbols]]
        floor = moved.max() - WIDTH
        rows, parts = np.nonzero(moved > floor)
        within = Tokens(tokens.sentences[rows], tokens.nodes[rows], parts, moved[rows, parts])
        leaving = self._leaving(tokens, -WIDTH)
        owners, children, costs = tree.descend(leaving.nodes)
        scores = leaving.scores[owners] + costs + frame[tree.columns[tree.symbols[children], 0]]
        onward = Tokens(leaving.sentences[owners], children, np.zeros_like(children), scores)
        return joined(within, onward.take(np.flatnonzero(scores > floor))).best(MOST_TOKENS, floor)

    def _word_ends(self) -> Tokens:
        return self._ending_words(self._leaving(self._tokens, -WORD_END_WIDTH))

    def _leaving(self, tokens: Tokens, floor: float) -> Tokens:
        scores = tokens.scores + self.tree.exits[self.tree.symbols[tokens.nodes], tokens.parts]
        return tokens._replace(scores=scores).take(np.flatnonzero(scores > floor))
