"""`gm-assist deal` with roles in place of a scenario."""

import pytest

from gm_assist.cli import screens
from gm_assist.engine.model.viewers import TABLE
from gm_assist.engine.views.view import View
from gm_assist.session.any_roles import roles_of
from gm_assist.session.role_lists import EXAMPLE

FIVE = ("Ann", "Bob", "Cy", "Dee", "Eve")


@pytest.fixture
def opened(monkeypatch):
    """The table's view of each game that a screen would have opened on."""
    views = []

    def open_app(library, journal):
        views.append(View(journal.game, TABLE))
        journal.close()

    monkeypatch.setattr(screens, "_has_terminal", lambda: True)
    monkeypatch.setattr(screens, "open_app", open_app)
    return views


def test_roles_are_dealt_kept_listed_reused_and_forgotten(gm, opened):
    described = f"{EXAMPLE} (know each other: Wolf)"
    assert gm("deal", "--roles", EXAMPLE, "--know", "wolf", "--keep", "wolves", *FIVE).status == 0
    assert gm("deal", "--sets").out == f"wolves: {described}\n"
    assert gm("deal", "--set", "Wolves", *FIVE[:4], "referee=yes").status == 0
    assert [(len(view.seats), view.refereed, view.just_deal) for view in opened] == [
        (5, False, True),
        (4, True, True),
    ]
    assert {roles_of(view.book).described() for view in opened} == {described}
    assert described in gm("deal", "--forget", "wolves").out
    assert "No set is kept" in gm("deal", "--sets").out


def test_a_set_can_be_kept_with_no_players_and_no_terminal_but_not_over_another(gm):
    assert gm("deal", "--roles", EXAMPLE, "--keep", "wolves").out == f'Kept "wolves": {EXAMPLE}\n'
    assert "--forget that one first" in gm("deal", "--roles", "A, B", "--keep", "wolves").err


def test_the_roles_and_their_counts_are_printed_and_put_on_the_first_screen(gm, opened, monkeypatch):
    shown = []

    def open_app(library, journal):
        shown.extend([journal.take_notice(), *View(journal.game, TABLE).as_json()["players"]])
        journal.close()

    monkeypatch.setattr(screens, "open_app", open_app)
    sheet = "Name,Form\nUna Holt,https://example.org/?id=1\nVic,\nWyn,\nZoe,"
    said = "Dealing to 4 players: 2 × Wolf, 1 × Seer and 1 × Villager."
    assert gm("deal", "--roles", "Wolf x2; Seer; Villager...", sheet, "referee=yes").out == f"{said}\n"
    assert shown == [said, "Una Holt", "Vic", "Wyn", "Zoe"]


def test_a_scenario_is_still_dealt(gm, opened):
    assert gm("deal", "masquerade", *FIVE).status == 0
    assert [(view.book.scenario.id, len(view.seats)) for view in opened] == [("masquerade", 5)]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ((), "Missing argument 'SCENARIO'"),
        (("--roles", "Wolf, Seer", "--keep", "x", *FIVE), "Too few roles"),
        (("--roles", "", *FIVE), "No roles were given"),
        (("--roles", EXAMPLE), "0 names were given"),
        (("--roles", EXAMPLE, "--keep", " ", *FIVE), "A set's name has 1 to 40"),
        (("--roles", EXAMPLE, "masquerade", *FIVE), "is a scenario"),
        (("--roles", EXAMPLE, "--set", "x", *FIVE), "not both"),
        (("--set", "x", *FIVE), "none has been kept yet"),
        (("masquerade", "--know", "Wolf", *FIVE), "--know needs --roles"),
        (("--sets", *FIVE), "deal nothing"),
    ],
)
def test_a_refused_deal_says_why_and_saves_nothing(gm, opened, home, words, cause):
    result = gm("deal", *words)
    assert result.status != 0
    assert cause in result.err
    assert not list(home.rglob("*.json*"))
