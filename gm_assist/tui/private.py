"""One player's secrets and secret moves. It takes the same keys whatever those secrets are."""

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from gm_assist.engine.actions import Command
from gm_assist.engine.forms import Form
from gm_assist.engine.questions import Question
from gm_assist.errors import Illegal
from gm_assist.scenario.types import Value
from gm_assist.tui.asking import Asking
from gm_assist.tui.board import Board, Offer, with_keys
from gm_assist.tui.page import Key, scroll_keys
from gm_assist.tui.panels import log_rows, note_rows, player_rows, title_of
from gm_assist.tui.pins import PinPage, has_pin
from gm_assist.tui.rows import key_row, paragraphs
from gm_assist.tui.sitting import Sitting


class PrivatePage(Board):
    secret = True

    def __init__(self, sitting: Sitting) -> None:
        super().__init__(sitting)
        self.now.retitle(f"For {sitting.view.name(sitting.viewer)} alone")
        self._form: Form | None = None
        self._asking: Asking | None = None
        self._asked_at = -1

    def body(self) -> ComposeResult:
        yield Horizontal(Vertical(self.now, id="left"), Vertical(self.players, self.recent, id="right"))

    def draw(self) -> None:
        view, asking = self.sitting.view, self._open_question()
        self.banner.show(f"PRIVATE: {view.name(view.viewer)}", mode=title_of(view))
        moves = asking.rows() if asking else self.offer_rows()
        pin = (
            []
            if has_pin(self.sitting.game, view.viewer)
            else [key_row("P", "Set a PIN for my looks (optional)")]
        )
        self.now.show(paragraphs([note_rows(view.briefing(view.viewer)), moves, pin]))
        self.players.show(player_rows(view))
        self.recent.show(log_rows(view.log(), self.sitting.fresh_after))

    def offers(self) -> list[Offer]:
        if self._open_question():
            return []
        return [
            Offer("enter", "Hide", self.close),
            *with_keys(map(self.offer_of, self.sitting.menu.entries())),
        ]

    def bar(self) -> list[Key]:
        return [
            Key("escape", "Hide", self.close),
            Key("P", "PIN", lambda: self.gm.open_page(PinPage(self.sitting.game, self.sitting.viewer))),
            Key("r", "Rules", self.show_rules),
            Key("l", "Log", self.show_log),
            Key("?", "Help", self.show_help),
        ]

    def keys(self) -> list[Key]:
        if not (asking := self._open_question()):
            return super().keys()
        if asking.typing:
            return [*asking.keys(), Key("escape", "Hide", self.close)]
        return [*asking.keys(), Key("enter", None, self._insist), *self.bar(), *scroll_keys(self.now)]

    def typed(self, key: str) -> None:
        if (asking := self._open_question()) and asking.typing:
            asking.text.take(key)

    def _open_question(self) -> Asking | None:
        """A choice that this player owes is asked right here, under the secret that it depends on."""
        sitting = self.sitting
        if self._asked_at != sitting.game.serial:
            self._asked_at, action = sitting.game.serial, sitting.menu.owed()
            self._form = Form(sitting.game, sitting.viewer, action) if action else None
            self._ask()
        return self._asking

    def _ask(self) -> None:
        step = self._form and self._form.step
        self._asking = Asking(step, self._answer, arrows=False) if isinstance(step, Question) else None

    def _answer(self, value: Value) -> None:
        assert self._form is not None
        self._form.answer(value)
        if not isinstance(command := self._form.step, Command):
            return self._ask()
        try:
            self.sitting.send(command)
        finally:
            self._asked_at = -1
        return None

    def _insist(self) -> None:
        raise Illegal("Choose first, by its number. Esc hides the screen without choosing.")
