"""Routes, sight and walking costs among terrain, against plain Shapely and against figures worked by hand."""

from itertools import combinations, pairwise
from math import dist, inf
from random import Random

import pytest
import shapely
from shapely import LineString, Point, Polygon, affinity

from gm_assist.mechanics.battlefield.geometry import TerrainPiece
from gm_assist.mechanics.battlefield.terrain_ground import TerrainGround
from tests.staged_scenarios import alliance_set_up
from tests.staged_table import StagedTable, box, figure, library_with, skirmish, staged

SIDE, ROUNDING = 36, 0.02
SHAPES = [
    shapely.box(0, 0, 7, 0.75),
    shapely.box(0, 0, 5, 4),
    Polygon([(0, 0), (7, 0), (7, 0.75), (0.75, 0.75), (0.75, 5), (0, 5)]),
]


def random_ground(random, trait):
    """Return a ground with some walls, houses and corners that stand 3" apart, and their polygons."""
    polygons = []
    for _ in range(14):
        turned = affinity.rotate(random.choice(SHAPES), random.choice([0, 90, random.uniform(0, 360)]))
        polygon = affinity.translate(turned, random.uniform(3, 28), random.uniform(3, 28))
        if all(polygon.distance(other) >= 3 for other in polygons) and shapely.box(
            2.5, 2.5, 33.5, 33.5
        ).contains(polygon):
            polygons.append(polygon)
    pieces = (
        TerrainPiece(number, "Piece", tuple(one.exterior.coords[:-1]), (trait,))
        for number, one in enumerate(polygons)
    )
    return TerrainGround(SIDE, SIDE, tuple(pieces)), shapely.union_all(polygons)


def free_point(random, blocked, clearance):
    while True:
        point = round(random.uniform(1, SIDE - 1), 2), round(random.uniform(1, SIDE - 1), 2)
        if blocked.distance(Point(point)) > clearance:
            return point


def shortest_way(start, goal, blocked):
    """Return the length of the shortest way round a shape, by Dijkstra's algorithm over all its corners."""
    corners = [start, goal, *{tuple(point) for point in shapely.get_coordinates(blocked).tolist()}]
    pairs = list(combinations(corners, 2))
    shapely.prepare(inside := blocked.buffer(-0.001))
    open_pairs = {
        pair
        for pair, is_cut in zip(pairs, inside.intersects(shapely.linestrings(pairs)), strict=True)
        if not is_cut
    }
    waiting = dict.fromkeys(corners, inf) | {start: 0}
    while (here := min(waiting, key=waiting.get)) != goal:
        so_far = waiting.pop(here)
        for there in waiting:
            if (here, there) in open_pairs or (there, here) in open_pairs:
                waiting[there] = min(waiting[there], so_far + dist(here, there))
    return waiting[goal]


@pytest.mark.dependencies
@pytest.mark.parametrize(
    "seed", [*range(8), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(8, 80))]
)
def test_a_route_keeps_a_base_clear_of_walls_and_enemies_and_is_nearly_the_shortest(seed):
    random = Random(seed)
    (ground, walls), radius = random_ground(random, "blocks_move"), random.choice([0.49, 0.59, 0.98])
    for _ in range(5):
        enemies = [(free_point(random, walls, 2 * radius + 2), radius + 0.6) for _ in range(2)]
        discs = [Point(at).buffer(reach, quad_segs=3) for at, reach in enemies]
        blocked = shapely.union_all([walls.buffer(radius, quad_segs=2), *discs])
        start, goal = free_point(random, blocked, 0.6), free_point(random, blocked, 0.6)
        route = ground.route(start, goal, 0, radius, enemies)
        line = LineString(route.points)
        assert (route.arrives, route.points[0], route.points[-1]) == (True, start, goal)
        assert line.distance(walls) >= radius - ROUNDING
        assert all(line.distance(Point(at)) >= reach - ROUNDING for at, reach in enemies)
        assert shapely.box(0, 0, SIDE, SIDE).buffer(ROUNDING - radius).contains(line)
        assert ground.is_way_clear(route.points, radius, enemies)
        assert line.length <= 1.1 * shortest_way(start, goal, blocked) + 0.5


@pytest.mark.parametrize("seed", range(4))
def test_sight_and_the_cost_of_difficult_ground_agree_with_shapely(seed):
    (dense, shape), (rough, _) = (
        random_ground(Random(seed), "blocks_sight"),
        random_ground(Random(seed), "difficult"),
    )
    random, seen = Random(seed), set()
    for _ in range(60):
        points = [free_point(random, shape, 0.01) for _ in range(3)]
        seen.add(is_clear := not shape.intersects(LineString(points[:2])))
        assert dense.is_line_of_sight(*points[:2], *points[:2]) == is_clear
        legs = [LineString(leg) for leg in pairwise(points)]
        assert rough.walking_cost(points) == pytest.approx(
            sum(leg.length + leg.intersection(shape).length for leg in legs)
        )
        if (cost := rough.walking_cost(points)) > 5:
            assert rough.walking_cost(rough.first_part(points, cost - 4)) == pytest.approx(cost - 4, abs=0.05)
    assert seen == {True, False}


def test_no_route_leads_through_a_gap_narrower_than_the_base():
    walls = [box(14, 0, 15, 17.4, "blocks_move"), box(14, 18.6, 15, 36, "blocks_move")]
    for base, passes in ((25, True), (32, False)):
        table = staged(
            "trench-crusade",
            figure("trooper", (12, 18), base=base),
            figure("trooper", (40, 30)),
            terrain=walls,
        )
        assert table.allows("walk A1 17/18") == passes


def test_a_walk_round_a_wall_is_charged_for_the_whole_way():
    table = staged(
        "alkemy", figure("hero"), figure("troop", (40, 30)), terrain=[box(11.5, 14, 12.5, 22, "blocks_move")]
    )
    assert "blocked" in table.refused("walk A1 14/18 via=direct")
    assert "impassable" in table.refused("walk A1 12/18")
    assert table.do("walk A1 14/18").table["acting"]["ap"] == 1  # about 11" of walking


def test_a_walk_goes_round_an_enemy_and_not_through_it():
    table = staged("alkemy", figure("troop"), figure("troop", (12, 18)))
    assert "blocked" in table.refused("walk A1 14/18 via=direct")
    assert table.do("walk A1 14/18").table["acting"]["ap"] == 0  # over 4", by the way round


@pytest.mark.parametrize(("depth", "pending"), [(1, None), (17, "risky")])
def test_a_walk_goes_round_dangerous_ground_if_that_is_not_far(depth, pending):
    terrain = [box(12, 18 - depth, 13, 18 + depth, "dangerous")]
    table = staged("trench-crusade", figure("trooper"), figure("trooper", (40, 30)), terrain=terrain)
    assert table.do("walk A1 15/18").pending == pending


def test_a_walk_that_is_in_range_in_a_straight_line_is_not_refused_for_a_detour_that_it_need_not_make():
    table = staged(
        "trench-crusade",
        figure("trooper"),
        figure("trooper", (40, 30)),
        terrain=[box(12, 16, 13, 20, "dangerous")],
    )
    assert table.allows("walk A1 16/18 via=direct")
    assert table.allows("walk A1 16/18")


# Laying and changing terrain


def test_a_seed_always_lays_the_same_table_and_another_seed_another():
    first, again, other = (alliance_set_up().do(f"lay-terrain {seed}").table["terrain"] for seed in (3, 3, 4))
    assert first == again != other


def test_a_player_adds_moves_and_removes_pieces_in_set_up_only():
    table = alliance_set_up().do("remove-terrain", box(20, 20, 24, 22, "cover"), box(30, 30, 32, 32))
    table.do("move-terrain 1 10/24 turn=90", "remove-terrain 2", "deploy")
    (piece,) = table.table["terrain"]
    assert (Polygon(piece["points"]).bounds, piece["cover"], piece["blocks_move"]) == (
        (9, 22, 11, 26),
        True,
        False,
    )
    assert not table.do("next").allows("remove-terrain 1")


def test_miniatures_are_moved_out_of_a_piece_that_is_put_on_them():
    table = alliance_set_up().do("remove-terrain", "deploy", box(6, 6, 12, 12, "blocks_move"))
    bases = [
        Point(one["x"], one["y"]).buffer(one["base"] / 2 - ROUNDING) for one in table.table["miniatures"]
    ]
    assert not any(
        one.intersects(other) for one, other in combinations([shapely.box(6, 6, 12, 12), *bases], 2)
    )


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("add-terrain Wall 1/1+5/5", "three or more corners"),
        ("add-terrain Wall 1/1+5/5+5/1+1/5", "must not cross itself"),
        ("add-terrain Wall 1/1+2/2+3/3", "three or more corners"),
        ("add-terrain Wall 1/1+5/1+60/5", "off the table"),
        ("add-terrain Wall 1/1+5/1+5/5 soggy", "soggy"),
        ("move-terrain 1 0/0", "off the table"),
        ("move-terrain 9 24/24", "9"),
        ("remove-terrain 9", "9"),
    ],
)
def test_a_wrong_change_of_terrain_is_refused(line, message):
    assert message in alliance_set_up().do("remove-terrain", box(20, 20, 24, 22)).refused(line)


# Terrain in a file that has no fighting kit


def test_terrain_with_no_kit_blocks_walks_and_sight_and_an_attack_is_still_one_roll():
    wall = box(11, 14, 12, 22, "blocks_move", "blocks_sight")
    table = staged(None, figure(reach=12, actions=3), figure(at=(14, 18)), terrain=[wall])
    assert "blocked" in table.refused("walk A1 13/18 via=direct")
    assert "cannot see" in table.refused("try A1 1 done B1")
    assert "No dice or cards" in table.do("walk A1 11/13").put("B1", (14, 13)).refused("try A1 1 roll B1")
    assert table.miniature("A1")["engaged"] == []
    assert not table.do("try A1 1 done B1").miniature("B1")["standing"]


def test_a_file_with_terrain_and_no_kit_lays_its_pieces():
    wood = {
        "name": "Wood",
        "count": 3,
        "size": [6, 4],
        "blocks_move": True,
        "apart": 2,
        "away_from": {"centre": 5},
    }
    table = StagedTable(
        "new skirmish Ann Bob seed=1",
        "lay-table screen",
        "deploy",
        library=library_with(skirmish(None, terrain=[wood])),
    )
    woods = [Polygon(piece["points"]) for piece in table.table["terrain"]]
    assert [wood.area for wood in woods] == [24] * 3
    assert min(one.distance(other) for one, other in combinations(woods, 2)) >= 2
    assert min(wood.distance(Point(24, 18)) for wood in woods) >= 5
    assert not any(
        wood.contains(Point(one["x"], one["y"])) for wood in woods for one in table.table["miniatures"]
    )
