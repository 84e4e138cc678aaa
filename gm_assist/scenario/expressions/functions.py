"""The functions that an expression can call: their types, and the Python behind them."""

from collections.abc import Sequence

from gm_assist.errors import Unanswered
from gm_assist.scenario.expressions.types import NUMBER, YESNO, Type, require_type
from gm_assist.scenario.field_store import MARKS, FieldValue, Seat, Thing, seat_number
from gm_assist.scenario.limits import LARGEST
from gm_assist.text import fold

OF_LISTS = ("all", "any", "sum", "len", "min", "max", "first", "only")
FIELD_TESTS = tuple(MARKS)
FUNCTIONS = (*OF_LISTS, *FIELD_TESTS, "about", "lower", "most", "after")


def result_of(function: str, item: Type, argument: str) -> Type:
    if function in ("first", "only"):
        return item.maybe()
    if function == "len":
        return NUMBER
    kind = YESNO if function in ("all", "any") else NUMBER
    require_type(item, kind, f"an item of {argument}")
    return kind


def _times(a: int, b: int) -> int:
    if abs(a * b) > LARGEST * LARGEST:
        raise OverflowError("a number grew too large")
    return a * b


def _only(items: Sequence[FieldValue]) -> FieldValue:
    return items[0] if len(items) == 1 else None


def _most(scores: Sequence[tuple[int, FieldValue]]) -> FieldValue:
    best = max((score for score, _ in scores), default=0)
    return _only([item for score, item in scores if score == best and best > 0])


def next_living(game: Thing, seat: Seat) -> Seat:
    """The next player round the table who is still in the game."""
    seats, living = game["players"], game["living"]
    place = seat_number(seats, seat)
    return next((other for other in seats[place:] + seats[:place] if other in living), seat)


def _answered(player: dict[str, FieldValue], fact: str) -> FieldValue:
    if player[fact] is None:
        raise Unanswered(f"{fact} for {player['name']}")
    return player[fact]


RUNTIME: dict[str, object] = {
    "__builtins__": {},
    "all": all,
    "any": any,
    "sum": sum,
    "len": len,
    "tuple": tuple,
    "min": lambda items: min(items) if items else 0,
    "max": lambda items: max(items) if items else 0,
    "only": _only,
    "most": _most,
    "after": next_living,
    "seat_number": seat_number,
    "times": _times,
    "answered": _answered,
    "lower": fold,
}
