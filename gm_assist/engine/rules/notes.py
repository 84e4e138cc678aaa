"""A scenario's words for the screen: prompts, reminders, briefings and the tags beside a player's name."""

from collections.abc import Sequence
from dataclasses import dataclass

from gm_assist.engine.model.state import KIND
from gm_assist.engine.model.visibility import may_see, may_see_all
from gm_assist.errors import RuleFault
from gm_assist.scenario.expressions.compiler import Expression
from gm_assist.scenario.expressions.fields import Field
from gm_assist.scenario.expressions.loops import Loop, loop_arguments, optional_loop
from gm_assist.scenario.expressions.scope import Scope
from gm_assist.scenario.expressions.types import YESNO
from gm_assist.scenario.expressions.vocabulary import Vocabulary
from gm_assist.scenario.field_store import GAME, Evaluator, FieldStore, Phrase
from gm_assist.scenario.schema.basics import NoteSpec

Secrets = tuple[tuple[str, Field], ...]
"""Hidden fields that something reads, each with its holder as the expression spells it."""


def secrets_of(vocabulary: Vocabulary, *expressions: Expression) -> Secrets:
    reads = vocabulary.secrets_in(*expressions)
    return tuple((read.holder, vocabulary.fields[read.owner][read.field]) for read in reads)


def may_see_secrets(secrets: Secrets, things: FieldStore, viewer: int, me: int) -> bool:
    holders = {things[me].get(KIND, "me"): me, "game": GAME}
    return may_see_all(things, viewer) or all(
        holder in holders and may_see(things, viewer, holders[holder], field) for holder, field in secrets
    )


@dataclass(frozen=True, slots=True)
class Note:
    phases: frozenset[str]
    applies: Evaluator
    title: Evaluator
    text: Evaluator
    hidden: str | None
    condition_secrets: Secrets
    text_secrets: Secrets
    discloses: bool
    loop: Loop | None

    def read(self, things: FieldStore, viewer: int, me: int) -> list[tuple[Phrase, Phrase]] | str:
        """Its title and text for each time that it applies; or, to one who may not read it, its stand-in."""
        try:
            return self._read(things, viewer, me) if things[GAME]["phase"] in self.phases else []
        except RuleFault as fault:
            return str(fault)

    def _read(self, things: FieldStore, viewer: int, me: int) -> list[tuple[Phrase, Phrase]] | str:
        told = self.discloses and viewer == me
        if not (told or may_see_secrets(self.condition_secrets, things, viewer, me)):
            return self.hidden or []
        rounds = [
            args for args in loop_arguments(self.loop, things, {"me": me}) if self.applies(things, args)
        ]
        if rounds and not (told or may_see_secrets(self.text_secrets, things, viewer, me)):
            return self.hidden or []
        return [(self.title(things, args), self.text(things, args)) for args in rounds]

    @property
    def secrets(self) -> Secrets:
        return self.condition_secrets + self.text_secrets


def compile_notes(
    specs: Sequence[NoteSpec], scope: Scope, vocabulary: Vocabulary, path: str
) -> tuple[Note, ...]:
    notes = []
    for index, spec in enumerate(specs):
        with vocabulary.at(f"{path}[{index}]"), vocabulary.compile.only_for_show():
            loop, items, within = optional_loop(spec.each, scope, vocabulary)
            condition = vocabulary.compile.expression(spec.when or "True", within, YESNO)
            known = within.knowing(condition.proves)
            title, text = (vocabulary.compile.template(words, known) for words in (spec.title, spec.text))
            notes.append(
                Note(
                    vocabulary.phases_named(spec.phases),
                    condition.run,
                    title.run,
                    text.run,
                    spec.hidden,
                    secrets_of(vocabulary, condition, *items),
                    secrets_of(vocabulary, title, text),
                    spec.discloses,
                    loop,
                )
            )
    return tuple(notes)
