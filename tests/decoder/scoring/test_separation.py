import numpy as np
import pytest

from decoder.scoring.separation import told_apart


@pytest.mark.parametrize(("shift", "scale", "expected"), [(0, 1, 0.5), (0.5, 1, 1), (0, 0.6, 1)])
def test_a_planted_shift_or_weakness_is_found_and_nothing_else(shift, scale, expected):
    rng = np.random.default_rng(0)

    def kinds():
        return rng.normal(shift, scale, (100, 30, 20)), rng.normal(0, 1, (300, 30, 20))

    assert told_apart(kinds(), kinds()) == pytest.approx(expected, abs=0.07)
