"""What the pages of a game share: their panels, their menu and the keys that are always there."""

from collections.abc import Callable, Iterable
from functools import partial
from string import ascii_lowercase
from typing import NamedTuple

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from gm_assist.engine.menus import Entry
from gm_assist.engine.questions import Choice, Question
from gm_assist.engine.sight import REFEREE
from gm_assist.tui.command_bar import CommandBar
from gm_assist.tui.dialogs import Pick
from gm_assist.tui.page import Key, Page, scroll_keys
from gm_assist.tui.panels import log_rows
from gm_assist.tui.reading import ReadingPage, help_rows, rules_rows
from gm_assist.tui.rows import Row, key_row
from gm_assist.tui.sitting import Sitting
from gm_assist.tui.widgets import Panel

_TAKEN = "nlpqruxy"
_MORE = ("vp", "note", "rename", "jump", "finish")


class Offer(NamedTuple):
    """One line of the Now panel."""

    key: str | None
    """The key that it would like."""
    label: str
    run: Callable[[], object]
    closed: str | None = None


def with_keys(offers: Iterable[Offer], own: str = "") -> list[Offer]:
    """Gives each offer its key, or a free letter if that is taken. It may use the reserved keys in `own`."""
    taken, keyed = set(_TAKEN) - set(own), list[Offer]()
    for offer in offers:
        letters = (letter for letter in offer.label.lower() + ascii_lowercase if letter in ascii_lowercase)
        key = next((key for key in (offer.key, *letters) if key and key not in taken), f"offer {len(keyed)}")
        taken.add(key)
        keyed.append(offer._replace(key=key))
    return keyed


class Board(Page):
    def __init__(self, sitting: Sitting) -> None:
        super().__init__()
        self.sitting = sitting
        self.now, self.recent = Panel("Now", id="now"), Panel("Log", id="log", tail=True)
        self.players, self.remember = Panel("Players", id="players"), Panel("Remember", id="remember")

    def body(self) -> ComposeResult:
        yield Horizontal(
            Vertical(self.now, self.recent, id="left"), Vertical(self.players, self.remember, id="right")
        )

    def offers(self) -> list[Offer]:
        raise NotImplementedError

    def bar(self) -> list[Key]:
        raise NotImplementedError

    def keys(self) -> list[Key]:
        offered = [Key(offer.key or "", None, offer.run) for offer in self.offers()]
        return [*offered, *self.bar(), *scroll_keys(self.now)]

    def offer_rows(self) -> list[Row]:
        return [
            key_row(offer.key or "", offer.label, offer.closed, role="strong" if offer.key == "enter" else "")
            for offer in self.offers()
        ]

    def offer_of(self, entry: Entry) -> Offer:
        return Offer(entry.action.key, entry.action.label, partial(self.sitting.choose, entry), entry.closed)

    def undo_keys(self) -> list[Key]:
        game = self.sitting.game
        return [
            Key("u", "Undo" if game.done else None, self.sitting.undo),
            Key("U", "Redo" if game.undone else None, self.sitting.redo),
        ]

    def table_keys(self) -> list[Key]:
        sitting = self.sitting
        referee = partial(sitting.behind_curtain, [REFEREE])
        return [
            *self.undo_keys(),
            Key("p", "Look", sitting.private_look),
            *(
                [Key("R", "Referee" if sitting.view.refereed else None, referee)]
                * (sitting.viewer != REFEREE)
            ),
            Key("r", "Rules", self.show_rules),
            Key("l", "Log", self.show_log),
            Key("x", "More", self.show_more),
            Key(":", "Command", lambda: self.gm.open_page(CommandBar(sitting, self.gm.history))),
            Key("?", "Help", self.show_help),
        ]

    def show_rules(self) -> None:
        view = self.sitting.view
        self.gm.open_page(ReadingPage(f"{view.book.scenario.title} · Rules", rules_rows(view.book, view)))

    def show_help(self) -> None:
        self.gm.open_page(ReadingPage("Help", help_rows(self.sitting.game.book)))

    def show_log(self) -> None:
        view = self.sitting.view
        self.gm.open_page(
            ReadingPage(f"{view.book.scenario.title} · Log", log_rows(view.log(None)), from_the_end=True)
        )

    def show_more(self) -> None:
        sitting = self.sitting
        entries = [sitting.menu.entry(sitting.game.book.actions[name]) for name in _MORE]
        choices = [
            Choice(
                partial(sitting.choose, entry), entry.action.label, None if entry.forceable else entry.closed
            )
            for entry in entries
        ]
        choices.append(Choice(self.gm.go_home, "Home screen (this game stays saved)"))
        self.gm.open_page(Pick("More", Question("What else?", "pick", tuple(choices)), lambda run: run()))
