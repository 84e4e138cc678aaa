"""A list in which each line has a key."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from textual import events
from textual.content import Content
from textual.message import Message
from textual.widgets import OptionList

from gm_assist.tui.text.paint import in_keys, key_width, keycap
from gm_assist.tui.text.paragraphs import FAINT, MUTED, NOTHING, STRONG, Line, Paragraphs, styled


class MenuItem(NamedTuple):
    """One line of a menu."""

    key: str | None
    label: Content
    value: Any = None
    closed: str | None = None
    """Why it cannot be chosen. It can still be tried, which says so."""
    aside: str = ""
    mark: str = ""
    """Goes between the key and the label, as a tick does."""
    detail: str = ""
    """A further paragraph under the label."""

    def lines(self, key_cells: int) -> list[Line]:
        lead = keycap(self.key, key_cells, closed=bool(self.closed)) + styled(self.mark, STRONG)
        body = self.label.stylize_before(STRONG) if self.key == "enter" else self.label
        if self.closed:
            body = body.stylize_before(MUTED) + styled(f" ✗ {in_keys(self.closed)}", FAINT)
        first = Line(body, lead, NOTHING if self.closed else styled(self.aside, FAINT))
        return (
            [first, Line(styled(self.detail, MUTED), styled(" " * lead.cell_length))]
            if self.detail
            else [first]
        )


def pressed(event: events.Key) -> str:
    """A key as menus name it: its character, if it has a visible one."""
    return event.character if event.is_printable and event.character and event.key != "space" else event.key


class KeyMenu(OptionList):
    """A line is chosen by its key, by a click, or with the arrows and Enter."""

    @dataclass
    class Chosen(Message):
        """A line was chosen."""

        menu: "KeyMenu"
        item: MenuItem

        @property
        def control(self) -> "KeyMenu":
            return self.menu

    def __init__(self, *, id: str | None = None, can_focus: bool = True) -> None:
        super().__init__(id=id, markup=False)
        self.can_focus = can_focus
        self.items: list[MenuItem] = []
        self._prompts: list[Paragraphs] = []

    def show(self, items: Sequence[MenuItem], cursor: int | None = None) -> None:
        """Only the lines that have changed are replaced."""
        self.items, cells = list(items), key_width(item.key for item in items)
        old, self._prompts = self._prompts, [Paragraphs(item.lines(cells)) for item in items]
        if len(old) != len(items):
            self.set_options(self._prompts)
        for place, (before, now) in enumerate(
            zip(old, self._prompts, strict=True) if len(old) == len(items) else ()
        ):
            if not now.looks_like(before):
                self.replace_option_prompt_at_index(place, now)
        self.highlighted = cursor

    def height_at(self, width: int) -> int:
        return sum(len(prompt.rows(width)) for prompt in self._prompts)

    def take_key(self, event: events.Key) -> bool:
        """Whether it is the key of a line. Enter is left to the cursor, where there is one."""
        key = pressed(event)
        item = next((item for item in self.items if item.key == key), None)
        if (
            item is None
            or not self.display
            or (key == "enter" and self.has_focus and self.highlighted is not None)
        ):
            return False
        event.stop()
        self.post_message(self.Chosen(self, item))
        return True

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        event.stop()
        if event.option_index < len(self.items):
            self.post_message(self.Chosen(self, self.items[event.option_index]))
