"""Finds what things are worth in VP, by asking the scenario's own scoring about the games of self-play.

Wins tell little, since so much else decides them. But the scoring can be asked exactly what one more
miniature in an area would have paid, and what an order or a card made due. The answers are kept as means,
among the weights, by the role of whoever is paid. `vp_estimates.py` reads them.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import TypeAlias

from gm_assist.bots.learned.features import features_of, role_of
from gm_assist.bots.learned.scores import projected_vp
from gm_assist.bots.learned.vp_estimates import (
    MOST_COUNTED,
    amount_per_miniature,
    card_subject,
    order_subject,
    vp_heading,
)
from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.model.state import with_values
from gm_assist.engine.model.viewers import REFEREE
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.engine.rules.scoring import PhaseScoring
from gm_assist.engine.run.playout import FastPlayoutGame
from gm_assist.mechanics.cards.faces import DeckCardEffects
from gm_assist.mechanics.miniatures.fighting.steps import PendingStep, next_step
from gm_assist.mechanics.miniatures.rules import MiniatureRules
from gm_assist.mechanics.miniatures.store import PLAY_MODE
from gm_assist.scenario.field_store import GAME, Args, FieldStore, Seat

_WeightKey: TypeAlias = tuple[str, str, str]
"""The place of one number among the weights: a role, a heading and a cue."""

_UNPAID_COMMANDS = (
    "walk",
    "dash",
    "retreat",
    "charge",
    "focus",
    "rest",
    "roll",
    "spend",
    "cheat",
    "discard",
    "refill",
    "test",
)
"""The table's commands after which the VP that are due need not be worked out again."""


class SelfPlayVpAverager:
    """Watches games of self-play, and averages the VP that each kind of order, card and count has paid."""

    def __init__(self, book: Rulebook) -> None:
        self._book, self._role = book, features_of(book).role
        self._table, self._faces = book.registry.find(MiniatureRules), book.registry.find(DeckCardEffects)
        self._unpaid = {self._table.names[name] for name in _UNPAID_COMMANDS} if self._table else set()
        self._sums, self._counts = defaultdict[_WeightKey, float](float), defaultdict[_WeightKey, int](int)

    def means(self) -> Iterator[tuple[_WeightKey, float]]:
        """Yield each mean that is not 0, with its place among the weights."""
        for key, total in self._sums.items():
            if mean := round(total / self._counts[key], 2):
                yield key, mean

    def follow(self, game: FastPlayoutGame) -> None:
        """Watch a game from now on, and take note of each card, each successful order and each scoring."""
        if not (self._book.schedule.is_scored and (self._faces or PLAY_MODE.of(game.state.things[GAME]))):
            return
        things, phases = game.state.things, self._book.schedule.phases
        seen, place, due = 0, None, dict[Seat, int]()

        waiting: PendingStep | None = None

        def watch() -> None:
            nonlocal seen, place, due, waiting
            taken, waiting = waiting, next_step(things)
            moves, seen = [move for move in game.moves[seen:] if move[0] not in self._unpaid], len(game.moves)
            if not moves or (len(moves) == 1 and moves[0][1].get("result") in ("failed", "roll")):
                return
            before, due = due, projected_vp(game, REFEREE, things)
            now, was = (things[GAME]["turn"], things[GAME]["phase"]), place
            if (place := now) != was:
                if (phase := phases.get(now[1])) and phase.scoring and PLAY_MODE.of(things[GAME]):
                    self._vary_the_measures(things, phase.scoring)
            elif cause := self._card_played(things, *moves[-1]) or self._order_done(things, moves, taken):
                for seat in things[GAME]["living"]:
                    self._note(things, seat, *cause, "", due[seat] - before[seat])

        game.watcher = watch

    def _card_played(self, things: FieldStore, action: str, args: Args) -> tuple[Seat, str] | None:
        if self._faces and action == "play":
            return args[ACTOR], card_subject(self._book, self._faces.of(things, args).name)
        return None

    def _order_done(
        self, things: FieldStore, moves: list[tuple[str, Args]], taken: PendingStep | None
    ) -> tuple[Seat, str] | None:
        """Return whose order has just succeeded, and its subject.

        `taken` is any step of a fight that waited.
        """
        if (
            taken
            and taken.kind == "kill"
            and things[taken.miniature]["owner"] == things[taken.target]["owner"]
        ):
            return None  # by a stray shot or by the terrain
        if taken and taken.order and taken.kind in ("kill", "success"):
            return things[taken.miniature]["owner"], order_subject(
                taken.order, things[taken.target].get("kind", "")
            )
        for action, args in moves if self._table else ():
            if self._table and action == self._table.names["try"] and args["result"] == "done":
                kind = things[args["aim"]].get("kind", "") if isinstance(args["aim"], int) else ""
                return things[args["miniature"]]["owner"], order_subject(args["order"], kind)
        return None

    def _vary_the_measures(self, things: FieldStore, scoring: PhaseScoring) -> None:
        """Note what every player would be paid for each count of each measured fact, compared with a
        count of 0.
        """
        living = things[GAME]["living"]
        for field, measures in self._table.measures if self._table else ():
            if ("player", field.name) not in scoring.fields or not (unit := amount_per_miniature(measures)):
                continue
            wanted = self._book.facts.recordable[field.name].wanted
            for holder in (seat for seat in living if wanted(things, {"me": seat})):
                paid = list[list[int]]()
                for count in range(2 if field.type.name == "yesno" else MOST_COUNTED + 1):
                    value = bool(count) if field.type.name == "yesno" else count * unit
                    imagined = with_values(things, {(holder, field.name): value})
                    awards = (scoring.preview(imagined, seat, REFEREE)[0] for seat in living)
                    paid.append([sum([award.points for award in due]) for due in awards])
                for count, row in enumerate(paid[1:], 1):
                    for seat, points, none in zip(living, row, paid[0], strict=True):
                        self._note(things, seat, holder, field.name, str(count), points - none)

    def _note(
        self, things: FieldStore, paid: Seat, holder: Seat, subject: str, cue: str, points: int
    ) -> None:
        role = self._role and role_of(self._role, things, paid)
        for whose in ("", role) if role else ("",):
            key = whose, vp_heading(subject, own=paid == holder), cue
            self._sums[key] += points
            self._counts[key] += 1
