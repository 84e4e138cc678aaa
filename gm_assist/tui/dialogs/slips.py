"""One public list for secret choices that were written on paper and are now turned over."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding

from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.arguments.questions import Question
from gm_assist.engine.commands.forms import Form
from gm_assist.engine.model.viewers import TABLE
from gm_assist.engine.rules.action import Action, Command
from gm_assist.engine.run.game import Game
from gm_assist.engine.views.menus import Menu
from gm_assist.engine.views.view import View
from gm_assist.errors import Invalid
from gm_assist.scenario.field_store import FieldValue, Seat
from gm_assist.text import listing
from gm_assist.tui.page import Dialog
from gm_assist.tui.text.paint import Painter, chip
from gm_assist.tui.text.paragraphs import MUTED, STRONG, styled
from gm_assist.tui.widgets.key_menu import KeyMenu, MenuItem
from gm_assist.tui.widgets.question import QuestionView


class SlipGrid(Dialog):
    """`then` is given a command for each slip."""

    BINDINGS: ClassVar = [
        Binding("enter", "finish", "Show them all", key_display="Enter", priority=True),
        Binding("tab", "move(1)", show=False),
        Binding("backspace", "move(-1)", show=False),
    ]

    def __init__(self, game: Game, action: Action, then: Callable[[list[Command]], None]) -> None:
        super().__init__(f"{action.label}: the paper slips")
        self._game, self._action, self._then = game, action, then
        self._view = view = View(game, TABLE)
        self._seats = [seat for seat in view.seats if not view.is_out(seat)]
        self._owing = Menu(game, TABLE).owing(action)
        self._slips: dict[Seat, tuple[str, Command]] = {}
        self._players, self._asking = KeyMenu(id="slips"), QuestionView(cursor=False)

    def contents(self) -> ComposeResult:
        yield from (self._players, self._asking)

    def start(self) -> None:
        self._list(self._seats.index(self._owing[0]) if self._owing else 0)

    def menus(self) -> Sequence[KeyMenu]:
        return [self._asking.menu]

    def on_option_list_option_highlighted(self) -> None:
        self.host.act(self._ask)

    def on_question_view_answered(self, event: QuestionView.Answered) -> None:
        self.host.act(partial(self._choose, event.value))

    def action_move(self, step: int) -> None:
        self._list(((self._players.highlighted or 0) + step) % len(self._seats))

    def action_finish(self) -> None:
        if missing := self._missing():
            raise Invalid(f"Still to be entered: {listing(map(self._view.name, missing))}.")
        self._then([command for _, command in self._slips.values()])
        self.action_close()

    @property
    def _seat(self) -> Seat:
        return self._seats[self._players.highlighted or 0]

    def _form(self) -> Form:
        return Form(self._game, TABLE, self._action, given={ACTOR: self._seat})

    def _missing(self) -> list[Seat]:
        return [seat for seat in self._owing if seat not in self._slips]

    def _list(self, cursor: int) -> None:
        paint, items = Painter(self._view), []
        for seat, name in paint.column().items():
            if seat in self._seats:
                blank = styled("?", STRONG) if seat in self._owing else styled("(sealed in the app)", MUTED)
                answer = paint(self._slips[seat][0], STRONG) if seat in self._slips else blank
                items.append(MenuItem(None, chip(name, seat, lit=False) + styled(" →  ") + answer))
        self._players.show(items, cursor)
        self._ask()

    def _ask(self) -> None:
        if isinstance(question := self._form().step, Question):
            prompt = f"What does {self._view.name(self._seat)}'s slip say?"
            self._asking.ask(replace(question, prompt=prompt), self._view)

    def _choose(self, value: FieldValue) -> None:
        (form := self._form()).answer(value)
        assert isinstance(form.step, Command)
        self._slips[self._seat] = (form.trail[-1][1], form.step)
        missing = self._missing()
        self._list(self._seats.index(missing[0] if missing else self._seat))
        if not missing:
            self.tell("Every slip is in. Enter shows them all.")
