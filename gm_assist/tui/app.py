"""The app: a stack of pages, the open game, and the one path that every key and click takes."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from textual import events

from gm_assist.engine.model.viewers import REFEREE, TABLE, Viewer
from gm_assist.engine.run.game import Game
from gm_assist.engine.views.view import View
from gm_assist.errors import DamagedSave, GmError, RuleFault, SaveError
from gm_assist.journal.journal import Journal, recover
from gm_assist.journal.saves import open_saved, save_new
from gm_assist.library.library import Library
from gm_assist.mechanics.table_model.model import TableModel
from gm_assist.session.clock import Clock
from gm_assist.session.just_deal import begin_just_deal, can_be_dealt
from gm_assist.session.rematch import kept_commands
from gm_assist.tui.board import Board
from gm_assist.tui.dialogs import Confirm
from gm_assist.tui.home import HomePage
from gm_assist.tui.new_game import NewGamePage
from gm_assist.tui.page import Dialog
from gm_assist.tui.private import PrivatePage
from gm_assist.tui.result import ResultPage
from gm_assist.tui.sitting import Sitting
from gm_assist.tui.stack import PagedApp
from gm_assist.tui.table import RefereePage, TablePage
from gm_assist.tui.themes import chosen_theme
from gm_assist.tui.waiting import WaitingPage
from gm_assist.tui.widgets import Pressed

if TYPE_CHECKING:
    from gm_assist.phones.server import PhoneServer
    from gm_assist.tui.bots import BotTable


class Listening(NamedTuple):
    """Where to listen for phones, and whether from the start."""

    on: bool = False
    host: str | None = None
    port: int | None = None


class GmApp(PagedApp):
    CSS_PATH = "app.tcss"
    TITLE = "gm-assist"
    AUTO_FOCUS = None

    def __init__(
        self,
        library: Library,
        journal: Journal | None = None,
        damaged: Path | None = None,
        listening: Listening | None = None,
    ) -> None:
        super().__init__()
        self._listening = listening or Listening()
        self.welcome = False
        """The game is a demo, and opens on the newcomer's own secret."""
        self.theme = chosen_theme() or self.theme
        self.phones: PhoneServer | None = None
        self.library, self.journal, self._damaged = library, journal, damaged
        self.history: list[str] = []
        """Lines typed in the command bar. None of them holds a secret."""
        self.clock: Clock | None = None
        self._bots: BotTable | None = None
        self.last_input = time.time()
        self.parting_notice: str | None = None
        """What closing a save had to put right, until the user has been told."""
        self._errands: list[Callable[[], object]] = []

    @property
    def mode(self) -> str:
        if page := self.secret_page:
            return "REFEREE" if isinstance(page, RefereePage) else "PRIVATE"
        return "TABLE · saved" if self.journal else ""

    def show_secrets(self, viewer: Viewer) -> Sitting:
        """Only the curtain calls this."""
        assert self.journal is not None
        sitting = Sitting(self, self.journal.game, viewer)
        self.open_page(RefereePage(sitting) if viewer == REFEREE else PrivatePage(sitting))
        return sitting

    def afterwards(self, errand: Callable[[], object]) -> None:
        """Runs once this key is dealt with and its dialog has closed."""
        self._errands.append(errand)

    def later(self, seconds: float, errand: Callable[[], object]) -> None:
        self.set_timer(seconds, partial(self._act, errand))

    # Games

    @property
    def bots(self) -> "BotTable | None":
        """There is one for a game that has bots or is played alone, if its scenario has a model."""
        game = self.journal.game if self.journal else None
        if not (game and game.book.registry.find(TableModel) and (game.settings.bots or game.settings.alone)):
            return None
        if self._bots is None or self._bots.game is not game:
            from gm_assist.tui.bots import BotTable

            self._bots = BotTable(self, game)
        return self._bots

    def start_game(self, game: Game, *, just_deal: bool) -> None:
        journal = save_new(game)
        if self.phones and self.journal:
            from gm_assist.session.phone_tokens import carry_tokens_over

            carry_tokens_over(self.journal.game, game)
        self._take_up(journal)
        if just_deal:
            begin_just_deal(game)

    def resume(self, path: Path) -> None:
        try:
            self._take_up(open_saved(path))
        except DamagedSave as damage:
            words = [
                str(damage),
                "That much can go on as a new saved game. The damaged file is kept as it is.",
            ]
            self.open_page(
                Confirm("Damaged save", words, "Yes, recover it", lambda: self.resume(recover(path)))
            )

    def rematch(self, game: Game) -> None:
        view = View(game, TABLE)
        book = self.library.books.get(view.book.scenario.id, view.book)
        options = {
            name: word
            for name, word in view.options().items()
            if name in book.options and (word in book.options[name].choices or not book.options[name].choices)
        }
        names = [view.name(seat) for seat in view.seats]
        self.open_page(
            NewGamePage(
                book,
                just_deal=view.just_deal and can_be_dealt(book),
                names=names,
                options=options,
                company=(view.bots, view.alone),
                kept=kept_commands(game.book, game.done) if book.document == view.book.document else [],
            )
        )

    def go_home(self) -> None:
        self.close_game()
        self._replace_all(HomePage())

    def close_game(self) -> None:
        if self._bots:
            self._bots.stop()
        if self.clock:
            self.clock.stop()
        if self.journal:
            self.journal.close()
            self.parting_notice = self.journal.take_notice()
        self.journal = self.clock = None
        self.history.clear()

    def _take_up(self, journal: Journal) -> None:
        if journal is not self.journal:
            self.close_game()
        self.journal, self.clock = journal, Clock(journal.game, lambda: time.time())
        self.afterwards(self._greet)

    def _greet(self) -> None:
        if self._listening.on and isinstance(self.page, Board):
            self._listening = self._listening._replace(on=False)
            self.page.show_phones()
        elif isinstance(page := self.page, WaitingPage):
            page.go_on()
        elif self.welcome and isinstance(page, Board):
            self.welcome = False
            page.tell(
                "Your go. A attacks someone; Enter lets the bots answer; x ends it, to see who wins and why."
            )
            page.sitting.private_look()
            self.page.tell(
                "This is a demo against bots. Only you know this secret; each of them has one too."
            )

    def _watch_the_save(self) -> None:
        if self.journal:
            with suppress(SaveError):  # the next command will say so
                self.journal.keep_safe()
            if notice := self.journal.take_notice():
                self._act(partial(self.page.tell, notice))

    def _tell_of_the_save(self) -> None:
        notice = self.parting_notice or (self.journal and self.journal.take_notice())
        if notice and self.pages:
            self.parting_notice = None
            self.page.tell(notice)

    def _follow_game(self) -> None:
        """Keeps the bottom page the one that the game now calls for."""
        if self.journal is None:
            return
        game, bottom = self.journal.game, next(iter(self.pages), None)
        view = View(game, TABLE)
        if self.clock:
            self.clock.follow(start=True)
        wanted = ResultPage if view.over else WaitingPage if view.just_deal else TablePage
        if not (type(bottom) is wanted and isinstance(bottom, Board) and bottom.sitting.game is game):
            self._replace_all(wanted(Sitting(self, game, TABLE)))

    # Phones

    def start_phones(self) -> "PhoneServer":
        from gm_assist.phones.hub import Hub
        from gm_assist.phones.server import PhoneServer

        if self.phones is None:
            hub = Hub(lambda since: self.call_later(self._act, partial(self._after_a_phone, since)))
            self.phones = PhoneServer(hub, self._listening.host, self._listening.port)
        return self.phones

    def stop_phones(self) -> None:
        if self.phones:
            self.phones.stop()
            self.phones.hub.show(self.journal.game if self.journal else None)
            self.phones = None

    def on_unmount(self) -> None:
        self.stop_phones()

    def _after_a_phone(self, since: int | None) -> None:
        if not (self.journal and isinstance(table := self.pages[0], Board)):
            return
        if since is not None:
            self.mark_fresh(since)
            table.sitting.announce(since)

    # Input

    def on_mount(self) -> None:
        self.window = (self.size.width, self.size.height)
        self.catch_signals()
        self.set_interval(1, self._hide_if_idle)
        self.set_interval(1, self._watch_the_save)
        self.set_interval(0.2, self.tick)
        if self.journal:
            self._act(partial(self._take_up, self.journal))
        else:
            self.open_page(HomePage())
            self._act(partial(self.resume, self._damaged) if self._damaged else None)

    async def on_event(self, event: events.Event) -> None:
        """Keys are dealt with here and in order, so each meets the page that the last one left."""
        if isinstance(event, events.Key | events.MouseDown | events.MouseScrollDown | events.MouseScrollUp):
            self._hide_if_idle()
            self.last_input = time.time()
        if isinstance(event, events.Key):
            self._press(
                event.character
                if event.is_printable and event.key != "space" and event.character
                else event.key
            )
        elif isinstance(event, events.Paste):
            self._act(partial(self.page.pasted, event.text) if self.pages and self.page.typing else None)
        else:
            await super().on_event(event)

    def on_pressed(self, click: Pressed) -> None:
        if click.page is self.screen:
            self._press(click.key)

    def on_app_blur(self) -> None:
        self._act(partial(self.hide_secrets, by_itself=True))

    def on_resize(self, event: events.Resize) -> None:
        self.window = (event.size.width, event.size.height)
        self._act(partial(self.hide_secrets, by_itself=True) if self.too_small else None)

    def tick(self) -> None:
        if not (self.clock and (reading := self.clock.read()) and reading.running):
            return
        if self.clock.tick():
            self.bell()
            for delay in (0.4, 0.8):
                self.set_timer(delay, self.bell)
            self._act(partial(self.page.tell, f"{reading.label}: time is up."))
        for page in self.pages:
            if isinstance(page, TablePage):
                page.draw_clock()

    def _hide_if_idle(self) -> None:
        # The wall clock, because a monotonic one may stand still while the laptop sleeps.
        if (page := self.secret_page) and abs(time.time() - self.last_input) > page.idle_seconds:
            self._act(partial(self.hide_secrets, by_itself=True))

    def _press(self, key: str) -> None:
        if key == "ctrl+c" and self.secret_page:
            self._act(partial(self.hide_secrets, by_itself=False))
        elif key == "ctrl+c" and len(self.pages) > 1:
            self._act(self.page.close)
        elif key in ("ctrl+c", "ctrl+q") or (key == "q" and self.too_small):
            self.leave()
        elif self._bots and self._bots.running:
            if self._bots.watching or key != "enter":  # an eager Enter does not stop what it asked for
                self._act(self._bots.stop)
        elif self.pages and not self.too_small:
            self._act(partial(self.page.press, key))

    def _act(self, action: Callable[[], object] | None) -> None:
        """Runs an action and what follows from it, and then draws. A refusal becomes a message."""
        try:
            self._errands[:0] = [action] if action else []
            while self._errands:
                self._errands.pop(0)()
                self._follow_game()
                if self.phones and isinstance(self.page, WaitingPage):
                    self.page.go_on_if_all_are_ready()
        except GmError as error:
            self._errands.clear()
            self._follow_game()
            self.page.tell(str(error), "error")
        self._tell_of_the_save()
        if self.phones:
            self.phones.hub.show(self.journal.game if self.journal else None, self.clock)
        for page in reversed(self.pages):
            try:
                page.redraw()
            except RuleFault as fault:
                page.tell(str(fault), "error")
            if not isinstance(page, Dialog):
                break
