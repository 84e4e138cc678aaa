"""Judges a tactician's moves other than orders on a table with VP, such as playing a card, by trying each."""

from collections.abc import Mapping
from weakref import WeakKeyDictionary

from gm_assist.autoplay.choices import BotDecisionContext, MoveDecisionRequest
from gm_assist.autoplay.legal_moves import ChosenMove, LegalChoiceFinder, LegalMoveFinder
from gm_assist.autoplay.order_results import result_commands
from gm_assist.autoplay.orders import MiniatureOrder
from gm_assist.autoplay.phase_moves import orders_of
from gm_assist.bots.positional.score_probe import ScoreProbe
from gm_assist.engine.rules.action import Command
from gm_assist.engine.run.game import Game
from gm_assist.mechanics.cards.faces import DeckCardEffects
from gm_assist.mechanics.miniatures.store import acting
from gm_assist.scenario.field_store import FieldStore, PieceId, Seat

_MOST_TRIED = 8
"""How many sets of arguments are tried for one kind of move."""
_TRADES = ("offer", "accept", "decline")
"""The moves of a trade of cards, which change no score."""
_known_to_cost = WeakKeyDictionary[Game, set[tuple[Seat, object]]]()
"""For each game, the (seat, kind of move or card's face) pairs that trials show to cost that seat VP."""


class MoveJudge:
    """Tries the moves that one player has been asked to choose among."""

    def __init__(
        self, situation: BotDecisionContext, prompt: MoveDecisionRequest, shares: Mapping[Seat, float]
    ) -> None:
        """Make a judge. `shares` says what each player's gain of one VP is worth to the chooser."""
        self._situation, self._prompt, self._shares = situation, prompt, shares
        self._game, self._things = situation.game, situation.game.state.things
        self._probe: ScoreProbe | None = None

    def verdict(self) -> tuple[ChosenMove | None, list[LegalMoveFinder]]:
        """Return the move that gains the most VP (None if none gains any), and the neutral kinds of move.

        A kind is neutral if it is a trade or a secret choice, or if trials have not shown that it always
        costs VP. Openly playing a card is never neutral, because a card that pays nothing is better kept.
        """
        seat, things, faces = self._prompt.seat, self._things, self._game.book.registry.find(DeckCardEffects)
        best, most, neutral, costly = None, 1e-9, [], _known_to_cost.setdefault(self._game, set())
        for finder in (finder for finder in self._prompt.finders if (seat, finder) not in costly):
            if finder.move.action in _TRADES or is_a_secret_choice(things, finder):
                neutral.append(finder)
                continue
            cards, worths = faces if finder.move.action == "play" else None, dict[object, list[float]]()
            for args in finder.find(things, seat, _MOST_TRIED, self._situation.random):
                if (seat, subject := cards.of(things, args).name if cards else finder) not in costly:
                    worths.setdefault(subject, []).append(
                        worth := self._worth_of(finder.commands(things, args))
                    )
                    if (worth := worth * finder.chance_of_any_effect(self._situation.odds)) > most:
                        best, most = ChosenMove(finder, args), worth
            costly.update((seat, subject) for subject, found in worths.items() if max(found) < 0)
            if not cards and (seat, finder) not in costly:
                neutral.append(finder)
        return best, neutral

    def _worth_of(self, commands: list[Command]) -> float:
        """Return the VP that the player gains by some commands.

        If they gain nothing and the player may not pass, return the VP of the best objective that they make
        possible, discounted for distance. This values a choice that an order has led to, such as what to pick
        up.
        """
        worth, after = self._try(commands)
        now = acting(self._things)
        if (
            worth
            or self._prompt.may_pass
            or not (after and now and after[now[0]]["owner"] == self._prompt.seat)
        ):
            return worth
        before, pace = {order.id for order in self._objectives(self._things, now[0])}, after[now[0]]["move"]
        return max(
            (
                self._try([*commands, *result_commands(after, order, succeeds=True)])[0]
                / (2 + order.walk_length / pace)
                for order in self._objectives(after, now[0])
                if order.id not in before
            ),
            default=0,
        )

    def _try(self, commands: list[Command]) -> tuple[float, FieldStore | None]:
        probe = self._probe = self._probe or ScoreProbe(self._situation, self._prompt.seat)
        if not (trial := probe.trial()).play(commands):
            return 0, None
        gains = zip(probe.players, trial.gains(), strict=True)
        return sum(self._shares.get(player, 0) * points for player, points in gains), trial.things

    def _objectives(self, things: FieldStore, miniature: PieceId) -> list[MiniatureOrder]:
        finders = (one for one in orders_of(self._game.book).finders if one.action and not one.spec.attack)
        return [order for one in finders for order in one.possible_orders(things, miniature) if order.target]


def is_a_secret_choice(things: FieldStore, finder: LegalChoiceFinder) -> bool:
    """Say whether a kind of move is made in private, so that the other players do not see it."""
    action = finder.action
    return bool(action and action.secrecy.private(things, {}) and not action.presentation.interrupt)
