"""Mutated scenarios, expressions and commands get a clean result or a clear error, and limits hold."""

import copy
import json
import random
import re
from contextlib import suppress

import pytest

from gm_assist.catalog.files import read_text
from gm_assist.catalog.loading import compile_text
from gm_assist.errors import CommandRefused, GmError, RuleEvaluationError, ScenarioError
from gm_assist.reports.outline import outline
from gm_assist.scenario.loading.json_text import ParsedJsonFile
from gm_assist.scenario.problems import walk
from tests.random_games import RandomGame, history, twin, viewers
from tests.scenarios import FILES, act, document, game
from tests.scripted_game import ScriptedGame, library_of, shipped
from tests.shown import shown_to

ODD = [
    None,
    True,
    False,
    0,
    -1,
    7,
    10**9,
    1.5,
    "",
    " ",
    "7",
    "{",
    "me",
    "None",
    "x.y",
    "[/b]",
    "\x1b",
    [],
    {},
    [[]],
    {"a": 1},
]
TOKENS = re.compile(r"\w+|\'[^\']*\'|\S")
WORDS = [
    *"()[],.+-*%<{}",
    "//",
    "==",
    "**",
    "for",
    "in",
    "if",
    "else",
    "not",
    "and",
    "lambda",
    "None",
    "0",
    "me",
]
WORDS += [
    "players",
    "tables",
    "values",
    "most",
    "after",
    "first",
    "__class__",
    "'é'",
    "1e9",
    ":=",
    "game",
    "opp",
]


def garbled(text, rng, words):
    tokens = TOKENS.findall(text) or [""]
    at = rng.randrange(len(tokens))
    tokens[at : at + rng.choice([0, 1, 1, 2])] = rng.choices([*words, *tokens], k=rng.choice([0, 1, 1, 2]))
    return " ".join(tokens).replace(" . ", ".")


def mutated(original, rng):
    copied = copy.deepcopy(original)
    holders = [value for _, _, value in walk(copied) if isinstance(value, dict | list) and value]
    for _ in range(rng.choice([1, 1, 1, 3])):
        holder, donor = rng.choice(holders), rng.choice(holders)
        if not (holder and donor):
            continue
        key, other = (
            rng.choice(list(one) if isinstance(one, dict) else range(len(one))) for one in (holder, donor)
        )
        how = rng.randrange(6)
        if how == 0:
            del holder[key]
        elif how == 1 and isinstance(holder, dict):
            holder[rng.choice([str(other), str(other), key + "x", ""])] = holder.pop(key)
        elif how == 2 and isinstance(holder, dict):
            holder[str(other)] = copy.deepcopy(donor[other])
        elif how == 3 and isinstance(holder[key], str):
            holder[key] = garbled(holder[key], rng, WORDS)
        else:
            holder[key] = copy.deepcopy(rng.choice([rng.choice(ODD), donor[other]]))
    data = json.dumps(copied, indent=1).encode()
    at = rng.randrange(len(data))
    return (
        data[:at] + rng.randbytes(rng.randrange(3)) + data[at + rng.randrange(3) :]
        if rng.random() < 0.1
        else data
    )


def check_mutation(original, seed):
    """Says whether it loaded. One that did is also outlined and played."""
    try:
        book = compile_text(ParsedJsonFile(mutated(original, random.Random(seed)), "x.json"))
    except ScenarioError as error:
        assert all(
            re.match(r"(x|.*kits.[\w.-]+)\.json:\d+: .+: \S", line) for line in str(error).split("\n")
        ), seed
        return False
    assert list(outline(book))
    with suppress(GmError):
        played = RandomGame(book, seed).played(40)
        shown_to(played, random.Random(seed).choice(viewers(played)))
    return True


@pytest.mark.slow
@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_a_mutated_file_loads_and_plays_or_gets_errors_with_lines(path):
    original = read_text(path).document
    assert {check_mutation(original, seed) for seed in range(30)} == {True, False}


@pytest.mark.slow
def test_a_mutated_expression_compiles_and_runs_or_gets_an_error():
    rng, outcomes = random.Random(1), set()
    sources = [
        "sum(p.coins * 2 for p in living if p != me) // me.vp",
        "most(p.vp for p in players) == after(me)",
    ]
    sources += ["first(order) != None and me.name in ('a', 'b')", "tables.t[me.seat] % 2 if turn > 1 else -1"]
    for _ in range(400):
        fields = {"coins": {"type": "count"}, "x": {"is": garbled(rng.choice(sources), rng, WORDS)}}
        try:
            game(fields={"player": fields}, tables={"t": [1, 2, 3]}).view("referee")
            outcomes.add("ran")
        except GmError as error:
            outcomes.add(type(error))
    assert outcomes >= {"ran", ScenarioError}


@pytest.mark.parametrize("book", shipped().books.values(), ids=list(shipped().books))
def test_a_mutated_command_is_carried_out_or_refused(book):
    rng, table, accepted = random.Random(2), ScriptedGame(), 0
    table.do(f"new {book.scenario.id} {' '.join('ABC'[: book.scenario.players.min])}")
    for moment in history(book, 1)[::3]:
        names = [thing["name"] for thing in moment.state.things[1:]]
        words = [
            *names,
            *names,
            *'=,#"“',
            "by",
            "for",
            "0",
            "-1",
            "9" * 50,
            "2S",
            "red",
            "nobody",
            "\x00",
            "a=b",
            "²",
        ]
        for _ in range(60):
            table.console.game, action = twin(moment), rng.choice(list(book.actions.values()))
            words_of = [hint for param in action.params for hint in param.hints(moment.state.things, None)]
            line = " ".join(
                [
                    rng.choice(["", "force"]),
                    action.name,
                    *rng.choices(words + words_of * 3, k=rng.randrange(5)),
                ]
            )
            with suppress(CommandRefused):
                table.console.run(line.replace("= ", "="))
                accepted += 1
    assert accepted


def test_rules_that_would_take_too_long_are_refused_at_load():
    heavy = {
        "say": "{sum(sum(sum(sum(1 for d in players) for c in players) for b in players) for a in players)}"
    }
    with pytest.raises(ScenarioError, match="too long"):
        library_of(document(rules=[heavy] * 400))


def test_a_command_that_would_take_too_long_is_refused_and_keeps_the_game():
    heavy = {
        "if": "sum(sum(sum(sum(1 for d in players) for c in players) for b in players) for a in players) < 0",
        "say": "x",
    }
    table = game({"id": "a", "repeat": "len(living) > 0", "leave": [heavy] * 50}, new="Ann Bob")
    assert "too many steps" in table.refused("next over")


def test_a_rule_cannot_run_the_rules():
    with pytest.raises(ScenarioError, match="in_turn"):
        library_of(document(rules=[{"in_turn": "p in living", "say": "x"}]))


def test_a_fault_in_play_names_the_rule_and_keeps_the_game():
    table = game(tables={"t": {"1-2": 5}}, actions=act({"set": {"me.coins": "tables.t[me.seat]"}}))
    assert "actions.act.do[0]" in table.do("act Bob").refused("act Cy")
    with pytest.raises(RuleEvaluationError, match="no such row"):
        table.do("act Cy")


def test_a_fault_in_a_note_a_menu_or_a_preview_stops_no_screen():
    phase = {"id": "a", "now": "{1 // (turn - 1)}", "score": [{"vp": "1 // me.vp", "why": "x"}]}
    table = game(phase, actions=act({"say": "x"}, needs={"No.": "1 // me.vp > 0"}))
    assert "divides by zero" in shown_to(table.game, 1)["notes"][0][0].text
    assert "divides by zero" in table.refused("act Ann")
    assert "divides by zero" in table.refused("next")
