import pytest
import torch
from torch import nn

from decoder.training.loop import PATIENCE, Checkpoint, Loop


class Line:
    """Batches of points on ``y = slope * x``."""

    def __init__(self, slope):
        self.slope = slope

    def __len__(self):
        return 10

    def epoch(self, number):
        for x in torch.randn(10, 8, 1, generator=torch.Generator().manual_seed(number)):
            yield x, self.slope * x


def run(checkpoint=None, *, validation=2, epochs=10, seconds=1e9, progress=lambda stage, done: None):
    line = nn.Linear(1, 1, bias=False)
    nn.init.zeros_(line.weight)
    loop = Loop(line, lambda batch: nn.functional.mse_loss(line(batch[0]), batch[1]), 0.1, checkpoint)
    loop.run(Line(2), Line(validation), epochs, seconds, progress)
    return line.weight.item(), loop.position


def cancel_half_way(stage, done):
    if done > 0.55:
        raise KeyboardInterrupt


def test_it_learns_and_reports_its_progress():
    seen = []
    slope, _ = run(progress=lambda stage, done: seen.append(done))
    assert slope == pytest.approx(2, abs=0.1)
    assert seen == sorted(seen)
    assert seen[-1] == 1


def test_it_stops_early_and_keeps_the_weights_that_validated_best():
    slope, position = run(validation=0, epochs=100)
    assert position.epoch == position.best_epoch + PATIENCE == 1 + PATIENCE
    assert slope < 0.5


def test_the_time_limit_ends_it():
    assert run(epochs=10_000, seconds=1e-9)[1].epoch == 1


def test_a_cancelled_run_resumes_to_the_same_weights(tmp_path):
    checkpoint, seen = Checkpoint(tmp_path / "run", "these trials"), []
    with pytest.raises(KeyboardInterrupt):
        run(checkpoint, progress=cancel_half_way)
    assert not Checkpoint(checkpoint.path, "other trials").fits()
    assert run(checkpoint, progress=lambda stage, done: seen.append(done)) == run()
    assert seen[0] == pytest.approx(0.51)
