"""Phones at the laptop: who is connected, and each seat's own link behind the curtain."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

import segno
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal

from gm_assist.engine.arguments.questions import Choice, Question
from gm_assist.phones.server import PhoneServer
from gm_assist.scenario.field_store import Seat
from gm_assist.session.phone_tokens import issue_token, revoke_token, token_of
from gm_assist.tui.dialogs.pick import Pick
from gm_assist.tui.flows.game_flow import GameFlow
from gm_assist.tui.page import Dialog, Page, back
from gm_assist.tui.text.paint import Painter, chip
from gm_assist.tui.text.paragraphs import GAP, MUTED, STRONG, Line, line, spaced, styled
from gm_assist.tui.widgets.choice_keys import seat_key
from gm_assist.tui.widgets.header import HeaderBar
from gm_assist.tui.widgets.key_menu import KeyMenu, MenuItem
from gm_assist.tui.widgets.panel import Panel

_HALVES = " ▄▀█"


def reach_of(server: PhoneServer) -> str:
    if server.on_the_network:
        return f"Phones are on: {server.url} can be reached by anyone on this network, and is not encrypted."
    return f"Phones are on, but only this machine can reach {server.url} (no network, or --host says so)."


def code_rows(link: str) -> list[str]:
    """Two modules to a cell. The light ones are the ink, so it also scans on a dark screen with no colour."""
    light = [
        [not dark for dark in row] for row in segno.make(link, error="l", micro=False).matrix_iter(border=2)
    ]
    light.append([True] * len(light[0]))
    return [
        "".join(_HALVES[2 * top + bottom] for top, bottom in zip(upper, lower, strict=True))
        for upper, lower in zip(light[::2], light[1::2], strict=False)
    ]


class PhonesDialog(Dialog):
    """The address, and each person's seat."""

    BINDINGS: ClassVar = [
        Binding("enter", "pass_round", "Pass it round to join", key_display="Enter"),
        Binding("x", "revoke", "Revoke a link"),
        Binding("o", "turn_off", "Turn off"),
        back(),
    ]
    interruptible = False

    def __init__(self, flow: GameFlow, server: PhoneServer) -> None:
        super().__init__("Phones", wide=True)
        self._flow, self._server = flow, server
        self._words, self._seats = Panel(classes="spaced"), KeyMenu(can_focus=False)

    def contents(self) -> ComposeResult:
        yield from (self._words, self._seats)

    def showing(self) -> object:
        return self._flow.game.serial, self._flow.game.phones

    def draw(self) -> None:
        game, view = self._flow.game, self._flow.view
        self._words.show(
            [
                line(reach_of(self._server), STRONG),
                line("That page shows the table's view, for a TV.", MUTED),
                GAP,
                line("A player's number shows their code, behind the curtain."),
            ]
        )
        names, items = Painter(view).column(), []
        for seat in view.people:
            state = (
                "✓ connected" if seat in game.phones else "away" if token_of(game, seat) else "no link yet"
            )
            items.append(
                MenuItem(seat_key(seat, view), chip(names[seat], seat, lit=False) + styled(f" {state}"), seat)
            )
        self._seats.show(items)
        self.refresh_bindings()

    def menus(self) -> Sequence[KeyMenu]:
        return [self._seats]

    def on_key_menu_chosen(self, event: KeyMenu.Chosen) -> None:
        self.host.act(partial(self._join, [event.item.value]))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        seats = {"pass_round": self._apart, "revoke": self._linked}.get(action)
        return bool(seats()) if seats else super().check_action(action, parameters)

    def action_pass_round(self) -> None:
        self._join(self._apart())

    def action_revoke(self) -> None:
        view = self._flow.view
        choices = tuple(Choice(seat, view.name(seat), seat=seat) for seat in self._linked())
        question = Question("Whose link stops working?", "pick", choices)
        self.host.open_page(Pick("Revoke", question, partial(revoke_token, self._flow.game), view))

    def action_turn_off(self) -> None:
        self.action_close()
        self._flow.host.stop_phones()

    def _apart(self) -> list[Seat]:
        return [seat for seat in self._flow.view.people if seat not in self._flow.game.phones]

    def _linked(self) -> list[Seat]:
        return [seat for seat in self._flow.view.people if token_of(self._flow.game, seat)]

    def _join(self, seats: list[Seat]) -> None:
        self._flow.behind_curtain(
            seats,
            over_it=len(seats) == 1,
            instead=lambda seat: JoinScreen(self._flow, Seat(seat), self._server),
        )


class JoinScreen(Page):
    """One seat's link, as a code to scan and as letters to type."""

    BINDINGS: ClassVar = [
        Binding("enter", "close", "Hide", key_display="Enter"),
        Binding("escape", "close", show=False),
        Binding("x", "renew", "Revoke it, and make another"),
    ]
    secret = True
    interruptible = False
    idle_seconds = 120

    def __init__(self, flow: GameFlow, seat: Seat, server: PhoneServer) -> None:
        super().__init__()
        self._flow, self._seat, self._server = flow, seat, server
        self._token = issue_token(flow.game, seat)
        self._header, self._code, self._words = HeaderBar(), Panel(id="code"), Panel(id="joining")

    def body(self) -> ComposeResult:
        yield self._header
        yield Horizontal(self._code, self._words)

    def draw(self) -> None:
        name, rows = self._flow.view.name(self._seat), code_rows(self._server.link(self._token))
        self._header.title, self._header.middle = (
            "Join by phone",
            styled(f"PRIVATE: only {name} may look", STRONG),
        )
        self._code.styles.width = len(rows[0])
        self._code.show(Line(lead=styled(row)) for row in rows)
        groups = "-".join(self._token[at : at + 5] for at in range(0, len(self._token), 5))
        connected = self._seat in self._flow.game.phones
        self._words.show(
            spaced(
                [
                    [line("Scan this with a phone on the laptop's network. Or type it all as one:")],
                    [line(self._server.link(""), STRONG), line(groups, STRONG)],
                    [line(f"Whoever has it can see {name}'s secrets and make {name}'s moves.", MUTED)],
                    [
                        line("✓ A phone is connected.", STRONG)
                        if connected
                        else line("Waiting for the phone…", MUTED)
                    ],
                ]
            )
        )

    def action_renew(self) -> None:
        revoke_token(self._flow.game, self._seat)
        self._token = issue_token(self._flow.game, self._seat)
