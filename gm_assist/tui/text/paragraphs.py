"""Styled text, and paragraphs of it with a margin that the rest wraps beside."""

from collections.abc import Iterable
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size
from textual.content import Content
from textual.css.styles import RulesMap
from textual.strip import Strip
from textual.style import Style
from textual.visual import RenderOptions, Visual

from gm_assist.text import printable

# Each differs by more than its colour, or is backed by a word or a sign where it is used.
STRONG = "bold"
MUTED = "$muted"
FAINT = "$faint"
ERROR = "bold $error"
SECRET = "italic $warning"

NOTHING = Content()


def styled(text: str, style: str = "") -> Content:
    """The one way in for a user's words, which are never parsed as markup."""
    return Content.styled(printable(text), style) if style else Content(printable(text))


def joined(parts: Iterable[Content], between: str = " · ") -> Content:
    return styled(between, FAINT).join(parts)


def fitted(text: str, cells: int) -> str:
    """Padded or cut short to exactly this width."""
    return set_cell_size(text, cells) if cell_len(text) <= cells else set_cell_size(text, cells - 1) + "…"


class Line(NamedTuple):
    """One paragraph."""

    body: Content = NOTHING
    lead: Content = NOTHING
    """Stands in the margin."""
    aside: Content = NOTHING
    """Follows the body, if it fits on the same row."""

    def rows(self, width: int) -> list[Content]:
        room, body = max(width - self.lead.cell_length, 8), self.body
        gap = max(_ASIDE_COLUMN - body.cell_length, 2)
        if self.aside and body.cell_length + gap + self.aside.cell_length <= room:
            body = body.pad_right(gap) + self.aside
        first, *rest = [body] if body.cell_length <= room else body.wrap(room)
        return [self.lead + first, *(row.pad_left(self.lead.cell_length) for row in rest)]


_ASIDE_COLUMN = 24
GAP = Line()


def line(text: str, style: str = "") -> Line:
    return Line(styled(text, style))


def bullet(body: Content) -> Line:
    return Line(body, styled("• ", FAINT))


def spaced(groups: Iterable[Iterable[Line]]) -> list[Line]:
    """With a gap between those that are not empty."""
    return [one for group in map(list, groups) if group for one in (*group, GAP)][:-1]


class Paragraphs(Visual):
    """Lines as any Textual widget can show them. With `tail`, it is the start that is cut off."""

    def __init__(self, lines: Iterable[Line], *, tail: bool = False) -> None:
        self.lines, self._tail = list(lines), tail
        self._wrapped: tuple[int, list[Content]] = (-1, [])

    def looks_like(self, other: "Paragraphs") -> bool:
        """`Content` itself compares only the words."""
        return self.lines == other.lines and all(
            mine.spans == theirs.spans
            for pair in zip(self.lines, other.lines, strict=True)
            for mine, theirs in zip(*pair, strict=True)
        )

    def rows(self, width: int) -> list[Content]:
        if self._wrapped[0] != width:
            self._wrapped = (width, [row for one in self.lines for row in one.rows(width)])
        return self._wrapped[1]

    def get_height(self, rules: RulesMap, width: int) -> int:
        return len(self.rows(width))

    def get_optimal_width(self, rules: RulesMap, container_width: int) -> int:
        return max((one.lead.cell_length + one.body.cell_length for one in self.lines), default=0)

    def render_strips(
        self, width: int, height: int | None, style: Style, options: RenderOptions
    ) -> list[Strip]:
        rows = self.rows(width)
        if height is not None:
            rows = rows[-height:] if self._tail else rows[:height]
        return Content("\n").join(rows).render_strips(width, height, style, options)
