"""The piles that a scenario deals from, and the check that each is large enough."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from itertools import islice, product
from typing import NamedTuple

from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.engine.run.samples import TRIAL_EFFORT, opening_moments, option_settings, sample_states
from gm_assist.errors import Refusal, RuleFault
from gm_assist.scenario.expressions.compiler import Expression
from gm_assist.scenario.field_store import GAME, FieldStore, ThingId
from gm_assist.scenario.problems import Problems
from gm_assist.text import counted, listing


class Pile(NamedTuple):
    """One deal, as far as others need to know it."""

    action: str
    secret: bool
    takers: Expression
    size: Callable[[FieldStore], int]
    dealt: Callable[[FieldStore], bool]
    own_entry: str
    """The action by which a player enters the real card that they drew."""
    waiting: Callable[[FieldStore], Sequence[ThingId]]
    left: Callable[[FieldStore], Sequence[str]]
    field: str
    cards: Callable[[FieldStore], Mapping[str, int]]
    """How many it has of each before the deal, which is public."""


class Piles(list[Pile]):
    """All of a scenario's piles."""


def piles_of(book: Rulebook) -> list[Pile]:
    return book.registry.find(Piles) or []


def check_piles(book: Rulebook, problems: Problems, playable: bool) -> None:
    short: dict[str, dict[int, str]] = {}

    def weigh(things: FieldStore, players: int, options: dict[str, str], piles: list[Pile]) -> None:
        for pile in piles:
            if (size := pile.size(things)) < (takers := len(set(pile.takers.run(things, {})))):
                setting = "".join(f" and {name}={word}" for name, word in options.items())
                words = f"with {players} players{setting} it holds {counted(size, 'card')} for {takers}"
                short.setdefault(pile.action, {}).setdefault(players, words)

    with suppress(Refusal):
        for things in sample_states(book, []):
            weigh(
                things,
                len(things) - 1,
                {},
                [pile for pile in piles_of(book) if pile.takers.source == "players"],
            )
    seats, effort = book.scenario.players, TRIAL_EFFORT
    counts = range(seats.min, seats.max + 1) if playable else range(0)
    for options, players in product(list(islice(option_settings(book), 20)), counts):
        waiting = list(piles_of(book))
        with suppress(RuleFault):  # `try_out` reports a game that cannot begin
            for things in opening_moments(book, players, options) if effort > 0 and waiting else ():
                due = [
                    pile for pile in waiting if things[GAME]["phase"] in book.actions[pile.action].choice.due
                ]
                weigh(things, players, options, due)
                waiting = [pile for pile in waiting if pile not in due]
                effort -= book.vocabulary.compile.cost + 2000
                if not waiting or effort < 0:
                    break
    for action, failures in short.items():
        with problems.at(f"actions.{action}.deal.pile"):
            larger = listing(map(str, sorted(failures)[1:]))
            more = f" (and too few with {larger})" if larger else ""
            problems.caution(
                f"the pile is too small: {failures[min(failures)]}{more}; add cards, or allow fewer players"
            )
