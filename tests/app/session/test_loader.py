from dataclasses import replace

import pytest

from app.session.loader import load_own_model
from decoder.errors import SaysoError
from decoder.models.neural.architecture import SMALL
from decoder.models.neural.network import Modules, NeuralNetwork
from decoder.models.saving import load_model, save_model


def test_a_model_that_needs_whole_trials_is_refused_live(calibrated, tmp_path):
    model = load_model(calibrated.model)
    shape = replace(SMALL, mixer="transformer", transducer=False, features=2 * calibrated.channels)
    network = NeuralNetwork(Modules(shape), model.network.timing, None)
    card = replace(model.card, decoder="ctc-transformer")
    save_model(replace(model, network=network, card=card), tmp_path / "offline")
    with pytest.raises(SaysoError, match=r"ctc-transformer model .* cannot run live"):
        load_own_model(tmp_path / "offline", "P01")
