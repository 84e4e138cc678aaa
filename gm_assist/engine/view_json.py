"""A view as JSON. Its keys are public: `docs/commands.md` lists them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from gm_assist.scenario.types import GAME, Value
from gm_assist.scenario.vocabulary import Field

if TYPE_CHECKING:
    from gm_assist.engine.views import View


def view_as_json(view: "View") -> dict[str, Any]:
    fields = view.book.fields
    own = {owner: [f for f in fields[owner].values() if f.spec and not f.spec.internal] for owner in fields}
    of_the_game = [*(fields["game"][name] for name in ("winners", "order", "active")), *own["game"]]
    of_players = [fields["player"]["vp"], fields["player"]["out"], *own["player"]]
    return {
        "scenario": view.book.scenario.id,
        "phase": view.phase,
        "turn": view.turn,
        "over": view.over,
        **_fields(view, GAME, of_the_game),
        "players": {view.name(seat): _fields(view, seat, of_players) for seat in view.seats},
        "ledger": [
            {
                "line": s.number,
                "player": view.name(s.seat),
                "vp": s.points,
                "turn": s.turn,
                "why": s.why,
                "void": s.void,
            }
            for s in view.ledger()
        ],
        "log": [line.text for line in view.log()],
        "clock": None,
    }


def _fields(view: "View", thing: int, fields: Sequence[Field]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for field in fields:
        key = (field.spec and field.spec.view_as) or field.name
        if found.get(key) is None:
            found[key] = _named(view, field, view.read(thing, field))
    return found


def _named(view: "View", field: Field, value: Value) -> Value:
    if isinstance(value, tuple):
        return [_named(view, field, item) for item in value]
    return view.name(value) if value and (field.type.item or field.type).name == "player" else value
