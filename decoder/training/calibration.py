"""From examples to a model whose accuracy and confidence have been measured."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from decoder.errors import SaysoError
from decoder.models.model import Card, Model, Network, pooled
from decoder.models.neural.architecture import architecture_for
from decoder.montage import Montage, Signal
from decoder.training.examples import Example, Progress, within
from decoder.training.held_out import Outcome, fit_confidence, try_on
from decoder.training.held_out_words import (
    Transcript,
    fit_word_confidence,
    held_out_vocabulary,
    transcribe,
    word_error_rate,
)
from decoder.training.linear import RECIPES, fit_linear
from decoder.training.plan import Plan

if TYPE_CHECKING:
    from decoder.voice.units import UnitInventory

FEWEST_TRIALS = 8
FOLDS = 5
ENOUGH_UNSEEN = 150
ENOUGH_TRANSCRIBED = 40
VALIDATION_SHARE, MOST_VALIDATION = 0.08, 200
TESTING_S_PER_TRIAL = 0.3  # kept back from a network's time limit


def pool_for(plan: Plan, signal: Signal) -> int:
    """How many frames the examples should be pooled over."""
    if plan.decoder == "linear":
        return RECIPES[signal].pool
    return architecture_for(str(plan.decoder), plan.size, signal).pool


class Calibration:
    """Its `plan` names a decoder. Unseen trials are runs, as neighbours in time would flatter it."""

    def __init__(
        self, examples: Sequence[Example], montage: Montage, plan: Plan, participant: str | None
    ) -> None:
        self._examples, self._montage, self._plan, self._participant = examples, montage, plan, participant
        self._spoken = [example for example in examples if example.pronunciation]
        if len(self._spoken) < FEWEST_TRIALS:
            raise SaysoError(
                f"Calibration needs at least {FEWEST_TRIALS} attempted trials with text and unbroken signal, "
                f"but there are {len(self._spoken)}."
            )
        self._prompts = list(dict.fromkeys(example.text for example in self._spoken))
        self._corpus = tuple(dict.fromkeys([*plan.corpus, *self._prompts]))
        self._vocabulary = held_out_vocabulary(self._prompts)
        self._outcomes: list[Outcome] = []
        self._transcripts: list[Transcript] = []

    def linear(self, progress: Progress) -> Model:
        """Cheap enough to be tested fold by fold, and then fitted to every trial."""
        recipe, folds = RECIPES[self._montage.signal], np.array_split(np.arange(len(self._spoken)), FOLDS)
        folds = folds[-int(np.ceil(ENOUGH_UNSEEN / len(folds[0]))) :]
        for done, fold in enumerate(folds):
            progress("Testing on unseen trials", done / (len(folds) + 1))
            unseen = self._spoken[fold[0] : fold[-1] + 1]
            self._test(fit_linear(self._without(unseen), recipe), unseen, ENOUGH_TRANSCRIBED)
        progress("Learning from all trials", len(folds) / (len(folds) + 1))
        return self._model(fit_linear(self._examples, recipe))

    def neural(
        self, inventory: UnitInventory | None, deadline_s: float, checkpoint: Path | None, progress: Progress
    ) -> Model:
        """The last trials are kept back to stop the training, and to test it."""
        from decoder.training.neural import fit_neural

        plan, recipe = self._plan, RECIPES[self._montage.signal]
        shape = architecture_for(str(plan.decoder), plan.size, self._montage.signal)
        unseen = self._spoken[-min(MOST_VALIDATION, max(2, round(VALIDATION_SHARE * len(self._spoken)))) :]
        training = self._without(unseen)
        progress("Aligning the prompts", 0.0)
        coarse = [replace(e, features=pooled(e.features, recipe.pool // shape.pool)) for e in training]
        teacher = fit_linear(coarse, recipe)
        del coarse
        deadline_s -= TESTING_S_PER_TRIAL * len(unseen)
        network = fit_neural(
            training,
            unseen,
            teacher,
            shape,
            inventory,
            plan,
            deadline_s,
            checkpoint,
            within(progress, 0.03, 0.97),
        )
        progress("Testing on unseen trials", 0.97)
        self._test(network, unseen, len(unseen))
        return self._model(network)

    def _without(self, unseen: Sequence[Example]) -> list[Example]:
        left_out = set(unseen)
        return [example for example in self._examples if example not in left_out]

    def _test(self, network: Network, unseen: Sequence[Example], most_transcribed: int) -> None:
        own = self._plan.pronunciations
        self._outcomes += try_on(network, unseen, self._prompts, own)
        if fresh := unseen[: most_transcribed - len(self._transcripts)]:
            self._transcripts += transcribe(network, fresh, self._vocabulary, self._corpus, own)

    def _model(self, network: Network) -> Model:
        accuracy = float(np.mean([outcome.right for outcome in self._outcomes]))
        card = Card(
            created=datetime.now(UTC).isoformat(timespec="seconds"),
            participant=self._participant,
            decoder=str(self._plan.decoder),
            trials=len(self._spoken),
            held_out_accuracy=accuracy if len(self._prompts) > 1 else None,
            held_out_wer=word_error_rate(self._transcripts),
            held_out_vocabulary=len(self._vocabulary),
        )
        confidence = fit_word_confidence(fit_confidence(self._outcomes), self._transcripts)
        return Model(self._montage, network, confidence, card, self._corpus)
