"""Words the choice that a fight is waiting for, as a question for a person at the laptop or on a phone."""

from collections.abc import Sequence
from typing import NamedTuple

from gm_assist.autoplay.fights import fight_options
from gm_assist.autoplay.order_results import PlayedReactionCard
from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.arguments.questions import FormAnswerOption, FormQuestion
from gm_assist.engine.rules.action import Command
from gm_assist.engine.run.game import Game
from gm_assist.mechanics.miniatures.fighting.attacks import scaled_by_a_card
from gm_assist.mechanics.miniatures.fighting.card_duels import is_the_defenders_choice
from gm_assist.mechanics.miniatures.fighting.decks import card_in_words
from gm_assist.mechanics.miniatures.fighting.dice_pool import chance_after_spending
from gm_assist.mechanics.miniatures.fighting.steps import FightOption, PendingStep, next_step
from gm_assist.mechanics.miniatures.rules import MiniatureRules
from gm_assist.mechanics.miniatures.store import DUEL_HAND, holds_real_cards
from gm_assist.scenario.field_store import FieldStore, PieceId, Seat
from gm_assist.text import counted

_OUTCOMES = {"harm": "kill", "hit": "hit", "one roll": "kill"}
"""What a roll of each kind does if it succeeds. Any other kind is passed."""


class FightQuestion(NamedTuple):
    """A choice that a fight is waiting for. Its answers and `hand` are secret, and the rest is public."""

    seat: Seat
    step: PendingStep
    situation: str
    """What is going on, such as "Scout (B1) attacks Sage (A1)."."""
    prompt: str
    """What the player may do, such as "Ann may cheat the damage flip of 4."."""
    answers: Sequence[tuple[str, Command]]
    """The words and the command of each answer. The first changes nothing."""
    hand: tuple[int, ...] | None
    """The hand that the player chooses from, or None if the choice involves no secret."""
    is_from_a_real_hand: bool = False
    """True if the player would cheat from a hand of physical cards, which the app cannot see.

    Every card of the deck is then accepted as an answer.
    """

    @property
    def action(self) -> str:
        """The name of the action that answers the question."""
        return self.answers[0][1].action

    def any_discards(self) -> FormQuestion | None:
        """Return the question that lets the player mark any cards to discard, if this is a discard."""
        if self.step.kind != "refill" or not self.hand:
            return None
        cards = tuple(FormAnswerOption(place, card_in_words(card)) for place, card in enumerate(self.hand))
        return FormQuestion("Which cards do you discard?", "several", cards, optional=True, lettered=True)

    def discarding(self, places: Sequence[int]) -> Command:
        """Return the command that discards the cards at these places in the hand."""
        cards = tuple(card for place, card in enumerate(self.hand or ()) if place in places)
        return Command(self.action, {ACTOR: self.seat, "cards": cards})


def fight_question(game: Game, seat: Seat | None = None) -> FightQuestion | None:
    """Return the choice that a fight awaits from this player, or from any player, or else None."""
    things, table = game.state.things, game.book.registry.find(MiniatureRules)
    step = next_step(things)
    if not (table and table.kit and step and step.chooser) or seat not in (None, step.chooser):
        return None
    answers = [
        (_with_chance(table, things, step, option), Command(table.names[option.command], option.args))
        for option in fight_options(table, things, step)
    ]
    is_real = step.kind.startswith("cheat") and holds_real_cards(things, step.chooser)
    hand = DUEL_HAND.of(things[step.chooser]) if table.kit.spec.cards and not is_real else None
    situation = "" if step.kind == "refill" else f"{roll_in_words(table, things, step)}."
    prompt = f"{things[step.chooser]['name']} may {_what_is_open(table, things, step)}."
    return FightQuestion(step.chooser, step, situation, prompt, answers, hand, is_real)


def roll_in_words(table: MiniatureRules, things: FieldStore, step: PendingStep) -> str:
    """Say which roll or flip a pending step is, as in "Scout (B1) rolls to hit Sage (A1)"."""
    assert table.kit is not None
    if step.kind == "check":
        return f"{things[step.data]['name']} rolls for the {table.checks[step.order - 1].spec.name}"
    who = _named(things, step.miniature)
    if step.purpose == "hazard":
        return f"{who} rolls {'for injury ' * (step.kind == 'harm')}in dangerous terrain"
    if step.kind == "risky":
        return f"{who} rolls to {table.kit.manoeuvres['dash'].name}"
    target = _named(things, step.target)
    if step.purpose in ("duel", "break"):
        return f"{who} against {target}: {table.orders[step.order - 1].label}"
    if step.purpose in ("slow", "stop"):
        return f"{who} tries to {step.purpose} {target}"
    if step.kind in ("hit", "harm") and not table.kit.spec.cards:
        return f"{who} rolls to {'hit' if step.kind == 'hit' else 'injure'} {target}"
    return f"{who} attacks {target}"


def chance_with_a_card(
    table: MiniatureRules, things: FieldStore, step: PendingStep, card: PlayedReactionCard
) -> str:
    """Word a pending roll's chance without and with a card, as in "hit 58% → 81%".

    The result is "" for a card that does something other than change the chance.
    """
    change = {name: value for command in card.then for name, value in command.args.items()}
    if step.kind == "one roll" and change.get("percent"):
        share = (100 - things[step.target]["tough"]) / 100
        before, after = step.data / 100 * share, scaled_by_a_card(step.data, change["percent"]) / 100 * share
    elif (kit := table.kit) and kit.spec.dice_pool and (dice := change.get("dice")) and not change["does"]:
        is_to_injure = step.kind == "harm"
        altered = step._replace(harm=step.harm + dice) if is_to_injure else step._replace(hit=step.hit + dice)
        has_a_third_die = is_to_injure and bool(step.data)
        before = float(chance_after_spending(kit, things, step, 0, has_a_third_die))
        after = float(chance_after_spending(kit, things, altered, 0, has_a_third_die))
    else:
        return ""
    return f"{_OUTCOMES.get(step.kind, 'pass')} {before:.0%} → {after:.0%}"


def _named(things: FieldStore, token: PieceId) -> str:
    return f"{things[token]['name']} ({things[token]['label']})"


def _what_is_open(table: MiniatureRules, things: FieldStore, step: PendingStep) -> str:
    assert table.kit is not None
    if pool := table.kit.spec.dice_pool:
        bearer = things[step.target if step.kind == "harm" else step.miniature]
        return f"spend {bearer['label']}'s {counted(bearer['wound_markers'], pool.marker)}"
    if step.kind == "refill":
        return "discard, before drawing a full hand"
    if step.kind == "cheat damage":
        return f"cheat the damage flip of {card_in_words(step.data)}"
    cards, sides = step.data
    own, other = map(card_in_words, cards[::-1] if is_the_defenders_choice(step) else cards)
    reply = ". The other side may cheat next" if len(sides) > 1 else ""
    return f"cheat their card, {own}. The enemy's card is {other}{reply}"


def _with_chance(table: MiniatureRules, things: FieldStore, step: PendingStep, option: FightOption) -> str:
    """Return an answer's words, and for wound markers the chance that the roll then has."""
    if option.command != "spend" or table.kit is None:
        return option.words
    chance = chance_after_spending(table.kit, things, step, option.args["markers"], option.args["third"])
    return f"{option.words}, {_OUTCOMES.get(step.kind, 'pass')} {float(chance):.0%}"
