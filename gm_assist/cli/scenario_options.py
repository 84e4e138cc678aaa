"""The options that several commands share, and how commands find the scenario that a user names."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from gm_assist.cli.output import print_notice
from gm_assist.text import fold

if TYPE_CHECKING:
    from gm_assist.catalog.catalog import ScenarioCatalog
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
    help="Also load the scenario files in the folder DIR.",
)

with_terrain = click.option(
    "--terrain",
    metavar="LAYOUT",
    help="Play on this terrain, instead of the app's own. LAYOUT is the name of a layout that you have kept, "
    "or a layout file.",
)
FORCE_HELP = (
    "FORCE is a force file, a New Recruit export, a crew list, the name of a force that you have kept, or "
    'one of the stand-in forces that "gm-assist show" lists.'
)


def load_library() -> "ScenarioCatalog":
    """Return the library of scenarios: the shipped ones, the user's own, and those from `--scenarios`."""
    from gm_assist.catalog.catalog import ScenarioCatalog

    return ScenarioCatalog.standard(click.get_current_context().meta.get("folders", []))


def rules_in_save(library: "ScenarioCatalog", name: str) -> "Rulebook | None":
    """Return the scenario that a saved game holds, or None if `name` is not that of a save."""
    from gm_assist.journal.restoring import read_journal
    from gm_assist.journal.saves import is_saved_game, saved_path

    path = Path(name)
    if path.suffix == ".jsonl" or (is_saved_game(path) and fold(name) not in library.books):
        return read_journal(saved_path(path)).game.book
    return None


def find_scenario(library: "ScenarioCatalog", name: str) -> "Rulebook":
    """Return the scenario with this id or path, and print any notices about how its file was read."""
    book = library.find(name)
    for notice in book.notices:
        print_notice(notice)
    return book
