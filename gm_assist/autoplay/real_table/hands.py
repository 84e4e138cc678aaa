"""Keeps the bots' hands for duels, while a player flips their cards on a real table."""

from gm_assist.autoplay.phase_moves import orders_of
from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.rules.action import Command
from gm_assist.engine.run.game import Game
from gm_assist.mechanics.miniatures.store import DUEL_HAND, holds_real_cards
from gm_assist.scenario.field_store import GAME, Seat


def bots_with_hands(game: Game) -> list[Seat]:
    """List the bots that have been dealt a hand this turn, and so can cheat in a duel."""
    things = game.state.things
    bots = (seat for seat in things[GAME]["living"] if seat in game.settings.bots)
    return [seat for seat in bots if things[GAME]["turn"] and not holds_real_cards(things, seat)]


def hand_to_deal(game: Game) -> Command | None:
    """Return the command that deals this turn's hand to the next bot without one, or None if none is due.

    Hands are dealt only in a phase in which miniatures activate, and only if the game's duels use cards.
    """
    things, table = game.state.things, orders_of(game.book).table
    has_hands = table.kit and table.kit.spec.cards and things[GAME]["phase"] in table.phases
    for seat in things[GAME]["living"] if has_hands else ():
        if seat in game.settings.bots and holds_real_cards(things, seat):
            return Command(table.names["new-hand"], {ACTOR: seat})
    return None


def cheating_command(game: Game, seat: Seat, needed: int) -> Command:
    """Return the command by which a bot cheats with its lowest card worth at least `needed`.

    If the bot has no such card, the command's `card` is None.
    """
    card = next((card for card in DUEL_HAND.of(game.state.things[seat]) if card >= needed), None)
    return Command(orders_of(game.book).table.names["use-card"], {ACTOR: seat, "card": card})
