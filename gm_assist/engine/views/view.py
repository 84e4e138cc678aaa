"""What one viewer may know of a game. It is built up from what they see, and only when asked for."""

from collections.abc import Sequence
from typing import Any

from gm_assist.engine.views.log import LogView
from gm_assist.engine.views.notes import NotesView
from gm_assist.engine.views.outcome import OutcomeView
from gm_assist.engine.views.progress import FactsView, ProgressView
from gm_assist.engine.views.scores import ScoreView
from gm_assist.engine.views.viewpoint import Viewpoint
from gm_assist.scenario.expressions.fields import Field
from gm_assist.scenario.field_store import GAME, FieldValue, ThingId


class View(Viewpoint):
    """All that screens, phones and reports get. A mechanic's section is made from it: `HandView(view)`."""

    @property
    def progress(self) -> ProgressView:
        return ProgressView(self)

    @property
    def notes(self) -> NotesView:
        return NotesView(self)

    @property
    def scores(self) -> ScoreView:
        return ScoreView(self)

    @property
    def facts(self) -> FactsView:
        return FactsView(self)

    @property
    def log(self) -> LogView:
        return LogView(self)

    @property
    def outcome(self) -> OutcomeView:
        return OutcomeView(self)

    def as_json(self) -> dict[str, Any]:
        return view_as_json(self)


def view_as_json(view: Viewpoint) -> dict[str, Any]:
    game, player = view.book.field_rules.fields["game"], view.book.field_rules.fields["player"]
    of_the_game = [game["winners"], game["order"], game["active"], *_own(view, "game")]
    categories = (player[name] for name in view.book.scenario.categories)
    of_players = [player["vp"], player["out"], *categories, *_own(view, "player")]
    return {
        "scenario": view.book.scenario.id,
        "phase": view.phase,
        "turn": view.turn,
        "over": view.over,
        **_ranking(view),
        **view.mechanics_keys(),
        **_fields(view, GAME, of_the_game),
        **_pieces(view, GAME),
        "players": {
            view.name(seat): {
                **({how: True} if (how := view.gone(seat)) else {}),
                **_fields(view, seat, of_players),
                **_pieces(view, seat),
            }
            for seat in view.seats
        },
        "ledger": [
            {
                "line": s.number,
                "player": view.name(s.seat),
                "vp": s.points,
                "turn": s.turn,
                "why": s.why,
                "void": s.void,
            }
            for s in ScoreView(view).ledger()
        ],
        "log": [line.text for line in LogView(view).recent()],
        "clock": None,
    }


def _ranking(view: Viewpoint) -> dict[str, dict[str, int]]:
    if not (view.over and ScoreView(view).has_vp()):
        return {}
    return {"ranking": {view.name(seat): place for seat, place in OutcomeView(view).ranking().items()}}


def _own(view: Viewpoint, owner: str) -> list[Field]:
    return [
        field
        for field in view.book.field_rules.fields[owner].values()
        if field.spec and not field.spec.internal
    ]


def _pieces(view: Viewpoint, holder: ThingId) -> dict[str, Any]:
    return {
        spec.plural: {
            view.name(piece): _fields(view, piece, _own(view, kind)) for piece in view.pieces(kind, holder)
        }
        for kind, spec in view.book.scenario.pieces.items()
        if spec.owned == (holder != GAME)
    }


def _fields(view: Viewpoint, thing: ThingId, fields: Sequence[Field]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for field in fields:
        key = (field.spec and field.spec.view_as) or field.name
        if found.get(key) is None:
            found[key] = _named(view, field, view.read(thing, field))
    return found


def _named(view: Viewpoint, field: Field, value: FieldValue) -> FieldValue:
    kind = (field.type.item or field.type).name
    if kind != "player" and kind not in view.book.scenario.pieces:
        return list(value) if isinstance(value, tuple) else value
    if isinstance(value, tuple):
        return [item and view.name(item) for item in value]
    return value and view.name(value)
