"""The commands that look across saved games: the standings, and the club's players."""

import csv
import json
import shutil
import sys
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gm_assist.cli.bot_options import show_learning
from gm_assist.cli.output import as_text, check_csv_name, open_csv
from gm_assist.cli.scenario_options import load_library, with_scenarios
from gm_assist.errors import GmError
from gm_assist.text import as_seen, counted, listing, printable, quoted, suggestion

if TYPE_CHECKING:
    from gm_assist.club.entries import Entry
    from gm_assist.club.standings import Listing, Standings
    from gm_assist.lab.real_results import Comparison


@click.command()
@click.option("--scenario", metavar="ID", help="Only the games of this scenario.")
@click.option(
    "--since",
    type=click.DateTime(["%Y-%m-%d"]),
    metavar="DATE",
    help="Only the games of this day, as YYYY-MM-DD, and later.",
)
@click.option("--games", "with_games", is_flag=True, help="Also give a row for each game.")
@click.option(
    "--simulated", is_flag=True, help="Also have bots play each scenario, and set their wins beside these."
)
@click.option("--json", "as_json", is_flag=True, help="Print it as JSON.")
@click.option(
    "--csv",
    "rows",
    type=click.Path(path_type=Path, readable=False),
    metavar="FILE",
    help="Also write a row for each player to FILE; with --games, for each game.",
)
@with_scenarios
def standings(
    scenario: str | None,
    since: datetime | None,
    with_games: bool,
    simulated: bool,
    as_json: bool,
    rows: Path | None,
) -> None:
    """Add up the finished games, by player and by role.

    Only what the whole table saw is counted. Bots, demos and games played alone are left out, and so are
    copies of a save. "gm-assist players --merge" makes two spellings of a name count as one.
    """
    from gm_assist.club.players import read_merges
    from gm_assist.club.standings import Standings

    if rows:
        check_csv_name(rows)
    merges, entries = read_merges(), _entries()
    if scenario is not None:
        _check_scenario(scenario, entries)
    found = Standings(entries, merges, scenario, since.date() if since else None)
    if rows:
        _write_csv(found, rows, of_games=with_games)
    if found.damaged:
        names = listing([*found.damaged[:5], "others"] if len(found.damaged) > 5 else found.damaged)
        click.echo(printable(f"Left out, as damaged or not readable: {names}."), err=True)
    beside = _beside_simulated(found) if simulated else {}
    if as_json:
        more = {name: [_as_data(one) for one in own] for name, own in beside.items()}
        data = found.as_json(with_games=with_games) | ({"simulated": more} if simulated else {})
        click.echo(json.dumps(data, indent=1))
    else:
        _print_standings(found, with_games=with_games)
        _print_beside(found, beside)


@click.command()
@click.option(
    "--merge", nargs=2, metavar="SPELLING NAME", help="Count the games of SPELLING as those of NAME."
)
@click.option("--unmerge", metavar="SPELLING", help="Take that back.")
def players(merge: tuple[str, str] | None, unmerge: str | None) -> None:
    """List the club's players, or merge two spellings of a name.

    They are the people in your saved games. A merge changes no save.
    """
    from gm_assist.club.players import Roster, merge_names, read_merges, unmerge_name

    if merge and unmerge is not None:
        raise click.UsageError("Give --merge or --unmerge, not both.")
    if merge:
        return click.echo(printable(merge_names(_entries(), *merge)))
    if unmerge is not None:
        return click.echo(printable(unmerge_name(unmerge)))
    roster = Roster(_entries(), read_merges())
    merged = roster.merged()
    if not (names := sorted({*roster.names(), *merged.values()}, key=as_seen)):
        click.echo("There are no players yet: no game has been saved.", err=True)
    for name in names:
        others = [spelling for spelling, into in merged.items() if into == name]
        click.echo(printable(f"{name} (also {listing(others)})" if others else name))
    return None


def _entries() -> "list[Entry]":
    from gm_assist.club.index import index_in_steps

    steps = index_in_steps()
    if (index := next(steps)).unread and sys.stderr.isatty():
        click.echo(f"Reading {counted(index.unread, 'saved game')}. Next time this is quick.", err=True)
    while index.unread:
        index = next(steps)
    return index.entries


def _check_scenario(scenario: str, entries: "list[Entry]") -> None:
    """A save holds its own scenario, so the file need not be there any more."""
    if scenario not in (played := {entry.scenario for entry in entries if entry.players}):
        known = sorted({*played, *load_library().books})
        if scenario not in known:
            raise GmError(f"There is no scenario {quoted(scenario)}{suggestion(scenario, known)}")


def _write_csv(found: "Standings", path: Path, *, of_games: bool) -> None:
    from gm_assist.club.standings import spreadsheet_rows

    try:
        with open_csv(path) as file:
            csv.writer(file).writerows(
                map(as_text, row) for row in spreadsheet_rows(found, of_games=of_games)
            )
    except OSError as error:
        raise GmError(f"{path} cannot be written: {error.strerror}.") from None


def _print_standings(found: "Standings", *, with_games: bool) -> None:
    from gm_assist.club.standings import by_game, by_player, by_role, heading

    click.echo(printable(f"{heading(found)}."))
    for table in (by_player(found), by_role(found), *([by_game(found)] if with_games else [])):
        if table.rows:
            click.echo("\n".join(["", *_lines(table), *filter(None, [table.note])]))


def _beside_simulated(found: "Standings") -> "dict[str, list[Comparison]]":
    from gm_assist.lab.real_results import beside_simulated

    library, beside = load_library(), {}
    for name, title in found.titles.items():
        games = [game for game in found.games if game.scenario == name]
        try:
            beside[name] = beside_simulated(library.find(name), games, show_learning)
        except GmError as error:
            click.echo(printable(f"{title} is not simulated. {error}"), err=True)
    return beside


def _as_data(one: "Comparison") -> dict[str, object]:
    return one._asdict() | {"real": one.real._asdict(), "simulated": one.simulated._asdict()}


def _print_beside(found: "Standings", beside: "dict[str, list[Comparison]]") -> None:
    from gm_assist.club.standings import Listing, Row

    for name, comparisons in beside.items():
        rows: list[Row] = [
            (
                won_by,
                wins,
                *(f"{value:.0%} ({100 * low:.0f} to {100 * high:.0f})" for value, low, high in shares),
            )
            for won_by, wins, *shares in comparisons
        ]
        table = Listing((f"{found.titles[name]}, won by", "Games", "Real", "Simulated"), rows)
        click.echo("\n".join(["", *_lines(table)]))
    if beside:
        click.echo("Each is a share of all games, with its 95% interval. The bots play the default options.")


def _lines(table: "Listing") -> list[str]:
    """At a terminal the last column wraps."""
    from textwrap import wrap

    from rich.cells import cell_len

    rows = [[printable(str(cell)) for cell in row] for row in (table.columns, *table.rows)]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    margin, lines = sum(widths[:-1]) + 2 * len(widths[:-1]), []
    room = shutil.get_terminal_size().columns - margin if sys.stdout.isatty() else 0
    for row in rows:
        gaps = (" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True))
        *cells, last = (
            gap + cell if table.is_numeric(column) else cell + gap
            for column, (cell, gap) in enumerate(zip(row, gaps, strict=True))
        )
        first, *rest = (room >= 16 and wrap(last, room)) or [last]
        lines += ["  ".join([*cells, first]).rstrip(), *(" " * margin + more for more in rest)]
    return lines
