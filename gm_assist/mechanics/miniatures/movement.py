"""The rules of the commands that move a miniature: `walk`, and with a fighting kit `dash`, `retreat` and
`charge`.
"""

from math import ceil

from gm_assist.engine.model.transaction import GameTransaction
from gm_assist.mechanics.battlefield.geometry import Point
from gm_assist.mechanics.miniatures.activation import (
    act,
    action_points_to_walk,
    activation_allowance,
    out_of_turn,
)
from gm_assist.mechanics.miniatures.fighting.motion import charge_die, charge_inches, move_along
from gm_assist.mechanics.miniatures.fighting.steps import PendingStep
from gm_assist.mechanics.miniatures.fighting_kit import stats_of
from gm_assist.mechanics.miniatures.rules import MiniatureRules
from gm_assist.mechanics.miniatures.sight import can_see, engagers, gap_between
from gm_assist.mechanics.miniatures.surroundings import Surroundings
from gm_assist.scenario.field_store import Args, FieldStore, PieceId


def _route(rules: MiniatureRules, manoeuvre: str, things: FieldStore, args: Args) -> tuple[Point, ...]:
    """Return the route of a move: through its `via` points, or else round whatever is in the way."""
    start, end = things[args["miniature"]]["at"], args["to"]
    if (via := args.get("via")) is not None:
        return start, *via, end
    around = Surroundings(rules, things, args["miniature"])
    kit, fields = rules.kit_in(things), things[args["miniature"]]
    pace, (left, _) = rules.pace_of(things, fields), activation_allowance(rules, things, args["miniature"])
    furthest = kit.inches_of(manoeuvre, pace, fields["move"]) if kit else pace
    if manoeuvre == "walk" and (kit is None or kit.counts_ap):
        furthest *= left
    circles = around.obstacles(start, end)
    route = around.route(start, end, 0, circles, furthest)
    if not route.arrives:  # the refusal then says how long the whole way is
        route = around.route(start, end, 0, circles)
    return route.points if route.arrives and len(route.points) > 1 else (start, end)


def _walks_needed(rules: MiniatureRules, things: FieldStore, args: Args, inches: float) -> int:
    """Return how many walks in a row a `walk` command stands for."""
    kit, pace = rules.kit_in(things), rules.pace_of(things, things[args["miniature"]])
    each = kit.manoeuvres["walk"].ap if kit else 1
    return max(action_points_to_walk(inches, pace), ceil((args["ap"] or 1) / each) if each else 1)


def move_fault(rules: MiniatureRules, manoeuvre: str, things: FieldStore, args: Args) -> str | None:
    """Return why a `walk`, `dash` or `retreat` is refused, or None if the miniature can make that move."""
    miniature = args["miniature"]
    if fault := out_of_turn(things, miniature):
        return fault
    fields, kit, (left, done) = (
        things[miniature],
        rules.kit_in(things),
        activation_allowance(rules, things, miniature),
    )
    points = _route(rules, manoeuvre, things, args)
    inches = rules.ground(things).walking_cost(points)
    walks = _walks_needed(rules, things, args, inches) if manoeuvre == "walk" else 1
    if kit:
        if fault := kit.refusal(manoeuvre, fields["name"], left, done):
            return fault
        spec, pace = kit.manoeuvres[manoeuvre], rules.pace_of(things, fields)
        most = kit.inches_of(manoeuvre, pace, fields["move"])
        if inches > most + 1e-9 and (manoeuvre != "walk" or spec.once or not spec.ap):
            return f'That takes {inches:.2f}" of movement, and {fields["name"]} can {spec.name} {most:g}".'
        if manoeuvre == "retreat" and not engagers(rules, things, miniature):
            return f"{fields['name']} is not engaged, so it has no need to {spec.name}."
        if manoeuvre == "dash" and fields["carries"]:
            return f"{fields['name']} cannot {spec.name} with what it carries."
    if (cost := walks * (kit.manoeuvres[manoeuvre].ap if kit else 1)) > left:
        return f"That walk takes {cost} AP, and {fields['name']} has {left}."
    return Surroundings(rules, things, miniature, inches).fault(points, manoeuvre)


def move(rules: MiniatureRules, manoeuvre: str, tx: GameTransaction, args: Args) -> None:
    """Carry out a `walk`, `dash` or `retreat`.

    With a fighting kit, rolls may come before the miniature moves.
    """
    things, miniature = tx.things, args["miniature"]
    kit, points = rules.kit_in(things), _route(rules, manoeuvre, things, args)
    cost = kit.manoeuvres[manoeuvre].ap if kit else 1
    if manoeuvre == "walk" and cost:
        cost *= _walks_needed(rules, things, args, rules.ground(things).walking_cost(points))
    if kit is None:
        act(rules, tx, miniature, cost, ())
        move_along(rules, tx, miniature, points, manoeuvre, cost)
        return
    inches = kit.inches_of(manoeuvre, rules.pace_of(things, things[miniature]), things[miniature]["move"])
    steps = [PendingStep("move", miniature, data=(manoeuvre, points, inches, cost))]
    if manoeuvre == "retreat":
        steps.insert(0, PendingStep("leave", miniature))
    elif manoeuvre == "dash" and kit.manoeuvres["dash"].risky:
        steps.insert(0, PendingStep("dash", miniature))
    act(rules, tx, miniature, cost, (manoeuvre,), *steps)


def charge_target_fault(
    rules: MiniatureRules, things: FieldStore, miniature: PieceId, target: PieceId, at: Point
) -> str | None:
    """Return why a miniature at a point cannot charge a target, whatever the way there, or None if it can."""
    assert rules.kit is not None
    fields, enemy, spec = things[miniature], things[target], rules.kit.manoeuvres["charge"]
    if enemy["owner"] == fields["owner"] or rules.are_friendly(things, fields["owner"], enemy["owner"]):
        return f"A {spec.name} is aimed at an enemy."
    if engagers(rules, things, miniature, at):
        return f"{fields['name']} is engaged, so it cannot {spec.name}."
    if spec.most is not None and gap_between(fields, enemy, at) > spec.most:
        return f'The target of a {spec.name} must be within {spec.most:g}".'
    return None if can_see(rules, things, miniature, target, at) else "It cannot see that target."


def charge_fault(rules: MiniatureRules, things: FieldStore, args: Args) -> str | None:
    """Return why the `charge` command is refused, or None if the miniature can try that charge."""
    kit, miniature, target = rules.kit, args["miniature"], args["target"]
    assert kit is not None
    fields = things[miniature]
    if fault := (
        out_of_turn(things, miniature)
        or kit.refusal("charge", fields["name"], *activation_allowance(rules, things, miniature))
        or charge_target_fault(rules, things, miniature, target, fields["at"])
    ):
        return fault
    spec, weapons = kit.manoeuvres["charge"], stats_of(fields).weapons
    if (number := args["weapon"]) and (number > len(weapons) or weapons[number - 1].ranged):
        return f"{fields['name']} has no melee weapon with the number {number}."
    if spec.attacks and not (
        rules.attack and rules.attack.may_target(things, fields["owner"], things[target])
    ):
        return f"A {spec.name} includes an attack, and {fields['name']} may not attack that miniature."
    furthest = charge_inches(kit, fields, rules.pace_of(things, fields), charge_die(kit, fields)[-1])
    around = Surroundings(rules, things, miniature, furthest)
    if around.charge_route(fields["at"], target, furthest + fields["engages"], straight=spec.straight):
        return None
    return f"There is no {'straight ' * spec.straight}way by which it can reach that target."


def charge(rules: MiniatureRules, tx: GameTransaction, args: Args) -> None:
    """Carry out the `charge` command. The charge's die, its move and any attack follow as steps."""
    assert rules.kit is not None
    miniature, stats = args["miniature"], stats_of(tx.things[args["miniature"]])
    weapon = (
        args["weapon"] - 1 if args["weapon"] else len(stats.weapons) if stats.melee is None else stats.melee
    )
    order, percent = (
        rules.attack.number if rules.attack else 0,
        100 if args["percent"] is None else args["percent"],
    )
    step = PendingStep("charge", miniature, args["target"], weapon, order, data=percent)
    act(rules, tx, miniature, rules.kit.manoeuvres["charge"].ap, ("charge",), step)
