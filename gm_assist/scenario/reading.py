"""Turns the bytes of a scenario file into a validated `Scenario`."""

import json
from typing import Any

from pydantic import ValidationError

from gm_assist.errors import ScenarioError
from gm_assist.scenario.schema.basics import FORMAT
from gm_assist.scenario.schema.whole import Scenario
from gm_assist.text import decode


def read_document(data: bytes, source: str) -> Any:
    try:
        return json.loads(decode(data))
    except json.JSONDecodeError as error:
        raise ScenarioError(source, [f"line {error.lineno}: not valid JSON: {error.msg}"]) from None
    except (RecursionError, ValueError):
        raise ScenarioError(source, ["nested too deeply, or holds too long a number"]) from None


def validate(document: Any, source: str) -> Scenario:
    version = document.get("format") if isinstance(document, dict) else None
    if isinstance(version, int) and version > FORMAT:
        problem = f"is in format {version}, and this gm-assist reads up to format {FORMAT}; update gm-assist"
        raise ScenarioError(source, [problem])
    try:
        return Scenario.model_validate(document)
    except ValidationError as error:
        problems = [f"{_path(fault['loc'])}: {fault['msg']}" for fault in error.errors()]
        raise ScenarioError(source, problems) from None


def _path(location: tuple[int | str, ...]) -> str:
    steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in location)
    return "".join(steps).lstrip(".") or "the file"
