"""A table to play on: miniatures with positions, for bots and for someone who plays alone."""

from collections.abc import Iterator
from functools import partial

from gm_assist.engine.compile.mechanic import Mechanic
from gm_assist.engine.model.transaction import Effect, Transaction
from gm_assist.engine.rules.facts import Facts
from gm_assist.engine.rules.registry import Registry
from gm_assist.mechanics.miniatures.actions import table_actions
from gm_assist.mechanics.miniatures.compiling import TabletopCompiler
from gm_assist.mechanics.miniatures.measuring import measure_facts
from gm_assist.mechanics.miniatures.rules import Tabletop
from gm_assist.mechanics.miniatures.schema import DriftSpec, TabletopKey, TabletopSpec
from gm_assist.mechanics.miniatures.store import (
    ACTING,
    DEPLOYED,
    MODE,
    READY,
    STANDING,
    ZONES,
    markers_lettered,
)
from gm_assist.mechanics.miniatures.tokens import deploy, drift, follow_those_out
from gm_assist.mechanics.miniatures.view import table_as_json
from gm_assist.mechanics.playtest_model.schema import PlaytestKey
from gm_assist.scenario.expressions.fields import Field
from gm_assist.scenario.expressions.leaks import compile_public
from gm_assist.scenario.expressions.loops import compile_reference
from gm_assist.scenario.expressions.scope import Scope
from gm_assist.scenario.expressions.types import NUMBER, YESNO
from gm_assist.scenario.expressions.vocabulary import PLAYER_SCOPE, Vocabulary
from gm_assist.scenario.field_store import GAME, Args
from gm_assist.scenario.schema.fields import FieldSpec
from gm_assist.scenario.schema.scenario import Scenario


def _spec_of(scenario: Scenario) -> TabletopSpec | None:
    model = PlaytestKey.of(scenario).playtest
    return TabletopKey.of(model).table if model else None


def _fields(scenario: Scenario) -> Iterator[tuple[str, Field]]:
    """How many of a player's miniatures are on the table, and how many are lost."""
    for name in ("standing", "fallen") if _spec_of(scenario) else ():
        yield "player", Field(name, NUMBER, "all", FieldSpec.model_construct(internal=True), locked=True)


def _keep_the_facts(vocabulary: Vocabulary, facts: Facts, registry: Registry) -> None:
    registry.provide(facts)


def _add_table(vocabulary: Vocabulary, registry: Registry) -> None:
    if (spec := _spec_of(vocabulary.scenario)) is None or (facts := registry.find(Facts)) is None:
        return
    with vocabulary.at("playtest.table"):
        table = TabletopCompiler(spec, vocabulary, registry).compiled()
        registry.provide(table)
        registry.json_sections.append(table_as_json)
        for action in table_actions(table, facts.recordable, vocabulary, registry):
            registry.add_action(action)
        registry.add_standing_rule(partial(_follow_the_players, table), "out", "players")
        for phase in table.phases:
            registry.on_entering.setdefault(phase, []).append(partial(_begin_a_round, table))
        for index, moving in enumerate(spec.drifts):
            with vocabulary.at(f"playtest.table.drifts[{index}]"):
                for phase in vocabulary.phases_named(moving.phases):
                    registry.on_entering.setdefault(phase, []).append(_drifting(table, moving, vocabulary))

        def measure(tx: Transaction, args: Args) -> None:
            if DEPLOYED.of(tx.things[GAME]):
                measure_facts(table, facts.recordable, tx)

        phases = vocabulary.scenario.phases
        for asking in (*phases.turn, *phases.closing):
            if asking.asks or asking.score or asking.id in registry.extra_scoring:
                registry.on_entering.setdefault(asking.id, []).append(measure)


def _follow_the_players(table: Tabletop, tx: Transaction, args: Args) -> None:
    things = tx.things
    if DEPLOYED.of(things[GAME]):
        follow_those_out(tx)
        if not all(ZONES.of(things[seat]) for seat in things[GAME]["living"]):  # a latecomer
            deploy(table, tx, 0)


def _begin_a_round(table: Tabletop, tx: Transaction, args: Args) -> None:
    things = tx.things
    if MODE.of(things[GAME]):
        if not DEPLOYED.of(things[GAME]):  # set-up was skipped by force
            deploy(table, tx, 0)
        tx.put(GAME, ACTING, None)
        for seat in things[GAME]["players"]:
            tx.put(seat, READY, STANDING.of(things[seat]))


def _drifting(table: Tabletop, spec: DriftSpec, vocabulary: Vocabulary) -> Effect:
    moves = compile_public(vocabulary, spec.when, PLAYER_SCOPE, YESNO, "whether a marker moves", steady=False)
    goal = compile_reference(spec.to, table.areas, "area", Scope(), vocabulary).run

    def effect(tx: Transaction, args: Args) -> None:
        things = tx.things
        for marker in markers_lettered(things, spec.marker):
            if not (owner := things[marker]["owner"]) or moves(things, {"me": owner}):
                drift(tx, marker, table.areas[goal(things, {})].middle, spec.inches)

    return effect


TABLETOP = Mechanic("playtest", _add_table, fields=_fields, add_scoring=_keep_the_facts)
