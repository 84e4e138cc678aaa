"""Changes the things in a game: writes fields within their limits, resets them, and adds and
removes pieces.
"""

from collections.abc import Callable
from functools import lru_cache
from itertools import count as numbers
from itertools import islice

from gm_assist.engine.arguments.kinds import LONGEST_NAME
from gm_assist.engine.model.events import PieceCreatedEvent
from gm_assist.engine.model.field_rules import FieldCapsAndResets, FieldResetRule
from gm_assist.engine.model.private_fields import LASTING_EFFECTS, PIECE_KIND
from gm_assist.engine.model.transaction import GameTransaction
from gm_assist.errors import IllegalCommand, RuleEvaluationError
from gm_assist.scenario.codegen import PythonFunctionWriter
from gm_assist.scenario.expressions.fields import CompiledField
from gm_assist.scenario.field_store import GAME, MARKS, FieldStore, FieldValue, PieceId, Seat, ThingId
from gm_assist.scenario.limits import LONGEST_LIST
from gm_assist.scenario.schema.fields import PieceKindSpec
from gm_assist.text import as_seen, quoted

_MOST_THINGS = 5000


def store_within_limits(tx: GameTransaction, thing: ThingId, field: CompiledField, value: FieldValue) -> None:
    """Write a field, or refuse if the value is outside the field's limits.

    The refusal does not quote the value, which may be a secret.
    """
    if type(value) is int:
        if not field.least <= value <= field.most and _holds_numbers(field):
            raise _outside_limits(field)
    elif type(value) is tuple:
        if len(value) > LONGEST_LIST:
            raise RuleEvaluationError(
                f"That would make the field {field.label} longer than {LONGEST_LIST} items."
            )
        for number in value if _holds_numbers(field) else ():
            if number is not None and not field.least <= number <= field.most:
                raise _outside_limits(field)
    tx.set(thing, field.name, value)


def _holds_numbers(field: CompiledField) -> bool:
    return (field.type.item or field.type).name == "number"


def _outside_limits(field: CompiledField) -> RuleEvaluationError:
    return RuleEvaluationError(
        f"That would take {field.label} outside its limits, {field.least} to {field.most}."
    )


def reset_fields(tx: GameTransaction, span: str) -> None:
    """Return to their starting values the fields that last one `activation`, `phase`, `round` or `turn`."""
    if span == "turn" and (lasting := LASTING_EFFECTS.of(tx.things[GAME])):
        tx.put(GAME, LASTING_EFFECTS, tuple(effect for effect in lasting if effect[0] != span))
    already_reset = tx.already_reset
    for reset in tx.field_rules.resets[span]:
        if not reset.keys <= already_reset:
            _reset_field(tx, reset)
            if reset.stays_reset:
                already_reset |= reset.keys


def _reset_field(tx: GameTransaction, reset: FieldResetRule) -> None:
    things, field, steady, value, (shown, dealt) = (
        tx.things,
        reset.field,
        reset.steady,
        reset.start,
        reset.marks,
    )
    name, hidden = field.name, field.seen != "all"
    for thing in tx.field_rules.holders(things, reset.owner):
        fields = things[thing]
        if not steady:
            value = field.starting(things, thing)
        if fields[name] != value or hidden:  # whether a secret has changed must not show
            tx.set(thing, name, value)
        if shown in fields or dealt in fields:
            clear_marks(tx, thing, name)


@lru_cache(maxsize=8)
def would_reset(field_rules: FieldCapsAndResets, span: str) -> Callable[[FieldStore], bool]:
    """Return a compiled test of whether resetting the fields of this span of time would write anything."""
    writer = PythonFunctionWriter("T")
    for reset in field_rules.resets[span]:
        changed = f"T[thing][{reset.field.name!r}] != {writer.constant(reset.start)}"
        with writer.block(f"for thing in {field_rules.holders_code(reset.owner)}"):
            writer.line(f"if {changed if reset.steady and reset.field.seen == 'all' else True}: return True")
    writer.line("return False")
    return writer.function()


def clear_marks(tx: GameTransaction, thing: ThingId, name: str) -> None:
    """Clear a field's "dealt" and "shown" flags, so that its next value counts as new and hidden."""
    for mark in MARKS.values():
        if mark.is_on(tx.things[thing], name):
            tx.set(thing, mark.key(name), False)


def create_named_pieces(tx: GameTransaction) -> None:
    """Create the pieces that the scenario lists by name, at the start of a game."""
    seats, pieces = tx.things[GAME]["players"], tx.field_rules.scenario.pieces
    for spec in pieces.values():
        holders: list[ThingId] = [GAME, *seats] if spec.owned else [GAME]
        for holder in holders:
            tx.set(holder, spec.plural, ())
    for kind, spec in pieces.items():
        for owner in seats if spec.owned else (None,):
            for name in spec.names:
                _create(tx, kind, name, owner)


def create_named_pieces_for(tx: GameTransaction, seat: Seat) -> None:
    """Create the named pieces of a player who joins late. The caller then initialises their fields."""
    for kind, spec in tx.field_rules.scenario.pieces.items():
        if spec.owned:
            tx.set(seat, spec.plural, ())
            for name in spec.names:
                _create(tx, kind, name, seat)


def create_pieces(
    tx: GameTransaction, kind: str, name: str | None, owner: Seat | None, count: int
) -> list[PieceId]:
    """Create `count` pieces of one kind with their starting values, and return their ids.

    Several pieces are numbered, as in Guard-1 and Guard-2, so that their names can be typed without quotes.
    """
    spec, things = tx.field_rules.scenario.pieces[kind], tx.things
    noun = spec.label or kind
    if len(things[GAME][spec.plural]) + count > spec.most:
        raise IllegalCommand(f"A game has room for at most {spec.most} of these: {noun}.")
    if len(things) + count > _MOST_THINGS:
        raise IllegalCommand(
            f"A game can have at most {_MOST_THINGS:,} pieces, counting those that were removed."
        )
    names = (
        _next_numbers(things, kind, count)
        if name is None
        else _names_for(things, kind, spec, name, owner, count)
    )
    made = [_create(tx, kind, piece_name, owner) for piece_name in names]
    for whose, field in tx.field_rules.stored:
        if whose != kind or not made:
            continue
        if field.start:
            for thing in made:
                store_within_limits(tx, thing, field, field.starting(things, thing))
        else:  # all start alike, so the first is enough to try the limits on
            store_within_limits(tx, made[0], field, start := field.starting(things, made[0]))
            for thing in made[1:]:
                tx.set(thing, field.name, start)
    return made


def _next_numbers(things: FieldStore, kind: str, count: int) -> list[str]:
    taken = {as_seen(thing["name"]) for thing in things if PIECE_KIND.of(thing) == kind}
    return [
        *islice((name for number in numbers(1) if (name := f"{kind}-{number}") not in taken), max(count, 0))
    ]


def _names_for(
    things: FieldStore, kind: str, spec: PieceKindSpec, name: str, owner: Seat | None, count: int
) -> list[str]:
    if not 0 < len(name) <= LONGEST_NAME:
        raise IllegalCommand(
            f"A name has 1 to {LONGEST_NAME} characters, and {quoted(name)} has {len(name)}."
        )
    taken = {
        as_seen(things[piece]["name"])
        for piece in things[owner or GAME][spec.plural]
        if not things[piece]["out"]
    }
    if count == 1 and as_seen(name) in taken:
        raise IllegalCommand(f"There is already a {spec.label or kind} called {name}.")
    free = (numbered for number in numbers(1) if as_seen(numbered := f"{name}-{number}") not in taken)
    return [name if count == 1 else next(free) for _ in range(count)]


def remove_piece(tx: GameTransaction, kind: str, piece: PieceId) -> None:
    """Take a piece out of the game's lists. Any field that still refers to the piece finds it `out`."""
    spec = tx.field_rules.scenario.pieces[kind]
    tx.set(piece, "out", True)
    for holder in (GAME, tx.things[piece]["owner"]) if spec.owned else (GAME,):
        tx.set(
            holder, spec.plural, tuple(other for other in tx.things[holder][spec.plural] if other != piece)
        )


def _create(tx: GameTransaction, kind: str, name: str, owner: Seat | None) -> PieceId:
    thing, plural = PieceId(len(tx.things)), tx.field_rules.scenario.pieces[kind].plural
    tx.emit(PieceCreatedEvent(kind))
    for field, value in {"name": name, "out": False, **({"owner": owner} if owner else {})}.items():
        tx.set(thing, field, value)
    for holder in (GAME, owner) if owner else (GAME,):
        tx.set(holder, plural, (*tx.things[holder][plural], thing))
    return thing
