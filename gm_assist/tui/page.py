"""What every screen and dialog has: a footer, a line for messages, and a way to reach the app."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, ClassVar, NamedTuple, Protocol, cast

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.screen import ModalScreen, Screen

from gm_assist.errors import GmError, RuleFault
from gm_assist.session.drafts import DraftStore
from gm_assist.tui.text.paint import in_keys
from gm_assist.tui.text.paragraphs import ERROR, STRONG, Line, line
from gm_assist.tui.widgets.footer import SteadyFooter
from gm_assist.tui.widgets.inputs import TextInput
from gm_assist.tui.widgets.key_menu import KeyMenu
from gm_assist.tui.widgets.panel import Panel, retitle
from gm_assist.tui.widgets.question import QuestionView

SMALLEST = (72, 20)


class NamedCommand(NamedTuple):
    """Something that the command palette can find."""

    name: str
    run: Callable[[], object]
    about: str = ""


class PageHost(Protocol):
    """What a page needs of the app."""

    drafts: DraftStore

    @property
    def page(self) -> "Page": ...
    @property
    def mode(self) -> str: ...
    def act(self, action: Callable[[], object] | None = None) -> None: ...
    def open_page(self, page: "Page") -> None: ...
    def close_page(self, page: "Page") -> None: ...
    def interruption(self, page: "Page") -> Callable[[], object] | None: ...
    def in_background(self, work: Callable[[], Any], then: Callable[[Any], object]) -> object: ...


def back(label: str = "Back", action: str = "close") -> Binding:
    return Binding("escape", action, label, key_display="Esc")


class Page(Screen[None]):
    """`draw` brings the widgets up to date. The app calls it whenever the game may have changed."""

    BINDINGS: ClassVar = [
        Binding("c", "interrupt", "Play a card", priority=True),
        Binding("ctrl+p", "interrupt_typing", "Play a card", priority=True),
    ]

    secret = False
    """This page shows secrets, and so may any page above it."""
    idle_seconds = 45
    interruptible = True
    """A card can be played over it, and it will be there afterwards."""

    def __init__(self) -> None:
        super().__init__()
        self.message, self._too_small_notice = Panel(id="message"), Panel(id="cover")
        self._drawn: object = None
        self._started = False

    @property
    def host(self) -> PageHost:
        return cast(PageHost, self.app)

    @property
    def is_typing_words(self) -> bool:
        return isinstance(self.focused, TextInput) and self.focused.wants_letters

    def compose(self) -> ComposeResult:
        yield from self.body()
        yield from (self.message, SteadyFooter(), self._too_small_notice)

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def start(self) -> None:
        """Called once, when its widgets are there."""

    def draw(self) -> None:
        """Called again unless `showing` is as it was."""

    def showing(self) -> object:
        """Something that changes whenever there is anything new to draw."""
        return object()

    def menus(self) -> Sequence[KeyMenu]:
        """Those whose keys work now."""
        return ()

    def named_commands(self) -> list[NamedCommand]:
        """For the palette: its footer's keys, and any more that a subclass adds."""
        bindings = (active.binding for active in self.active_bindings.values() if active.node is self)
        stock = {one.action for one in Binding.make_bindings(Screen.BINDINGS)}
        return [
            NamedCommand(one.description, partial(self.app.simulate_key, one.key), one.tooltip)
            for one in {binding.action: binding for binding in bindings if binding.description}.values()
            if one.action not in stock
        ]

    def on_mount(self) -> None:
        self._started = True
        try:
            self.start()
        except GmError as error:
            self.refuse(str(error))
        self.redraw()

    def on_screen_resume(self, event: events.ScreenResume) -> None:
        event.refresh_styles = False  # that is slow, and a new theme restyles covered screens too

    def on_key(self, event: events.Key) -> None:
        if not self.is_typing_words:
            any(menu.take_key(event) for menu in self.menus())

    def on_question_view_refused(self, event: QuestionView.Refused) -> None:
        self.refuse(event.reason)
        self.redraw()

    def redraw(self) -> None:
        if not self._started or (showing := (self.showing(), self.app.size, self.app.theme)) == self._drawn:
            return
        self._drawn, (width, height) = showing, self.app.size
        too_small = width < SMALLEST[0] or height < SMALLEST[1]
        size = f"it is {width}×{height}, and gm-assist needs {SMALLEST[0]}×{SMALLEST[1]} (80×24 is better)"
        advice = [
            line(f"This window is too small: {size}.", STRONG),
            line("Make it larger, or press q to quit. Nothing is lost."),
        ]
        self._too_small_notice.show_or_hide(advice if too_small else [])
        try:
            self.draw()
        except RuleFault as fault:
            self.refuse(str(fault))

    def tell(self, text: str) -> None:
        """Until the next key."""
        self.show_message([line(text, STRONG)] if text else [])

    def refuse(self, reason: str) -> None:
        self.show_message([line(f"✗ {in_keys(reason)}", ERROR)])

    def show_message(self, lines: list[Line]) -> None:
        self.message.show_or_hide(lines)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("interrupt", "interrupt_typing"):
            return (action == "interrupt_typing") == self.is_typing_words and bool(
                self.host.interruption(self)
            )
        return True

    def action_interrupt(self) -> None:
        if interruption := self.host.interruption(self):
            interruption()

    action_interrupt_typing = action_interrupt

    def action_close(self) -> None:
        self.host.close_page(self)


class Dialog(Page, ModalScreen[None]):
    """A box over the page that opened it."""

    BINDINGS: ClassVar = [back("Cancel")]

    def __init__(self, title: str, *, wide: bool = False) -> None:
        super().__init__()
        self.box = VerticalScroll(id="box", classes="wide" if wide else "", can_focus=False)
        retitle(self.box, title)

    def body(self) -> ComposeResult:
        with self.box:
            yield from self.contents()

    def contents(self) -> ComposeResult:
        raise NotImplementedError
