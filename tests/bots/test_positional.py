"""How the tactician fights on a table."""

import json
from math import dist
from random import Random
from statistics import fmean

import pytest

from gm_assist.autoplay.choices import MiniatureOrderRequest
from gm_assist.autoplay.cursor import AutoplayCursor
from gm_assist.autoplay.orders import MiniatureOrder
from gm_assist.autoplay.phase_moves import orders_of
from gm_assist.bots.learned.survey import SelfPlayVpAverager
from gm_assist.bots.positional.scoring_areas import ScoringArea
from gm_assist.bots.tactician import TacticianBot
from gm_assist.mechanics.battlefield.geometry import BattlefieldArea
from gm_assist.mechanics.battlefield.ground import BattlefieldGround
from gm_assist.mechanics.miniatures.store import STANDING, ZONES
from gm_assist.playtest.simulator import GameSimulator, make_setup
from tests.bots.bot_games import learned, paid_to_others_by, play_on, with_bots
from tests.scripted_game import ScriptedGame, shipped

GROUND = BattlefieldGround(36, 36)
CENTRE = BattlefieldArea("the centre", 18, 18)


@pytest.mark.parametrize(
    "scoring",
    [
        ScoringArea(GROUND, CENTRE, 3),
        ScoringArea(GROUND, BattlefieldArea("a half", 0, 0, 36, 18)),
        ScoringArea(GROUND, BattlefieldArea("a line", 0, 18, 36, 0), 2),
        ScoringArea(GROUND, BattlefieldArea("a quarter", 0, 0, 18, 18), 0, [(CENTRE, 3)]),
        ScoringArea(
            GROUND,
            BattlefieldArea("the table", 0, 0, 36, 36),
            0,
            [(BattlefieldArea("a zone", 0, 30, 36, 6), 8)],
        ),
    ],
    ids=lambda scoring: scoring.area.name,
)
def test_the_way_into_a_scoring_area_ends_in_it(scoring):
    rng = Random(1)
    points = [(rng.uniform(0, 36), rng.uniform(0, 36)) for _ in range(200)]
    outside = [point for point in points if not scoring.contains(point)]
    assert outside
    assert all(scoring.contains(scoring.entry(point)) for point in outside)


def surveyed(scenario, games):
    book = shipped().find(scenario)
    runner, survey = GameSimulator(book, make_setup(book, None, 1, ["random"], [])), SelfPlayVpAverager(book)
    for number in range(games):
        survey.follow(game := runner.playout(number))
        runner.play(game, number)
    return {(heading, cue): mean for (role, heading, cue), mean in survey.means() if not role}


def test_a_survey_finds_what_the_rules_pay():
    found = surveyed("alliance-and-betrayal", 4)
    assert found["VP for own order 1", ""] == 1
    assert found[paid_to_others_by("Large Bribe"), ""] > found[paid_to_others_by("Bribe"), ""] > 0
    assert found["VP for own within3", "8"] > found["VP for own within3", "2"] > 0
    assert found["VP for other within3", "8"] < 0
    assert surveyed("alchemical-machines", 4)["VP for own order 1", ""] == 1


def test_it_deploys_inside_its_zone_and_as_near_to_the_centre_as_that_allows():
    table, live = with_bots("new alliance-and-betrayal Ann Bob Cy seed=1", "lay-table screen")
    play_on(live, lambda: table.view()["turn"])
    things = table.game.state.things
    for seat in (1, 2, 3):
        places = [things[one]["at"] for one in STANDING.of(things[seat])]
        assert len(set(places)) == 8
        assert all(GROUND.is_in_zones(at, ZONES.of(things[seat])) for at in places)
        assert min(dist(at, (24, 24)) for at in places) < 19  # the corner is at 17", and may hold a ruin


def encounter(anns, bobs, *places):
    """Ann is to activate, in turn 1."""
    return ScriptedGame(
        *("new malifaux-encounter Ann Bob seed=1", "lay-table miniatures", "encounter individual", "next"),
        *(f"strategy Ann {anns}", f"strategy Bob {bobs}", "next initiative", "order Ann Bob", "next"),
        *(f"place {place}" for place in places),
    )


def orders_in(table, ruled_out=()):
    """What Ann's tactician does with each of several seeds."""
    game = table.game
    policy, odds = TacticianBot(learned(game.book.scenario.id, "table")), {"fight": 0.2, "wagon": 0.3}
    for seed in range(10):
        cursor = AutoplayCursor(game, odds, Random(seed))
        decision = policy(
            cursor, MiniatureOrderRequest(1, orders_of(game.book).finders, ruled_out=frozenset(ruled_out))
        )
        yield decision if isinstance(decision, MiniatureOrder) else None


def label(table, token):
    return table.game.state.things[token]["label"]


def test_it_first_activates_a_miniature_that_can_attack_and_picks_the_softer_target():
    table = encounter("slaughter", "turf-war", "A2 18,18", "B1 19,18", "B4 17,18")
    assert {(label(table, one.miniature), label(table, one.target)) for one in orders_in(table)} == {
        ("A2", "B4")
    }


def test_it_gives_another_order_when_one_is_called_impossible():
    table = encounter("slaughter", "turf-war", "A2 18,18", "B1 19,18", "B4 17,18")
    first = next(orders_in(table))
    assert all(one is None or one.id != first.id for one in orders_in(table, {first.id}))


def test_a_leader_does_not_stay_beside_an_enemy_who_would_deliver_a_message():
    table = encounter("slaughter", "deliver-a-message", "A1 18,18", "B4 19,18")
    table.do("try A1 1 failed B4")
    assert all(dist(one.goal, (19, 18)) > 2 and one.target is None for one in orders_in(table))


def test_it_spares_a_last_enemy_whose_death_would_draw_the_game():
    def attacks(*enemies):
        table = ScriptedGame(
            *("new alchemical-machines Ann Bob seed=1", "lay-table miniatures", "mini Ann Guard"),
            *(f"mini Bob {name}" for name in enemies),
            *("set Ann affinity=fire", "set Bob affinity=air", "next initiative", "order Ann Bob", "next"),
            *(f"force control Bob Scout {machine}" for machine in ("north", "east", "south", "west")),
            *("force gather Ann Guard 1", "drop Ann Guard", "place A1 24,18", "place B1 24,19"),
        )
        return [bool(one and one.finder.spec.attack and not one.walk_length) for one in orders_in(table)]

    assert all(attacks("Scout", "Other"))
    assert not any(attacks("Scout"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("scenario", "games", "times_as_often"),
    [("alliance-and-betrayal", 24, 2), ("malifaux-encounter", 100, 1.3), ("alchemical-machines", 40, 3)],
)
def test_it_beats_random_bots_on_the_table(gm, scenario, games, times_as_often):
    out = gm("simulate", scenario, f"--games={games}", "--jobs=1", "--bot=tactician,random", "--json").out
    tactician, *others = (seat["value"] for seat in json.loads(out)["shares"]["seats"])
    assert tactician > times_as_often * fmean(others)
