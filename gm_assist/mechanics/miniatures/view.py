"""The section of a view that shows miniatures and markers. All of it is public."""

from typing import NamedTuple

from gm_assist.engine.rules.action import Action, Command
from gm_assist.engine.rules.facts import Fact
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.engine.views.viewpoint import ViewSection
from gm_assist.mechanics.battlefield.geometry import Area, Point
from gm_assist.mechanics.cards.faces import Faces
from gm_assist.mechanics.miniatures.activation import left_to
from gm_assist.mechanics.miniatures.following import places_implied, possible_victims, removal
from gm_assist.mechanics.miniatures.rules import Tabletop
from gm_assist.mechanics.miniatures.store import (
    DEPLOYED,
    FORCE,
    MARKERS,
    MODE,
    OWN_FORCE,
    READY,
    ZONES,
    Mode,
    acting,
    can_act,
    position,
)
from gm_assist.mechanics.miniatures.walking import in_zones
from gm_assist.scenario.field_store import GAME, FieldStore, PieceId, Seat


class Token(NamedTuple):
    """A miniature or a marker, as the map shows it."""

    id: PieceId
    label: str
    name: str
    owner: Seat | None
    at: Point
    is_marker: bool = False
    ready: bool = False
    """It has still to activate, or is activating."""


class Figures(NamedTuple):
    """What a miniature can do just now."""

    actions: int
    pace: int
    reach: int
    piece: PieceId | None


class TabletopView(ViewSection):
    """The table, in a game that has one."""

    def mode(self) -> Mode | None:
        return MODE.of(self._things[GAME])

    def can_be_laid(self) -> bool:
        """Whether the scenario describes forces."""
        return self.book.registry.find(Tabletop) is not None

    def has_own_force(self, seat: Seat) -> bool:
        return bool(OWN_FORCE.of(self._things[seat]))

    def is_mustered(self) -> bool:
        """Whether every side has entered its pieces, in a scenario whose miniatures are such."""
        plural = self._table.plural
        return plural is not None and all(self._things[seat][plural] for seat in self._view.seats)

    def is_deployed(self) -> bool:
        return DEPLOYED.of(self._things[GAME])

    def signs(self) -> frozenset[str]:
        """The letters of the map's markers that are now drawn where the model has them."""
        table = self.book.registry.find(Tabletop)
        return table.signs if table and self.is_deployed() else frozenset()

    def tokens(self) -> tuple[Token, ...]:
        things, now = self._things, acting(self._things)
        found = [
            Token(one, own["label"], own["name"], own["owner"], position(things, own), is_marker=True)
            for one in MARKERS.of(things[GAME])
            for own in [things[one]]
        ]
        for seat in self._view.seats:
            for one in (one for one in FORCE.of(things[seat]) if not things[one]["down"]):
                own, ready = things[one], one in READY.of(things[seat]) or bool(now and now[0] == one)
                found.append(Token(one, own["label"], own["name"], seat, own["at"], ready=ready))
        return tuple(found)

    def can_act(self, seat: Seat) -> tuple[PieceId, ...]:
        return can_act(self._things, seat)

    def acting(self) -> PieceId | None:
        return now[0] if (now := acting(self._things)) else None

    def figures(self, miniature: PieceId) -> Figures:
        table, own = self._table, self._things[miniature]
        left, _ = left_to(table, self._things, miniature)
        return Figures(left, table.pace_of(self._things, own), own["reach"], own["piece"])

    def is_in_activations(self) -> bool:
        table = self.book.registry.find(Tabletop)
        return bool(table and self.is_deployed() and self._view.phase in table.phases)

    def has_activations_left(self) -> bool:
        """For anyone whose activations the model counts. With real miniatures, that is the bots."""
        seats = self._view.seats if self.mode() == "screen" else self._view.bots
        return self.is_in_activations() and any(map(self.can_act, seats))

    def is_in_deployment(self) -> bool:
        table = self.book.registry.find(Tabletop)
        return bool(table and self.is_deployed() and self._view.phase == table.spec.deploy_in)

    def governs(self, action: Action) -> bool:
        """Whether it comes only from an order or a roll, so that nobody records it."""
        table = self.book.registry.find(Tabletop)
        return bool(table and self.mode() == "screen" and self._view.turn and action.name in table.governed)

    def objection(self, command: Command) -> str | None:
        """Why a person on screen should not simply record this."""
        if self.governs(self.book.actions[command.action]):
            return "On screen, that comes from an order to a miniature, or from the app's own roll."
        if command.action == "next" and self.mode() == "screen" and self.has_activations_left():
            return "There are miniatures that have still to activate."
        faces = self.book.registry.find(Faces)
        if not (faces and command.action == "play" and self.mode() == "screen"):
            return None
        face = faces.of(self._things, command.args).name
        if face in self._table.spec.cards and self._view.alone:
            return f"{face} would change nothing now. It is offered when its moment comes."
        return None

    def measures(self, fact: Fact) -> bool:
        """Whether nobody is asked it, because the positions are the truth."""
        table = self.book.registry.find(Tabletop)
        return bool(table and self.mode() == "screen" and any(fact.field is one for one, _ in table.measures))

    def command(self, name: str) -> str:
        """What one of the table's commands is called in this scenario."""
        return self._table.names[name]

    def places_implied(self, command: Command) -> list[Command]:
        estimating = self.mode() == "miniatures" and self.is_deployed()
        return list(places_implied(self._table, self._things, command)) if estimating else []

    def possible_victims(self, command: Command) -> list[list[PieceId]]:
        return possible_victims(self._table, self._things, command) if self.mode() == "miniatures" else []

    def removal(self, miniature: PieceId) -> Command:
        return removal(self._table, self._things, miniature)

    def edges(self) -> Area:
        return self._table.areas["edges"]

    @property
    def _table(self) -> Tabletop:
        table = self.book.registry.find(Tabletop)
        assert table is not None
        return table

    def places(self) -> list[Area]:
        """The areas that orders go to, and those that every table has."""
        table = self._table
        keys = [key for rule in table.orders for key in rule.areas]
        areas = (table.areas[key] for key in (*keys, "centre", "nw", "ne", "sw", "se"))
        return list({area.middle: area for area in areas}.values())

    def in_its_zones(self, seat: Seat, point: Point) -> bool:
        return in_zones(ZONES.of(self._things[seat]), point)

    def summary(self, seat: Seat) -> str | None:
        """Such as "3 of 5 to act", for a side of several."""
        own = self._things[seat]
        if len(FORCE.of(own)) < 2 or own["out"]:
            return None
        if self.is_in_activations() and (self.mode() == "screen" or seat in self._view.bots):
            return f"{len(READY.of(own))} of {own['standing']} to act"
        return f"{own['standing']} standing"


def table_as_json(book: Rulebook, things: FieldStore) -> dict[str, object]:
    """The view's key `table`, in a game that has one."""
    table, mode = book.registry.find(Tabletop), MODE.of(things[GAME])
    if table is None or mode is None:
        return {}

    def token(one: PieceId) -> dict[str, object]:
        own = things[one]
        (x, y), owner = position(things, own), own["owner"] and things[own["owner"]]["name"]
        return {"label": own["label"], "name": own["name"], "owner": owner, "x": x, "y": y}

    miniatures = [
        token(one)
        | {name: things[one][name] for name in ("kind", "cost", "move", "reach", "odds", "tough")}
        | {"actions": table.actions_of(things, things[one]), "standing": not things[one]["down"]}
        | {"ready": one in READY.of(things[seat]), "stand_in": not OWN_FORCE.of(things[seat])}
        for seat in things[GAME]["players"]
        for one in FORCE.of(things[seat])
    ]
    markers = [
        token(one)
        | {"sign": things[one]["sign"], "carrier": (by := things[one]["carrier"]) and things[by]["label"]}
        for one in MARKERS.of(things[GAME])
    ]
    now, edges = acting(things), table.areas["edges"]
    return {
        "table": {
            "mode": mode,
            "width": edges.width,
            "depth": edges.depth,
            "acting": now and {"label": things[now[0]]["label"], "ap": now[1]},
            "miniatures": miniatures,
            "markers": markers,
        }
    }
