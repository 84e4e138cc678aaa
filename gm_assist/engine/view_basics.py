"""The ground of every view: one viewer's reading of one state."""

from collections.abc import Sequence
from typing import NamedTuple

from gm_assist.engine.game import JUST_DEAL, Game
from gm_assist.engine.notes import Note, may_read
from gm_assist.engine.sight import NO_REFEREE, REFEREE, TABLE, sees, trusted
from gm_assist.engine.state import CARDS, REFEREED
from gm_assist.errors import Illegal
from gm_assist.scenario.fields import OVER, Field
from gm_assist.scenario.types import GAME, Phrase, Value


class Words(NamedTuple):
    title: str
    text: str
    secret: bool = False
    """The table cannot see this."""
    withheld: bool = False
    """This stands in for something that the viewer cannot see."""


class BasicView:
    def __init__(self, game: Game, viewer: int) -> None:
        self._state, self._notices, self._things = game.state, game.notices, game.state.things
        if viewer == REFEREE and not trusted(self._things):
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

    def value(self, seat: int, name: str) -> Value:
        """A player's field, or None if it is hidden from this viewer."""
        return self.read(seat, self.book.fields["player"][name])

    def is_out(self, thing: int) -> bool:
        return bool(self._things[thing]["out"])

    def read(self, thing: int, field: Field) -> Value:
        """Any field, or None if it is hidden from this viewer."""
        if not sees(self._things, self.viewer, thing, field):
            return None
        return (
            field.derived.run(self._things, {"me": thing})
            if field.derived
            else self._things[thing][field.name]
        )

    def _say(self, phrase: Phrase) -> str:
        return self.book.wording.phrase(phrase, self._things)

    def _notes(self, notes: Sequence[Note], me: int) -> list[Words]:
        found = []
        for note in notes:
            read = note.read(self._things, self.viewer, me)
            if isinstance(read, str):
                found.append(Words("", read, withheld=True))
            elif read:
                secret = not may_read(note.secrets, self._things, TABLE, me)
                found += [Words(self._say(title), self._say(text), secret) for title, text in read]
        return found
