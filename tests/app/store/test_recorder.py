import numpy as np
import pytest

from app.formats.recording import open_recording
from app.signals import Channel, SignalInfo
from app.store.recorder import Recorder, neighbour, recorded_samples

INFO = SignalInfo((Channel("G,1 µ", "ecog", gain=0.195), Channel("line", "stim")), 1017.25)


@pytest.mark.parametrize("dtype", ["<i2", "<i4", "<f4"])
def test_a_recording_that_was_never_closed_is_whole(tmp_path, dtype):
    path, samples = tmp_path / "ses-1_ieeg.vhdr", np.arange(-300, 300).reshape(300, 2).astype(dtype)
    with Recorder(path, INFO, samples.dtype, simulated=False) as recorder:
        recorder.write(samples[:100], 50.0)
        recorder.start_segment()
        recorder.write(samples[100:], 70.0)

        assert path.with_suffix(".eeg").read_bytes() == samples.tobytes()
        assert recorded_samples(path) == 300
        recording = open_recording(path)
        assert [(c.name, c.type) for c in recording.info.channels] == [("G,1 µ", "ecog"), ("line", "stim")]
        assert recording.segments == (range(100), range(100, 300))
        np.testing.assert_array_equal(recording.read(0, 300), (samples * [0.195, 1]).astype(np.float32))
        assert np.loadtxt(neighbour(path, "timestamps"), skiprows=1).tolist() == [[0, 50], [100, 70]]
