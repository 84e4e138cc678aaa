"""Checks each scenario's terrain and deployment."""

from collections import Counter
from itertools import combinations
from math import dist

from shapely import Point, box

from tests.umpire.battlefield import HAIR, SLACK, Base, gap
from tests.umpire.figures import radius
from tests.umpire.record import require

TABLES = {
    "masquerade": (36, 36),
    "alliance-and-betrayal": (48, 48),
    "malifaux-encounter": (36, 36),
    "alchemical-machines": (48, 36),
}
MACHINES = {
    name: Base(f"the {name} machine", at, radius(30))
    for name, at in {"north": (24, 5), "east": (37, 18), "south": (24, 31), "west": (11, 18)}.items()
}


def check_terrain(scenario, field):
    table = box(0, 0, field.width, field.depth)
    require(all(table.covers(piece.shape) for piece in field.pieces), "terrain hangs off the table")
    if scenario == "alliance-and-betrayal":
        _check_decimated_ruins(field)
    elif scenario == "alchemical-machines":
        require(len(field.pieces) >= 8, "there is too little terrain")
        _require_apart(field.pieces, 3)
        for piece in field.pieces:
            clear = min(table.exterior.distance(piece.shape), *map(piece.gap, MACHINES.values()))
            require(clear >= 3 - HAIR, f'{piece.name} is within 3" of an edge or a machine')
    else:
        _require_apart(field.pieces, SLACK)
        share = sum(piece.shape.area for piece in field.pieces) / table.area
        require(1 / 4 <= share <= 5 / 12, f"terrain covers {share:.0%} of the table, and not about a third")


def _require_apart(pieces, inches):
    for one, other in combinations(pieces, 2):
        require(one.shape.distance(other.shape) >= inches - HAIR, f"{one.name} is too near {other.name}")


def _check_decimated_ruins(field):
    def having(trait):
        return [piece for piece in field.pieces if trait in piece.traits]

    buildings = [piece for piece in field.pieces if piece.name.endswith("house")]
    corners = [piece for piece in field.pieces if piece.name == "Corner ruin"]
    landmarks = [piece for piece in having("blocks_move") if piece not in buildings + corners]
    others = (corners, landmarks, having("dangerous"), having("difficult"))
    require(len(buildings) >= 6 and min(map(len, others)) >= 2, "there is too little terrain")
    _require_apart(field.pieces, 3)
    for ruin in (ruins := buildings + corners):
        nearest = min(ruin.shape.distance(other.shape) for other in ruins if other is not ruin)
        require(nearest <= 9 + HAIR, f'{ruin.name} is over 9" from every other ruin')
    for piece in having("blocks_move"):
        require(piece.shape.distance(Point(field.centre)) > 6, f'{piece.name} is within 6" of the centre')


def check_deployment(game):
    """Require that every base has room, and is wholly in its side's zone."""
    for model in game.models.values():
        require(_is_deployed_legally(game, model), f"{model.label} deployed outside its zone")
        game.field.require_room(model, game.bases())


def _is_deployed_legally(game, model):
    field, (x, y), edge = game.field, model.at, model.radius - SLACK
    if game.scenario == "malifaux-encounter":
        return game.from_home(model.owner, model.at) + edge <= 6
    if game.scenario == "alchemical-machines":
        return is_in_a_corner_area(game, model, edge)
    if game.scenario == "alliance-and-betrayal":
        is_in_a_corner = max(min(x, 48 - x), min(y, 48 - y)) + edge <= 12
        return is_in_a_corner and field.quarter(model.at) == _chosen(game, "zone", model.owner)
    [host] = game.standing(game.view["host"])
    if model is host:
        return model.at == field.centre
    is_in_a_quarter = min(abs(x - 18), abs(y - 18)) >= edge
    is_its_own = field.quarter(model.at) == _chosen(game, "quarter", model.owner)
    return is_in_a_quarter and is_its_own and gap(model, host) >= 10 - SLACK


def _chosen(game, command, side):
    return {words[1]: words[2] for words in game.record.so_far(command)}[side]


def is_in_a_corner_area(game, model, margin=0):
    """Say whether a miniature's centre is in one of its Alkemy deployment areas, by a margin of inches."""
    is_clear = all(dist(model.at, machine.at) >= 13 + margin for machine in MACHINES.values())
    return is_clear and game.field.quarter(model.at) in game.view["players"][model.owner]["quarters"]


def check_even_split(game):
    """Require that each Alkemy side has split its miniatures as evenly as it can between its corners."""
    for side, player in game.view["players"].items():
        counts = Counter(game.field.quarter(model.at) for model in game.standing(side))
        first, second = player["quarters"].split("-")
        require(abs(counts[first] - counts[second]) <= 1, f"{side} is split unevenly")
