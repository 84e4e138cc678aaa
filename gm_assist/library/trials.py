"""Faults that show only when a scenario is tried: a pile that is too small, a phase that never comes."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, product

from gm_assist.engine.compile.phases import STAGES
from gm_assist.engine.rules.action import Command
from gm_assist.engine.rules.options import COMMON_OPTIONS
from gm_assist.engine.rules.registry import Pile
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.engine.run.game import Game
from gm_assist.engine.run.opening import open_game
from gm_assist.engine.run.phases import MOST_TURNS
from gm_assist.errors import Refusal, RuleFault
from gm_assist.scenario.expressions.compiler import Expression
from gm_assist.scenario.expressions.scope import Scope
from gm_assist.scenario.field_store import GAME, FieldStore
from gm_assist.scenario.problems import Mistake, Problems
from gm_assist.scenario.schema.whole import PhaseSpec
from gm_assist.text import counted, listing, quoted

_EFFORT = 10_000_000
"""The steps that one trial may take. What it has not found by then is left for play to find."""
_FIXED = {("game", "players"), ("player", "opp"), ("game", "turn")}


def try_out(book: Rulebook, problems: Problems, *, playable: bool) -> None:
    """A book with other faults is tried only as far as its rules need not run."""
    _check_piles(book, problems, playable)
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


def _is_fixed(book: Rulebook, owner: str, name: str) -> bool:
    """It is settled before the game begins, or is the turn's number."""
    field = book.fields[owner][name]
    unwritten = field.spec and not field.locked and (owner, name) not in book.vocabulary.touched
    return (
        owner == "options"
        or (owner, name) in _FIXED
        or bool(unwritten and owner in ("game", "player") and not (field.start and field.start.reads))
    )


def _bare_tables(book: Rulebook, options: list[str]) -> Iterator[FieldStore]:
    """The fixed part of a game, for each player count and each setting of these options."""
    choices = [book.options[name].every_value()[:1000] for name in options]
    for players, *values in product(
        range(book.scenario.players.min, book.scenario.players.max + 1), *choices
    ):
        seats = tuple(range(1, players + 1))
        things: FieldStore = [
            {"players": seats, "living": seats, "turn": 0},
            *({"opp": 3 - seat} for seat in seats),
        ]
        things[GAME] |= {
            f"option:{name}": option.parse(option.default) for name, option in book.options.items()
        }
        things[GAME] |= {f"option:{name}": value for name, value in zip(options, values, strict=True)}
        for owner, field in book.stored:
            for thing in book.holders(things, owner) if _is_fixed(book, owner, field.name) else ():
                things[thing][field.name] = field.starting(things, thing)
        yield things


def _options_in(reads: set[tuple[str, str]]) -> list[str]:
    return sorted(name for owner, name in reads if owner == "options")


def _is_always(book: Rulebook, source: str, stage: str, outcome: bool) -> bool:
    test, last = _compiled(book, source), _compiled(book, book.scenario.turns or "None")
    if test is None or last is None:
        return False
    reads, limit_reads = (book.vocabulary.stored_behind(one.reads) for one in (test, last))
    if not all(_is_fixed(book, *read) for read in reads):
        return False
    limited = ("game", "turn") in reads and all(
        _is_fixed(book, *read) for read in limit_reads - {("game", "turn")}
    )
    effort = _EFFORT // 10 // len(book.phases)
    with suppress(Refusal):
        for things in _bare_tables(book, _options_in(reads | limit_reads if limited else reads)):
            turns = (
                (last.run(things, {}) if limited else None) or MOST_TURNS if ("game", "turn") in reads else 1
            )
            for things[GAME]["turn"] in [0] if stage == "setup" else range(stage == "turn", turns + 1):
                effort -= test.cost + last.cost + len(book.stored)
                if effort < 0 or bool(test.run(things, {})) != outcome:
                    return False
        return True
    return False


def _settings(book: Rulebook) -> Iterator[dict[str, str]]:
    """The defaults, and then each other choice by itself."""
    yield {}
    for name, option in book.options.items():
        ends = [str(value) for value in (option.every_value()[0], option.every_value()[-1])]
        for word in () if name in COMMON_OPTIONS else list(option.choices)[1:] or ends:
            yield {name: word}


def _moments(book: Rulebook, players: int, options: dict[str, str]) -> Iterator[FieldStore]:
    """Set-up and the first turn, as far as the app can play them alone."""
    game = Game(book, open_game(book, [f"P{seat}" for seat in range(players)], {**options, "seed": "0"}))
    yield game.state.things
    with suppress(Refusal):
        while game.state.things[GAME]["turn"] <= 1:
            game.play(Command("next", {"phase": None}, forced=True))
            yield game.state.things


def _check_piles(book: Rulebook, problems: Problems, playable: bool) -> None:
    short: dict[str, dict[int, str]] = {}

    def weigh(things: FieldStore, players: int, options: dict[str, str], piles: list[Pile]) -> None:
        for pile in piles:
            if (size := pile.size(things)) < (takers := len(set(pile.takers.run(things, {})))):
                setting = "".join(f" and {name}={word}" for name, word in options.items())
                words = f"with {players} players{setting} it holds {counted(size, 'card')} for {takers}"
                short.setdefault(pile.action, {}).setdefault(players, words)

    with suppress(Refusal):
        for things in _bare_tables(book, []):
            weigh(
                things,
                len(things) - 1,
                {},
                [pile for pile in book.registry.piles if pile.takers.source == "players"],
            )
    seats, effort = book.scenario.players, _EFFORT
    counts = range(seats.min, seats.max + 1) if playable else range(0)
    for options, players in product(list(islice(_settings(book), 20)), counts):
        waiting = list(book.registry.piles)
        try:
            for things in _moments(book, players, options) if effort > 0 else ():
                due = [pile for pile in waiting if things[GAME]["phase"] in book.actions[pile.action].due]
                weigh(things, players, options, due)
                waiting, effort = (
                    [pile for pile in waiting if pile not in due],
                    effort - book.vocabulary.compile.cost - 2000,
                )
                if not waiting or effort < 0:
                    break
        except RuleFault as fault:
            with problems.at("players"):
                problems.caution(f"a game of {players} cannot begin; mend this: {fault}")
            break
    for action, failures in short.items():
        with problems.at(f"actions.{action}.deal.pile"):
            more = f" (and too few with {listing(map(str, sorted(failures)[1:]))})" * (len(failures) > 1)
            problems.caution(
                f"the pile is too small: {failures[min(failures)]}{more}; add cards, or allow fewer players"
            )
