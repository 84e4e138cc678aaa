"""Edits the draft of a log for a corrected fact, so that the line which told of it has the right value."""

from collections.abc import Iterator, Mapping

from gm_assist.engine.model.line_kinds import LineKind
from gm_assist.engine.model.state import kind_of_thing
from gm_assist.engine.rules.facts import answer_phrase
from gm_assist.engine.views.viewpoint import Viewpoint, ViewSection
from gm_assist.reports.draft import Draft, DraftLine, FieldOf, Source
from gm_assist.reports.prose import slots_of, with_value, without_prompts
from gm_assist.scenario.expressions.fields import Field
from gm_assist.scenario.field_store import GAME, SHOWN, FieldValue, Phrase, Seat, ThingId


class FactEditor(ViewSection):
    """Retells corrected facts. What it does to the lines that a viewer reads owes nothing to a secret."""

    def __init__(self, view: Viewpoint, draft: Draft) -> None:
        super().__init__(view)
        self._draft = draft

    def replace_answer(self, turn: int, fact: FieldOf, value: FieldValue) -> None:
        """Replace a turn's answer to a question. One that was never given goes before the turn's scoring."""
        draft, (seat, name) = self._draft, fact
        if not (answers := draft.answers[turn, fact]):
            answers.append(line := draft.new_line(None))
            if scoring := next((one for one in draft.scorings.values() if one.turn == turn), None):
                draft.insert(line, scoring)
            else:
                draft.lines.append(line)
        for line in answers:
            line.phrase = None
        field = self.book.field_rules.fields["player"][name]
        answers[-1].phrase, answers[-1].kind = answer_phrase(Seat(seat), field, value), LineKind.ANSWER

    def retell(self, changes: Mapping[FieldOf, FieldValue]) -> Iterator[DraftLine]:
        """Reword the lines that told of wrong values, and give a note of what each had said.

        A value that a scoring or an outright win has since rested on stays in the story, because what
        followed from it stands. There, and where no line told of it, the story says what is now so.
        """
        draft = self._draft
        for (thing, name), value in changes.items():
            field, old = self._field(thing, name), draft.values.get((thing, name))
            if field is None or value == old:
                continue
            source = self._unless_relied_on(draft.sources.get((thing, name)))
            if (
                source
                and thing in self._view.seats
                and name in self.book.facts.amendable
                and field.seen == "all"
            ):
                was_answered = bool(draft.answers[source.turn, (thing, name)])
                self.replace_answer(source.turn if was_answered else draft.turn, (thing, name), value)
            elif field.type.item:
                yield from self._move_items(thing, field, changes)
            elif source and name == "out" and old and (line := self._nearest_line(thing, source)):
                yield reworded(line, None)
            elif source and (found := self._line_with(thing, field, old, source)):
                yield reworded(found[0], _with(*found, value))
            elif name == "out" or not draft.is_over:
                self._say_what_is_so(thing, field, value)

    def _field(self, thing: ThingId, name: str) -> Field | None:
        """The field, if it is one of the scenario's own or `out`. A mechanic's is left to the notes."""
        field = self.book.field_rules.fields.get(kind_of_thing(self._things, thing), {}).get(name)
        return field if field and (field.spec or name == "out") else None

    def _unless_relied_on(self, source: Source | None) -> Source | None:
        return source if source and source.outcomes == self._draft.outcomes else None

    def _move_items(
        self, thing: ThingId, field: Field, changes: Mapping[FieldOf, FieldValue]
    ) -> Iterator[DraftLine]:
        """Retell each item that was taken out of a list as its new holder's, or else strike its line out."""
        draft, name = self._draft, field.name
        for item in dict.fromkeys(draft.values.get((thing, name)) or ()):
            source = self._unless_relied_on(draft.item_sources.get(((thing, name), item)))
            if item in changes[thing, name] or not source:
                continue
            if found := self._line_with(thing, field, item, source):
                line, slot = found[0], self._slot_naming(thing, found[0])
                holders = [other for (other, own), items in changes.items() if own == name and item in items]
                if holders and slot is not None and field.seen == "all":
                    draft.item_sources[(holders[0], name), item] = source
                    yield reworded(line, _with(line, slot, holders[0]))
                else:
                    yield reworded(line, None)

    def _nearest_line(self, thing: ThingId, source: Source) -> DraftLine | None:
        """Of the public lines that name a thing, the nearest to an event."""
        named = (line for line in _nearest_first(source) if self._slot_naming(thing, line) is not None)
        return next((line for line in named if line.audience is None), None)

    def _line_with(
        self, thing: ThingId, field: Field, value: FieldValue, source: Source
    ) -> tuple[DraftLine, int] | None:
        """Find the line that names both a thing and its field's value, and the slot that holds the value.

        Numbers and yes/no would match by coincidence, and so are not looked for. Nor is a line about another
        piece, which may belong to the player who was wrongly named.
        """
        kind, pieces = (field.type.item or field.type).name, self.book.scenario.pieces
        is_shown = source.is_shown and SHOWN.is_on(self._things[thing], field.name)
        is_secret = field.seen != "all" and not is_shown
        if kind in ("number", "yesno") or (is_secret and self._view.read(thing, field) is None):
            return None
        found = []
        for line in _nearest_first(source):
            slots, named = slots_of(line.phrase), self._slot_naming(thing, line)
            if (named is None and thing != GAME) or (is_secret and line.audience is None):
                continue
            if not any(own in pieces and held not in (thing, value) for own, held in slots):
                holding = (slot for slot, held in enumerate(slots) if held == (kind, value) and slot != named)
                found += [(slot < (named or 0), line, slot) for slot in holding]
        # A line that names the thing first is preferred: Ann's choice is "Ann names Cy", not "Cy names Ann".
        return min(found, key=lambda one: one[0])[1:] if found else None

    def _slot_naming(self, thing: ThingId, line: DraftLine) -> int | None:
        slots, named = slots_of(line.phrase), (kind_of_thing(self._things, thing), thing)
        return slots.index(named) if named in slots else None

    def _say_what_is_so(self, thing: ThingId, field: Field, value: FieldValue) -> None:
        """Add a line with a public field's new value, unless it is one that makes no sentence."""
        draft, owner, kind = self._draft, f"{{{kind_of_thing(self._things, thing)}}}", field.type.name
        phrase: Phrase
        if field.name == "out":
            phrase = f"{owner} is {'out of' if value else 'back in'} the game.", (thing,)
        elif field.seen != "all" or kind == "yesno" or (field.spec and field.spec.internal):
            return
        elif thing == GAME:
            phrase = f"The {{text}} is now {{{kind}}}.", (field.label, value)
        else:
            phrase = f"{owner}'s {{text}} is now {{{kind}}}.", (thing, field.label, value)
        draft.lines.append(line := draft.new_line(phrase))
        draft.sources[thing, field.name] = Source([line], 0, draft.turn, draft.outcomes)


def reworded(line: DraftLine, phrase: Phrase | None) -> DraftLine:
    """Give a line another phrase, or strike it out with None. Returns a note of what it had said."""
    said = without_prompts(line.phrase) if line.phrase else None
    line.phrase = phrase
    return DraftLine(
        line.serial, line.turn, said and ("The log had said: “{phrase}”", (said,)), line.audience
    )


def _with(line: DraftLine, slot: int, value: FieldValue) -> Phrase | None:
    return line.phrase and with_value(line.phrase, slot, value)


def _nearest_first(source: Source) -> list[DraftLine]:
    """The lines of a move by their distance from an event. Of two that are as near, the earlier is first."""
    places = sorted(range(len(source.lines)), key=lambda at: abs(at + 0.5 - source.position))
    return [source.lines[at] for at in places]
