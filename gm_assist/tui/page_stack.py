"""The stack of pages: which is on top, whether any shows a secret, and taking those down."""

import os
import time
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, ClassVar

from textual import events, work
from textual.actions import ActionParseResult
from textual.binding import Binding
from textual.command import CommandPalette
from textual.dom import DOMNode
from textual.widgets import OptionList

from gm_assist.errors import GmError, Illegal
from gm_assist.session.drafts import DraftStore
from gm_assist.tui.dialogs.curtain import Curtain
from gm_assist.tui.key_order import OrderedKeysApp
from gm_assist.tui.page import SMALLEST, Dialog, Page
from gm_assist.tui.palette import PageCommands
from gm_assist.tui.themes import DARK, LIGHT, SIXTEEN, THEMES, remember_theme, remembered_theme


class PagedApp(OrderedKeysApp):
    """Everything that can change the game goes through `act`, which turns a refusal into a message."""

    BINDINGS: ClassVar = [
        Binding("ctrl+c", "back_out", show=False, priority=True),
        Binding("ctrl+q", "leave", show=False, priority=True),
    ]
    COMMANDS: ClassVar = {PageCommands}

    def __init__(self) -> None:
        no_colour = "NO_COLOR" in os.environ
        super().__init__(ansi_color=True if no_colour else None)
        for theme in THEMES:
            self.register_theme(theme)
        few_colours = no_colour or self.console.color_system in ("standard", "windows")
        self.theme = (SIXTEEN if few_colours else remembered_theme()).name
        self._styled_for = self.theme
        self.stylesheet.set_variables(self.get_css_variables())
        self.animation_level = "none"
        self.last_input = time.time()
        self.drafts = DraftStore()
        self._errands: list[Callable[[], object]] = []

    @property
    def pages(self) -> list[Page]:
        return [screen for screen in self.screen_stack if isinstance(screen, Page)]

    @property
    def page(self) -> Page:
        return self.pages[-1]

    @property
    def too_small(self) -> bool:
        return self.size.width < SMALLEST[0] or self.size.height < SMALLEST[1]

    @property
    def secret_page(self) -> Page | None:
        return next((page for page in self.pages if page.secret), None)

    def open_page(self, page: Page) -> None:
        page.set_class(page.secret or self.secret_page is not None, "secret")
        self.push_screen(page)

    def close_page(self, page: Page) -> None:
        """Closes it, and all that is above it."""
        while page in self.screen_stack:
            self.pop_screen()

    def replace_all(self, page: Page) -> None:
        if self.pages:
            self.close_page(self.pages[0])
        self.open_page(page)

    def back_to_table(self) -> None:
        if len(self.pages) > 1:
            self.close_page(self.pages[1])

    def lower_curtain(self) -> None:
        if curtain := next((page for page in self.pages if isinstance(page, Curtain)), None):
            self.close_page(curtain)
        self.hide_secrets(by_itself=False)  # one who plays alone has no curtain

    def hide_secrets(self, *, by_itself: bool) -> None:
        if page := self.secret_page:
            self.close_page(page)
            if by_itself and isinstance(self.page, Curtain):
                self.page.hidden_by_itself()

    def refresh_css(self, animate: bool = True) -> None:
        """Textual would otherwise parse every style sheet twice at the start."""
        if self._styled_for != self.theme:
            self._styled_for = self.theme
            super().refresh_css(animate)

    def switch_theme(self) -> None:
        if self.theme == SIXTEEN.name:
            raise Illegal("With so few colours the app uses the terminal's own, dark or light.")
        theme = LIGHT if self.current_theme.dark else DARK
        self.theme = theme.name
        remember_theme(theme)

    # Acting

    def act(self, action: Callable[[], object] | None = None) -> None:
        """Runs an action and what follows from it, and then draws."""
        try:
            self._run_errands(action or self.follow)
            self._draw_pages()
        except Exception as error:
            self.crash = error
            raise

    def _run_errands(self, first: Callable[[], object]) -> None:
        try:
            self._errands.insert(0, first)
            while self._errands:
                self._errands.pop(0)()
                self.follow()
        except GmError as error:
            self._errands.clear()
            self.follow()
            self.page.refuse(str(error))

    def _draw_pages(self) -> None:
        self.publish()
        for page in reversed(self.pages):
            page.redraw()
            if not isinstance(page, Dialog):
                break

    def follow(self) -> None:
        """Called after each action, to keep up with the game."""

    def publish(self) -> None:
        """Called once all that followed from an action is done."""

    def afterwards(self, errand: Callable[[], object]) -> None:
        """Runs once this key is dealt with and its dialog has closed."""
        self._errands.append(errand)

    def later(self, seconds: float, errand: Callable[[], object]) -> None:
        self.set_timer(seconds, partial(self.act, errand))

    @work(thread=True)
    def in_background(self, work: Callable[[], Any], then: Callable[[Any], object]) -> None:
        """Does slow work in a thread, and then acts on its result."""
        try:
            self.call_later(self.act, partial(then, work()))
        except GmError as error:
            self.call_later(self.act, partial(_raise, error))

    async def run_action(
        self,
        action: "str | ActionParseResult",
        default_namespace: DOMNode | None = None,
        namespaces: Mapping[str, DOMNode] | None = None,
    ) -> bool:
        """A binding's action is an act like any other."""
        try:
            handled = await super().run_action(action, default_namespace, namespaces)
        except Exception as error:
            self.act(partial(_raise, error))
            return True
        if handled and self.pages:
            self.act()
        return handled

    # Input

    def accepts(self, event: events.Event) -> bool:
        self._hide_if_idle()
        self.last_input = time.time()
        if self.pages and not isinstance(
            event, events.MouseScrollDown | events.MouseScrollUp | events.MouseDown
        ):
            self.page.tell("")
        key = event.key if isinstance(event, events.Key) else None
        if self.too_small and key == "q":
            self.action_leave()
        if key in ("pageup", "pagedown") and self._pages_an_unseen_list():
            return False
        return not self.too_small or key in ("ctrl+c", "ctrl+q")

    def _pages_an_unseen_list(self) -> bool:
        """Textual's lists fail if they are paged before they have been laid out."""
        lists = self.screen.query(OptionList)
        in_palette = isinstance(self.screen, CommandPalette)
        return any((one.has_focus or in_palette) and not one.scrollable_content_region for one in lists)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "command_palette":  # while typing, its key plays a card
            return bool(self.pages) and not (
                self.page.is_typing_words or isinstance(self.page, Dialog | Curtain)
            )
        return True

    def action_back_out(self) -> None:
        if self.secret_page:
            self.hide_secrets(by_itself=False)
        elif len(self.screen_stack) > 2:
            self.pop_screen()
        else:
            self.action_leave()

    def on_mount(self) -> None:
        self.catch_signals()
        self.set_interval(1, self._hide_if_idle)
        self.theme_changed_signal.subscribe(self, lambda theme: self.act())

    def on_app_blur(self) -> None:
        self.act(partial(self.hide_secrets, by_itself=True))

    def on_resize(self) -> None:
        self.call_later(self._fit_the_window)

    def _fit_the_window(self) -> None:
        self.act(partial(self.hide_secrets, by_itself=True) if self.too_small else None)

    def _hide_if_idle(self) -> None:
        # The wall clock, because a monotonic one may stand still while the laptop sleeps.
        if (page := self.secret_page) and abs(time.time() - self.last_input) > page.idle_seconds:
            self.act(partial(self.hide_secrets, by_itself=True))


def _raise(error: Exception) -> None:
    raise error
