"""The commands that open a screen."""

import gc
import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gm_assist.cli.role_sets import RoleFlags, keep, list_or_forget, with_role_flags
from gm_assist.cli.scenario_options import find_scenario, load_library, with_scenarios
from gm_assist.crash import crash_message
from gm_assist.errors import DamagedSave, GmError, SaveError
from gm_assist.text import printable, quoted

if TYPE_CHECKING:
    from gm_assist.catalog.catalog import Library
    from gm_assist.engine.rules.rulebook import Rulebook
    from gm_assist.engine.run.game import Game
    from gm_assist.journal.journal import Journal


def _remember(context: click.Context, option: click.Parameter, value: object) -> None:
    context.meta[f"phones {option.name}"] = value


def with_phones(command: Callable[..., None]) -> Callable[..., None]:
    kept: dict[str, Any] = {"callback": _remember, "expose_value": False}
    for option in (
        click.option(
            "--port",
            type=click.IntRange(0, 65535),
            metavar="N",
            help="For phones. The default is 8642.",
            **kept,
        ),
        click.option(
            "--host", metavar="ADDRESS", help="For phones. The default is the whole local network.", **kept
        ),
        click.option(
            "--phones", is_flag=True, help="Let each player use their phone as their private seat.", **kept
        ),
    ):
        command = option(command)
    return command


PLAYERS = "NAME... [OPTION=VALUE...]"


@click.command()
@click.argument("scenario")
@click.argument("players", nargs=-1, metavar=PLAYERS)
@click.option(
    "--model",
    type=click.Choice(["table", "odds"]),
    help="For playing alone: with positions, on screen unless table=miniatures; or by flat odds.",
)
@click.option("--force", "forces", multiple=True, metavar="PLAYER=FILE", help="A side's own miniatures.")
@with_scenarios
@with_phones
def play(scenario: str, players: tuple[str, ...], model: str | None, forces: tuple[str, ...]) -> None:
    """Start a game on screen.

    SCENARIO is an id or a file. "gm-assist list" shows the scenarios and their options. Give referee=no
    when everyone at the keyboard is also playing, and cards=real to use your own cards and dice.
    bots=NAME,NAME gives seats to bots, and solo=yes lets one person play the rest with no curtain.
    table=screen or table=miniatures gives the miniatures positions.
    """
    from gm_assist.bots.forces import table_commands
    from gm_assist.bots.seating import seating_from
    from gm_assist.journal.saves import save_new
    from gm_assist.session.seats import seat_at_the_start

    library = load_library()
    names, options = _names_and_options(players)
    seating = {key: options.pop(key) for key in ("bots", "solo") if key in options}
    if "bots" in seating and not options.keys() & {"referee", "seed"}:
        options["referee"] = "no"
    book = find_scenario(library, scenario)
    way = None if "table" in book.options else options.pop("table", None)
    game = _new_game(book, names, options, just_deal=False)
    laying = table_commands(game, way, model, forces)
    bots, alone = seating_from(game, seating.get("bots"), seating.get("solo", "no"))
    need_terminal()
    journal = save_new(game)
    seat_at_the_start(game, bots, alone=alone)
    if laying:
        game.play(*laying)
    open_app(library, journal, asks_the_way=model is None)


@click.command()
@click.argument("words", nargs=-1, metavar=f"[SCENARIO] {PLAYERS}")
@with_role_flags
@with_scenarios
@with_phones
def deal(words: tuple[str, ...], **given: Any) -> None:
    """Deal the secret roles, and track nothing else.

    The laptop goes round once. Afterwards it offers another look, and can record what only the app can
    judge. It assumes referee=no, unless you give a referee or a seed.

    With --roles or --set there is no SCENARIO:

    \b
      gm-assist deal --roles "2 Wolf, Seer, Villager..." Ann Bob Cy Dee Eve
    """
    flags = RoleFlags(**given)
    if flags.deals_nothing:
        return list_or_forget(flags, words)
    roles = flags.role_set()
    if roles and flags.keep is not None and not words:
        return keep(flags.keep, roles)
    if not (roles or words):
        raise click.UsageError("Missing argument 'SCENARIO'. Name one, or give --roles or --set.")

    from gm_assist.journal.saves import save_new
    from gm_assist.session.any_roles import new_deal
    from gm_assist.session.just_deal import begin_just_deal

    library = load_library()
    if roles:
        names, options = _names_and_options(words)
        if names and names[0] in library.books.scenarios:
            raise click.UsageError(
                f"{quoted(names[0])} is a scenario, which has its own roles. Leave it out."
            )
        game = new_deal(roles, names, options)
        click.echo(printable(pile := f"Dealing to {roles.pile_in_words(len(names))}."))
    else:
        game = _new_game(find_scenario(library, words[0]), *_names_and_options(words[1:]), just_deal=True)
    need_terminal()
    if roles and flags.keep is not None:
        keep(flags.keep, roles)
    journal = save_new(game)
    if roles:
        journal.tell(pile)  # the screen covers what was printed, so its first curtain says it again
    begin_just_deal(game)
    return open_app(library, journal)


@click.command()
@click.argument("file", required=False, type=click.Path(path_type=Path, readable=False))
@with_scenarios
@with_phones
def resume(file: Path | None) -> None:
    """Go on with the last game, or with the one in FILE."""
    from gm_assist.journal.journal import Journal
    from gm_assist.journal.saves import open_saved, saved_path

    path = saved_path(file)
    try:
        if not _has_terminal():  # what is wrong with the file comes first, and the file is left as it is
            Journal.check(path)
            need_terminal()
        with _lasting():
            journal = open_saved(path)
    except DamagedSave as error:
        if not _has_terminal():
            raise SaveError(f"{error} In a terminal, this command offers a copy of that much.") from None
        open_app(load_library(), damaged=path)
    else:
        with journal:
            open_app(load_library(), journal)


@click.command()
def demo() -> None:
    """Open a game in progress against bots. It is kept apart from your saved games."""
    from gm_assist.bots.demo import open_demo

    library = load_library()
    need_terminal()
    open_app(library, open_demo(library), welcome=True)


def _names_and_options(words: Sequence[str]) -> tuple[list[str], dict[str, str]]:
    from gm_assist.engine.run.opening import options_from
    from gm_assist.session.roster import roster_from_arguments

    settings = [word for word in words if re.match(r"[^\r\n\t,;]*=", word)]  # a pasted sheet may hold a =
    options = options_from((name, value) for name, _, value in (word.partition("=") for word in settings))
    return roster_from_arguments([word for word in words if word not in settings]), options


def _new_game(book: "Rulebook", names: Sequence[str], options: dict[str, str], *, just_deal: bool) -> "Game":
    from gm_assist.engine.run.game import Game
    from gm_assist.engine.run.opening import open_game
    from gm_assist.session.just_deal import just_deal_options

    return Game(book, open_game(book, names, just_deal_options(book, options) if just_deal else options))


@contextmanager
def _lasting() -> Iterator[None]:
    """What is made in here stays until the app closes, so no time goes on searching it for rubbish."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def _has_terminal() -> bool:
    streams = (sys.stdin, sys.stdout, sys.stderr)  # Textual draws on standard error
    return all(stream and stream.isatty() for stream in streams) and os.environ.get("TERM") != "dumb"


def need_terminal() -> None:
    if not _has_terminal():
        raise GmError(
            'This needs a terminal to draw in, and there is none. For scripts and pipes use "gm-assist run".'
        )


def open_app(
    library: "Library",
    journal: "Journal | None" = None,
    damaged: Path | None = None,
    *,
    welcome: bool = False,
    asks_the_way: bool = False,
) -> None:
    with _lasting():
        from gm_assist.tui.app import GmApp, Listening

    given = click.get_current_context().meta
    listening = Listening(
        bool(given.get("phones phones")), given.get("phones host"), given.get("phones port")
    )
    gc.disable()  # until the first frame
    app = GmApp(library, journal, damaged, listening)
    app.welcome, app.asks_the_way = welcome, asks_the_way
    try:
        app.run()
    finally:
        app.close_game()
        if app.parting_notice:
            click.echo(printable(app.parting_notice), err=True)
    sys.exit(crash_message(app.crash) if app.return_code else 0)
