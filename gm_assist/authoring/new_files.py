"""Writes a new scenario file, for `gm-assist copy` from another scenario and `gm-assist create`
from answers.
"""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from gm_assist.authoring.scenario_parts import copy_with_comments
from gm_assist.catalog.catalog import ScenarioCatalog
from gm_assist.catalog.files import (
    SCHEMA_SUFFIX,
    SHIPPED,
    SUFFIXES,
    find_base,
    is_shipped_id,
    read_text,
    real_path,
)
from gm_assist.catalog.loading import compile_whole
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.errors import GmError, InvalidInput
from gm_assist.files import write_whole
from gm_assist.folders import scenarios_folder, shipped_folder
from gm_assist.mechanics.installed import ScenarioFile
from gm_assist.scenario.loading.json_schema import schema_text
from gm_assist.scenario.loading.json_text import format_json
from gm_assist.scenario.schema.base import check_id
from gm_assist.text import quoted

SCHEMA = f"gm-assist{SCHEMA_SUFFIX}"
"""The name of the JSON Schema file that is written beside a new scenario, for text editors to use."""


def check_new_id(library: ScenarioCatalog, new_id: str, folder: Path | None) -> None:
    """Refuse an id that is misspelt, that a scenario has, or whose file in `folder` is already there."""
    try:
        check_id(new_id)
    except ValueError as error:
        raise InvalidInput(f"{error}.") from None
    if new_id in library.paths:
        raise InvalidInput(f"{library.paths[new_id][0]} already has the id {quoted(new_id)}; choose another.")
    free_path(new_id, folder)


def free_path(new_id: str, folder: Path | None) -> Path:
    """Return the path for a new scenario's file, which is named after its id. Refuse a path that is taken."""
    path = (folder or scenarios_folder()) / f"{new_id}.json"
    if os.path.lexists(path):
        raise InvalidInput(
            f"{path} already exists, and would be lost. Choose another id, or rename that file."
        )
    return path


def write_new(text: str, new_id: str, folder: Path | None) -> Path:
    """Write a new scenario's file, with the JSON Schema beside it for editors, and return its path."""
    path = free_path(new_id, folder)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        reason = "something else has that name" if isinstance(error, FileExistsError) else error.strerror
        raise GmError(f"The folder {path.parent} cannot be made: {reason}.") from None
    schema = path.with_name(SCHEMA)
    try:
        if schema.is_file() or not os.path.lexists(schema):  # a pipe of that name would hang the command
            write_whole(schema, schema_text(ScenarioFile))
        write_whole(path, text)
    except OSError as error:
        raise GmError(f"{path} cannot be written: {error.strerror}.") from None
    return path


def copy_scenario(
    library: ScenarioCatalog, name: str, new_id: str, folder: Path | None, *, short: bool = False
) -> Path:
    """Copy a scenario under a new id, and return the new file's path. A `short` copy only extends it.

    A full copy needs no other file but the shipped kits. It keeps the original's layout and comments, unless
    the original extends a scenario or uses a kit of the user's.
    """
    check_new_id(library, new_id, folder)
    original = read_text(path := library.path_of(name))
    book, whole = compile_whole(original)
    names = {"id": new_id, "title": f"{book.scenario.title[:200]} ({new_id})"}
    if short:
        text = _short_form(book, name_to_extend(path, free_path(new_id, folder)), names)
    elif copy := copy_with_comments(original, book, free_path(new_id, folder)):
        text = copy.with_text(**names)
        if "$schema" not in copy.document:
            start = copy.spans[""].value_start + 1
            text = f'{text[:start]}\n  "$schema": {json.dumps(SCHEMA)},{text[start:]}'
    else:
        text = (
            format_json(
                {"$schema": SCHEMA, "format": 1} | names | whole.document | names | {"$schema": SCHEMA}
            )
            + "\n"
        )
    return write_new(text, new_id, folder)


def name_to_extend(base: Path, new_file: Path) -> str:
    """Return the name that the new file's `extend` must give to reach `base`, and not another file
    like it.
    """
    base = real_path(base) if base.is_symlink() else base
    if real_path(base.parent) == real_path(shipped_folder()):
        names = [base.stem, f"{SHIPPED}{base.stem}"]
    else:
        names = [base.name] if is_shipped_id(base.stem) else [base.stem, base.name]
    for name in names:
        with suppress(GmError):
            if real_path(find_base(name, new_file)) == real_path(base):
                return name
    if base.suffix.lower() not in SUFFIXES or base.name.startswith("."):
        raise InvalidInput(
            f"{base} cannot be extended under that name; call it NAME.json, or leave out --short."
        )
    if os.path.lexists(namesake := new_file.with_name(base.name)) and real_path(namesake) != real_path(base):
        raise InvalidInput(
            f"The copy would extend {namesake} in place of {base}; rename one, or add --to {base.parent}"
        )
    raise InvalidInput(f"A file extends only one in its own folder or yours; add --to {base.parent}")


def _short_form(book: Rulebook, extend: str, names: dict[str, str]) -> str:
    """Return the text of a file that extends a scenario, with comments on how to change it."""
    keys = {"$schema": SCHEMA, "format": 1, "extend": extend, **names}
    numbers = {
        name: {"number": option.number}
        for name, option in book.scenario.options.items()
        if not option.choices
    }
    example = f'"options": {json.dumps(dict([*numbers.items()][-1:]))},' if numbers else '"turns": 3,'
    return "\n".join(
        [
            "{",
            *(
                f"  {json.dumps(key)}: {json.dumps(value, ensure_ascii=False)},"
                for key, value in keys.items()
            ),
            '  // "gm-assist show --whole" on this file prints all that there is to change.',
            "  // State only what differs, such as:",
            f"  // {example}",
            "}\n",
        ]
    )


SCORING = {
    "objectives": "having the most models at an objective",
    "tokens": "carrying tokens home",
    "kills": "killing enemy models",
}
"""The ways of scoring that `gm-assist create` offers, each with its description."""
SECRETS = {
    "nothing": "it is all in the open",
    "objectives": "each player chooses a secret objective",
    "roles": "a traitor, whom the others try to vote out",
}
"""The kinds of secret that `gm-assist create` offers, each with its description."""
LEAST_FOR_ROLES = 4
"""The fewest players for which `gm-assist create` offers hidden roles."""


class NewScenarioAnswers(NamedTuple):
    """The author's answers to `gm-assist create`. `scoring` holds keys of `SCORING`, and `secret` one of
    `SECRETS`.
    """

    id: str
    title: str
    fewest: int
    most: int
    turns: int
    scoring: Sequence[str]
    secret: str


_KITS = {
    "objectives": """\
// Each objective, with its VP a turn. The app asks how many models each player has near it.
"majority": {"objectives": {"centre": 2, "tower": 1}, "distance": 3},""",
    "tokens": """\
// Each token, with its VP for being delivered.
"carried-tokens": {"tokens": {"red": 2, "green": 2, "blue": 2}, "noun": "crate"},""",
    "kills": """\
// Add "cap": 5 to limit what kills can give.
"kills": {"vp": 1},""",
}
_SECRET_OBJECTIVES = """\
// Each player chooses behind the curtain, and shows an objective to score it.
"secret-objectives": {
  "choose": 1,
  "pool": {
    "hunt":   {"name": "The Hunt", "text": "Kill the model that your note names.", "vp": 3, "note": true},
    "breach": {"name": "The Breach", "text": "End a turn with a model at an enemy's table edge.", "vp": 2},
    "hold":   {"name": "Hold Fast", "text": "End a turn with no enemy in your zone.", "vp": 1, "times": 3}
  }
},"""
_ROLES = """\
// The traitors win on being half of those left, and everyone else when they are all out.
"hidden-roles": {
  "roles": {
    "traitor": {"name": "Traitor", "team": "traitors", "count": "max(len(players) // 4, 1)",
                "text": "Remove the others by night, and do not be voted out."},
    "loyal":   {"name": "Loyal", "team": "loyalists", "text": "Find the traitors, and vote them out."}
  },
  "everyone_else": "loyal", "know_each_other": "traitors", "hunted": "traitors"
},
// Everyone names someone each night, and only the traitors' choice counts.
"night": {"killers": "traitors"},
// Then everyone votes, and whoever has the most votes is out.
"votes": {},"""
_MOST_VP = """\
// The most VP wins.
"most-vp": {},"""


def _kits(answers: NewScenarioAnswers) -> Iterator[str]:
    """Yield the commented JSON for each kit that a new scenario needs for its author's answers."""
    if answers.secret == "roles":
        yield _ROLES
        return
    yield '// Initiative, activations and the end of the turn. Or "flip", "draw", "pick", "rotate".'
    yield '"skirmish-turn": {"initiative": "roll"},'
    yield from (_KITS[way_to_score] for way_to_score in answers.scoring)
    yield from [_SECRET_OBJECTIVES] if answers.secret == "objectives" else []
    yield _MOST_VP


def scenario_text(answers: NewScenarioAnswers) -> str:
    """Return the text of a first scenario for an author's answers, with comments that say what to change."""
    kits = "\n".join(f"    {line}" for kit in _kits(answers) for line in kit.splitlines())
    return f"""\
// After a change, "gm-assist check" on this file finds any fault. "gm-assist kits" explains every kit.
{{
  "$schema": "{SCHEMA}",
  "format": 1,
  "id": {json.dumps(answers.id, ensure_ascii=False)},
  "title": {json.dumps(answers.title, ensure_ascii=False)},
  // For the home screen and the rules page.
  "summary": "",
  "players": {{"min": {answers.fewest}, "max": {answers.most}}},
  "turns": {answers.turns},

  // Kits bring the rules. Take one out, or change what it is given.
  "use": {{
{kits}
  }},
}}
"""
