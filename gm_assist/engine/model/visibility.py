"""Who may see what. Every view, note and redraw asks here."""

from gm_assist.engine.model.private_fields import ALL_SHOWN, KIND, REFEREED
from gm_assist.engine.model.state import LogLine
from gm_assist.engine.model.viewers import REFEREE, Viewer
from gm_assist.scenario.expressions.fields import OVER, Field
from gm_assist.scenario.field_store import GAME, SHOWN, FieldStore, ThingId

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


def may_read_line(things: FieldStore, viewer: Viewer, line: LogLine) -> bool:
    if line.audience is None:
        return True
    if line.is_memo:
        return REFEREED.of(things[GAME]) if viewer == REFEREE else viewer in line.audience
    return viewer in line.audience or may_see_all(things, viewer)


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
