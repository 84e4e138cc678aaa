"""Resolves attacks, risky rolls and checks with a pool of six-sided dice, of which two are added up.

A hit is followed by a roll to injure. That can leave a wound marker, knock the target down, or remove it.
"""

from enum import IntEnum
from fractions import Fraction

from gm_assist.engine.model.line_kinds import LogLineKind
from gm_assist.mechanics.miniatures.fighting.attacks import (
    after_its_save,
    announce,
    deal_a_killing_blow,
    modifiers_of,
    names_of,
    settle_hit,
    weapon_of,
)
from gm_assist.mechanics.miniatures.fighting.dice_totals import (
    chance_of_at_least,
    chance_of_each_total,
    kept_total,
)
from gm_assist.mechanics.miniatures.fighting.steps import (
    D6,
    NOBODY,
    AttackChances,
    AttackMechanic,
    DiceRoll,
    Die,
    Fight,
    FightOption,
    PendingStep,
    dice_in_words,
)
from gm_assist.mechanics.miniatures.fighting_kit import FightingKit, stats_of
from gm_assist.mechanics.miniatures.fighting_schema import DicePoolSpec
from gm_assist.mechanics.miniatures.rules import MiniatureRules
from gm_assist.mechanics.miniatures.store import STANDING
from gm_assist.scenario.field_store import GAME, FieldStore, GameObjectFields, PieceId, Seat
from gm_assist.text import counted, fold

_FACES = tuple(D6)
_EXTREMES = (2 * D6[0], 2 * D6[-1])
"""The least and the greatest total of two dice, which set off a scenario's `extreme-roll` events."""


class Injury(IntEnum):
    """What a roll to injure does to its target, from the least to the worst."""

    NONE = 0
    MARKER = 1
    DOWN = 2
    REMOVED = 3


def _spec(kit: FightingKit) -> DicePoolSpec:
    assert kit.spec.dice_pool is not None
    return kit.spec.dice_pool


# The rules, which both resolve a roll and give its chances


def _dice_to_hit(kit: FightingKit, step: PendingStep, attacker: GameObjectFields) -> int:
    return weapon_of(step, attacker).skill + modifiers_of(kit, step, attacker).hit + step.hit


def _critical_dice(kit: FightingKit, step: PendingStep, attacker: GameObjectFields, total: int) -> int:
    return 0 if total < _spec(kit).critical_on else 2 if "deadly" in weapon_of(step, attacker).keywords else 1


def _dice_to_injure(kit: FightingKit, step: PendingStep, attacker: GameObjectFields) -> int:
    if step.purpose == "hazard":
        return step.harm
    return weapon_of(step, attacker).injury_dice + modifiers_of(kit, step, attacker).harm + step.harm


def _added_to_injury(
    kit: FightingKit, step: PendingStep, attacker: GameObjectFields, target: GameObjectFields
) -> int:
    bonus, armour = 0, stats_of(target).armour
    if step.purpose != "hazard":
        bonus, armour = weapon_of(step, attacker).injury, armour + modifiers_of(kit, step, attacker).armour
    return max(bonus, 0) + max(min(bonus, 0) - armour, -_spec(kit).worst_penalty)


def _injury(kit: FightingKit, total: int) -> Injury:
    return Injury(sum([total >= least for least in _spec(kit).injuries]))


def _would_be_spared(target: GameObjectFields) -> bool:
    return "survives-once" in stats_of(target).keywords and not target["spared"]


def chance_of_success(kit: FightingKit, extra_dice: int) -> Fraction:
    """Return the chance that a roll with so many extra dice succeeds. Negative dice are a penalty."""
    return chance_of_at_least(_spec(kit).succeeds_on, _FACES, extra_dice)


def chance_of_injury(kit: FightingKit, least: Injury, extra_dice: int, added: int, keep: int = 2) -> Fraction:
    """Return the chance that a roll to injure does at least so much."""
    totals = chance_of_each_total(_FACES, extra_dice, keep).items()
    return sum((chance for total, chance in totals if _injury(kit, total + added) >= least), Fraction(0))


def _chances(
    rules: MiniatureRules,
    things: FieldStore | None,
    step: PendingStep,
    attacker: GameObjectFields,
    target: GameObjectFields,
) -> AttackChances:
    kit, hit, harm, kill = rules.kit, Fraction(0), Fraction(0), Fraction(0)
    assert kit is not None
    added, dice = _added_to_injury(kit, step, attacker, target), _dice_to_injure(kit, step, attacker)
    for total, chance in chance_of_each_total(_FACES, _dice_to_hit(kit, step, attacker)).items():
        if total >= _spec(kit).succeeds_on:
            extra = dice + _critical_dice(kit, step, attacker, total)
            hit += chance
            harm += chance * chance_of_injury(kit, Injury.MARKER, extra, added)
            kill += chance * chance_of_injury(kit, Injury.REMOVED, extra, added)
    return AttackChances(hit, harm, Fraction(0) if _would_be_spared(target) else kill)


# Spending wound markers


def _bearer(step: PendingStep) -> PieceId:
    """Return the miniature whose wound markers can be spent on a roll."""
    return step.target if step.kind == "harm" else step.miniature


def _offering_markers(fight: Fight, step: PendingStep, spender: Seat | None) -> PendingStep:
    """Return a roll with the player who may first spend markers on it.

    With no spender, it is the next enemy.
    """
    things, bearer = fight.things, fight.things[_bearer(step)]
    if not bearer["wound_markers"]:
        return step
    seat, order = bearer["owner"], things[GAME]["order"] or things[GAME]["living"]
    place = order.index(seat) if seat in order else 0
    for other in [spender] if spender else order[place:] + order[:place]:
        if other != seat and not things[other]["out"] and not fight.rules.are_friendly(things, other, seat):
            return step._replace(chooser=other)
    return step


def _price_of_a_third_die(kit: FightingKit, target: GameObjectFields) -> int:
    return _spec(kit).third_die_costs[bool(target["prone"])]


def spending_options(kit: FightingKit, things: FieldStore, step: PendingStep) -> list[FightOption]:
    """List the ways in which a player can spend wound markers on the pending roll, beginning with none."""
    spec, bearer = _spec(kit), things[_bearer(step)]
    held, sign = bearer["wound_markers"], "+" if step.kind == "harm" else "−"
    options = [FightOption("spend", {"me": step.chooser, "markers": 0, "third": False}, "Spend none")]
    for number in range(1, held + 1):
        words = f"Spend {number}: {sign}{number} {'die' if number == 1 else 'dice'}"
        options.append(FightOption("spend", {"me": step.chooser, "markers": number, "third": False}, words))
    price = _price_of_a_third_die(kit, bearer)
    for number in range(held - price + 1) if step.kind == "harm" else ():
        words = f"Spend {price + number}: {spec.third_die}" + (f" and +{number}" if number else "")
        options.append(FightOption("spend", {"me": step.chooser, "markers": number, "third": True}, words))
    return options


def chance_after_spending(
    kit: FightingKit, things: FieldStore, step: PendingStep, markers: int, third: bool
) -> Fraction:
    """Return the chance that the pending roll succeeds, or removes its target, after some markers are
    spent.
    """
    if step.kind != "harm":
        return chance_of_success(kit, _extra_dice(kit, things, step) - markers)
    added = _added_to_injury(kit, step, things[step.miniature], things[step.target])
    removal = chance_of_injury(
        kit, Injury.REMOVED, _extra_dice(kit, things, step) + markers, added, 2 + third
    )
    return after_its_save(
        Fraction(0) if _would_be_spared(things[step.target]) else removal, things[step.target]
    )


def spend_markers(fight: Fight, step: PendingStep, markers: int, third: bool) -> None:
    """Spend a miniature's wound markers on the pending roll, which then goes ahead."""
    bearer, spec = _bearer(step), _spec(fight.kit)
    if spent := markers + third * _price_of_a_third_die(fight.kit, fight.things[bearer]):
        fight.tx.set(bearer, "wound_markers", fight.things[bearer]["wound_markers"] - spent)
        words = counted(spent, spec.marker) + (f" for {spec.third_die}" if third else "")
        fight.tell(bearer, "has {text} spent by {player}.", words, step.chooser)
    if step.kind == "harm":
        fight.push(step._replace(harm=step.harm + markers, chooser=None, data=third))
    else:
        fight.push(step._replace(hit=step.hit - markers, chooser=None))


# The steps


def _extra_dice(kit: FightingKit, things: FieldStore, step: PendingStep) -> int:
    if step.kind == "hit":
        return _dice_to_hit(kit, step, things[step.miniature])
    return _dice_to_injure(kit, step, things[step.miniature]) if step.kind == "harm" else step.hit


def _pool(kit: FightingKit, things: FieldStore, step: PendingStep) -> list[Die]:
    return [D6] * (2 + (step.kind == "harm" and bool(step.data)) + abs(_extra_dice(kit, things, step)))


def _roll_in_words(results: tuple[int, ...], extra: int, total: int) -> str:
    modifier = f" ({extra:+} {'die' if abs(extra) == 1 else 'dice'})".replace("-", "−") if extra else ""
    return f"{dice_in_words(results)}{modifier} for {total}"


def _total_of(fight: Fight, step: PendingStep, results: tuple[int, ...], seat: Seat) -> tuple[int, str]:
    """Add up a roll for success, and word it. An extreme total is announced, after what the roll leads to."""
    total = kept_total(results, extra := _extra_dice(fight.kit, fight.things, step))
    if total in _EXTREMES:
        names = names_of(fight.things[step.miniature]) if step.miniature else {"me": seat, "model": ""}
        announce(fight, "extreme-roll", names)
    return total, _roll_in_words(results, extra, total) if fight.tx.for_people else ""


def _strike(fight: Fight, step: PendingStep) -> None:
    fight.push(_offering_markers(fight, step.then("hit"), fight.things[step.target]["owner"]))


def _settle_hit(fight: Fight, step: PendingStep, results: tuple[int, ...]) -> None:
    kit, attacker = fight.kit, fight.things[step.miniature]
    total, words = _total_of(fight, step, results, attacker["owner"])
    hits, critical = total >= _spec(kit).succeeds_on, _critical_dice(kit, step, attacker, total)
    fight.tell(
        step.miniature,
        "rolls {text}: {text}.",
        words,
        "a critical hit" if critical else "a hit" if hits else "a miss",
    )
    if settle_hit(fight, step, hits=hits):
        injuring = step.then("harm")._replace(harm=step.harm + critical) if critical else step.then("harm")
        fight.push(_offering_markers(fight, injuring, attacker["owner"]))
    elif not hits and (
        "risky" in weapon_of(step, attacker).keywords
        or kit.expressions.all_risky(fight.things, {"me": attacker["owner"]})
    ):
        fight.end_activation(step.miniature)


def _settle_injury(fight: Fight, step: PendingStep, results: tuple[int, ...]) -> None:
    kit, attacker, target = fight.kit, fight.things[step.miniature], fight.things[step.target]
    extra, added = _dice_to_injure(kit, step, attacker), _added_to_injury(kit, step, attacker, target)
    injury = _injury(kit, (total := kept_total(results, extra, 2 + bool(step.data))) + added)
    if fight.tx.for_people:
        words = _roll_in_words(results, extra, total) + (
            f", {added:+} makes {total + added}".replace("-", "−") if added else ""
        )
        fight.tell(
            step.target,
            "is rolled for injury: {text}{text}",
            words,
            "." if injury else ", which does nothing.",
        )
    injure(fight, step, injury)


def injure(fight: Fight, step: PendingStep, injury: Injury) -> None:
    """Apply an injury to a step's target."""
    spec, target = _spec(fight.kit), fight.things[step.target]
    if injury == Injury.REMOVED:
        if not _would_be_spared(target):
            deal_a_killing_blow(fight, step)
            return
        fight.tx.set(step.target, "spared", True)
        fight.tell(step.target, "would be removed, but survives this once.")
    if injury:
        is_knocked_down = injury >= Injury.DOWN
        markers = min(target["wound_markers"] + 1 + (is_knocked_down and target["prone"]), spec.most_markers)
        fight.tx.set(step.target, "wound_markers", markers)
        if is_knocked_down and not target["prone"]:
            set_prone(fight, step.target)
        fight.tell(
            step.target, "{text}has {text}.", "is down, and " * is_knocked_down, counted(markers, spec.marker)
        )


def set_prone(fight: Fight, miniature: PieceId) -> None:
    seat = fight.things[miniature]["owner"]
    fight.tx.set(miniature, "prone", True)
    fight.tx.set(miniature, "slowed", True)
    fight.tx.set(seat, "knocked_down", fight.things[seat]["knocked_down"] + 1)
    fight.end_activation(miniature)


def _begin_risky_roll(fight: Fight, step: PendingStep) -> None:
    fields = fight.things[step.miniature]
    if not fields["down"]:
        purpose = "hazard" if step.kind == "hazard" else "dash"
        fight.push(_offering_markers(fight, PendingStep("risky", step.miniature, purpose=purpose), None))


def _settle_risky_roll(fight: Fight, step: PendingStep, results: tuple[int, ...]) -> None:
    total, words = _total_of(fight, step, results, fight.things[step.miniature]["owner"])
    passes = total >= _spec(fight.kit).succeeds_on
    why = "in dangerous terrain" if step.purpose == "hazard" else f"to {fight.kit.manoeuvres['dash'].name}"
    fight.tell(step.miniature, "rolls {text} {text}: {text}.", words, why, "passed" if passes else "failed")
    if not passes:
        fight.end_activation(step.miniature)
        if step.purpose == "hazard":
            injuring = PendingStep("harm", step.miniature, step.miniature, purpose="hazard")
            fight.push(_offering_markers(fight, injuring, None))


def begin_check(fight: Fight, seat: Seat, number: int) -> None:
    """Push a player's roll for the table's check with this number, from 1."""
    wanted = {*map(fold, fight.rules.checks[number - 1].spec.bonus_for)}
    upright = (
        fields
        for miniature in STANDING.of(fight.things[seat])
        if not (fields := fight.things[miniature])["prone"]
    )
    bonus = any(wanted.intersection(stats_of(fields).keywords) for fields in upright)
    fight.push(PendingStep("check", NOBODY, order=number, purpose="check", hit=int(bonus), data=seat))


def _settle_check(fight: Fight, step: PendingStep, results: tuple[int, ...]) -> None:
    check, seat = fight.rules.checks[step.order - 1], step.data
    total, words = _total_of(fight, step, results, seat)
    fight.tx.say(
        "{player} rolls {text} in the {text}.", seat, words, check.spec.name, kind=LogLineKind.ROUTINE
    )
    arguments = check.arguments(fight.tx, {"me": seat}, total >= _spec(fight.kit).succeeds_on)
    fight.push(PendingStep("action", purpose="check", data=(check.spec.action, tuple(arguments.items()))))


DICE_POOL = AttackMechanic(
    {"strike": _strike, "dash": _begin_risky_roll, "hazard": _begin_risky_roll},
    {
        "hit": DiceRoll(_pool, _settle_hit),
        "harm": DiceRoll(_pool, _settle_injury),
        "risky": DiceRoll(_pool, _settle_risky_roll),
        "check": DiceRoll(_pool, _settle_check),
    },
    _chances,
)
