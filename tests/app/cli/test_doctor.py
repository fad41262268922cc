import json
import sys

from app.cli import main


def test_doctor_tells_what_limits_sayso_from_what_stops_it(voice_model, capsys, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("SAYSO_HOME", str(tmp_path / "file" / "home"))
    assert main(["doctor", "--json"]) == 1
    printed = capsys.readouterr()
    health = {finding["part"]: finding["health"] for finding in json.loads(printed.out)}
    assert [health[part] for part in ("libraries", "window", "live streams", "voice")] == ["ok"] * 4
    assert health["data folder"] == "failed"
    assert printed.err.endswith("put right: data folder.\n")
    if sys.platform == "linux":  # where tests have no speakers
        assert health["sound"] == "limited"
