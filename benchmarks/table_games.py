"""Plays games on the table between any bots, for the benchmark of the tactician and for its tuning."""

from random import Random
from typing import NamedTuple

from gm_assist.autoplay.cursor import AutoplayCursor
from gm_assist.playtest.simulator import GameSimulator, make_setup


class SeatResult(NamedTuple):
    """How one game went for one seat."""

    won: bool
    decided: bool
    """True if somebody won, and somebody did not."""
    lead: int
    """The seat's VP less the best of the others'."""
    game: object


class TableGames:
    """The numbered games of one scenario and seed. The same number gives the same table, deal and dice."""

    def __init__(self, book, seed, players=None, *, keeps_history=False):
        setup = make_setup(book, players, seed, ["random"], [], model="table")
        self._simulator, self.players, self._keeps_history = (
            GameSimulator(book, setup),
            setup.players,
            keeps_history,
        )
        self._odds = {name: percent / 100 for name, percent in setup.odds.items()}

    def play(self, number, bot, others):
        """Play one game with `bot` in one seat, which goes round with the number, and return its result."""
        simulator, seat = self._simulator, 1 + number % self.players
        game = (
            simulator.set_up_table(simulator.game(number))
            if self._keeps_history
            else simulator.playout(number)
        )
        bots = dict.fromkeys(range(1, self.players + 1), others) | {seat: bot}
        AutoplayCursor(game, self._odds, Random(game.seed)).play_out(bots)
        things = game.state.things
        winners, best = things[0]["winners"], max(things[other]["vp"] for other in bots if other != seat)
        return SeatResult(seat in winners, 0 < len(winners) < self.players, things[seat]["vp"] - best, game)
