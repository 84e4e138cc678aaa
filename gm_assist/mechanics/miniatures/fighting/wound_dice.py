"""Resolves attacks with two dice plus a skill against a defence. A wounded miniature rolls worse dice."""

from collections.abc import Sequence
from fractions import Fraction

from gm_assist.mechanics.miniatures.fighting.attacks import (
    after_armour,
    chances_of_damage,
    deal_damage,
    modifiers_of,
    settle_hit,
    weapon_of,
)
from gm_assist.mechanics.miniatures.fighting.dice_totals import (
    chance_of_at_least,
    chance_of_each_total,
    kept_total,
)
from gm_assist.mechanics.miniatures.fighting.motion import push_free_attacks
from gm_assist.mechanics.miniatures.fighting.steps import (
    D6,
    AttackChances,
    AttackMechanic,
    DiceRoll,
    Die,
    Fight,
    PendingStep,
    dice_in_words,
)
from gm_assist.mechanics.miniatures.fighting_kit import FightingKit, stats_of
from gm_assist.mechanics.miniatures.rules import MiniatureRules
from gm_assist.scenario.field_store import FieldStore, GameObjectFields

_DAMAGE_DIE: Die = (1, 2, 3)
"""Picks the low, the middle or the high damage of a weapon."""


def die_of(kit: FightingKit, miniature: GameObjectFields) -> tuple[str, tuple[int, ...]]:
    """Return the name and the faces of the die that a miniature rolls, which its first unmarked box
    decides.
    """
    assert kit.spec.wound_dice is not None
    dice, stats = [*kit.spec.wound_dice.dice.items()], stats_of(miniature)
    marked = stats.health - miniature["health"]
    if sum(stats.boxes) == stats.health:
        place = sum(marked >= sum(stats.boxes[: group + 1]) for group in range(len(stats.boxes)))
    else:
        place = marked * len(dice) // stats.health
    name, faces = dice[min(place, len(dice) - 1)]
    return name, tuple(faces)


def _extra_dice(kit: FightingKit, step: PendingStep, attacker: GameObjectFields) -> int:
    return modifiers_of(kit, step, attacker).hit + step.hit


def _total_to_hit(
    kit: FightingKit, step: PendingStep, attacker: GameObjectFields, target: GameObjectFields
) -> int:
    """Return the least that the dice must come to for a hit."""
    return (
        stats_of(target).defence + modifiers_of(kit, step, attacker).defence - weapon_of(step, attacker).skill
    )


def _cover_saves_on(kit: FightingKit, step: PendingStep, attacker: GameObjectFields) -> int | None:
    """Return the total at which cover cancels this attack, or None if it cannot."""
    is_covered = "cover" in step.circumstances and weapon_of(step, attacker).ranged
    return kit.spec.wound_dice.cover_saves_on if is_covered and kit.spec.wound_dice else None


def _damage(
    kit: FightingKit, step: PendingStep, attacker: GameObjectFields, target: GameObjectFields, face: int
) -> int:
    armour = stats_of(target).armour + modifiers_of(kit, step, attacker).armour
    return after_armour(weapon_of(step, attacker).damage[face - 1], armour)


def _chances(
    rules: MiniatureRules,
    things: FieldStore | None,
    step: PendingStep,
    attacker: GameObjectFields,
    target: GameObjectFields,
) -> AttackChances:
    kit = rules.kit
    assert kit is not None
    hit = chance_of_at_least(
        _total_to_hit(kit, step, attacker, target), die_of(kit, attacker)[1], _extra_dice(kit, step, attacker)
    )
    if saves_on := _cover_saves_on(kit, step, attacker):
        hit *= 1 - chance_of_at_least(saves_on, tuple(D6))
    damages = [(_damage(kit, step, attacker, target, face), hit / len(_DAMAGE_DIE)) for face in _DAMAGE_DIE]
    return chances_of_damage(hit, damages, target)


def chance_to_break_away(kit: FightingKit, leaver: GameObjectFields, enemy: GameObjectFields) -> Fraction:
    """Return the chance that a miniature wins the opposed roll for leaving melee. A tie is not a win."""
    lead, faces = stats_of(leaver).reflexes - stats_of(enemy).reflexes, die_of(kit, leaver)[1]
    totals = chance_of_each_total(die_of(kit, enemy)[1], 0).items()
    return sum(
        (chance * chance_of_at_least(total - lead + 1, faces) for total, chance in totals), Fraction(0)
    )


def _dice_to_hit(kit: FightingKit, things: FieldStore, step: PendingStep) -> list[Die]:
    attacker = things[step.miniature]
    return [die_of(kit, attacker)[1]] * (2 + abs(_extra_dice(kit, step, attacker)))


def _settle_hit(fight: Fight, step: PendingStep, results: tuple[int, ...]) -> None:
    kit, attacker, target = fight.kit, fight.things[step.miniature], fight.things[step.target]
    total, needed = (
        kept_total(results, _extra_dice(kit, step, attacker)),
        _total_to_hit(kit, step, attacker, target),
    )
    if fight.tx.for_people:
        skill = weapon_of(step, attacker).skill
        colour, _ = die_of(kit, attacker)
        words = f"{dice_in_words(results)} on {colour} dice, {total} + {skill} against {needed + skill}"
        fight.tell(step.miniature, "rolls {text}: {text}.", words, "a hit" if total >= needed else "a miss")
    if settle_hit(fight, step, hits=total >= needed):
        fight.push(step.then("cover" if _cover_saves_on(kit, step, attacker) else "harm"))


def _settle_cover(fight: Fight, step: PendingStep, results: tuple[int, ...]) -> None:
    is_saved = sum(results) >= (_cover_saves_on(fight.kit, step, fight.things[step.miniature]) or 0)
    words = "the shot is cancelled" if is_saved else "it is no help"
    fight.tell(step.target, "rolls {text} for its cover: {text}.", dice_in_words(results), words)
    if not is_saved:
        fight.push(step.then("harm"))


def _settle_damage(fight: Fight, step: PendingStep, results: tuple[int, ...]) -> None:
    attacker, target = fight.things[step.miniature], fight.things[step.target]
    fight.tell(step.miniature, "rolls {text} damage.", ("low", "middle", "high")[results[0] - 1])
    deal_damage(fight, step, _damage(fight.kit, step, attacker, target, results[0]))


def _dice_to_break_away(kit: FightingKit, things: FieldStore, step: PendingStep) -> Sequence[Die]:
    return [die_of(kit, things[step.miniature])[1]] * 2 + [die_of(kit, things[step.target])[1]] * 2


def _settle_breaking_away(fight: Fight, step: PendingStep, results: tuple[int, ...]) -> None:
    own = sum(results[:2]) + stats_of(fight.things[step.miniature]).reflexes
    theirs = sum(results[2:]) + stats_of(fight.things[step.target]).reflexes
    words = f"{dice_in_words(results[:2])} for {own} against {dice_in_words(results[2:])} for {theirs}"
    fight.tell(
        step.miniature, "rolls {text} to get away: {text}.", words, "it does" if own > theirs else "too slow"
    )
    if own <= theirs:
        push_free_attacks(fight, step.miniature)


WOUND_DICE = AttackMechanic(
    {"strike": lambda fight, step: fight.push(step.then("hit"))},
    {
        "hit": DiceRoll(_dice_to_hit, _settle_hit),
        "cover": DiceRoll(lambda kit, things, step: [D6, D6], _settle_cover),
        "harm": DiceRoll(lambda kit, things, step: [_DAMAGE_DIE], _settle_damage),
        "break away": DiceRoll(_dice_to_break_away, _settle_breaking_away),
    },
    _chances,
)
