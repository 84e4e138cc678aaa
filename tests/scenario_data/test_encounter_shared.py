"""The thirteen Shared Strategies. Each case gives both players' VP, and is run from either seat."""

import pytest

from gm_assist.engine.model.viewers import TABLE
from gm_assist.engine.views.view import View
from gm_assist.mechanics.variants import VariantsView
from gm_assist.reports.story import story
from tests.scenario_data.encounter import (
    NAMES,
    QUARTERS,
    STRATEGIES,
    check_final_asks,
    column,
    facts,
    game,
    scored,
    to_turn,
)

# The facts that a Strategy needs of each player at the end.
NEEDS = {
    "claim-jump": ["at_claim"],
    "contain-power": ["masters", "henchmen", "killed_totems"],
    "distract": ["master_across", "others_across"],
    "escape-and-survive": ["escaped", "lost"],
    "reconnoiter": QUARTERS,
    "slaughter": ["masters", "left_value"],
    "supply-wagon": ["wagon_centre"],
    "treasure-hunt": ["treasure"],
    "turf-war": ["across", "in_enemy_zone"],
}


class Sides:
    def __init__(self, me, opp):
        self.me, self.opp = me, opp

    def vp(self, table, mine="", theirs=""):
        """My VP, then the opponent's."""
        points = dict(zip(NAMES, scored(table, **{self.me: mine, self.opp: theirs}), strict=True))
        return points[self.me], points[self.opp]

    def answering(self, strategy, names, mine, theirs, **more):
        """The same, where only facts decide. Each player's values are words, in the order of the names."""
        return self.vp(game(strategy, **more), *(facts(names, given.split()) for given in (mine, theirs)))


@pytest.fixture(params=[NAMES, NAMES[::-1]], ids=NAMES)
def sides(request):
    return Sides(*request.param)


def armed(attacker, count, **more):
    table = game("line-in-the-sand", attacker=attacker, **more)
    return table.do(*(f"arm {attacker} {n + 1}" for n in range(count)))


def destroying(name, count, neutral=False):
    return [f"destroy {name}"] * count + [f"destroy {name} neutral"] * neutral


def planting(name, half, zone=0):
    return [f"plant {name} Tree{n} {where}" for n, where in enumerate(["half"] * half + ["zone"] * zone)]


@pytest.mark.parametrize(("count", "vp"), enumerate([(0, 4), (0, 3), (2, 2), (3, 0), (4, 0), (5, 0)]))
def test_line_in_the_sand_pays_the_attacker_for_armed_markers_and_the_defender_for_the_rest(sides, count, vp):
    assert sides.vp(armed(sides.me, count)) == vp


def test_a_disarmed_marker_counts_for_the_defender(sides):
    assert sides.vp(armed(sides.me, 2).do(f"disarm {sides.opp} 1")) == (0, 3)


@pytest.mark.parametrize(
    ("mine", "theirs", "vp"),
    [("0", "0", (0, 0)), ("1", "0", (4, 0)), ("1", "1", (0, 0)), ("2", "1", (2, 0)), ("9", "1", (2, 0))],
)
def test_claim_jump_needs_more_models_or_the_only_ones(sides, mine, theirs, vp):
    assert sides.answering("claim-jump", ["at_claim"], mine, theirs) == vp


@pytest.mark.parametrize(
    ("killed", "left", "vp"),
    [
        ("no no", "0 0", 3),
        ("yes no", "0 0", 3),
        ("yes yes", "0 0", 4),
        ("yes no", "1 0", 1),
        ("yes no", "0 1", 1),
        ("no no", "1 0", 0),
        ("no no", "0 1", 0),
        ("no yes", "1 1", 1),
        ("yes yes", "1 1", 2),
    ],
)
def test_contain_power_pays_for_leaders_and_apart_from_that_for_totems(sides, killed, left, vp):
    names = ["killed_leader", "killed_totems", "masters", "henchmen", "totems"]
    assert sides.answering("contain-power", names, f"{killed} 1 1 0", f"no no {left} 1") == (vp, 0)


@pytest.mark.parametrize(
    ("first", "second", "vp"),  # the turns in which I deliver, and then the opponent
    [
        (None, None, (1, 1)),
        (1, None, (4, 0)),
        (4, None, (4, 0)),
        (5, None, (2, 0)),
        (2, 2, (3, 1)),
        (1, 4, (3, 1)),
        (4, 5, (3, 1)),
        (5, 5, (1, 1)),
        (5, 6, (1, 1)),
    ],
)
def test_deliver_a_message_pays_most_to_the_first_by_turn_four(sides, first, second, vp):
    table = game("deliver-a-message")
    for name, turn in ((sides.me, first), (sides.opp, second)):
        if turn:
            to_turn(table, turn).do(f"deliver {name}")
    assert sides.vp(to_turn(table, 6)) == vp


@pytest.mark.parametrize(
    ("mine", "neutral", "theirs", "vp"),
    [(0, False, 1, (0, 1)), (2, False, 3, (2, 3)), (3, True, 0, (5, 0)), (3, True, 3, (5, 3))],
)
def test_destroy_the_evidence_pays_one_a_marker_and_two_for_the_neutral(sides, mine, neutral, theirs, vp):
    lines = destroying(sides.me, mine, neutral) + destroying(sides.opp, theirs)
    assert sides.vp(game("destroy-the-evidence").do(*lines)) == vp


@pytest.mark.parametrize(
    ("mine", "theirs", "vp"),
    [
        ("no no", "no no", (2, 2)),
        ("yes no", "no no", (4, 0)),
        ("yes yes", "no no", (4, 0)),
        ("no yes", "no no", (2, 0)),
        ("yes no", "no yes", (0, 0)),
        ("yes no", "yes no", (0, 0)),
        ("no yes", "no yes", (0, 0)),
    ],
)
def test_distract_needs_the_enemy_kept_back_and_then_ones_own_master_across(sides, mine, theirs, vp):
    assert sides.answering("distract", ["master_across", "others_across"], mine, theirs) == vp


@pytest.mark.parametrize(
    ("mine", "theirs", "vp"),
    [
        ("8 3 1", "8 4 1", (0, 1)),
        ("8 5 1", "8 6 1", (1, 2)),
        ("7 3 0", "7 4 0", (0, 1)),
        ("7 5 0", "7 6 0", (1, 2)),
        ("4 0 2", "12 0 3", (2, 0)),
        ("4 3 0", "12 6 1", (4, 1)),
    ],
)
def test_escape_and_survive_pays_for_fewer_losses_for_half_and_for_three_quarters(sides, mine, theirs, vp):
    assert sides.answering("escape-and-survive", ["hired", "escaped", "lost"], mine, theirs) == vp


@pytest.mark.parametrize(("half", "zone", "theirs"), [(0, 0, 1), (0, 2, 0), (2, 1, 4), (4, 2, 2)])
def test_plant_evidence_pays_one_for_each_on_the_half_the_zone_included(sides, half, zone, theirs):
    table = game("plant-evidence").do(*planting(sides.me, half, zone), *planting(sides.opp, theirs))
    assert sides.vp(table) == (half + zone, theirs)


@pytest.mark.parametrize("options", ["", "empty_quarters=yes"])
@pytest.mark.parametrize(
    ("mine", "theirs", "vp"),
    [
        ("0 0 0 0", "0 0 0 0", (0, 0)),
        ("1 2 3 4", "1 2 3 4", (0, 0)),
        ("1 0 2 3", "0 0 3 1", (2, 1)),
        ("0 2 2 2", "5 1 1 1", (3, 1)),
        ("1 2 3 4", "0 1 2 3", (4, 0)),
    ],
)
def test_reconnoiter_pays_for_each_quarter_with_more_models_never_an_empty_one(
    sides, mine, theirs, vp, options
):
    assert sides.answering("reconnoiter", QUARTERS, mine, theirs, options=options) == vp


@pytest.mark.parametrize(
    ("mine", "theirs", "vp"),
    [(0, 0, 0), (1, 0, 2), (10, 10, 0), (11, 10, 1), (14, 10, 1), (15, 10, 2), (10, 7, 1), (11, 7, 2)],
)
def test_slaughter_needs_more_slain_or_half_as_many_again(sides, mine, theirs, vp):
    names = ["slain", "masters", "left_value"]
    assert sides.answering("slaughter", names, f"{mine} 1 30", f"{theirs} 1 30") == (vp, 0)


@pytest.mark.parametrize(
    ("slain", "theirs", "vp"),
    [
        (0, "0 30 30", 1),
        (0, "1 30 15", 0),
        (0, "1 30 14", 1),
        (0, "1 25 13", 0),
        (0, "1 25 12", 1),
        (0, "0 30 14", 2),
        (26, "0 30 14", 4),
    ],
)
def test_slaughter_adds_one_for_no_master_and_one_for_less_than_half_a_crew(sides, slain, theirs, vp):
    names = ["slain", "masters", "crew_value", "left_value"]
    assert sides.answering("slaughter", names, f"{slain} 1 50 50", f"0 {theirs}") == (vp, 0)


@pytest.mark.parametrize(
    ("centres", "damage", "vp"),
    [
        (("no", "no"), (0, 0), (1, 1)),
        (("yes", "yes"), (0, 0), (1, 1)),
        (("yes", "no"), (0, 0), (3, 1)),
        (("no", "no"), (0, 1), (2, 0)),
        (("yes", "no"), (0, 2), (4, 0)),
        (("yes", "no"), (2, 0), (2, 2)),
        (("yes", "no"), (1, 1), (3, 1)),
        (("yes", "no"), (3, 0), (0, 2)),
        (("yes", "yes"), (0, 3), (4, 0)),
        (("yes", "yes"), (3, 3), (1, 1)),
    ],
)
def test_supply_wagon_pays_for_the_only_wagon_at_the_centre_and_for_damage(sides, centres, damage, vp):
    table = game("supply-wagon")
    for name, centre, times in zip((sides.me, sides.opp), centres, damage, strict=True):
        table.do(f"set {name} wagon_centre={centre}", *[f"damage {name}"] * times)
    assert sides.vp(table) == vp


def test_nobody_is_asked_where_a_destroyed_wagon_is(sides):
    check_final_asks(game("supply-wagon").do(*[f"damage {sides.me}"] * 3), {(sides.opp, "wagon_centre")})


@pytest.mark.parametrize(("treasure", "vp"), [("carried", 4), ("loose", 2), ("elsewhere", 0)])
def test_treasure_hunt_needs_it_loose_or_carried_in_the_zone(sides, treasure, vp):
    assert sides.answering("treasure-hunt", ["treasure"], treasure, "elsewhere") == (vp, 0)


@pytest.mark.parametrize(
    ("mine", "theirs", "vp"),
    [
        ("0 no", "0 no", (0, 0)),
        ("1 no", "0 no", (3, 0)),
        ("2 yes", "2 no", (1, 0)),
        ("3 no", "2 no", (3, 0)),
        ("3 yes", "2 no", (4, 0)),
        ("3 no", "2 yes", (1, 1)),
        ("3 yes", "2 yes", (2, 1)),
    ],
)
def test_turf_war_pays_for_more_across_a_clear_zone_and_a_model_in_the_enemys(sides, mine, theirs, vp):
    assert sides.answering("turf-war", ["across", "in_enemy_zone"], mine, theirs) == vp


@pytest.mark.parametrize(("options", "most"), [("", 5), ("cap=none", 5), ("cap=4", 4)])
def test_three_strategies_pass_four_vp_unless_capped(sides, options, most):
    me, opp = sides.me, sides.opp
    assert sides.vp(armed(me, 5, options=options)) == (most, 0)
    table = game("destroy-the-evidence", options=options)
    assert sides.vp(table.do(*destroying(me, 3, True), *destroying(opp, 3))) == (most, 3)
    assert sides.vp(game("plant-evidence", options=options).do(*planting(me, 5), *planting(opp, 4))) == (
        most,
        4,
    )


def test_the_cap_is_on_the_strategy_and_not_on_schemes():
    table = game("plant-evidence", options="cap=4").do(*planting("Ann", 7), *planting("Bob", 2))
    assert scored(table.do("vp Ann +3 Bodyguard", "vp Bob +4 Grudge")) == [7, 6]


def test_the_cap_can_turn_a_win_into_a_draw():
    table = game("plant-evidence", options="cap=4").do(*planting("Ann", 6), *planting("Bob", 4))
    assert (scored(table), table.view()["winners"]) == ([4, 4], [])


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_final_asks_what_the_strategy_needs_and_waits_for_every_answer(strategy):
    check_final_asks(game(strategy), {(name, fact) for name in NAMES for fact in NEEDS.get(strategy, [])})


def test_correcting_the_attacker_keeps_the_armed_markers():
    table = game("line-in-the-sand").do("arm Ann 1", "arm Ann 4", "force attacker Bob")
    assert column(table, "armed") == [[], [1, 4]]
    assert column(table.do("force attacker Bob"), "armed") == [[], [1, 4]]


@pytest.mark.parametrize(("armed", "worth"), [(0, 2), (1, 2), (2, 1), (4, 1), (5, None)])
def test_the_attackers_next_step_is_worth_what_it_would_score(armed, worth):
    table = game("line-in-the-sand").do(*(f"arm Ann {n}" for n in range(1, armed + 1)), "finish", "next")
    tiers = story(table.game, TABLE)["players"][0]["tiers"]
    view = VariantsView(View(table.game, TABLE))
    [tier] = view.standing(view.variants_of(1)[0], 1)
    assert (tier.next_points if tier.is_next else None) == worth
    assert [(one["vp"], one["met"]) for one in tiers] == [(max(armed, 2), armed >= 2)]
