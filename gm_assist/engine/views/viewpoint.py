"""The ground of every view: one viewer's reading of one state."""

from collections.abc import Sequence
from typing import NamedTuple

from gm_assist.engine.model.state import CARDS, REFEREED
from gm_assist.engine.model.visibility import NO_REFEREE, REFEREE, TABLE, may_see, may_show_secrets
from gm_assist.engine.rules.notes import Note, may_see_secrets
from gm_assist.engine.run.game import JUST_DEAL, Game
from gm_assist.errors import Illegal
from gm_assist.scenario.expressions.fields import OVER, Field
from gm_assist.scenario.field_store import GAME, FieldValue, Phrase


class ShownNote(NamedTuple):
    title: str
    text: str
    secret: bool = False
    """The table cannot see this."""
    withheld: bool = False
    """This stands in for something that the viewer cannot see."""


class Viewpoint:
    def __init__(self, game: Game, viewer: int) -> None:
        self._state, self._notices, self._things = game.state, game.notices, game.state.things
        if viewer == REFEREE and not may_show_secrets(self._things):
            raise Illegal(NO_REFEREE)
        self.book, self.viewer, self._done = game.book, viewer, game.done
        table = self._things[GAME]
        self.phase: str = table["phase"]
        self.turn: int = table["turn"]
        self.over = self.phase == OVER
        self.seats: tuple[int, ...] = table["players"]
        self.order: tuple[int, ...] = table["order"]
        self.active: int | None = table["active"]
        self.winners: tuple[int, ...] = table["winners"]
        self.refereed: bool = table[REFEREED]
        self.real_cards: bool = table[CARDS] == "real"
        self.bots, self.alone, self.phones = game.bots, game.alone, game.phones
        self.people = [seat for seat in self.seats if seat not in self.bots]
        self.just_deal = bool(game.settings.get(JUST_DEAL))

    def name(self, seat: int) -> str:
        return str(self._things[seat]["name"])

    def value(self, seat: int, name: str) -> FieldValue:
        """A player's field, or None if it is hidden from this viewer."""
        return self.read(seat, self.book.fields["player"][name])

    def is_out(self, thing: int) -> bool:
        return bool(self._things[thing]["out"])

    def read(self, thing: int, field: Field) -> FieldValue:
        """Any field, or None if it is hidden from this viewer."""
        if not may_see(self._things, self.viewer, thing, field):
            return None
        return (
            field.derived.run(self._things, {"me": thing})
            if field.derived
            else self._things[thing][field.name]
        )

    def _say(self, phrase: Phrase) -> str:
        return self.book.wording.phrase(phrase, self._things)

    def _notes(self, notes: Sequence[Note], me: int) -> list[ShownNote]:
        found = []
        for note in notes:
            read = note.read(self._things, self.viewer, me)
            if isinstance(read, str):
                found.append(ShownNote("", read, withheld=True))
            elif read:
                secret = not may_see_secrets(note.secrets, self._things, TABLE, me)
                found += [ShownNote(self._say(title), self._say(text), secret) for title, text in read]
        return found
