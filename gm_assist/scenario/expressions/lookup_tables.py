"""A scenario's look-up tables, which give a value for each number, range or member, in up to three
dimensions.
"""

import re
from collections.abc import Sequence
from functools import reduce
from typing import Any

from gm_assist.scenario.expressions.types import NUMBER, YESNO, ValueType, common_type
from gm_assist.scenario.field_store import FieldValue
from gm_assist.scenario.limits import LARGEST, LONGEST_QUOTE
from gm_assist.scenario.problems import ScenarioCompileError
from gm_assist.text import is_plain, quoted

_RANGE = re.compile(r"(-?[0-9]{1,7})(?: *[-–] *(-?[0-9]{1,7})|(\+))?")
_DEEPEST = 3


class LookupTable:
    """One of a scenario's `tables`, whose rows each hold a value or a further table."""

    def __init__(self, rows: Any, depth: int = 1) -> None:
        """Check a table's rows as the file gives them. A list stands for the rows 1, 2, 3 and so on."""
        if not rows or depth > _DEEPEST:
            raise ScenarioCompileError(
                f"a table is empty or too deep; give it rows, in at most {_DEEPEST} levels"
            )
        keyed = {str(n): row for n, row in enumerate(rows, 1)} if isinstance(rows, list) else rows
        self._rows = {
            key: LookupTable(row, depth + 1) if isinstance(row, dict | list) else row
            for key, row in keyed.items()
        }
        self._ranges = sorted((*_range(found), key) for key in keyed if (found := _RANGE.fullmatch(key)))
        for (_, end, _), (start, _, key) in zip(self._ranges, self._ranges[1:], strict=False):
            if start <= end:
                raise ScenarioCompileError(f"{quoted(key)} overlaps another row; give each number one row")
        if self._ranges and (words := set(keyed) - {"else", *(key for _, _, key in self._ranges)}):
            raise ScenarioCompileError(
                f'{quoted(min(words))} is among numbers; write a row as "5", "5-7", "8+" or "else"'
            )
        inner = [row for row in self._rows.values() if isinstance(row, LookupTable)]
        shapes = {tuple(words is None for words in row.keys) for row in inner}
        if inner and (len(inner) < len(keyed) or len(shapes) > 1):
            raise ScenarioCompileError(
                "its rows differ in shape; make them all values, or all tables of one kind"
            )
        self.type: ValueType = reduce(common_type, map(_type, self._rows.values()))
        self.size: int = len(keyed) + max((row.size for row in inner), default=0)
        """The most rows that one look-up can search, which counts as its cost."""
        self.keys: list[set[str] | None] = [
            None if self._ranges else set(keyed),
            *(inner[0].keys if inner else ()),
        ]
        """For each dimension of the table, the words that have rows, or None if it is indexed by a number."""

    def numbers(self) -> list[int]:
        """List every number that a look-up in this table can return."""
        rows = (row.numbers() if isinstance(row, LookupTable) else [row] for row in self._rows.values())
        return [value for row in rows for value in row if isinstance(value, int)]

    def has_rows(self, spans: Sequence[tuple[float, float]]) -> bool:
        """Say whether the table has a row for every number in these ranges, given one range for each
        dimension.
        """
        if not spans:
            return True
        missing, high = spans[0]
        for start, end, _ in self._ranges:
            if start <= missing <= end:
                missing = end + 1
        whole = not self._ranges or "else" in self._rows or missing > min(high, LARGEST)
        return whole and all(
            row.has_rows(spans[1:]) for row in self._rows.values() if isinstance(row, LookupTable)
        )

    def look_up(self, key: int | str, *further: int | str) -> FieldValue:
        """Return the table's value for one key in each dimension. Raises `IndexError` if there is no such
        row.
        """
        if isinstance(key, int):
            key = next((row for start, end, row in self._ranges if start <= key <= end), "else")
        found = self._rows.get(key, self._rows.get("else"))
        if found is None:
            raise IndexError(key)
        return found.look_up(*further) if further else found


def _range(found: re.Match[str]) -> tuple[int, int]:
    return int(found[1]), LARGEST**2 if found[3] else int(found[2] or found[1])


def _type(value: Any) -> ValueType:
    if isinstance(value, LookupTable):
        return value.type
    if isinstance(value, str) and re.fullmatch(r"-?[0-9]+", value):
        raise ScenarioCompileError(f"{quoted(value)} is a number written as text; write it with no quotes")
    if isinstance(value, str) and is_plain(value) and len(value) <= LONGEST_QUOTE:
        return ValueType("text", members=(value,))
    if isinstance(value, int) and abs(value) <= LARGEST:
        return YESNO if isinstance(value, bool) else NUMBER
    raise ScenarioCompileError(
        f"{quoted(str(value))} cannot be in a table; use a whole number, true, false or short text"
    )
