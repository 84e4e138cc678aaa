"""What the engine remembers for itself. It is stored among the fields, under keys that no file can spell."""

from collections.abc import Callable
from functools import lru_cache
from operator import methodcaller
from typing import Generic, Literal, TypeAlias, TypeVar

from gm_assist.scenario.field_store import (
    GAME,
    GONE_KEY,
    FieldStore,
    FieldValue,
    Phrase,
    Seat,
    Thing,
    ThingId,
    option_key,
)

Held = TypeVar("Held")


class PrivateField(Generic[Held]):
    """A typed place in a thing. Read it with `of`, and write it with `Transaction.put`."""

    __slots__ = ("key", "of")

    def __init__(self, key: str, default: Held) -> None:
        """Saved games hold the key, so it can never change."""
        self.key = key
        self.of: Callable[[Thing], Held] = methodcaller("get", key, default)


Snapshot: TypeAlias = tuple[tuple[ThingId, str, FieldValue], ...]
"""Some fields as they once were: each with its thing, its name and its value."""

# Of the game.
ALERT = PrivateField[str | None]("~alert", None)
"""Words that stay at the top of every screen."""
ALL_SHOWN = PrivateField[bool]("~all_shown", False)
ENDING = PrivateField[Phrase | None]("~ending", None)
"""Why the turns came to an end."""
LASTING = PrivateField[tuple[tuple[str, Phrase], ...]]("~lasting", ())
"""The effects that are in play, each after how long it lasts: `turn` or `game`."""
ROUND = PrivateField[tuple[Seat, ...] | None]("~round", None)
"""Once the order has changed in the middle of a round: who is still to go after the active player."""
LAST_TURN = PrivateField[int | None]("~last_turn", None)
"""The turn in which time was called."""
LINES_BEFORE = PrivateField[int | None]("~lines_before", None)
"""How long the ledger was as the last phase with score lines began."""
SCORED = PrivateField[tuple[tuple[int, str], ...]]("~scored", ())
"""Each turn and phase in which points were scored."""
UNVEILED = PrivateField[tuple[tuple[ThingId, str], ...]]("~unveiled", ())
"""The fields that were revealed because somebody won."""
REFEREED = PrivateField[bool](option_key("referee"), True)
CHANCE_BY = PrivateField[Literal["app", "real"]](option_key("cards"), "app")
"""Whether the app or real cards and dice supply chance."""
BARRED = PrivateField[tuple[tuple[Seat, int], ...]]("~barred", ())
"""The immediate goals, each by its player and its place, that are met only because somebody went home."""
ABANDONED = PrivateField[bool]("~abandoned", False)
"""The game could not go on without somebody who went home, so its goals are not judged."""
PINS_CLEARED = PrivateField[tuple[int, ...]]("~pins_cleared", ())
"""The viewers whose PINs were cleared, once for each time."""

# Of a player.
GONE = PrivateField[Literal["left", "conceded"] | None](GONE_KEY, None)
"""Such a player cannot win, and is left out when players are compared."""
NEWS = PrivateField[int]("~news", 0)
"""How many times the player has been given a new secret to look at."""
OLD_NEWS = PrivateField[int]("~old_news", 0)
"""How many of those are from earlier phases, and no longer call the player to the laptop."""
VERDICT = PrivateField[tuple[Phrase, ...]]("~verdict", ())
"""Why the player won or lost."""

# Of a piece.
KIND = PrivateField[str | None]("~kind", None)


@lru_cache(maxsize=1024)
def draw_count(purpose: str) -> PrivateField[int]:
    """How often the game has used chance for this purpose."""
    return PrivateField(f"drawn:{purpose}", 0)


def outlasts_a_new_deal(key: str) -> bool:
    """Whether a game or a player keeps this when set-up begins again."""
    keys = ("name", NEWS.key, OLD_NEWS.key, PINS_CLEARED.key)
    return key in keys or key.startswith((option_key(""), draw_count("").key))


def scoring_snapshot(turn: int, phase: str) -> PrivateField[Snapshot]:
    """What the game was scored on at that time."""
    return PrivateField(f"{SCORED.key} {turn} {phase}", ())


def may_hold_secrets(things: FieldStore, key: str) -> bool:
    """Whether this is the key of a private field that is worked out from hidden fields."""
    snapshots = (scoring_snapshot(turn, phase) for turn, phase in SCORED.of(things[GAME]))
    return key in (VERDICT.key, BARRED.key, SCORED.key, *(snapshot.key for snapshot in snapshots))
