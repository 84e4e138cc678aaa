"""Paths into a scenario file, such as `actions.kill.do[0]`, and the problems that are found at them."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from gm_assist.text import quoted

WHOLE_FILE = "the file"
_SIMPLE = re.compile(r"[\w$-]{1,50}")
_QUOTED = re.compile(r'"([^"]*)"')


class Problem(NamedTuple):
    """Something wrong at one path in a file."""

    path: str
    message: str
    about: str | None = None
    """The value or key at fault, somewhere under the path."""


def child_path(path: str, step: str | int) -> str:
    if isinstance(step, int):
        return f"{path}[{step}]"
    return f"{path}.{step}".lstrip(".") if _SIMPLE.fullmatch(step) else f"{path}[{quoted(step)}]"


def is_under(path: str, parent: str) -> bool:
    return path == parent or path.startswith((f"{parent}.", f"{parent}["))


def nearest_known_path(path: str, known: Mapping[str, Any]) -> str:
    """The path, or as much of it as is in the file."""
    while path and path not in known:
        path = path[: max(path.rfind("."), path.rfind("["), 0)]
    return path


def walk(value: Any, path: str = "", key: str | int = "") -> Iterator[tuple[str, str | int, Any]]:
    yield path, key, value
    steps = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for step, item in steps:
        yield from walk(item, child_path(path, step), step)


def pinpointed(problems: Iterable[Problem], document: Any) -> list[str]:
    """Each problem once, as `path: message`, with its path led down to the words that it is about."""
    entries = {path: (key, value) for path, key, value in walk(document)}
    found: dict[str, None] = {}
    for problem in problems:
        start = nearest_known_path(problem.path, entries)
        under = [(path, *entry) for path, entry in entries.items() if is_under(path, start)]
        places = []
        for words in (problem.about, *_QUOTED.findall(problem.message)[:1]):
            places += [
                path for path, _, value in under if not isinstance(value, dict | list) and str(value) == words
            ]
            places += [path for path, key, _ in under if key == words]
        reports = [f"{path or WHOLE_FILE}: {problem.message}" for path in places or [problem.path]]
        # The same words may be wrong twice under one path.
        fresh = (report for report in reports if report not in found)
        found[next(fresh, reports[0]) if problem.about else reports[0]] = None
    return list(found)
