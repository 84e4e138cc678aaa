"""Checks a compiled scenario for faults that show only when it is tried, and warns if it could be slow."""

import json
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice, product

from gm_assist.engine.arguments.kinds import LONGEST_TEXT
from gm_assist.engine.compile.rulebook import MechanicPlugin
from gm_assist.engine.rules.rulebook import MOST_TURNS, STAGES, Rulebook
from gm_assist.engine.run.opening import (
    TRIAL_EFFORT,
    is_fixed,
    opening_moments,
    option_settings,
    sample_states,
)
from gm_assist.errors import CommandRefused, RuleEvaluationError
from gm_assist.scenario.expressions.compiler import CompiledExpression
from gm_assist.scenario.expressions.fields import CompiledField
from gm_assist.scenario.expressions.scope import ExpressionScope
from gm_assist.scenario.expressions.types import ValueType
from gm_assist.scenario.field_store import GAME
from gm_assist.scenario.limits import COSTLIEST_COMMAND, LONGEST_LIST
from gm_assist.scenario.problems import ScenarioCompileError, ScenarioDiagnosticCollector
from gm_assist.scenario.schema.phases import PhaseSpec
from gm_assist.text import quoted


def try_out(
    book: Rulebook,
    mechanics: Sequence[MechanicPlugin],
    problems: ScenarioDiagnosticCollector,
    *,
    playable: bool,
) -> None:
    """Record the faults that trying a scenario shows, such as a phase that can never be reached.

    A scenario that is not `playable`, because of other faults, is tried only in ways that run no rules.
    """
    if playable:
        _check_openings(book, problems)
    for mechanic in mechanics:
        if mechanic.try_out:
            mechanic.try_out(book, problems, playable)
    if book.scenario.turns and _is_always(book, f"({book.scenario.turns}) in (0, -1)", "setup", True):
        with problems.at("turns"):
            problems.caution("there would be no turn; make the last turn 1 or more")
    barrier = None
    for stage in STAGES:
        barrier = None if stage == "closing" else barrier  # "finish" always leads there
        for place, spec in enumerate(getattr(book.scenario.phases, stage)):
            with problems.at(f"phases.{stage}[{place}]"):
                skipped = spec.when is not None and _is_always(book, spec.when, stage, False)
                if why := barrier or (
                    'its "if" is never true; change it, or take the phase out' if skipped else None
                ):
                    problems.caution(
                        f"the phase {quoted(spec.id)} cannot be reached: {why}",
                        None if barrier else spec.when,
                    )
                elif spec.when is None:
                    barrier = _why_impassable(book, spec, stage)


def _check_openings(book: Rulebook, problems: ScenarioDiagnosticCollector) -> None:
    """Record a fault if a game cannot begin with some number of players or some choice of options."""
    seats, effort = book.scenario.players, TRIAL_EFFORT
    for options, players in product(list(islice(option_settings(book), 20)), range(seats.min, seats.max + 1)):
        try:
            next(opening_moments(book, players, options), None)
        except RuleEvaluationError as fault:
            with problems.at("players"):
                problems.caution(f"a game of {players} cannot begin; mend this: {fault}")
            return
        if (effort := effort - book.vocabulary.compile.cost - 2000) < 0:
            return


def _why_impassable(book: Rulebook, spec: PhaseSpec, stage: str) -> str | None:
    """Return the reason why play can never get past a phase to the next in its list, or None if it can."""
    if spec.repeat and _is_always(book, spec.repeat, stage, True):
        return f'{quoted(spec.id)} repeats for ever; give it a "repeat" that can be false'
    if any(_is_always(book, test, stage, False) for test in spec.needs.values()):
        return f'{quoted(spec.id)} can never be left; give it "needs" that can be met'
    for step in (*spec.enter, *spec.leave, *spec.after):
        if step.end and step.end != stage and not (step.when or step.each or step.in_turn):
            return f'the game always ends in {quoted(spec.id)}; give that step an "if"'
    return None


def _compiled(book: Rulebook, source: str) -> CompiledExpression | None:
    """Compile an expression that uses no arguments, or return None if it has a mistake."""
    with suppress(ScenarioCompileError):
        return book.vocabulary.compile.expression(source, ExpressionScope())
    return None


def _options_in(reads: set[tuple[str, str]]) -> list[str]:
    return sorted(name for owner, name in reads if owner == "options")


def _is_always(book: Rulebook, source: str, stage: str, outcome: bool) -> bool:
    """Say whether a condition has the same `outcome` in every game, at every turn of a stage.

    The answer is False whenever that cannot be proved, or would take too long to prove.
    """
    test, last = _compiled(book, source), _compiled(book, book.scenario.turns or "None")
    if test is None or last is None:
        return False
    reads, limit_reads = (book.vocabulary.stored_behind(expression.reads) for expression in (test, last))
    if not all(is_fixed(book, *read) for read in reads):
        return False
    limited = ("game", "turn") in reads and all(
        is_fixed(book, *read) for read in limit_reads - {("game", "turn")}
    )
    effort = TRIAL_EFFORT // 10 // len(book.schedule.phases)
    with suppress(CommandRefused):
        for things in sample_states(book, _options_in(reads | limit_reads if limited else reads)):
            turns = (
                (last.run(things, {}) if limited else None) or MOST_TURNS if ("game", "turn") in reads else 1
            )
            for things[GAME]["turn"] in [0] if stage == "setup" else range(stage == "turn", turns + 1):
                effort -= test.cost + last.cost + len(book.field_rules.stored)
                if effort < 0 or bool(test.run(things, {})) != outcome:
                    return False
        return True
    return False


# What a modest laptop gets through in about a second. `benchmarks/costs.py` holds these to the clock.
VALUES_A_SECOND = 3_000_000
STEPS_A_SECOND = 25_000_000
_FIELD_COST = 8
"""The cost of storing, saving and showing one field, counted in values, apart from the items of its list."""
_CHARACTERS_PER_VALUE = 40
"""The number of characters of JSON that cost as much to handle as one more value."""
_RESET_COST = 10
"""The cost, in steps, of putting one field of one player or piece back to its starting value."""


def warn_of_costs(book: Rulebook) -> None:
    """Warn if a scenario could be so large, or its rules so costly, that a view or a command takes over a
    second.
    """
    _warn_of_size(book)
    _warn_of_work(book)


def _warn_of_size(book: Rulebook) -> None:
    """Warn if a game could hold so many values that making a view of it takes over a second."""
    vocabulary, sizes = book.vocabulary, Counter[tuple[str, str]]()
    for owner, fields in book.field_rules.fields.items():
        for field in (field for field in fields.values() if field.spec):
            sizes[owner, field.name] = _most_holders(book, owner) * _largest_size(book, owner, field)
    if (total := sizes.total()) > VALUES_A_SECOND:
        (owner, name), size = sizes.most_common(1)[0]
        with vocabulary.at(vocabulary.path_of(owner, name)):
            vocabulary.problems.warn(
                f"the game's pieces and fields can hold {total:,} values, so each view of it can take up to "
                f"{_seconds(total / VALUES_A_SECOND)}; this field is the largest, at {size:,}; "
                "use fewer pieces, fields or lists"
            )


def _warn_of_work(book: Rulebook) -> None:
    """Warn if one command could take over a second, and name the costliest rule."""
    vocabulary = book.vocabulary
    costs = Counter({path: cost for path, cost in vocabulary.compile.costs.items() if path})
    each_command = costs.total()
    phases, turns = book.schedule.stages["turn"], _most_turns(book)
    rules = min(
        (sum(phase.cost + book.victory.cost for phase in phases) + book.field_rules.reset_cost) * turns,
        COSTLIEST_COMMAND,
    )
    resetting = 0
    for span, resets in book.field_rules.resets.items():
        for reset in resets:
            cost = _RESET_COST * _most_holders(book, reset.owner) * (1 if span == "turn" else len(phases))
            costs[vocabulary.path_of(reset.owner, reset.field.name)] += cost
            resetting += cost
    whole_game = rules + resetting * turns
    if (worst := max(each_command, whole_game)) > STEPS_A_SECOND:
        path, cost = costs.most_common(1)[0]
        which = "a command" if each_command > STEPS_A_SECOND else 'a "next" over many turns'
        with vocabulary.at(path):
            vocabulary.problems.warn(
                f"with every list at its longest, {which} can take {worst:,} steps, or up to "
                f"{_seconds(worst / STEPS_A_SECOND)}; this is the costliest rule, at {cost:,} steps; "
                'use fewer loops within loops, or a lower "most" for pieces'
            )


def _most_turns(book: Rulebook) -> int:
    turns = book.scenario.turns or ""
    if (option := book.scenario.options.get(turns.removeprefix("options."))) and option.rule_number:
        return min(option.max, MOST_TURNS)
    return min(int(turns), MOST_TURNS) if turns.isdecimal() else MOST_TURNS


def _most_holders(book: Rulebook, owner: str) -> int:
    """Return the most players or pieces that can have a field of this owner, or 1 for the game."""
    if owner in book.scenario.pieces:
        return book.vocabulary.most_of(ValueType(owner))
    return book.scenario.players.max if owner == "player" else 1


def _largest_size(book: Rulebook, owner: str, field: CompiledField) -> int:
    """Return the largest size that one field can have, counted in values."""
    item = 1 + _longest_word(book, field.type.item or field.type) // _CHARACTERS_PER_VALUE
    if field.type.item is None:
        return _FIELD_COST + item
    if (owner, field.name) in book.vocabulary.touched or field.locked:
        return _FIELD_COST + item * LONGEST_LIST
    source = field.derived or field.start
    return _FIELD_COST + (
        item * book.vocabulary.compile.longest(source) if source and source.type.item else 0
    )


def _longest_word(book: Rulebook, kind: ValueType) -> int:
    if kind.name == "text":
        return LONGEST_TEXT
    piece = book.scenario.pieces.get(kind.name)
    return max((len(json.dumps(word)) for word in (piece.names if piece else kind.members)), default=0)


def _seconds(seconds: float) -> str:
    return f"{max(round(seconds), 1)} s"
