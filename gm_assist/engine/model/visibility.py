"""Who may see what. Every view, note and redraw asks here."""

from gm_assist.engine.model.state import ALL_SHOWN, KIND, REFEREED, LogLine
from gm_assist.scenario.expressions.fields import OVER, Field
from gm_assist.scenario.field_store import GAME, FieldStore

# A viewer is a seat, or one of these.
TABLE = -1
REFEREE = -2


NO_REFEREE = "This game has no referee, so nobody may see every secret."


def may_see_all(things: FieldStore, viewer: int) -> bool:
    return viewer == REFEREE or bool(things[GAME][ALL_SHOWN])


def may_see(things: FieldStore, viewer: int, thing: int, field: Field) -> bool:
    seen = field.seen
    if seen == "all" or may_see_all(things, viewer) or things[thing].get(f"shown:{field.name}"):
        return True
    if isinstance(seen, str):
        owner = things[thing].get("owner") if KIND in things[thing] else thing
        return seen == "owner" and viewer == owner
    return viewer != TABLE and bool(seen.run(things, {"me": thing, "viewer": viewer}))


def may_read_line(things: FieldStore, viewer: int, line: LogLine) -> bool:
    return line.audience is None or viewer in line.audience or may_see_all(things, viewer)


def may_show_secrets(things: FieldStore) -> bool:
    """Whether anybody may be given more than their own secrets."""
    return bool(things[GAME][REFEREED]) or things[GAME]["phase"] == OVER
