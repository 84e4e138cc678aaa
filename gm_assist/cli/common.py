"""What the commands share: the scenarios that they can name."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from gm_assist.library.shelf import Library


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
    from gm_assist.library.shelf import Library

    return Library.standard(click.get_current_context().meta.get("folders", []))
