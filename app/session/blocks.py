"""The kinds of block that an operator can run, and how they turn out."""

from __future__ import annotations

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from decoder.errors import SaysoError
from decoder.language.text import words

PREPARE_S = 1.5  # a prompt is shown for this long before its go cue
REACTION_S = 1.2
LETTER_S = 0.13
PACES = (0.2, 2.0)
MAX_TRIALS = 2000
MAX_REST_S = 600


class BlockKind(StrEnum):
    REST = "rest"
    CALIBRATION = "calibration"
    TEST = "test"
    CONVERSATION = "conversation"
    FOLLOW = "follow"  # the source's own cues


@dataclass(frozen=True)
class Block:
    """A block to run.

    Calibration and test blocks cue each of `prompts` in turn; a `pace` of 0.5 gives twice the time for
    each. A rest block lasts `rest_s`. Rest and calibration decode nothing, so are silent whatever `speak` is.
    """

    kind: BlockKind
    prompts: tuple[str, ...] = ()
    pace: float = 1.0
    rest_s: float = 30.0
    speak: bool = False

    def __post_init__(self) -> None:
        if self.kind in (BlockKind.CALIBRATION, BlockKind.TEST) and not 0 < len(self.prompts) <= MAX_TRIALS:
            raise SaysoError(f"A block needs 1 to {MAX_TRIALS} prompts, but has {len(self.prompts)}.")
        if not PACES[0] <= self.pace <= PACES[1]:
            raise SaysoError(f"Expected a pace from {PACES[0]} to {PACES[1]}, but got {self.pace:g}.")
        if not 1 <= self.rest_s <= MAX_REST_S:
            raise SaysoError(f"Expected a rest of 1 to {MAX_REST_S} s, but got {self.rest_s:g} s.")

    @property
    def needs_model(self) -> bool:
        return self.kind in (BlockKind.TEST, BlockKind.CONVERSATION)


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
    withheld or not.
    """

    right: int = 0
    wrong: int = 0
    withheld: int = 0
    unscored: int = 0
    aborted: int = 0
    words: int = 0
    word_errors: int = 0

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
