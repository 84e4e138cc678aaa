"""What the pages of a game share: their panels, their menu and the keys that are always there."""

from collections.abc import Sequence
from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from gm_assist.engine.arguments.questions import Choice, Question
from gm_assist.engine.model.viewers import REFEREE
from gm_assist.engine.views.log import LOG_LINES, LogEntry
from gm_assist.engine.views.menus import MenuEntry
from gm_assist.mechanics.battlefield.features import Battlefield
from gm_assist.mechanics.battlefield.view import MapView
from gm_assist.mechanics.variants.schema import VariantsKey
from gm_assist.mechanics.variants.view import VariantsView
from gm_assist.session.just_deal import log_without_skipped_phases
from gm_assist.tui.command_bar import CommandBar
from gm_assist.tui.dialogs import Pick
from gm_assist.tui.ledger import LedgerPage
from gm_assist.tui.map_page import MapPage
from gm_assist.tui.offers import Offer
from gm_assist.tui.page import Key, Page, scroll_keys
from gm_assist.tui.panels import log_rows, player_rows, title_of, waiting_note
from gm_assist.tui.reading import ReadingPage, help_rows, rules_rows
from gm_assist.tui.rows import Row, key_row
from gm_assist.tui.sitting import Sitting
from gm_assist.tui.themes import switch_theme
from gm_assist.tui.variant_cards import cards_in_play
from gm_assist.tui.widgets import Panel


class Board(Page):
    def __init__(self, sitting: Sitting) -> None:
        super().__init__()
        self.sitting = sitting
        self.now, self.recent = Panel("Now", id="now"), Panel("Log", id="log", tail=True)
        self.players, self.remember = Panel("Players", id="players"), Panel("Remember", id="remember")

    def body(self) -> ComposeResult:
        yield Horizontal(Vertical(self.now, self.recent, id="left"), Vertical(*self.side(), id="right"))

    def side(self) -> list[Panel]:
        return [self.players]

    @property
    def side_width(self) -> int:
        return self.gm.window[0] * 9 // 20 - 4

    def draw_players_and_log(self) -> None:
        view = self.sitting.view
        self.players.retitle("Players", waiting_note(view))
        self.players.show(player_rows(view, self.side_width))
        self.recent.show(log_rows(self._log(LOG_LINES), self.sitting.fresh_after))

    def _log(self, most: int | None) -> list[LogEntry]:
        view = self.sitting.view
        return (
            log_without_skipped_phases(self.sitting.game, view) if view.just_deal else view.log.recent(most)
        )

    def offers(self) -> list[Offer]:
        raise NotImplementedError

    def bar(self) -> list[Key]:
        raise NotImplementedError

    def keys(self) -> list[Key]:
        offered = [Key(offer.key or "", None, offer.run) for offer in self.offers()]
        return [*offered, *self.bar(), *scroll_keys(self.now, *self.side())]

    def offer_rows(self, offers: Sequence[Offer] | None = None) -> list[Row]:
        return [
            key_row(offer.key or "", offer.label, offer.closed, role="strong" if offer.key == "enter" else "")
            for offer in (self.offers() if offers is None else offers)
        ]

    def offer_of(self, entry: MenuEntry) -> Offer:
        return Offer(
            entry.action.presentation.key,
            entry.action.label,
            partial(self.sitting.choose, entry),
            entry.closed,
        )

    def undo_keys(self) -> list[Key]:
        game = self.sitting.game
        return [
            Key("u", "Undo" if game.done else None, self.sitting.undo),
            Key("U", "Redo" if game.undone else None, self.sitting.redo),
        ]

    def table_keys(self) -> list[Key]:
        sitting, book = self.sitting, self.sitting.game.book
        referee = partial(sitting.behind_curtain, [REFEREE])
        return [
            *self.undo_keys(),
            Key("p", "Look" if book.catalog.has_secrets else None, sitting.private_look),
            *self.seat_keys(),
            Key("B", None, self.show_seats),
            Key("J", "Phones" if self.gm.phones else None, self.show_phones),
            *[Key("M", "Map", self.show_map)] * bool(book.registry.find(Battlefield)),
            *[Key("R", None, referee)] * (sitting.viewer != REFEREE),
            Key("v", "Ledger" if sitting.view.scores.has_vp() else None, self.show_ledger),
            Key("r", "Rules", self.show_rules),
            Key("l", "Log", self.show_log),
            Key("x", "More", self.show_more),
            Key(":", "Command", lambda: self.gm.open_page(CommandBar(sitting, self.gm.history))),
            Key("?", "Help", self.show_help),
        ]

    def seat_keys(self) -> list[Key]:
        game = self.sitting.game
        several = (
            game.settings.alone
            and game.book.catalog.has_secrets
            and game.opening.players - len(game.settings.bots) > 1
        )
        return [Key("tab", "Next seat", self.sitting.switch_seat)] * several

    def show_phones(self) -> None:
        from gm_assist.tui.phones import PhonesPage

        self.gm.open_page(PhonesPage(self.sitting, self.gm.start_phones()))

    def show_seats(self) -> None:
        from gm_assist.tui.bots import show_seats

        show_seats(self.gm, self.sitting.game)

    def show_rules(self) -> None:
        view = self.sitting.view
        self.gm.open_page(ReadingPage(f"{view.book.scenario.title} · Rules", rules_rows(view.book, view)))

    def show_map(self) -> None:
        view = self.sitting.view
        if plan := MapView(view).battlefield():
            self.gm.open_page(MapPage(f"{view.book.scenario.title} · Map", plan))

    def show_cards(self) -> None:
        view = self.sitting.view
        self.gm.open_page(ReadingPage(title_of(view), cards_in_play(view)))

    def card_offers(self) -> list[Offer]:
        view, deck = self.sitting.view, VariantsKey.of(self.sitting.game.book.scenario).variants
        held = deck and any(map(VariantsView(view).variants_of, view.seats))
        return [Offer("s", f"Read the {deck.name} cards", self.show_cards)] if deck and held else []

    def show_ledger(self) -> None:
        self.gm.open_page(LedgerPage(self.sitting))

    def show_help(self) -> None:
        self.gm.open_page(ReadingPage("Help", help_rows(self.sitting.view)))

    def show_log(self) -> None:
        view = self.sitting.view
        self.gm.open_page(
            ReadingPage(f"{view.book.scenario.title} · Log", log_rows(self._log(None)), from_the_end=True)
        )

    def show_more(self) -> None:
        sitting = self.sitting
        entries = sitting.menu.entries("more")
        choices = [
            Choice(
                partial(sitting.choose, entry), entry.action.label, None if entry.forceable else entry.closed
            )
            for entry in entries
        ]
        choices.append(Choice(self.show_ledger, "The ledger: give, take or correct VP"))
        choices.append(Choice(self.show_seats, "Seats: give one to a bot, or take one over"))
        choices.append(Choice(self.show_phones, "Phones: each player's secrets on their own"))
        choices.append(Choice(partial(switch_theme, self.gm), "Dark or light"))
        choices.append(Choice(self.gm.go_home, "Home screen (this game stays saved)"))
        self.gm.open_page(Pick("More", Question("What else?", "pick", tuple(choices)), lambda run: run()))
