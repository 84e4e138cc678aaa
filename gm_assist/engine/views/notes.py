"""A scenario's words for the screens, as far as a viewer may read them."""

from collections.abc import Collection, Sequence
from itertools import chain

from gm_assist.engine.arguments.questions import BY_THE_APP
from gm_assist.engine.model.private_fields import ALERT, LASTING
from gm_assist.engine.model.state import kind_of_thing
from gm_assist.engine.model.viewers import seat_of
from gm_assist.engine.views.viewpoint import ShownNote, ViewSection
from gm_assist.scenario.field_store import GAME, FieldValue, Seat, ThingId


class NotesView(ViewSection):
    """Prompts, reminders, tags and briefings."""

    def now(self) -> list[ShownNote]:
        return [] if self._view.over else self._notes(self.book.schedule.phases[self._view.phase].now, GAME)

    def alert(self) -> str | None:
        return ALERT.of(self._things[GAME])

    def reminders(self) -> list[ShownNote]:
        sources = (source(self._things, self.viewer) for source in self.book.registry.reminders)
        of_mechanics = (self._notes(notes, seat) for notes, seat in chain.from_iterable(sources))
        return list(dict.fromkeys(chain(self._notes(self.book.notes.reminders, GAME), *of_mechanics)))

    def tags(self, thing: ThingId) -> list[ShownNote]:
        """Of a player or a piece."""
        return self._notes(
            self.book.notes.piece_tags.get(kind_of_thing(self._things, thing), self.book.notes.tags), thing
        )

    def briefing(self, seat: Seat) -> list[ShownNote]:
        return self._notes(self.book.notes.briefing, seat)

    def own_secrets(self) -> list[ShownNote]:
        """The viewer's own hidden fields, each with the text of its value if that has one."""
        found: list[ShownNote] = []
        if (me := seat_of(self.viewer)) is None:
            return found
        wording = self.book.field_rules.wording
        for field in self.book.field_rules.fields["player"].values():
            hidden = field.spec and not (field.spec.internal or field.locked) and field.seen != "all"
            if hidden and (value := self._view.read(me, field)):
                kind = (field.type.item or field.type).name
                member = self.book.scenario.values.get(kind, {}).get(value)
                title = f"Your {field.label}: {wording.value(kind, value, self._things)}"
                known = [
                    f"{self._view.name(seat)}: {wording.value(kind, theirs, self._things)}."
                    for seat in self._view.seats
                    if seat != self.viewer and (theirs := self._view.read(seat, field))
                ]
                found.append(
                    ShownNote(title, " ".join([member.text if member else "", *known]).strip(), secret=True)
                )
        return found

    def panel(self) -> list[ShownNote]:
        """The scenario's own panel, note by note so that like stands with like."""
        return [
            words
            for note in self.book.notes.panel
            for seat in self._view.seats
            for words in self._notes([note], seat)
        ]

    def panel_title(self) -> str:
        panel = self.book.scenario.screen.panel
        return panel.title if panel else self.book.registry.panel_title

    def loose_pieces(self, but: Collection[str] = ()) -> list[ShownNote]:
        """Those that are nobody's, with their tags."""
        kinds = (kind for kind, spec in self.book.scenario.pieces.items() if not (spec.owned or kind in but))
        return [
            ShownNote(self._view.name(piece), " · ".join(tag.text for tag in tags))
            for kind in kinds
            for piece in self._view.pieces(kind)
            if not self._view.is_out(piece) and (tags := self.tags(piece))
        ]

    def descriptions(self, values: Sequence[FieldValue]) -> dict[FieldValue, str]:
        """What these choices mean, if they are members of one of the scenario's sets."""
        named = [value for value in values if isinstance(value, str) and value != BY_THE_APP]
        for members in self.book.scenario.values.values():
            if named and all(value in members for value in named):
                return {value: members[value].text for value in named if members[value].text}
        return {}

    def lasting(self) -> list[str]:
        return [self._say(phrase) for _, phrase in LASTING.of(self._things[GAME])]
