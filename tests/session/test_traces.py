"""Nobody learns a secret without the table being able to tell."""

import json
import sys
from contextlib import closing

import click
import pytest

from gm_assist.engine.model.viewers import REFEREE, TABLE
from gm_assist.engine.views.view import View
from gm_assist.journal.restoring import read_journal
from gm_assist.journal.saves import saved_path
from gm_assist.session.privacy import set_pin
from gm_assist.session.seats import give_seat, seat_at_the_start
from tests.bots.bot_games import live_game
from tests.scripted_game import ScriptedGame, library_of

DEALT = ["new masquerade Ann Bob Cy Dee seed=1", "host Ann", "next", "deal Bob=arcanist Cy=guild Dee=outcast"]


def log_of(game):
    return [line.text for line in View(game, TABLE).log.recent(None)]


def against_bots():
    game = ScriptedGame(*DEALT).game
    seat_at_the_start(game, dict.fromkeys((2, 3, 4), "random"), alone=False)
    assert game.settings.alone
    return game


def test_a_second_person_brings_the_curtain_and_the_log_of_looks():
    give_seat(game := against_bots(), 2, None)
    game.look(2)
    assert not game.settings.alone
    assert log_of(game)[-2:] == ["A person takes over Bob's seat.", "Bob had a private look."]


def test_one_person_can_take_a_second_seat_and_the_log_says_so():
    give_seat(game := against_bots(), 2, None, same_person=True)
    assert game.settings.alone
    assert log_of(game)[-1] == "One person plays several seats, with no curtain."
    give_seat(game, 3, None)
    assert not game.settings.alone


SPIES = {
    "format": 1,
    "id": "spies",
    "title": "Spies",
    "players": {"min": 2, "max": 2},
    "turns": 1,
    "fields": {
        "player": {"spy": {"type": "yesno", "seen": "owner"}, "mark": {"type": "player?", "seen": "owner"}}
    },
    "phases": {"turn": [{"id": "day", "activations": True}]},
    "actions": {
        "turn": {
            "label": "Turn spy",
            "in": "day",
            "private": True,
            "args": {"me": "player", "other": {"type": "player", "secret": True}},
            "do": [{"set": {"me.spy": True, "me.mark": "other"}}],
        },
        "hit": {
            "label": "Hit",
            "in": "day",
            "args": {"me": "player", "other": "player"},
            "do": [{"say": "A hit."}],
        },
        "plot": {
            "label": "Plot",
            "in": "day",
            "private": True,
            "args": {"me": "player"},
            "needs": {"Spies only.": "me.spy"},
            "do": [{"set": {"me.mark": "None"}}],
        },
    },
    "playtest": {"odds": {"luck": {"percent": 50, "text": "Luck"}}},
}


@pytest.mark.parametrize(
    ("move", "listed"),
    [
        ({"action": "hit", "if": "me.spy and other != me"}, 1),
        ({"action": "hit", "if": "me.mark != None and other == me.mark"}, 2),
        ({"action": "hit", "with": {"other": "opp if me.spy else me"}}, 0),
        ({"action": "hit", "for": "p in [q for q in players if q == me.mark]"}, 0),
        ({"action": "plot"}, 0),
    ],
)
def test_the_list_of_attempts_is_the_same_whatever_the_secrets(move, listed):
    library = library_of(SPIES | {"playtest": SPIES["playtest"] | {"moves": [move | {"odds": "luck"}]}})
    games = (
        ScriptedGame("new spies Ann Bob", *lines, library=library).game for lines in ([], ["turn Ann Bob"])
    )
    plain, spy = ([one.words for one in live_game(game).attempts_of(1)] for game in games)
    assert plain == spy
    assert len(plain) == listed


@pytest.fixture
def save(home):
    (home / "games").mkdir(parents=True)
    table = ScriptedGame(*DEALT, journal=home / "games" / "game.jsonl")
    set_pin(table.game, REFEREE, "1234")
    set_pin(table.game, 3, "5678")
    table.console.close()
    return table.console.journal.path


def last_line(save):
    return log_of(read_journal(save).game)[-1]


@pytest.mark.parametrize("form", ["md", "json", "gm"])
def test_a_scripts_report_with_every_secret_is_logged(gm, save, form):
    assert "guild" in gm("report", "--as", "referee", "--format", form).out.lower()
    assert last_line(save) == "A report was made with every secret, by a script and without the PIN."


def test_a_report_for_one_player_is_logged_and_the_tables_is_not(gm, save):
    data = save.read_bytes()
    assert gm("report").status == 0
    assert save.read_bytes() == data
    assert "Arcanist" in gm("report", "--as", "Bob").out
    assert last_line(save) == "A report was made with Bob's secrets."


@pytest.mark.parametrize(
    ("viewer", "pin", "opens"),
    [("referee", "1234", True), ("referee", "5678", False), ("Cy", "5678", True), ("Cy", "", False)],
)
def test_at_a_terminal_a_report_asks_for_the_pin(gm, save, monkeypatch, viewer, pin, opens):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setattr(click, "prompt", lambda *_, **__: pin)
    result = gm("report", "--as", viewer)
    assert (result.status == 0, "Guild" in result.out, "A report was made" in last_line(save)) == (opens,) * 3


def test_a_report_that_cannot_be_logged_shows_no_secret(gm, save):
    with closing(ScriptedGame(journal=save).console):
        result = gm("report", "--as", "referee")
        assert (result.status, result.out) == (1, "")
        assert "open in another" in result.err
        assert gm("report").status == 0


def test_a_report_does_not_make_its_game_the_last_one_played(gm, save):
    ScriptedGame(DEALT[0], journal=save.with_name("later.jsonl")).console.close()
    gm("report", str(save), "--as", "referee")
    assert saved_path(None).name == "later.jsonl"


@pytest.mark.parametrize("still_open", [False, True])
def test_finishing_reading_a_report_and_undoing_leaves_a_line(gm, tmp_path, still_open):
    path = tmp_path / "game.jsonl"
    table = ScriptedGame(
        "new alliance-and-betrayal Ann Bob Cy referee=no", "next activation", "finish", "next", journal=path
    )
    if not still_open:
        table.console.close()
    reports = [
        json.loads(gm("report", str(path), "--as", "referee", "--format", "json").out) for _ in range(2)
    ]
    assert reports[0] == reports[1]
    table.console.close()
    with closing((table := ScriptedGame("undo", journal=path)).console):
        assert "after which a report can show every secret" in log_of(table.game)[-1]
        assert log_of(table.game).count("A report was made with every secret.") == (not still_open)


@pytest.mark.parametrize(
    "lines",
    [
        ["new masquerade Ann Bob Cy referee=no", "next activation", "next activation"],
        ["new masquerade Ann Bob Cy referee=no", "host"],
        ["new malifaux-encounter Ann Bob", "encounter"],
        ["new alliance-and-betrayal Ann Bob Cy hands=table", "next initiative", "order"],
    ],
)
def test_undoing_the_apps_chance_leaves_a_public_line(lines):
    table = ScriptedGame(*lines, "undo")
    assert log_of(table.game)[-1].startswith("Undone, though")
    assert log_of(table.do("redo").game)[-1].startswith("Redone")


def test_undoing_real_cards_or_a_plain_move_leaves_none():
    table = ScriptedGame("new malifaux-encounter Ann Bob", "encounter 5", "note hello", "undo", "undo")
    assert not table.game.notices


def test_undoing_a_bots_choice_or_its_roll_leaves_a_line():
    game = ScriptedGame("new alchemical-machines Ann Bob seed=1").game
    seat_at_the_start(game, {1: "random", 2: "random"}, alone=False)
    company, labels = live_game(game), set()
    while len(game.done) < 40:
        company.step()
        if company.attempt:
            company.resolve(company.attempt, None)
    for past in reversed(list(game.done)):
        lines = len(game.notices)
        game.undo()
        labels |= {past.step.label} if len(game.notices) > lines else set()
    assert {"An attempt", "Add miniatures"} <= labels


@pytest.mark.parametrize("gone", ["leave Dee", "leave Dee redeal=yes", "leave Ann"])
def test_a_second_person_brings_the_curtain_whoever_has_left(gone):
    table = ScriptedGame(DEALT[0])
    seat_at_the_start(game := table.game, dict.fromkeys((2, 3, 4), "random"), alone=False)
    table.do(gone)
    give_seat(game, 2, None)
    game.look(2)
    assert (game.settings.alone, log_of(game)[-1]) == (False, "Bob had a private look.")


def run_on(gm, save, tmp_path, *lines):
    (script := tmp_path / "script.gm").write_text("\n".join(lines))
    return gm("run", str(script), "--json", "--journal", str(save))


@pytest.mark.parametrize(
    ("viewer", "line"),
    [
        ("referee", "A script looked at every secret, without the PIN."),
        ("Bob", "A script looked at Bob's secrets."),
    ],
)
def test_a_scripts_view_of_a_saved_games_secrets_is_logged(gm, save, tmp_path, viewer, line):
    assert "arcanist" in run_on(gm, save, tmp_path, f"view {viewer}").out
    assert last_line(save) == line
    run_on(gm, save, tmp_path, "undo")
    assert line in log_of(read_journal(save).game)


def test_a_scripts_view_of_the_table_changes_nothing(gm, save, tmp_path):
    data = save.read_bytes()
    run_on(gm, save, tmp_path, "view table", "kill Nobody")
    assert save.read_bytes() == data


def test_a_look_that_begins_before_the_deal_is_logged_after_it_too(gm, tmp_path):
    run_on(gm, save := tmp_path / "new.jsonl", tmp_path, DEALT[0], "view referee", *DEALT[1:])
    assert last_line(save) == "A script saw every secret up to this point."


def test_a_refusal_that_tells_a_script_a_secret_is_logged(gm, save, tmp_path):
    assert "The pile has only 1 Guild" in run_on(gm, save, tmp_path, "correct Bob role=guild").out
    assert last_line(save) == "A script tried a secret move, and was refused: Correct a fact."


def test_a_scripts_look_does_not_make_its_game_the_last_one_played(gm, save, tmp_path):
    ScriptedGame(DEALT[0], journal=save.with_name("later.jsonl")).console.close()
    run_on(gm, save, tmp_path, "view referee")
    assert saved_path(None).name == "later.jsonl"


def test_someone_typing_commands_is_asked_for_the_pin(save):
    with closing((table := ScriptedGame(journal=save)).console) as console:
        console.ask_pin = lambda whose: "1234"
        assert table.refused("view Cy") == "That is not the PIN."
        assert console.view().viewer == TABLE
        assert log_of(table.do("view referee").game)[-1] == "A script looked at every secret."


def test_a_private_note_is_a_secret_even_in_a_game_without_any(gm, tmp_path):
    save = tmp_path / "new.jsonl"
    run_on(gm, save, tmp_path, "new malifaux-encounter Ann Bob", "memo Ann ambush")
    assert "ambush" in run_on(gm, save, tmp_path, "view Ann").out
    assert last_line(save) == "A script looked at Ann's secrets."
