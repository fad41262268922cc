"""The ways of decoding inner speech with an attempted-speech decoder, compared on held-out blocks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy import stats

from decoder.arrays import Floats
from decoder.errors import SaysoError
from decoder.example import Example
from decoder.models.linear import LinearNetwork
from decoder.repertoire import OwnWords
from decoder.scoring.separation import told_apart
from decoder.training import maps
from decoder.training.adapt_linear import learn_input_layer, refit_decoder
from decoder.training.examples import Progress
from decoder.training.held_out import try_on
from decoder.training.held_out_words import Transcript, held_out_vocabulary, transcribe
from decoder.training.linear import Recipe, fit_linear

SUPERVISED = {"learned": learn_input_layer, "whole decoder": refit_decoder}
REFERENCE = "attempted speech"  # the unchanged decoder on held-out attempts: the mark to reach
METHODS = ("none", *maps.GEOMETRIC, "shuffled", *SUPERVISED, REFERENCE)


@dataclass(frozen=True)
class Trials:
    """Either list may hold the rest that was recorded with it."""

    inner: list[Example]
    attempted: list[Example]


@dataclass(frozen=True)
class Fold:
    """`pairable` are the training attempts that are no held-out trial's partner."""

    training: Trials
    unseen: Trials
    pairable: list[Example]


@dataclass
class Tally:
    """One method's results. `refusal` says why it could not be fitted, on any of the blocks."""

    ranks: list[float] = field(default_factory=list)
    choices: list[int] = field(default_factory=list)
    transcripts: list[Transcript] = field(default_factory=list)
    told_apart: list[float] = field(default_factory=list)
    inner_means: list[Floats] = field(default_factory=list)  # of each held-out trial, once mapped
    refusal: str | None = None


def spoken(examples: Sequence[Example]) -> list[Example]:
    return [example for example in examples if example.pronunciation]


def runs(examples: Sequence[Example], count: int) -> list[list[Example]]:
    """Stretches with equal numbers of spoken trials. Rest stays with its neighbours in time."""
    blocks: list[list[Example]] = [[] for _ in range(count)]
    total, seen = len(spoken(examples)), 0
    for example in examples:
        blocks[min(seen * count // total, count - 1)].append(example)
        seen += bool(example.pronunciation)
    return blocks


def folds(inner_blocks: Sequence[list[Example]], attempted: list[Example]) -> Iterator[Fold]:
    """Each block of inner trials is held out in turn, with the run of attempts in the same place."""
    inner = [example for block in inner_blocks for example in block]
    pairs = maps.partners(inner, attempted)
    for block, attempts in zip(inner_blocks, runs(attempted, len(inner_blocks)), strict=True):
        held = {*block, *attempts}
        training = Trials([e for e in inner if e not in held], [e for e in attempted if e not in held])
        taken = {said for thought, said in pairs if thought in held}
        yield Fold(
            training,
            Trials(spoken(block), spoken(attempts)),
            [e for e in training.attempted if e not in taken],
        )


class Comparison:
    """Every trial is ranked. Up to `transcribed` of them, shared among the blocks, are also transcribed."""

    def __init__(
        self, all_folds: Sequence[Fold], recipe: Recipe, transcribed: int, own: OwnWords = ()
    ) -> None:
        self._folds, self._recipe, self._own = all_folds, recipe, own
        self._transcribed = [
            len(range(first, transcribed, len(all_folds))) for first in range(len(all_folds))
        ]
        texts = (e.text for fold in all_folds for e in (*fold.unseen.inner, *fold.unseen.attempted))
        self._prompts = list(dict.fromkeys(texts))
        self.vocabulary = held_out_vocabulary(self._prompts)

    def run(self, progress: Progress) -> dict[str, Tally]:
        tallies = {method: Tally() for method in METHODS}
        for number, fold in enumerate(self._folds):
            base = fit_linear(fold.training.attempted, self._recipe)
            for done, (method, tally) in enumerate(tallies.items()):
                progress(f"Block {number + 1}: {method}", (number + done / len(METHODS)) / len(self._folds))
                if tally.refusal:
                    continue
                try:
                    network = self._fit(method, base, fold, tally)
                except SaysoError as error:  # figures from only some of the blocks could not be compared
                    tallies[method] = Tally(refusal=str(error))
                    continue
                unseen = fold.unseen.attempted if method == REFERENCE else fold.unseen.inner
                self._test(network, unseen, self._transcribed[number], tally)
        return tallies

    def _fit(self, method: str, base: LinearNetwork, fold: Fold, tally: Tally) -> LinearNetwork:
        if method == REFERENCE:
            return base
        if method in SUPERVISED:
            return SUPERVISED[method](base, fold.training.inner, self._recipe)
        weights, bias = _geometric(method, fold)
        training, unseen = (
            (
                [e.features @ weights + bias for e in spoken(trials.inner)],
                [e.features for e in spoken(trials.attempted)],
            )
            for trials in (fold.training, fold.unseen)
        )
        tally.told_apart.append(told_apart(training, unseen))
        tally.inner_means += [trial.mean(axis=0) for trial in unseen[0]]
        return base.behind(weights, bias)

    def _test(self, network: LinearNetwork, unseen: list[Example], transcribed: int, tally: Tally) -> None:
        for outcome in try_on(network, unseen, self._prompts, self._own):
            scores = outcome.listed.scores[:-1]  # silence is not one of the sentences
            tally.ranks.append(float(stats.rankdata(-scores)[outcome.truth]))
            tally.choices.append(len(scores))
        if some := unseen[:transcribed]:
            tally.transcripts += transcribe(network, some, self.vocabulary, (), self._own)


def _geometric(method: str, fold: Fold) -> maps.Map:
    inner = fold.training.inner
    if method == "none":
        features = inner[0].features.shape[1]
        return np.eye(features, dtype=np.float32), np.zeros(features, np.float32)
    fit = {**maps.GEOMETRIC, "shuffled": maps.shuffled}[method]
    return fit(inner, fold.pairable if method in ("paired", "shuffled") else fold.training.attempted)
