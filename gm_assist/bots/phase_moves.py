"""A scenario's model, sorted by phase; and whether bots can play at all."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TypeAlias

from gm_assist.bots.legal_moves import MoveSearch
from gm_assist.engine.rules.action import Action
from gm_assist.engine.rules.check import compiled_check, compiled_owing
from gm_assist.engine.rules.facts import Fact
from gm_assist.engine.rules.rulebook import Phase, Rulebook
from gm_assist.engine.run.game import Game
from gm_assist.errors import Invalid
from gm_assist.mechanics.cards.faces import Faces
from gm_assist.mechanics.cards.schema import CardsKey
from gm_assist.mechanics.miniatures.rules import Tabletop
from gm_assist.mechanics.playtest_model.model import BotMove, PlaytestModel
from gm_assist.scenario.field_store import Args, Evaluator, FieldStore
from gm_assist.scenario.schema.actions import StepSpec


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
    """By themselves, in a simulation."""
    things = game.state.things
    model_of(game.book)
    if any(holds(things, {}) for holds in game.book.registry.real_secrets):
        raise Invalid(
            "A simulation has nobody to hold real cards. Choose the option that leaves the hands to the app."
        )


def moves_of_model(book: Rulebook, table: Tabletop | None) -> Iterator[BotMove]:
    """On a table, orders replace the attempts of a go, and a card for an order is played only on one."""
    faces, idle = (
        book.registry.find(Faces),
        {*table.spec.cards, *unmodelled_faces(book, table)} if table else (),
    )

    def has_a_use(things: FieldStore, args: Args) -> bool:
        return faces is None or faces.of(things, args).name not in idle

    for move in model_of(book).moves:
        if move.model == ("odds" if table else "table"):
            continue
        if table and (move.odds or move.changes) and not move.must:
            move = replace(move, phases=move.phases - table.phases)
        if table and faces and move.action == "play":
            move = replace(move, tests=(*move.tests, (frozenset({"card"}), has_a_use)))
        if move.phases:
            yield move


def unmodelled_faces(book: Rulebook, table: Tabletop | None) -> list[str]:
    """The faces of cards that change nothing in this model."""
    spec, listed = CardsKey.of(book.scenario).cards, model_of(book).spec.unmodelled
    idle = (
        face.name
        for face in (spec.faces if spec else ())
        if face.name in listed
        or not (_changes_anything(face.do) or (table and face.name in table.spec.cards))
    )
    return list(dict.fromkeys(idle))


def _changes_anything(steps: Sequence[StepSpec]) -> bool:
    return any(
        step.set
        or step.add
        or step.vp
        or step.out
        or step.remove
        or step.create
        or step.order
        or step.reveal
        or step.end
        or _changes_anything(step.do)
        for step in steps
    )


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
    asks: tuple[Fact, ...]
    """Those that the phase asks for, less any that are measured."""


def _measured_facts(table: Tabletop | None) -> set[str]:
    return {field.name for field, _ in table.measures} if table else set()


def modelled_facts(book: Rulebook, on_the_table: bool) -> tuple[Fact, ...]:
    """Return the facts that the model gives a first value. On a table, some are measured instead."""
    measured = _measured_facts(book.registry.find(Tabletop) if on_the_table else None)
    return tuple(book.facts.recordable[name] for name in model_of(book).facts if name not in measured)


@lru_cache(maxsize=16)
def moves_by_phase(book: Rulebook, on_the_table: bool = False) -> dict[str, PhaseMoves]:
    table = book.registry.find(Tabletop) if on_the_table else None
    measured, modelled = _measured_facts(table), modelled_facts(book, on_the_table)
    moves, found = [MoveSearch(move, book) for move in moves_of_model(book, table)], {}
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
            if (
                table is None
                and (laid := book.registry.find(Tabletop))
                and action.name == laid.names["deploy"]
            ):
                continue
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
            tuple(fact for fact in phase.asks if fact.field.name not in measured),
        )
    return found


@lru_cache(maxsize=8)
def depends_on_active_player(book: Rulebook) -> bool:
    """Whether anything but words and a form's cursor may depend on whose go it is."""
    return any((read.owner, read.field) == ("game", "active") for read in book.vocabulary.compile.reads)
