"""Follows every phrase of a list through the signal at once, by Viterbi token passing."""

from dataclasses import dataclass

import numpy as np

from decoder.arrays import Floats, Ints, Mask
from decoder.compiled import compiled
from decoder.models.states import NEVER, Arcs
from decoder.search.phrase_graph import PhraseGraph

# What a token carries. LEAD is the most that its path has led the free run by, and SETBACK the most
# that it has lost to it in one stretch: a wrong word shows there, however well the others fit.
SCORE, BEGAN, LAST_SOUND, LEAD, SETBACK = range(5)


@dataclass(frozen=True)
class Match:
    """How the phrases fit so far. `scores` ends with that of silence; the rest is about the best phrase."""

    scores: Floats
    phrase: int
    words: int  # that have been begun
    said: bool  # to its end
    at_rest: bool  # after that, and past the short gap that would lead to another word
    fit: Floats  # a constant, the worst setback to the free run, and the lead over it


@dataclass(frozen=True)
class Activity:
    """Speech on the best path, listed or not, in frames since the search began."""

    began: int
    ended: int
    evidence: float  # against silence

    @property
    def vigour(self) -> float:
        return self.evidence / max(1, self.ended - self.began)


class PhraseSearch:
    def __init__(self, graph: PhraseGraph) -> None:
        self.graph = graph
        self.frames = 0
        self._tokens: Floats = np.zeros((len(graph.columns), 5))
        self._tokens[1:, SCORE] = NEVER

    def advance(self, embeddings: Floats) -> None:
        graph = self.graph
        scores = graph.score(embeddings)
        self._tokens = _pass_tokens(
            self._tokens, scores, self.frames, graph.arcs, graph.columns, graph.quiet, graph.bounds[0]
        )
        self.frames += len(embeddings)

    def activity(self) -> Activity:
        best = self._tokens[self._tokens[:, SCORE].argmax()]
        return Activity(int(best[BEGAN]), int(best[LAST_SOUND]), best[SCORE])

    def articulation(self) -> float:
        """By how much a run of phonemes fits better than any one posture, held."""
        scores, graph = self._tokens[:, SCORE], self.graph
        return float(scores[: graph.held_from].max() - scores[graph.held_from : graph.bounds[0]].max())

    def match(self, *, complete: bool, without: int | None = None) -> Match:
        """Rank the phrases, as finished if `complete`. Leaving one out shows how unlisted speech looks."""
        graph, state_scores = self.graph, self._tokens[:, SCORE]
        firsts, lasts = graph.complete_from if complete else graph.bounds[:-1], graph.bounds[1:]
        spans = np.column_stack([firsts, lasts]).ravel()[:-1]
        scores = np.append(np.maximum.reduceat(state_scores, spans)[::2], 0.0)
        if without is not None:
            scores[without] = NEVER
        phrase = int(scores[:-1].argmax())
        state = firsts[phrase] + state_scores[firsts[phrase] : lasts[phrase]].argmax()
        token = self._tokens[state]
        lead = token[SCORE] - state_scores[: graph.bounds[0]].max()
        fit = np.array([1.0, np.sqrt(token[SETBACK]), np.sign(lead) * np.sqrt(abs(lead))]).clip(-30, 30)
        said, at_rest = state > graph.complete_from[phrase], state == lasts[phrase] - 1
        return Match(scores, phrase, int(graph.words_begun[state]), said, at_rest, fit)


@compiled
def _pass_tokens(
    tokens: Floats, scores: Floats, first_frame: int, arcs: Arcs, columns: Ints, quiet: Mask, free_states: int
) -> Floats:
    """Scores are kept relative to unbroken rest, so they stay small however long the silence."""
    moved = np.empty_like(tokens)
    winners = np.zeros(len(tokens), np.int64)
    for t in range(len(scores)):
        for state in range(len(tokens)):
            moved[state, SCORE] = 2 * NEVER
        for arc in range(len(arcs.sources)):
            score = tokens[arcs.sources[arc], SCORE] + arcs.weights[arc]
            if score > moved[arcs.targets[arc], SCORE]:
                moved[arcs.targets[arc], SCORE] = score
                winners[arcs.targets[arc]] = arcs.sources[arc]
        free = NEVER
        for state in range(len(tokens)):
            token, source = moved[state], tokens[winners[state]]
            token[SCORE] += scores[t, columns[state]] - scores[t, columns[0]]
            if state < free_states:
                free = max(free, token[SCORE])
            token[BEGAN] = first_frame + t if winners[state] == 0 else source[BEGAN]
            token[LAST_SOUND] = source[LAST_SOUND] if quiet[state] else first_frame + t + 1
            token[LEAD] = max(source[LEAD], token[SCORE] - free)
            token[SETBACK] = max(source[SETBACK], token[LEAD] - (token[SCORE] - free))
        tokens, moved = moved, tokens
    return tokens


def warm_up() -> None:
    state = np.zeros(1, np.int64)
    arcs = Arcs(state, state, np.zeros(1))
    _pass_tokens(np.zeros((1, 5)), np.zeros((1, 1), np.float32), 0, arcs, state, np.ones(1, bool), 1)
