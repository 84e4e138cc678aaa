"""The rules of a miniature's activation: walking, carrying out an order, and passing play on.

People and bots pass the same checks. Each `…_fault` function returns the reason for a refusal, or None.
"""

from collections.abc import Mapping
from math import ceil

from gm_assist.engine.model.line_kinds import LogLineKind
from gm_assist.engine.model.transaction import GameTransaction
from gm_assist.engine.rules.facts import PlayerFactQuestion
from gm_assist.engine.run.turns import activation_order, pass_play, still_to_go
from gm_assist.mechanics.battlefield.geometry import Point
from gm_assist.mechanics.battlefield.ground import BattlefieldGround, ground_of
from gm_assist.mechanics.miniatures.measuring import measure_facts
from gm_assist.mechanics.miniatures.placement import add_marker, remove_miniature
from gm_assist.mechanics.miniatures.rules import CompiledMiniatureOrder, MiniatureRules
from gm_assist.mechanics.miniatures.store import (
    ACTING,
    MARKERS,
    PLAY_MODE,
    READY,
    STANDING,
    ZONES,
    acting,
    describe_token,
    markers_lettered,
    position,
)
from gm_assist.scenario.field_store import GAME, Args, FieldStore, PieceId, Seat

WALKS = "{phrase} walks {text} ({number} AP)."
"""The log line of a walk."""


def action_points_to_walk(inches: float, pace: float) -> int:
    """Return how many action points a walk of this length costs, at `pace` inches for each."""
    return ceil(inches / pace - 1e-9) if inches > 0 else 0


def activation_allowance(
    rules: MiniatureRules, things: FieldStore, miniature: PieceId
) -> tuple[int, tuple[int, ...]]:
    """Return a miniature's action points left, and the numbers of the orders that it cannot repeat."""
    if (activation := acting(things)) and activation[0] == miniature:
        return activation[1:]
    return rules.actions_of(things, things[miniature]), ()


def out_of_turn(things: FieldStore, miniature: PieceId) -> str | None:
    """Return why a miniature may not act now, or None if it may."""
    fields, activation = things[miniature], acting(things)
    if fields["owner"] != things[GAME]["active"]:
        return f"It is not {things[fields['owner']]['name']}'s go."
    if activation and activation[0] != miniature:
        return f"{things[activation[0]]['name']} is in the middle of its activation."
    if not activation and miniature not in READY.of(things[fields["owner"]]):
        return f"{fields['name']} has had its activation."
    return None


def _spend_action_points(
    rules: MiniatureRules, tx: GameTransaction, miniature: PieceId, cost: int, once: tuple[int, ...] = ()
) -> None:
    """Charge a miniature action points, beginning its activation if need be.

    `once` has the numbers of any orders that it cannot repeat from now on.
    """
    if activation := acting(tx.things):
        _, left, done = activation
    else:
        left, done = rules.actions_of(tx.things, tx.things[miniature]), ()
        _no_longer_ready(tx, miniature)
    tx.put(GAME, ACTING, (miniature, left - cost, done + once))


def _no_longer_ready(tx: GameTransaction, miniature: PieceId) -> None:
    seat = tx.things[miniature]["owner"]
    if miniature in (ready := READY.of(tx.things[seat])):
        tx.put(seat, READY, tuple([other for other in ready if other != miniature]))


def _walk_cost(rules: MiniatureRules, things: FieldStore, args: Args) -> int:
    fields = things[args["miniature"]]
    inches = ground_of(rules.areas, things).path_length(fields["at"], args["to"])
    return max(action_points_to_walk(inches, rules.pace_of(things, fields)), int(args["ap"] or 1))


def walk_fault(rules: MiniatureRules, things: FieldStore, args: Args) -> str | None:
    """Return why the `walk` command is refused, or None if the miniature can make that walk."""
    if fault := out_of_turn(things, args["miniature"]):
        return fault
    cost, (left, _) = _walk_cost(rules, things, args), activation_allowance(rules, things, args["miniature"])
    return (
        f"That walk takes {cost} AP, and {things[args['miniature']]['name']} has {left}."
        if cost > left
        else None
    )


def walk(rules: MiniatureRules, tx: GameTransaction, args: Args) -> None:
    """Carry out the `walk` command: move the miniature, and charge it the action points."""
    miniature, cost = args["miniature"], _walk_cost(rules, tx.things, args)
    if tx.for_people:
        ground, start = ground_of(rules.areas, tx.things), tx.things[miniature]["at"]
        inches = round(ground.path_length(start, args["to"]), 1)
        direction = ground.compass_direction(start, args["to"])
        tx.say(
            WALKS,
            describe_token(tx.things[miniature]),
            f'{inches:g}" {direction}',
            cost,
            kind=LogLineKind.WALK,
        )
    _spend_action_points(rules, tx, miniature, cost)
    tx.set(miniature, "at", args["to"])


def spot_fault(
    ground: BattlefieldGround, rule: CompiledMiniatureOrder, things: FieldStore, seat: Seat, at: Point
) -> str | None:
    """Return why an order cannot be carried out at a position, whatever its target, or None if it can."""
    spec = rule.spec
    if spec.outside_zone and ground.is_in_zones(at, ZONES.of(things[seat])):
        return "That cannot be done in its deployment zone."
    for other in markers_lettered(things, spec.drops) if spec.drops and spec.apart else ():
        if (
            things[other]["owner"] == seat
            and ground.distance(position(things, things[other]), at) < spec.apart
        ):
            return f"That is within {spec.apart:g}\" of another of its side's markers."
    return None


def _aim_fault(
    rules: MiniatureRules,
    ground: BattlefieldGround,
    rule: CompiledMiniatureOrder,
    things: FieldStore,
    args: Args,
) -> str | None:
    """Return why an order's target is of the wrong kind or out of range, or None if the target will do."""
    fields, aim, spec = things[args["miniature"]], args["aim"], rule.spec
    within = rule.range_of(fields)
    if rule.area:
        if aim not in rule.areas:
            return "That order is aimed at one of its areas."
        return None if ground.is_at_area(fields["at"], rules.areas[aim], within) else "It is not in range."
    if not (spec.marker or rule.needs_an_enemy):
        return None if aim is None else "That order is aimed at nothing."
    target = things[aim] if isinstance(aim, int) else None
    if spec.marker and not (target and target.get("sign") == spec.marker and not target["carrier"]):
        return f"That order is aimed at a marker {spec.marker} that nobody carries."
    is_an_enemy = target and "down" in target and target["owner"] != fields["owner"]
    if not target or not (spec.marker or (is_an_enemy and (not spec.kinds or target["kind"] in spec.kinds))):
        return "That order is aimed at an enemy miniature of the right kind."
    return None if ground.distance(fields["at"], target["at"]) <= within else "It is not in range."


def try_fault(rules: MiniatureRules, things: FieldStore, args: Args) -> str | None:
    """Return why the `try` command is refused, or None if the miniature can attempt that order."""
    rule, fields = rules.orders[args["order"] - 1], things[args["miniature"]]
    if fault := out_of_turn(things, args["miniature"]):
        return fault
    cost, (left, done) = (
        rule.cost(things, {"me": fields["owner"]}),
        activation_allowance(rules, things, args["miniature"]),
    )
    if cost > left:
        return f"That takes {cost} AP, and {fields['name']} has {left}."
    if rule.number in done:
        return "That can be done once in an activation."
    ground = ground_of(rules.areas, things)
    fault = spot_fault(ground, rule, things, fields["owner"], fields["at"])
    return fault or _aim_fault(rules, ground, rule, things, args)


def try_order(rules: MiniatureRules, tx: GameTransaction, args: Args) -> None:
    """Carry out the `try` command: charge for the order, and apply its result to miniatures and markers.

    The scenario's own action, which does any scoring, follows as a separate command.
    """
    things, miniature, aim, rule = tx.things, args["miniature"], args["aim"], rules.orders[args["order"] - 1]
    fields, spec = things[miniature], rule.spec
    cost = max(rule.cost(things, {"me": fields["owner"]}), 0)
    _spend_action_points(rules, tx, miniature, cost, (rule.number,) if spec.once or not cost else ())
    if spec.attack:
        if tx.for_people:
            words = (
                "{phrase} kills {phrase}."
                if args["result"] == "done"
                else "{phrase} attacks {phrase}, who survives."
            )
            kind = LogLineKind.EVENT if args["result"] == "done" else LogLineKind.ROUTINE
            tx.say(words, describe_token(fields), describe_token(things[aim]), kind=kind)
        if args["result"] == "done":
            remove_miniature(tx, aim)
    elif args["result"] != "done":
        if not rule.otherwise:
            tx.say("{phrase} fails: {text}.", describe_token(fields), rule.label)
    elif spec.drops:
        marker = add_marker(tx, spec.drops, "marker", fields["owner"], fields["at"])
        tx.say("{phrase} drops marker {text}.", describe_token(fields), things[marker]["label"])
    elif spec.removes:
        tx.put(GAME, MARKERS, tuple(marker for marker in MARKERS.of(things[GAME]) if marker != aim))
        if not spec.action:
            tx.say("{phrase} removes {phrase}.", describe_token(fields), describe_token(things[aim]))
    elif spec.carries:
        tx.set(aim, "carrier", miniature)
        tx.set(aim, "taken_by", rule.number)
        tx.set(miniature, "carries", (*fields["carries"], aim))


def rest(
    rules: MiniatureRules, facts: Mapping[str, PlayerFactQuestion], tx: GameTransaction, args: Args
) -> None:
    """Carry out the `rest` command, which ends an activation.

    Play passes to the next player who has a miniature to activate, or to nobody if no player has.
    """
    things = tx.things
    if not acting(things):
        _no_longer_ready(tx, args["miniature"])
        tx.say("{phrase} holds its ground.", describe_token(things[args["miniature"]]), kind=LogLineKind.HOLD)
    tx.put(GAME, ACTING, None)
    # With real miniatures, a person has had their one go of such a phase though the model saw nothing of it.
    one_go = things[GAME]["phase"] in rules.one_go_each and PLAY_MODE.of(things[GAME]) == "miniatures"
    is_new_round = False
    for _ in activation_order(things):
        is_new_round = is_new_round or (one_go and not still_to_go(things))
        pass_play(tx)
        player = things[things[GAME]["active"] or GAME]
        if READY.of(player) and not (is_new_round and READY.of(player) == STANDING.of(player)):
            break
    else:
        tx.set(GAME, "active", None)
    if tx.for_people and PLAY_MODE.of(things[GAME]) == "screen":
        measure_facts(rules, facts, tx)
