"""Compiles a scenario's three lists of phases."""

from collections.abc import Mapping, Sequence

from gm_assist.engine.compile.actions import compile_needs
from gm_assist.engine.compile.steps import Effect, compile_steps
from gm_assist.engine.model.transaction import Transaction
from gm_assist.engine.rules.action import always, never
from gm_assist.engine.rules.facts import Fact
from gm_assist.engine.rules.notes import compile_notes
from gm_assist.engine.rules.score_lines import compile_score_groups
from gm_assist.engine.rules.scoring import Scoring
from gm_assist.engine.run.phases import Phase, Stage
from gm_assist.mechanics.variants.variant import Variant
from gm_assist.scenario.expressions.fields import OVER
from gm_assist.scenario.expressions.leaks import compile_public
from gm_assist.scenario.expressions.scope import Scope
from gm_assist.scenario.expressions.types import YESNO
from gm_assist.scenario.expressions.vocabulary import Vocabulary
from gm_assist.scenario.field_store import GAME, Args, Evaluator
from gm_assist.scenario.problems import Mistake
from gm_assist.scenario.schema.whole import PhaseSpec
from gm_assist.text import quoted, suggestion

STAGES: tuple[Stage, ...] = ("setup", "turn", "closing")


def compile_phases(
    vocabulary: Vocabulary,
    facts: Mapping[str, Fact],
    variants: Sequence[Variant],
    card_facts: Sequence[str],
    cards_cost: int,
) -> dict[Stage, list[Phase]]:
    """The variants are scored, and their facts asked, in the phase that the scenario names for that."""
    scenario = vocabulary.scenario

    def phase(spec: PhaseSpec, stage: Stage, place: int) -> Phase:
        path, before = f"phases.{stage}[{place}]", vocabulary.compile.cost
        with vocabulary.at(path):
            if spec.id in (OVER, "any") or vocabulary.fields["game"]["phase"].type.members.count(spec.id) > 1:
                raise Mistake(f"the id {quoted(spec.id)} is taken; choose another")
            if spec.kept and (stage, place) != ("setup", 0):
                raise Mistake('"kept" will not do here; it is for the first phase of set-up')
        asks = _asked(spec, facts, vocabulary, path)
        groups = compile_score_groups(spec.score, spec.id, vocabulary, f"{path}.score")
        scoring_cost = vocabulary.compile.cost - before
        if scenario.variants and scenario.variants.scored_in == spec.id:
            groups += [group for variant in variants for group in variant.groups]
            asks += [name for name in card_facts if name not in asks]
            scoring_cost += cards_cost
        needs, scope = compile_needs({}, spec.needs, Scope(), vocabulary, path)
        enter = compile_steps(spec.enter, Scope(), vocabulary, f"{path}.enter")
        return Phase(
            spec.id,
            stage,
            place,
            compile_notes(spec.now, Scope(), vocabulary, f"{path}.now"),
            _condition(spec.when, vocabulary, f"{path}.if") or always,
            _condition(spec.repeat, vocabulary, f"{path}.repeat") or never,
            spec.activations,
            tuple(facts[name] for name in asks),
            needs,
            spec.warning,
            _with_a_lap(enter) if spec.looks else enter,
            compile_steps(spec.leave, scope, vocabulary, f"{path}.leave"),
            Scoring(spec.id, groups, vocabulary) if groups else None,
            compile_steps(spec.after, Scope(), vocabulary, f"{path}.after"),
            vocabulary.compile.cost - before + scoring_cost * scenario.players.max,
            bool(spec.leave or spec.after or groups),
        )

    return {
        stage: [phase(spec, stage, place) for place, spec in enumerate(getattr(scenario.phases, stage))]
        for stage in STAGES
    }


def _asked(spec: PhaseSpec, facts: Mapping[str, Fact], vocabulary: Vocabulary, path: str) -> list[str]:
    asks = []
    for name in spec.asks:
        with vocabulary.at(f"{path}.asks"):
            _, names = vocabulary.families.get(("player", name), (None, [name]))
            if names[0] not in facts:
                raise Mistake(f'{quoted(name)} is not a field with an "ask"{suggestion(name, facts)}')
            asks += names
    return asks


def _condition(source: str | None, vocabulary: Vocabulary, path: str) -> Evaluator | None:
    with vocabulary.at(path):
        if source:
            return compile_public(vocabulary, source, Scope(), YESNO, "which phase comes next", steady=False)
    return None


def _with_a_lap(enter: Effect) -> Effect:
    """Everyone is called, so that who has something to read stays secret."""

    def effect(tx: Transaction, args: Args) -> None:
        enter(tx, args)
        for seat in tx.things[GAME]["living"]:
            tx.call_to_look(seat)

    return effect
