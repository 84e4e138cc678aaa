"""The thirteen Individual Strategies. Each test is run with Ann holding the Strategy, and with Bob."""

import pytest

from tests.scenario_data.encounter import (
    NAMES,
    QUARTERS,
    STRATEGIES,
    answer,
    check_final_asks,
    column,
    facts,
    game,
    scored,
    to_turn,
    unanswered,
)

# The facts that a Strategy needs at the end: of its holder, and of the opponent.
NEEDS = {
    "claim-jump": (["at_claim"], ["at_enemy_claim"]),
    "contain-power": ([], ["masters", "henchmen", "totems"]),
    "distract": ([], ["master_across", "others_across"]),
    "escape-and-survive": (["escaped"], []),
    "reconnoiter": (QUARTERS, QUARTERS),
    "supply-wagon": (["wagon_centre"], []),
    "treasure-hunt": (["treasure"], []),
    "turf-war": (["across", "in_enemy_zone"], ["across"]),
}
# What is scored when nothing is done and `answer` gives every fact as 1, yes or loose. The rest score 0.
ANSWERED = {"reconnoiter": 4, "supply-wagon": 4, "treasure-hunt": 2}


def needs(strategy, me, opp):
    mine, theirs = NEEDS.get(strategy, ([], []))
    return {(me, fact) for fact in mine} | {(opp, fact) for fact in theirs}


class Holder:
    """One seat. The opponent has a Strategy that asks nothing, and does nothing towards it."""

    def __init__(self, seat):
        self.seat, self.me, self.opp = seat, NAMES[seat], NAMES[1 - seat]

    def game(self, strategy, **more):
        idle = "deliver-a-message" if strategy == "plant-evidence" else "plant-evidence"
        return game(*((idle, strategy) if self.seat else (strategy, idle)), **more)

    def vp(self, table, mine="", theirs=""):
        points = scored(table, **{self.me: mine, self.opp: theirs})
        assert points[1 - self.seat] == 0
        return points[self.seat]


@pytest.fixture(params=[0, 1], ids=NAMES)
def holder(request):
    return Holder(request.param)


@pytest.mark.parametrize(("armed", "vp"), enumerate([0, 0, 0, 2, 2, 4]))
def test_line_in_the_sand_needs_three_armed_or_all_five(holder, armed, vp):
    table = holder.game("line-in-the-sand").do(*(f"arm {holder.me} {5 - n}" for n in range(armed)))
    assert holder.vp(table) == vp


def test_a_disarmed_marker_does_not_count(holder):
    table = holder.game("line-in-the-sand").do(*(f"arm {holder.me} {n}" for n in range(1, 6)))
    assert holder.vp(table.do(f"disarm {holder.opp} 2")) == 2


@pytest.mark.parametrize(
    ("mine", "theirs", "vp"),
    [(0, 0, 0), (1, 0, 4), (1, 1, 0), (2, 1, 4), (1, 2, 0), (3, 2, 2), (4, 2, 4), (5, 3, 2), (7, 3, 4)],
)
def test_claim_jump_needs_more_models_or_twice_as_many(holder, mine, theirs, vp):
    answers = f"at_claim={mine} at_enemy_claim=9", f"at_enemy_claim={theirs} at_claim=9"
    assert holder.vp(holder.game("claim-jump"), *answers) == vp


@pytest.mark.parametrize("killed", [True, False])
@pytest.mark.parametrize("left", [(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)])
def test_contain_power_needs_a_leader_killed_or_no_leader_or_totem_left(holder, left, killed):
    table = holder.game("contain-power")
    table.do(f"kill {holder.opp} by {holder.me} {'henchman' if killed else 'totem'} 3")
    vp = holder.vp(table, theirs=facts(["masters", "henchmen", "totems"], left))
    assert vp == (4 if not any(left) else 2 if killed else 0)


@pytest.mark.parametrize(("turn", "vp"), [(None, 0), (1, 4), (4, 4), (5, 2), (6, 2)])
def test_deliver_a_message_is_worth_more_by_turn_four(holder, turn, vp):
    table = holder.game("deliver-a-message")
    if turn:
        to_turn(to_turn(table, turn).do(f"deliver {holder.me}"), 6)
    assert holder.vp(table) == vp


def test_an_individual_message_need_not_be_first():
    assert scored(game("deliver-a-message", "deliver-a-message").do("deliver Bob", "deliver Ann")) == [4, 4]


@pytest.mark.parametrize(("destroyed", "vp"), enumerate([0, 0, 2, 4]))
def test_destroy_the_evidence_needs_two_markers_or_all_three(holder, destroyed, vp):
    assert holder.vp(holder.game("destroy-the-evidence").do(*[f"destroy {holder.me}"] * destroyed)) == vp


@pytest.mark.parametrize(
    ("master", "others", "vp"), [("no", "no", 4), ("no", "yes", 2), ("yes", "no", 0), ("yes", "yes", 0)]
)
def test_distract_keeps_back_the_enemys_master_or_all_their_leaders(holder, master, others, vp):
    assert holder.vp(holder.game("distract"), theirs=f"master_across={master} others_across={others}") == vp


@pytest.mark.parametrize(
    ("hired", "escaped", "vp"),
    [(8, 3, 0), (8, 4, 2), (8, 5, 2), (8, 6, 4), (7, 3, 0), (7, 4, 2), (7, 5, 2), (7, 6, 4), (1, 0, 0)],
)
def test_escape_and_survive_needs_half_or_three_quarters_unrounded(holder, hired, escaped, vp):
    assert holder.vp(holder.game("escape-and-survive"), f"hired={hired} escaped={escaped}") == vp


@pytest.mark.parametrize(
    ("half", "zone", "vp"),
    [(1, 0, 0), (2, 0, 2), (3, 0, 2), (4, 0, 4), (0, 1, 0), (1, 1, 2), (2, 1, 2), (3, 1, 4), (0, 2, 4)],
)
def test_plant_evidence_needs_two_or_four_on_the_half_or_two_in_the_zone(holder, half, zone, vp):
    places = enumerate(["half"] * half + ["zone"] * zone)
    table = holder.game("plant-evidence").do(*(f"plant {holder.me} Tree{n} {where}" for n, where in places))
    assert holder.vp(table) == vp


@pytest.mark.parametrize(("options", "empty_counts"), [("", False), ("empty_quarters=yes", True)])
@pytest.mark.parametrize(
    ("mine", "theirs", "vp", "with_empty"),  # a digit for each quarter
    [
        ("2111", "1222", 0, 0),
        ("2211", "1122", 2, 2),
        ("1111", "2211", 2, 2),
        ("1111", "1112", 4, 4),
        ("1111", "2111", 4, 4),
        ("2222", "1111", 4, 4),
        ("1000", "0011", 0, 2),
        ("0011", "1000", 2, 4),
        ("0000", "0000", 0, 4),
        ("0000", "1110", 0, 0),
    ],
)
def test_reconnoiter_needs_two_or_three_quarters_with_no_fewer_models(
    holder, mine, theirs, vp, with_empty, options, empty_counts
):
    table = holder.game("reconnoiter", options=options)
    expected = with_empty if empty_counts else vp
    assert holder.vp(table, facts(QUARTERS, mine), facts(QUARTERS, theirs)) == expected


@pytest.mark.parametrize(
    ("mine", "theirs", "vp"),
    [(0, 0, 0), (1, 0, 4), (9, 10, 0), (10, 10, 0), (11, 10, 2), (14, 10, 2), (15, 10, 4), (10, 7, 2)],
)
def test_slaughter_needs_more_slain_or_half_as_many_again(holder, mine, theirs, vp):
    me, opp = holder.me, holder.opp
    kills = f"kill {opp} by {me} minion {mine}", f"kill {me} by {opp} minion {theirs}"
    assert holder.vp(holder.game("slaughter").do(*kills)) == vp


@pytest.mark.parametrize(
    ("centre", "damage", "vp"),
    [("yes", 0, 4), ("yes", 1, 2), ("yes", 2, 2), ("yes", 3, 0), ("no", 0, 0), ("no", 1, 0)],
)
def test_supply_wagon_needs_the_centre_and_a_destroyed_one_never_counts(holder, centre, damage, vp):
    table = holder.game("supply-wagon").do(f"set {holder.me} wagon_centre={centre}")
    assert holder.vp(table.do(*[f"damage {holder.me}"] * damage)) == vp


@pytest.mark.parametrize(("treasure", "vp"), [("carried", 4), ("loose", 2), ("elsewhere", 0)])
def test_treasure_hunt_needs_it_loose_or_carried_in_the_zone(holder, treasure, vp):
    assert holder.vp(holder.game("treasure-hunt"), f"treasure={treasure}") == vp


@pytest.mark.parametrize(
    ("mine", "theirs", "in_zone", "vp"),
    [(3, 2, "yes", 4), (3, 2, "no", 2), (2, 2, "yes", 0), (1, 2, "yes", 0), (0, 0, "no", 0), (1, 0, "no", 2)],
)
def test_turf_war_needs_more_models_across_and_then_one_in_the_zone(holder, mine, theirs, in_zone, vp):
    answers = f"across={mine} in_enemy_zone={in_zone}", f"across={theirs}"
    assert holder.vp(holder.game("turf-war"), *answers) == vp


def test_the_tables_answers_are_taken_as_given_whatever_was_recorded():
    table = game("slaughter", "treasure-hunt").do("kill Bob by Ann master", "pickup Bob", "drop Bob")
    assert scored(table, Ann="slain=3", Bob="slain=3 treasure=carried") == [0, 4]
    table = game("contain-power", "plant-evidence").do("kill Bob by Ann master")
    assert scored(table, Ann="killed_leader=no", Bob="masters=1 henchmen=0 totems=0") == [0, 0]


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_final_asks_what_the_strategy_needs_and_waits_for_every_answer(holder, strategy):
    check_final_asks(holder.game(strategy), needs(strategy, holder.me, holder.opp))


@pytest.mark.parametrize("anns", STRATEGIES)
def test_every_pairing_asks_the_facts_of_both_and_is_played_to_the_end(anns):
    for bobs in STRATEGIES:
        table = game(anns, bobs).do("next final")
        if wanted := needs(anns, "Ann", "Bob") | needs(bobs, "Bob", "Ann"):
            assert unanswered(table) == wanted, bobs
        view = answer(table, wanted).do("next").view()
        assert (view["phase"], view["turn"]) == ("over", 6), bobs
        assert column(table, "vp") == [ANSWERED.get(anns, 0), ANSWERED.get(bobs, 0)], bobs
