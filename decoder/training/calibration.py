"""From examples to a model whose accuracy and confidence have been measured."""

from collections.abc import Sequence
from datetime import UTC, datetime

import numpy as np

from decoder.errors import SaysoError
from decoder.models.model import Card, Model
from decoder.montage import Montage
from decoder.training.examples import Example, Progress
from decoder.training.held_out import Outcome, fit_confidence, try_on
from decoder.training.linear import RECIPES, fit_linear

FEWEST_TRIALS = 8
FOLDS = 5
ENOUGH_UNSEEN = 150


def calibrate(
    examples: Sequence[Example], montage: Montage, participant: str | None, progress: Progress
) -> Model:
    spoken = [example for example in examples if example.pronunciation]
    if len(spoken) < FEWEST_TRIALS:
        raise SaysoError(
            f"Calibration needs at least {FEWEST_TRIALS} attempted trials with text and unbroken signal, "
            f"but there are {len(spoken)}."
        )
    recipe, prompts = RECIPES[montage.signal], [example.text for example in spoken]
    # Folds are runs of trials, since neighbours in time are alike and would flatter the result.
    folds = np.array_split(np.arange(len(spoken)), FOLDS)
    folds = folds[-int(np.ceil(ENOUGH_UNSEEN / len(folds[0]))) :]
    outcomes: list[Outcome] = []
    for done, fold in enumerate(folds):
        progress("Testing on unseen trials", done / (len(folds) + 1))
        unseen = spoken[fold[0] : fold[-1] + 1]
        left_out = set(unseen)
        network = fit_linear([example for example in examples if example not in left_out], recipe)
        outcomes += try_on(network, unseen, prompts)
    progress("Learning from all trials", len(folds) / (len(folds) + 1))
    network = fit_linear(examples, recipe)
    progress("Learning from all trials", 1.0)
    accuracy = float(np.mean([outcome.right for outcome in outcomes])) if len(set(prompts)) > 1 else None
    card = Card(datetime.now(UTC).isoformat(timespec="seconds"), participant, len(spoken), accuracy)
    return Model(montage, network, fit_confidence(outcomes), card)
