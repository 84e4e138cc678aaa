"""The record of the JSON that release 0.2.0 printed for `simulate`, `compare`, `study` and `sweep`.

`released_keys.json` holds each command's tree of keys, with the types of their values. In it, `*` stands for
names that come from the scenario, a list holds the shape of its items, and a key that ends in `?` is not
always there. To record a later release: `python -m tests.playtest.released_output PATH/TO/gm-assist`.
"""

import json
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.playtest.planted import CONSOLATION, RAFFLE

RECORD = Path(__file__).with_name("released_keys.json")
CASES = {
    "roles": "simulate masquerade --set odds.marker=20 --bot random --games 60 --by role,seat --fix order=2",
    "cards": "simulate measured.json --bot random --games 60 --by seat",
    "tiers": "simulate malifaux-encounter --model odds --games 40",
    "forces": "simulate alliance-and-betrayal --players 3 --bot random --games 2 --force 1=force.json",
    "other odds": "compare masquerade odds.marker=40 --bot random --games 12 --by role --fix order=2",
    "other option": "compare measured.json ace=9 --bot random --games 30",
    "every count": "study raffle.json --bot random --games 120 --set rigged=60 --by role",
    "luck": "study measured.json --bot random --games 120",
    "unseen": "study masquerade --players 3 --model odds --bot random --games 24 --set odds.kill=0",
    "rigging": "sweep raffle.json rigged=0,1,60 --bot random --games 120 --fix initiative=1",
    "odds": "sweep masquerade odds.kill=5,12 --players 3 --model odds --bot random --games 24",
}
"""Command lines that between them fill every key, in a folder that `write_inputs` has prepared."""

_KEYED_BY_NAME = re.compile(
    r".*\.(options|odds|left_out|roles|measures|endings|last_turn|vp_by_\w+|changes|by_players|values)"
    r"|simulate\.(goals|actions|cards|tiers|by\.cells|by\.cells\.\*)|study\.never|.*\.odds_at\.\w+"
)
"""The paths of the objects whose keys depend on the scenario or the games."""
_TYPES = {bool: "boolean", int: "integer", float: "number", str: "string", type(None): "null"}
_SEEDS_RECORDED = 3


def write_inputs(folder):
    """Write the scenario and force files that `CASES` name."""
    measures = '"measures": {"all VP": "sum(p.vp for p in players)", "two play": "len(players) == 2"}'
    measured = Path(CONSOLATION).read_text().replace('"playtest": {', f'"playtest": {{{measures}, ')
    (folder / "measured.json").write_text(measured)
    (folder / "raffle.json").write_text(Path(RAFFLE).read_text())
    (folder / "force.json").write_text('[{"name": "Rifleman", "count": 3, "move": 5, "odds": 12}]')


def shape_of(values, path):
    """Return the tree of keys and types that covers all these JSON values, which were found at `path`."""
    if values and all(isinstance(value, list) for value in values):
        return [shape_of([item for value in values for item in value], f"{path}[]")]
    if not values or not all(isinstance(value, dict) for value in values):
        types = {_TYPES.get(type(value), "container") for value in values}
        return "|".join(sorted(types - {"integer"} if "number" in types else types)) or "any"
    if _KEYED_BY_NAME.fullmatch(path):
        return {"*": shape_of([item for value in values for item in value.values()], f"{path}.*")}
    shape = {}
    for key in dict.fromkeys(key for value in values for key in value):
        present = [value[key] for value in values if key in value]
        shape[key if len(present) == len(values) else f"{key}?"] = shape_of(present, f"{path}.{key}")
    return shape


def departures(value, shape, path):
    """Yield each way in which a JSON value departs from a recorded shape. New keys are allowed."""
    if isinstance(shape, str):
        allowed = {*shape.split("|"), *(["integer"] if "number" in shape else [])}
        if shape != "any" and _TYPES.get(type(value)) not in allowed:
            yield f"{path} is {value!r}, and was {shape}"
    elif type(value) is not type(shape):
        yield f"{path} is {value!r}, and was a {type(shape).__name__}"
    elif isinstance(shape, list):
        for item in value:
            yield from departures(item, shape[0], f"{path}[]")
    else:
        for recorded_key, inner_shape in shape.items():
            for key in value if recorded_key == "*" else [recorded_key.removesuffix("?")]:
                if key in value:
                    yield from departures(value[key], inner_shape, f"{path}.{key}")
                elif key == recorded_key:
                    yield f"{path}.{key} is missing"


def _record(program):
    outputs = {}
    with tempfile.TemporaryDirectory() as folder:
        write_inputs(Path(folder))
        for words in map(shlex.split, CASES.values()):
            for seed in range(_SEEDS_RECORDED):
                text = subprocess.check_output([program, *words, f"--seed={seed}", "--json"], cwd=folder)
                outputs.setdefault(words[0], []).append(json.loads(text))
    shapes = {command: shape_of(values, command) for command, values in outputs.items()}
    indented = json.dumps(shapes, indent=1)
    compact = re.sub(r"[\[{][^\[\]{}]*[\]}]", lambda innermost: " ".join(innermost[0].split()), indented)
    RECORD.write_text(f"{compact}\n")


if __name__ == "__main__":
    _record(sys.argv[1])
