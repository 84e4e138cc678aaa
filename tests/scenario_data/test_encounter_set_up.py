"""The Malifaux Encounter's charts, its placement and the length of its game."""

import re

import pytest

from gm_assist.scenario.field_store import GAME
from tests.scenario_data.encounter import (
    NAMES,
    STRATEGIES,
    choosing,
    column,
    game,
    last_line,
    new,
    placing,
    scored,
    to_turn,
    unanswered,
)
from tests.scenario_data.machines import instructions, outcome
from tests.scripted_game import ScriptedGame

KINDS = ["individual", "shared", "story"]
OPEN = {"1": ["individual", "story"], "13": ["shared", "story"], "red": KINDS, "black": KINDS}
SETTLED = {str(flip): "individual" if flip <= 8 else "shared" for flip in range(2, 13)}
NUMBERED = {str(flip): strategy for flip, strategy in enumerate(STRATEGIES, 1)}


def kind(table):
    return table.view()["kind"]


def flipped(table):
    return re.search(r"\(flip: (\w+)(?: Joker)?\)", last_line(table))[1].lower()


def when(table):
    return table.view()["turn"], table.view()["phase"]


def test_a_game_starts_with_nothing_settled_and_only_the_kills_answered():
    table = new()
    assert (when(table), kind(table)) == ((0, "encounter"), None)
    assert (column(table, "slain"), column(table, "killed_leader")) == ([0, 0], [False, False])
    rest = """strategy masters henchmen totems killed_totems at_claim at_enemy_claim master_across
        others_across hired escaped lost nw ne sw se crew_value left_value wagon_centre treasure across
        in_enemy_zone"""
    assert [key for key in rest.split() if column(table, key) != [None, None]] == []


@pytest.mark.parametrize("names", ["Ann", "Ann Bob Cy"])
def test_it_is_for_two_players(names):
    assert "2 players" in new().refused(f"new malifaux-encounter {names}")


@pytest.mark.parametrize(("given", "result"), [*SETTLED.items(), *zip(KINDS, KINDS, strict=True)])
def test_a_flip_of_two_to_twelve_or_an_outright_pick_settles_the_kind(given, result):
    table = new().do(f"encounter {given}")
    assert kind(table) == result
    for again in ("", "5", *KINDS):
        assert "already settled" in table.refused(f"encounter {again}")


@pytest.mark.parametrize("pick", KINDS)
@pytest.mark.parametrize("flip", OPEN)
def test_a_one_a_thirteen_or_a_joker_leaves_a_choice_of_its_own_kinds(flip, pick):
    table = new().do(f"encounter {flip}")
    assert kind(table) is None
    assert "flip is made" in table.refused("encounter 5")
    if pick in OPEN[flip]:
        assert kind(table.do(f"encounter {pick}")) == pick
    else:
        assert " or ".join(OPEN[flip]) in table.refused(f"encounter {pick}")


@pytest.mark.parametrize(
    ("flip", "chooser"),
    [("red", "who flipped"), ("14", "who flipped"), ("black", "second player"), ("0", "second player")],
)
def test_a_joker_says_who_chooses_the_kind(flip, chooser):
    assert chooser in last_line(new().do(f"encounter {flip}"))


@pytest.mark.parametrize("flip", ["15", "-1", "KS"])
def test_a_flip_is_one_to_thirteen_or_a_joker(flip):
    rule = "1 to 13, red or black"
    assert rule in new().refused(f"encounter {flip}")
    assert rule in choosing("individual").refused(f"strategy Ann {flip}")
    assert rule in choosing("shared").refused(f"strategy {flip}")


def test_the_apps_flips_are_read_as_real_ones_are():
    kinds, numbers = set(), set()
    for seed in range(100):
        table = new(seed=seed).do("encounter")
        kinds.add(flip := flipped(table))
        assert kind(table) == SETTLED.get(flip)
        table = choosing("individual", seed=seed).do("strategy Bob")
        numbers.add(flip := flipped(table))
        assert column(table, "strategy") == [None, NUMBERED.get(flip)]
    assert set(NUMBERED) <= kinds & numbers


@pytest.mark.parametrize("flip", [None, *OPEN])
def test_next_settles_an_open_kind_at_random(flip):
    lines = [f"encounter {flip}"] if flip else []
    found = {kind(new(seed=seed).do(*lines, "next")) for seed in range(40)}
    assert found == set(OPEN.get(flip, KINDS))


def test_the_core_chart_has_no_flip_for_the_kind_and_is_shared():
    table = new("chart=core")
    for given in ("", "3", "individual", "story"):
        assert "no flip" in table.refused(f"encounter {given}")
    assert kind(table.do("next")) == "shared"


def test_only_the_core_chart_says_that_its_numbers_were_not_available():
    assert "not available" in instructions(new("chart=core").do("next"))
    assert "not available" not in instructions(choosing("shared"))


def test_a_story_has_no_strategy_and_is_scored_with_vp():
    table = choosing("story")
    assert "no Strategy" in table.refused("strategy 3")
    table.refused("strategy Ann 3")
    table.do("next initiative", "order Bob Ann", "next", "vp Ann +2", "vp Bob +3")
    assert table.view()["active"] == "Bob"
    table.do("next final", "next")
    assert (column(table, "strategy"), column(table, "vp")) == ([None, None], [2, 3])
    assert (when(table), outcome(table)) == ((6, "over"), (True, ["Bob"]))


@pytest.mark.parametrize(("flip", "strategy"), NUMBERED.items())
def test_a_flip_or_an_id_gives_one_player_an_individual_strategy(flip, strategy):
    table = choosing("individual").do(f"strategy Bob {flip}")
    assert column(table, "strategy") == [None, strategy]
    assert column(table.do(f"strategy Ann {strategy}"), "strategy") == [strategy, strategy]


@pytest.mark.parametrize(("flip", "strategy"), NUMBERED.items())
def test_a_flip_or_an_id_gives_both_players_the_shared_strategy_on_either_chart(flip, strategy):
    for given in (flip, strategy):
        for table in (choosing("shared"), new("chart=core").do("next")):
            assert column(table.do(f"strategy {given}"), "strategy") == [strategy, strategy]


@pytest.mark.parametrize(("joker", "chooser"), [("red", "who flipped"), ("black", "opponent|second player")])
@pytest.mark.parametrize(
    ("form", "command", "result"),
    [("individual", "strategy Bob", [None, "turf-war"]), ("shared", "strategy", ["turf-war", "turf-war"])],
)
def test_a_joker_leaves_the_strategy_to_be_chosen_by_id(form, command, result, joker, chooser):
    table = choosing(form).do(f"{command} {joker}")
    assert re.search(chooser, last_line(table))
    assert column(table, "strategy") == [None, None]
    message = table.refused(f"{command} 3")
    assert [strategy for strategy in STRATEGIES if strategy not in message] == []
    assert column(table.do(f"{command} turf-war"), "strategy") == result


@pytest.mark.parametrize("again", ["", "4", "red", "distract"])
@pytest.mark.parametrize(("form", "command"), [("individual", "strategy Ann"), ("shared", "strategy")])
def test_a_strategy_is_settled_once(form, command, again):
    assert "already settled" in choosing(form).do(f"{command} 3").refused(f"{command} {again}")


def test_only_an_individual_strategy_is_given_with_a_name():
    assert "player" in choosing("individual").refused("strategy 3")
    assert "name no player" in choosing("shared").refused("strategy Ann 3")


@pytest.mark.parametrize("flip", [None, "red", "black"])
def test_next_settles_open_strategies_at_random_and_keeps_settled_ones(flip):
    individual, shared = set(), set()
    for seed in range(20):
        table = choosing("individual", seed=seed).do("strategy Ann distract")
        ann, bob = column(table.do(*[f"strategy Bob {flip}"] * bool(flip), "next"), "strategy")
        assert ann == "distract"
        individual.add(bob)
        table = choosing("shared", seed=seed)
        ann, bob = column(table.do(*[f"strategy {flip}"] * bool(flip), "next"), "strategy")
        assert ann == bob
        shared.add(bob)
    assert individual | shared <= set(STRATEGIES)
    assert min(len(individual), len(shared)) > 6


@pytest.mark.parametrize(
    ("line", "phase"),
    [("encounter shared", "encounter"), ("strategy 2", "strateg"), ("attacker Bob", "placement")],
)
def test_set_up_commands_belong_to_their_phases(line, phase):
    assert re.search(f"only in .*{phase}", game("line-in-the-sand").refused(line))


@pytest.mark.parametrize(
    ("strategies", "fact", "names"),
    [
        (["escape-and-survive", "slaughter"], "hired", ["Ann"]),
        (["slaughter", "escape-and-survive"], "hired", ["Bob"]),
        (["escape-and-survive"], "hired", NAMES),
        (["slaughter"], "crew_value", NAMES),
    ],
)
def test_placement_needs_the_starting_facts_of_the_strategies_in_play(strategies, fact, names):
    table = placing(*strategies)
    for place, name in enumerate(names):
        assert unanswered(table) == {(other, fact) for other in names[place:]}
        table.do(f"set {name} {fact}=9")
    assert when(table.do("next")) == (1, "initiative")


@pytest.mark.parametrize("strategy", [one for one in STRATEGIES if one != "escape-and-survive"])
def test_no_other_strategy_needs_a_fact_at_placement(strategy):
    assert when(placing(strategy, strategy).do("next")) == (1, "initiative")
    if strategy != "slaughter":
        assert when(placing(strategy).do("next")) == (1, "initiative")


def test_at_least_one_model_is_hired():
    table = placing("escape-and-survive")
    assert "minimum is 1" in table.refused("set Ann hired=0")
    assert column(table.do("set Ann hired=1"), "hired") == [1, None]


@pytest.mark.parametrize("name", NAMES)
def test_the_attacker_is_named_once_and_kept(name):
    table = placing("line-in-the-sand").do(f"attacker {name}")
    assert "already named" in table.refused("attacker Bob")
    assert table.do("next").view()["attacker"] == name


def test_the_attacker_is_by_default_a_random_player():
    found = {placing("line-in-the-sand", seed=seed).do("next").view()["attacker"] for seed in range(12)}
    assert found == set(NAMES)


@pytest.mark.parametrize("strategies", [["line-in-the-sand", "line-in-the-sand"], ["turf-war"]])
def test_only_the_shared_line_in_the_sand_has_an_attacker(strategies):
    table = placing(*strategies)
    assert "No Strategy in play" in table.refused("attacker Ann")
    assert table.do("next").view()["attacker"] is None


@pytest.mark.parametrize(("options", "turns"), [("", 6), ("turns=1", 1), ("turns=8", 8)])
def test_the_game_stops_at_every_phase_of_its_turns(options, turns):
    table = new(options).do("encounter shared")
    steps = [when(table.do("next")), when(table.do("strategy plant-evidence", "next"))]
    steps += [when(table.do("next")) for _ in range(3 * turns + 2)]
    assert steps == [
        (0, "strategies"),
        (0, "placement"),
        *((turn + 1, phase) for turn in range(turns) for phase in ("initiative", "activation", "closing")),
        (turns, "final"),
        (turns, "over"),
    ]


@pytest.mark.parametrize(("options", "turns"), [("", 6), ("turns=2", 2)])
def test_extend_adds_one_turn_at_the_close_of_the_last(options, turns):
    table = to_turn(game("plant-evidence", options=options), turns - 1).do("next")
    assert "last turn" in table.refused("extend")
    assert "only in the closing phase" in table.do("next activation").refused("extend")
    assert "last turn" in table.do("next", "extend").refused("extend")
    assert when(table.do("next closing", "extend", "next final")) == (turns + 2, "final")
    assert "only in the closing phase" in table.refused("extend")


def test_strategies_are_scored_once_on_leaving_final():
    table = game("plant-evidence").do("plant Bob Well half", "next final")
    assert (column(table, "vp"), outcome(table)) == ([0, 0], (False, []))
    assert (column(table.do("next"), "vp"), outcome(table)) == ([0, 1], (True, ["Bob"]))


@pytest.mark.parametrize(("schemes", "winners"), [(1, ["Bob"]), (2, []), (3, ["Ann"])])
def test_more_vp_wins_schemes_included_and_equal_is_a_draw(schemes, winners):
    table = game("plant-evidence").do("plant Bob Well half", "plant Bob Barn half", f"vp Ann +{schemes}")
    assert (scored(table), outcome(table)) == ([schemes, 2], (True, winners))


@pytest.mark.parametrize("flip", ["1", "13", "red", "black"])
def test_the_app_picks_a_story_only_for_a_real_table(flip):
    def kinds_picked(*table):
        games = (
            ScriptedGame(f"new malifaux-encounter Ann Bob seed={seed}", *table, f"encounter {flip}", "next")
            for seed in range(12)
        )
        return {script.game.state.things[GAME]["kind"] for script in games}

    assert kinds_picked() - kinds_picked("lay-table screen") == {"story"}
