"""The few widgets that every page is built from."""

from collections.abc import Sequence

from textual import events
from textual.containers import VerticalScroll
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.widget import Widget

from gm_assist.tui.rows import Part, Row, content, key_name

_SPARE = ("l", ":", "r", "M", "U", "P", "?", "up")


class Pressed(Message):
    """A click that stands for a key."""

    def __init__(self, key: str, widget: Widget) -> None:
        super().__init__()
        self.key, self.page = key, widget.screen


class Rows(Widget):
    """Wrapped rows with hanging margins. With `tail`, it keeps the end in sight and drops the start."""

    def __init__(self, *, id: str | None = None, tail: bool = False) -> None:
        super().__init__(id=id)
        self.rows: list[Row] = []
        self._tail = tail
        self._wrapped: tuple[int, list[tuple[Content, Row]]] | None = None

    def show(self, rows: Sequence[Row]) -> None:
        if (rows := list(rows)) != self.rows:
            old, self.rows, self._wrapped = self._wrapped, rows, None
            same_height = self._tail or (old is not None and len(old[1]) == len(self.lines(old[0])))
            self.refresh(layout=not same_height)

    def lines(self, width: int) -> list[tuple[Content, Row]]:
        if self._wrapped is None or self._wrapped[0] != width:
            self._wrapped = (width, [(text, row) for row in self.rows for text in _wrap(row, width)])
        return self._wrapped[1]

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self.lines(width))

    def render(self) -> Content:
        lines = self.lines(self.size.width)
        return Content("\n").join(text for text, _ in (lines[-self.size.height :] if self._tail else lines))

    def on_click(self, event: events.Click) -> None:
        lines, at = self.lines(self.size.width), event.get_content_offset(self)
        # The second click of a double click would land on whatever has just come up.
        if at and at.y < len(lines) and event.chain == 1 and (key := lines[at.y][1].key):
            self.post_message(Pressed(key, self))


def _wrap(row: Row, width: int) -> list[Content]:
    lead = content(row.lead)
    first, *rest = content(row.parts).wrap(max(width - lead.cell_length, 8)) or [Content()]
    return [lead + first, *(more.pad_left(lead.cell_length) for more in rest)]


class Panel(VerticalScroll, can_focus=False):
    """Rows in a titled box that scrolls when it has to."""

    def __init__(self, title: str, *, id: str, tail: bool = False) -> None:
        super().__init__(id=id, classes="tail" if tail else "")
        self.body = Rows(tail=tail)
        self.compose_add_child(self.body)
        self._titles = ("", "")
        self.retitle(title)

    def retitle(self, title: str, footnote: str = "") -> None:
        if (title, footnote) != self._titles:
            self._titles = (title, footnote)
            self.border_title = content([(title, "")])
            self.border_subtitle = content([(footnote, "")]) if footnote else None

    def show_or_hide(self, rows: Sequence[Row]) -> None:
        self.show(rows)
        self.display = bool(rows)

    def show(self, rows: Sequence[Row]) -> None:
        self.body.show(rows)
        if any(row.current for row in rows):
            self.call_after_refresh(self._follow_cursor)

    def _follow_cursor(self) -> None:
        places = [y for y, (_, row) in enumerate(self.body.lines(self.body.size.width)) if row.current]
        if places and self.max_scroll_y:
            top = max(places[0] - 2, 0)
            self.scroll_to_region(Region(0, top, 1, places[-1] - top + 2), animate=False)


class KeyBar(Widget):
    """The keys that work now. Each can be clicked."""

    def __init__(self) -> None:
        super().__init__()
        self._keys: list[tuple[str, str]] = []

    def show(self, keys: Sequence[tuple[str, str]]) -> None:
        if (keys := list(keys)) != self._keys:
            self._keys = keys
            self.refresh()

    def _placed(self) -> list[tuple[str, Content]]:
        """On one line: closer together if need be, and then without the keys that Help can stand in for."""
        keys = self._keys
        for gap, spare in ((" ", ""), ("", ""), *(("", key) for key in _SPARE)):
            keys = [(key, label) for key, label in keys if key != spare]
            placed = [
                (key, content([(f" {key_name(key)} ", "key"), (label + gap, "")])) for key, label in keys
            ]
            if sum(text.cell_length for _, text in placed) <= self.size.width + len(gap):
                break
        return placed

    def render(self) -> Content:
        return Content().join(text for _, text in self._placed())

    def on_click(self, event: events.Click) -> None:
        end = 0
        for key, text in self._placed():
            start, end = end, end + text.cell_length
            if start <= event.x < end and event.chain == 1:
                self.post_message(Pressed(key, self))


class Banner(Widget):
    """The top line: a title, the longest of some middles that fits, and the mode."""

    def __init__(self) -> None:
        super().__init__()
        self._shown: tuple[str, Sequence[Sequence[Part]], str] = ("", (), "")

    def show(self, title: str, middles: Sequence[Sequence[Part]] = (), mode: str = "") -> None:
        if (title, middles, mode) != self._shown:
            self._shown = (title, middles, mode)
            self.refresh()

    def render(self) -> Content:
        title, middles, mode = self._shown
        left, right = content([(f" {title} ", "strong")]), content([(f" {mode} ", "strong")])
        room = self.size.width - left.cell_length - right.cell_length
        if middles and content(middles[0]).cell_length + 4 > room:  # the mode's first word is enough
            right = content([(f" {mode.partition(' · ')[0]} ", "strong")])
            room = self.size.width - left.cell_length - right.cell_length
        middle = next((text for text in map(content, middles) if text.cell_length + 4 <= room), Content())
        if room < 0:
            return left.truncate(max(left.cell_length + room, 1), ellipsis=True) + right
        spare = room - middle.cell_length
        return left + middle.pad(spare // 2, spare - spare // 2) + right
