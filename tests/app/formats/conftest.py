import numpy as np
import pytest


@pytest.fixture
def write(tmp_path):
    def write_file(name, text, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode(encoding))
        return path

    return write_file


@pytest.fixture
def counts():
    """Four seconds of three channels at 500 Hz, no two values alike."""
    return np.arange(-3000, 3000, dtype="<i2").reshape(-1, 3)


@pytest.fixture
def brainvision(write, counts):
    """Writes `counts` at 0.25 µV each, with a break before each of the given samples."""

    def write_recording(stem="sub-1_task-say_run-1_ieeg", breaks=()):
        name = stem.rpartition("/")[2]
        marks = "".join(f"Mk{n}=New Segment,,{at + 1},1,0\n" for n, at in enumerate((0, *breaks), start=1))
        write(f"{stem}.vmrk", f"Brain Vision Data Exchange Marker File, Version 1.0\n[Marker Infos]\n{marks}")
        header = write(
            f"{stem}.vhdr",
            "Brain Vision Data Exchange Header File Version 1.0\n[Common Infos]\nCodepage=UTF-8\n"
            f"DataFile={name}.eeg\nMarkerFile={name}.vmrk\nDataFormat=BINARY\nDataOrientation=MULTIPLEXED\n"
            "NumberOfChannels=3\nSamplingInterval=2000\n[Binary Infos]\nBinaryFormat=INT_16\n"
            "[Channel Infos]\nCh1=G1,,0.25,µV\nCh2=G2,,0.25,µV\nCh3=EKGL,,0.25,µV\n",
        )
        counts.tofile(header.with_suffix(".eeg"))
        return header

    return write_recording


@pytest.fixture
def edf(tmp_path, counts):
    """Writes `counts` at one unit each, in records of a second."""

    def write_recording(units=("uV", "mV", "")):
        fields = [("0", 8), ("", 160), ("01.01.20", 8), ("00.00.00", 8), (1024, 8), ("", 44), (4, 8), (1, 8)]
        fields += [(3, 4), *((name, 16) for name in "ABC"), ("", 240), *((unit, 8) for unit in units)]
        fields += [(limit, 8) for limit in (-32768, 32767) * 2 for _ in units]
        fields += [("", 240), *[(500, 8)] * 3, ("", 96)]
        header = "".join(str(value).ljust(width) for value, width in fields).encode()
        path = tmp_path / "plain.edf"
        path.write_bytes(header + counts.reshape(4, 500, 3).transpose(0, 2, 1).tobytes())
        return path

    return write_recording
