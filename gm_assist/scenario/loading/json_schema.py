"""The JSON Schema of a scenario file. Its descriptions are the docstrings of the specs."""

import ast
import inspect
import json
import textwrap
from itertools import pairwise
from typing import Any

from gm_assist.scenario.loading.file_format import FileFormat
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


def schema_text(file_format: FileFormat) -> str:
    return json.dumps(json_schema(file_format), indent=1) + "\n"
