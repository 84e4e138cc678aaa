"""Compiles what a scenario says of its fields: their caps, their resets and when they are listed."""

from collections import Counter
from collections.abc import Sequence

from gm_assist.engine.compile.secret_triggers import compile_secret_triggers
from gm_assist.engine.model.field_rules import Cap, FieldRules, Reset
from gm_assist.engine.model.wording import Wording
from gm_assist.engine.rules.goals import Victory
from gm_assist.engine.rules.notes import ScreenNotes
from gm_assist.engine.rules.registry import Registry
from gm_assist.scenario.expressions.fields import Field
from gm_assist.scenario.expressions.leaks import compile_public
from gm_assist.scenario.expressions.scope import Scope
from gm_assist.scenario.expressions.types import NUMBER, YESNO
from gm_assist.scenario.expressions.vocabulary import PLAYER_SCOPE, Vocabulary
from gm_assist.scenario.field_store import GAME, MARKS, Predicate, always


def compile_field_rules(
    vocabulary: Vocabulary, registry: Registry, victory: Victory, notes: ScreenNotes, reset_cost: int
) -> FieldRules:
    fields = vocabulary.fields
    own = [(owner, field) for owner, named in fields.items() for field in named.values() if field.spec]
    stored = [(owner, field) for owner, field in own if not field.derived]
    stored.sort(key=lambda entry: entry[1].start is not None)  # a start may read other fields
    return FieldRules(
        scenario=vocabulary.scenario,
        fields=fields,
        stored=stored,
        wording=Wording(vocabulary.scenario, registry.labellers),
        caps=_caps(vocabulary),
        resets={span: _resets(own, span) for span in ("activation", "phase", "round", "turn")},
        reset_cost=reset_cost,
        watched=frozenset({"out", "won", *vocabulary.keys_behind(victory.reads)}),
        secret_triggers=compile_secret_triggers(vocabulary, victory, notes),
        fallible=vocabulary.fallible,
        shifting=[
            (owner, field)
            for owner, field in own
            if not isinstance(field.seen, str) or (field.spec and field.spec.discloses)
        ],
        member_in_play=_members_in_play(vocabulary),
        has_secrets=any(field.seen != "all" for _, field in own),
    )


def _members_in_play(vocabulary: Vocabulary) -> dict[tuple[str, str], Predicate]:
    in_play: dict[tuple[str, str], Predicate] = {}
    for name, members in vocabulary.scenario.values.items():
        for key, value in members.items():
            in_play[name, key] = always
            if value.when:
                with vocabulary.at(f"values.{name}.{key}"):
                    in_play[name, key] = compile_public(vocabulary, value.when, Scope(), YESNO, "this menu")
    return in_play


def _caps(vocabulary: Vocabulary) -> list[Cap]:
    caps = []
    for name, spec in vocabulary.scenario.categories.items():
        with vocabulary.at(f"categories.{name}.cap"):
            caps.append(
                Cap(
                    name,
                    spec.label,
                    compile_public(vocabulary, spec.cap, PLAYER_SCOPE, NUMBER.maybe(), "the cap"),
                )
            )
    return caps


def _resets(fields: Sequence[tuple[str, Field]], span: str) -> list[Reset]:
    resets = []
    uses = Counter(field.name for _, field in fields if field.spec and field.spec.resets)
    for owner, field in fields:
        if field.spec and field.spec.resets == span:
            steady, marks = field.start is None, tuple(mark.key(field.name) for mark in MARKS.values())
            start = field.starting([], GAME) if steady else None
            # Writes are noted by name alone, and a secret is written anew each time.
            stays_reset = steady and field.seen == "all" and uses[field.name] == 1
            resets.append(
                Reset(owner, field, steady, start, marks, frozenset({field.name, *marks}), stays_reset)
            )
    return resets
