"""The ground of every view: one viewer's reading of one state."""

import copy
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

from gm_assist.engine.model.private_fields import CHANCE_BY, GONE, REFEREED, SCORED
from gm_assist.engine.model.state import kind_of_thing, with_values
from gm_assist.engine.model.viewers import (
    NO_REFEREE,
    REFEREE,
    TABLE,
    Viewer,
    may_see,
    may_see_all,
    may_see_fields,
    may_show_secrets,
)
from gm_assist.engine.rules.action import Action
from gm_assist.engine.rules.notes import Note
from gm_assist.engine.rules.scoring import as_scored
from gm_assist.engine.run.game import Game
from gm_assist.errors import Illegal
from gm_assist.scenario.expressions.fields import OVER, Field
from gm_assist.scenario.field_store import (
    GAME,
    FieldValue,
    Phrase,
    PieceId,
    Seat,
    ThingId,
    option_key,
    seat_number,
)


class ShownNote(NamedTuple):
    """A note as one viewer is shown it."""

    title: str
    text: str
    secret: bool = False
    """The table cannot see this."""
    withheld: bool = False
    """This stands in for something that the viewer cannot see."""


class Viewpoint:
    """The fields of a game as one viewer may know them. `read` is where a secret is withheld."""

    def __init__(self, game: Game, viewer: Viewer) -> None:
        self._state, self._notices, self._things = game.state, game.notices, game.state.things
        if viewer == REFEREE and not may_show_secrets(self._things):
            raise Illegal(NO_REFEREE)
        self.book, self.viewer = game.book, viewer
        of_game = self._things[GAME]
        self.phase = of_game["phase"]
        self.turn = of_game["turn"]
        self.over = self.phase == OVER
        self.seats = of_game["players"]
        self.order = of_game["order"]
        self.active = of_game["active"]
        self.winners = of_game["winners"]
        self.refereed = REFEREED.of(of_game)
        self.real_cards = CHANCE_BY.of(of_game) == "real"
        self.bots = {seat: kind for seat, kind in game.settings.bots.items() if seat in self.seats}
        self.alone, self.phones = game.settings.alone, game.phones
        self.people = [seat for seat in self.seats if seat not in self.bots]
        self.just_deal = game.settings.just_deal

    def name(self, thing: ThingId) -> str:
        return self._things[thing]["name"]

    def value(self, seat: Seat, name: str) -> FieldValue:
        """A player's field, or None if it is hidden from this viewer."""
        return self.read(seat, self.book.field_rules.fields["player"][name])

    def is_out(self, thing: ThingId) -> bool:
        return bool(self._things[thing]["out"])

    def gone(self, seat: Seat) -> str | None:
        """`left` or `conceded`, if the player has."""
        return GONE.of(self._things[seat])

    def seat_number(self, seat: Seat) -> int:
        return seat_number(self.seats, seat)

    def read(self, thing: ThingId, field: Field) -> FieldValue:
        """Any field, or None if it is hidden from this viewer."""
        if not may_see(self._things, self.viewer, thing, field):
            return None
        return (
            field.derived.run(self._things, {"me": thing})
            if field.derived
            else self._things[thing][field.name]
        )

    def pieces(self, kind: str, holder: ThingId = GAME) -> tuple[PieceId, ...]:
        return tuple(self._things[holder][self.book.scenario.pieces[kind].plural])

    def pieces_like(self, some: Sequence[PieceId]) -> tuple[PieceId, ...]:
        """All of their kind, in play or not: one player's, if these are all that player's."""
        kind = kind_of_thing(self._things, some[0])
        owners = {self._things[piece].get("owner") for piece in some}
        return self.pieces(
            kind, owners.pop() if len(owners) == 1 and self.book.scenario.pieces[kind].owned else GAME
        )

    def options(self) -> dict[str, str]:
        of_game = self._things[GAME]
        return {
            name: option.kind.word(of_game[option_key(name)], [])
            for name, option in self.book.options.items()
        }

    def in_play(self, kind: str, member: str) -> bool:
        return bool(self.book.field_rules.member_in_play[kind, member](self._things, {}))

    def in_use(self, action: Action) -> bool:
        return action.in_play(self._things)

    def mechanics_keys(self) -> dict[str, object]:
        """What mechanics add to the JSON view."""
        sections = (section(self.book, self._things) for section in self.book.registry.json_sections)
        return {key: value for section in sections for key, value in section.items()}

    def sees_everything(self) -> bool:
        return may_see_all(self._things, self.viewer)

    def supposing(self, answers: Mapping[tuple[Seat, str], FieldValue]) -> Self:
        """This view as it would be with these facts, by seat and name."""
        other = copy.copy(self)
        other._things = with_values(self._things, answers)
        return other

    def as_scored(self, turn: int, phase: str) -> Self:
        """This view with the fields that were scored then, as they were then, if that has happened yet."""
        other = copy.copy(self)
        other.over, other.phase = False, phase
        if (turn, phase) not in SCORED.of(self._things[GAME]):
            return other
        other._things = as_scored(self._things, turn, phase)
        for seat in self.seats:
            other._things[seat]["out"] = seat not in other._things[GAME]["living"]
        return other


class ViewSection:
    """One subject of a view. Each mechanic that has something to show has a section of its own."""

    def __init__(self, view: Viewpoint) -> None:
        self._view, self._things = view, view._things
        self._state, self._notices = view._state, view._notices
        self.book, self.viewer = view.book, view.viewer

    def _say(self, phrase: Phrase) -> str:
        return self.book.field_rules.wording.phrase(phrase, self._things)

    def _notes(self, notes: Sequence[Note], me: ThingId) -> list[ShownNote]:
        found = []
        for note in notes:
            read = note.read(self._things, self.viewer, me)
            if isinstance(read, str):
                found.append(ShownNote("", read, withheld=True))
            elif read:
                secret = not may_see_fields(note.secrets, self._things, TABLE, me)
                found += [ShownNote(self._say(title), self._say(text), secret) for title, text in read]
        return found
