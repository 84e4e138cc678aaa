"""How the main screens look. After a change that is meant: `pytest tests/tui -n0 --snapshot-update`."""

import pytest

from tests.tui.driver import (
    ALLIED,
    DEALT,
    DRAWN,
    FIVE,
    GATHERING,
    PLACING,
    PLAYING,
    REAL_HANDS,
    User,
    app_for,
)

LATER = (*PLAYING, "guess Cy arcanist", "kill Eve by Bob", "set Cy markers=2", "done")
LONG = 'new masquerade "Wolfgang Amadeus of the Third Table" 小林さくら Зоя seed=1'
SCORED = (*ALLIED, "kill Cy by Ann", "next end-of-turn", "set Ann within3=1", "set Dee within6=y", "next")
SCREENS = {
    "home": ((), []),
    "rematch": ((FIVE, "next over"), ["m"]),
    "table": (LATER, []),
    "kill": (LATER, ["k", "4"]),
    "curtain": (DEALT, ["enter"]),
    "private": (DEALT, ["p", "3", "space"]),
    "referee": (LATER, ["R", "space"]),
    "command_bar": (LATER, [":", *"guess", "space"]),
    "markers": ((*LATER, "finish"), ["enter"]),
    "result": ((*PLAYING, "kill Cy by Bob", "next"), []),
    "rules": (PLAYING, ["r"]),
    "clock": ((*DRAWN, "next"), []),
    "slips": ((REAL_HANDS, "next alliances"), ["enter", "2", "1"]),
    "alliances": ((*ALLIED, "play Bob KS Cy Brother Amos", "kill Cy by Ann"), []),
    "hand": (ALLIED, ["p", "1", "space"]),
    "scoring": ((*ALLIED, "kill Cy by Ann", "next end-of-turn"), ["enter", *"y2y1"]),
    "ledger": ((*SCORED, "bribe Ann Cy 2", "void 1", "deed Dee sniper"), ["v"]),
    "machines": ((*GATHERING, "awaken Ann Sage west", "control Bob Scout north"), []),
    "miniature": (GATHERING, ["1", "1"]),
    "layout": (PLACING, ["M", "s"]),
    "tiers": ((*PLACING, "next final", "set Bob at_claim=3", "set Ann at_enemy_claim=2", "next"), []),
    "long_names": ((LONG, "next activation"), []),
}


@pytest.mark.parametrize("name", SCREENS)
def test_at_80_by_24(name, snap_compare):
    lines, keys = SCREENS[name]
    app = app_for(*lines)
    assert snap_compare(app, run_before=lambda pilot: User(pilot).press(*keys), terminal_size=(80, 24))
    app.close_game()


@pytest.mark.parametrize(
    ("name", "size"), [("table", (120, 36)), ("alliances", (120, 36)), ("machines", (160, 45))]
)
def test_with_more_room(name, size, snap_compare):
    app = app_for(*SCREENS[name][0])
    assert snap_compare(app, terminal_size=size)
    app.close_game()
