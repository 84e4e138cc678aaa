"""Decides how an attempt or an order turns out: by rolling it, by measuring it, or by asking a person.

A cursor is given one resolver. A simulation's always answers. A live game swaps its resolver when people
start or stop watching the bots, or tell them to finish the phase.
"""

from abc import ABC, abstractmethod

from gm_assist.autoplay.choices import BotDecisionContext
from gm_assist.autoplay.order_results import DeclaredOrder, OrderResult


class BotAttemptResolver(ABC):
    """The base class of the objects that decide whether a bot's attempt or a miniature's order succeeds."""

    rolls_compulsory_moves = True
    """True if the app rolls the `must` moves of a go. Otherwise they are left to the dice on a real table."""
    waits_for_people = True
    """True if play stops for people's miniatures and reaction cards. Otherwise they hold and play no card."""
    asks_about_orders = False
    """True if bots give order lists, which a person carries out on a real table and then reports on."""

    @abstractmethod
    def resolve_attempt(self, situation: BotDecisionContext, chance: float) -> bool | None:
        """Say whether an attempt with this probability succeeds, or return None to wait for a person."""

    @abstractmethod
    def resolve_order(self, situation: BotDecisionContext, declared: DeclaredOrder) -> OrderResult | None:
        """Return how an order goes, or None to wait for a person."""


class MeasureAndRollResolver(BotAttemptResolver):
    """Resolves an attempt by rolling, and an order by measuring its range on the map and then rolling."""

    def resolve_attempt(self, situation: BotDecisionContext, chance: float) -> bool:
        return situation.random() < chance

    def resolve_order(self, situation: BotDecisionContext, declared: DeclaredOrder) -> OrderResult:
        things = situation.game.state.things
        if declared.falls_short(things):
            return "short"
        if not (finder := declared.order.finder).spec.odds:
            return "done"
        if finder.table.is_fought(finder.rule, things):
            return "roll"
        chance = declared.chance(things, situation.odds, situation.rules.usual_odds)
        return "done" if situation.random() < chance else "failed"


class UnattendedAttemptResolver(MeasureAndRollResolver):
    """Measures and rolls everything and waits for no person, so that the bots can finish a phase at once."""

    waits_for_people = False


class AskAPersonResolver(BotAttemptResolver):
    """Leaves every attempt and order open, until a person says how it went on the real table."""

    asks_about_orders = True

    def __init__(self, *, rolls_compulsory_moves: bool = False) -> None:
        self.rolls_compulsory_moves = rolls_compulsory_moves

    def resolve_attempt(self, situation: BotDecisionContext, chance: float) -> None:
        return None

    def resolve_order(self, situation: BotDecisionContext, declared: DeclaredOrder) -> None:
        return None


AUTOMATIC = MeasureAndRollResolver()
"""The resolver of a game that the app settles by itself, with or without a table."""
