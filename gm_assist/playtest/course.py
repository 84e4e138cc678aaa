"""Follows a game as it is played, for what its end no longer shows."""

from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from gm_assist.bots.tactics.standing import points_of
from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.model.viewers import REFEREE
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.engine.run.game import Game
from gm_assist.engine.run.playout import Playout
from gm_assist.engine.run.turns import activation_order
from gm_assist.mechanics.cards.drawing import DrawParam
from gm_assist.mechanics.cards.faces import Faces
from gm_assist.mechanics.order import ORDER, OrderKey
from gm_assist.scenario.field_store import GAME, Seat


class Draw(NamedTuple):
    """The cards that one player drew, and the deck that they came from, by the faces that they show."""

    seat: Seat
    cards: tuple[str, ...]
    deck: Counter[str]


@lru_cache(maxsize=8)
def _draws(book: Rulebook) -> set[str]:
    return {name for name, one in book.actions.items() if any(isinstance(p, DrawParam) for p in one.params)}


@lru_cache(maxsize=8)
def phases_with_goes(book: Rulebook) -> set[str]:
    return {phase.id for phase in book.schedule.stages["turn"] if phase.activations}


class Course:
    """Give it to a game before that is played."""

    def __init__(self, game: Game) -> None:
        self._game, book, game.watcher = game, game.book, self._look
        self._draws, self._with_goes = _draws(book), phases_with_goes(book)
        orders = ((phase.id, OrderKey.of(phase).order) for phase in book.scenario.phases.turn)
        self._by_chance = {name for name, order in orders if order and not (order.highest or order.lowest)}
        self._scores_each_turn = any(phase.scoring for phase in book.schedule.stages["turn"])
        self._faces = book.registry.find(Faces)
        self._turn, self._seen, self._decks = 1, 0, self._decks_now()
        self.initiative: tuple[Seat, ...] = ()
        """The order of the first goes."""
        self.orders: list[tuple[Seat, ...]] = []
        """Each order of play that chance gave in a turn."""
        self.standings: list[dict[Seat, int]] = []
        """The VP after each turn but the last. Where only the end is scored, what that would then give."""
        self.draws: list[Draw] = []

    def _decks_now(self) -> dict[Seat, tuple[str, ...]]:
        things, faces = self._game.state.things, self._faces
        return (
            {seat: things[faces.deck.holder(seat)]["deck"] for seat in things[GAME]["players"]}
            if faces
            else {}
        )

    def _draw(self, seat: Seat, cards: tuple[str, ...], deck: tuple[str, ...]) -> Draw:
        faces, things = self._faces, self._game.state.things
        names = {card: faces.of(things, {ACTOR: seat, "card": card}).name if faces else card for card in deck}
        return Draw(seat, tuple(names[card] for card in cards), Counter(names.values()))

    def _look(self) -> None:
        game = self._game
        things, moves = game.state.things, game.moves if isinstance(game, Playout) else game.moves_made()
        of_game, decks = things[GAME], self._decks
        for action, args in moves[self._seen :]:
            if action == ORDER and of_game["phase"] in self._by_chance and of_game["ordered"]:
                self.orders.append(of_game["order"][: len(args["results"])])
            elif action in self._draws:
                # Where the deck ran out or had just changed, the chances of each card are not known here.
                drawn = args[DrawParam.name]
                if decks and all(card in decks[seat] for seat, cards in drawn for card in cards):
                    self.draws += [self._draw(seat, cards, decks[seat]) for seat, cards in drawn]
                decks = {}
        self._seen, self._decks = len(moves), self._decks_now()
        if not self.initiative and of_game["phase"] in self._with_goes:
            self.initiative = activation_order(things)
        if of_game["turn"] > self._turn and game.book.schedule.is_scored:
            self._turn = of_game["turn"]
            vp = {seat: things[seat]["vp"] for seat in of_game["players"]}
            self.standings.append(vp if self._scores_each_turn else points_of(game, REFEREE))
