"""The commands that turn a script into a game, and a game into a report or a script."""

import io
import sys
from contextlib import ExitStack, closing
from pathlib import Path

import click

from gm_assist.cli.common import load_library, with_scenarios
from gm_assist.errors import GmError
from gm_assist.text import printable


@click.command()
@click.argument("file", default="-")
@click.option(
    "--json",
    "as_json",
    is_flag=True,
    help="Print one JSON reply for each command, and go on after a refusal.",
)
@click.option(
    "--journal",
    type=click.Path(path_type=Path, readable=False),
    metavar="FILE",
    help="Keep the game in FILE, or continue the one there. Without this, nothing is saved.",
)
@click.option("--under", metavar="SCENARIO", help='Play it under this scenario, whichever its "new" names.')
@with_scenarios
def run(file: str, as_json: bool, journal: Path | None, under: str | None) -> None:
    """Play a script of commands, with no screen.

    FILE has one command to a line, starting with "new SCENARIO NAME...". With no FILE, or -, they are
    read from standard input. The exit status is 1 if a command is refused.
    """
    from gm_assist.script import Console, lines_of, run_json, run_plain

    with ExitStack() as stack:
        try:
            stream = sys.stdin.buffer if file == "-" else stack.enter_context(Path(file).open("rb"))
        except OSError as error:
            raise GmError(f"{file} cannot be read: {error.strerror}.") from None
        console = stack.enter_context(closing(Console(load_library(), journal, Path(file).parent)))
        console.under = console.library.find(under) if under else None
        if console.journal and console.journal.notice:
            click.echo(printable(f"{journal}: {console.journal.notice}"), err=True)
        if as_json:
            sys.exit(run_json(console, lines_of(stream), sys.stdout))
        sys.exit(run_plain(console, lines_of(stream), file, sys.stdout, sys.stderr))


@click.command()
@click.argument("file", required=False, type=click.Path(path_type=Path, readable=False))
@click.option(
    "--as",
    "viewer",
    default="table",
    metavar="table|referee|NAME",
    help="Whose view. The default has no secrets.",
)
@click.option(
    "--format", "form", type=click.Choice(["md", "json", "gm"]), default="md", help="The default is md."
)
def report(file: Path | None, viewer: str, form: str) -> None:
    """Tell the last game, or the one in FILE, turn by turn.

    md is Markdown for a forum. gm is a script that replays the game, which "run --under" can do under a
    variant; it holds every secret, so it needs --as referee.
    """
    from gm_assist.engine.language import parse_viewer
    from gm_assist.engine.words import Word
    from gm_assist.journal.reading import read_journal
    from gm_assist.journal.saves import saved_path
    from gm_assist.reports import writing

    reading = read_journal(file := saved_path(file))
    text = writing.report(reading.game, parse_viewer(reading.game, [Word(viewer)]), form)
    if reading.rest.strip():
        click.echo(
            printable(f"{file} is damaged or cut short; this is the game as far as it is sound."), err=True
        )
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")  # a file must keep every name, whatever the locale
    click.echo(text, nl=False)
