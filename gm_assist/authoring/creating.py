"""`gm-assist create`: a first scenario from a few answers, with comments that say what to change."""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from gm_assist.authoring.copying import SCHEMA
from gm_assist.authoring.scenario_parts import is_part_of_a_scenario
from gm_assist.catalog.files import read_source, scenario_files
from gm_assist.folders import kits_in, scenarios_folder, shipped_folder
from gm_assist.scenario.building.kits import declared_in
from gm_assist.scenario.building.nodes import Node, Origin
from gm_assist.scenario.schema.base import joined_lines
from gm_assist.text import listing

SCORING = {
    "objectives": "having the most models at an objective",
    "tokens": "carrying tokens home",
    "kills": "killing enemy models",
}
SECRETS = {
    "nothing": "it is all in the open",
    "objectives": "each player chooses a secret objective",
    "roles": "a traitor, whom the others try to vote out",
}
LEAST_FOR_ROLES = 4


class Answers(NamedTuple):
    """`scoring` has keys of `SCORING`, and `secret` is one of `SECRETS`."""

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


def _kits(answers: Answers) -> Iterator[str]:
    if answers.secret == "roles":
        yield _ROLES
        return
    yield '// Initiative, activations and the end of the turn. Or "flip", "draw", "pick", "rotate".'
    yield '"skirmish-turn": {"initiative": "roll"},'
    yield from (_KITS[one] for one in answers.scoring)
    yield from [_SECRET_OBJECTIVES] if answers.secret == "objectives" else []
    yield _MOST_VP


def scenario_text(answers: Answers) -> str:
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


class Parameter(NamedTuple):
    """One of a kit's, or as `NAME.*.KEY` a key of that one's entries."""

    name: str
    default: str | None
    """As JSON. None if every file must give it."""
    text: str


def kit_files(*, own: bool, with_scenario_parts: bool = False) -> dict[str, Path]:
    folders = (kits_in(one) for one in (shipped_folder(), *([scenarios_folder()] if own else [])))
    paths = (path for folder in folders if folder.is_dir() for path in scenario_files(folder))
    return {path.stem: path for path in paths if with_scenario_parts or not is_part_of_a_scenario(path)}


def described(path: Path) -> tuple[str, list[Parameter]]:
    file = read_source(path)
    keys = Node(file.document, Origin(file)).entries() if isinstance(file.document, dict) else {}
    use = keys["use"].value if "use" in keys and isinstance(keys["use"].value, str | list | dict) else []
    brings = (
        f" It brings {listing(f'`{one}`' for one in ([use] if isinstance(use, str) else use))}."
        if use
        else ""
    )
    return f"{joined_lines(keys['about'].value) if 'about' in keys else ''}{brings}".strip(), [
        *_parameters(declared_in(keys.get("parameters")))
    ]


def _parameters(declared: Mapping[str, Mapping[str, Node]], within: str = "") -> Iterator[Parameter]:
    for name, keys in declared.items():
        given = {key: json.dumps(node.value, ensure_ascii=False) for key, node in keys.items()}
        words = [str(joined_lines(keys["text"].value))] if "text" in keys else []
        words += [f"One of `{given['choices']}`."] if "choices" in keys else []
        words += [f"For example: `{given['example']}`"] if "example" in keys else []
        default = given.get("default")
        yield Parameter(within + name, "its key" if default == '"$key"' else default, " ".join(words))
        yield from _parameters(declared_in(keys.get("each")), f"{name}.*.")
