"""The commands of the designer's lab."""

import json
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gm_assist.cli.bot_options import (
    play_and_report,
    report_width,
    save_game,
    show_learning,
    with_bot_options,
    with_workers,
)
from gm_assist.cli.output import check_harmless, write_output
from gm_assist.cli.scenario_options import find_scenario, load_library
from gm_assist.errors import GmError
from gm_assist.text import printable

if TYPE_CHECKING:
    from gm_assist.lab.trial import Trial

_SECONDS_BETWEEN_ANSWERS = 1


def _with_outputs(command: Callable[..., None]) -> Callable[..., None]:
    page = click.option(
        "--html",
        type=click.Path(path_type=Path, readable=False),
        metavar="FILE",
        help="Also write it as one page.",
    )
    save = click.option("--save", metavar="GAME", help="Play only a game that a finding names, and save it.")
    return page(save(command))


@click.command()
@click.argument("scenario")
@with_bot_options(
    "The default is every number that can play.",
    "The most for each number of players. The default is 12,000 in all.",
    None,
)
@_with_outputs
def study(scenario: str, **given: Any) -> None:
    """Ask whether a scenario is fair: by seat, role, initiative, card and more.

    It plays until its answers settle or its games run out. Ctrl+C gives the findings so far.
    """
    _carry_out(scenario, None, **given)


@click.command()
@click.argument("scenario")
@click.argument("values", metavar="OPTION=VALUES")
@with_bot_options(
    "The default is the most that can play.", "For each value. The default is 12,000 in all.", None
)
@click.option(
    "--relearn", is_flag=True, help="Have the tactician learn each value anew, which takes minutes."
)
@_with_outputs
def sweep(scenario: str, values: str, **given: Any) -> None:
    """Play the same seeds at each value of an option, and say which is fairest.

    \b
    Examples:
      gm-assist sweep SCENARIO OPTION=yes,no
      gm-assist sweep SCENARIO OPTION=12..20:2
      gm-assist sweep SCENARIO odds.NAME=10,20,30
    """
    _carry_out(scenario, values, **given)


def _carry_out(
    scenario: str,
    values: str | None,
    jobs: int | None,
    as_json: bool,
    html: Path | None,
    save: str | None,
    **given: Any,
) -> None:
    from gm_assist.lab.plan import Plan
    from gm_assist.lab.trial import Trial
    from gm_assist.playtest.processes import all_cores

    if save and (html or as_json):
        raise click.UsageError(
            "--save plays one game and reports nothing, so it takes neither --html nor --json."
        )
    if as_json and str(html) == "-":
        raise click.UsageError("--json and --html - would both be printed; give --html a file's name.")
    library, folders = load_library(), click.get_current_context().meta.get("folders", [])
    given["folders"] = tuple(map(str, folders))
    trial = Trial(find_scenario(library, scenario), Plan(scenario, values, **given), jobs or all_cores())
    if save:
        trial.runner_of(save)
        show_learning(trial.learn())
        return save_game(*trial.runner_of(save))
    if html:
        _check_page_can_be_written(html, library.path_of(scenario))
    return play_and_report(trial, partial(_play, trial), partial(_report, trial, as_json, html))


def _check_page_can_be_written(page: Path, scenario: Path) -> None:
    """Refuse a name for the page before the games are played, and not after."""
    try:
        if page.is_dir():
            raise GmError(
                f"{page} is a folder. Give --html the name of a file, such as {page / 'study.html'}."
            )
        if not page.parent.is_dir():
            raise GmError(f"{page} cannot be written: there is no folder {page.parent}.")
        check_harmless(page, scenario)
    except OSError as error:
        raise GmError(f"{page} cannot be written: {error.strerror}.") from None


def _play(trial: "Trial") -> None:
    """Learn and play. At a terminal, one line shows the games and the worst finding so far."""
    from gm_assist.lab.inquiry import play, report_of

    show_learning(trial.learn())
    shown, width = time.monotonic(), report_width() - 1
    try:
        with with_workers(play(trial)) as counts:
            for done in counts:
                if sys.stderr.isatty() and time.monotonic() - shown > _SECONDS_BETWEEN_ANSWERS:
                    first, shown = report_of(trial).headlines[0], time.monotonic()
                    line = printable(f"{trial.progress:.0%}, {done:,} games. {first.text}")
                    click.echo(f"\r{line[:width]:<{width}}", nl=False, err=True)
    finally:
        if sys.stderr.isatty():
            click.echo(f"\r{' ' * width}\r", nl=False, err=True)


def _report(trial: "Trial", as_json: bool, html: Path | None) -> None:
    """Print the findings so far, and write them as a page if one was asked for."""
    from gm_assist.lab.as_html import report_page
    from gm_assist.lab.as_text import report_lines
    from gm_assist.lab.inquiry import report_of

    report = report_of(trial)
    if as_json:
        click.echo(json.dumps(report.data, indent=1))
    elif str(html) != "-":
        click.echo(printable("\n".join(report_lines(report, report_width()))))
    if html:
        write_output(report_page(report), html)
