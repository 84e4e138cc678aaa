"""The app's stack of pages: opening and closing them, hiding secret ones, and running their actions."""

import os
import time
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, ClassVar

from textual import events, work
from textual.actions import ActionParseResult
from textual.binding import Binding
from textual.command import CommandPalette, DiscoveryHit, Hit, Hits, Provider
from textual.content import Content
from textual.dom import DOMNode
from textual.widgets import OptionList

from gm_assist.errors import GmError, IllegalCommand
from gm_assist.session.drafts import UnsentTextStore
from gm_assist.tui.base_app import SequentialKeyPressApp
from gm_assist.tui.game.curtain import PrivacyCurtain
from gm_assist.tui.page import SMALLEST_WINDOW, BasePage, Dialog, PaletteCommand
from gm_assist.tui.text.paragraphs import MUTED, STRONG, styled
from gm_assist.tui.themes import DARK, LIGHT, SIXTEEN, THEMES, remember_theme, remembered_theme


class PaletteCommandProvider(Provider):
    """Supplies the command palette with the commands of the page under it.

    Their names are shown as plain text and never as markup, since a scenario file wrote many of them.
    """

    async def startup(self) -> None:
        page = self.screen
        self._commands = (
            [(command, partial(page.host.act, command.run)) for command in page.palette_commands()]
            if isinstance(page, BasePage)
            else []
        )

    async def discover(self) -> Hits:
        for command, run in self._commands:
            yield DiscoveryHit(_palette_label(command), run, command.name)

    async def search(self, query: str) -> Hits:
        matcher = self.matcher(query)
        for command, run in self._commands:
            if score := max(matcher.match(command.name), matcher.match(command.about) / 2):
                yield Hit(score, _palette_label(command), run, command.name)


def _palette_label(command: PaletteCommand) -> Content:
    return styled(command.name, STRONG) + styled(f"  {command.about}", MUTED)


class PageStackApp(SequentialKeyPressApp):
    """A Textual app that keeps a stack of pages, and closes secret pages when they are left unattended.

    Everything that can change the game goes through `act`, which turns a refusal into a message.
    """

    BINDINGS: ClassVar = [
        Binding("ctrl+c", "back_out", show=False, priority=True),
        Binding("ctrl+q", "leave", show=False, priority=True),
    ]
    COMMANDS: ClassVar = {PaletteCommandProvider}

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
        self.drafts = UnsentTextStore()
        self._pending_tasks: list[Callable[[], object]] = []

    @property
    def pages(self) -> list[BasePage]:
        """The open pages, from the bottom of the stack to the top."""
        return [screen for screen in self.screen_stack if isinstance(screen, BasePage)]

    @property
    def page(self) -> BasePage:
        """The page on top of the stack."""
        return self.pages[-1]

    @property
    def too_small(self) -> bool:
        return self.size.width < SMALLEST_WINDOW[0] or self.size.height < SMALLEST_WINDOW[1]

    @property
    def secret_page(self) -> BasePage | None:
        """The lowest open page that shows secrets, or None if no secret is showing."""
        return next((page for page in self.pages if page.secret), None)

    def open_page(self, page: BasePage) -> None:
        """Put a page on top of the stack. Over a secret page it gets the secret colours too."""
        page.set_class(page.secret or self.secret_page is not None, "secret")
        self.push_screen(page)

    def close_page(self, page: BasePage) -> None:
        """Close a page and every page above it."""
        while page in self.screen_stack:
            self.pop_screen()

    def replace_all(self, page: BasePage) -> None:
        """Close every open page, and open this page in their place."""
        if self.pages:
            self.close_page(self.pages[0])
        self.open_page(page)

    def back_to_table(self) -> None:
        """Close every page but the bottom one, which is the public screen of the game."""
        if len(self.pages) > 1:
            self.close_page(self.pages[1])

    def lower_curtain(self) -> None:
        """Close the privacy curtain and every secret page."""
        if curtain := next((page for page in self.pages if isinstance(page, PrivacyCurtain)), None):
            self.close_page(curtain)
        self.hide_secrets(by_itself=False)  # one who plays alone has no curtain

    def hide_secrets(self, *, by_itself: bool) -> None:
        """Close every secret page. `by_itself` means that the user did not ask, so the curtain says why."""
        if page := self.secret_page:
            self.close_page(page)
            if by_itself and isinstance(self.page, PrivacyCurtain):
                self.page.hidden_by_itself()

    def refresh_css(self, animate: bool = True) -> None:
        """Restyle the app only if the theme has changed. Textual would parse each sheet twice at start-up."""
        if self._styled_for != self.theme:
            self._styled_for = self.theme
            super().refresh_css(animate)

    def switch_theme(self) -> None:
        """Switch between the dark and the light theme, and remember the choice."""
        if self.theme == SIXTEEN.name:
            raise IllegalCommand("With so few colours the app uses the terminal's own, dark or light.")
        theme = LIGHT if self.current_theme.dark else DARK
        self.theme = theme.name
        remember_theme(theme)

    # Acting

    def act(self, action: Callable[[], object] | None = None) -> None:
        """Run an action and the tasks that it queues, and then redraw. A `GmError` is shown as a message."""
        try:
            self._run_tasks(action or self.follow)
            self._draw_pages()
        except Exception as error:
            self.crash = error
            raise

    def _run_tasks(self, first: Callable[[], object]) -> None:
        try:
            self._pending_tasks.insert(0, first)
            while self._pending_tasks:
                self._pending_tasks.pop(0)()
                self.follow()
        except GmError as error:
            self._pending_tasks.clear()
            self.follow()
            self.page.refuse(str(error))

    def _draw_pages(self) -> None:
        self.publish()
        for page in reversed(self.pages):
            page.redraw()
            if not isinstance(page, Dialog):
                break

    def follow(self) -> None:
        """Keep the screens in step with the game. This hook is called after each action and each task."""

    def publish(self) -> None:
        """Pass the outcome of an action on. This hook is called once, after the action's last task."""

    def afterwards(self, task: Callable[[], object]) -> None:
        """Queue a task to run when the current action has finished and its dialog has closed."""
        self._pending_tasks.append(task)

    def later(self, seconds: float, task: Callable[[], object]) -> None:
        """Run a task through `act` after a delay."""
        self.set_timer(seconds, partial(self.act, task))

    @work(thread=True)
    def in_background(self, work: Callable[[], Any], then: Callable[[Any], object]) -> None:
        """Call `work` in a thread, and then pass its result to `then` through `act`."""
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
        """Run the action of a key binding as `act` would: show any refusal as a message, and then redraw."""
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
        """Say whether an input event is passed on. A window that is too small takes only the keys that quit.

        Any input also restarts the idle timer, and a key clears the message line.
        """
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
        """Say whether a paging key would reach a list that is not yet laid out, which crashes Textual."""
        lists = self.screen.query(OptionList)
        in_palette = isinstance(self.screen, CommandPalette)
        return any(
            (option_list.has_focus or in_palette) and not option_list.scrollable_content_region
            for option_list in lists
        )

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "command_palette":  # while typing, its key plays a card
            return bool(self.pages) and not (
                self.page.is_typing_words or isinstance(self.page, Dialog | PrivacyCurtain)
            )
        return True

    def action_back_out(self) -> None:
        """Handle Ctrl+C: hide any secret, or else close the top page, or else quit."""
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
