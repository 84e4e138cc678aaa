"""Works out which fields can make a scenario's rules test a secret, so that undoing such a step is logged."""

from collections.abc import Iterable, Iterator

from gm_assist.engine.model.field_rules import SecretTriggers
from gm_assist.engine.rules.goals import Victory
from gm_assist.engine.rules.notes import ScreenNotes
from gm_assist.scenario.expressions.scope import FieldRead
from gm_assist.scenario.expressions.vocabulary import Vocabulary
from gm_assist.scenario.schema.steps import StepSpec


def compile_secret_triggers(vocabulary: Vocabulary, victory: Victory, notes: ScreenNotes) -> SecretTriggers:
    """Collect what is read by each standing rule, immediate goal, field or briefing that reads a secret."""
    hidden = {
        name for fields in vocabulary.fields.values() for name, field in fields.items() if field.seen != "all"
    }

    def beside_secrets(rules: Iterable[Iterable[FieldRead]]) -> frozenset[str]:
        keys_by_rule = (vocabulary.keys_behind(reads) for reads in rules)
        return frozenset(key for keys in keys_by_rule if not keys.isdisjoint(hidden) for key in keys)

    audiences, published = [], []
    for field in (field for fields in vocabulary.fields.values() for field in fields.values()):
        if not isinstance(field.seen, str):
            audiences.append(field.seen.reads)
        if field.derived and field.spec and field.spec.discloses:
            published.append(field.derived.reads)
    briefings = (note.reads for note in notes.briefing if note.discloses)
    written_by_rules = {
        name for rule in vocabulary.scenario.rules for name in fields_written(rule, vocabulary)
    }
    return SecretTriggers(
        always=beside_secrets([*victory.reads_by_rule, *published, *briefings]).union(
            *map(vocabulary.keys_behind, audiences)
        ),
        in_play=beside_secrets(goal.reads for goal in victory.immediate_goals),
        any_step=not written_by_rules.isdisjoint(hidden),
    )


def fields_written(step: StepSpec, vocabulary: Vocabulary) -> Iterator[str]:
    """Yield the name of each field that a step, or a step within it, may set or add to."""
    for place in (*step.set, *step.add):
        if place.rstrip().endswith("]"):
            yield from vocabulary.indexable
        else:
            yield place.rpartition(".")[2].strip()
    for inner in step.do:
        yield from fields_written(inner, vocabulary)
