"""The steps of an attack that every game shares: its circumstances, a stray shot, damage and a kill.

A miniature that has `odds` attacks here too, with one roll in place of its kit's dice or cards.
"""

from collections.abc import Sequence
from fractions import Fraction

from gm_assist.mechanics.battlefield.geometry import Point
from gm_assist.mechanics.miniatures.fighting.steps import (
    BY_A_CARD,
    D6,
    NOBODY,
    AttackChances,
    AutomaticStep,
    DiceRoll,
    Die,
    Fight,
    PendingStep,
    Roll,
    damage_in_words,
)
from gm_assist.mechanics.miniatures.fighting_kit import FightingKit, Modifiers, stats_of
from gm_assist.mechanics.miniatures.profiles import Weapon
from gm_assist.mechanics.miniatures.rules import MiniatureRules
from gm_assist.mechanics.miniatures.sight import can_see, engagers, gap_between, shelter_of
from gm_assist.mechanics.miniatures.store import ATTACK_MODIFIER, GRUDGES, describe_token
from gm_assist.scenario.field_store import GAME, Args, FieldStore, GameObjectFields, PieceId

BEST_CHANCE_WITH_CARDS = 95
"""The highest percentage to which cards can raise the chance of an attack that is one roll."""
FREE_ATTACK = "free"
"""The `data` of an attack that is made outside the attacker's own activation."""
_VERBS = {"duel": "challenges", "slow": "tries to hold back", "stop": "tries to stop"}
_NO_MODIFIERS = Modifiers()
_D100: Die = range(1, 101)
_CIRCUMSTANCES_IN_WORDS = {
    "cover": "in cover",
    "concealed": "concealed",
    "long-range": "at long range",
    "into-melee": "into a melee",
    "charge": "charging",
    "focus": "focused",
    "frightening": "frightened",
    "second-weapon": "with its second weapon",
    "attacker-down": "from the ground",
    "target-down": "while it is down",
}


def weapon_of(step: PendingStep, attacker: GameObjectFields) -> Weapon:
    return stats_of(attacker).weapons[step.weapon]


def modifiers_of(kit: FightingKit, step: PendingStep, attacker: GameObjectFields) -> Modifiers:
    """Return what the circumstances of a step come to. An order's duel counts as ranged."""
    return kit.modifiers(step.circumstances, step.purpose == "duel" or weapon_of(step, attacker).ranged)


def attacks_of_one_action(
    kit: FightingKit, attacker: GameObjectFields, first: PendingStep
) -> list[PendingStep]:
    """Return all the attacks that one action makes: several with some weapons, and one with a second
    weapon.
    """
    if first.purpose != "attack" or attacker["odds"] is not None:
        return [first]
    weapons = stats_of(attacker).weapons
    weapon = weapons[first.weapon]
    attacks = [first] * weapon.attacks
    if not weapon.ranged and kit.modifiers(("second-weapon",), False).hit:
        others = [place for place, other in enumerate(weapons) if not other.ranged and place != first.weapon]
        attacks += [first._replace(weapon=place, circumstances=("second-weapon",)) for place in others[:1]]
    return attacks


def with_circumstances(
    rules: MiniatureRules, things: FieldStore, step: PendingStep, at: Point | None = None
) -> PendingStep:
    """Return the `strike` that an attack comes to as the game stands, with the attacker at `at` if given.

    Beside real miniatures nothing is measured, since the step has the circumstances that a player reported.
    """
    kit, attacker, target = rules.kit, things[step.miniature], things[step.target]
    assert kit is not None
    found, hit, at = [*step.circumstances], step.hit, at or attacker["at"]
    is_measured = rules.kit_in(things) is not None
    if attacker["focus"]:
        found.append("focus")
    if step.purpose == "duel":
        if is_measured and things[GAME]["phase"] in rules.phases:  # outside them, range and sight are ignored
            found += {"concealed"}.intersection(shelter_of(kit, rules.ground(things), attacker, at, target))
    elif step.purpose != "break":
        weapon = weapon_of(step, attacker)
        if is_measured and (weapon.ranged or kit.modifiers(("cover",), False) != _NO_MODIFIERS):
            found += shelter_of(kit, rules.ground(things), attacker, at, target)
        if weapon.ranged:
            if is_measured and gap_between(attacker, target, at) > weapon.range / 2:
                found.append("long-range")
            if crowd := engagers(rules, things, step.target):
                found += ["into-melee", *["each-engager"] * len(crowd)]
        elif "frightening" in stats_of(target).keywords and "frightening" not in stats_of(attacker).keywords:
            found.append("frightening")
        if attacker["prone"] and step.data == FREE_ATTACK:  # in its own activation, it gets up first
            found.append("attacker-down")
        if target["prone"]:
            found.append("target-down")
        if dice := grudge_dice(things, step):
            hit, found = hit + dice, [*found, BY_A_CARD]
    return step._replace(kind="strike", circumstances=tuple(found), hit=hit, chooser=None, data=None)


def grudge_dice(things: FieldStore, step: PendingStep) -> int:
    """Return the dice that a card has given the attacker's side against this target, for this turn."""
    grudges = GRUDGES.of(things[things[step.miniature]["owner"]])
    return (
        sum([dice for turn, enemy, dice in grudges if enemy == step.target and turn == things[GAME]["turn"]])
        if grudges
        else 0
    )


def stray_targets(rules: MiniatureRules, things: FieldStore, step: PendingStep) -> list[PieceId]:
    """Return whom a shot into a melee goes to, for each face of a die, or nothing if it cannot stray."""
    kit, attacker = rules.kit, things[step.miniature]
    assert kit is not None
    if not (kit.spec.stray_shots and step.purpose == "attack" and weapon_of(step, attacker).ranged):
        return []
    crowd = [other for other in engagers(rules, things, step.target) if other != step.miniature]
    if kit.spec.stray_shots == "anyone":
        return crowd and [*crowd, step.target]
    if not (friends := [other for other in crowd if things[other]["owner"] == attacker["owner"]]):
        return []
    reach = weapon_of(step, attacker).range
    exposed = (
        friend
        for friend in friends
        if gap_between(attacker, things[friend]) <= reach and can_see(rules, things, step.miniature, friend)
    )
    return [next(exposed, NOBODY)] * (len(D6) // 2) + [step.target] * (len(D6) // 2)


def _begin_attack(fight: Fight, step: PendingStep) -> None:
    things = fight.things
    if things[step.miniature]["down"] or things[step.target].get("down"):
        return
    if targets := stray_targets(fight.rules, things, step):
        fight.push(step.then("stray", tuple(targets)))
    else:
        strike(fight, step)


def _settle_stray_shot(fight: Fight, step: PendingStep, results: tuple[int, ...]) -> None:
    target = step.data[results[0] - 1]
    if target == NOBODY:
        fight.tell(step.miniature, "shoots into a melee and rolls {number}: the shot is wasted.", results[0])
        return
    words = "the shot goes where it was aimed" if target == step.target else "the shot strays"
    fight.tell(step.miniature, "shoots into a melee and rolls {number}: {text}.", results[0], words)
    strike(fight, step._replace(target=target, data=None))


def strike(fight: Fight, step: PendingStep) -> None:
    """Begin an attack whose target is settled: note its circumstances, and push its first roll."""
    attacker, step = fight.things[step.miniature], with_circumstances(fight.rules, fight.things, step)
    if "focus" in step.circumstances:
        fight.tx.set(step.miniature, "focus", attacker["focus"] - 1)
    if fight.tx.for_people:
        means = (
            fight.rules.orders[step.order - 1].label
            if step.purpose == "duel"
            else weapon_of(step, attacker).name
        )
        words = ", ".join([means, *circumstances_in_words(fight.kit, step, attacker)])
        verb, target = _VERBS.get(step.purpose, "attacks"), fight.things[step.target]
        fight.tell(step.miniature, "{text} {phrase}: {text}.", verb, describe_token(target), words)
    if step.purpose == "attack" and attacker["odds"] is not None:
        fight.push(step.then("one roll", one_roll_percent(fight.things, attacker, fight.things[step.target])))
    else:
        fight.push(step)


def circumstances_in_words(kit: FightingKit, step: PendingStep, attacker: GameObjectFields) -> list[str]:
    """Word the circumstances that make a difference to an attack."""
    if attacker["odds"] is not None and step.purpose == "attack":
        return []
    return [
        words
        for name, words in _CIRCUMSTANCES_IN_WORDS.items()
        if name in step.circumstances
        and (
            modifiers_of(kit, step._replace(circumstances=(name,)), attacker) != _NO_MODIFIERS
            or (name == "cover" and kit.spec.wound_dice and weapon_of(step, attacker).ranged)
        )
    ]


def one_roll_percent(things: FieldStore | None, attacker: GameObjectFields, target: GameObjectFields) -> int:
    """Return the percent of a miniature's one-roll attacks that would kill a target, before its `tough`."""
    percent: int = attacker["odds"]
    edge = things and ATTACK_MODIFIER.of(things[attacker["owner"]])
    return (
        scaled_by_a_card(percent, edge[2])
        if things and edge and edge[:2] == (things[GAME]["turn"], target["owner"])
        else percent
    )


def scaled_by_a_card(percent: int, factor: int) -> int:
    return min(round(percent * factor / 100), max(percent, BEST_CHANCE_WITH_CARDS))


def one_roll_chances(
    things: FieldStore | None, attacker: GameObjectFields, target: GameObjectFields
) -> AttackChances:
    chance = Fraction(one_roll_percent(things, attacker, target), len(_D100))
    return AttackChances(chance, chance, chance, chance * target["health"])


def _settle_one_roll(fight: Fight, step: PendingStep, results: tuple[int, ...]) -> None:
    kills = results[0] <= step.data
    fight.tell(
        step.miniature,
        "rolls {number} against {number}%: {text}.",
        results[0],
        step.data,
        "a hit" if kills else "a miss",
    )
    if kills:
        deal_a_killing_blow(fight, step)


def settle_hit(fight: Fight, step: PendingStep, *, hits: bool) -> bool:
    """Apply a hit or a miss that needs no roll for harm. Return True if a roll for harm has to follow."""
    if step.purpose == "duel":
        healing = [step.then("heal")] if hits and fight.rules.orders[step.order - 1].heals else []
        fight.push(step.then("success" if hits else "failure"), *healing)
        return False
    if hits and step.purpose == "stop":
        fight.tell(step.target, "is stopped from leaving.")
        fight.steps[:] = [other for other in fight.steps if other.kind != "move" and other.purpose != "stop"]
        return False
    return hits


def shorten_move(fight: Fight, miniature: PieceId, inches: int) -> None:
    """Take some inches off the move that a retreating miniature is about to make."""
    fight.tell(miniature, 'loses {number}" of its move.', inches)
    for place, step in enumerate(fight.steps):
        if step.kind == "move" and step.miniature == miniature:
            manoeuvre, points, allowed, ap = step.data
            fight.steps[place] = step._replace(data=(manoeuvre, points, allowed - inches, ap))


def after_armour(damage: int, armour: int) -> int:
    """Return the damage that gets through armour, which never stops all of it."""
    return damage and max(damage - armour, 1)


def deal_damage(fight: Fight, step: PendingStep, damage: int) -> None:
    """Take damage off the health of a step's target, which may kill it."""
    health = fight.things[step.target]["health"]
    if damage >= health:
        fight.tell(step.target, "takes {number} damage.", damage)
        deal_a_killing_blow(fight, step)
    elif damage:
        fight.tx.set(step.target, "health", health - damage)
        fight.tell(step.target, "{text}", damage_in_words(damage, health - damage))


def deal_a_killing_blow(fight: Fight, step: PendingStep) -> None:
    """Kill a step's target, unless it has `tough` and makes its save."""
    fight.push(step.then("save" if fight.things[step.target]["tough"] else "kill"))


def after_its_save(chance: Fraction, target: GameObjectFields) -> Fraction:
    """Return the chance of a kill, given the chance of a killing blow on a target that may have `tough`."""
    return chance * Fraction(100 - target.get("tough", 0), 100)


def _settle_save(fight: Fight, step: PendingStep, results: tuple[int, ...]) -> None:
    tough = fight.things[step.target]["tough"]
    words = "it survives" if results[0] <= tough else "no save"
    fight.tell(
        step.target, "rolls {number} against its {number}% to survive: {text}.", results[0], tough, words
    )
    if results[0] > tough:
        fight.push(step.then("kill"))


def chances_of_damage(
    hit: Fraction, damages: Sequence[tuple[int, Fraction]], target: GameObjectFields
) -> AttackChances:
    """Sum up an attack, given its chance to hit and the chance of each amount of damage."""
    harm = sum((chance for damage, chance in damages if damage), Fraction(0))
    kill = sum((chance for damage, chance in damages if damage >= target["health"]), Fraction(0))
    return AttackChances(hit, harm, kill, sum((damage * chance for damage, chance in damages), Fraction(0)))


def announce(fight: Fight, happening: str, names: Args, number: int | None = None) -> None:
    """Push the scenario's action for each of its events that something in the fight sets off."""
    for place, event in enumerate(fight.rules.events):
        if event.spec.on == happening and number in (None, place) and event.applies(fight.things, names):
            arguments = tuple(event.arguments(fight.tx, names, True).items())
            fight.push(PendingStep("action", data=(event.spec.action, arguments)))


def names_of(miniature: GameObjectFields) -> Args:
    """Return what every event's expressions can read of the miniature that sets it off."""
    return {"me": miniature["owner"], "model": miniature["name"]}


def _faces(kit: FightingKit, things: FieldStore, step: PendingStep) -> list[Die]:
    return [range(1, len(step.data) + 1) if step.kind == "stray" else _D100]


AUTOMATIC: dict[str, AutomaticStep] = {"attack": _begin_attack}
ROLLS: dict[str, Roll] = {
    "stray": DiceRoll(_faces, _settle_stray_shot),
    "one roll": DiceRoll(_faces, _settle_one_roll),
    "save": DiceRoll(_faces, _settle_save),
}
