"""The JSON Schema of a scenario file. Its words are in `meanings.toml`, which start-up never reads."""

import json
import tomllib
from pathlib import Path
from typing import Any

from gm_assist.scenario.schema.whole import Scenario


def meanings() -> dict[str, dict[str, str]]:
    """For each kind of object: its heading under `_title`, itself under `_`, and each of its keys."""
    return tomllib.loads(Path(__file__).with_name("meanings.toml").read_text(encoding="utf-8"))


def json_schema() -> dict[str, Any]:
    schema, words = Scenario.model_json_schema(), meanings()
    for name, part in {"Scenario": schema, **schema["$defs"]}.items():
        part["title"], part["description"] = words[name]["_title"], words[name]["_"]
        for key, entry in part["properties"].items():
            entry.pop("title", None)
            entry["description"] = words[name][key]
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return {**dialect, "allowComments": True, "allowTrailingCommas": True, **schema}


def schema_text() -> str:
    return json.dumps(json_schema(), indent=1) + "\n"
