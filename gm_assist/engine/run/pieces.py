"""Puts pieces on the table: those that a scenario names, and those that its actions create."""

from itertools import count as numbers
from itertools import islice

from gm_assist.engine.arguments.kinds import LONGEST_NAME
from gm_assist.engine.model.events import PieceCreated
from gm_assist.engine.model.private_fields import KIND
from gm_assist.engine.model.transaction import Transaction
from gm_assist.engine.run.field_updates import store_within_limits
from gm_assist.errors import Illegal
from gm_assist.scenario.field_store import GAME, FieldStore, PieceId, Seat, ThingId
from gm_assist.scenario.schema.fields import PieceSpec
from gm_assist.text import as_seen, quoted

_MOST_THINGS = 5000


def create_named(tx: Transaction) -> None:
    seats, pieces = tx.things[GAME]["players"], tx.field_rules.scenario.pieces
    for spec in pieces.values():
        holders: list[ThingId] = [GAME, *seats] if spec.owned else [GAME]
        for holder in holders:
            tx.set(holder, spec.plural, ())
    for kind, spec in pieces.items():
        for owner in seats if spec.owned else (None,):
            for name in spec.names:
                _create(tx, kind, name, owner)


def create_named_for(tx: Transaction, seat: Seat) -> None:
    """For a player who comes later. Their fields are not yet set."""
    for kind, spec in tx.field_rules.scenario.pieces.items():
        if spec.owned:
            tx.set(seat, spec.plural, ())
            for name in spec.names:
                _create(tx, kind, name, seat)


def create_alike(
    tx: Transaction, kind: str, name: str | None, owner: Seat | None, count: int
) -> list[PieceId]:
    """Several are numbered: Guard-1, Guard-2. With no space, such a name needs no quotes."""
    spec, things = tx.field_rules.scenario.pieces[kind], tx.things
    noun = spec.label or kind
    if len(things[GAME][spec.plural]) + count > spec.most:
        raise Illegal(f"A game has room for at most {spec.most} of these: {noun}.")
    if len(things) + count > _MOST_THINGS:
        raise Illegal(f"A game can have at most {_MOST_THINGS:,} pieces, counting those that were removed.")
    names = (
        _next_numbers(things, kind, count)
        if name is None
        else _names_for(things, kind, spec, name, owner, count)
    )
    made = [_create(tx, kind, one, owner) for one in names]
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
    taken = {as_seen(one["name"]) for one in things if KIND.of(one) == kind}
    return [
        *islice((name for number in numbers(1) if (name := f"{kind}-{number}") not in taken), max(count, 0))
    ]


def _names_for(
    things: FieldStore, kind: str, spec: PieceSpec, name: str, owner: Seat | None, count: int
) -> list[str]:
    if not 0 < len(name) <= LONGEST_NAME:
        raise Illegal(f"A name has 1 to {LONGEST_NAME} characters, and {quoted(name)} has {len(name)}.")
    taken = {
        as_seen(things[one]["name"]) for one in things[owner or GAME][spec.plural] if not things[one]["out"]
    }
    if count == 1 and as_seen(name) in taken:
        raise Illegal(f"There is already a {spec.label or kind} called {name}.")
    free = (numbered for number in numbers(1) if as_seen(numbered := f"{name}-{number}") not in taken)
    return [name if count == 1 else next(free) for _ in range(count)]


def remove_piece(tx: Transaction, kind: str, piece: PieceId) -> None:
    """A field that still names it finds it `out`."""
    spec = tx.field_rules.scenario.pieces[kind]
    tx.set(piece, "out", True)
    for holder in (GAME, tx.things[piece]["owner"]) if spec.owned else (GAME,):
        tx.set(holder, spec.plural, tuple(one for one in tx.things[holder][spec.plural] if one != piece))


def _create(tx: Transaction, kind: str, name: str, owner: Seat | None) -> PieceId:
    thing, plural = PieceId(len(tx.things)), tx.field_rules.scenario.pieces[kind].plural
    tx.emit(PieceCreated(kind))
    for field, value in {"name": name, "out": False, **({"owner": owner} if owner else {})}.items():
        tx.set(thing, field, value)
    for holder in (GAME, owner) if owner else (GAME,):
        tx.set(holder, plural, (*tx.things[holder][plural], thing))
    return thing
