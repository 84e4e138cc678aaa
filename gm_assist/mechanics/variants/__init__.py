"""Variants: cards that each bring a player their own set-up, actions, questions, reminders and scoring."""

from collections.abc import Iterator, Sequence
from functools import partial

from gm_assist.engine.compile.mechanic import Mechanic
from gm_assist.engine.model.viewers import Viewer
from gm_assist.engine.rules.facts import Facts
from gm_assist.engine.rules.notes import Note
from gm_assist.engine.rules.registry import ExtraScoring, Registry
from gm_assist.mechanics.variants.compiling import compile_variants, limited_to_its_cards, narrowed_facts
from gm_assist.mechanics.variants.schema import VariantsKey
from gm_assist.mechanics.variants.variant import Variants, title_of, variants_of
from gm_assist.scenario.expressions.vocabulary import Vocabulary
from gm_assist.scenario.field_store import GAME, FieldStore, Seat
from gm_assist.scenario.outline import describe_scores, indented
from gm_assist.scenario.schema.scenario import Scenario


def _add_scoring(vocabulary: Vocabulary, facts: Facts, registry: Registry) -> None:
    if (deck := VariantsKey.of(vocabulary.scenario).variants) is None:
        return
    cost_before = vocabulary.compile.cost
    variants = Variants(compile_variants(vocabulary))
    narrowed = narrowed_facts(facts.recordable, variants)
    facts.recordable.update(narrowed)
    facts.amendable.update(narrowed)
    groups = [group for variant in variants for group in variant.groups]
    registry.extra_scoring[deck.scored_in] = ExtraScoring(
        groups, list(narrowed), vocabulary.compile.cost - cost_before
    )
    registry.provide(variants)


def _register(vocabulary: Vocabulary, registry: Registry) -> None:
    deck, variants = VariantsKey.of(vocabulary.scenario).variants, registry.find(Variants)
    if deck is None or variants is None:
        return
    for name in vocabulary.scenario.actions.keys() & registry.actions.keys():
        registry.actions[name] = limited_to_its_cards(registry.actions[name], variants, deck.name)
    registry.reminders.append(partial(_reminders, variants))
    registry.panel_title = deck.name


def _reminders(
    variants: Variants, things: FieldStore, viewer: Viewer
) -> Iterator[tuple[Sequence[Note], Seat]]:
    for seat in things[GAME]["players"]:
        for variant in variants_of(variants, things, viewer, seat):
            yield variant.reminders, seat


def _sections(scenario: Scenario) -> dict[str, list[str]]:
    if (deck := VariantsKey.of(scenario).variants) is None:
        return {}
    lines = []
    for spec in deck.cards:
        lines.append(f"{title_of(spec)}, if {spec.when}")
        lines += indented((*filter(None, [spec.set_up]), *spec.special, *describe_scores(spec.score)))
    return {deck.name: lines}


VARIANTS = Mechanic("variants", _register, add_scoring=_add_scoring, sections=_sections)
