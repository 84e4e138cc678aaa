"""Sets up the numbered games of a simulation from the user's flags, and plays any one of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path
from typing import Any, NamedTuple

from gm_assist.autoplay.cursor import AutoplayStepCounts
from gm_assist.autoplay.forces import set_up_table
from gm_assist.autoplay.models import (
    choose_model,
    model_of,
    odds_used,
    open_for_bots,
    tabletop_of,
    unmodelled_faces,
)
from gm_assist.autoplay.table_summary import NO_TABLE, table_as_json
from gm_assist.bots.learned.vp_estimates import Weights
from gm_assist.catalog.number_changes import with_numbers_changed
from gm_assist.engine.model.viewers import TABLE
from gm_assist.engine.rules.action import Command
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.engine.run.game import Game
from gm_assist.engine.run.playout import FastPlayoutGame
from gm_assist.engine.views.view import View
from gm_assist.errors import GmError, InvalidInput, SaveError
from gm_assist.mechanics.playtest_model.schema import SuccessChanceSpec
from gm_assist.playtest.bot_play import BotHandicap, SimulationBotLineup, any_bot_searches, parse_bot_names
from gm_assist.playtest.fixes import parse_fix
from gm_assist.playtest.outcomes import GameTrace, SimulatedGameOutcome, SimulatedOutcomeExtractor
from gm_assist.playtest.settings import parse_settings
from gm_assist.playtest.splits import INITIATIVE, parse_splits

ODDS_LEVELS = ("low", "usual", "high")
"""The three levels at which a model's guessed odds are tried, to see whether a result depends on them."""


@dataclass(frozen=True, slots=True)
class SimulationSetup:
    """Everything that decides how a simulation's games go, in a form that can be sent to other processes."""

    document: object
    """The scenario file's contents with `numbers` written in, from which a worker compiles the rulebook."""
    players: int
    seed: int
    bots: tuple[str, ...]
    """The kind of bot in each seat."""
    options: Mapping[str, str]
    """The options that the user set."""
    numbers: Mapping[str, float]
    """The numbers of the rules and the map that the user set."""
    odds: Mapping[str, float]
    """The chance, in percent, that each kind of attempt succeeds."""
    model: str
    """`table` if the games have positions, or `odds` if they have only flat chances."""
    why_this_model: str | None
    """A sentence for the user, if a setting made this the odds model although the scenario has a table."""
    table_commands: tuple[Command, ...]
    """The commands that give the players the forces, and lay the terrain, that the user asked for."""
    table: Mapping[str, Any]
    """The fighting kit, the forces, the terrain and the model's assumptions, as a report's JSON has them."""
    fixes: tuple[str, ...]
    """The values of `--fix`, as they were typed."""
    by: tuple[str, ...]
    """The values of `--by`, as they were typed."""
    forces_in_turn: str | None = None
    """The name of this setup's forces, if a study rotates through several kinds of force. Otherwise None."""
    learned: tuple[Weights, ...] = ()
    """The tactician's weights from each of its training runs. The games take the runs in turn."""
    learning: Mapping[str, Any] | None = None
    """The report's JSON object `learning`, which says how the bots' weights were trained."""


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
    terrain: str | None = None,
    fixes: Sequence[str] = (),
    by: Sequence[str] = (),
) -> SimulationSetup:
    """Check the user's flags against a scenario, and return the setup that they describe.

    The last bot named takes the remaining seats. Each setting is NAME=VALUE. If any changes a number, the
    games are played by the rulebook that `with_numbers_changed` gives.
    """
    seats, kinds = book.scenario.players, parse_bot_names(bots)
    players = seats.max if players is None else players
    options, changed_odds, numbers = parse_settings(book, settings)
    book = with_numbers_changed(book, numbers)
    odds = {
        name: _percent_at_level(spec, changed_odds.get(name, spec.percent), level)
        for name, spec in model_of(book).spec.odds.items()
    }
    if not seats.min <= players <= seats.max:
        raise InvalidInput(f"{book.scenario.title} is for {seats.min} to {seats.max} players, not {players}.")
    if len(kinds) > players:
        raise InvalidInput(f"There are {len(kinds)} bots for {players} seats.")
    if terrain is not None and model == "odds":
        raise InvalidInput("Terrain is for the table model, so --terrain does not go with --model odds.")
    needs_a_table = bool(forces) or terrain is not None
    model, why_this_model = choose_model(book, model, [*changed_odds], has_forces=needs_a_table)
    game = open_for_bots(book, players, options, model)
    given = set_up_table(game, forces, terrain)
    setup = SimulationSetup(
        document=book.document,
        players=players,
        seed=seed,
        bots=(*kinds, *kinds[-1:] * (players - len(kinds))),
        options=options,
        numbers=numbers,
        odds=odds,
        model=model,
        why_this_model=why_this_model,
        table_commands=tuple(given.commands),
        table=table_as_json(tabletop_of(book), game.state.things, given) if model == "table" else NO_TABLE,
        fixes=tuple(fixes),
        by=tuple(by),
    )
    GameSimulator(book, setup)  # refuses a wrong flag before any process is started
    return setup


def _percent_at_level(spec: SuccessChanceSpec, usual_percent: float, level: str) -> float:
    """Return a chance at one of the `ODDS_LEVELS`.

    The file's own low and high figures go with its usual one. Otherwise the odds ratio is scaled by 1.5.
    """
    if level == "usual":
        return usual_percent
    if usual_percent == spec.percent and (given := spec.low if level == "low" else spec.high) is not None:
        return given
    scaled = usual_percent * (2 / 3 if level == "low" else 3 / 2)
    return round(100 * scaled / (scaled + 100 - usual_percent), 1)


def usual_odds(book: Rulebook) -> dict[str, float]:
    """Return the chance in percent that the scenario file gives for each kind of attempt."""
    return {name: spec.percent for name, spec in model_of(book).spec.odds.items()}


def describe_setup(book: Rulebook, setup: SimulationSetup) -> dict[str, Any]:
    """Return the JSON keys that say what was played, which every kind of report has."""
    odds, used = model_of(book).spec.odds, odds_used(book, setup.model)
    return {
        "scenario": book.scenario.id,
        "title": book.scenario.title,
        "players": setup.players,
        "seed": setup.seed,
        "bots": list(setup.bots),
        "training_runs": len(setup.learned),
        "learning": setup.learning,
        "options": {name: book.options[name].default for name in book.scenario.options} | dict(setup.options),
        "numbers": dict(setup.numbers),
        "model": setup.model,
        "why_this_model": setup.why_this_model,
        "fixed": list(setup.fixes),
        "own_forces": [force["seat"] for force in setup.table["forces"] if not force["stand_ins"]],
        **setup.table,
        "unmodelled": unmodelled_faces(book, tabletop_of(book) if setup.model == "table" else None),
        "odds": {
            name: {"percent": percent, "text": odds[name].text, "used": name in used}
            for name, percent in setup.odds.items()
        },
    }


def parsed_settings(book: Rulebook, setup: SimulationSetup) -> object:
    """Return a setup's options, odds and numbers as parsed values, so that `y` and `yes` compare as equal."""
    options = View(open_for_bots(book, setup.players, setup.options, "odds"), TABLE).options()
    return options, setup.odds, setup.numbers


class FinishedSimulatedGame(NamedTuple):
    """A game that bots have just played, with all that is needed to measure it or to play it again."""

    simulator: "GameSimulator"
    game: Game
    outcome: SimulatedGameOutcome
    trace: GameTrace | None


class GameSimulator:
    """Plays the numbered games of one setup with bots. The same number always gives the same game."""

    def __init__(self, book: Rulebook, setup: SimulationSetup) -> None:
        self.book, self.setup = book, setup
        self._opening = open_for_bots(book, setup.players, setup.options, setup.model)
        if setup.table_commands:
            self._opening.play(*setup.table_commands)
        self._bots = SimulationBotLineup(self._opening, setup.bots, setup.learned, setup.odds)
        self._needs_history = any_bot_searches(setup.bots)
        self._conditions = [parse_fix(book, self._opening.state.things, text) for text in setup.fixes]
        splits = parse_splits(book, setup.players, setup.by)
        self._needs_trace = any(split.name == INITIATIVE for split in splits)
        self.outcome_reader = SimulatedOutcomeExtractor(book, splits)

    @property
    def last_turn(self) -> int | None:
        """The number of turns that the games are to last, or None if there is no limit."""
        return self.book.schedule.last_turn(self._opening.state.things)

    def _seed_of(self, number: int) -> int:
        return int.from_bytes(blake2b(f"{self.setup.seed}/{number}".encode(), digest_size=12).digest())

    def game(self, number: int) -> Game:
        """Return a numbered game before its first step, with its table not yet laid. It keeps its history."""
        return self._opening.restarted(self._seed_of(number))

    def set_up_table(self, game: Game) -> Game:
        """Lay the table, the forces and the terrain of the setup in a new game, and return the game."""
        for past in self._opening.done:
            game.adopt(past.step)
        return game

    def playout(self, number: int) -> FastPlayoutGame:
        """Return a numbered game that is ready to play, and is quick because it keeps no history."""
        return FastPlayoutGame(self._opening, self._seed_of(number))

    def ready_game(self, number: int) -> Game:
        """Return a numbered game that is ready to play. It keeps its history only if the bots need that."""
        return self.set_up_table(self.game(number)) if self._needs_history else self.playout(number)

    def play(self, game: Game, number: int, handicap: BotHandicap | None = None) -> AutoplayStepCounts:
        """Have the bots play a numbered game to its end, and return how many steps and decisions it took."""
        return self._bots.play(game, number, self._conditions, handicap)

    def simulate(self, number: int, *, traced: bool = False) -> FinishedSimulatedGame:
        """Play a numbered game and work out its outcome. With `traced`, also record its course."""
        game = self.ready_game(number)
        trace = GameTrace(game) if traced or self._needs_trace else None
        decisions = self.play(game, number).decisions
        game.watcher = (
            None  # the trace refers to the game, and the cycle would wait for the garbage collector
        )
        return FinishedSimulatedGame(
            self, game, self.outcome_reader.read(game, number, decisions, trace), trace
        )

    def outcome(self, number: int) -> SimulatedGameOutcome:
        """Play a numbered game, and return its outcome."""
        return self.simulate(number).outcome

    def play_with_history(self, number: int) -> Game:
        """Play a numbered game, and return it with every step, so that a person can go through it."""
        self.play(game := self.set_up_table(self.game(number)), number)
        return game


def save_played(simulator: GameSimulator, number: int) -> tuple[Path, str | None]:
    """Play a numbered game into a new save file. Return the file, and the error if one cut the game short."""
    from gm_assist.journal.saves import save_new  # slow to import, and the workers never save

    game = simulator.game(number)
    with save_new(game) as journal:
        try:
            simulator.play(simulator.set_up_table(game), number)
        except SaveError:
            raise
        except GmError as error:
            return journal.path, str(error)
    return journal.path, None
