"""What the screens of an open game share: a menu of what can be done now, and the ways to other screens.

Those are imported when they are wanted, to start sooner.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import ClassVar

from textual.binding import Binding
from textual.containers import Vertical

from gm_assist.engine.arguments.questions import Choice, Question
from gm_assist.engine.model.viewers import REFEREE, TABLE, seat_of
from gm_assist.engine.rules.action import Action
from gm_assist.engine.views.log import LogEntry
from gm_assist.engine.views.view import View
from gm_assist.errors import Illegal
from gm_assist.mechanics.battlefield.view import MapView
from gm_assist.mechanics.miniatures.view import TabletopView
from gm_assist.mechanics.variants import VariantsKey, VariantsView
from gm_assist.session.drafts import place_of_private_note
from gm_assist.session.just_deal import log_without_skipped_phases
from gm_assist.session.privacy import has_pin
from gm_assist.tui.dialogs.pick import Pick
from gm_assist.tui.dialogs.pins import NewPin
from gm_assist.tui.flows.game_flow import GameFlow
from gm_assist.tui.flows.offers import Offer
from gm_assist.tui.page import NamedCommand, Page
from gm_assist.tui.screens.reading import ReadingScreen
from gm_assist.tui.text.help import help_lines
from gm_assist.tui.text.notes import log_lines
from gm_assist.tui.text.paint import Painter
from gm_assist.tui.text.paragraphs import Line
from gm_assist.tui.text.rules import rules_lines
from gm_assist.tui.text.variants import cards_in_play
from gm_assist.tui.widgets.choice_keys import KEYS
from gm_assist.tui.widgets.header import HeaderBar
from gm_assist.tui.widgets.key_menu import KeyMenu, MenuItem
from gm_assist.tui.widgets.map_panel import MapPanel
from gm_assist.tui.widgets.panel import Panel

_SEATS = {"J": "join", "L": "leave", "S": "seats", "G": "concede"}
_MENDING = {"F": "correct", "N": "memo", "K": "clear-pin"}


class GameScreen(Page):
    """One viewer's screen."""

    BINDINGS: ClassVar = [
        Binding("c", "interrupt", show=False, priority=True),
        Binding("r", "rules", "Rules"),
        Binding("slash", "search", "Search the rules", show=False, tooltip="With the cards and rulings"),
        Binding("h", "hint", "Hint", show=False, tooltip="What a tactician would do in your seat"),
        Binding("l", "log", "Log", show=False),
        Binding("tab", "next_seat", "Next seat", key_display="Tab"),
        Binding("question_mark", "help", "Help"),
    ]
    AUTO_FOCUS = "#moves"

    def __init__(self, flow: GameFlow) -> None:
        super().__init__()
        self.flow = flow
        self.header, self.moves = HeaderBar(), KeyMenu(id="moves")
        self.now, self.prompt = Vertical(id="now"), Panel(id="prompt")
        self.recent = Panel(id="log", tail=True)
        self.offers: list[Offer] = []

    def showing(self) -> object:
        game = self.flow.game
        return (
            game,
            game.serial,
            game.phones,
            self.flow.host.fresh_after,
            self.flow.host.phones,
            self.note_draft(),
        )

    def note_draft(self) -> str:
        """The private note that this viewer has begun and not sent, if there is one."""
        unsent = self.flow.drafts.unsent(place_of_private_note(self.flow.game)) if self.secret else []
        return unsent[-1].text if unsent else ""

    def menus(self) -> Sequence[KeyMenu]:
        return [self.moves]

    def show_offers(self, view: View, offers: Sequence[Offer]) -> None:
        paint, self.offers = Painter(view), list(offers)
        items = [MenuItem(one.key, paint(one.label), one.run, one.closed, one.aside) for one in offers]
        self.moves.show(items, next((place for place, one in enumerate(offers) if one.key == "enter"), None))
        self.refresh_bindings()

    def log_entries(self, most: int | None) -> list[LogEntry]:
        view = self.flow.view
        return (
            log_without_skipped_phases(self.flow.game, view)[-(most or 0) :]
            if view.just_deal
            else view.log.recent(most)
        )

    def card_offers(self, key: str) -> list[Offer]:
        view, deck = self.flow.view, VariantsKey.of(self.flow.game.book.scenario).variants
        if deck is None or not any(map(VariantsView(view).variants_of, view.seats)):
            return []
        return [
            Offer(
                key, f"Read the {deck.name} cards", lambda: self._read("Cards", cards_in_play(self.flow.view))
            )
        ]

    def offer_more(self, *choices: Choice) -> None:
        """These, and then what a club night may need: changes of seats, and ways to mend a mistake."""
        game, view = self.flow.game, self.flow.view
        useless = {
            "join": view.book.scenario.players.max == 2,
            "concede": view.just_deal,
            "clear-pin": not (has_pin(game, REFEREE) or any(has_pin(game, seat) for seat in view.seats)),
        }
        for key, name in (({} if view.over else _SEATS) | _MENDING).items():
            if not useless.get(name):
                action = view.book.builtin(name)
                choices += (Choice(partial(self.take_by_name, action), action.label, key=key),)
        self.host.open_page(Pick("More", Question("What else?", "pick", choices), lambda run: run()))

    def named_commands(self) -> list[NamedCommand]:
        view = self.flow.view
        found = {one.label: NamedCommand(one.label, one.run) for one in self.offers}
        for action in view.book.actions.values():
            usable = view.in_use(action) and not TabletopView(view).governs(action)
            if usable and action.label not in found and (action.is_correction or not view.over):
                found[action.label] = NamedCommand(
                    action.label, partial(self.take_by_name, action), view.book.word_for(action)
                )
        host = self.flow.host
        elsewhere = [
            NamedCommand("Theme: dark or light", host.switch_theme),
            NamedCommand("Home screen", host.go_home),
        ]
        return [*(found | {one.name: one for one in elsewhere}).values(), *super().named_commands()]

    def take_by_name(self, action: Action) -> None:
        self.flow.take_by_name(action)

    def on_key_menu_chosen(self, event: KeyMenu.Chosen) -> None:
        self.host.act(event.item.value)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "hint":
            settings = self.flow.game.settings
            return bool(settings.bots or settings.alone) and not self.flow.view.over
        if action == "next_seat":
            game = self.flow.game
            return (
                game.settings.alone and game.book.field_rules.has_secrets and len(self.flow.view.people) > 1
            )
        return super().check_action(action, parameters)

    def action_hint(self) -> None:
        """It can tell of a secret, so among several people it is given only in a private look."""
        view = self.flow.view
        on_view = view.alone or not view.book.field_rules.has_secrets
        seats = [view.active] if view.active in view.people else view.people
        if (seat := seat_of(view.viewer) or (seats[0] if on_view and seats else None)) is None:
            raise Illegal("A hint can tell of a secret, so ask for it in your private look (p).")
        self.tell(self.flow.host.hint_for(seat))

    def action_next_seat(self) -> None:
        self.flow.switch_seat()

    def action_rules(self) -> None:
        self._read("Rules", rules_lines(self.flow.game.book, self.flow.view))

    def action_search(self) -> None:
        from gm_assist.tui.screens.search import SearchScreen

        self.host.open_page(SearchScreen(self.flow.game))

    def action_help(self) -> None:
        self._read("Help", help_lines(self.flow.view))

    def action_log(self) -> None:
        self._read("Log", log_lines(self.log_entries(None), Painter(self.flow.view)), from_the_end=True)

    def action_pin(self) -> None:
        self.host.open_page(NewPin(self.flow.game, self.flow.viewer))

    def action_phones(self) -> None:
        from gm_assist.tui.screens.phones import PhonesDialog

        self.host.open_page(PhonesDialog(self.flow, self.flow.host.start_phones()))

    def _read(self, what: str, lines: Sequence[Line], *, from_the_end: bool = False) -> None:
        title = f"{self.flow.game.book.scenario.title} · {what}"
        self.host.open_page(ReadingScreen(title, lines, from_the_end=from_the_end))


class FullGameScreen(GameScreen):
    """With all of the table's keys: during a full game, and at its end."""

    BINDINGS: ClassVar = [
        Binding("u", "undo", "Undo"),
        Binding("U", "redo", "Redo", show=False),
        Binding("p", "look", "Look", tooltip="A private look at one player's secrets"),
        Binding("R", "referee", "Referee", tooltip="Shows every secret"),
        Binding("v", "ledger", "Ledger"),
        Binding("v", "empty_ledger", show=False),
        Binding("M", "map", "Map"),
        Binding("H", "history", "Step through the game on the map", show=False),
        Binding("B", "seats", "Seats", show=False, tooltip="Give one to a bot, or take one over"),
        Binding("J", "phones", "Phones", show=False),
        Binding("x", "more", "More"),
        Binding("colon", "command", "Command"),
        Binding("q", "app.leave", "Quit"),
    ]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        view = self.flow.view
        match action:
            case "look":
                return self._has_anything_private()
            case "referee":
                return (
                    view.viewer == TABLE and view.refereed and self._has_anything_private() and not view.over
                )
            case "ledger" | "empty_ledger":
                return view.scores.has_vp() == (action == "ledger")
            case "map" | "history":
                return MapView(view).has_map()
        return super().check_action(action, parameters)

    def _has_anything_private(self) -> bool:
        return self.flow.game.book.field_rules.has_secrets or self.flow.view.log.has_memos()

    def on_map_panel_clicked(self, event: MapPanel.Clicked) -> None:
        self.host.act(partial(self.map_clicked, event))

    def map_clicked(self, event: MapPanel.Clicked) -> None:
        self.action_map()

    def action_history(self) -> None:
        from gm_assist.tui.screens.steps import StepsScreen

        self.host.open_page(StepsScreen(self.flow.game))

    def action_undo(self) -> None:
        self.flow.undo()

    def action_redo(self) -> None:
        self.flow.redo()

    def action_look(self) -> None:
        self.flow.private_look()

    def action_referee(self) -> None:
        self.flow.behind_curtain([REFEREE])

    def action_ledger(self) -> None:
        from gm_assist.tui.screens.ledger import LedgerScreen

        self.host.open_page(LedgerScreen(self.flow))

    action_empty_ledger = action_ledger
    """A game without VP does not offer one, but its key still works."""

    def action_map(self) -> None:
        from gm_assist.tui.screens.map import MapScreen

        if plan := MapView(view := self.flow.view).battlefield():
            self.host.open_page(MapScreen(view, plan))

    def action_seats(self) -> None:
        from gm_assist.tui.flows.seats import show_seats

        show_seats(self.flow.host, self.flow.game)

    def action_command(self) -> None:
        from gm_assist.tui.screens.command_bar import CommandBar

        self.host.open_page(CommandBar(self.flow))

    def action_more(self) -> None:
        flow = self.flow
        ways: list[tuple[Callable[[], object], str, str | None]] = [
            (partial(flow.choose, one), one.action.label, None if one.forceable else one.closed)
            for one in flow.menu.entries("more")
        ]
        ways += [
            (
                self.action_ledger,
                "The ledger: give, take or correct VP" if flow.view.scores.has_vp() else "",
                None,
            ),
            (self.action_seats, "Seats: give one to a bot, or take one over", None),
            (self.action_phones, "Phones: each player's secrets on their own", None),
            (flow.host.switch_theme, "Dark or light", None),
            (flow.host.go_home, "Home screen (this game stays saved)", None),
        ]
        keys = flow.host.key_memory(flow.viewer).keys_for(
            "more", [label or "ledger" for _, label, _ in ways], KEYS
        )
        choices = tuple(
            Choice(run, label, closed, key=key)
            for key, (run, label, closed) in zip(keys, ways, strict=True)
            if label
        )
        self.offer_more(*choices)
