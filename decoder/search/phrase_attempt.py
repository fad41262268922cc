"""The gate for a phrase list: what of an attempt may be shown, stored and spoken."""

import numpy as np

from decoder.events import Candidate, Event, Guess, Utterance
from decoder.language.text import words
from decoder.search.attempt import SETTLING_S, Attempt
from decoder.search.phrases import Match

CANDIDATES = 5
SHORTEST_SPEECH_S = 0.3  # before any of it is shown
LONGEST_GAP_S = 0.3  # of quiet, after which it need not look like rest yet


class PhraseAttempt(Attempt):
    def _follow(self, sample: int) -> list[Event]:
        rules, match = self.rules, self._search.match(complete=False)
        if self.cue is None:
            spoken_s, quiet_s = self._seconds()
            settled = quiet_s >= (SETTLING_S if match.at_rest else LONGEST_GAP_S)
            ended = match.said and settled and not rules.graph.begins_another[match.phrase]
            if ended and self._passes(match):
                self.over = True
                return [self._utterance(match, sample)]
            if spoken_s < SHORTEST_SPEECH_S or not self._intact or rules.confidence.listed(match.fit) < 0.5:
                return []
        heard = words(rules.graph.phrases[match.phrase])[: match.words]
        return [Guess(sample, " ".join(heard), self._candidates(match))]

    def _conclude(self, sample: int) -> list[Event]:
        return [self._utterance(self._search.match(complete=True), sample)]

    def _confidence(self, match: Match) -> float:
        return self.rules.confidence.of_phrase(match.scores, match.phrase, match.fit) if self._intact else 0.0

    def _passes(self, match: Match) -> bool:
        return self._intact and self._confidence(match) >= self.rules.settings.threshold

    def _candidates(self, match: Match) -> tuple[Candidate, ...]:
        shares = self.rules.confidence.shares(match.scores) * self.rules.confidence.listed(match.fit)
        ranked = np.argsort(-match.scores[:-1], kind="stable")[:CANDIDATES]
        return tuple(Candidate(self.rules.graph.phrases[index], float(shares[index])) for index in ranked)

    def _utterance(self, match: Match, sample: int) -> Utterance:
        (start, stop), confidence, passes = self._span(), self._confidence(match), self._passes(match)
        if not passes and self.cue is None:
            return Utterance(sample, start, stop, "", "", confidence, (), None)
        best = self.rules.graph.phrases[match.phrase]
        decoded = best if passes else ""
        return Utterance(sample, start, stop, best, decoded, confidence, self._candidates(match), self.cue)
