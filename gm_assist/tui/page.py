"""What every screen has: a table of its keys, a bar that shows them, and a line for messages."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, cast

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.screen import Screen

from gm_assist.tui.rows import Role, Row, in_keys, line
from gm_assist.tui.widgets import Banner, KeyBar, Panel, Rows

if TYPE_CHECKING:
    from gm_assist.tui.app import GmApp

SMALLEST = (72, 20)


class Key(NamedTuple):
    key: str
    label: str | None
    """Its name in the bar. Without one, the page shows it in its own way."""
    run: Callable[[], object]


class Page(Screen[None]):
    """Its state is plain attributes, and `draw` copies that to the widgets after every key."""

    secret = False
    """This page shows secrets, and so may any page above it."""
    idle_seconds = 45
    typing = False
    """Pasted text is taken as typed."""
    digits_only = False
    """Though it is typing, letters are free to be keys."""
    interruptible = True
    """A card can be played over it, and it will be there afterwards."""

    def __init__(self) -> None:
        super().__init__()
        self.banner, self.key_bar = Banner(), KeyBar()
        self.message, self.cover = Rows(id="message"), Rows(id="cover")

    @property
    def gm(self) -> "GmApp":
        return cast("GmApp", self.app)

    def compose(self) -> ComposeResult:
        yield self.banner
        yield from self.body()
        with Vertical(id="foot"):
            yield self.message
            yield self.key_bar
        yield self.cover

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def draw(self) -> None:
        raise NotImplementedError

    def keys(self) -> list[Key]:
        raise NotImplementedError

    def typed(self, key: str) -> None:
        """Gets the keys that are not in the table."""

    def pasted(self, text: str) -> None:
        for letter in " ".join(text.split())[:500]:
            self.typed(letter)

    def press(self, key: str) -> None:
        self.message.show([])
        if bound := next((bound for bound in self._all_keys() if bound.key == key), None):
            bound.run()
        else:
            self.typed(key)

    def tell(self, text: str, role: Role = "strong") -> None:
        self.message.show([line(f"✗ {in_keys(text)}" if role == "error" else text, role)])

    def redraw(self) -> None:
        self.draw()
        self.key_bar.show([(bound.key, bound.label) for bound in self._all_keys() if bound.label])
        small = self.gm.too_small
        self.cover.display = small
        if small:
            have, need = (f"{width}×{height}" for width, height in (self.gm.window, SMALLEST))
            words = f"This window is too small: it is {have}, and gm-assist needs {need} (80×24 is better)."
            self.cover.show(
                [line(words, "strong"), line("Make it larger, or press q to quit. Nothing is lost.")]
            )

    def close(self) -> None:
        self.gm.close_page(self)

    def _all_keys(self) -> list[Key]:
        own = self.keys()
        return own + [key for key in self.gm.interrupt_keys(self) if all(key.key != one.key for one in own)]


class Dialog(Page):
    """A box over the page that opened it."""

    def __init__(self, title: str) -> None:
        super().__init__()
        self.box = Panel(title, id="box")

    def body(self) -> ComposeResult:
        yield self.box

    def rows(self) -> Sequence[Row]:
        raise NotImplementedError

    def draw(self) -> None:
        self.box.show(self.rows())


def scroll_keys(*panels: Panel, label: str | None = None) -> list[Key]:
    def scroll(how: str) -> None:
        for panel in panels:
            getattr(panel, f"scroll_{how}")(animate=False)

    ways = {"down": "down", "pageup": "page_up", "pagedown": "page_down", "home": "home", "end": "end"}
    return [
        Key("up", label, partial(scroll, "up")),
        *(Key(key, None, partial(scroll, how)) for key, how in ways.items()),
    ]
