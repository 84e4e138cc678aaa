"""A bot's hand, in a game with real cards.

Its real cards lie face down, and only their number counts. It plays from a deck of the app's, as proxies.
"""

import copy
from collections.abc import Sequence
from itertools import cycle, islice

from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.model.dice import Dice
from gm_assist.engine.model.records import since_the_last_new_deal
from gm_assist.engine.model.state import with_values
from gm_assist.engine.rules.action import Command
from gm_assist.engine.rules.rulebook import builtin_action_name
from gm_assist.engine.run.game import Game
from gm_assist.mechanics.cards.faces import Faces
from gm_assist.scenario.field_store import Seat


def has_real_hands(game: Game) -> bool:
    faces = game.book.registry.find(Faces)
    return faces is not None and faces.deck.real(game.state.things)


def proxy_hand(game: Game, seat: Seat) -> tuple[str, ...]:
    """The first cards of its own shuffled deck that it has not played. So it is the same after a resume."""
    faces, name = game.book.registry.find(Faces), builtin_action_name("proxy", game.book.scenario)
    assert faces is not None
    steps = since_the_last_new_deal(game.done)
    moves = (move for past in steps for move in past.step.moves if move.action == name)
    played = [move.args["card"] for move in moves if move.args[ACTOR] == seat]
    # Each deal has its own shuffle, since the table has seen cards of the last.
    earlier_steps, count = len(game.done) - len(steps), game.state.things[seat]["hand_count"]
    deck = Dice(game.seed, f"proxies{earlier_steps or ''}", seat).shuffled(faces.deck.cards)
    drawn = [*islice(cycle(deck), len(played) + count)]
    for card in played:
        if card in drawn:
            drawn.remove(card)
    return tuple(sorted(drawn[:count]))


def holding(game: Game, seat: Seat, hand: Sequence[str]) -> Game:
    """The game as it would be if the app held those cards for the seat. It is only to be looked at."""
    other = copy.copy(game)
    other.state = game.state.fork()
    other.state.things = with_values(
        game.state.things, {(seat, "hand"): tuple(hand), (seat, "hand_count"): len(hand)}
    )
    return other


def as_proxy(game: Game, command: Command) -> Command:
    """What a bot sends for a command, which differs only if that plays a card beside real hands."""
    if command.action == "play" and has_real_hands(game):
        return command._replace(action=builtin_action_name("proxy", game.book.scenario))
    return command
