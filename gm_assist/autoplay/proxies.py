"""Gives a bot a hand of proxy cards, in a game that people play with real cards.

The bot's real cards lie face down, and only their number counts. It plays from a deck that the app keeps.
"""

import copy
from collections.abc import Sequence
from itertools import cycle, islice

from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.model.dice import RandomStream
from gm_assist.engine.model.records import since_the_last_new_deal
from gm_assist.engine.model.state import with_values
from gm_assist.engine.rules.action import Command
from gm_assist.engine.rules.rulebook import builtin_action_name
from gm_assist.engine.run.game import Game
from gm_assist.mechanics.cards.faces import DeckCardEffects
from gm_assist.scenario.field_store import Seat


def has_real_hands(game: Game) -> bool:
    """Say whether the players hold real cards, which the app cannot see."""
    faces = game.book.registry.find(DeckCardEffects)
    return faces is not None and faces.deck.real(game.state.things)


def proxy_hand(game: Game, seat: Seat) -> tuple[str, ...]:
    """Return a bot's proxy cards: the first cards of its own shuffled deck that it has not played yet.

    The hand follows from the game's seed and history alone, so it is the same after a resume.
    """
    faces, name = game.book.registry.find(DeckCardEffects), builtin_action_name("proxy", game.book.scenario)
    assert faces is not None
    steps = since_the_last_new_deal(game.done)
    moves = (move for past in steps for move in past.step.moves if move.action == name)
    played = [move.args["card"] for move in moves if move.args[ACTOR] == seat]
    # Each deal has its own shuffle, since the players have seen cards of the last.
    earlier_steps, count = len(game.done) - len(steps), game.state.things[seat]["hand_count"]
    deck = RandomStream(game.seed, f"proxies{earlier_steps or ''}", seat).shuffled(faces.deck.cards)
    drawn = [*islice(cycle(deck), len(played) + count)]
    for card in played:
        if card in drawn:
            drawn.remove(card)
    return tuple(sorted(drawn[:count]))


def with_hand(game: Game, seat: Seat, hand: Sequence[str]) -> Game:
    """Return a copy of a game in which a player holds the given cards. The copy is only to be looked at."""
    other = copy.copy(game)
    other.state = game.state.fork()
    other.state.things = with_values(
        game.state.things, {(seat, "hand"): tuple(hand), (seat, "hand_count"): len(hand)}
    )
    return other


def as_proxy(game: Game, command: Command) -> Command:
    """Return a command as a bot sends it: with real hands `play` becomes `proxy`, and nothing
    else changes.
    """
    if command.action == "play" and has_real_hands(game):
        return command._replace(action=builtin_action_name("proxy", game.book.scenario))
    return command
