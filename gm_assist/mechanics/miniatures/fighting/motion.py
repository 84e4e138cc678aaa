"""The steps of a move that chance can change: a charge, a retreat, and a move through dangerous terrain."""

from collections.abc import Sequence
from itertools import pairwise

from gm_assist.engine.model.line_kinds import LogLineKind
from gm_assist.engine.model.transaction import GameTransaction
from gm_assist.mechanics.battlefield.geometry import Point
from gm_assist.mechanics.miniatures.fighting.attacks import (
    FREE_ATTACK,
    after_armour,
    announce,
    attacks_of_one_action,
    deal_damage,
    names_of,
)
from gm_assist.mechanics.miniatures.fighting.steps import (
    AutomaticStep,
    DiceRoll,
    Die,
    Fight,
    PendingStep,
    Roll,
)
from gm_assist.mechanics.miniatures.fighting_kit import FightingKit, stats_of
from gm_assist.mechanics.miniatures.rules import MiniatureRules
from gm_assist.mechanics.miniatures.sight import can_see, engagers, put_at
from gm_assist.mechanics.miniatures.store import describe_token
from gm_assist.mechanics.miniatures.surroundings import Surroundings
from gm_assist.scenario.field_store import FieldStore, GameObjectFields, PieceId

WALKS = "{phrase} walks {text} ({number} AP)."
"""The log line of a walk."""
_VERBS = {"walk": "moves", "dash": "dashes", "charge": "charges", "retreat": "retreats"}


def move_along(
    rules: MiniatureRules,
    tx: GameTransaction,
    miniature: PieceId,
    points: Sequence[Point],
    manoeuvre: str,
    ap: int,
) -> None:
    """Move a miniature along a route that has been checked, and log the move."""
    if tx.for_people:
        ground, kit, who = (
            rules.ground(tx.things),
            rules.kit_in(tx.things),
            describe_token(tx.things[miniature]),
        )
        inches = round(sum(ground.distance(*leg) for leg in pairwise(points)), 1)
        how_far = f'{inches:g}" {ground.compass_direction(points[0], points[-1])}'
        if manoeuvre == "walk" and not (kit and not kit.counts_ap):
            tx.say(WALKS, who, how_far, ap, kind=LogLineKind.WALK)
        else:
            verb = (
                "runs"
                if manoeuvre == "dash" and kit and not kit.manoeuvres["dash"].risky
                else _VERBS[manoeuvre]
            )
            tx.say(
                "{phrase} {text} {text}.",
                who,
                verb,
                how_far + (f" ({ap} AP)" if ap else ""),
                kind=LogLineKind.WALK,
            )
    put_at(rules, tx, miniature, points[-1])


def meets_danger(rules: MiniatureRules, things: FieldStore, points: Sequence[Point]) -> bool:
    """Say whether a route through dangerous terrain costs a miniature a roll or damage.

    With a pool of dice, a miniature has rolled already for the piece that it began its activation in.
    """
    ground, kit = rules.ground(things), rules.kit_in(things)
    if not (kit and ground.terrain):
        return False
    met = [piece for leg in pairwise(points) for piece in ground.pieces_crossed(*leg, "dangerous")]
    if met and kit.spec.dice_pool:
        return not set(met) <= set(ground.pieces_at(points[0], "dangerous"))
    return bool(met)


def _move(fight: Fight, step: PendingStep) -> None:
    manoeuvre, points, inches, ap = step.data
    rules, things = fight.rules, fight.things
    if things[step.miniature]["down"] or things[step.miniature]["prone"]:
        return
    if manoeuvre == "retreat" and rules.ground(things).walking_cost(points) > inches + 1e-6:
        around = Surroundings(rules, things, step.miniature, inches)
        points = around.longest_push(points, inches)
    if len(points) > 1:
        move_along(rules, fight.tx, step.miniature, points, manoeuvre, ap)
        if meets_danger(rules, things, points):
            fight.push(PendingStep("hazard", step.miniature))


def _hazard(fight: Fight, step: PendingStep) -> None:
    fields = fight.things[step.miniature]
    if not fields["down"] and (damage := after_armour(fight.kit.spec.hazard_damage, stats_of(fields).armour)):
        fight.tell(step.miniature, "is hurt by dangerous terrain.")
        deal_damage(fight, step._replace(target=step.miniature), damage)


def _leave_melee(fight: Fight, step: PendingStep) -> None:
    """Begin a retreat: push the opposed roll or the attacks that the enemies in melee have first."""
    leaving, enemies = fight.kit.engagement.leaving, engagers(fight.rules, fight.things, step.miniature)
    if enemies and leaving == "opposed":
        best = max(enemies, key=lambda enemy: stats_of(fight.things[enemy]).reflexes)
        fight.push(step.then("break away")._replace(target=best))
    else:
        push_free_attacks(fight, step.miniature)


def free_attacks(rules: MiniatureRules, things: FieldStore, miniature: PieceId) -> list[PendingStep]:
    """Return the attacks that the enemies in melee make on a miniature that retreats."""
    assert rules.kit is not None
    leaving, fields, attacks = rules.kit.engagement.leaving, things[miniature], []
    purpose = {"slowed": "slow", "stopped": "stop"}.get(leaving, "attack")
    enemies = engagers(rules, things, miniature)
    for enemy in enemies:
        may_attack = purpose != "attack" or (
            rules.attack and rules.attack.may_target(things, things[enemy]["owner"], fields)
        )
        if (weapon := stats_of(things[enemy]).melee) is not None and may_attack:
            number = rules.attack.number if rules.attack else 0
            attacks.append(PendingStep("attack", enemy, miniature, weapon, number, purpose, data=FREE_ATTACK))
    if attacks and purpose == "slow":
        best = max(
            attacks, key=lambda attack: stats_of(things[attack.miniature]).weapons[attack.weapon].skill
        )
        return [best._replace(harm=len(enemies) - 1)]
    return attacks


def push_free_attacks(fight: Fight, miniature: PieceId) -> None:
    fight.push(*free_attacks(fight.rules, fight.things, miniature))


def charge_inches(kit: FightingKit, fields: GameObjectFields, pace: float, die: int) -> float:
    """Return how far a charge goes with some result of its die.

    What slows the miniature slows the die too.
    """
    spec = kit.manoeuvres["charge"]
    inches: float = kit.inches_of("charge", pace, fields["move"]) + die * pace / fields["move"]
    return inches if spec.most is None else min(inches, spec.most)


def charge_die(kit: FightingKit, fields: GameObjectFields) -> Die:
    """Return the die that a miniature adds to a charge.

    If it rolls none, the result is a die that shows 0.
    """
    sides = kit.manoeuvres["charge"].die
    is_weighed_down = sides and any("heavy" in weapon.keywords for weapon in stats_of(fields).weapons)
    return range(1, sides + 1) if sides and not is_weighed_down else (0,)


def _begin_charge(fight: Fight, step: PendingStep) -> None:
    if len(charge_die(fight.kit, fight.things[step.miniature])) > 1:
        fight.push(step.then("charge die", step.data))
    else:
        _charge(fight, step, (0,))


def _charge(fight: Fight, step: PendingStep, results: tuple[int, ...]) -> None:
    rules, things, kit, spec = fight.rules, fight.things, fight.kit, fight.kit.manoeuvres["charge"]
    fields, percent = things[step.miniature], step.data
    pace = rules.pace_of(things, fields) * percent / 100
    furthest = charge_inches(kit, fields, rules.pace_of(things, fields), charge_die(kit, fields)[-1])
    inches = charge_inches(kit, fields, pace, results[0])
    if results[0]:
        fight.tell(
            step.miniature,
            "rolls {number} for its {text}, and can go {text}.",
            results[0],
            spec.name,
            f'{inches:g}"',
        )
    around = Surroundings(rules, things, step.miniature, furthest)
    route = around.charge_route(
        fields["at"], step.target, furthest + fields["engages"], straight=spec.straight
    )
    points = around.longest_push(route or (fields["at"],), inches)
    fight.push(
        *([PendingStep("drop", step.miniature)] if fields["carries"] else []),
        PendingStep("move", step.miniature, data=("charge", points, inches, spec.ap)),
        step.then("charged", fields["began_at"]),
    )


def _end_charge(fight: Fight, step: PendingStep) -> None:
    rules, things = fight.rules, fight.things
    fields, target = things[step.miniature], things[step.target]
    if fields["down"]:
        return
    weapons, gap = (
        stats_of(fields).weapons,
        rules.ground(things).distance(fields["at"], target["at"]) - fields["radius"] - target["radius"],
    )
    has_weapon = step.weapon < len(weapons) and not weapons[step.weapon].ranged
    if gap > (weapons[step.weapon].range if has_weapon else fields["engages"]):
        fight.tell(step.miniature, "falls short of {phrase}.", describe_token(target))
        return
    if (
        fight.kit.manoeuvres["charge"].attacks
        and has_weapon
        and can_see(rules, things, step.miniature, step.target)
    ):
        fight.push(
            *attacks_of_one_action(fight.kit, fields, step.then("attack")._replace(circumstances=("charge",)))
        )
    if rules.events:
        unseen = step.data != fields["at"] and not can_see(
            rules, things, step.miniature, step.target, step.data
        )
        reached = len(engagers(rules, things, step.miniature))
        announce(fight, "charge", names_of(fields) | {"unseen": unseen, "reached": reached})


AUTOMATIC: dict[str, AutomaticStep] = {
    "move": _move,
    "hazard": _hazard,
    "leave": _leave_melee,
    "charge": _begin_charge,
    "charged": _end_charge,
}
ROLLS: dict[str, Roll] = {
    "charge die": DiceRoll(lambda kit, things, step: [charge_die(kit, things[step.miniature])], _charge)
}
