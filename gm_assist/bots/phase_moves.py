"""A scenario's model, sorted by phase; and whether bots can play at all."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

from gm_assist.bots.legal_moves import MoveSearch
from gm_assist.engine.model.private_fields import CHANCE_BY
from gm_assist.engine.rules.action import Action
from gm_assist.engine.rules.check import compiled_check, compiled_owing
from gm_assist.engine.rules.facts import Fact
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.engine.rules.schedule import Phase
from gm_assist.engine.run.game import Game
from gm_assist.errors import Invalid
from gm_assist.mechanics.playtest_model.model import BotMove, PlaytestModel
from gm_assist.scenario.field_store import GAME, Args, Evaluator, FieldStore


@lru_cache(maxsize=8)
def model_of(book: Rulebook) -> PlaytestModel:
    if (model := book.registry.find(PlaytestModel)) is None:
        raise Invalid(
            f'{book.scenario.title} has no "playtest" block, which bots need. Add "playtest": {{}} to the '
            'file, and bots make every choice that is owed. List what else they may attempt under "moves", '
            'with the chances under "odds". docs/playtesting.md has an example.'
        )
    return model


def check_bots_can_play(game: Game) -> None:
    things = game.state.things
    model_of(game.book)
    real_hands = any(holds(things, {}) for holds in game.book.registry.real_secrets)
    if real_hands or (CHANCE_BY.of(things[GAME]) == "real" and game.book.field_rules.has_secrets):
        raise Invalid("A bot cannot hold real cards. Choose the options that leave the cards to the app.")


Owed: TypeAlias = tuple[Action, tuple[MoveSearch, ...], Callable[[FieldStore], Iterator[Args]], Evaluator]
"""An action; the ways to settle it, which are none if it is all chance; its open choices; and its check."""


@dataclass(frozen=True, slots=True, eq=False)
class PhaseMoves:
    """The model's moves in one phase, by when they can be made."""

    phase: Phase
    musts: tuple[MoveSearch, ...]
    in_a_go: tuple[MoveSearch, ...]
    in_a_window: tuple[MoveSearch, ...]
    replies: tuple[MoveSearch, ...]
    owed: tuple[Owed, ...]
    opening: tuple[tuple[Fact, ...], tuple[Fact, ...]]
    """The facts that the model sets as this phase begins: in the first turn, and in a later one."""
    late: tuple[Fact, ...]
    """Those that it sets in a later turn, if that is when they are first asked for."""


@lru_cache(maxsize=8)
def moves_by_phase(book: Rulebook) -> dict[str, PhaseMoves]:
    moves, found = [MoveSearch(move, book) for move in model_of(book).moves], {}
    modelled = tuple(book.facts.recordable[name] for name in model_of(book).facts)
    renewed = tuple(fact for fact in modelled if fact.field.spec and fact.field.spec.resets)
    late = tuple(
        fact
        for fact in modelled
        if fact.field.spec
        and fact.field.spec.ask_if != "True"
        and fact not in renewed
        and not fact.field.type.optional
    )
    first = next(
        (phase for phase in book.schedule.stages["turn"] if phase.activations),
        book.schedule.stages["turn"][0],
    )
    for phase in book.schedule.phases.values():
        here = [
            search
            for search in moves
            if phase.id in search.move.phases and (not search.action or phase.id in search.action.phases)
        ]
        owed = []
        for action in book.due[phase.id]:
            own = tuple(search for search in here if search.action is action)
            plain = MoveSearch(BotMove(action.name, action.phases, {}), book)
            ways = own or ((plain,) if plain.has_choices else ())
            owed.append((action, ways, compiled_owing(action), compiled_check(action)))
        free = [
            search
            for search in here
            if not (search.move.must or search.move.reply or search.action in book.due[phase.id])
        ]
        found[phase.id] = PhaseMoves(
            phase,
            tuple(search for search in here if search.move.must),
            tuple(free) if phase.activations else (),
            tuple(search for search in free if not (phase.activations and search.move.odds)),
            tuple(search for search in here if search.move.reply),
            tuple(owed),
            (modelled, renewed) if phase is first else ((), ()),
            late if phase is first else (),
        )
    return found


@lru_cache(maxsize=8)
def depends_on_active_player(book: Rulebook) -> bool:
    """Whether anything but words and a form's cursor may depend on whose go it is."""
    return any((read.owner, read.field) == ("game", "active") for read in book.vocabulary.compile.reads)
