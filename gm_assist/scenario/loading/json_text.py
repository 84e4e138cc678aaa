"""Parses JSON as people save it, with comments and trailing commas, and finds the line of any value in it."""

import json
import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple, NoReturn

from gm_assist.errors import ScenarioError
from gm_assist.files import NOT_TEXT, decode
from gm_assist.scenario.limits import DEEPEST_FILE, LARGEST_FILE, LONGEST_SOURCE, MOST_ENTRIES, MOST_VALUES
from gm_assist.scenario.problems import WHOLE_FILE, child_path, nearest_known_path
from gm_assist.text import quoted

_STRING = r'"(?:[^"\\\n]++|\\.)*+"'
_BLANK = r"(?:[\s\ufeff\u200b]++|//[^\n]*+|/\*(?s:.*?)\*/)*+"
_TOKEN = re.compile(rf"{_BLANK}({_STRING}|[\w.+-]++|/\*|.|\Z)")
_BEFORE_A_COMMENT = re.compile(rf'^((?:{_STRING}|[^"/]++)*+)//.*')
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,30})(?:\.[0-9]{1,30})?(?:[eE][+-]?[0-9]{1,2})?")
_WORDS = {"true": True, "false": False, "null": None}
_AFTER_AN_INCH_MARK = re.compile(r'(?<=\d")(?![ \t]*(?:\n|//|"[\w$-]+":))')
"""Matches where a text has been cut short by an inch mark, and not where a comma is missing before a key."""
_INCH_MARK_ADVICE = 'an inch mark ends the text here; put a backslash before it, as in 6\\"'
_SLIPS = {
    "": "the file ends too soon; close every { and [",
    '"': 'a text is not closed on its line; end it with ", and write a quote inside it as \\"',
    "/*": "a comment is not closed; end it with */",
    "#": "# does not begin a comment here; use //",
    **dict.fromkeys("'‘’“”„", 'JSON takes only straight double quotes; use "'),
}
"""The explanation for each token that shows a common slip in writing JSON."""


class JsonEntryOffsets(NamedTuple):
    """The character offsets at which one entry of a JSON text begins, and at which its value begins."""

    start: int
    value_start: int


class ParsedJsonFile:
    """A parsed JSON file that can tell the line of each value. Creating one raises `ScenarioError` for bad
    JSON.

    Python's own parser allows no comments and does not say where a value stood, which every fault needs.
    """

    def __init__(self, data: bytes, source: str) -> None:
        self.source = source
        if len(data) > LARGEST_FILE:
            problem = f"{WHOLE_FILE}: it is too large; a scenario has at most {LARGEST_FILE // 10**6} MB"
            raise ScenarioError(source, [problem], [1])
        if (decoded := decode(data)) is None:
            raise ScenarioError(source, [f"{WHOLE_FILE}: {NOT_TEXT}"], [1])
        self.text, self.as_windows = decoded
        self.duplicate_keys: list[tuple[int, str]] = []
        """The line and the problem for each key that appears twice in one object."""
        self._starts: list[tuple[tuple[str | int, ...], int, int]] = []
        self._tokens: Iterator[re.Match[str]] = _TOKEN.finditer(self.text)
        self._token, self._at, self._before = "", 0, 0
        self._advance()
        self.document = self._value((), self._at)
        if self._token:
            self._refuse((), f"{quoted(self._token)} comes after the end; look for a }} too many above it")

    @cached_property
    def spans(self) -> dict[str, JsonEntryOffsets]:
        """The offsets in the text of every value, by its path."""
        return {
            _path_from_steps(steps): JsonEntryOffsets(start, value) for steps, start, value in self._starts
        }

    def error(self, problems: Sequence[str]) -> ScenarioError:
        """Return an error that lists these problems by line. Each problem must begin with its path."""
        lined = [(self.line_of(problem), problem) for problem in problems]
        lined = sorted(self.duplicate_keys + lined, key=lambda entry: entry[0])
        return ScenarioError(self.source, [problem for _, problem in lined], [line for line, _ in lined])

    def line_of(self, problem: str) -> int:
        """Return the line in the file of a path, or of a problem that begins with a path."""
        return self._line(self.spans[nearest_known_path(problem.partition(": ")[0], self.spans)].start)

    def with_text(self, **values: str) -> str:
        """Return the file's text, comments included, with new values for some of its top-level text keys."""
        text = self.text
        for key in sorted(values, key=lambda key: -self.spans[key].value_start):
            old = _TOKEN.match(text, self.spans[key].value_start)
            assert old is not None
            text = text[: old.start(1)] + json.dumps(values[key], ensure_ascii=False) + text[old.end() :]
        return text

    def _line(self, at: int) -> int:
        return self.text.count("\n", 0, at) + 1

    def _advance(self) -> None:
        found = next(self._tokens)
        self._token, self._at, self._before = found[1], found.start(1), found.start()

    def _refuse(self, steps: tuple[str | int, ...], problem: str, at: int | None = None) -> NoReturn:
        path = _path_from_steps(steps[:8]) or WHOLE_FILE
        raise ScenarioError(self.source, [f"{path}: {problem}"], [self._line(self._at if at is None else at)])

    def _unexpected(self, steps: tuple[str | int, ...], wanted: str, at: int | None = None) -> NoReturn:
        if self._token in _SLIPS:
            self._refuse(
                steps, f"not valid JSON: {_SLIPS[self._token]}", None if self._token else self._before
            )
        self._refuse(steps, f"not valid JSON at {quoted(self._token.strip(chr(34)))}; {wanted}", at)

    def _value(self, steps: tuple[str | int, ...], start: int) -> Any:
        token = self._token
        self._starts.append((steps, start, self._at))
        if len(self._starts) > MOST_VALUES:
            self._refuse((), f"it holds too much; a scenario has at most {MOST_VALUES:,} values")
        if token in ("{", "["):
            return self._entries(steps)
        if token[:1] == '"' and len(token) > 1:
            return self._text(steps)
        if token not in _WORDS and not _NUMBER.fullmatch(token):
            self._unexpected(steps, "write text in double quotes, a plain number, true, false, {…} or […]")
        self._advance()
        return _WORDS[token] if token in _WORDS else json.loads(token)

    def _text(self, steps: tuple[str | int, ...]) -> str:
        text = self._token[1:-1]
        if "\\" in text:
            try:
                text = json.loads(self._token, strict=False)
            except ValueError:
                self._refuse(
                    steps, "not valid JSON: a \\ in this text begins no escape; write \\\\ for a real one"
                )
        if len(text := text.strip()) > LONGEST_SOURCE + 100:  # it may yet be shorter, composed
            self._refuse(steps, f"the text is too long; the most is {LONGEST_SOURCE:,} characters")
        if not text.isascii() and "m" * 30 in "".join("m" if unicodedata.combining(c) else " " for c in text):
            self._refuse(steps, "a letter has a heap of accents; take them out")
        self._advance()
        return unicodedata.normalize("NFC", text)

    def _entries(self, steps: tuple[str | int, ...]) -> Any:
        if len(steps) >= DEEPEST_FILE:
            self._refuse(steps, f"it is nested too deeply; the most is {DEEPEST_FILE} levels")
        end = "}" if self._token == "{" else "]"
        entries: dict[str | int, Any] = {}
        starts: dict[str | int, int] = {}
        self._advance()
        while self._token != end:
            if len(entries) == MOST_ENTRIES:
                self._refuse(steps, f"it has too many entries; the most is {MOST_ENTRIES}")
            start = self._at
            key = self._key(steps) if end == "}" else len(entries)
            if key in starts and len(self.duplicate_keys) < 20:
                problem = (
                    f"this key is a duplicate of that on line {self._line(starts[key])}; keep one of them"
                )
                self.duplicate_keys.append(
                    (self._line(start), f"{_path_from_steps((*steps, key))}: {problem}")
                )
            entries[key], starts[key] = self._value((*steps, key), start), start
            if self._token == ",":
                self._advance()
            elif self._token != end:
                if _AFTER_AN_INCH_MARK.match(self.text, self._before):
                    self._refuse((*steps, key), f"not valid JSON: {_INCH_MARK_ADVICE}", self._before)
                self._unexpected((*steps, key), f"put a comma or a {end} before it", self._before)
        self._advance()
        return entries if end == "}" else list(entries.values())

    def _key(self, steps: tuple[str | int, ...]) -> str:
        if self._token[:1] != '"' or len(self._token) < 2:
            self._unexpected(steps, "write a key in double quotes, or }")
        key = self._text(steps)
        if self._token != ":":
            self._unexpected((*steps, key), "put a colon after the key")
        self._advance()
        return key


def without_comments(text: str) -> str:
    """Return well-formed JSON without its `//` comments, so that Python's own parser can read it."""
    lines = text.split("\n")
    return "\n".join(_BEFORE_A_COMMENT.sub(r"\1", line) if "//" in line else line for line in lines)


def _path_from_steps(steps: Sequence[str | int]) -> str:
    """Join keys and list indexes into a path, such as `phases.turn[0]`."""
    path = ""
    for step in steps:
        path = child_path(path, step)
    return path


_WIDTH = 130


def format_json(value: object, indent: int = 0, lead: int = 0) -> str:
    """Format a value as JSON, with each list or object on one line if it fits. `lead` is its key's width."""
    line = json.dumps(value, ensure_ascii=False)
    if not isinstance(value, dict | list) or (indent and indent + lead + len(line) <= _WIDTH):
        return line
    keys = (
        [f"{json.dumps(key, ensure_ascii=False)}: " for key in value]
        if isinstance(value, dict)
        else [""] * len(value)
    )
    values = value.values() if isinstance(value, dict) else value
    rows = (
        " " * (indent + 2) + key + format_json(item, indent + 2, len(key))
        for key, item in zip(keys, values, strict=True)
    )
    return line[0] + "\n" + ",\n".join(rows) + "\n" + " " * indent + line[-1]
