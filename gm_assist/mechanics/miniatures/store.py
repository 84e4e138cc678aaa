"""How the table is kept in a game's state. Each miniature and each marker is a thing of its own.

A miniature has `name`, `label`, `owner`, `at`, `down`, `piece`, `carries` and the numbers of its `Profile`.
A marker has `sign`, `label`, `number`, `owner`, `at`, `carrier` and `taken_by`, the order that picked it up.
"""

from typing import Literal, NamedTuple, TypeAlias

from gm_assist.engine.model.private_fields import PrivateField
from gm_assist.mechanics.battlefield.geometry import Area, Limit, Point
from gm_assist.scenario.field_store import GAME, FieldStore, Phrase, PieceId, Seat, Thing, option_key

MINIATURE, MARKER = "~miniature", "~marker"
"""Their kinds of thing."""
MELEE = 2
"""The longest reach that is melee, in inches."""

Mode: TypeAlias = Literal["screen", "miniatures"]
Zone: TypeAlias = tuple[Area, tuple[Limit, ...]]
"""An area with its limits. A save gives each back as a plain tuple."""


class Profile(NamedTuple):
    """One entry of a force."""

    name: str
    number: int
    move: int
    reach: int
    actions: int | None
    odds: int | None
    tough: int
    kind: str
    cost: int
    details: str


# Of the game. What is kept as an option outlasts a new deal.
MODE = PrivateField[Mode | None](option_key("~table"), None)
"""None in a game without a table. With `miniatures`, positions are estimates of a real table."""
MARKERS = PrivateField[tuple[PieceId, ...]]("~markers", ())
DEPLOYED = PrivateField[bool]("~deployed", False)
ACTING = PrivateField[tuple[PieceId, int, tuple[int, ...]] | None]("~acting", None)
"""The miniature that is activating, its actions left, and the orders that it cannot repeat."""

# Of a player.
OWN_FORCE = PrivateField[tuple[tuple[object, ...], ...]](option_key("~force"), ())
"""The profiles that they gave in place of the stand-in force."""
FORCE = PrivateField[tuple[PieceId, ...]]("~force", ())
STANDING = PrivateField[tuple[PieceId, ...]]("~standing", ())
READY = PrivateField[tuple[PieceId, ...]]("~ready", ())
"""Those that have still to activate in this phase."""
ZONES = PrivateField[tuple[Zone, ...]]("~zones", ())
EDGE = PrivateField[tuple[int, Seat, int] | None]("~edge", None)
"""A turn, a player, and the percent of their usual chance that attacks on that player then have."""


def acting(things: FieldStore) -> tuple[PieceId, int, tuple[int, ...]] | None:
    """`ACTING`, unless play has been passed on from it."""
    now = ACTING.of(things[GAME])
    return now if now and things[now[0]]["owner"] == things[GAME]["active"] else None


def can_act(things: FieldStore, seat: Seat) -> tuple[PieceId, ...]:
    """The miniature that is activating; or else those of the seat's that could."""
    now = acting(things)
    return now[:1] if now and things[now[0]]["owner"] == seat else READY.of(things[seat])


def position(things: FieldStore, token: Thing) -> Point:
    """A marker that is carried is where its carrier is."""
    at: Point = (things[carrier] if (carrier := token.get("carrier")) else token)["at"]
    return at


def markers_lettered(things: FieldStore, sign: str) -> list[PieceId]:
    return [one for one in MARKERS.of(things[GAME]) if things[one]["sign"] == sign]


def described(token: Thing) -> Phrase:
    """Such as "Ann's Soldier-2 (A3)"."""
    name = f"{token['name']} ({token['label']})"
    return ("{player}'s {text}", (token["owner"], name)) if token["owner"] else ("the {text}", (name,))


def numbered(name: str, count: int) -> list[str]:
    """The names of so many miniatures that are alike."""
    return [name] if count == 1 else [f"{name}-{number}" for number in range(1, count + 1)]
