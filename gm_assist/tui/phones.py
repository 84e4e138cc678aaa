"""Phones at the laptop: who is connected, and each seat's own link behind the curtain."""

from functools import partial
from typing import TYPE_CHECKING

import segno
from textual.app import ComposeResult
from textual.containers import Horizontal

from gm_assist.engine.arguments.questions import Choice, Question
from gm_assist.phones.server import PhoneServer
from gm_assist.scenario.field_store import Seat
from gm_assist.session.phone_tokens import issue_token, revoke_token, token_of
from gm_assist.tui.asking import seat_key
from gm_assist.tui.dialogs import Pick
from gm_assist.tui.page import Dialog, Key, Page
from gm_assist.tui.panels import name_column
from gm_assist.tui.rows import GAP, Row, key_row, line, paragraphs
from gm_assist.tui.widgets import Panel, Rows

if TYPE_CHECKING:
    from gm_assist.tui.sitting import Sitting

_HALVES = " ▄▀█"


def reach_of(server: PhoneServer) -> str:
    if server.on_the_network:
        return f"Phones are on: {server.url} can be reached by anyone on this network, and is not encrypted."
    return f"Phones are on, but only this machine can reach {server.url} (no network, or --host says so)."


def code_rows(link: str) -> list[Row]:
    """Two modules to a cell. The light ones are the ink, so it also scans on a dark screen with no colour."""
    light = [
        [not dark for dark in row] for row in segno.make(link, error="l", micro=False).matrix_iter(border=2)
    ]
    light.append([True] * len(light[0]))
    return [
        Row(
            lead=(("".join(_HALVES[2 * top + bottom] for top, bottom in zip(upper, lower, strict=True)), ""),)
        )
        for upper, lower in zip(light[::2], light[1::2], strict=False)
    ]


class PhonesPage(Dialog):
    interruptible = False

    def __init__(self, sitting: "Sitting", server: PhoneServer) -> None:
        super().__init__("Phones")
        self.box.add_class("wide")
        self._sitting, self._server = sitting, server

    def rows(self) -> list[Row]:
        game, names = self._sitting.game, name_column(self._sitting.view)
        seats = [
            key_row(seat_key(seat), f"{names[seat]}  {state}", role="good" if seat in game.phones else "")
            for seat in self._people()
            for state in [
                "✓ connected" if seat in game.phones else "away" if token_of(game, seat) else "no link yet"
            ]
        ]
        words = [
            line(reach_of(self._server), "strong"),
            line("That page shows the table's view, for a TV.", "muted"),
        ]
        return paragraphs([words, [line("A player's number shows their code, behind the curtain."), *seats]])

    def keys(self) -> list[Key]:
        game = self._sitting.game
        apart = [seat for seat in self._people() if seat not in game.phones]
        linked = [seat for seat in self._people() if token_of(game, seat)]
        return [
            *(Key(seat_key(seat), None, partial(self._join, [seat])) for seat in self._people()),
            *[Key("enter", "Pass it round to join", partial(self._join, apart))] * bool(apart),
            *[Key("x", "Revoke a link", partial(self._pick_to_revoke, linked))] * bool(linked),
            Key("o", "Turn off", self._turn_off),
            Key("escape", "Back", self.close),
        ]

    def _people(self) -> list[Seat]:
        view = self._sitting.view
        return view.people

    def _join(self, seats: list[Seat]) -> None:
        self._sitting.behind_curtain(
            seats,
            over_it=len(seats) == 1,
            instead=lambda seat: JoinPage(self._sitting, Seat(seat), self._server),
        )

    def _pick_to_revoke(self, seats: list[Seat]) -> None:
        view = self._sitting.view
        question = Question(
            "Whose link stops working?", "pick", tuple(Choice(s, view.name(s), seat=s) for s in seats)
        )
        self.gm.open_page(Pick("Revoke", question, partial(revoke_token, self._sitting.game)))

    def _turn_off(self) -> None:
        self.close()
        self.gm.stop_phones()


class JoinPage(Page):
    secret = True
    interruptible = False
    idle_seconds = 120

    def __init__(self, sitting: "Sitting", seat: Seat, server: PhoneServer) -> None:
        super().__init__()
        self._sitting, self._seat, self._server = sitting, seat, server
        self._token = issue_token(sitting.game, seat)
        self._code, self._words = Rows(id="code"), Panel("", id="text")

    def body(self) -> ComposeResult:
        yield Horizontal(self._code, self._words)

    def draw(self) -> None:
        name, rows = self._sitting.view.name(self._seat), code_rows(self._server.link(self._token))
        self.banner.show(f"PRIVATE: {name}", mode="Join by phone")
        self._code.styles.width = len(rows[0].lead[0][0])
        self._code.show(rows)
        groups = "-".join(self._token[at : at + 5] for at in range(0, len(self._token), 5))
        connected = self._seat in self._sitting.game.phones
        self._words.show(
            [
                line("Scan this with your phone, on the same network as the laptop. Or type it all as one:"),
                GAP,
                line(self._server.link(""), "strong"),
                line(groups, "strong"),
                GAP,
                line(f"Whoever has it can see {name}'s secrets and make {name}'s moves.", "muted"),
                GAP,
                line("✓ A phone is connected.", "good")
                if connected
                else line("Waiting for the phone…", "muted"),
            ]
        )

    def keys(self) -> list[Key]:
        return [
            Key("enter", "Hide", self.close),
            Key("escape", None, self.close),
            Key("x", "Revoke it, and make another", self._renew),
        ]

    def _renew(self) -> None:
        revoke_token(self._sitting.game, self._seat)
        self._token = issue_token(self._sitting.game, self._seat)
