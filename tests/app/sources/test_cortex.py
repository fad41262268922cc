import numpy as np

from app.sources.cortex import Cortex, attempt


def test_an_attempt_changes_only_its_own_samples_however_they_are_chunked():
    cortex, spoken = Cortex(253, seed=1), attempt("Good night.", 500, np.random.default_rng(0))
    whole = cortex.render(0, 3000, [spoken])
    parts = [cortex.render(start, start + 75, [spoken]) for start in range(0, 3000, 75)]
    assert np.abs(np.concatenate(parts) - whole).max() <= 1  # a count, from rounding
    changed = np.flatnonzero((whole != cortex.render(0, 3000, [])).any(axis=1))
    assert spoken.start <= changed[0] < changed[-1] < spoken.stop
    assert len(changed) > 500
