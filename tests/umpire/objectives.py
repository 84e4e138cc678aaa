"""Checks the scenarios' own rules on the table: Interacts, machines, Wagons and the facts that score."""

from math import dist

from shapely import Point, box

from tests.umpire.battlefield import HAIR, SLACK, Base, Marker, distance_to_path, gap, towards
from tests.umpire.figures import CONTACT, radius
from tests.umpire.record import require
from tests.umpire.set_up import MACHINES, is_in_a_corner_area

MARKER_SIGNS = {"arm": "D", "disarm": "D", "destroy": "EN", "pickup": "T"}
PUTS_DOWN, PASSES = "18", "19"
"""The numbers of the Encounter's orders to drop and to pass the Treasure."""


def follow_an_order(game, model, words):
    """Check a `try` that is no attack on a miniature, and read the scenario's command that follows it."""
    require(game.scenario in ORDERS, "this scenario has no such order")
    game.checked["objective actions"] += 1
    ORDERS[game.scenario](game, model, words, words[4] if words[4:] else None)


def require_within(model, base, inches):
    require(gap(model, base) <= max(inches, CONTACT) + HAIR, f"{base.label} is out of range")


def require_unengaged(game, model):
    require(not game.engagers(model), f"{model.label} interacted while engaged")


def _masquerade_order(game, model, words, aim):
    game.spend(model, 1)
    require_unengaged(game, model)
    require("retreat" not in game.actions, f"{model.label} interacted after it disengaged")
    if aim in game.markers:
        require_within(model, game.markers.pop(aim), 0)
        return
    [label] = {shown["label"] for shown in game.record.view()["table"]["markers"]} - game.markers.keys()
    new = Marker(label, model.at, radius(30), "S", model.owner)
    own = [marker for marker in game.markers.values() if marker.owner == model.owner]
    require(all(gap(new, marker) > 4 - HAIR for marker in own), "two Scheme Markers are too close")
    game.markers[label] = new


def _machines_order(game, model, words, aim):
    action, side, name, *rest = game.record.take()
    require((side, name) == (model.owner, model.name), "another miniature took the action")
    if action == "drop":
        require(not game.spent, "a stone was dropped after the activation had begun")
        return
    game.spend(model, 1)
    if action == "gather":
        require(not is_in_a_corner_area(game, model), "a miniature gathered in its zone")
        require("gather" not in game.actions, "a miniature gathered twice")
        game.actions.append("gather")
    else:
        require_within(model, MACHINES[rest[0]], 1)


def _encounter_order(game, model, words, aim):
    if words[2] in (PUTS_DOWN, PASSES):
        _hand_over_the_treasure(game, model, game.models[aim] if words[2] == PASSES else None)
        return
    if words[3] == "roll":
        _strike_a_wagon(game, model, game.markers[aim], game.weapon_of(model, words))
        return
    action, side, *rest = game.record.take()
    is_shared = game.view["kind"] == "shared"
    require(side == model.owner, "another side took the action")
    game.spend(model, 2 if action in ("disarm", "deliver") or (action == "pickup" and is_shared) else 1)
    if action not in ("deliver", "pickup"):
        require_unengaged(game, model)
    if not (action == "pickup" or (action == "destroy" and is_shared)):
        require(is_significant(model), f"an Insignificant model cannot {action}")
    if action == "deliver":
        target = game.models[aim]
        require(target.standing and target.owner != side, "that is no enemy")
        require(target.kind in ("master", "henchman"), "the message went to no Master or Henchman")
        require_within(model, target, 2)
    elif action == "plant":
        [piece] = [piece for piece in game.field.pieces if f"{piece.name} {piece.number}" == rest[0]]
        require(piece.gap(model) <= CONTACT + HAIR, f"{rest[0]} is out of range")
        depth = game.from_home(side, piece.shape.centroid.coords[0])
        require(depth >= (30 if rest[1] == "zone" else 18), f"{rest[0]} is not in the enemy's {rest[1]}")
    else:
        marker = game.markers[aim]
        require(marker.sign in MARKER_SIGNS.get(action, ""), "that is the wrong kind of marker")
        require_within(model, marker, 0)
        if action == "pickup":
            require(marker.carrier is None, "the Treasure was taken from its carrier")
            marker.carrier, marker.at = model, model.at
        elif action == "destroy":
            require(marker.owner in (side, None), "that is the other side's evidence")
            del game.markers[aim]


def _hand_over_the_treasure(game, model, receiver):
    game.spend(model, 1)
    require(game.carried_by(model), f"{model.label} has no Treasure")
    if receiver is None:
        game.drop_the_treasure(model)
        return
    require_within(model, receiver, 0)
    for marker in game.carried_by(model):
        marker.carrier, marker.at = receiver, receiver.at


def _strike_a_wagon(game, model, wagon, weapon):
    game.spend(model, 1)
    require(wagon.sign == "W" and wagon.owner != model.owner, "that is no enemy Wagon")
    require(not weapon.ranged, "a Wagon was shot")
    require_unengaged(game, model)
    require_within(model, wagon, weapon.range)
    damage = game.flip_for_damage(model, weapon.damage, 0)
    game.record.take("resolve")
    if damage >= 3:
        require(game.record.take("damage")[1] == wagon.owner, "the wrong Wagon was damaged")


ORDERS = {
    "masquerade": _masquerade_order,
    "alchemical-machines": _machines_order,
    "malifaux-encounter": _encounter_order,
}


def is_significant(model):
    return "Insignificant" not in model.profile.keywords


def is_wrecked(game, wagon):
    return sum(words[1] == wagon.owner for words in game.record.so_far("damage")) >= 3


def roll_the_wagons(game):
    """Require that each Wagon has rolled 6" straight at the centre, or until something stopped it."""
    shown = {one["label"]: (one["x"], one["y"]) for one in game.view["table"]["markers"]}
    wagons = [marker for marker in game.markers.values() if marker.sign == "W"]
    for wagon in sorted(wagons, key=lambda wagon: game.order.index(wagon.owner)):
        start, end, centre = wagon.at, shown[wagon.label], game.field.centre
        goal = towards(start, centre, 0 if is_wrecked(game, wagon) else min(6, dist(start, centre)))
        others = [base for base in game.bases() if base is not wagon]
        require(distance_to_path([start, goal], end) <= SLACK, "a Wagon left its line to the centre")
        require(not (foul := game.field.obstruction(wagon, [start, end], others)), foul)
        is_stopped = game.field.obstruction(wagon, [end, end], others, slack=-2 * CONTACT)
        require(dist(end, goal) <= SLACK or is_stopped, "a Wagon stopped at nothing")
        wagon.at = end
        game.checked["paths"] += 1


# The facts that the app measures


def check_facts(game):
    for side, player in game.view["players"].items():
        if player["out"] and game.scenario == "alliance-and-betrayal":
            continue  # a Warband that has fled scores nothing more
        for name, truth in _facts(game, side).items():
            if player[name] is not None:
                require(player[name] == truth, f"{side}'s {name} is {player[name]} and not {truth}")
                game.checked["facts"] += 1


def _from_the_centre(game, base):
    return gap(base, Base("the centre", game.field.centre, 0)) - HAIR


def _facts(game, side):
    if game.scenario == "masquerade":
        own = [marker for marker in game.markers.values() if marker.owner == side]
        return {"markers": sum(_from_the_centre(game, marker) <= 4 for marker in own)}
    if game.scenario == "alliance-and-betrayal":
        gaps = [_from_the_centre(game, model) for model in game.standing(side)]
        return {"within6": any(one <= 6 for one in gaps), "within3": sum(one <= 3 for one in gaps)}
    return _encounter_facts(game, side) if game.scenario == "malifaux-encounter" else {}


def _encounter_facts(game, side):
    [enemy] = set(game.view["players"]) - {side}
    crew = [model for model in game.models.values() if model.owner == side]
    kinds = [model.kind for model in game.standing(side)]
    hired, own = [*filter(is_significant, crew)], [*filter(is_significant, game.standing(side))]
    escape = 6 + (6 if game.view["kind"] == "shared" else 8)

    def rear(base):
        """Return the inches from the side's own table edge to the nearest part of a base."""
        return game.from_home(side, base.at) - base.radius + HAIR

    def marked(sign, whose):
        return [one for one in game.markers.values() if one.sign == sign and one.owner in (whose, None)]

    def at_the_claim(whose):
        claims = marked("C", whose)
        return sum(any(gap(one, claim) + 2 * one.radius <= 3 + HAIR for claim in claims) for one in own)

    def in_quarter(name):
        x, y = 18 * ("e" in name), 18 * ("s" in name)
        discs = (Point(one.at).buffer(one.radius) for one in own if _from_the_centre(game, one) > 3)
        return sum(disc.intersection(box(x, y, x + 18, y + 18)).area > disc.area / 2 + HAIR for disc in discs)

    across = [model.kind for model in own if rear(model) >= 18]
    holders = [one.carrier for one in marked("T", side) if rear(one) <= 6]
    is_loose = any(holder is None or holder.owner == side for holder in holders)
    wagons = [wagon for wagon in marked("W", side) if not is_wrecked(game, wagon)]
    return {
        "hired": len(hired),
        "lost": len(hired) - len(own),
        "crew_value": sum(model.cost for model in crew),
        "left_value": sum(model.cost for model in game.standing(side)),
        "masters": kinds.count("master"),
        "henchmen": kinds.count("henchman"),
        "totems": kinds.count("totem"),
        "killed_totems": not any(model.kind == "totem" for model in game.standing(enemy)),
        "at_claim": at_the_claim(side),
        "at_enemy_claim": at_the_claim(enemy),
        "across": len(across),
        "master_across": "master" in across,
        "others_across": "henchman" in across or "totem" in across,
        "in_enemy_zone": any(rear(model) + 2 * model.radius >= 30 for model in own),
        "escaped": sum(rear(model) >= escape for model in own),
        # Nobody is asked where a wrecked Wagon is, because it never counts.
        **({"wagon_centre": _from_the_centre(game, wagons[0]) <= 3} if wagons else {}),
        "treasure": "carried" if set(holders) & set(own) else "loose" if is_loose else "elsewhere",
        **{name: in_quarter(name) for name in ("nw", "ne", "sw", "se")},
    }
