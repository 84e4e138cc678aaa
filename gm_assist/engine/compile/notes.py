"""Compiles a scenario's words for the screens."""

from collections.abc import Sequence

from gm_assist.engine.model.visibility import Secrets
from gm_assist.engine.rules.notes import Note, ScreenNotes
from gm_assist.scenario.expressions.compiler import Expression
from gm_assist.scenario.expressions.loops import optional_loop
from gm_assist.scenario.expressions.scope import Scope
from gm_assist.scenario.expressions.types import YESNO
from gm_assist.scenario.expressions.vocabulary import PLAYER_SCOPE, Vocabulary
from gm_assist.scenario.schema.screen import NoteSpec


def secrets_of(vocabulary: Vocabulary, *expressions: Expression) -> Secrets:
    reads = vocabulary.secrets_in(*expressions)
    return tuple((read.holder, vocabulary.fields[read.owner][read.field]) for read in reads)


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
                    condition.reads.union(*(one.reads for one in (title, text, *items))),
                )
            )
    return tuple(notes)


def compile_screen_notes(vocabulary: Vocabulary) -> ScreenNotes:
    screen = vocabulary.scenario.screen
    panel = screen.panel.players if screen.panel else []
    return ScreenNotes(
        tags=compile_notes(screen.tags, PLAYER_SCOPE, vocabulary, "screen.tags"),
        briefing=compile_notes(screen.briefing, PLAYER_SCOPE, vocabulary, "screen.briefing"),
        reminders=compile_notes(screen.reminders, Scope(), vocabulary, "screen.reminders"),
        panel=compile_notes(panel, PLAYER_SCOPE, vocabulary, "screen.panel.players"),
        piece_tags={
            kind: compile_notes(spec.tags, vocabulary.scope_of(kind), vocabulary, f"pieces.{kind}.tags")
            for kind, spec in vocabulary.pieces.items()
        },
    )
