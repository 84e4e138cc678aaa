"""Makes the JSON Schema of a scenario file, whose descriptions are the docstrings of the models."""

import ast
import inspect
import json
import textwrap
from functools import cache
from itertools import pairwise
from typing import Any

from gm_assist.scenario.loading.json_text import format_json
from gm_assist.scenario.schema.base import ScenarioFileModel, keys_of, models_under


@cache
def key_descriptions(model: type[ScenarioFileModel]) -> dict[str, str]:
    """Return the docstring under each of a model's keys, by the key's name in a file.

    Pydantic can read these itself, but only as each class is defined, which would slow every start.
    """
    docstrings = {}
    for declaring in (base for base in model.__mro__ if issubclass(base, ScenarioFileModel)):
        [definition] = ast.parse(textwrap.dedent(inspect.getsource(declaring))).body
        assert isinstance(definition, ast.ClassDef)
        for statements in pairwise(definition.body):
            match statements:
                case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(value=ast.Constant(value=str(text))):
                    docstrings[name] = " ".join(text.split())
    return {name: docstrings[key.attribute] for name, key in keys_of(model).items()}


def heading(model: type[ScenarioFileModel]) -> str:
    """Return a model's heading in the manual."""
    return model.model_config.get("title") or model.__name__


def description(model: type[ScenarioFileModel]) -> str:
    """Return what the manual says of a model: the docstring of the class that gave it its heading."""
    titled = [
        base
        for base in model.__mro__
        if issubclass(base, ScenarioFileModel) and heading(base) == heading(model)
    ]
    return " ".join((titled[-1].__doc__ or "").split())


def json_schema(file_model: type[ScenarioFileModel]) -> dict[str, Any]:
    """Return the JSON Schema of a whole scenario, once its kits are filled in."""
    schema = file_model.model_json_schema()
    for model in models_under(file_model):
        definition, words = schema["$defs"].get(model.__name__, schema), key_descriptions(model)
        definition["description"] = description(model)
        for key, entry in definition["properties"].items():
            entry.pop("title", None)
            entry["description"] = words[key]
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return {**dialect, "allowComments": True, "allowTrailingCommas": True, **schema}


def _loosened(schema: Any) -> Any:
    """Loosen a JSON Schema for a file that states only what differs: no key is required, and any
    may be null.
    """
    if isinstance(schema, list):
        return [_loosened(part) for part in schema]
    if not isinstance(schema, dict):
        return schema
    found = {
        key: _loosened(part)
        for key, part in schema.items()
        if key not in ("required", "minItems", "properties")
    }
    if "$ref" in schema:
        found["$ref"] = schema["$ref"].replace("$defs/", "$defs/Partial")
    if "properties" in schema:
        found["properties"] = {key: _or_null(_loosened(part)) for key, part in schema["properties"].items()}
    if isinstance(found.get("additionalProperties"), dict):
        found["additionalProperties"] = _or_null(found["additionalProperties"])
    if "$ref" in json.dumps(schema.get("items")):
        naming = {"type": "object", "anyOf": [{"required": ["change"]}, {"required": ["drop"]}]}
        found["items"] = {"anyOf": [found["items"], naming, {"type": "string"}]}
    return found


def _or_null(schema: dict[str, Any]) -> dict[str, Any]:
    """Return a schema that also allows null, with its description kept at the top level."""
    words = {"description": schema.pop("description")} if "description" in schema else {}
    return {**words, "anyOf": [schema, {"type": "null"}]}


def editor_schema(file_model: type[ScenarioFileModel]) -> dict[str, Any]:
    """Return the JSON Schema for text editors, in which a file with `extend` or `use` may leave keys out."""
    schema = json_schema(file_model)
    parts = schema.pop("$defs")
    whole = {key: schema.pop(key) for key in ("properties", "required", "additionalProperties")}
    whole["properties"]["use"] = {"description": whole["properties"]["use"]["description"]}
    return {
        **schema,
        "properties": {
            key: {"description": entry["description"]} for key, entry in whole["properties"].items()
        },
        "if": {"anyOf": [{"required": ["extend"]}, {"required": ["use"]}]},
        "then": _loosened(whole) | {"required": ["format", "id"]},
        "else": whole,
        "$defs": parts | {f"Partial{name}": _loosened(part) for name, part in parts.items()},
    }


@cache
def schema_text(file_model: type[ScenarioFileModel]) -> str:
    """Return the text of the JSON Schema file that is written beside a new scenario."""
    return format_json(editor_schema(file_model)) + "\n"
