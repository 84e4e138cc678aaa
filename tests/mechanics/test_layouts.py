"""Suggested layouts, measured against the rules with geometry of the tests' own.

Lengths are in inches from the north-west corner, and from base edge to base edge.
Ann's zone is the south edge.
"""

from collections import Counter
from itertools import combinations, product
from math import dist
from typing import NamedTuple

import pytest

from gm_assist.engine.model.viewers import TABLE
from gm_assist.engine.views.view import View
from gm_assist.mechanics.battlefield.layout import suggest_layout
from gm_assist.mechanics.battlefield.view import MapView
from tests.scenario_data.encounter import NAMES, STRATEGIES, placing
from tests.scenario_data.machines import mustered

SEEDS = (1, 4, 21)
SIDE, ZONE, CENTRE = 36, 6, (18, 18)
MARKER, WAGON = 30 / 25.4 / 2, 50 / 25.4 / 2
OPPONENT = {"Ann": "Bob", "Bob": "Ann"}
MACHINES = [(24, 5), (37, 18), (24, 31), (11, 18)]


class Base(NamedTuple):
    at: tuple[float, float]
    radius: float


AT_CENTRE = Base(CENTRE, MARKER)


def plan_of(table):
    return MapView(View(table.game, TABLE)).battlefield()


def fixed(plan):
    return [feature.area.middle for feature in plan.features if feature.shape == "marker"]


def gap(one, other):
    return dist(one.at, other.at) - one.radius - other.radius


def least_gap(bases):
    return min(gap(*pair) for pair in combinations(bases, 2))


def from_edges(base, width, depth):
    x, y = base.at
    return min(x, width - x, y, depth - y) - base.radius


def beyond_zone(base, name):
    """How far the base's centre is past the front of that player's zone; negative inside it."""
    return (SIDE - base.at[1] if name == "Ann" else base.at[1]) - ZONE


def check_dynamite(bases, name, shared):
    assert [base.at[1] for base in bases] == [SIDE / 2] * 5
    assert least_gap(bases) >= 6


def check_claim(bases, name, shared):
    (base,) = bases
    assert gap(base, Base(CENTRE, 0)) >= 8
    assert beyond_zone(base, name) - MARKER >= 12


def check_evidence(bases, name, shared):
    deepest, _, farthest = sorted(beyond_zone(base, OPPONENT[name]) + MARKER for base in bases)
    assert deepest <= 0
    assert farthest <= (8 if shared else 10)
    assert least_gap(bases) >= 8


def check_wagon(bases, name, shared):
    (base,) = bases
    assert beyond_zone(base, name) + WAGON <= 0


# For each Strategy whose markers a player places: the word that names them, their radius, and their rule.
PLACED = {
    "line-in-the-sand": ("Dynamite", MARKER, check_dynamite),
    "claim-jump": ("Claim", MARKER, check_claim),
    "destroy-the-evidence": ("Evidence", MARKER, check_evidence),
    "supply-wagon": ("Wagon", WAGON, check_wagon),
}


def checked(plan, seed, owners, shared=False):
    """Every base of a suggested layout, once it is seen to hold just these players' markers, legally."""
    layout, bases = suggest_layout(plan, seed), []
    assert layout is not None
    for name, strategy in owners.items():
        word, radius, check = PLACED[strategy]
        own = [Base(at, radius) for marker, at in layout if name in marker.text and word in marker.text]
        check(own, name, shared)
        bases += own
    assert len(bases) == len(layout)
    assert min(from_edges(base, SIDE, SIDE) for base in bases) >= 0
    return bases


@pytest.mark.parametrize(
    "strategies", product([*PLACED, "treasure-hunt", "turf-war"], repeat=2), ids="+".join
)
def test_individual_markers_keep_their_rules_and_never_overlap_in_any_pairing(strategies):
    plan = plan_of(placing(*strategies))
    owners = {name: one for name, one in zip(NAMES, strategies, strict=True) if one in PLACED}
    treasure = [AT_CENTRE] * ("treasure-hunt" in strategies)
    assert set(fixed(plan)) == {base.at for base in treasure}
    if not owners:
        assert suggest_layout(plan, 1) == []
    for seed in SEEDS if owners else ():
        bases = checked(plan, seed, owners) + treasure
        assert [pair for pair in combinations(bases, 2) if gap(*pair) < 0] == []


@pytest.mark.parametrize("attacker", NAMES)
def test_only_the_attacker_places_shared_dynamite(attacker):
    plan = plan_of(placing("line-in-the-sand").do(f"attacker {attacker}"))
    for seed in SEEDS:
        assert len(checked(plan, seed, {attacker: "line-in-the-sand"}, shared=True)) == 5


@pytest.mark.parametrize("seed", range(12))
def test_all_seven_shared_evidence_markers_are_eight_inches_apart(seed):
    plan = plan_of(placing("destroy-the-evidence"))
    bases = checked(plan, seed, dict.fromkeys(NAMES, "destroy-the-evidence"), shared=True)
    assert least_gap([*bases, AT_CENTRE]) >= 8


def test_each_player_has_a_shared_wagon_in_their_own_zone():
    plan = plan_of(placing("supply-wagon"))
    for seed in SEEDS:
        assert len(checked(plan, seed, dict.fromkeys(NAMES, "supply-wagon"), shared=True)) == 2


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_three_shared_strategies_have_a_marker_at_the_centre(strategy):
    plan = plan_of(placing(strategy))
    assert (plan.width, plan.depth) == (SIDE, SIDE)
    assert fixed(plan) == [CENTRE] * (strategy in ("claim-jump", "destroy-the-evidence", "treasure-hunt"))


def test_no_other_strategy_has_markers_to_place():
    others = [strategy for strategy in STRATEGIES if strategy not in PLACED]
    for strategies in [["claim-jump"], *([one] * count for one in others for count in (1, 2))]:
        assert suggest_layout(plan_of(placing(*strategies)), 1) == [], strategies


@pytest.mark.parametrize("strategy", PLACED)
def test_bases_are_thirty_millimetres_and_a_wagons_fifty(strategy):
    layout = suggest_layout(plan_of(placing(strategy, "turf-war")), 1)
    assert max(abs(marker.radius - PLACED[strategy][1]) for marker, _ in layout) < 0.001


@pytest.mark.parametrize("strategy", PLACED)
def test_a_seed_gives_the_same_layout_again_and_other_seeds_give_others(strategy):
    plan = plan_of(placing(strategy, "turf-war"))
    assert suggest_layout(plan, 1) == suggest_layout(plan, 1)
    assert len({tuple(at for _, at in suggest_layout(plan, seed)) for seed in range(8)}) > 1


def test_the_machines_stand_on_the_median_lines_thirteen_inches_from_the_centre():
    plan = plan_of(mustered().do("next scenery"))
    assert (plan.width, plan.depth, sorted(fixed(plan))) == (48, 36, sorted(MACHINES))


@pytest.mark.parametrize("seed", range(8))
def test_scenery_and_its_component_tokens_keep_their_distances(seed):
    """The rules give neither a size. The map takes a piece as 4" across, with a token at its middle."""
    layout = suggest_layout(plan_of(mustered().do("next scenery")), seed)
    assert all('4" across' in piece.text and "token at its middle" in piece.text for piece, _ in layout)
    pieces, tokens = ([Base(at, radius) for _, at in layout] for radius in (2, MARKER))
    assert len(pieces) >= 8
    assert min(from_edges(piece, 48, 36) for piece in pieces) >= 3
    assert least_gap(pieces + [Base(at, MARKER) for at in MACHINES]) >= 3
    assert least_gap(tokens) >= 5
    assert min(min(abs(x - 24), abs(y - 18)) for (x, y), _ in tokens) >= MARKER
    assert sorted(Counter((x < 24, y < 18) for (x, y), _ in tokens).values()) == [2, 2, 2, 2]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_marker_goes_about_as_near_as_it_may_to_where_its_player_wants_it(seed):
    plan = plan_of(placing("destroy-the-evidence", "slaughter"))
    first, *others = sorted(at[1] for _, at in suggest_layout(plan, seed))
    assert first >= ZONE - 3
    assert min(others) >= ZONE + 10 - 4
