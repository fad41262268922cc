import pytest

from app.formats.channels import guess_type
from app.formats.electrodes import read_electrodes
from decoder.errors import SaysoError


@pytest.mark.parametrize(
    ("name", "stated", "expected"),
    [
        ("ECG1", "ECoG", "ecg"),
        ("EEG EKG-Ref", "eeg", "ecg"),
        ("Trigger", "EMG", "stim"),
        ("Mic 1", "iEEG", "misc"),
        ("POL DC01", "eeg", "misc"),
        ("ECOG_3", "", "ecog"),
        ("G1", "Audio", "misc"),
        ("DC1", "seeg", "seeg"),
        ("micro12", "ecog", "ecog"),
        ("STG4", "ecog", "ecog"),
    ],
)
def test_other_signals_are_told_from_contacts(name, stated, expected):
    assert guess_type(name, stated) == expected


def test_a_layout_without_depth_is_flat(write):
    assert read_electrodes(write("e.tsv", "name\tx\ty\tz\nG1\t1\t2\tn/a\n")) == {"G1": (1, 2, 0)}


def test_one_name_in_two_places_is_refused(write):
    with pytest.raises(SaysoError, match="line 3: G1 is already on line 2"):
        read_electrodes(write("e.tsv", "name\tx\ty\nG1\t1\t2\nG1\t3\t4\n"))
