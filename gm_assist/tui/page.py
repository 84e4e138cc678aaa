"""What every screen has: a table of its keys, a bar that shows them, and a line for messages."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, cast

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.screen import Screen

from gm_assist.tui.rows import Role, Row, line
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

    def press(self, key: str) -> None:
        self.message.show([])
        if bound := next((bound for bound in self.keys() if bound.key == key), None):
            bound.run()
        else:
            self.typed(key)

    def tell(self, text: str, role: Role = "strong") -> None:
        self.message.show([line(f"✗ {text}" if role == "error" else text, role)])

    def redraw(self) -> None:
        self.draw()
        self.key_bar.show([(bound.key, bound.label) for bound in self.keys() if bound.label])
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


def scroll_keys(panel: Panel, label: str | None = None) -> list[Key]:
    moves = {
        "down": panel.scroll_down,
        "pageup": panel.scroll_page_up,
        "pagedown": panel.scroll_page_down,
        "home": panel.scroll_home,
        "end": panel.scroll_end,
    }
    others = [Key(key, None, partial(move, animate=False)) for key, move in moves.items()]
    return [Key("up", label, partial(panel.scroll_up, animate=False)), *others]
