"""Works out the exact chances of an order, and words its moves, its cost and those chances for a menu."""

from collections.abc import Mapping
from fractions import Fraction
from math import dist

from gm_assist.autoplay.approach import Leg
from gm_assist.autoplay.order_results import DeclaredOrder
from gm_assist.autoplay.orders import MiniatureOrder
from gm_assist.mechanics.battlefield.geometry import Point
from gm_assist.mechanics.miniatures.attempts import attack_step
from gm_assist.mechanics.miniatures.fighting.attacks import (
    attacks_of_one_action,
    circumstances_in_words,
    stray_targets,
    with_circumstances,
)
from gm_assist.mechanics.miniatures.fighting.dice_pool import chance_of_success
from gm_assist.mechanics.miniatures.fighting.motion import (
    charge_die,
    charge_inches,
    free_attacks,
    meets_danger,
)
from gm_assist.mechanics.miniatures.fighting.resolution import chances_of
from gm_assist.mechanics.miniatures.fighting.steps import AttackChances, PendingStep
from gm_assist.mechanics.miniatures.fighting.wound_dice import chance_to_break_away
from gm_assist.mechanics.miniatures.fighting_kit import stats_of
from gm_assist.mechanics.miniatures.sight import engagers
from gm_assist.scenario.field_store import FieldStore
from gm_assist.text import counted

_WORTH_TELLING = Fraction(1, 200)
"""The least chance of a kill that a menu gives. Below it, the menu gives the damage or the chance of harm."""
_AT_THE_POINT = 0.15
"""The inches from a point within which a walk is said to end at it."""


def _planned_attack(things: FieldStore, order: MiniatureOrder) -> tuple[PendingStep, Point | None] | None:
    """Return an order's attack or duel and where any moves before it end, or None if no kit decides it."""
    table, rule, target = order.finder.table, order.finder.rule, order.target_token
    if not (target and table.kit and table.is_fought(rule, things)):
        return None
    legs, step = order.approach(things).legs, attack_step(rule, order.miniature, target, order.weapon)
    if legs and legs[-1].manoeuvre == "charge" and table.kit.manoeuvres["charge"].attacks:
        step = step._replace(circumstances=("charge",))
    return step, legs[-1].points[-1] if legs else None


def attack_chances(things: FieldStore, order: MiniatureOrder) -> AttackChances | None:
    """Return the chances of one attack or duel from where an order's moves end, if a kit decides it."""
    planned = _planned_attack(things, order)
    return chances_of(order.finder.table, things, *planned) if planned else None


def _shelter_in_words(things: FieldStore, order: MiniatureOrder) -> list[str]:
    """Say that an order's target is "in cover" or "concealed", if that makes a difference to the attack."""
    table, planned = order.finder.table, _planned_attack(things, order)
    if not (planned and table.kit):
        return []
    strike = with_circumstances(table, things, *planned)
    shelter = tuple(name for name in strike.circumstances if name in ("cover", "concealed"))
    return circumstances_in_words(table.kit, strike._replace(circumstances=shelter), things[order.miniature])


def chance_of_leg(things: FieldStore, order: MiniatureOrder, leg: Leg) -> Fraction:
    """Return the chance that a dash is allowed, or that a charge arrives. Any other move is certain."""
    table, figure = order.finder.table, things[order.miniature]
    if (kit := table.kit_in(things)) is None:
        return Fraction(1)
    if leg.manoeuvre == "dash" and kit.manoeuvres["dash"].risky:
        return chance_of_success(kit, 0)
    if leg.manoeuvre != "charge" or order.weapon is None or not order.target_token:
        return Fraction(1)
    target, die, pace = things[order.target_token], charge_die(kit, figure), table.pace_of(things, figure)
    reach = stats_of(figure).weapons[order.weapon].range + figure["radius"] + target["radius"]
    ends = (
        table.ground(things).first_part(leg.points, charge_inches(kit, figure, pace, face))[-1]
        for face in die
    )
    return Fraction(sum(dist(end, target["at"]) <= reach for end in ends), len(die))


def moves_in_words(things: FieldStore, order: MiniatureOrder) -> list[str]:
    """Word each move of an order with its length, and its chance if it can fail, as in `Dash 3.5" 58%`."""
    table, kit, found = order.finder.table, order.finder.table.kit_in(things), []
    for leg in order.approach(things).legs:
        name, inches = (
            kit.manoeuvres[leg.manoeuvre].name if kit else "Walk",
            sum(map(dist, leg.points, leg.points[1:])),
        )
        words = f'{name} {inches:.1f}"'
        if (chance := chance_of_leg(things, order, leg)) < 1:
            words += f" {float(chance):.0%}"
        if leg.manoeuvre == "retreat" and (price := _price_of_retreating(things, order)):
            words += f" ({price})"
        found.append(words + " through danger" * meets_danger(table, things, leg.points))
    return found


def _price_of_retreating(things: FieldStore, order: MiniatureOrder) -> str:
    """Say what the enemies in melee can do to a miniature that leaves them, as in "1 free attack"."""
    table, attacks = order.finder.table, free_attacks(order.finder.table, things, order.miniature)
    if not (table.kit and attacks):
        return ""
    if (leaving := table.kit.engagement.leaving) in ("slowed", "stopped"):
        return f"may be {leaving}"
    if leaving != "opposed":
        return counted(len(attacks), "free attack")
    enemies = (things[enemy] for enemy in engagers(table, things, order.miniature))
    quickest = max(enemies, key=lambda enemy: stats_of(enemy).reflexes)
    return f"attacked {1 - float(chance_to_break_away(table.kit, things[order.miniature], quickest)):.0%}"


def route_of(things: FieldStore, order: MiniatureOrder) -> tuple[Point, ...]:
    """Return the points at which an order's moves start, turn and end, or nothing if it has no moves."""
    legs = order.approach(things).legs
    return (legs[0].points[0], *(point for leg in legs for point in leg.points[1:])) if legs else ()


def walk_in_words(things: FieldStore, order: MiniatureOrder, point: Point) -> str:
    """Word the moves that a walk towards a point will make and their cost, or return "" if it makes none."""
    approach, kit = order.approach(things), order.finder.table.kit_in(things)
    if not approach.legs:
        return ""
    gap = dist(approach.legs[-1].points[-1], point)
    words = ", ".join(moves_in_words(things, order))
    words += " to the +" if gap <= _AT_THE_POINT else f', {gap:.1f}" short'
    return f"{words}, {approach.ap} AP" if kit is None or kit.counts_ap else words


def moves_and_cost(things: FieldStore, order: MiniatureOrder) -> str:
    """Word what an order costs and the risks of its moves, as in "2 AP, danger" or "Move, Dash 58%"."""
    table, approach, kit = order.finder.table, order.approach(things), order.finder.table.kit_in(things)
    parts = [f"{approach.ap} AP"] if kit is None or kit.counts_ap else []
    for leg in approach.legs if kit else ():
        if kit and (chance := chance_of_leg(things, order, leg)) < 1:
            name = "reach" if leg.manoeuvre == "charge" else kit.manoeuvres[leg.manoeuvre].name
            parts.append(f"{name} {float(chance):.0%}")
        elif kit and (leg.manoeuvre == "retreat" or (not kit.counts_ap and leg.manoeuvre != "charge")):
            price = _price_of_retreating(things, order) if leg.manoeuvre == "retreat" else ""
            parts.append(kit.manoeuvres[leg.manoeuvre].name + (price and f" ({price})"))
    if any(meets_danger(table, things, leg.points) for leg in approach.legs):
        parts.append("danger")
    return ", ".join(parts)


def order_terms(
    things: FieldStore,
    order: MiniatureOrder,
    odds: Mapping[str, float],
    usual: Mapping[str, float],
    *,
    with_inches: bool = False,
) -> str:
    """Word what an order costs and how likely it is, as in "2 AP, hit 54%, kill 3%".

    `with_inches` gives each move with its length, in place of the cost.
    """
    moves = moves_in_words(things, order) if with_inches else [moves_and_cost(things, order)]
    kit, parts = order.finder.table.kit_in(things), [*filter(None, moves)]
    if kit and (chances := attack_chances(things, order)):
        parts += _shelter_in_words(things, order)
        if not order.finder.spec.attack:
            return ", ".join([*parts, f"{float(chances.hit):.0%}"])
        first = attack_step(order.finder.rule, order.miniature, order.miniature, order.weapon)
        count = attacks_of_one_action(kit, things[order.miniature], first).count(first)
        parts.append(f"{f'{count}× ' * (count > 1)}hit {float(chances.hit):.0%}")
        if chances.kill >= _WORTH_TELLING:
            parts.append(f"kill {float(chances.kill):.0%}")
        else:
            parts.append(
                f"{float(chances.damage):.1f} dmg" if chances.damage else f"harm {float(chances.harm):.0%}"
            )
        if order.target_token and stray_targets(
            order.finder.table, things, first._replace(target=order.target_token)
        ):
            parts.append("may stray")
    elif order.finder.spec.odds:
        parts.append(f"{DeclaredOrder(order).chance(things, odds, usual):.0%}")
    return ", ".join(parts)
