"""A rule that fails on a secret: `check` warns of it, the file loads, and the refusal hides its cause."""

import json
from pathlib import Path

import pytest

from tests.paths import TESTS
from tests.scripted_game import ScriptedGame, library_of

CASES = TESTS / "cases"
BASE = json.loads((CASES / "zero-divide-leak.json").read_text())


def scenario(*steps, fields=None, split=None, **more):
    player = BASE["fields"]["player"] | {"purse": {"type": "count", "max": 5}} | (fields or {})
    action = BASE["actions"]["split"] | {"do": list(steps) or [{"say": "Split."}]} | (split or {})
    tables = {"half": {"1-2": 1}, "all": {"0-2": 1, "3+": 2}, "any": {"1": 1, "else": 2}}
    return (
        BASE
        | {"fields": {"player": player}, "tables": tables, "actions": BASE["actions"] | {"split": action}}
        | more
    )


def warnings(gm, document):
    Path("file.json").write_text(json.dumps(document))
    result = gm("check", "file.json", "--no-play")
    assert result.status == 0, result.out
    return [line for line in result.out.splitlines() if "warning:" in line]


@pytest.mark.parametrize("name", ["zero-divide-leak", "table-row-leak"])
def test_check_warns_with_the_line_and_the_script_is_not_told_the_cause(gm, name):
    checked, played = (
        gm("check", str(CASES / f"{name}.json"), "--no-play"),
        gm("run", str(CASES / f"{name}.gm")),
    )
    assert (checked.status, played.status) == (0, 1)
    assert 'depends on the secret "me.coins"' in checked.out
    assert "has no faults" not in checked.out
    assert "not shown" in played.err


LEAKS = {
    "remainder": scenario({"set": {"me.coins": "6 % me.coins"}}),
    "in a condition": scenario({"if": "6 // me.coins > 1", "set": {"me.purse": 1}}),
    "in a loop": scenario({"for": "n in [6 // me.coins]", "set": {"me.purse": 1}}),
    "under a secret condition": scenario({"if": "me.coins == 0", "set": {"me.coins": "6 // me.vp"}}),
    "below the least": scenario({"set": {"me.coins": "me.coins - 1"}}),
    "above the most": scenario({"set": {"me.purse": "6 + me.coins"}}),
    "added": scenario({"add": {"me.coins": "me.vp - 1"}}),
    "a whisper": scenario({"say": "{6 // me.coins}", "tell": "me"}),
    "a table": scenario({"set": {"me.purse": "tables.half[me.coins]"}}),
    "a worked-out field": scenario({"set": {"me.purse": 1}}, fields={"share": {"is": "6 // (me.purse - 1)"}}),
    "a rule": scenario(
        {"vp": 1, "to": "me", "why": "a split"},
        rules=[{"for": "p in players", "if": "p.vp == 1", "set": {"p.coins": "6 // p.coins"}}],
    ),
    "a goal": scenario(
        {"set": {"me.purse": 1}}, goals=[{"now": "me.purse == 1 and 6 // me.coins > 9", "why": "rich"}]
    ),
}


@pytest.mark.parametrize("document", LEAKS.values(), ids=LEAKS)
def test_each_way_to_fail_on_a_secret_is_warned_of_and_hides_its_cause(gm, document):
    assert [line for line in warnings(gm, document) if "depends on the secret" in line]
    refusal = ScriptedGame("new zero-divide-leak Ann Bob", library=library_of(document)).refused("split Bob")
    assert "not shown" in refusal


SAFE = {
    "max": scenario({"set": {"me.coins": "6 // max(me.coins, 1)"}}),
    "plus one": scenario({"set": {"me.coins": "6 // (me.coins + 1)"}}),
    "guarded": scenario({"set": {"me.coins": "6 // me.coins if me.coins != 0 else 0"}}),
    "guarded by its step": scenario({"if": "me.coins > 0", "set": {"me.coins": "me.coins - 1"}}),
    "kept within": scenario({"set": {"me.purse": "min(me.coins, 5)"}}),
    "every row": scenario({"set": {"me.purse": "tables.all[me.coins]"}}),
    "else": scenario({"set": {"me.purse": "tables.any[me.coins]"}}),
    "an argument's bounds": scenario(
        {"add": {"me.coins": "n"}}, split={"args": {"me": "player", "n": "count"}}
    ),
    "discloses": scenario({"set": {"me.coins": "6 // me.coins"}, "discloses": True}),
    "private": scenario({"set": {"me.coins": "6 // me.coins"}}, split={"private": True}),
}


@pytest.mark.parametrize("document", SAFE.values(), ids=SAFE)
def test_what_cannot_fail_or_is_meant_to_tell_is_not_warned_of(gm, document):
    assert warnings(gm, document) == []


def test_a_guard_counts_only_until_its_field_is_written(gm):
    twice = [{"set": {"me.coins": "me.coins - 1"}}] * 2
    assert warnings(gm, scenario({"if": "me.coins > 0", "do": twice[:1]})) == []
    assert len(warnings(gm, scenario({"if": "me.coins > 0", "do": twice}))) == 1


def test_a_player_is_told_why_their_own_private_move_failed_and_the_table_is_not():
    owed = {"private": True, "owed": "turn == 1", "default": "random"}
    library = library_of(scenario({"set": {"me.coins": "6 // me.coins"}}, split=owed))
    table = ScriptedGame("new zero-divide-leak Ann Bob", library=library)
    assert "divides by zero" in table.refused("split Bob")
    assert "not shown" in table.refused("next")
