import numpy as np
import pytest

from app.sources.continuity import Continuity
from app.sources.source import Break, Chunk
from decoder.errors import SaysoError


def follow(pushes):
    """`pushes` are ``(samples, stamp of the last, arrival)``. Returns breaks by sample, and the chunks."""
    continuity, readings, sent = Continuity(1000), [], 0
    for count, stamp_s, now_s in [*pushes, (0, 0, pushes[-1][2] + 1), (0, 0, pushes[-1][2] + 2)]:
        stamps_s = stamp_s - np.arange(count)[::-1] / 1000
        readings += continuity.take(np.arange(sent, sent + count)[:, None], stamps_s, now_s)
        sent += count
    chunks, breaks = [], {}
    for reading in readings:
        if isinstance(reading, Break):
            breaks[sum(len(chunk.samples) for chunk in chunks)] = reading.lost_samples
        elif isinstance(reading, Chunk):
            chunks.append(reading)
    assert np.concatenate([chunk.samples for chunk in chunks])[:, 0].tolist() == list(range(sent))
    return breaks, chunks


def stamped_on_push(times_s, count=20):
    return [(count, time_s, time_s) for time_s in times_s]


TIMES_S = np.arange(1, 201) * 0.02
JITTER_S = np.random.default_rng(0).uniform(0, 0.015, 200)
AFTER = np.arange(200) >= 100


@pytest.mark.parametrize(
    "pushes",
    [
        pytest.param(stamped_on_push(TIMES_S + JITTER_S), id="jitter"),
        pytest.param(stamped_on_push(np.ceil(TIMES_S / 0.8) * 0.8), id="bursts"),
        pytest.param(stamped_on_push(TIMES_S * 1.03), id="rate slightly off"),
        pytest.param(stamped_on_push([3, 6, 9.1, 12], count=3000), id="huge chunks"),
        pytest.param(stamped_on_push([0.5, 0.501, 0.502, 2.0], count=500), id="backlog at the start"),
        pytest.param(
            stamped_on_push(TIMES_S + JITTER_S + AFTER * np.clip(1.0 - (TIMES_S - 2) * 0.6, 0, 1)),
            id="hiccup caught up slowly",
        ),
    ],
)
def test_untidy_timestamps_start_no_segment(pushes):
    assert follow(pushes)[0] == {}


def test_a_gap_in_jittery_timestamps_starts_a_segment():
    breaks, _ = follow(stamped_on_push(TIMES_S + JITTER_S + AFTER * 0.6))
    assert breaks == {2000: pytest.approx(600, abs=15)}


def test_a_short_gap_shows_when_the_sender_counts_its_samples():
    assert follow(stamped_on_push(TIMES_S + AFTER * 0.05))[0] == {2000: 50}


@pytest.mark.parametrize("jitter_s", [0, JITTER_S])
def test_a_clock_that_steps_backwards_starts_a_segment(jitter_s):
    stamps_s = TIMES_S + jitter_s - AFTER * 30
    assert follow([(20, *times) for times in zip(stamps_s, TIMES_S, strict=True)])[0] == {2000: 0}


def test_a_backlog_is_known_to_be_old():
    _, chunks = follow([(20, time_s, time_s if time_s < 1 else 4.0) for time_s in TIMES_S])
    assert chunks[10].age_s == pytest.approx(0, abs=0.01)
    assert chunks[55].age_s > 2.5
    assert chunks[-1].age_s == pytest.approx(0, abs=0.01)


def test_a_grossly_wrong_rate_is_refused():
    with pytest.raises(SaysoError, match=r"claims 1000 Hz, but its timestamps give 50. Hz"):
        follow(stamped_on_push(np.arange(1, 300) * 0.04))
