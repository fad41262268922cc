import json

import matplotlib.image
import numpy as np
import pytest

from app import compare_maps
from app.cli import main
from app.scripts import care_phrases
from app.signals import Trial, TrialType
from app.sources.cortex import DTYPE, RATE_HZ, Attempt, Cortex, attempt
from app.store.consent import record_consent
from app.store.recorder import Recorder, append_trial

PHRASES = care_phrases()[:8]
TRIAL_S, BETWEEN_S = 3, 1


def record(path, kind, texts, strength, seed, **session):
    cortex, rng = Cortex(32, seed), np.random.default_rng(seed)
    with Recorder(path, cortex.info, DTYPE, simulated=True, **session) as recorder:
        recorder.write(cortex.render(0, 4 * RATE_HZ, []), 0)
        for text in texts:
            start = recorder.written
            said = attempt(text, start + 300, rng, TRIAL_S - 0.6)
            stop = start + (TRIAL_S + BETWEEN_S) * RATE_HZ
            recorder.write(
                cortex.render(start, stop, [Attempt(said.start, strength * said.drive)]), start / RATE_HZ
            )
            append_trial(path, Trial(start / RATE_HZ, TRIAL_S, kind, text))
    return str(path)


@pytest.fixture(scope="module")
def recordings(tmp_path_factory):
    """Inner speech is planted as attempted speech at a third of its strength."""
    folder = tmp_path_factory.mktemp("maps")
    return [
        record(folder / "run-1_ieeg.vhdr", TrialType.ATTEMPTED, PHRASES * 6, 1, seed=1),
        record(folder / "run-2_ieeg.vhdr", TrialType.INNER, PHRASES * 2, 1 / 3, seed=2),
        record(folder / "run-3_ieeg.vhdr", TrialType.INNER, PHRASES * 2, 1 / 3, seed=3),
    ]


def test_maps_make_up_for_a_planted_weakness(recordings, tmp_path, capsys):
    picture = tmp_path / "maps.png"
    options = ["--by-recording", "--transcribe", "2", "--json", "--picture", str(picture)]
    assert main(["maps", *recordings, *options]) == 0
    report = json.loads(capsys.readouterr().out)
    methods = report["methods"]
    assert (report["inner_trials"], report["transcribed_trials"]) == (32, 2)
    assert (report["chance"]["mean_rank"], report["chance"]["top_1"]) == (4.5, 1 / 8)
    assert methods["attempted speech"]["top_1"] > 0.9
    for method in ("gain", "learned", "whole decoder"):
        assert methods[method]["mean_rank"] < methods["none"]["mean_rank"]
    assert methods["none"]["told_apart"] > 0.9
    assert methods["learned"]["told_apart"] is methods["none"]["voice_wer"] is None
    red, _, blue, _ = matplotlib.image.imread(picture).T
    assert (red - blue > 0.3).sum() > 1000 < (blue - red > 0.3).sum()


def test_the_table_says_what_could_not_be_fitted(recordings, tmp_path, capsys, monkeypatch, voice_model):
    heard = []
    monkeypatch.setattr(
        compare_maps, "load_recogniser", lambda _: lambda *clip: heard.append(clip) or "zebra"
    )
    other = record(tmp_path / "run-4_ieeg.vhdr", TrialType.INNER, care_phrases()[8:18], 1, seed=4)
    assert main(["maps", recordings[0], other, "--blocks", "2", "--transcribe", "1", "--whisper", "any"]) == 0
    lines = capsys.readouterr().out.splitlines()
    rows = {line.split()[0]: line.split()[1:] for line in lines if line}
    assert rows["paired"] == ["n/a"] * 6
    assert "paired: The paired map needs a text that was both thought and attempted." in lines
    assert rows["gain"][4] == "100.0%"
    assert all(np.abs(samples).max() > 0.05 for samples, _ in heard)
    assert heard


@pytest.mark.parametrize(
    ("used", "options", "cause"),
    [
        ([0], [], "needs inner trials"),
        ([1], [], "needs attempted trials"),
        ([0, 1, 1], [], "given twice"),
        ([0, 1], [], "need 20 trials of each kind"),
        ([0, 1], ["--by-recording"], "needs two with inner trials"),
        ([0, 1], ["--blocks", "1"], "from 2 to 50"),
        ([0, 1], ["--transcribe", "0"], "At least one trial"),
        ([0, 1], ["--picture", "maps.txt"], "must end in"),
        ([0, 1], ["--picture", "absent/maps.png"], "no folder"),
    ],
)
def test_bad_input_is_refused_with_its_cause(recordings, capsys, used, options, cause):
    assert main(["maps", *(recordings[index] for index in used), *options]) == 1
    assert cause in capsys.readouterr().err


def test_a_logged_session_needs_its_participants_consent(recordings, tmp_path, capsys):
    logged = record(
        tmp_path / "run-5_ieeg.vhdr", TrialType.INNER, PHRASES[:2], 1 / 3, seed=5, participant="P1"
    )
    assert main(["maps", recordings[0], logged]) == 1
    assert "no consent" in capsys.readouterr().err
    record_consent("P1", given=True, noted_by="AB")
    assert main(["maps", recordings[0], logged]) == 1
    assert "there are 2 inner" in capsys.readouterr().err  # now the trials are read, and found too few
