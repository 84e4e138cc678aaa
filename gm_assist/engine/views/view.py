"""What one viewer may know of a game. It is built up from what they see, and only when asked for."""

import heapq
from collections.abc import Iterator
from itertools import chain, islice, takewhile
from typing import Any, NamedTuple

from gm_assist.engine.model.state import ALERT, ENDING, LASTING, VERDICT, kind_of_thing
from gm_assist.engine.model.visibility import may_read_line, may_see_all
from gm_assist.engine.rules.action import Action, Command, always, never
from gm_assist.engine.rules.notes import may_see_secrets
from gm_assist.engine.rules.registry import HeldCard
from gm_assist.engine.views.as_json import view_as_json
from gm_assist.engine.views.scores import ScoreView
from gm_assist.engine.views.viewpoint import ShownNote
from gm_assist.errors import RuleFault
from gm_assist.mechanics.battlefield.geometry import BattlefieldMap
from gm_assist.scenario.field_store import GAME
from gm_assist.session.rematch import kept_commands
from gm_assist.text import listing

LOG_LINES = 50


class LogEntry(NamedTuple):
    serial: int
    turn: int
    text: str
    private: bool


class View(ScoreView):
    def options(self) -> dict[str, str]:
        table = self._things[GAME]
        return {
            name: option.kind.word(table[f"option:{name}"], []) for name, option in self.book.options.items()
        }

    def last_turn(self) -> int | None:
        last: int | None = self.book.last_turn(self._things, {})
        return last

    def stage(self) -> str:
        if self.over:
            return "Game over"
        if self.just_deal:
            return "Just deal"
        last = self.last_turn()
        return f"Turn {self.turn}{f' of {last}' if last else ''}" if self.turn else "Set-up"

    def phase_name(self, phase: str) -> str:
        return self.book.wording.value("phase", phase, self._things)

    def upcoming(self) -> str:
        """Where `next` leads, as far as can be told before it is taken."""
        try:
            return self._upcoming()
        except RuleFault:
            return "the next phase"

    def _upcoming(self) -> str:
        book, phase = self.book, self.book.phases[self.phase]
        later = book.stages[phase.stage][phase.place + (not phase.repeats(self._things, {})) :]
        last = self.last_turn()
        if phase.has_steps and (phase.repeats is not never or (later and later[0].wanted is not always)):
            return "the next phase"  # it may hang on what leaving this one does
        if phase.stage == "turn" and last is not None and self.turn >= last:
            later = later + book.stages["closing"]
        elif phase.stage != "closing" and not any(other.wanted(self._things, {}) for other in later):
            return f"turn {self.turn + 1}"
        return next(
            (self.phase_name(other.id) for other in later if other.wanted(self._things, {})), "the result"
        )

    def in_play(self, kind: str, member: str) -> bool:
        return bool(self.book.in_play[kind, member](self._things, {}))

    def sees_everything(self) -> bool:
        return may_see_all(self._things, self.viewer)

    def now(self) -> list[ShownNote]:
        return [] if self.over else self._notes(self.book.phases[self.phase].now, GAME)

    def alert(self) -> str | None:
        text: str | None = self._things[GAME][ALERT]
        return text

    def reminders(self) -> list[ShownNote]:
        of_cards = (self._notes(card.reminders, seat) for seat in self.seats for card in self.cards(seat))
        return list(dict.fromkeys(chain(self._notes(self.book.reminders, GAME), *of_cards)))

    def tags(self, thing: int) -> list[ShownNote]:
        """Of a player or a piece."""
        return self._notes(
            self.book.piece_tags.get(kind_of_thing(self._things, thing), self.book.tags), thing
        )

    def briefing(self, seat: int) -> list[ShownNote]:
        return self._notes(self.book.briefing, seat)

    def own_secrets(self) -> list[ShownNote]:
        """The viewer's own hidden fields, each with the text of its value if that has one."""
        found = []
        for field in self.book.fields["player"].values():
            hidden = field.spec and not (field.spec.internal or field.locked) and field.seen != "all"
            if hidden and (value := self.read(self.viewer, field)):
                kind = (field.type.item or field.type).name
                member = self.book.scenario.values.get(kind, {}).get(value)
                title = f"Your {field.label}: {self.book.wording.value(kind, value, self._things)}"
                known = [
                    f"{self.name(seat)}: {self.book.wording.value(kind, theirs, self._things)}."
                    for seat in self.seats
                    if seat != self.viewer and (theirs := self.read(seat, field))
                ]
                found.append(
                    ShownNote(title, " ".join([member.text if member else "", *known]).strip(), secret=True)
                )
        return found

    def ending(self) -> str | None:
        why = self._things[GAME][ENDING]
        return None if why is None else self._say(why)

    def result(self) -> str | None:
        """Who won, once the game is over."""
        if not self.winners:
            return self.book.scenario.no_winner if self.over else None
        return f"{listing(map(self.name, self.winners))} {'wins' if len(self.winners) == 1 else 'win'}."

    def verdict(self, seat: int) -> list[str] | None:
        """Why a player won or lost; None where the reason would give away a secret."""
        if seat not in self.winners and not may_see_secrets(
            self.book.goal_secrets, self._things, self.viewer, seat
        ):
            return None
        return [self._say(reason) for reason in self._things[seat][VERDICT]]

    def panel(self) -> list[ShownNote]:
        """The scenario's own panel, note by note so that like stands with like."""
        return [
            words for note in self.book.panel for seat in self.seats for words in self._notes([note], seat)
        ]

    def standing_title(self) -> str:
        panel, deck = self.book.scenario.screen.panel, self.book.scenario.variants
        return panel.title if panel else deck.name if deck else "In play"

    def loose_pieces(self) -> list[ShownNote]:
        """Those that are nobody's, with their tags."""
        kinds = (kind for kind, spec in self.book.scenario.pieces.items() if not spec.owned)
        return [
            ShownNote(self.name(piece), " · ".join(tag.text for tag in tags))
            for kind in kinds
            for piece in self.pieces(kind)
            if not self.is_out(piece) and (tags := self.tags(piece))
        ]

    def lasting(self) -> list[str]:
        return [self._say(phrase) for _, phrase in self._things[GAME][LASTING]]

    def hand(self, seat: int) -> list[HeldCard] | None:
        """None where there are no hands in the app, or this one is hidden."""
        describe = self.book.registry.hand
        visible = describe and self.value(seat, "hand") is not None
        return describe(self._things, seat, self.book.wording) if describe and visible else None

    def pieces(self, kind: str, holder: int = GAME) -> tuple[int, ...]:
        return tuple(self._things[holder][self.book.scenario.pieces[kind].plural])

    def plan(self) -> BattlefieldMap | None:
        """The battlefield, where the scenario has a map."""
        draw = self.book.registry.battlefield
        return draw(self._things, self.viewer, self.book.wording) if draw else None

    def in_use(self, action: Action) -> bool:
        return action.in_play(self._things)

    def kept(self) -> list[Command]:
        """What was entered in a phase that the scenario keeps for a rematch."""
        return kept_commands(self.book, self._done)

    def newest_lines(self) -> Iterator[LogEntry]:
        lines = (
            line for line in self._state.newest_lines() if may_read_line(self._things, self.viewer, line)
        )
        for line in heapq.merge(lines, reversed(self._notices), key=lambda line: -line.serial):
            yield LogEntry(line.serial, line.turn, self._say(line.phrase), line.audience is not None)

    def own_lines(self) -> Iterator[str]:
        """The lines that were told to this seat and not to the table, the newest first."""
        return (self._say(line.phrase) for line in self._state.told_to(self.viewer))

    def log(self, most: int | None = LOG_LINES) -> list[LogEntry]:
        return list(islice(self.newest_lines(), most))[::-1]

    def since(self, serial: int) -> list[LogEntry]:
        return list(takewhile(lambda line: line.serial > serial, self.newest_lines()))[::-1]

    def as_json(self) -> dict[str, Any]:
        return view_as_json(self)
