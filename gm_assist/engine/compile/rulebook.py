"""Compiles a whole scenario, with its mechanics, into a rulebook."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from gm_assist.engine.compile.actions import blocked_by, compile_action
from gm_assist.engine.compile.arrivals import compile_arrivals
from gm_assist.engine.compile.facts import compile_facts
from gm_assist.engine.compile.field_rules import compile_field_rules
from gm_assist.engine.compile.goals import compile_victory
from gm_assist.engine.compile.mechanic import Mechanic
from gm_assist.engine.compile.notes import compile_screen_notes
from gm_assist.engine.compile.options import compile_option_rules, compile_options
from gm_assist.engine.compile.phases import compile_schedule
from gm_assist.engine.model.events import CORE_EVENTS
from gm_assist.engine.rules.action import Action
from gm_assist.engine.rules.registry import Registry
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.scenario.expressions.leaks import check_field_leaks
from gm_assist.scenario.expressions.secret_failures import check_field_failures
from gm_assist.scenario.expressions.vocabulary import TEAM_VP, Vocabulary
from gm_assist.scenario.problems import Mistake, Problems
from gm_assist.scenario.schema.scenario import Scenario
from gm_assist.text import quoted, suggestion


class BuiltIns(NamedTuple):
    """The commands that every scenario has."""

    actions: Callable[[Rulebook], list[Action]]
    other_words: Collection[str]
    """Those that are not actions, such as `undo`."""


def compile_rulebook(
    document: object,
    scenario: Scenario,
    built_ins: BuiltIns,
    mechanics: Sequence[Mechanic],
    problems: Problems,
) -> Rulebook:
    """With any fault in `problems`, the result is not to be played. Too many raise `TooManyProblems`."""
    supplied = [(one.name, *field) for one in mechanics if one.fields for field in one.fields(scenario)]
    vocabulary, registry = Vocabulary(scenario, supplied, problems), Registry()
    cost_of_fields = vocabulary.compile.cost
    check_field_leaks(vocabulary)
    check_field_failures(vocabulary)
    options, facts = compile_options(vocabulary), compile_facts(vocabulary)
    for mechanic in mechanics:
        if mechanic.add_scoring:
            mechanic.add_scoring(vocabulary, facts, registry)
    schedule, victory = compile_schedule(vocabulary, facts, registry), compile_victory(vocabulary)
    notes = compile_screen_notes(vocabulary)
    events = (*CORE_EVENTS, *(kind for mechanic in mechanics for kind in mechanic.events))
    book = Rulebook(
        document=document,
        scenario=scenario,
        vocabulary=vocabulary,
        field_rules=compile_field_rules(vocabulary, registry, victory, notes, cost_of_fields),
        options=options,
        option_rules=compile_option_rules(vocabulary),
        facts=facts,
        schedule=schedule,
        victory=victory,
        arrivals=compile_arrivals(vocabulary),
        notes=notes,
        registry=registry,
        event_kinds={kind.tag: kind for kind in events},
    )
    book.set_actions(_actions(book, built_ins, mechanics))
    book.field_rules.watched |= registry.watched
    _check_references(vocabulary)
    return book


def _actions(book: Rulebook, built_ins: BuiltIns, mechanics: Sequence[Mechanic]) -> dict[str, Action]:
    vocabulary, specs, actions = book.vocabulary, book.scenario.actions, book.registry.actions
    common = {action.name: action for action in built_ins.actions(book)}
    reserved = {*common, *built_ins.other_words, *(word for one in mechanics for word in one.reserved_words)}
    for name, spec in specs.items():
        with vocabulary.at(f"actions.{name}"):
            if reserved.intersection((name, *spec.also)):
                raise Mistake("every scenario has a command of this name; choose another")
            for mechanic in mechanics:
                spec = mechanic.prepare_action(spec) if mechanic.prepare_action else spec
            actions[name] = compile_action(name, spec, vocabulary, f"actions.{name}")
    for mechanic in mechanics:
        mechanic.register(vocabulary, book.registry)
    declared = [name for name in specs if name in actions]
    for name in declared:
        if message := specs[name].blocks:
            actions |= {other: blocked_by(actions[other], actions[name], message) for other in declared}
    return {name: actions[name] for name in book.registry.settled_first} | actions | common


def _check_references(vocabulary: Vocabulary) -> None:
    scenario, at = vocabulary.scenario, vocabulary.at
    with at("players"):
        if scenario.players.min > scenario.players.max:
            raise Mistake('"min" is more than "max"; make it the smaller')
    with at("teams"):
        if scenario.teams:
            field = vocabulary.field("player", scenario.teams)
            field = field if field.derived else vocabulary.stored("player", scenario.teams)
            if field.type.name not in scenario.values:
                raise Mistake(
                    f'{quoted(scenario.teams)} cannot name a team; its "type" must be a set from "values"'
                )
        if scenario.teams and scenario.categories and TEAM_VP not in vocabulary.fields["player"]:
            raise Mistake('a shared cap would show who is on a team; make the field "seen" by "all"')
    for index, section in enumerate(scenario.reference):
        with at(f"reference[{index}].values"):
            if section.values and section.values not in scenario.values:
                raise Mistake(
                    f"{quoted(section.values)} is not a set{suggestion(section.values, scenario.values)}"
                )
