"""Resolves attacks as duels: each side flips a card and adds a figure, and may cheat with a card from its
hand.

The margin of a hit decides how many cards are flipped for damage.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from gm_assist.engine.model.dice import RandomStream
from gm_assist.engine.model.line_kinds import LogLineKind
from gm_assist.mechanics.miniatures.fighting import decks
from gm_assist.mechanics.miniatures.fighting.attacks import (
    after_armour,
    chances_of_damage,
    deal_damage,
    modifiers_of,
    settle_hit,
    shorten_move,
    weapon_of,
)
from gm_assist.mechanics.miniatures.fighting.decks import (
    BLACK_JOKER,
    RED_JOKER,
    card_in_words,
    card_taken,
    cards_in_words,
)
from gm_assist.mechanics.miniatures.fighting.steps import (
    AttackChances,
    AttackMechanic,
    Fight,
    FightOption,
    PendingStep,
)
from gm_assist.mechanics.miniatures.fighting_kit import FightingKit, stats_of
from gm_assist.mechanics.miniatures.fighting_schema import CardDuelSpec
from gm_assist.mechanics.miniatures.rules import MiniatureRules
from gm_assist.mechanics.miniatures.store import DUEL_HAND, describe_token, holds_real_cards
from gm_assist.scenario.field_store import FieldStore, GameObjectFields, Seat

_MODIFIERS_IN_WORDS = {
    -3: "triple minus",
    -2: "double minus",
    -1: "minus",
    1: "plus",
    2: "double plus",
    3: "triple plus",
}


def _spec(kit: FightingKit) -> CardDuelSpec:
    assert kit.spec.cards is not None
    return kit.spec.cards


# The rules, which both resolve a duel and give its chances


def _limited(kit: FightingKit, extra: int) -> int:
    return max(min(extra, most := _spec(kit).most_extra), -most)


def _extra_to_hit(kit: FightingKit, step: PendingStep, attacker: GameObjectFields) -> int:
    return _limited(kit, modifiers_of(kit, step, attacker).hit + step.hit)


def _figures(
    rules: MiniatureRules, step: PendingStep, attacker: GameObjectFields, target: GameObjectFields
) -> tuple[int, int]:
    """Return what the attacker and the defender add to their cards."""
    if step.purpose == "duel" and (duel := rules.orders[step.order - 1].spec.duel):
        return duel.skill, stats_of(target).will
    assert rules.kit is not None
    return weapon_of(step, attacker).skill, stats_of(target).defence + modifiers_of(
        rules.kit, step, attacker
    ).defence


def _extra_for_margin(kit: FightingKit, margin: int) -> int:
    return bisect_right(_spec(kit).margins, margin) - 2


def _extra_to_harm(kit: FightingKit, step: PendingStep, attacker: GameObjectFields) -> int:
    """Return the extra cards of a damage flip. The step's `harm` includes those for the duel's margin."""
    return _limited(kit, modifiers_of(kit, step, attacker).harm + step.harm)


def _damage_of(kit: FightingKit, step: PendingStep, attacker: GameObjectFields, card: int) -> int:
    """Return the damage that one card deals before armour, apart from any further flip for the Red Joker."""
    spec = _spec(kit)
    track = kit.engagement.slowed_by if step.purpose == "slow" else weapon_of(step, attacker).damage
    if card == BLACK_JOKER:
        return 0
    return track[bisect_right(spec.bands, card)] + (card == RED_JOKER and spec.red_joker == "plus-one")


def _flips_again(kit: FightingKit, card: int) -> bool:
    return card == RED_JOKER and _spec(kit).red_joker == "flip-again"


def _armour(kit: FightingKit, step: PendingStep, attacker: GameObjectFields, target: GameObjectFields) -> int:
    return (
        stats_of(target).armour + modifiers_of(kit, step, attacker).armour if step.purpose == "attack" else 0
    )


def chance_of_each_card(deck: tuple[int, ...], extra: int) -> dict[int, Fraction]:
    """Return the chance that each card counts, in a flip with some extra cards from a deck."""
    ways = decks.ways_to_take(deck, extra)
    total = sum(ways.values())
    return {card: Fraction(number, total) for card, number in ways.items()}


def _chance_of_each_damage(
    kit: FightingKit, step: PendingStep, attacker: GameObjectFields, deck: tuple[int, ...]
) -> Iterator[tuple[int, Fraction]]:
    for card, chance in chance_of_each_card(deck, _extra_to_harm(kit, step, attacker)).items():
        damage = _damage_of(kit, step, attacker, card)
        if _flips_again(kit, card):
            for second, its_chance in chance_of_each_card(
                tuple(one for one in deck if one != card), 0
            ).items():
                yield damage + _damage_of(kit, step, attacker, second), chance * its_chance
        else:
            yield damage, chance


def _chances(
    rules: MiniatureRules,
    things: FieldStore | None,
    step: PendingStep,
    attacker: GameObjectFields,
    target: GameObjectFields,
) -> AttackChances:
    """Work out a duel from the cards that nobody has seen. The damage flip is taken from that same deck."""
    kit = rules.kit
    assert kit is not None

    def deck_of(miniature: GameObjectFields) -> tuple[int, ...]:
        return decks.unseen_cards(kit, things, miniature["owner"]) if things else decks.WHOLE_DECK

    deck = deck_of(attacker)
    if step.purpose == "break":
        hardness, damages = (
            rules.orders[step.order - 1].spec.hardness or 0,
            _chance_of_each_damage(kit, step, attacker, deck),
        )
        return AttackChances(sum((chance for damage, chance in damages if damage >= hardness), Fraction(0)))
    (skill, resistance), wins = _figures(rules, step, attacker, target), Counter[int]()
    own, theirs = (
        decks.ways_to_take(deck, _extra_to_hit(kit, step, attacker)),
        decks.ways_to_take(deck_of(target), 0),
    )
    for card, ways in own.items():
        for their_card, their_ways in theirs.items():
            if (margin := card + skill - their_card - resistance) >= 0:
                wins[_extra_for_margin(kit, margin)] += ways * their_ways
    all_ways = sum(own.values()) * sum(theirs.values())
    hit = Fraction(wins.total(), all_ways)
    if step.purpose != "attack":
        return AttackChances(hit)
    armour = _armour(kit, step, attacker, target)
    by_margin = [
        (after_armour(damage, armour), chance * ways / all_ways)
        for extra, ways in wins.items()
        for damage, chance in _chance_of_each_damage(
            kit, step._replace(harm=step.harm + extra), attacker, deck
        )
    ]
    return chances_of_damage(hit, by_margin, target)


# The steps


@dataclass(frozen=True)
class _Flip:
    """A step that flipped cards decide: how many each player flips, and what to do with the cards."""

    counts: Callable[[FightingKit, FieldStore, PendingStep], list[tuple[Seat, int]]]
    apply: Callable[[Fight, PendingStep, tuple[int, ...]], None]

    def _by_player(self, kit: FightingKit, things: FieldStore, step: PendingStep) -> list[tuple[Seat, int]]:
        """Return the counts with one entry for a player who flips for both sides, as after a stray shot."""
        counts = self.counts(kit, things, step)
        return (
            [(counts[0][0], counts[0][1] + counts[1][1])]
            if counts[1:] and counts[0][0] == counts[1][0]
            else counts
        )

    def draw(
        self, kit: FightingKit, things: FieldStore, step: PendingStep, dice: RandomStream
    ) -> tuple[int, ...]:
        flips = self._by_player(kit, things, step)
        return tuple(
            [card for seat, count in flips for card in decks.draw_cards(kit, things, seat, count, dice)]
        )

    def fault(
        self, kit: FightingKit, things: FieldStore, step: PendingStep, results: Sequence[int]
    ) -> str | None:
        flips = self._by_player(kit, things, step)
        if len(results) != (wanted := sum(count for _, count in flips)):
            return f"This takes {wanted} card{'s' * (wanted > 1)}, not {len(results)}."
        for seat, count in flips:
            if fault := decks.drawing_fault(kit, things, seat, results[:count]):
                return fault
            results = results[count:]
        return None

    def settle(self, fight: Fight, step: PendingStep, results: tuple[int, ...]) -> None:
        cards = results
        for seat, count in self._by_player(fight.kit, fight.things, step):
            decks.discard(fight.kit, fight.tx, seat, cards[:count])
            cards = cards[count:]
        self.apply(fight, step, results)


def _flip_in_words(cards: Sequence[int], extra: int) -> str:
    if not extra:
        return cards_in_words(cards)
    taken = card_in_words(card_taken(cards, extra))
    return f"{cards_in_words(cards)} on {_MODIFIERS_IN_WORDS[extra]}, takes {taken}"


def _may_cheat(
    things: FieldStore, seat: Seat, card: int, extra: int, opposing_card: int | None = None
) -> bool:
    return (
        extra >= 0
        and card != BLACK_JOKER
        and opposing_card != RED_JOKER
        and bool(cards_to_cheat(things, seat))
    )


def cards_to_cheat(things: FieldStore, seat: Seat) -> Sequence[int]:
    """Return the cards that a player may cheat with, from low to high.

    If the player holds physical cards, which the app cannot see, every card is returned.
    """
    return range(BLACK_JOKER, RED_JOKER + 1) if holds_real_cards(things, seat) else DUEL_HAND.of(things[seat])


def _strike(fight: Fight, step: PendingStep) -> None:
    fight.push(
        step.then("harm" if step.purpose == "break" else "hit", 0 if step.purpose == "break" else None)
    )


def _cards_of_a_duel(kit: FightingKit, things: FieldStore, step: PendingStep) -> list[tuple[Seat, int]]:
    attacker = things[step.miniature]
    return [
        (attacker["owner"], 1 + abs(_extra_to_hit(kit, step, attacker))),
        (things[step.target]["owner"], 1),
    ]


def _settle_flips(fight: Fight, step: PendingStep, results: tuple[int, ...]) -> None:
    """Line up who may cheat. The `data` of a duel is both cards, and which sides have still to choose."""
    things = fight.things
    attacker, target = things[step.miniature], things[step.target]
    extra, (skill, resistance) = (
        _extra_to_hit(fight.kit, step, attacker),
        _figures(fight.rules, step, attacker, target),
    )
    card, their_card = card_taken(results[:-1], extra), results[-1]
    if fight.tx.for_people:
        own, theirs = (
            f"{_flip_in_words(results[:-1], extra)} + {skill}",
            f"{card_in_words(their_card)} + {resistance}",
        )
        words = "flips {text} = {number}, against {text} = {number}."
        fight.tell(step.miniature, words, own, card + skill, theirs, their_card + resistance)
    may = (
        _may_cheat(things, attacker["owner"], card, extra, their_card),
        _may_cheat(things, target["owner"], their_card, 0, card),
    )
    lower_first = (0, 1) if card + skill < their_card + resistance else (1, 0)
    _go_on_with_the_duel(fight, step, (card, their_card), tuple([side for side in lower_first if may[side]]))


def _go_on_with_the_duel(
    fight: Fight, step: PendingStep, cards: tuple[int, int], sides: tuple[int, ...]
) -> None:
    things = fight.things
    for place, side in enumerate(sides):
        if cards_to_cheat(things, seat := things[step.target if side else step.miniature]["owner"]):
            fight.push(step.then("cheat duel", (cards, sides[place:]), seat))
            return
    margin = _margin(fight.rules, things, step, cards)
    if fight.tx.for_people:
        how = f"by {abs(margin)}" if margin else "on a tie"
        fight.tell(step.miniature, "{text} the duel {text}.", "wins" if margin >= 0 else "loses", how)
    if settle_hit(fight, step, hits=margin >= 0):
        fight.push(step.then("harm", 0)._replace(harm=step.harm + _extra_for_margin(fight.kit, margin)))


def _margin(rules: MiniatureRules, things: FieldStore, step: PendingStep, cards: tuple[int, int]) -> int:
    skill, resistance = _figures(rules, step, things[step.miniature], things[step.target])
    return cards[0] + skill - cards[1] - resistance


def _cards_for_damage(kit: FightingKit, things: FieldStore, step: PendingStep) -> list[tuple[Seat, int]]:
    """The `data` of a damage flip is the damage that a Red Joker has dealt already, after which one card is
    flipped.
    """
    attacker = things[step.miniature]
    return [(attacker["owner"], 1 if step.data else 1 + abs(_extra_to_harm(kit, step, attacker)))]


def _settle_damage_flip(fight: Fight, step: PendingStep, results: tuple[int, ...]) -> None:
    attacker = fight.things[step.miniature]
    extra = 0 if step.data else _extra_to_harm(fight.kit, step, attacker)
    card = card_taken(results, extra)
    if fight.tx.for_people:
        fight.tell(
            step.miniature,
            "flips for {text}: {text}.",
            "distance" if step.purpose == "slow" else "damage",
            _flip_in_words(results, extra),
        )
    if not step.data and _may_cheat(fight.things, attacker["owner"], card, extra):
        fight.push(step.then("cheat damage", card, attacker["owner"]))
    else:
        _apply_damage(fight, step, card, step.data)


def _apply_damage(fight: Fight, step: PendingStep, card: int, so_far: int) -> None:
    kit, attacker, target = fight.kit, fight.things[step.miniature], fight.things[step.target]
    damage = so_far + _damage_of(kit, step, attacker, card)
    if _flips_again(kit, card) and damage and not so_far:
        fight.push(step.then("harm", damage))
    elif step.purpose == "slow":
        shorten_move(fight, step.target, damage)
    elif step.purpose == "break":
        hardness = fight.rules.orders[step.order - 1].spec.hardness or 0
        fight.tell(step.miniature, "deals {number} damage, and needs {number}.", damage, hardness)
        fight.push(step.then("success" if damage >= hardness else "failure"))
    else:
        deal_damage(fight, step, after_armour(damage, _armour(kit, step, attacker, target)))


# Cheating


def _with_card(step: PendingStep, card: int | None) -> tuple[int, int]:
    """Return both cards of a duel, after the side that is choosing has cheated with a card or with None."""
    (own, theirs), sides = step.data
    return (own, theirs) if card is None else (own, card) if sides[0] else (card, theirs)


def result_of_cheating(rules: MiniatureRules, things: FieldStore, step: PendingStep, card: int | None) -> int:
    """Return how well the attack would stand with a card from the hand, or with None. Higher is better for
    it.

    For a duel it is 0 for a miss, and more for each better damage flip. For a damage flip it is the damage.
    """
    kit, attacker, target = rules.kit, things[step.miniature], things[step.target]
    assert kit is not None
    if step.kind == "cheat duel":
        margin = _margin(rules, things, step, _with_card(step, card))
        if margin < 0 or step.purpose in ("duel", "stop"):
            return int(margin >= 0)
        return 4 + _limited(
            kit, modifiers_of(kit, step, attacker).harm + step.harm + _extra_for_margin(kit, margin)
        )
    card = step.data if card is None else card
    damage = _damage_of(kit, step, attacker, card) + _flips_again(kit, card)
    if step.purpose == "break":
        return int(damage >= (rules.orders[step.order - 1].spec.hardness or 0))
    return (
        damage
        if step.purpose == "slow"
        else min(after_armour(damage, _armour(kit, step, attacker, target)), int(target["health"]))
    )


def is_the_defenders_choice(step: PendingStep) -> bool:
    return step.kind == "cheat duel" and step.data[1][0] == 1


def cheating_options(rules: MiniatureRules, things: FieldStore, step: PendingStep) -> list[FightOption]:
    """List a player's ways to cheat the pending flip, beginning with none. A card that cannot matter is
    left out.

    A card that changes nothing by itself still matters if it raises a total that the other side has yet to
    answer.
    """
    kit = rules.kit
    assert kit is not None and step.chooser is not None
    now, is_duel = result_of_cheating(rules, things, step, None), step.kind == "cheat duel"

    may_want_to_lose = step.purpose == "attack" and kit.expressions.may_want_to_lose(
        things, {"me": step.chooser}
    )

    def words(card: int | None) -> str:
        result = result_of_cheating(rules, things, step, card)
        if not is_duel:
            return {"break": ("too weak", "it is damaged")[min(result, 1)], "slow": f'{result}" lost'}.get(
                step.purpose, f"{result} damage"
            )
        margin = _margin(rules, things, step, _with_card(step, card))
        verb = "win" if (margin >= 0) != is_the_defenders_choice(step) else "lose"
        flipped_for = "distance" if step.purpose == "slow" else "damage"
        flip = f", {flipped_for} on {_MODIFIERS_IN_WORDS.get(result - 4, 'a straight flip')}"
        return (f"{verb} by {abs(margin)}" if margin else f"{verb} on a tie") + (
            flip if result and step.purpose in ("attack", "slow") else ""
        )

    options = [FightOption("cheat", {"me": step.chooser, "card": None}, f"Keep the flip: {words(None)}")]
    cards, sides = step.data if is_duel else ([], [])
    for card in sorted(set(cards_to_cheat(things, step.chooser)), reverse=True):
        result = result_of_cheating(rules, things, step, card)
        may_be_answered = len(sides) > 1 and card > cards[sides[0]]
        is_better = result < now if is_the_defenders_choice(step) else result > now
        is_a_throw = result != now and is_the_defenders_choice(step) and may_want_to_lose
        if is_better or is_a_throw or (may_be_answered and bool(result) != is_the_defenders_choice(step)):
            options.append(
                FightOption(
                    "cheat", {"me": step.chooser, "card": card}, f"{card_in_words(card)}: {words(card)}"
                )
            )
    return options


def cheat(fight: Fight, step: PendingStep, card: int | None) -> None:
    """Replace the pending flip with a card from the hand, or with None keep it, and go on with the attack."""
    assert step.chooser is not None
    if card is not None:
        if not holds_real_cards(fight.things, step.chooser):
            decks.play_from_hand(fight.kit, fight.tx, step.chooser, [card])
        if fight.tx.for_people:
            who = describe_token(
                fight.things[step.target if is_the_defenders_choice(step) else step.miniature]
            )
            fight.tx.say("{phrase} cheats with {text}.", who, card_in_words(card), kind=LogLineKind.ROUTINE)
    if step.kind == "cheat duel":
        _go_on_with_the_duel(fight, step, _with_card(step, card), step.data[1][1:])
    else:
        _apply_damage(fight, step, step.data if card is None else card, 0)


CARD_DUELS = AttackMechanic(
    {"strike": _strike},
    {"hit": _Flip(_cards_of_a_duel, _settle_flips), "harm": _Flip(_cards_for_damage, _settle_damage_flip)},
    _chances,
)
