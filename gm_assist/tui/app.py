"""The app: the open game, its bots, its clock and its phones, and which screen it calls for.

Screens that a resumed game does not open on are imported when they are wanted, to start sooner.
"""

import gc
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from textual import events

from gm_assist.catalog.catalog import Library
from gm_assist.engine.model.viewers import TABLE, Viewer, seat_of
from gm_assist.engine.run.game import Game
from gm_assist.engine.views.view import View
from gm_assist.errors import DamagedSave, Illegal, SaveError
from gm_assist.journal.journal import Journal, recover
from gm_assist.journal.saves import open_saved, save_new
from gm_assist.mechanics.miniatures.view import TabletopView
from gm_assist.mechanics.playtest_model.model import PlaytestModel
from gm_assist.scenario.field_store import Seat
from gm_assist.session.clock import Clock
from gm_assist.session.just_deal import begin_just_deal, can_be_dealt
from gm_assist.session.privacy import carry_tokens_over
from gm_assist.session.seats import kept_commands
from gm_assist.tui.dialogs.confirm import Confirm
from gm_assist.tui.flows.game_flow import GameFlow
from gm_assist.tui.page import Page
from gm_assist.tui.page_stack import PagedApp
from gm_assist.tui.screens.game_screen import GameScreen
from gm_assist.tui.screens.just_deal import JustDealScreen
from gm_assist.tui.screens.result import ResultScreen
from gm_assist.tui.screens.table import RefereeScreen, TableScreen
from gm_assist.tui.widgets.choice_keys import KeyMemory

if TYPE_CHECKING:
    from gm_assist.phones.server import Interface, PhoneServer
    from gm_assist.tui.flows.bots import BotRunner


class Listening(NamedTuple):
    """Where to listen for phones, and whether from the start."""

    on: bool = False
    host: str | None = None
    port: int | None = None
    interfaces: "Callable[[], Iterable[Interface]] | None" = None
    """In place of the system's own list."""


class GmApp(PagedApp):
    """It opens on the journal's game if it is given one, and otherwise on the home screen."""

    CSS_PATH: ClassVar = ["styles/common.tcss", "styles/game.tcss", "styles/screens.tcss"]
    TITLE = "gm-assist"

    def __init__(
        self,
        library: Library,
        journal: Journal | None = None,
        damaged: Path | None = None,
        listening: Listening | None = None,
    ) -> None:
        super().__init__()
        self.library, self.journal, self._damaged = library, journal, damaged
        self.listening = listening or Listening()
        self.welcome = False
        """The game is a demo, and opens on the newcomer's own secret."""
        self.asks_the_way = False
        """The game has just been started, so whoever plays it alone is asked how."""
        self.phones: PhoneServer | None = None
        self.clock: Clock | None = None
        self.history: list[str] = []
        """Lines typed in the command bar. None of them holds a secret."""
        self.fresh_after = 0
        """Log lines after this serial number came from the last command."""
        self.parting_notice: str | None = None
        """What closing a save had to put right, until the user has been told."""
        self._bots: BotRunner | None = None
        self._key_memories = defaultdict[Viewer, KeyMemory](KeyMemory)

    @property
    def mode(self) -> str:
        if page := self.secret_page:
            return "REFEREE" if isinstance(page, RefereeScreen) else "PRIVATE"
        return "TABLE all may look" if self.journal else ""

    def bots(self) -> "BotRunner | None":
        """There is one for a game that has bots or is played alone, if its scenario has a model."""
        game = self.journal.game if self.journal else None
        if not (game and game.book.registry.find(PlaytestModel)):
            return None
        if not (game.settings.bots or game.settings.alone or TabletopView(View(game, TABLE)).mode()):
            return None
        if self._bots is None or self._bots.game is not game:
            from gm_assist.tui.flows.bots import BotRunner  # the bots are slow to import

            self._bots = BotRunner(self, game)
        return self._bots

    def let_the_bots_follow(self) -> None:
        """At a modelled table they need no key, unless someone is busy on another page."""
        if len(self.pages) == 1 and (bots := self.bots()):
            bots.go_on()

    def hint_for(self, seat: Seat) -> str:
        if (bots := self.bots()) is None:
            raise Illegal("Hints are for a game with bots, or one that is played alone.")
        words = bots.live.hint(seat)
        bots.learning.follow()
        return words

    def key_memory(self, viewer: Viewer) -> KeyMemory:
        return self._key_memories[viewer]

    def show_secrets(self, viewer: Viewer) -> None:
        """Only the curtain calls this."""
        from gm_assist.tui.screens.private import PrivateScreen

        assert self.journal is not None
        flow, seat = GameFlow(self, self.journal.game, viewer), seat_of(viewer)
        self.open_page(PrivateScreen(flow, seat) if seat else RefereeScreen(flow, self.bots))

    def interruption(self, page: Page) -> Callable[[], object] | None:
        """What can be done in the middle of anything, as the viewer whose screen this page is over."""
        under = self.pages[: self.pages.index(page) + 1] if page in self.pages else []
        screen = next((one for one in reversed(under) if isinstance(one, GameScreen)), None)
        if screen is None or not all(one.interruptible for one in under[under.index(screen) :]):
            return None
        return next(
            (partial(screen.flow.interrupt, action) for action in screen.flow.menu.interrupts()), None
        )

    # Games

    def start_game(self, game: Game, *, just_deal: bool) -> None:
        journal = save_new(game)
        if self.phones and self.journal:
            carry_tokens_over(self.journal.game, game)
        self._take_up(journal)
        self.asks_the_way = True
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
        from gm_assist.tui.screens.new_game import NewGameScreen, Prefill

        view = View(game, TABLE)
        book = self.library.books.get(view.book.scenario.id, view.book)
        options = {
            name: word
            for name, word in view.options().items()
            if name in book.options and (word in book.options[name].choices or not book.options[name].choices)
        }
        kept = kept_commands(game.book, game.done) if book.document == game.book.document else []
        staying = [seat for seat in view.seats if view.gone(seat) != "left"]
        bots = {Seat(number): view.bots[seat] for number, seat in enumerate(staying, 1) if seat in view.bots}
        prefill = Prefill([view.name(seat) for seat in staying], options, bots, view.alone, kept)
        self.open_page(NewGameScreen(self, book, prefill, just_deal=view.just_deal and can_be_dealt(book)))

    def go_home(self) -> None:
        from gm_assist.tui.screens.home import HomeScreen

        self.close_game()
        self.replace_all(HomeScreen(self))

    def close_game(self) -> None:
        if self._bots:
            self._bots.stop()
            self._bots.learning.stop()
        if self.clock:
            self.clock.stop()
        if self.journal:
            self.journal.close()
            self.parting_notice = self.journal.take_notice()
        self.journal = self.clock = None
        self.history.clear()
        self._key_memories.clear()

    def follow(self) -> None:
        """Keeps the bottom page the one that the game now calls for."""
        if self.journal is None:
            return
        game, bottom = self.journal.game, next(iter(self.pages), None)
        flow = GameFlow(self, game, TABLE)
        if self.clock:
            self.clock.follow(start=True)
        view = flow.view
        wanted = ResultScreen if view.over else JustDealScreen if view.just_deal else TableScreen
        if not (type(bottom) is wanted and isinstance(bottom, GameScreen) and bottom.flow.game is game):
            self.replace_all(
                ResultScreen(flow)
                if view.over
                else JustDealScreen(flow)
                if view.just_deal
                else TableScreen(flow, self.bots)
            )
        elif self.phones and isinstance(self.page, JustDealScreen):
            self.page.deal.go_on_if_all_are_ready()

    def publish(self) -> None:
        notice = self.parting_notice or (self.journal and self.journal.take_notice())
        if notice and self.pages:
            self.parting_notice = None
            self.page.tell(notice)
        if self.phones:
            self.phones.hub.show(self.journal.game if self.journal else None, self.clock)

    def _take_up(self, journal: Journal) -> None:
        if journal is not self.journal:
            self.close_game()
        self.journal, self.clock = journal, Clock(journal.game, lambda: time.time())
        self.fresh_after = journal.game.serial
        self.afterwards(self._greet)

    def _greet(self) -> None:
        page, is_new, self.asks_the_way = self.page, self.asks_the_way, False
        if self.listening.on and isinstance(page, GameScreen):
            self.listening = self.listening._replace(on=False)
            if isinstance(page, JustDealScreen) and page.flow.game.done:
                self._resume_the_deal_with_phones(page)
            else:
                page.action_phones()
        elif isinstance(page, JustDealScreen):
            page.deal.go_on()
        elif is_new and isinstance(page, TableScreen) and self.bots():
            from gm_assist.tui.flows.ways_to_play import ask_the_way

            self.afterwards(partial(ask_the_way, page.flow))  # a rematch may yet bring its table back
        elif self.welcome and isinstance(page, GameScreen):
            self.welcome = False
            how = "Pick an order, or walk" if TabletopView(page.flow.view).mode() else "A attempts something"
            page.tell(f"Your go. {how}. p shows your secret again; x ends the game, to see who wins and why.")
            page.flow.private_look()
            self.page.tell(
                "This is a demo against bots. Only you know this secret; each of them has one too."
            )

    def _watch_the_save(self) -> None:
        if self.journal:
            with suppress(SaveError):  # the next command will say so
                self.journal.keep_safe()
            if notice := self.journal.take_notice():
                self.act(partial(self.page.tell, notice))

    # Phones

    def start_phones(self) -> "PhoneServer":
        from gm_assist.phones.hub import Hub
        from gm_assist.phones.server import PhoneServer, own_interfaces

        if self.phones is None:
            hub = Hub(lambda since: self.call_later(self.act, partial(self._after_a_phone, since)))
            _, host, port, interfaces = self.listening
            self.phones = PhoneServer(hub, host, port, interfaces or own_interfaces)
        return self.phones

    def _resume_the_deal_with_phones(self, page: JustDealScreen) -> None:
        """The list of seats comes first only if nobody has joined yet."""
        from gm_assist.tui.screens.phones import PhonesDialog

        server = self.start_phones()
        if any(page.flow.game.settings.tokens.values()):
            page.deal.go_on_with_the_phones()
            self.afterwards(lambda: self.page.tell(f"Phones are on at {server.url}"))
        else:
            self.open_page(PhonesDialog(page.flow, server, page.deal.go_on_with_the_phones))

    def stop_phones(self) -> None:
        if self.phones:
            self.phones.stop()
            self.phones.hub.show(self.journal.game if self.journal else None)
            self.phones = None

    def on_unmount(self) -> None:
        if self._bots:
            self._bots.learning.stop()
        self.stop_phones()

    def _after_a_phone(self, since: int | None) -> None:
        if self.journal and since is not None and isinstance(table := self.pages[0], GameScreen):
            self.fresh_after = since
            table.flow.announce(since)

    # Input and time

    def on_mount(self) -> None:
        self.set_interval(1, self._watch_the_save)
        self.set_interval(0.2, self.tick)
        if self.journal:
            self.act(partial(self._take_up, self.journal))
        else:
            self.go_home()
            self.act(partial(self.resume, self._damaged) if self._damaged else None)

    def on_ready(self) -> None:
        gc.enable()

    def accepts(self, event: events.Event) -> bool:
        """While the bots are playing, a key only stops them."""
        if not super().accepts(event):
            return False
        bots = self._bots
        if not (bots and bots.running and isinstance(event, events.Key)) or event.key in ("ctrl+c", "ctrl+q"):
            return True
        if bots.watching or event.key != "enter":  # an eager Enter does not stop what it asked for
            self.act(bots.stop)
        return False

    def tick(self) -> None:
        if not (self.clock and (reading := self.clock.read()) and reading.running):
            return
        if self.clock.tick():
            self.bell()
            for delay in (0.4, 0.8):
                self.set_timer(delay, self.bell)
            self.act(partial(self.page.tell, f"{reading.label}: time is up."))
        for page in self.pages:
            if isinstance(page, TableScreen):
                page.draw_clock()
