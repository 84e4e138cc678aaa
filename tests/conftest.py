import gc

import pytest

gc.set_threshold(100_000)  # as the program does


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the real folder of saved games."""
    monkeypatch.setenv("GM_ASSIST_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("NO_COLOR", raising=False)
    return tmp_path / "home"
