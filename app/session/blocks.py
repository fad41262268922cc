"""The kinds of block that an operator can run, and how they turn out."""

from __future__ import annotations

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

from app.signals import TrialType
from decoder.errors import SaysoError
from decoder.language.text import words
from decoder.settings import DecodeSettings

PREPARE_S = 1.5  # a prompt is shown for this long before its go cue
REACTION_S = 1.2
LETTER_S = 0.13
PACES = (0.2, 2.0)
MAX_TRIALS = 2000
MAX_REST_S = 600
SHORT_REST_S = 3.0
RUN, QUIET_TRIALS = 10, 2  # after each run of prompts come this many thoughts, and as many rests
FEWEST_KEYWORDS = 5  # in an inner-speech calibration: an unpractised keyword is often missed


class BlockKind(StrEnum):
    REST = "rest"
    CALIBRATION = "calibration"
    TEST = "test"
    CONVERSATION = "conversation"
    FOLLOW = "follow"  # the source's own cues
    INNER = "inner"  # calibration for decoding inner speech, which takes consent
    CHECK = "check"  # the daily check: a rest, then a few prompts
    ADAPTATION = "adaptation"  # its trials, if the signal has drifted


TEACHING = (BlockKind.CALIBRATION, BlockKind.INNER, BlockKind.ADAPTATION)
PROMPTING = (*TEACHING, BlockKind.CHECK, BlockKind.TEST)


class Turn(NamedTuple):
    """A trial that is yet to be cued. A `private` one is thought only to teach silence."""

    type: TrialType
    text: str | None
    duration_s: float
    private: bool = False


@dataclass(frozen=True)
class Block:
    """A block to run.

    Each of `prompts` is cued in turn; a `pace` of 0.5 gives twice the time for each. A rest block, and the
    rest that opens a check, lasts `rest_s`. Only tests, conversation and a source's cues can `speak`.
    """

    kind: BlockKind
    prompts: tuple[str, ...] = ()
    pace: float = 1.0
    rest_s: float = 30.0
    speak: bool = False

    def __post_init__(self) -> None:
        if self.kind in PROMPTING and not 0 < len(self.prompts) <= MAX_TRIALS:
            raise SaysoError(f"A block needs 1 to {MAX_TRIALS} prompts, but has {len(self.prompts)}.")
        if not PACES[0] <= self.pace <= PACES[1]:
            raise SaysoError(f"Expected a pace from {PACES[0]} to {PACES[1]}, but got {self.pace:g}.")
        if not 1 <= self.rest_s <= MAX_REST_S:
            raise SaysoError(f"Expected a rest of 1 to {MAX_REST_S} s, but got {self.rest_s:g} s.")

    @property
    def needs_model(self) -> bool:
        return self.kind in (BlockKind.TEST, BlockKind.CONVERSATION, BlockKind.CHECK, BlockKind.ADAPTATION)

    def turns(self, *, inner_model: bool = False, keyword: str = DecodeSettings.keyword) -> list[Turn]:
        """A block that is for the model in use asks for that model's kind of speech."""
        inner = self.kind is BlockKind.INNER or (inner_model and self.needs_model)
        speech = TrialType.INNER if inner else TrialType.ATTEMPTED
        rests = self.kind in (BlockKind.REST, BlockKind.CHECK)
        turns = [Turn(TrialType.REST, None, self.rest_s)] if rests else []
        for start in range(0, len(self.prompts) if self.kind in PROMPTING else 0, RUN):
            run = [
                Turn(speech, text, window_s(text, self.pace)) for text in self.prompts[start : start + RUN]
            ]
            turns += run
            if self.kind in TEACHING:
                quiet = run[: QUIET_TRIALS * len(run) // RUN]
                turns += [turn._replace(type=TrialType.INNER, private=True) for turn in quiet if not inner]
                turns += [Turn(TrialType.REST, None, SHORT_REST_S) for _ in quiet]
                if inner:
                    repeats = math.ceil(FEWEST_KEYWORDS / math.ceil(len(self.prompts) / RUN))
                    practice = Turn(speech, keyword, window_s(keyword, self.pace))
                    turns += [practice] * (repeats if self.kind is BlockKind.INNER else 1)
        return turns


class Outcome(StrEnum):
    RIGHT = "right"
    WRONG = "wrong"
    WITHHELD = "withheld"
    UNSCORED = "unscored"  # it was not decoded, or there is no prompt to compare with
    ABORTED = "aborted"


@dataclass(frozen=True)
class Tally:
    """How many of a block's trials, or of a conversation's utterances, had each outcome.

    In open vocabulary, `words` counts those prompted, and `word_errors` is for the best sentences,
    withheld or not. `reversals` are those of the wrong trials in which the meaning was turned round.
    """

    right: int = 0
    wrong: int = 0
    withheld: int = 0
    unscored: int = 0
    aborted: int = 0
    words: int = 0
    word_errors: int = 0
    reversals: int = 0

    def plus(self, **counts: int) -> Tally:
        return replace(self, **{name: getattr(self, name) + count for name, count in counts.items()})


def judge(prompt: str | None, decoded: str) -> Outcome:
    if not decoded:
        return Outcome.WITHHELD
    if prompt is None:
        return Outcome.UNSCORED
    return Outcome.RIGHT if words(prompt) == words(decoded) else Outcome.WRONG


def window_s(prompt: str, pace: float = 1.0) -> float:
    """How long the participant has to attempt a prompt."""
    return (REACTION_S + LETTER_S * sum(map(len, words(prompt)))) / pace


def draw_prompts(phrases: Sequence[str], trials: int, seed: int | None = None) -> tuple[str, ...]:
    """Prompts in random order, with no phrase repeated until all have been used."""
    if not phrases:
        raise SaysoError("There are no phrases to prompt with; choose a phrase list.")
    shuffler = random.Random(seed)
    prompts: list[str] = []
    while len(prompts) < trials:
        prompts += shuffler.sample(list(phrases), len(phrases))
    return tuple(prompts[:trials])
