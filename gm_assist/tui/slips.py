"""One public grid for secret choices that were written on paper and are now turned over."""

from collections.abc import Callable
from functools import partial

from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.arguments.questions import Choice, Question
from gm_assist.engine.commands.forms import Form
from gm_assist.engine.model.viewers import TABLE
from gm_assist.engine.rules.action import Action
from gm_assist.engine.rules.command import Command
from gm_assist.engine.run.game import Game
from gm_assist.engine.views.menus import Menu
from gm_assist.engine.views.view import View
from gm_assist.errors import Illegal, Invalid
from gm_assist.scenario.field_store import Seat
from gm_assist.text import listing
from gm_assist.tui.asking import keys_of
from gm_assist.tui.page import Dialog, Key
from gm_assist.tui.panels import name_column
from gm_assist.tui.rows import Part, Row, line, paragraphs


class SlipGrid(Dialog):
    def __init__(self, game: Game, action: Action, then: Callable[[list[Command]], None]) -> None:
        super().__init__(f"{action.label}: the paper slips")
        self._game, self._action, self._then = game, action, then
        view = View(game, TABLE)
        self._seats = [seat for seat in view.seats if not view.value(seat, "out")]
        self._owing = Menu(game, TABLE).owing(action)
        self._slips: dict[Seat, tuple[Choice, Command]] = {}
        self._at = self._seats.index(self._owing[0]) if self._owing else 0

    def rows(self) -> list[Row]:
        view = View(self._game, TABLE)
        names, grid = name_column(view), []
        for at, seat in enumerate(self._seats):
            here = at == self._at
            answer: Part = ("?", "key") if seat in self._owing else ("(sealed in the app)", "muted")
            if seat in self._slips:
                answer = (self._slips[seat][0].label, "strong")
            lead: tuple[Part, ...] = (("▸ " if here else "  ", "key"), (f"{names[seat]}  →  ", ""))
            grid.append(Row((answer,), lead, f"row {at}", here))
        choices = [
            Row(((choice.label, "muted" if choice.closed else ""),), ((f"  {key}  ", "key"),), key)
            for key, choice in self._choices()
        ]
        prompt = line(f"What does {view.name(self._seats[self._at])}'s slip say?", "strong")
        return paragraphs([grid, [prompt, *choices]])

    def keys(self) -> list[Key]:
        return [
            *(Key(key, None, partial(self._choose, choice)) for key, choice in self._choices()),
            *(Key(f"row {at}", None, partial(self._go, at)) for at in range(len(self._seats))),
            Key("up", "Player", partial(self._go, self._at - 1)),
            *(Key(key, None, partial(self._go, self._at + 1)) for key in ("down", "tab")),
            Key("backspace", None, partial(self._go, self._at - 1)),
            Key("enter", None if self._missing() else "Show them all", self._finish),
            Key("escape", "Cancel", self.close),
        ]

    def _form(self) -> Form:
        return Form(self._game, TABLE, self._action, given={ACTOR: self._seats[self._at]})

    def _choices(self) -> list[tuple[str, Choice]]:
        question = self._form().step
        assert isinstance(question, Question)
        return list(zip(keys_of(question.choices), question.choices, strict=True))

    def _missing(self) -> list[Seat]:
        return [seat for seat in self._owing if seat not in self._slips]

    def _go(self, at: int) -> None:
        self._at = at % len(self._seats)

    def _choose(self, choice: Choice) -> None:
        if choice.closed:
            raise Illegal(choice.closed)
        form = self._form()
        form.answer(choice.value)
        assert isinstance(form.step, Command)
        self._slips[self._seats[self._at]] = (choice, form.step)
        if missing := self._missing():
            self._at = self._seats.index(missing[0])
        else:
            self.tell("Every slip is in. Enter shows them all.")

    def _finish(self) -> None:
        if missing := self._missing():
            raise Invalid(f"Still to be entered: {listing(map(View(self._game, TABLE).name, missing))}.")
        self._then([command for _, command in self._slips.values()])
        self.close()
