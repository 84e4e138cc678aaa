"""Whoever tries a command and undoes it cannot learn a secret without leaving a line in the log."""

import random
from contextlib import suppress
from functools import cache

import pytest

from gm_assist.bots.resampling import resample_secrets
from gm_assist.catalog.catalog import ScenarioCatalog
from gm_assist.engine.commands.forms import CommandForm
from gm_assist.engine.model.field_rules import FieldsThatTriggerSecretRules
from gm_assist.engine.model.viewers import TABLE
from gm_assist.engine.rules.action import Command
from gm_assist.engine.run.game import undo_notice
from gm_assist.engine.views.view import View
from gm_assist.errors import CommandRefused
from tests.paths import CHECKOUT
from tests.random_games import fill_in, history, twin, viewers
from tests.scripted_game import ScriptedGame, library_of, shipped
from tests.shown import candidates, names_a_secret

TRAITOR = {
    "format": 1,
    "id": "traitor",
    "title": "Traitor",
    "players": {"min": 4, "max": 5},
    "turns": 3,
    "phases": {"setup": [{"id": "roles"}], "turn": [{"id": "day", "activations": True}]},
    "values": {"role": {"traitor": {}, "loyal": {}}},
    "fields": {
        "game": {"accused": {"type": "player?", "seen": "all"}},
        "player": {"role": {"type": "role?", "seen": "owner"}, "marked": {"type": "yesno"}},
    },
    "actions": {
        "deal": {
            "label": "Deal",
            "in": "roles",
            "deal": {"field": "role", "pile": {"traitor": 1, "loyal": "len(players) - 1"}},
        },
        "accuse": {
            "label": "Accuse",
            "in": "day",
            "args": {"other": "player"},
            "do": [{"set": {"game.accused": "other"}}],
        },
    },
}
CAUGHT = "game.accused != None and game.accused.role == 'traitor'"


def traitor_with(*, fields=(), actions=(), **keys):
    own = {owner: TRAITOR["fields"][owner] | dict(fields).get(owner, {}) for owner in TRAITOR["fields"]}
    return TRAITOR | keys | {"fields": own, "actions": TRAITOR["actions"] | dict(actions)}


MARK = {
    "label": "Mark",
    "in": "day",
    "args": {"other": "player"},
    "do": [{"if": "other.role == 'traitor'", "set": {"other.marked": True}}],
}
WAYS_TO_TEST_A_SECRET = {
    "goal": traitor_with(goals=[{"why": "caught", "now": {"free": CAUGHT}}]),
    "rule": traitor_with(rules=[{"if": CAUGHT, "discloses": True, "end": "over"}]),
    "public field": traitor_with(
        fields={"game": {"caught": {"is": CAUGHT, "seen": "all", "discloses": True}}}
    ),
    "audience": traitor_with(
        fields={"player": {"role": {"type": "role?", "seen": "viewer == me or viewer == game.accused"}}}
    ),
    "briefing": traitor_with(screen={"briefing": [{"if": CAUGHT, "text": "Caught.", "discloses": True}]}),
    "hidden step": traitor_with(
        actions={"mark": MARK},
        goals=[{"why": "marked", "now": {"free": "any(p.marked and p.seat < 3 for p in players)"}}],
    ),
    "hidden rule": traitor_with(
        rules=[
            {
                "for": "p in players",
                "if": "p == game.accused and p.role == 'traitor'",
                "set": {"p.marked": True},
            }
        ],
        goals=[{"why": "marked", "now": {"free": "any(p.marked and p.seat < 3 for p in players)"}}],
    ),
}


@cache
def book_named(name):
    if name in WAYS_TO_TEST_A_SECRET:
        return library_of(WAYS_TO_TEST_A_SECRET[name]).find("traitor")
    return ScenarioCatalog(
        CHECKOUT / "scenario_data", CHECKOUT / "docs" / "examples", CHECKOUT / "tests" / "cases"
    ).find(name)


def commands_to_try(game, viewer, rng):
    """Every action that the viewer can give, with random arguments, and every player put out by mistake."""
    yield from candidates(game, viewer)
    correct = game.book.builtin("correct")
    for seat in View(game, TABLE).seats:
        yield Command(correct.name, {"changes": ((seat, "out", True),)})
    for action in game.book.actions.values():
        if action is correct or not names_a_secret(game, action):
            with suppress(CommandRefused):
                if command := fill_in(CommandForm(game, TABLE, action), rng):
                    yield command


def outcome_of(game, viewer, command):
    """What the viewer is shown after the command, and the line that undoing it would leave."""
    (tried := twin(game)).seed = 0
    tried.play(command)
    view = View(tried, viewer)
    briefing = view.notes.briefing(viewer) if viewer in view.seats else None
    return (view.as_json(), briefing), undo_notice(game.book, tried.done)


def count_telling_commands(book, seeds):
    """Try commands in pairs of games that differ only in secrets. Count those that tell the two apart."""
    telling = 0
    for seed in seeds:
        rng, games = random.Random(seed), history(book, seed)
        for game in rng.sample(games, min(3, len(games))):
            other = resample_secrets(game, viewer := rng.choice(viewers(game)), seed + 1000)
            for command in commands_to_try(game, viewer, rng):
                with suppress(CommandRefused):
                    shown, notice = outcome_of(game, viewer, command)
                    shown_in_other, notice_in_other = outcome_of(other, viewer, command)
                    if shown == shown_in_other:
                        assert notice == notice_in_other, f"the line itself tells: seed {seed}, {command}"
                    else:
                        assert notice and notice_in_other, f"no line: seed {seed}, {command}"
                        telling += 1
    return telling


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", ["masquerade", "alliance-and-betrayal", "lighthouse", "traitor", *WAYS_TO_TEST_A_SECRET]
)
def test_undoing_any_command_that_could_tell_a_secret_leaves_a_line_whatever_the_secret(name):
    assert count_telling_commands(book_named(name), range(8)) > 0


@pytest.mark.parametrize("name", ["traitor", "goal", "rule", "audience"])
def test_that_check_fails_if_only_a_hit_leaves_a_line(name, monkeypatch):
    book = book_named(name)
    monkeypatch.setattr(
        book.field_rules, "secret_triggers", FieldsThatTriggerSecretRules(frozenset(), frozenset(), False)
    )
    with pytest.raises(AssertionError, match="no line"):
        count_telling_commands(book, range(8))


def unrefereed_masquerade(*lines):
    opening = ("new masquerade Ann Bob Cy Dee referee=no", "host Ann", "next")
    deal = ("deal Bob=arcanist Cy=outcast Dee=guild", "next activation")
    return ScriptedGame(*opening, *deal, *lines, "undo", library=shipped())


@pytest.mark.parametrize("line", ["correct Bob out=yes", "correct Bob killer=Cy", "leave Bob", "concede Cy"])
def test_a_miss_leaves_a_line(line):
    assert unrefereed_masquerade(line).view()["log"][-1].startswith("Undone, though it had")


@pytest.mark.parametrize("line", ["done", "note hello", "vp Bob 1", "rename Bob Rob", "next"])
def test_a_step_that_no_secret_bears_on_leaves_none(line):
    assert not unrefereed_masquerade(line).game.notices


def test_amending_a_turn_that_was_scored_on_a_secret_leaves_a_line_whatever_the_secret():
    spying = {"if": "me.near and me.role == 'traitor'", "vp": 1, "why": "spying", "discloses": True}
    document = traitor_with(
        fields={"player": {"near": {"type": "yesno", "seen": "all", "ask": "Near the safe"}}},
        phases={"setup": [{"id": "roles"}], "turn": [{"id": "day", "score": [spying]}]},
    )
    opening = ("new traitor Ann Bob Cy Dee", "deal Ann=traitor Bob=loyal Cy=loyal Dee=loyal", "next", "next")
    for name in ("Ann", "Bob"):
        table = ScriptedGame(*opening, f"amend 1 {name} near=yes", "undo", library=library_of(document))
        assert table.view()["log"][-1].startswith("Undone, though it had dealt, shown or tested")
