"""The commands that play many games with bots."""

import csv
import json
import sys
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

import click

from gm_assist.cli.bot_options import (
    play_and_report,
    report_width,
    save_game,
    show_learning,
    with_bot_options,
    with_workers,
)
from gm_assist.cli.output import as_text, check_csv_name, open_csv
from gm_assist.cli.scenario_options import find_scenario, load_library
from gm_assist.text import printable

if TYPE_CHECKING:
    from gm_assist.engine.rules.rulebook import Rulebook
    from gm_assist.playtest.runs import Outcome, Setup
    from gm_assist.playtest.studies import Study

_with_options = with_bot_options("The default is the most that can play.", "The default is 1,000.", 1000)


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
    from gm_assist.playtest.processes import WorkerDied, all_cores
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
        fixes=given["fixes"],
        by=given["by"],
    )
    if save and (rows or given["as_json"]):
        raise click.UsageError(
            "--save plays one game and reports nothing, so it takes neither --csv nor --json."
        )
    if rows:
        check_csv_name(rows)
    if save:
        study = Study([book], [setup], 1, given["jobs"] or all_cores())
        show_learning(study.learn())
        return save_game(Runner(book, study.setups[0]), save)
    with ExitStack() as stack:
        file = stack.enter_context(open_csv(rows)) if rows else None
        study = Study([book], [setup], given["games"], given["jobs"] or all_cores())
        try:
            return _carry_out(study, given["as_json"], _row_writer(file, book, setup) if file else None)
        except WorkerDied:
            if study.done:
                stack.close()  # which writes the rows so far, as an error would not
            raise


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
    from gm_assist.playtest.processes import all_cores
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
        fixes=given["fixes"],
        by=given["by"],
    )
    _carry_out(Study(books, setups, given["games"], given["jobs"] or all_cores()), given["as_json"], None)


def _carry_out(study: "Study", as_json: bool, each: "Callable[[Outcome], object] | None") -> None:
    def play() -> None:
        show_learning(study.learn())
        hidden = not sys.stderr.isatty()
        with (
            with_workers(study.run(each)) as counts,
            click.progressbar(length=study.games, file=sys.stderr, show_pos=True, hidden=hidden) as bar,
        ):
            for done in counts:
                bar.update(done - bar.pos)

    def report() -> None:
        click.echo(
            json.dumps(study.findings(), indent=1)
            if as_json
            else printable("\n".join(study.lines(report_width())))
        )

    play_and_report(study, play, report)


def _row_writer(file: TextIO, book: "Rulebook", setup: "Setup") -> "Callable[[Outcome], object]":
    from gm_assist.engine.model.wording import with_numbers
    from gm_assist.playtest.findings import described

    writer, seats, options = csv.writer(file), range(1, setup.players + 1), described(book, setup)["options"]
    columns = (f"{name}_{seat}" for seat in seats for name in ("role", "vp", "won"))
    writer.writerow(["game", "last_turn", "ending", "decisions", *columns])

    def write(game: "Outcome") -> None:
        cells = (
            cell
            for seat in seats
            for cell in (game.roles[seat - 1], game.vp[seat - 1], int(seat in game.winners))
        )
        writer.writerow(
            [game.number, game.turn, as_text(with_numbers(game.ending, options)), game.decisions, *cells]
        )

    return write
