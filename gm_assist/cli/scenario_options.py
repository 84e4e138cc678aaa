"""What the commands share: the scenarios that they can name."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from gm_assist.text import printable

if TYPE_CHECKING:
    from gm_assist.catalog.catalog import Library
    from gm_assist.engine.rules.rulebook import Rulebook


def _add_folders(context: click.Context, option: click.Parameter, folders: tuple[Path, ...]) -> None:
    context.meta.setdefault("folders", []).extend(folders)


with_scenarios = click.option(
    "--scenarios",
    metavar="DIR",
    multiple=True,
    type=click.Path(path_type=Path, exists=True, file_okay=False),
    callback=_add_folders,
    expose_value=False,
    help="Also load the scenarios in DIR.",
)


def load_library() -> "Library":
    from gm_assist.catalog.catalog import Library

    return Library.standard(click.get_current_context().meta.get("folders", []))


def find_scenario(library: "Library", name: str) -> "Rulebook":
    """Also says what the user should know of how its file was read."""
    book = library.find(name)
    for notice in book.notices:
        click.echo(printable(notice), err=True)
    return book
