"""Plays one numbered game of a simulation, and says what happened in it."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from hashlib import blake2b
from itertools import chain, repeat
from random import Random
from typing import NamedTuple, TypeAlias

from gm_assist.bots.forces import force_commands
from gm_assist.bots.kinds import DEFAULT, SEARCHING, TACTICIANS, check_kind, make_bot
from gm_assist.bots.models import choose_model, open_first, role_field
from gm_assist.bots.phase_moves import check_bots_can_play, model_of
from gm_assist.bots.policies import Bot, Played, play_out
from gm_assist.bots.table_scheduler import scheduler_for
from gm_assist.bots.tactics.worths import Weights
from gm_assist.engine.model.private_fields import ENDING, VERDICT
from gm_assist.engine.model.wording import PLAIN, generalised, in_general, plain_phrase
from gm_assist.engine.rules.action import Command
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.engine.rules.scoring import score_line_of
from gm_assist.engine.run.game import Game
from gm_assist.engine.run.playout import Playout
from gm_assist.errors import GmError, Invalid
from gm_assist.mechanics.playtest_model.schema import OddsSpec
from gm_assist.mechanics.variants import variants_in
from gm_assist.playtest.course import Course
from gm_assist.playtest.fixes import Unfixable, parse_fix, play_fixed_part
from gm_assist.playtest.traits import INITIATIVE, traits_named
from gm_assist.scenario.field_store import GAME, Phrase, Seat
from gm_assist.text import fold, quoted, suggestion

LEVELS = ("low", "usual", "high")
MeasureName: TypeAlias = str | int | tuple[str, str]
Measure: TypeAlias = tuple[str, MeasureName]
"""Something that is counted: its section, such as `actions`, and its name within that."""
Handicap: TypeAlias = Callable[[Mapping[Seat, Bot]], Mapping[Seat, Bot]]
"""Changes the bots for one game. A seat that has none plays at random."""


@dataclass(frozen=True, slots=True)
class Setup:
    """All that decides a simulation's games. It is sent to other processes."""

    document: object
    players: int
    seed: int
    bots: tuple[str, ...]
    options: Mapping[str, str]
    odds: Mapping[str, float]
    """In percent."""
    model: str = "odds"
    forces: tuple[Command, ...] = ()
    """What enlists the sides' own miniatures."""
    why_odds: str | None = None
    """Why it is not the table model, if the scenario has one and the other was not asked for."""
    learned: tuple[Weights, ...] = ()
    """The tactician's weights from each of its runs. The games take them in turn."""
    fixes: tuple[str, ...] = ()
    by: tuple[str, ...] = ()
    """As they were typed."""

    @property
    def needs_learning(self) -> bool:
        return not self.learned and any(kind in TACTICIANS for kind in self.bots)


def make_setup(
    book: Rulebook,
    players: int | None,
    seed: int,
    bots: Sequence[str],
    settings: Sequence[str],
    level: str = "usual",
    model: str | None = None,
    forces: Sequence[str] = (),
    *,
    fixes: Sequence[str] = (),
    by: Sequence[str] = (),
) -> Setup:
    """The last bot named takes the remaining seats. Each setting is an option's or odds', as NAME=VALUE."""
    specs, players = model_of(book).spec.odds, book.scenario.players.max if players is None else players
    bots = [fold(name.strip()) for names in bots for name in names.split(",")] or [DEFAULT]
    for name in bots:
        check_kind(name)
    options, odds = {}, {name: _at_level(spec, spec.percent, level) for name, spec in specs.items()}
    changed = []
    for setting in settings:
        name, equals, value = (part.strip() for part in setting.partition("="))
        chance = fold(name).removeprefix("odds.")
        if not equals:
            raise Invalid(f"{quoted(setting)} is not a setting; write OPTION=VALUE.")
        if fold(name) in book.options:
            options[fold(name)] = value
        elif chance in specs:
            odds[chance] = _at_level(specs[chance], _percent(name, value), level)
            changed.append(chance)
        else:
            known = [*book.scenario.options, *(f"odds.{one}" for one in specs)]
            raise Invalid(f"{quoted(name)} is neither an option nor odds{suggestion(name, known)}")
    seats = book.scenario.players
    if not seats.min <= players <= seats.max:
        raise Invalid(f"{book.scenario.title} is for {seats.min} to {seats.max} players, not {players}.")
    if len(bots) > players:
        raise Invalid(f"There are {len(bots)} bots for {players} seats.")
    model, why_odds = choose_model(book, model, changed, has_forces=bool(forces))
    enlisting = force_commands(book, open_first(book, players, options, model).state.things, forces)
    bots += [bots[-1]] * (players - len(bots))
    setup = Setup(book.document, players, seed, tuple(bots), options, odds, model, tuple(enlisting), why_odds)
    setup = replace(setup, fixes=tuple(fixes), by=tuple(by))
    Runner(book, setup)  # refuses a wrong option before any process is started
    return setup


def _percent(name: str, text: str) -> float:
    found = re.fullmatch(r"([0-9]{0,3}\.?[0-9]{1,9}) *(%?)", text)
    if not found or float(found[1]) > 100:
        raise Invalid(f"{name} takes a percentage from 0 to 100, not {quoted(text)}.")
    if 0 < float(found[1]) < 1 and not found[2]:
        raise Invalid(f"{name}={text} could be {float(text) * 100:g}% or {text}%; write it with a % sign.")
    return float(found[1])


def _at_level(spec: OddsSpec, percent: float, level: str) -> float:
    given = {"low": spec.low, "high": spec.high}.get(level) if percent == spec.percent else None
    if level == "usual" or given is not None:
        return percent if given is None else given
    scaled = percent * (2 / 3 if level == "low" else 3 / 2)
    return round(100 * scaled / (scaled + 100 - percent), 1)


class Outcome(NamedTuple):
    """What happened in one simulated game."""

    number: int
    winners: tuple[Seat, ...]
    roles: tuple[str | None, ...]
    vp: tuple[int, ...]
    turn: int
    ending: str
    decisions: int
    commands: int
    counts: Counter[Measure]
    """By section and name: how often each action, card, tier and goal came up; VP by turn and by rule."""
    left_out: str | None
    """The kind of game that it was, if the model cannot decide those."""
    measures: dict[str, int]
    """The file's own, where they have a value."""
    cells: tuple[tuple[str, str], ...]
    """For each seat, its row and column by the setup's `by`."""

    @property
    def contested_roles(self) -> tuple[str | None, ...]:
        """Each seat's role; but a role wins only against other roles, so none where all have the same."""
        return self.roles if len(set(self.roles)) > 1 and not self.left_out else (None,) * len(self.roles)


class Runner:
    """Plays the numbered games of one setup."""

    def __init__(self, book: Rulebook, setup: Setup) -> None:
        self.book, self.setup, self._seed, self._role = book, setup, setup.seed, role_field(book)
        self._first = open_first(book, setup.players, setup.options, setup.model)
        if setup.forces:
            self._first.play(*setup.forces)
        check_bots_can_play(self._first)
        self._odds = {name: percent / 100 for name, percent in setup.odds.items()}
        self._bots: list[Mapping[Seat, Bot]] = [
            _seated(setup.bots, weights) for weights in setup.learned or [{}]
        ]
        self.searches = any(kind in SEARCHING for kind in setup.bots)
        self._rng = Random(0)
        self._rules = score_rules(book)
        self._words: dict[Phrase, str] = {}
        self._fixes = [parse_fix(book, self._first.state.things, text) for text in setup.fixes]
        self.traits = traits_named(book, setup.players, setup.by)

    def game(self, number: int) -> Game:
        """A game's chance depends on the seed and its number alone."""
        return self._first.afresh(self._seed_of(number))

    def playout(self, number: int) -> Playout:
        """The same game, keeping no history."""
        return Playout(self._first, self._seed_of(number))

    def begin(self, game: Game) -> Game:
        """Lays the table of such a game, if it is to have one."""
        for past in self._first.done:
            game.adopt(past.step)
        return game

    def _seed_of(self, number: int) -> int:
        return int.from_bytes(blake2b(f"{self._seed}/{number}".encode(), digest_size=12).digest())

    def play(self, game: Game, number: int, handicap: Handicap | None = None) -> Played:
        self._rng.seed(game.seed)
        bots = self._bots[number % len(self._bots)]
        bots, scheduler = handicap(bots) if handicap else bots, scheduler_for(game, self._odds, self._rng)
        try:
            return play_out(play_fixed_part(scheduler, bots, self._fixes) if self._fixes else scheduler, bots)
        except Unfixable:
            raise
        except GmError as error:
            of_game = game.state.things[GAME]
            where = f"turn {of_game['turn']}, {of_game['phase']}"
            raise GmError(
                f"Game {number} stopped in {where}: {error} --save {number} keeps it that far."
            ) from None

    def fresh(self, number: int) -> Game:
        """Ready to be played. A search redraws a game from its history, which a playout does not keep."""
        return self.begin(self.game(number)) if self.searches else self.playout(number)

    def outcome(self, number: int) -> Outcome:
        game = self.fresh(number)
        course = Course(game) if any(trait.name == INITIATIVE for trait in self.traits) else None
        return self.outcome_of(game, number, self.play(game, number).decisions, course)

    def outcome_of(self, game: Game, number: int, decisions: int, course: Course | None) -> Outcome:
        game.watcher = None  # it refers to the game, which would then wait for the collector
        things, counts = game.state.things, _count_moves(game)
        of_game = things[GAME]
        for _, points, turn, why, made_by, pair, _, _ in game.state.ledger:
            section, rule = self._rules.get(score_line_of(made_by)) or ("", self._worded(why))
            counts["vp_by_turn", turn] = counts.get(("vp_by_turn", turn), 0) + points
            gained = 0 if pair and points < 0 else points
            counts["vp_by_rule", rule] = counts.get(("vp_by_rule", rule), 0) + gained
            if section:
                counts[section, rule] = counts.get((section, rule), 0) + 1
        for seat in of_game["winners"]:
            for words, _ in VERDICT.of(things[seat]):
                counts["goals", generalised(words)] += words != PLAIN
        role = self.book.field_rules.fields["player"].get(self._role or "")
        roles = [
            (role.derived.run(things, {"me": seat}) if role.derived else things[seat][role.name])
            if role
            else None
            for seat in of_game["players"]
        ]
        vp = tuple([things[seat]["vp"] for seat in of_game["players"]])
        ending = self._worded(ENDING.of(of_game) or plain_phrase(""))
        measures = ((name, one.run(things, {})) for name, one in model_of(self.book).measures.items())
        cells = (
            [*(trait.of(things, seat, course) for trait in self.traits), ""][:2]
            for seat in (of_game["players"] if self.traits else ())
        )
        return Outcome(
            number,
            of_game["winners"],
            tuple(roles),
            vp,
            of_game["turn"],
            ending,
            decisions,
            game.serial,
            counts,
            next((name for name, holds in model_of(self.book).left_out.items() if holds(things, {})), None),
            {name: int(value) for name, value in measures if value is not None},
            tuple((row, column) for row, column in cells),
        )

    def _worded(self, phrase: Phrase) -> str:
        """With nobody's name in it."""
        if phrase not in self._words:
            self._words[phrase] = in_general(phrase)
        return self._words[phrase]


def _seated(kinds: Sequence[str], weights: Weights) -> dict[Seat, Bot]:
    bots = {kind: make_bot(kind, weights) for kind in set(kinds)}
    return {Seat(seat): bots[kind] for seat, kind in enumerate(kinds, 1) if kind != "random"}


def _count_moves(game: Game) -> Counter[Measure]:
    if isinstance(game, Playout):
        actions, kinds = [action for action, _ in game.moves], game.kinds_taken
    else:
        actions, kinds = [move.action for past in game.done for move in past.step.moves], []
        for past in game.done:
            for move in past.step.moves:
                if kind_of := game.book.actions[move.action].reporting.kind_of:
                    kinds.append(kind_of(past.before.things, move.args))
    return Counter(chain(zip(repeat("actions"), actions), zip(repeat("cards"), kinds)))


def has_kinds(book: Rulebook) -> bool:
    """Whether any action is counted by what it was, as a card is by its face."""
    return any(action.reporting.kinds for action in book.actions.values())


def score_rules(book: Rulebook) -> dict[str, tuple[str, str]]:
    """Each score line's section and name in a report, by its name in the ledger."""
    found = {}
    for phase in book.schedule.phases.values():
        for line in (line for group in phase.scoring.groups for line in group.lines) if phase.scoring else ():
            found[line.rule] = ("", line.label)
    for variant in variants_in(book):
        for line in (line for group in variant.groups for line in group.lines):
            found[line.rule] = ("tiers", f"{variant.title}, {line.spec.vp} VP: {line.spec.why}")
    return found
