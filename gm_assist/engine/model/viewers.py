"""Who can look at a game, and what each of them may see. Every view, note and log line is checked here.

A viewer is a player, the referee, or "the table", which means everyone at once.
"""

from enum import IntEnum
from typing import Final, TypeAlias

from gm_assist.engine.model.private_fields import ALL_SHOWN, PIECE_KIND, REFEREED
from gm_assist.scenario.expressions.fields import OVER, CompiledField
from gm_assist.scenario.field_store import (
    GAME,
    SHOWN,
    FieldStore,
    Seat,
    ThingId,
)


class NonPlayerViewer(IntEnum):
    """A viewer who is not a player: the referee, or everyone at once. Saved games hold these numbers."""

    TABLE = -1
    """The viewer that stands for everyone at once, and so sees only what is public."""
    REFEREE = -2


TABLE: Final = NonPlayerViewer.TABLE
REFEREE: Final = NonPlayerViewer.REFEREE

Viewer: TypeAlias = Seat | NonPlayerViewer


def viewer_numbered(number: int) -> Viewer:
    """Return the viewer that a number in a saved game stands for."""
    return Seat(number) if number > 0 else NonPlayerViewer(number)


def seat_of(viewer: Viewer) -> Seat | None:
    """Return a viewer's seat, or None if the viewer is the referee or the whole table."""
    return None if isinstance(viewer, NonPlayerViewer) else viewer


Audience: TypeAlias = tuple[Viewer, ...] | None
"""The seats that may read a log line, besides the referee. None means that everyone may."""


NO_REFEREE = "This game has no referee, so nobody may see every secret."


def may_see_all(things: FieldStore, viewer: Viewer) -> bool:
    """Say whether a viewer may see every secret, as the referee or because all have been shown."""
    return viewer == REFEREE or bool(ALL_SHOWN.of(things[GAME]))


def may_see(things: FieldStore, viewer: Viewer, thing: ThingId, field: CompiledField) -> bool:
    """Say whether a viewer may see one field of the game, a player or a piece."""
    seen = field.seen
    if seen == "all" or may_see_all(things, viewer) or SHOWN.is_on(things[thing], field.name):
        return True
    if isinstance(seen, str):
        owner = things[thing].get("owner") if PIECE_KIND.of(things[thing]) else thing
        return seen == "owner" and viewer == owner
    return viewer in things[GAME]["players"] and bool(seen.run(things, {"me": thing, "viewer": viewer}))


def may_read_line(things: FieldStore, viewer: Viewer, audience: Audience) -> bool:
    """Say whether a viewer may read a log line that has this audience.

    An audience that names the referee marks a private note, which is not shown with the game's secrets.
    """
    if audience is None:
        return True
    if REFEREE in audience:
        return REFEREED.of(things[GAME]) if viewer == REFEREE else viewer in audience
    return viewer in audience or may_see_all(things, viewer)


def may_show_secrets(things: FieldStore) -> bool:
    """Say whether anybody may see other players' secrets: with a referee, or after the game."""
    return bool(REFEREED.of(things[GAME])) or things[GAME]["phase"] == OVER


Secrets = tuple[tuple[str, CompiledField], ...]
"""The hidden fields that an expression reads, each with the name of its holder, such as `me`."""


def may_see_fields(secrets: Secrets, things: FieldStore, viewer: Viewer, me: ThingId) -> bool:
    """Say whether a viewer may see all the hidden fields that an expression reads about `me`."""
    holders = {PIECE_KIND.of(things[me]) or "me": me, "game": GAME}
    return may_see_all(things, viewer) or all(
        holder in holders and may_see(things, viewer, holders[holder], field) for holder, field in secrets
    )
