"""What a miniature can do in its activation, and the limits on it. They bind people and bots alike."""

from collections.abc import Mapping
from math import atan2, dist, tau

from gm_assist.engine.model.transaction import Transaction
from gm_assist.engine.rules.facts import Fact
from gm_assist.engine.run.turns import activation_order, pass_play, still_to_go
from gm_assist.mechanics.battlefield.geometry import Point
from gm_assist.mechanics.miniatures.measuring import measure_facts
from gm_assist.mechanics.miniatures.rules import OrderRule, Tabletop
from gm_assist.mechanics.miniatures.store import (
    ACTING,
    MARKERS,
    MODE,
    READY,
    STANDING,
    ZONES,
    acting,
    described,
    markers_lettered,
    position,
)
from gm_assist.mechanics.miniatures.tokens import add_marker, take_off
from gm_assist.mechanics.miniatures.walking import in_zones, is_at, walks_for
from gm_assist.scenario.field_store import GAME, Args, FieldStore, PieceId, Seat

WALKS = "{phrase} walks {text} ({number} AP)."
HOLDS = "{phrase} holds its ground."
_WAYS = ("east", "south-east", "south", "south-west", "west", "north-west", "north", "north-east")


def left_to(table: Tabletop, things: FieldStore, miniature: PieceId) -> tuple[int, tuple[int, ...]]:
    """Its actions left, and the orders that it cannot repeat."""
    now = acting(things)
    return now[1:] if now and now[0] == miniature else (table.actions_of(things, things[miniature]), ())


def out_of_turn(things: FieldStore, miniature: PieceId) -> str | None:
    own, now = things[miniature], acting(things)
    if own["owner"] != things[GAME]["active"]:
        return f"It is not {things[own['owner']]['name']}'s go."
    if now:
        return (
            None if now[0] == miniature else f"{things[now[0]]['name']} is in the middle of its activation."
        )
    return None if miniature in READY.of(things[own["owner"]]) else f"{own['name']} has had its activation."


def _spend(
    table: Tabletop, tx: Transaction, miniature: PieceId, cost: int, once: tuple[int, ...] = ()
) -> None:
    if now := acting(tx.things):
        _, left, done = now
    else:
        left, done = table.actions_of(tx.things, tx.things[miniature]), ()
        _no_longer_ready(tx, miniature)
    tx.put(GAME, ACTING, (miniature, left - cost, done + once))


def _no_longer_ready(tx: Transaction, miniature: PieceId) -> None:
    seat = tx.things[miniature]["owner"]
    if miniature in (ready := READY.of(tx.things[seat])):
        tx.put(seat, READY, tuple([one for one in ready if one != miniature]))


def _walk_cost(table: Tabletop, things: FieldStore, args: Args) -> int:
    own = things[args["miniature"]]
    return max(walks_for(dist(own["at"], args["to"]), table.pace_of(things, own)), int(args["ap"] or 1))


def walk_fault(table: Tabletop, things: FieldStore, args: Args) -> str | None:
    if fault := out_of_turn(things, args["miniature"]):
        return fault
    cost, (left, _) = _walk_cost(table, things, args), left_to(table, things, args["miniature"])
    return (
        f"That walk takes {cost} AP, and {things[args['miniature']]['name']} has {left}."
        if cost > left
        else None
    )


def walk(table: Tabletop, tx: Transaction, args: Args) -> None:
    miniature, cost = args["miniature"], _walk_cost(table, tx.things, args)
    if tx.for_people:
        own = tx.things[miniature]
        inches, way = round(dist(own["at"], args["to"]), 1), bearing(own["at"], args["to"])
        tx.say(WALKS, described(own), f'{inches:g}" {way}', cost)
    _spend(table, tx, miniature, cost)
    tx.set(miniature, "at", args["to"])


def bearing(start: Point, end: Point) -> str:
    return _WAYS[round(atan2(end[1] - start[1], end[0] - start[0]) / tau * 8) % 8]


def spot_fault(rule: OrderRule, things: FieldStore, seat: Seat, at: Point) -> str | None:
    """What is wrong with carrying out the order here, whatever it is aimed at."""
    spec = rule.spec
    if spec.outside_zone and in_zones(ZONES.of(things[seat]), at):
        return "That cannot be done in its deployment zone."
    for other in markers_lettered(things, spec.drops) if spec.drops and spec.apart else ():
        if things[other]["owner"] == seat and dist(position(things, things[other]), at) < spec.apart:
            return f"That is within {spec.apart:g}\" of another of its side's markers."
    return None


def _aim_fault(table: Tabletop, rule: OrderRule, things: FieldStore, args: Args) -> str | None:
    own, aim, spec = things[args["miniature"]], args["aim"], rule.spec
    within = rule.range_of(own)
    if rule.area:
        if aim not in rule.areas:
            return "That order is aimed at one of its areas."
        return None if is_at(table.areas[aim], own["at"], within) else "It is not in range."
    if not (spec.marker or rule.needs_an_enemy):
        return None if aim is None else "That order is aimed at nothing."
    target = things[aim] if isinstance(aim, int) else None
    if spec.marker and not (target and target.get("sign") == spec.marker and not target["carrier"]):
        return f"That order is aimed at a marker {spec.marker} that nobody carries."
    is_an_enemy = target and "down" in target and target["owner"] != own["owner"]
    if not target or not (spec.marker or (is_an_enemy and (not spec.kinds or target["kind"] in spec.kinds))):
        return "That order is aimed at an enemy miniature of the right kind."
    return None if dist(own["at"], target["at"]) <= within else "It is not in range."


def try_fault(table: Tabletop, things: FieldStore, args: Args) -> str | None:
    rule, own = table.orders[args["order"] - 1], things[args["miniature"]]
    if fault := out_of_turn(things, args["miniature"]):
        return fault
    cost, (left, done) = rule.cost(things, {"me": own["owner"]}), left_to(table, things, args["miniature"])
    if cost > left:
        return f"That takes {cost} AP, and {own['name']} has {left}."
    if rule.number in done:
        return "That can be done once in an activation."
    return spot_fault(rule, things, own["owner"], own["at"]) or _aim_fault(table, rule, things, args)


def try_order(table: Tabletop, tx: Transaction, args: Args) -> None:
    """What it does on the table. The scenario's own action is a command of its own."""
    things, miniature, aim, rule = tx.things, args["miniature"], args["aim"], table.orders[args["order"] - 1]
    own, spec = things[miniature], rule.spec
    cost = max(rule.cost(things, {"me": own["owner"]}), 0)
    _spend(table, tx, miniature, cost, (rule.number,) if spec.once or not cost else ())
    if spec.attack:
        if tx.for_people:
            words = (
                "{phrase} kills {phrase}."
                if args["result"] == "done"
                else "{phrase} attacks {phrase}, who survives."
            )
            tx.say(words, described(own), described(things[aim]))
        if args["result"] == "done":
            take_off(tx, aim)
    elif args["result"] != "done":
        if not rule.otherwise:
            tx.say("{phrase} fails: {text}.", described(own), rule.label)
    elif spec.drops:
        marker = add_marker(tx, spec.drops, "marker", own["owner"], own["at"])
        tx.say("{phrase} drops marker {text}.", described(own), things[marker]["label"])
    elif spec.removes:
        tx.put(GAME, MARKERS, tuple(one for one in MARKERS.of(things[GAME]) if one != aim))
        if not spec.action:
            tx.say("{phrase} removes {phrase}.", described(own), described(things[aim]))
    elif spec.carries:
        tx.set(aim, "carrier", miniature)
        tx.set(aim, "taken_by", rule.number)
        tx.set(miniature, "carries", (*own["carries"], aim))


def rest(table: Tabletop, facts: Mapping[str, Fact], tx: Transaction, args: Args) -> None:
    """Play passes to the next player who has a miniature to activate; or, if none has, to nobody."""
    things = tx.things
    if not acting(things):
        _no_longer_ready(tx, args["miniature"])
        tx.say(HOLDS, described(things[args["miniature"]]))
    tx.put(GAME, ACTING, None)
    # With real miniatures, a person has had their one go of such a phase though the model saw nothing of it.
    one_go = things[GAME]["phase"] in table.one_go_each and MODE.of(things[GAME]) == "miniatures"
    a_new_round = False
    for _ in activation_order(things):
        a_new_round = a_new_round or (one_go and not still_to_go(things))
        pass_play(tx)
        own = things[things[GAME]["active"] or GAME]
        if READY.of(own) and not (a_new_round and READY.of(own) == STANDING.of(own)):
            break
    else:
        tx.set(GAME, "active", None)
    if tx.for_people and MODE.of(things[GAME]) == "screen":
        measure_facts(table, facts, tx)
