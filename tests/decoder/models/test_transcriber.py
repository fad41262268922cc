from dataclasses import replace

import pytest
import torch

from decoder.models.neural.architecture import SMALL, architecture_for
from decoder.models.neural.transcriber import Transcriber
from decoder.montage import Signal


@pytest.mark.parametrize(
    ("size", "signal"), [("small", Signal.ECOG), ("small", Signal.EMG), ("paper", Signal.ECOG)]
)
@torch.no_grad()
def test_step_by_step_equals_all_at_once_and_so_never_looks_ahead(size, signal):
    shape = replace(architecture_for("rnnt", size, signal), features=80)
    transcriber, features = Transcriber(shape).eval(), torch.randn(1, 96 // shape.pool, 80)
    memory, steps = None, []
    for step in features.split(16 // shape.pool, dim=1):
        embeddings, memory = transcriber(step, memory)
        steps.append(embeddings)
    assert len(steps) == 6
    torch.testing.assert_close(torch.cat(steps, dim=1), transcriber(features)[0], atol=1e-4, rtol=0)


@pytest.mark.parametrize("mixer", ["bigru", "transformer"])
@torch.no_grad()
def test_full_context_lets_the_end_of_a_trial_change_its_start(mixer):
    transcriber, features = (
        Transcriber(replace(SMALL, features=80, mixer=mixer)).eval(),
        torch.randn(1, 8, 80),
    )
    before = transcriber(features)[0][0, 0]
    features[0, -1] += 5
    assert not torch.allclose(transcriber(features)[0][0, 0], before)
