import numpy as np
import pytest

from decoder.errors import SaysoError
from decoder.events import Fault
from decoder.features.front_end import FrontEnd
from decoder.montage import Montage, Signal


def front_end(channels=24, rate_hz=1000, kind=Signal.ECOG):
    return FrontEnd(Montage(kind, tuple(map(str, range(channels))), rate_hz))


def noise(seconds, channels=24, rate_hz=1000):
    return np.random.default_rng(1).normal(0, 20, (round(seconds * rate_hz), channels)).astype(np.float32)


def features(end, *chunks):
    return np.concatenate([step.features for chunk in chunks for step in end.push(chunk)])


def tone(hz, seconds, rate_hz=1000):
    return np.sin(2 * np.pi * hz * np.arange(round(seconds * rate_hz)) / rate_hz)


@pytest.mark.parametrize(
    ("kind", "channels", "rate_hz"),
    [(Signal.ECOG, 16, 500), (Signal.ECOG, 512, 999.412), (Signal.ECOG, 16, 24414.06), (Signal.EMG, 2, 250)],
)
def test_any_chunking_gives_the_same_features_at_200_hz(kind, channels, rate_hz):
    samples = noise(4, channels, rate_hz)
    cuts = np.sort(np.random.default_rng(2).integers(len(samples), size=200))
    whole = features(front_end(channels, rate_hz, kind), samples)
    assert len(whole) == 800
    assert 0.8 < whole[400:].std() < 1.3
    np.testing.assert_array_equal(
        features(front_end(channels, rate_hz, kind), *np.split(samples, cuts)), whole
    )


@pytest.mark.parametrize("mains_hz", [50, 60])
def test_each_fault_is_named_and_kept_out_of_the_reference(mains_hz):
    samples = noise(6)
    clean = features(front_end(), samples)
    samples[:, 0] = 7
    samples[:, 1] = np.clip(3000 * tone(3, 6), -1000, 1000)
    samples[:, 2] *= 30
    samples[:, 3] += 3000 * tone(mains_hz, 6)
    end = front_end()
    spoiled = features(end, samples)
    assert end.faults == {"0": Fault.FLAT, "1": Fault.RAILED, "2": Fault.NOISY, "3": Fault.MAINS}
    assert not spoiled[200:, :, :4].any()
    assert np.corrcoef(spoiled[600:, 0, 4:].ravel(), clean[600:, 0, 4:].ravel())[0, 1] > 0.9


def test_a_brief_artefact_condemns_nothing_and_a_mended_channel_returns():
    samples = noise(16)
    samples[2000:2300, 5] *= 50
    samples[4000:8000, 6] *= 50
    end = front_end()
    seen = [set(end.faults) for _ in end.push(samples)]
    assert set().union(*seen) == {"6"}
    assert not seen[-1]


def test_high_gamma_shows_on_its_own_channel_whatever_the_gain_and_offset():
    samples = noise(10)
    samples[9000:, 4] += 80 * tone(135, 1)
    plain = features(front_end(), samples)
    assert plain[-100:, 0, 4].mean() > 3
    assert abs(np.delete(plain[-100:, 0], 4, axis=1).mean()) < 0.5
    np.testing.assert_allclose(features(front_end(), samples * 1000 + 5e6), plain, atol=0.02)


def test_rest_stays_near_zero_however_much_is_said():
    samples = noise(60)
    talking = np.arange(60_000) % 5000 >= 2000
    samples[talking, :8] *= 3
    rest = features(front_end(), samples)[~talking[::5]][-300:]
    assert abs(rest[:, 0, :8].mean()) < 0.3


def test_lost_samples_flag_their_steps_and_poison_nothing():
    samples = noise(4)
    samples[2000:2160] = np.nan
    samples[3000, 2] = np.inf
    steps = list(front_end().push(samples))
    assert [step.start for step in steps if not step.intact] == [2000, 2080]
    assert all(np.isfinite(step.features).all() for step in steps)


@pytest.mark.parametrize(("channels", "rate_hz"), [(15, 1000), (513, 1000), (16, 400), (16, 48_000)])
def test_signals_past_the_limits_are_refused(channels, rate_hz):
    with pytest.raises(SaysoError, match="Decoding ECoG needs"):
        front_end(channels, rate_hz)
