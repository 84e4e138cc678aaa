"""Recognises the kits that are parts of one shipped scenario, and writes them into a copy of that scenario.

Such a kit is named `SCENARIO.PART`, as in `kits/SCENARIO.playtest.json`. It has an `about`, a blank line, and
then top-level keys that the scenario's own file lacks. It may change with its scenario in any release, so a
user's copy must not depend on it.
"""

import re
from pathlib import Path

from gm_assist.catalog.loading import compile_text
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.errors import ScenarioError
from gm_assist.folders import kits_in, shipped_folder
from gm_assist.scenario.loading.json_text import ParsedJsonFile


def is_part_of_a_scenario(kit: Path) -> bool:
    """Say whether a kit's file belongs to one shipped scenario, and so is of no use to other scenarios."""
    return _is_a_shipped_kit(kit) and "." in kit.stem


def copy_with_comments(original: ParsedJsonFile, book: Rulebook, destination: Path) -> ParsedJsonFile | None:
    """Return a scenario's text, with its layout and comments, and with its own parts written in at the end.

    `book` is the compiled original. Return None unless the text, saved at `destination`, would have the same
    rules and need no other file but the general-purpose kits that come with the program.
    """
    text = original.text
    for part in filter(is_part_of_a_scenario, map(Path, book.sources[1:])):
        text = _with_part_written_in(text, part)
    try:
        copied_book = compile_text(copy := ParsedJsonFile(text.encode(), str(destination)))
    except ScenarioError:
        return None
    needed_files = map(Path, copied_book.sources[1:])
    stands_alone = all(_is_a_shipped_kit(path) and not is_part_of_a_scenario(path) for path in needed_files)
    return copy if stands_alone and copied_book.scenario == book.scenario else None


def _is_a_shipped_kit(path: Path) -> bool:
    return path.parent == kits_in(shipped_folder())


def _with_part_written_in(scenario: str, part: Path) -> str:
    """Take a kit and its comment out of a scenario's `use`, and add the kit's keys as the scenario's last."""
    entry_in_use = rf',(?:\s*//.*+)*+\s*"{re.escape(part.stem)}": \{{\}}'
    unclosed = re.sub(entry_in_use, "", scenario, count=1).rstrip().removesuffix("}").rstrip()
    _, _, keys_and_closing_brace = part.read_text(encoding="utf-8").partition("\n\n")
    return f"{unclosed},\n\n{keys_and_closing_brace}"
