"""Finds what each face of a card is worth in VP, by watching the scoring in the games of self-play.

Wins say little about one card, since so much else decides them. So this module measures how each player's
projected VP change when a card is played. The mean changes are stored among the weights, under the role of
the player who gains the VP. `vp_estimates.py` reads them.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import TypeAlias

from gm_assist.autoplay.projected_scores import projected_vp
from gm_assist.bots.learned.features import features_of, role_of
from gm_assist.bots.learned.vp_estimates import vp_heading
from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.model.viewers import REFEREE
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.engine.run.playout import FastPlayoutGame
from gm_assist.mechanics.cards.faces import DeckCardEffects
from gm_assist.scenario.field_store import GAME, Seat

_WeightKey: TypeAlias = tuple[str, str, str]
"""The place of one number among the weights: a role, a heading and a cue."""


class SelfPlayVpAverager:
    """Watches games of self-play, and averages the VP that each face of a card has paid."""

    def __init__(self, book: Rulebook) -> None:
        self._book, self._role, self._faces = (
            book,
            features_of(book).role,
            book.registry.find(DeckCardEffects),
        )
        self._sums, self._counts = defaultdict[_WeightKey, float](float), defaultdict[_WeightKey, int](int)

    def means(self) -> Iterator[tuple[_WeightKey, float]]:
        """Yield each mean that is not 0, with its place among the weights."""
        for key, total in self._sums.items():
            if mean := round(total / self._counts[key], 2):
                yield key, mean

    def follow(self, game: FastPlayoutGame) -> None:
        """Watch a game from now on, and record how each card played changes the players' projected VP."""
        if not (self._book.schedule.is_scored and (faces := self._faces)):
            return
        things, place, due = game.state.things, None, dict[Seat, int]()

        def watch() -> None:
            nonlocal place, due
            before, was = due, place
            due, place = projected_vp(game, REFEREE, things), (things[GAME]["turn"], things[GAME]["phase"])
            if place != was or game.moves[-1][0] != "play":
                return
            args = game.moves[-1][1]
            for seat in things[GAME]["living"]:
                heading = vp_heading(self._book, faces.of(things, args).name, own=seat == args[ACTOR])
                role = self._role and role_of(self._role, things, seat)
                for whose in ("", role) if role else ("",):
                    self._sums[whose, heading, ""] += due[seat] - before[seat]
                    self._counts[whose, heading, ""] += 1

        game.watcher = watch
