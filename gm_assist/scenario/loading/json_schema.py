"""The JSON Schema of a scenario file. Its descriptions are the docstrings of the specs."""

import ast
import inspect
import json
import textwrap
from itertools import pairwise
from typing import Any

from gm_assist.scenario.loading.file_format import FileFormat
from gm_assist.scenario.loading.json_text import laid_out
from gm_assist.scenario.loading.models import scenario_model
from gm_assist.scenario.schema.spec import Spec


def meanings(file_format: FileFormat, part: type[Spec]) -> dict[str, str]:
    """What each key of a part means, by its name in a file."""
    found = {}
    for piece in file_format.pieces_of(part):
        [definition] = ast.parse(textwrap.dedent(inspect.getsource(piece))).body
        assert isinstance(definition, ast.ClassDef)
        spelled = {key.name: key.spelled for key in piece.declared}
        for statements in pairwise(definition.body):
            match statements:
                case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(value=ast.Constant(value=str(text))):
                    found[spelled[name]] = " ".join(text.split())
    return found


def description(part: type[Spec]) -> str:
    return " ".join((part.__doc__ or "").split())


def json_schema(file_format: FileFormat) -> dict[str, Any]:
    schema = scenario_model(file_format).model_json_schema()
    for part in file_format.parts():
        own, words = schema["$defs"].get(part.__name__, schema), meanings(file_format, part)
        own["title"], own["description"] = part.heading, description(part)
        for key, entry in own["properties"].items():
            entry.pop("title", None)
            entry["description"] = words.get(key, "")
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


def editor_schema(file_format: FileFormat) -> dict[str, Any]:
    """A file with `extend` or `use` may leave out what those bring."""
    schema = json_schema(file_format)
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


def schema_text(file_format: FileFormat) -> str:
    return laid_out(editor_schema(file_format)) + "\n"
