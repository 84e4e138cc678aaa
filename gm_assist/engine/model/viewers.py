"""Who can be looking at a game: a player, the whole table, or the referee."""

from enum import IntEnum
from typing import Final, TypeAlias

from gm_assist.engine.model.private_fields import ALL_SHOWN, KIND, REFEREED
from gm_assist.scenario.expressions.fields import OVER, Field
from gm_assist.scenario.field_store import (
    GAME,
    SHOWN,
    FieldStore,
    Seat,
    ThingId,
)


class Onlooker(IntEnum):
    """A viewer who has no seat. Saved games hold these numbers."""

    TABLE = -1
    """Everyone at once, and so only what is public."""
    REFEREE = -2


TABLE: Final = Onlooker.TABLE
REFEREE: Final = Onlooker.REFEREE

Viewer: TypeAlias = Seat | Onlooker


def viewer_numbered(number: int) -> Viewer:
    return Seat(number) if number > 0 else Onlooker(number)


def seat_of(viewer: Viewer) -> Seat | None:
    return None if isinstance(viewer, Onlooker) else viewer


Audience: TypeAlias = tuple[Viewer, ...] | None
"""The seats that may read a line of the log, besides the referee. None is everyone."""


NO_REFEREE = "This game has no referee, so nobody may see every secret."


def may_see_all(things: FieldStore, viewer: Viewer) -> bool:
    return viewer == REFEREE or bool(ALL_SHOWN.of(things[GAME]))


def may_see(things: FieldStore, viewer: Viewer, thing: ThingId, field: Field) -> bool:
    seen = field.seen
    if seen == "all" or may_see_all(things, viewer) or SHOWN.is_on(things[thing], field.name):
        return True
    if isinstance(seen, str):
        owner = things[thing].get("owner") if KIND.of(things[thing]) else thing
        return seen == "owner" and viewer == owner
    return viewer in things[GAME]["players"] and bool(seen.run(things, {"me": thing, "viewer": viewer}))


def may_read_line(things: FieldStore, viewer: Viewer, audience: Audience) -> bool:
    if audience is None:
        return True
    if REFEREE in audience:
        return REFEREED.of(things[GAME]) if viewer == REFEREE else viewer in audience
    return viewer in audience or may_see_all(things, viewer)


def may_show_secrets(things: FieldStore) -> bool:
    """Whether anybody may be given more than their own secrets."""
    return bool(REFEREED.of(things[GAME])) or things[GAME]["phase"] == OVER


Secrets = tuple[tuple[str, Field], ...]
"""Hidden fields that something reads, each with its holder as the expression spells it."""


def may_see_fields(secrets: Secrets, things: FieldStore, viewer: Viewer, me: ThingId) -> bool:
    holders = {KIND.of(things[me]) or "me": me, "game": GAME}
    return may_see_all(things, viewer) or all(
        holder in holders and may_see(things, viewer, holders[holder], field) for holder, field in secrets
    )
