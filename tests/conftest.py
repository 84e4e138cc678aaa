import gc
import io
import json
import sys
from typing import NamedTuple

import pytest
from playwright.async_api import async_playwright

from gm_assist.bots import pool, self_play
from gm_assist.cli.main import main
from tests.browser import ARGUMENTS, chromium_or_skip

gc.set_threshold(100_000)  # as the program does


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the real folder of saved games."""
    monkeypatch.setenv("GM_ASSIST_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def little_learning(monkeypatch):
    """A tactician that meets a new file in a test learns it from a few games."""
    monkeypatch.setattr(self_play, "ROUNDS", 2)
    monkeypatch.setattr(self_play, "MOST_GAMES", 4)


@pytest.fixture(autouse=True)
def short_searches(monkeypatch):
    """A bot that searches in front of people would take all of its time over each choice."""
    monkeypatch.setattr(pool, "SEARCH_SECONDS", 0.02)


@pytest.fixture
def learns_despite_motives(monkeypatch):
    """A scenario is learned even if its motives cover every choice, as a copy without them would be."""
    for module in ("gm_assist.bots.pool", "gm_assist.playtest.experiment"):
        monkeypatch.setattr(f"{module}.motives_cover_every_turn", lambda book, model: False)


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def replies(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def gm(monkeypatch, capsys, tmp_path):
    """Runs `gm-assist` in this process, with no terminal, and ends as the interpreter would."""
    monkeypatch.chdir(tmp_path)

    def run(*args, lines=()):
        monkeypatch.setattr(sys, "argv", ["gm-assist", *args])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("\n".join(lines).encode())))
        with pytest.raises(SystemExit) as end:
            main()
        (out, err), code = capsys.readouterr(), end.value.code
        return Result(1, out, f"{err}{code}\n") if isinstance(code, str) else Result(code or 0, out, err)

    return run


@pytest.fixture(autouse=True)
def terminal_with_every_colour(monkeypatch):
    monkeypatch.setenv("COLORTERM", "truecolor")
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.delenv("NO_COLOR", raising=False)


@pytest.fixture
async def browser():
    program = chromium_or_skip()
    async with async_playwright() as playwright:
        yield await playwright.chromium.launch(executable_path=program, args=ARGUMENTS)
