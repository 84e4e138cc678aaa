"""Everything that is true of one game at one moment.

A state is never changed once it is published. A command works on a fork, which shares whatever the
command does not touch; so undo only has to keep the old state.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from gm_assist.scenario.field_store import GAME, FieldStore, FieldValue, Phrase

# The engine's private fields. No scenario can spell a name with "~".
ALERT = "~alert"
ALL_SHOWN = "~all_shown"
ENDING = "~ending"
KIND = "~kind"
LASTING = "~lasting"
NEWS = "~news"
OLD_NEWS = "~old_news"
ROUND = "~round"
"""Once the order has changed in the middle of a round: who is still to go after the active player."""
LAST_TURN = "~last_turn"
SCORED = "~scored"
UNVEILED = "~unveiled"
VERDICT = "~verdict"
ORDERED = "ordered"
REFEREED = "option:referee"
CARDS = "option:cards"


class LogLine(NamedTuple):
    serial: int
    turn: int
    audience: tuple[int, ...] | None
    """The seats that may read it besides the referee; None for everyone."""
    phrase: Phrase


class LedgerLine(NamedTuple):
    seat: int
    points: int
    turn: int
    why: Phrase
    rule: str | None = None
    """Which of the scenario's score lines made it, so that an amended turn can find it again."""
    pair: int | None = None
    """For VP that changed hands: the number of the first line of the two."""
    cancels: int | None = None
    """The number of the line that it voids. Lines are numbered from 1."""
    category: str | None = None


def kind_of_thing(things: FieldStore, thing: int) -> str:
    """`game`, `player`, or a kind of piece."""
    return "game" if thing == GAME else str(things[thing].get(KIND, "player"))


def standing_lines(ledger: Sequence[LedgerLine]) -> dict[int, LedgerLine]:
    """By their numbers, the lines that neither cancel another nor are cancelled."""
    cancelled = {line.cancels for line in ledger}
    return {
        number: line for number, line in enumerate(ledger, 1) if number not in cancelled and not line.cancels
    }


LogLink: TypeAlias = tuple[int, int, tuple[int, ...] | None, Phrase, "LogLink | None"]
"""A `LogLine` and then the link before it, so that states share their past."""


@dataclass(slots=True, eq=False)
class State:
    things: FieldStore
    log: LogLink | None = None
    ledger: tuple[LedgerLine, ...] = ()
    told: LogLink | None = None
    """Those lines of the log that are not for everyone."""
    at_rest: bool | None = None
    """Set while the rules are known to have nothing to do: to whether the goals were judged with them."""
    _copied: set[int] = field(default_factory=set)

    @classmethod
    def empty(cls, players: int) -> "State":
        seats = tuple(range(1, players + 1))
        game: dict[str, FieldValue] = {
            "players": seats,
            "living": seats,
            "order": (),
            "winners": (),
            "active": None,
            "turn": 0,
        }
        game |= {
            "phase": "",
            ALERT: None,
            ALL_SHOWN: False,
            ENDING: None,
            ORDERED: False,
            UNVEILED: (),
            LASTING: (),
            SCORED: (),
        }
        player = {"name": "", "vp": 0, "out": False, "won": False, NEWS: 0, OLD_NEWS: 0, VERDICT: ()}
        return cls([game, *(dict(player) for _ in seats)])

    def fork(self) -> "State":
        return State(self.things.copy(), self.log, self.ledger, self.told, self.at_rest, set())

    def write(self, thing: int, name: str, value: FieldValue) -> None:
        if thing not in self._copied:
            self._copied.add(thing)
            self.things[thing] = self.things[thing].copy()
        self.things[thing][name] = value

    def write_line(self, serial: int, audience: tuple[int, ...] | None, phrase: Phrase) -> None:
        self.log = (serial, self.things[GAME]["turn"], audience, phrase, self.log)
        if audience:
            self.told = (serial, 0, audience, phrase, self.told)

    def create(self, kind: str) -> None:
        self._copied.add(len(self.things))
        self.things.append({KIND: kind})

    def told_to(self, seat: int) -> Iterator[LogLine]:
        link = self.told
        while link:
            if seat in (link[2] or ()):
                yield LogLine(*link[:4])
            link = link[4]

    def newest_lines(self) -> Iterator[LogLine]:
        link = self.log
        while link:
            yield LogLine(*link[:4])
            link = link[4]
