"""Distances, areas and paths on the battlefield, against figures worked out by hand."""

import json
import random
from math import dist, inf

import pytest

from gm_assist.mechanics.battlefield.geometry import BattlefieldArea, PlacementDistanceRule
from gm_assist.mechanics.battlefield.ground import BattlefieldGround

GROUND = BattlefieldGround(48, 36)
YARD, WELL, ROAD = (
    BattlefieldArea("yard", 10, 10, 8, 4),
    BattlefieldArea("well", 24, 18),
    BattlefieldArea("road", 0, 18, 48, 0),
)


def test_distances_to_several_points_keep_their_order_and_no_points_are_infinitely_far():
    points = [(6, 8), (3, 4), (0, 12)]
    assert GROUND.distances((0, 0), points) == [10, 5, 12]
    assert (GROUND.distance_to_nearest((0, 0), points), GROUND.distance_to_nearest((0, 0), [])) == (5, inf)


@pytest.mark.parametrize(
    ("point", "distance", "depth", "nearest"),
    [
        ((13, 11), 0, 1, (13, 11)),
        ((10, 12), 0, 0, (10, 12)),
        ((14, 7), 3, -3, (14, 10)),
        ((21, 18), 5, -4, (18, 14)),
    ],
)
def test_a_point_is_measured_to_the_nearest_edge_or_corner_of_an_area(point, distance, depth, nearest):
    assert GROUND.distance_to_area(point, YARD) == distance
    assert GROUND.depth_inside(point, YARD) == depth
    assert GROUND.nearest_point_in(point, YARD) == nearest


def test_an_areas_edge_is_not_inside_it_but_the_end_of_a_range_is_in_range():
    assert [GROUND.is_at_area((x, 12), YARD, 0) for x in (10, 10.01)] == [False, True]
    assert [GROUND.is_at_area((x, 12), YARD, 3) for x in (6.99, 7)] == [False, True]


@pytest.mark.parametrize(
    ("limit", "allowed", "refused"),
    [
        (PlacementDistanceRule("on", ROAD), (5, 18), (5, 18.1)),
        (PlacementDistanceRule("wholly_in", YARD), (11, 12), (10.9, 12)),
        (PlacementDistanceRule("wholly_within", WELL, 6), (29, 18), (29.1, 18)),
        (PlacementDistanceRule("away_from", WELL, 6), (31, 18), (30.9, 18)),
        (PlacementDistanceRule("inside", GROUND.edges, 3), (4, 18), (3.9, 18)),
    ],
)
def test_a_limit_is_measured_from_the_edge_of_the_base(limit, allowed, refused):
    assert [GROUND.meets_limits(point, [limit], radius=1) for point in (allowed, refused)] == [True, False]


def test_a_zone_keeps_its_limits_when_a_save_has_made_it_plain_data():
    zones = json.loads(json.dumps([(YARD, [PlacementDistanceRule("away_from", WELL, 10)])]))
    assert [GROUND.is_in_zones(point, zones) for point in ((10, 10), (18, 14), (9, 10))] == [
        True,
        False,
        False,
    ]


def test_a_walk_is_never_too_long_and_the_path_to_an_area_gets_there():
    generator = random.Random(1)
    for _ in range(2000):
        start = generator.randrange(4800) / 100, generator.randrange(3600) / 100
        area, within = generator.choice([(YARD, 0), (YARD, 2), (WELL, 1), (WELL, 6), (ROAD, 3)])
        goal, inches = GROUND.way_to_area(start, area, within)
        end = GROUND.walk_towards(start, goal, inches)
        assert dist(start, end) <= inches + 1e-9
        assert GROUND.is_at_area(end, area, within)


def test_a_walk_stops_at_its_goal_and_a_line_goes_on():
    assert GROUND.walk_towards((0, 0), (3, 4), 10) == (3, 4)
    assert GROUND.point_along((0, 0), (3, 4), 10) == (6, 8)


@pytest.mark.parametrize(
    ("obstacle", "end"), [((14, 18), 12.5), ((11, 18), 10), ((9, 18), 16), ((14, 20), 16), ((18, 18), 16)]
)
def test_a_walk_is_blocked_only_by_what_is_in_its_way(obstacle, end):
    assert GROUND.walk_until_blocked((10, 18), (24, 18), 6, 0, [(obstacle, 1.5)]) == (end, 18)


def test_north_is_up_the_map():
    ends = [(5, 0), (9, 1), (9, 6), (0, 9)]
    directions = ["north", "north-east", "east", "south-west"]
    assert [GROUND.compass_direction((5, 5), end) for end in ends] == directions
