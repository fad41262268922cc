"""When an utterance starts and ends, and the gate: what of it may be shown, stored and spoken."""

from dataclasses import dataclass

import numpy as np

from decoder.arrays import Floats
from decoder.events import Candidate, Cue, Event, Guess, Utterance
from decoder.features.timing import STEP_S
from decoder.language.text import words
from decoder.models.confidence import Confidence
from decoder.search.phrase_graph import PhraseGraph
from decoder.search.phrases import Match, PhraseSearch
from decoder.settings import DecodeSettings

CANDIDATES = 5
ONSET_EVIDENCE = 12.0  # log odds against silence at which an utterance has begun
SHORTEST_SPEECH_S = 0.3  # before any of it is shown
SETTLING_S = 0.22  # of quiet after a phrase that cannot go on
LONGEST_GAP_S = 0.3  # of quiet, after which it need not look like rest yet
LONGEST_UTTERANCE_S = 60.0


@dataclass(frozen=True)
class Frames:
    """A step's embeddings. They describe the signal from `start` on, and were known at `sample`."""

    embeddings: Floats
    start: float
    sample: int
    intact: bool


@dataclass(frozen=True)
class Rules:
    graph: PhraseGraph
    confidence: Confidence
    settings: DecodeSettings
    frame_s: float
    frame_samples: float


class Attempt:
    """The state of one utterance: a cued trial, or whatever comes next in conversation."""

    def __init__(self, rules: Rules, cue: Cue | None = None) -> None:
        self.rules, self.cue = rules, cue
        self.under_way = False
        self._search = PhraseSearch(rules.graph)
        self._start = float(cue.start if cue else 0)
        self._intact = True

    def hear(self, frames: Frames) -> Event | None:
        """A running guess, the finished utterance, or nothing."""
        if self.cue is not None:
            return self._hear_trial(frames, self.cue)
        self._advance(frames, slice(None))
        activity, rules = self._search.activity(), self.rules
        quiet_s = (self._search.frames - activity.ended) * rules.frame_s
        spoken_s = (activity.ended - activity.began) * rules.frame_s
        self.under_way = activity.evidence > ONSET_EVIDENCE
        if not self.under_way:
            if activity.evidence <= 0 or quiet_s >= SETTLING_S:
                self._forget_stirring(activity.evidence > 0)
            return None
        if quiet_s >= rules.settings.pause_s or spoken_s > LONGEST_UTTERANCE_S:
            return self.finish(frames.sample)
        match = self._search.match(complete=False)
        settled = quiet_s >= (SETTLING_S if match.at_rest else LONGEST_GAP_S)
        ended = match.said and settled and not rules.graph.begins_another[match.phrase]
        if ended and self._confidence(match) >= rules.settings.threshold:
            return self._utterance(match, frames.sample)
        if spoken_s >= SHORTEST_SPEECH_S and self._intact and rules.confidence.listed(match.fit) >= 0.5:
            return self._guess(match, frames.sample)
        return None

    def finish(self, sample: int) -> Utterance:
        if self.cue and (self.cue.stop - sample) / self.rules.frame_samples * self.rules.frame_s > STEP_S:
            self._intact = False  # the signal ended in mid-trial
        return self._utterance(self._search.match(complete=True), sample)

    def _hear_trial(self, frames: Frames, cue: Cue) -> Event | None:
        first, last = (round((at - frames.start) / self.rules.frame_samples) for at in (cue.start, cue.stop))
        if first >= len(frames.embeddings):
            return None
        self.under_way = True
        if last > 0:
            self._advance(frames, slice(max(first, 0), last))
        if last <= len(frames.embeddings):
            return self.finish(frames.sample)
        if self._search.activity().evidence > ONSET_EVIDENCE:
            return self._guess(self._search.match(complete=False), frames.sample)
        return None

    def _advance(self, frames: Frames, part: slice) -> None:
        if not self._search.frames:
            self._start = frames.start + (part.start or 0) * self.rules.frame_samples
        # Files are padded out with a frozen value, which is no gap in a trial that is already over.
        self._intact &= frames.intact or (self.cue is not None and frames.sample > self.cue.stop)
        self._search.advance(frames.embeddings[part])

    def _forget_stirring(self, stirred: bool) -> None:
        """A twitch too faint to be speech must not become the start of the next utterance."""
        if stirred:
            self._search = PhraseSearch(self.rules.graph)
        self._intact = True

    def _confidence(self, match: Match) -> float:
        confidence = self.rules.confidence
        return (
            float(confidence.shares(match.scores)[match.phrase]) * confidence.listed(match.fit) * self._intact
        )

    def _candidates(self, match: Match) -> tuple[Candidate, ...]:
        shares = self.rules.confidence.shares(match.scores) * self.rules.confidence.listed(match.fit)
        ranked = np.argsort(-match.scores[:-1], kind="stable")[:CANDIDATES]
        return tuple(Candidate(self.rules.graph.phrases[index], float(shares[index])) for index in ranked)

    def _guess(self, match: Match, sample: int) -> Guess:
        heard = words(self.rules.graph.phrases[match.phrase])[: match.words]
        return Guess(sample, " ".join(heard), self._candidates(match))

    def _utterance(self, match: Match, sample: int) -> Utterance:
        activity, confidence = self._search.activity(), self._confidence(match)
        frames = (activity.began, activity.ended) if activity.evidence > 0 else (0, self._search.frames)
        start, stop = (max(0, round(self._start + frame * self.rules.frame_samples)) for frame in frames)
        best = self.rules.graph.phrases[match.phrase]
        accepted = self._intact and confidence >= self.rules.settings.threshold
        if not accepted and self.cue is None:
            return Utterance(sample, start, stop, "", "", confidence, (), None)
        decoded = best if accepted else ""
        return Utterance(sample, start, stop, best, decoded, confidence, self._candidates(match), self.cue)
