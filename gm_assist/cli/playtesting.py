"""The commands that have bots play many games: `simulate`, `compare`, `study` and `sweep`."""

import csv
import json
import shutil
import signal
import sys
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO, TypeAlias, TypeVar

import click

from gm_assist.cli.output import (
    as_text,
    check_csv_name,
    check_harmless,
    explaining_write_errors,
    open_csv,
    write_output,
)
from gm_assist.cli.scenario_options import (
    FORCE_HELP,
    find_scenario,
    load_library,
    with_scenarios,
    with_terrain,
)
from gm_assist.errors import GmError
from gm_assist.text import printable

if TYPE_CHECKING:  # the playtester is slow to import, so it is imported only by a command that uses it
    from gm_assist.playtest.experiment import PlaytestExperiment
    from gm_assist.playtest.outcomes import SimulatedGameOutcome
    from gm_assist.playtest.simulator import GameSimulator

Item = TypeVar("Item")
_CommandFunction: TypeAlias = Callable[..., None]

_SECONDS_BETWEEN_STATUS_LINES = 1
_SHARED_OPTIONS = (
    click.option(
        "--seed",
        type=int,
        default=1,
        metavar="N",
        help="The number that decides the games' luck. The same seed gives the same results.",
    ),
    click.option(
        "--jobs",
        type=click.IntRange(1, 256),
        metavar="N",
        help="How many games to play at the same time. The default is one for each processor core.",
    ),
    click.option(
        "--bot",
        "bots",
        multiple=True,
        metavar="NAME",
        help="The kind of bot: tactician (the default), novice, master, planner or random. Give this flag "
        "once for each seat, from seat 1 on. The last bot named takes the remaining seats.",
    ),
    click.option(
        "--set",
        "settings",
        multiple=True,
        metavar="OPTION=VALUE",
        help='Change one of the scenario\'s options, or any number that "show --numbers" lists. To change '
        "the chance that an attempt succeeds, write odds.NAME=PERCENT.",
    ),
    click.option(
        "--model",
        type=click.Choice(["table", "odds"]),
        help='With "table", miniatures have positions. With "odds", there are no positions, and each '
        'attempt has a fixed chance. The default is "table" if the scenario describes its forces.',
    ),
    click.option(
        "--force",
        "forces",
        multiple=True,
        metavar="SEAT=FORCE",
        help=f"Give the player in SEAT another force. {FORCE_HELP}",
    ),
    with_terrain,
    click.option(
        "--fix",
        "fixes",
        multiple=True,
        metavar="[SEAT.]NAME=VALUE",
        help="Make a deal, a roll or a choice come out the same in every game. For example, "
        "1.role=ROLE gives seat 1 that role, and initiative=2 makes seat 2 go first.",
    ),
    click.option(
        "--by",
        multiple=True,
        metavar="NAME[,NAME]",
        help="Break the wins down by seat, by initiative, or by a field such as role. Give this flag "
        "twice, for example with seat and role, to see each seat in each role.",
    ),
    click.option(
        "--learn",
        type=click.Choice(["quick", "full", "repeatable"]),
        help='How much the tactician learns before it plays a version that is new to it. With "quick", it '
        'goes by the nearest version that it knows. With "full", it learns on from there, which can take '
        'minutes, once. "repeatable" is "full" without the help of other versions learned on this computer. '
        'The default is "quick" for a simulation or a comparison of up to 1,000 games in all, and otherwise '
        '"full".',
    ),
    click.option("--json", "as_json", is_flag=True, help="Print the results as JSON."),
    with_scenarios,
)


def _with_shared_options(
    games_help: str = "How many games to play. The default is 1,000.",
    default_games: int | None = 1000,
    players_help: str = "How many players each game has. The default is the most that the scenario allows.",
) -> Callable[[_CommandFunction], _CommandFunction]:
    """Return a decorator that gives a command the flags that all four commands have."""
    players = click.option("--players", type=int, metavar="N", help=players_help)
    games = click.option(
        "--games", type=click.IntRange(min=1), default=default_games, metavar="N", help=games_help
    )

    def decorate(command: _CommandFunction) -> _CommandFunction:
        for option in reversed((players, games, *_SHARED_OPTIONS)):
            command = option(command)
        return command

    return decorate


_with_html = click.option(
    "--html",
    type=click.Path(path_type=Path, readable=False),
    metavar="FILE",
    help="Also write the report to FILE, as a web page.",
)
_with_save = click.option(
    "--save",
    metavar="GAME",
    help='Replay one game that a finding cites, such as 4/37, and save it for "gm-assist resume".',
)


@click.command()
@click.argument("scenario")
@_with_shared_options()
@click.option(
    "--csv",
    "csv_path",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Also write a spreadsheet to FILE, with a row for each game.",
)
@click.option(
    "--save",
    type=click.IntRange(min=1),
    metavar="N",
    help='Play only game number N, and save it for "gm-assist resume".',
)
def simulate(as_json: bool, csv_path: Path | None, save: int | None, **flags: Any) -> None:
    """Have bots play many games, and report who won and how.

    Press Ctrl+C to stop early and see the results so far.
    """
    from gm_assist.playtest.processes import WorkerDiedError

    if save and (csv_path or as_json):
        raise click.UsageError(
            "--save plays one game and reports nothing, so it takes neither --csv nor --json."
        )
    experiment = _experiment_from_flags(preset="simulate", **flags)
    if save:
        _train_for_one_game(experiment)
        _save_game(experiment.arms[0].simulator_for(save), save)
    elif csv_path:
        check_csv_name(csv_path)
        with ExitStack() as stack:
            write_row = _csv_row_writer(stack.enter_context(open_csv(csv_path)), experiment)
            try:
                _play_and_report(experiment, as_json, on_outcome=write_row)
            except WorkerDiedError:
                if experiment.games_played:
                    stack.close()  # which writes the rows so far, as an error would not
                raise
    else:
        _play_and_report(experiment, as_json)


@click.command()
@click.argument("scenario", metavar="BASE")
@click.argument("variant", nargs=-1, metavar="[VARIANT] [OPTION=VALUE]...")
@_with_shared_options()
def compare(as_json: bool, **flags: Any) -> None:
    """Find out what difference a change of rules makes.

    Bots play pairs of games with the same luck: one with the scenario BASE, and one with your change. The
    change can be a second scenario (VARIANT), other options or numbers, or both. "gm-assist show --numbers"
    lists the numbers. --set applies to both games of a pair.

    The bots' chances of success are estimates, so each pair is played three times: with low, usual and high
    chances. With --games 100, the bots therefore play 600 games.

    \b
    Examples:
      gm-assist compare SCENARIO my-variant.json
      gm-assist compare SCENARIO OPTION=VALUE --games 5000
    """
    _play_and_report(_experiment_from_flags(**flags), as_json)


@click.command()
@click.argument("scenario")
@_with_shared_options(
    "The most games to play for each number of players. By default, 12,000 games are shared among them.",
    None,
    "How many players each game has. By default, every number that the scenario allows is studied.",
)
@_with_html
@_with_save
def study(**flags: Any) -> None:
    """Find out whether a scenario is fair.

    Bots play many games. The report says whether a seat, a role, the initiative or a card gives an
    advantage.

    The study stops when its answers are clear, or when it has played all its games. Press Ctrl+C to stop
    early and see the findings so far.
    """
    _study_or_sweep(preset="study", **flags)


@click.command()
@click.argument("scenario")
@click.argument("sweep", metavar="OPTION=VALUES")
@_with_shared_options(
    "How many games to play for each value. By default, the values share 12,000 games.", None
)
@click.option(
    "--relearn",
    is_flag=True,
    help="Have the tactician bot learn each value, and not only the usual one. This can take minutes.",
)
@_with_html
@_with_save
def sweep(**flags: Any) -> None:
    """Find out which value of an option or a number is fairest.

    Bots play each value with the same deals and dice, so that the values can be compared. Give the values as
    a list, or as a range such as 12..20:2, which means 12 to 20 in steps of 2.

    \b
    Examples:
      gm-assist sweep SCENARIO OPTION=yes,no
      gm-assist sweep SCENARIO OPTION=12..20:2
      gm-assist sweep SCENARIO odds.NAME=10,20,30
    """
    _study_or_sweep(preset="sweep", **flags)


def _study_or_sweep(as_json: bool, html: Path | None, save: str | None, **flags: Any) -> None:
    if save and (html or as_json):
        raise click.UsageError(
            "--save plays one game and reports nothing, so it takes neither --html nor --json."
        )
    if as_json and str(html) == "-":
        raise click.UsageError("--json and --html - would both be printed; give --html a file's name.")
    experiment = _experiment_from_flags(**flags)
    if save:
        experiment.find_game(save)  # refuses a wrong name before any time is spent on training
        _train_for_one_game(experiment)
        _save_game(*experiment.find_game(save))
        return
    if html:
        _check_page_can_be_written(html, load_library().path_of(experiment.plan.scenario))
    _play_and_report(experiment, as_json, html)


def _experiment_from_flags(
    scenario: str, jobs: int | None, variant: tuple[str, ...] | None = None, **flags: Any
) -> "PlaytestExperiment":
    """Return the experiment that a command's flags ask for.

    The `flags` are fields of `ExperimentUserChoices`.
    """
    from gm_assist.playtest.plan import ExperimentUserChoices
    from gm_assist.playtest.presets import create_experiment

    library, folders = load_library(), click.get_current_context().meta.get("folders", [])
    book, plan = (
        find_scenario(library, scenario),
        ExperimentUserChoices(scenario, folders=tuple(map(str, folders)), **flags),
    )
    return create_experiment(book, plan if variant is None else plan.compared_with(variant, library), jobs)


# Playing, and showing the progress


def _play_and_report(
    experiment: "PlaytestExperiment",
    as_json: bool,
    html: Path | None = None,
    on_outcome: "Callable[[SimulatedGameOutcome], object] | None" = None,
) -> None:
    """Play the games and then report them. After Ctrl+C or a worker's death, report those that are done."""
    from gm_assist.playtest.processes import WorkerDiedError

    show_progress = _show_status_line if experiment.plan.has_findings else _show_progress_bar
    try:
        with _stopped_by_ctrl_c(experiment):
            show_training(experiment.train())
            with ending_workers(experiment.play(on_outcome)) as games_played:
                show_progress(experiment, games_played)
    except WorkerDiedError:
        experiment.stop = True
        if experiment.games_played:
            _print_report(experiment, as_json, html)
        raise
    _print_report(experiment, as_json, html)


@contextmanager
def _stopped_by_ctrl_c(experiment: "PlaytestExperiment") -> Iterator[None]:
    """Within the block, let Ctrl+C stop the experiment and keep its results. A second one ends the block."""

    def stop(*_: object) -> None:
        experiment.stop = True
        signal.signal(signal.SIGINT, previous_handler)

    previous_handler = signal.signal(signal.SIGINT, stop)
    try:
        with suppress(KeyboardInterrupt):
            yield
    finally:
        signal.signal(signal.SIGINT, previous_handler)


@contextmanager
def ending_workers(work: Generator[Item, None, None]) -> Iterator[Iterator[Item]]:
    """Give the block a generator that runs worker processes, and end those with the block, even on SIGTERM.

    The workers would also end by themselves, but on macOS with a warning.
    """
    previous_handler = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        with closing(work):
            yield work
    finally:
        signal.signal(signal.SIGTERM, previous_handler)


def show_training(training: Generator[float, None, None]) -> None:
    """Wait for the tactician to learn, with a progress bar. Show nothing if there is nothing to learn."""
    with ending_workers(training) as fractions_done:
        if next(fractions_done, None) is None:
            return
        label = "The tactician is learning this scenario"
        with click.progressbar(
            length=100, label=label, file=sys.stderr, width=10, hidden=not sys.stderr.isatty()
        ) as bar:
            for fraction in fractions_done:
                bar.update(int(100 * fraction) - bar.pos)


def _train_for_one_game(experiment: "PlaytestExperiment") -> None:
    """Train the bots for a game that is to be saved, and print any caveat about their training to stderr."""
    show_training(experiment.train())
    if (learning := experiment.learning) and learning["text"]:
        click.echo(printable(learning["text"]), err=True)


def _show_progress_bar(experiment: "PlaytestExperiment", games_played: Iterator[int]) -> None:
    """Wait for the games. At a terminal, a bar shows how many of each arm's are played."""
    length, hidden = experiment.games_per_arm, not sys.stderr.isatty()
    with click.progressbar(length=length, file=sys.stderr, show_pos=True, hidden=hidden) as bar:
        for games in games_played:
            bar.update(games // len(experiment.arms) - bar.pos)


def _show_status_line(experiment: "PlaytestExperiment", games_played: Iterator[int]) -> None:
    """Wait for the games. At a terminal, one line shows how many are played and the worst finding so far."""
    last_shown, width = time.monotonic(), _report_width() - 1
    try:
        for games in games_played:
            if (
                games
                and sys.stderr.isatty()
                and time.monotonic() - last_shown > _SECONDS_BETWEEN_STATUS_LINES
            ):
                worst, last_shown = experiment.report().headlines[0], time.monotonic()
                line = printable(f"{experiment.progress:.0%}, {games:,} games. {worst.text}")
                click.echo(f"\r{line[:width]:<{width}}", nl=False, err=True)
    finally:
        if sys.stderr.isatty():
            click.echo(f"\r{' ' * width}\r", nl=False, err=True)


# Writing the results


def _report_width() -> int:
    return max(min(shutil.get_terminal_size().columns, 110), 60)


def _print_report(experiment: "PlaytestExperiment", as_json: bool, html: Path | None) -> None:
    """Print the results so far, and write them as a page if one was asked for."""
    report = experiment.report()
    if as_json:
        click.echo(json.dumps(report.data, indent=1))
    if html or not as_json:
        from gm_assist.playtest.rendering import report_page, report_text

        if not as_json and str(html) != "-":
            click.echo(report_text(report, _report_width()))
        if html:
            write_output(report_page(report), html)


def _check_page_can_be_written(page: Path, scenario: Path) -> None:
    """Refuse a bad name for the HTML page before the games are played, and not after."""
    with explaining_write_errors(page):
        if page.is_dir():
            raise GmError(
                f"{page} is a folder. Give --html the name of a file, such as {page / 'study.html'}."
            )
        if not page.parent.is_dir():
            raise GmError(f"{page} cannot be written: there is no folder {page.parent}.")
        check_harmless(page, scenario)


def _csv_row_writer(
    file: TextIO, experiment: "PlaytestExperiment"
) -> "Callable[[SimulatedGameOutcome], None]":
    """Write the header of a simulation's CSV, and return the function that writes one game's row."""
    writer, seats = csv.writer(file), range(1, experiment.described_setup.players + 1)
    seat_columns = (f"{name}_{seat}" for seat in seats for name in ("role", "vp", "won"))
    writer.writerow(["game", "last_turn", "ending", "decisions", *seat_columns])

    def write_row(game: "SimulatedGameOutcome") -> None:
        row = [game.number, game.turn, as_text(experiment.fill_in_options(game.ending)), game.decisions]
        for seat in seats:
            row += [game.roles[seat - 1], game.vp[seat - 1], int(seat in game.winners)]
        writer.writerow(row)

    return write_row


def _save_game(simulator: "GameSimulator", number: int) -> None:
    """Play one numbered game into a save file, and print the file's path."""
    from gm_assist.playtest.simulator import save_played

    path, error = save_played(simulator, number)
    click.echo(printable(str(path)))
    click.echo(
        printable(error or '"gm-assist resume" opens it. There, H steps through it on the map.'), err=True
    )
