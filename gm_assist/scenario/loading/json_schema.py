"""The JSON Schema of a scenario file. Its descriptions are the docstrings of the models."""

import ast
import inspect
import json
import textwrap
from itertools import pairwise
from typing import Any

from gm_assist.scenario.loading.json_text import laid_out
from gm_assist.scenario.schema.base import FileModel, keys_of, models_under


def meanings(model: type[FileModel]) -> dict[str, str]:
    """Return the docstring under each of a model's keys, by the key's name in a file.

    Pydantic can read these itself, but only as each class is defined, which would slow every start.
    """
    docstrings = {}
    for declaring in (one for one in model.__mro__ if issubclass(one, FileModel)):
        [definition] = ast.parse(textwrap.dedent(inspect.getsource(declaring))).body
        assert isinstance(definition, ast.ClassDef)
        for statements in pairwise(definition.body):
            match statements:
                case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(value=ast.Constant(value=str(text))):
                    docstrings[name] = " ".join(text.split())
    return {name: docstrings[key.attribute] for name, key in keys_of(model).items()}


def heading(model: type[FileModel]) -> str:
    """Return a model's heading in the manual."""
    return model.model_config.get("title") or model.__name__


def description(model: type[FileModel]) -> str:
    """Return what the manual says of a model: the docstring of the class that gave it its heading."""
    titled = [one for one in model.__mro__ if issubclass(one, FileModel) and heading(one) == heading(model)]
    return " ".join((titled[-1].__doc__ or "").split())


def json_schema(file_model: type[FileModel]) -> dict[str, Any]:
    """Return the JSON Schema of a whole scenario, once its kits are filled in."""
    schema = file_model.model_json_schema()
    for model in models_under(file_model):
        own, words = schema["$defs"].get(model.__name__, schema), meanings(model)
        own["description"] = description(model)
        for key, entry in own["properties"].items():
            entry.pop("title", None)
            entry["description"] = words[key]
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return {**dialect, "allowComments": True, "allowTrailingCommas": True, **schema}


def _partial(schema: Any) -> Any:
    """The same, for a file that states only what differs: nothing is required, and null takes a key away."""
    if isinstance(schema, list):
        return [_partial(one) for one in schema]
    if not isinstance(schema, dict):
        return schema
    found = {
        key: _partial(one) for key, one in schema.items() if key not in ("required", "minItems", "properties")
    }
    if "$ref" in schema:
        found["$ref"] = schema["$ref"].replace("$defs/", "$defs/Partial")
    if "properties" in schema:
        found["properties"] = {key: _or_null(_partial(one)) for key, one in schema["properties"].items()}
    if isinstance(found.get("additionalProperties"), dict):
        found["additionalProperties"] = _or_null(found["additionalProperties"])
    if "$ref" in json.dumps(schema.get("items")):
        naming = {"type": "object", "anyOf": [{"required": ["change"]}, {"required": ["drop"]}]}
        found["items"] = {"anyOf": [found["items"], naming, {"type": "string"}]}
    return found


def _or_null(schema: dict[str, Any]) -> dict[str, Any]:
    words = {"description": schema.pop("description")} if "description" in schema else {}
    return {**words, "anyOf": [schema, {"type": "null"}]}


def editor_schema(file_model: type[FileModel]) -> dict[str, Any]:
    """A file with `extend` or `use` may leave out what those bring."""
    schema = json_schema(file_model)
    parts = schema.pop("$defs")
    whole = {key: schema.pop(key) for key in ("properties", "required", "additionalProperties")}
    whole["properties"]["use"] = {"description": whole["properties"]["use"]["description"]}
    return {
        **schema,
        "properties": {key: {"description": one["description"]} for key, one in whole["properties"].items()},
        "if": {"anyOf": [{"required": ["extend"]}, {"required": ["use"]}]},
        "then": _partial(whole) | {"required": ["format", "id"]},
        "else": whole,
        "$defs": parts | {f"Partial{name}": _partial(part) for name, part in parts.items()},
    }


def schema_text(file_model: type[FileModel]) -> str:
    return laid_out(editor_schema(file_model)) + "\n"
