"""Faults that show only when a scenario is tried, such as a phase that never comes."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice, product

from gm_assist.engine.compile.mechanic import Mechanic
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.engine.rules.schedule import MOST_TURNS, STAGES
from gm_assist.engine.run.samples import (
    TRIAL_EFFORT,
    is_fixed,
    opening_moments,
    option_settings,
    sample_states,
)
from gm_assist.errors import Refusal, RuleFault
from gm_assist.scenario.expressions.compiler import Expression
from gm_assist.scenario.expressions.scope import Scope
from gm_assist.scenario.field_store import GAME
from gm_assist.scenario.problems import Mistake, Problems
from gm_assist.scenario.schema.phases import PhaseSpec
from gm_assist.text import quoted


def try_out(book: Rulebook, mechanics: Sequence[Mechanic], problems: Problems, *, playable: bool) -> None:
    """A book with other faults is tried only as far as its rules need not run."""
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
                    barrier = _barrier(book, spec, stage)


def _check_openings(book: Rulebook, problems: Problems) -> None:
    seats, effort = book.scenario.players, TRIAL_EFFORT
    for options, players in product(list(islice(option_settings(book), 20)), range(seats.min, seats.max + 1)):
        try:
            next(opening_moments(book, players, options), None)
        except RuleFault as fault:
            with problems.at("players"):
                problems.caution(f"a game of {players} cannot begin; mend this: {fault}")
            return
        if (effort := effort - book.vocabulary.compile.cost - 2000) < 0:
            return


def _barrier(book: Rulebook, spec: PhaseSpec, stage: str) -> str | None:
    """Why nothing after this phase, in its list, is ever come to."""
    if spec.repeat and _is_always(book, spec.repeat, stage, True):
        return f'{quoted(spec.id)} repeats for ever; give it a "repeat" that can be false'
    if any(_is_always(book, test, stage, False) for test in spec.needs.values()):
        return f'{quoted(spec.id)} can never be left; give it "needs" that can be met'
    for step in (*spec.enter, *spec.leave, *spec.after):
        if step.end and step.end != stage and not (step.when or step.each or step.in_turn):
            return f'the game always ends in {quoted(spec.id)}; give that step an "if"'
    return None


def _compiled(book: Rulebook, source: str) -> Expression | None:
    with suppress(Mistake):
        return book.vocabulary.compile.expression(source, Scope())
    return None


def _options_in(reads: set[tuple[str, str]]) -> list[str]:
    return sorted(name for owner, name in reads if owner == "options")


def _is_always(book: Rulebook, source: str, stage: str, outcome: bool) -> bool:
    test, last = _compiled(book, source), _compiled(book, book.scenario.turns or "None")
    if test is None or last is None:
        return False
    reads, limit_reads = (book.vocabulary.stored_behind(one.reads) for one in (test, last))
    if not all(is_fixed(book, *read) for read in reads):
        return False
    limited = ("game", "turn") in reads and all(
        is_fixed(book, *read) for read in limit_reads - {("game", "turn")}
    )
    effort = TRIAL_EFFORT // 10 // len(book.schedule.phases)
    with suppress(Refusal):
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
