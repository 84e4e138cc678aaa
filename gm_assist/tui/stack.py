"""The stack of pages: which is on top, whether any shows a secret, and taking those down."""

from functools import partial

from gm_assist.tui.board import Board
from gm_assist.tui.curtain import Curtain
from gm_assist.tui.guarded import GuardedApp
from gm_assist.tui.page import SMALLEST, Key, Page


class PagedApp(GuardedApp):
    window = SMALLEST

    @property
    def pages(self) -> list[Page]:
        return [screen for screen in self.screen_stack if isinstance(screen, Page)]

    @property
    def page(self) -> Page:
        return self.pages[-1]

    @property
    def too_small(self) -> bool:
        return self.window[0] < SMALLEST[0] or self.window[1] < SMALLEST[1]

    @property
    def secret_page(self) -> Page | None:
        return next((page for page in self.pages if page.secret), None)

    def open_page(self, page: Page) -> None:
        self.push_screen(page)
        page.set_class(self.secret_page is not None, "secret")

    def close_page(self, page: Page) -> None:
        """Closes it, and all that is above it."""
        while page in self.screen_stack:
            self.pop_screen()

    def back_to_table(self) -> None:
        if len(self.pages) > 1:
            self.close_page(self.pages[1])

    def lower_curtain(self, fresh_after: int) -> None:
        if curtain := next((page for page in self.pages if isinstance(page, Curtain)), None):
            self.close_page(curtain)
        self.hide_secrets(by_itself=False)  # one who plays alone has no curtain
        self.mark_fresh(fresh_after)

    def interrupt_keys(self, page: Page) -> list[Key]:
        """The keys for what can be done in the middle of anything, as the viewer whose page this is over."""
        under = self.pages[: self.pages.index(page) + 1] if page in self.pages else []
        board = next((one for one in reversed(under) if isinstance(one, Board)), None)
        if board is None or not all(one.interruptible for one in under[under.index(board) :]):
            return []
        sitting = board.sitting
        return [
            Key(
                "ctrl+p" if page.typing and not page.digits_only else action.presentation.key or "",
                None if page is board else action.label,
                partial(sitting.interrupt, action),
            )
            for action in sitting.menu.interrupts()
        ]

    def hide_secrets(self, *, by_itself: bool) -> None:
        if page := self.secret_page:
            self.close_page(page)
            if by_itself and isinstance(self.page, Curtain):
                self.page.hidden_by_itself()

    def mark_fresh(self, after: int) -> None:
        """The table's log picks out the lines since this serial number."""
        if isinstance(table := self.pages[0], Board):
            table.sitting.fresh_after = after

    def _replace_all(self, page: Page) -> None:
        if self.pages:
            self.close_page(self.pages[0])
        self.open_page(page)
