"""Small scenarios that pass `check`, and each play as their authors meant."""

import csv
import json
from pathlib import Path

import pytest

from gm_assist.authoring.expectations import check_script
from gm_assist.catalog.loading import compile_scenario
from gm_assist.playtest.simulator import GameSimulator, make_setup
from gm_assist.reports.writing import script
from gm_assist.script import ScriptSession
from tests.paths import TESTS
from tests.scripted_game import ScriptedGame, library_of, shipped

CASES = TESTS / "cases"


def case(name):
    return json.loads((CASES / f"{name}.json").read_text())


def simulated(gm, name, *flags):
    return json.loads(gm("simulate", name, "--games", "20", "--json", *flags).out)


def bot_game(document):
    book = compile_scenario(document, "case")
    runner = GameSimulator(book, make_setup(book, None, 1, [], []))
    runner.play(game := runner.game(1), 1)
    return game


@pytest.mark.parametrize("name", ["seat-in-score", "twin-pieces", "optional-own-piece"])
def test_a_case_plays_as_its_script_expects(name, monkeypatch):
    monkeypatch.chdir(CASES)
    assert not check_script(
        ScriptSession(shipped()), (CASES / f"{name}.gm").read_text().splitlines()
    ).failures


@pytest.mark.parametrize("name", ["twin-pieces", "optional-own-piece", "ask-if-by-turn", "model-turns"])
def test_the_script_of_a_bots_game_replays_to_the_same_end(name):
    game = bot_game(case(name))
    again = ScriptedGame(*script(game).splitlines(), library=library_of(case(name)))
    assert again.game.state.things[1:] == game.state.things[1:]
    assert again.view()["over"]


def test_a_seat_can_be_read_in_a_reason():
    document = case("seat-in-score")
    document["phases"]["turn"][0]["score"][0]["why"] = "against {opp.seat}"
    table = ScriptedGame("new seat-in-score Ann Bob", "next", library=library_of(document))
    assert [line["why"] for line in table.view()["ledger"]] == ["against 2", "against 1"]


def test_twin_pieces_are_told_apart_by_their_owners():
    table = ScriptedGame("new twin-pieces Ann Bob", library=library_of(case("twin-pieces")))
    assert "Ann:leader or Bob:leader" in table.refused("hit Bob leader")
    players = table.do("hit Bob a:lead").view()["players"]
    assert [player["models"]["leader"]["hurt"] for player in players.values()] == [True, False]


@pytest.mark.parametrize(
    "more",
    [{}, {"usage": "ME [ESCORT]"}, {"usage": "ME [ESCORT]", "args": {"me": "player", "escort": "my model"}}],
)
def test_an_own_piece_can_be_left_out(more):
    document = case("optional-own-piece")
    document["actions"]["search"] |= more
    table = ScriptedGame("new optional-own-piece Ann Bob", library=library_of(document))
    table.do("search Ann", "search Ann none", "search Bob scout")
    assert [past.step.moves[0].args["escort"] for past in table.game.done] == [None, None, 4]


def test_bots_use_an_action_whose_own_piece_is_left_out(gm):
    assert simulated(gm, str(CASES / "optional-own-piece.json"))["actions"]["search"]["games"] > 5


def test_the_model_answers_a_fact_that_is_first_asked_in_a_later_turn():
    assert [player["vp"] for player in bot_game(case("ask-if-by-turn")).state.things[1:]] == [3, 3]


@pytest.mark.parametrize(
    "own", [{}, {"last-turn": {"label": "Mine", "in": "fight", "do": [{"say": "Mine."}]}}]
)
def test_time_is_called_after_the_models_last_turn_and_not_in_the_next(own):
    table, *players = bot_game(case("model-turns") | {"actions": own}).state.things
    assert (table["turn"], [player["vp"] for player in players]) == (3, [3, 3])


def test_last_turn_lets_a_referee_call_time_with_the_turn_scored():
    table = ScriptedGame("new model-turns Ann Bob", "last-turn", library=library_of(case("model-turns")))
    assert "already" in table.refused("last-turn")
    view = table.do("next", "next").view()
    assert (view["over"], view["turn"], view["players"]["Ann"]["vp"]) == (True, 1, 1)


def many_pieces(kinds, names, fields):
    def kind(number):
        field = {"type": f"list of kind{number}", "start": f"kind{number}s", "seen": "all"}
        return {
            "plural": f"kind{number}s",
            "names": [f"p{n}" for n in range(names)],
            "fields": {f"f{n}": field for n in range(fields)},
        }

    return case("seat-in-score") | {"pieces": {f"kind{number}": kind(number) for number in range(kinds)}}


def test_check_names_the_field_that_makes_every_view_slow_and_its_cost(gm):
    Path("slow.json").write_text(json.dumps(many_pieces(2, 200, 40)))
    Path("quick.json").write_text(json.dumps(many_pieces(2, 20, 30)))
    slow = gm("check", "slow.json")
    assert slow.status == 0
    assert (
        "warning: pieces.kind0.fields.f0: the game's pieces and fields can hold 3,328,000 values" in slow.out
    )
    quick = gm("check", "quick.json")
    assert (quick.status, "can hold" in quick.out) == (0, False)


def test_check_names_the_rule_that_makes_a_command_slow_and_its_cost(gm):
    costly = "sum(len(b for b in kind0s if a != b) for a in kind0s)"
    fields = {f"f{n}": {"is": costly, "seen": "all"} for n in range(20)}
    document = many_pieces(1, 200, 0) | {"players": {"min": 2, "max": 12}, "fields": {"player": fields}}
    Path("slow.json").write_text(json.dumps(document))
    assert (
        "warning: fields.player.f0: with every list at its longest, a command can take"
        in gm("check", "slow.json").out
    )


@pytest.mark.slow
def test_a_role_is_counted_against_other_roles_only_and_a_story_is_no_draw(gm):
    found = simulated(gm, "malifaux-encounter", "--model=odds", "--games", "100", "--csv", "rows.csv")
    rows = list(csv.DictReader(Path("rows.csv").read_text(encoding="utf-8-sig").splitlines()))
    stories = [row for row in rows if not row["role_1"]]
    draws = [row for row in rows if row["role_1"] and row["won_1"] == row["won_2"] == "0"]
    assert found["left_out"] == {"Story Encounters": len(stories)} != {"Story Encounters": 0}
    assert found["no_winner"] == len(draws)
    assert found["shares"]["no_winner"]["value"] == round(len(draws) / (100 - len(stories)), 5)
    contested = [row for row in rows if row["role_1"] != row["role_2"]]
    assert len(contested) < 80
    for name, role in found["roles"].items():
        results = [
            int(row[f"won_{seat}"]) for row in contested for seat in "12" if row[f"role_{seat}"] == name
        ]
        assert (role["games_dealt"], role["games_won"]) == (len(results), sum(results))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["masquerade", "alliance-and-betrayal", "alchemical-machines"])
def test_no_label_has_a_gap_where_a_name_was(gm, name):
    text = gm("simulate", name, "--games", "30", "--csv", "rows.csv").out + Path("rows.csv").read_text(
        encoding="utf-8"
    )
    assert not set("…{}") & set(text)


def test_an_argument_with_an_else_keeps_its_word_from_dice_that_are_left_out():
    args = {"me": "player", "die": {"roll": 6}, "bonus": {"type": "count", "else": 0}}
    action = {"label": "Shoot", "in": "count", "args": args, "do": [{"say": "{bonus}"}]}
    library = library_of(case("seat-in-score") | {"actions": {"shoot": action}})
    assert ScriptedGame("new seat-in-score Ann Bob", "shoot Ann 2", library=library).view()["log"][-1] == "2"


def test_long_names_count_towards_the_size_of_a_view(gm):
    document = many_pieces(1, 200, 30)
    document["pieces"]["kind0"]["names"] = [f"p{n}{'é' * 36}" for n in range(200)]
    Path("long.json").write_text(json.dumps(document))
    assert "warning: pieces.kind0.fields.f0" in gm("check", "long.json").out
