import os
import stat

import pytest

from app.paths import data_folder


@pytest.mark.skipif(os.name == "nt", reason="Windows has no permission bits")
def test_a_new_data_folder_is_for_its_owner_only(tmp_path, monkeypatch):
    monkeypatch.setenv("SAYSO_HOME", str(tmp_path / "new"))
    assert data_folder() == tmp_path / "new"
    assert stat.S_IMODE(data_folder().stat().st_mode) == 0o700
