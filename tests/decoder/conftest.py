import pytest

from app.calibrate import calibrate
from app.formats.recording import open_recording
from app.session.synthetic import write_care_recording
from tests.participant import CHANNELS


@pytest.fixture(scope="session")
def model(tmp_path_factory):
    path = write_care_recording(tmp_path_factory.mktemp("care"), 50, channels=CHANNELS)
    return calibrate([open_recording(path)], participant="demo", progress=lambda stage, done: None)
