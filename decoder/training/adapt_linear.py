"""Three ways to carry a linear model over to another day, or to inner speech."""

from collections.abc import Sequence

from decoder.example import Example
from decoder.models.linear import LinearNetwork
from decoder.training.linear import Recipe, fit_linear

NEW_SHARE = 0.6  # of the trials, when earlier ones are replayed
MOST_REPEATS = 2
FEWEST_REPLAYED = 50


def learn_input_layer(base: LinearNetwork, examples: Sequence[Example], recipe: Recipe) -> LinearNetwork:
    """New filters for the new signal. How the sounds relate to each other stays as `base` learned it."""
    return fit_linear(examples, recipe, base, freedom=0.0)


def refit_decoder(base: LinearNetwork, examples: Sequence[Example], recipe: Recipe) -> LinearNetwork:
    """The sounds may move too, as far as the trials give cause."""
    return fit_linear(examples, recipe, base, freedom=0.3)


def with_replay(examples: Sequence[Example], earlier: Sequence[Example]) -> list[Example]:
    """For a small change, where the earlier trials still hold."""
    repeats = round(len(earlier) / len(examples) * NEW_SHARE / (1 - NEW_SHARE))
    repeats = min(MOST_REPEATS, max(1, repeats))
    return [*examples] * repeats + [*earlier[: max(FEWEST_REPLAYED, len(examples))]]
