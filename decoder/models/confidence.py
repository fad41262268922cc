"""From the search's raw scores to the probability that the best phrase is what was attempted."""

from dataclasses import dataclass

import numpy as np

from decoder.arrays import Floats


@dataclass(frozen=True)
class Confidence:
    """Two questions, each answered with weights fitted on unseen trials.

    Which phrase is it? `sharpness` scales the phrases' scores before they are normalised.
    Is it on the list at all? `fit_weights` are a logistic regression on how the phrase compares with
    a free run of phonemes (see `Match.fit`).

    With an open vocabulary, `word_sharpness` scales the beam's scores, and `word_ceiling` is how often a
    word with no rival in the beam is right.
    """

    sharpness: float = 0.5
    fit_weights: tuple[float, ...] = (3.0, -1.0, 0.5)
    word_sharpness: float = 0.7
    word_ceiling: float = 0.99
    least_vigour: float = 0.0  # evidence against silence in each frame, below which it may be inner speech

    def of_word(self, share: float) -> float:
        return self.word_ceiling * share

    def of_phrase(self, scores: Floats, phrase: int, fit: Floats) -> float:
        return float(self.shares(scores)[phrase]) * self.listed(fit)

    def shares(self, scores: Floats) -> Floats:
        odds = np.exp(self.sharpness * (scores - scores.max()))
        shares: Floats = odds / odds.sum()
        return shares

    def listed(self, fit: Floats) -> float:
        return float(0.5 + 0.5 * np.tanh(0.5 * fit @ self.fit_weights))
