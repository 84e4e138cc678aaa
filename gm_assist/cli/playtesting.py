"""The commands that play many games with bots."""

import csv
import json
import shutil
import signal
import sys
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

import click

from gm_assist.cli.scenario_options import find_scenario, load_library, with_scenarios
from gm_assist.cli.spreadsheet import as_text, check_csv_name, open_csv
from gm_assist.text import printable

if TYPE_CHECKING:
    from gm_assist.playtest.runs import Outcome, Runner
    from gm_assist.playtest.studies import Study

_OPTIONS = (
    click.option("--players", type=int, metavar="N", help="The default is the most that can play."),
    click.option(
        "--games", type=click.IntRange(min=1), default=1000, metavar="N", help="The default is 1,000."
    ),
    click.option("--seed", type=int, default=1, metavar="N", help="The same seed gives the same results."),
    click.option(
        "--jobs", type=click.IntRange(1, 256), metavar="N", help="The default is one for each core."
    ),
    click.option(
        "--bot",
        "bots",
        multiple=True,
        metavar="NAME",
        help="tactician (the default), novice, master, planner or random. "
        "Several fill the seats in order, the last taking the rest.",
    ),
    click.option(
        "--set",
        "settings",
        multiple=True,
        metavar="OPTION=VALUE",
        help="Change an option, or the model's odds as odds.NAME=PERCENT.",
    ),
    click.option(
        "--model",
        type=click.Choice(["table", "odds"]),
        help="table has positions, and is the default where the scenario describes forces. odds has none.",
    ),
    click.option("--force", "forces", multiple=True, metavar="SEAT=FILE", help="A seat's own miniatures."),
    click.option("--json", "as_json", is_flag=True, help="Print the results as JSON."),
    with_scenarios,
)


def _with_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


@click.command()
@click.argument("scenario")
@_with_options
@click.option(
    "--csv", "rows", type=click.Path(path_type=Path), metavar="FILE", help="Write a row for each game."
)
@click.option(
    "--save", type=click.IntRange(min=1), metavar="N", help="Play only game N, and save it for the screen."
)
def simulate(scenario: str, rows: Path | None, save: int | None, **given: Any) -> None:
    """Play many games with bots, and report who won and how.

    Ctrl+C gives the results so far.
    """
    from gm_assist.playtest.batches import all_cores
    from gm_assist.playtest.runs import Runner, make_setup
    from gm_assist.playtest.studies import Study

    book = find_scenario(load_library(), scenario)
    setup = make_setup(
        book,
        given["players"],
        given["seed"],
        given["bots"],
        given["settings"],
        "usual",
        given["model"],
        given["forces"],
    )
    if save and (rows or given["as_json"]):
        raise click.UsageError(
            "--save plays one game and reports nothing, so it takes neither --csv nor --json."
        )
    if rows:
        check_csv_name(rows)
    if save:
        _learn(study := Study([book], [setup], 1, given["jobs"] or all_cores()))
        return _save(Runner(book, study.setups[0]), save)
    with ExitStack() as stack:
        file = stack.enter_context(open_csv(rows)) if rows else None
        study = Study([book], [setup], given["games"], given["jobs"] or all_cores())
        return _carry_out(study, given["as_json"], _row_writer(file, setup.players) if file else None)


@click.command()
@click.argument("base")
@click.argument("variant", nargs=-1, metavar="[VARIANT] [OPTION=VALUE]...")
@_with_options
def compare(base: str, variant: tuple[str, ...], **given: Any) -> None:
    """Tell whether a change helps, from pairs of games with the same seeds.

    The variant is a second scenario, or BASE with other options, or both. --set is for both sides. It is
    all repeated at low and high odds, so it plays six times --games.

    \b
    Examples:
      gm-assist compare SCENARIO my-variant.json
      gm-assist compare SCENARIO OPTION=VALUE --games 5000
    """
    from gm_assist.playtest.batches import all_cores
    from gm_assist.playtest.studies import Study, compared, paired_setups

    library = load_library()
    books, changes = compared(library, find_scenario(library, base), variant)
    setups = paired_setups(
        books,
        given["players"],
        given["seed"],
        given["bots"],
        given["settings"],
        changes,
        given["model"],
        given["forces"],
    )
    _carry_out(Study(books, setups, given["games"], given["jobs"] or all_cores()), given["as_json"], None)


def _learn(study: "Study") -> None:
    shares = study.learn()
    if next(shares, None) is None:
        return
    label = "The tactician is learning this scenario, which it does only once"
    with click.progressbar(
        length=100, label=label, file=sys.stderr, width=10, hidden=not sys.stderr.isatty()
    ) as bar:
        for share in shares:
            bar.update(int(100 * share) - bar.pos)


def _carry_out(study: "Study", as_json: bool, each: "Callable[[Outcome], object] | None") -> None:
    def stop(*_: object) -> None:
        study.stop = True
        signal.signal(signal.SIGINT, before)  # a second Ctrl+C does not wait

    before = signal.signal(signal.SIGINT, stop)
    try:
        _learn(study)
        with click.progressbar(
            length=study.games, file=sys.stderr, show_pos=True, hidden=not sys.stderr.isatty()
        ) as bar:
            for done in study.run(each):
                bar.update(done - bar.pos)
    except KeyboardInterrupt:
        pass
    finally:
        signal.signal(signal.SIGINT, before)
    width = min(shutil.get_terminal_size().columns, 110)
    click.echo(
        json.dumps(study.findings(), indent=1)
        if as_json
        else printable("\n".join(study.lines(max(width, 60))))
    )


def _row_writer(file: TextIO, players: int) -> "Callable[[Outcome], object]":
    writer, seats = csv.writer(file), range(1, players + 1)
    columns = (f"{name}_{seat}" for seat in seats for name in ("role", "vp", "won"))
    writer.writerow(["game", "last_turn", "ending", "decisions", *columns])

    def write(game: "Outcome") -> None:
        cells = (
            cell
            for seat in seats
            for cell in (game.roles[seat - 1], game.vp[seat - 1], int(seat in game.winners))
        )
        writer.writerow([game.number, game.turn, as_text(game.ending), game.decisions, *cells])

    return write


def _save(runner: "Runner", number: int) -> None:
    from gm_assist.playtest.saving import save_played

    path, trouble = save_played(runner, number)
    click.echo(printable(str(path)))
    click.echo(
        printable(trouble or '"gm-assist resume" opens it. There, H steps through it on the map.'), err=True
    )
