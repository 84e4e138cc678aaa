"""Keeps the bots' hands for duels, while a player flips their cards on a real table."""

from gm_assist.autoplay.phase_moves import orders_of
from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.rules.action import Command
from gm_assist.engine.run.game import Game
from gm_assist.mechanics.miniatures.store import DUEL_HAND, holds_real_cards
from gm_assist.scenario.field_store import GAME, Seat


def bots_with_hands(game: Game) -> list[Seat]:
    """List the bots that can cheat now, in a game whose duels are fought with cards."""
    things, kit = game.state.things, orders_of(game.book).table.kit
    phase = game.book.schedule.phases.get(things[GAME]["phase"])
    if not (kit and kit.spec.cards and phase and phase.stage == "turn"):
        return []
    return [seat for seat in things[GAME]["living"] if seat in game.settings.bots]


def hand_to_deal(game: Game) -> Command | None:
    """Return the command that fills the hand of a bot which has not had this turn's, as activations begin."""
    things, table = game.state.things, orders_of(game.book).table
    for seat in bots_with_hands(game) if things[GAME]["phase"] in table.phases else ():
        if holds_real_cards(things, seat):
            return Command(table.names["new-hand"], {ACTOR: seat})
    return None


def cheating_command(game: Game, seat: Seat, needed: int) -> Command:
    """Return the command by which a bot plays its lowest card of at least `needed`, or none."""
    card = next((card for card in DUEL_HAND.of(game.state.things[seat]) if card >= needed), None)
    return Command(orders_of(game.book).table.names["use-card"], {ACTOR: seat, "card": card})
