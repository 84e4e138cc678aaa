"""The dialogs that set a viewer's PIN, check it, and ask the other players to agree to clearing it."""

from collections.abc import Callable, Sequence
from functools import partial

from textual.app import ComposeResult

from gm_assist.engine.arguments.questions import FormAnswerOption, FormQuestion
from gm_assist.engine.model.viewers import TABLE, Viewer, seat_of
from gm_assist.engine.run.game import Game
from gm_assist.engine.views.view import View
from gm_assist.errors import IllegalCommand, InvalidInput
from gm_assist.scenario.field_store import Seat
from gm_assist.session.privacy import has_pin, pin_matches, set_pin
from gm_assist.tui.dialogs import QuestionDialog
from gm_assist.tui.page import AppInterfaceForPages, Dialog
from gm_assist.tui.text.paragraphs import GAP, MUTED, STRONG, line
from gm_assist.tui.widgets.inputs import LONGEST_PIN, SHORTEST_PIN, PinInput
from gm_assist.tui.widgets.panel import TextPanel


class _PinDialog(Dialog):
    """The base class of the dialogs in which a PIN is typed."""

    interruptible = False

    def __init__(self, title: str, game: Game, viewer: Viewer) -> None:
        super().__init__(title)
        self._game, self._viewer, self._prompt, self._pin = game, viewer, TextPanel(), PinInput()

    def contents(self) -> ComposeResult:
        yield from (self._prompt, self._pin)

    def on_input_submitted(self) -> None:
        self.host.act(self._enter)

    def _enter(self) -> None:
        raise NotImplementedError


class NewPinDialog(_PinDialog):
    """A dialog that sets or removes a viewer's PIN. A new PIN must be typed twice."""

    def __init__(self, game: Game, viewer: Viewer) -> None:
        super().__init__("PIN", game, viewer)
        self._first: str | None = None

    def draw(self) -> None:
        advice = "Do not use a PIN that guards anything else. If you forget it, the table can clear it."
        if has_pin(self._game, self._viewer):
            advice += " Leave it empty to have none."
        prompt = "Type it once more." if self._first else f"Type {SHORTEST_PIN} to {LONGEST_PIN} digits."
        self._prompt.show([line(advice, MUTED), GAP, line(prompt, STRONG)])

    def _enter(self) -> None:
        pin, first = self._pin.value, self._first
        if first is None and len(pin) < SHORTEST_PIN and (pin or not has_pin(self._game, self._viewer)):
            raise InvalidInput(f"A PIN has {SHORTEST_PIN} to {LONGEST_PIN} digits.")
        self._pin.clear()
        self._first = pin if pin and first is None else None
        if first is not None and pin != first:
            raise InvalidInput("The two did not match. Start again.")
        if self._first is None:
            set_pin(self._game, self._viewer, pin)
            self.action_close()
            self.host.page.tell("The PIN is set." if pin else "There is no PIN now.")


class PinCheckDialog(_PinDialog):
    """A dialog that asks for a viewer's PIN, and calls `then` only if the right PIN is typed."""

    def __init__(self, game: Game, viewer: Viewer, name: str, then: Callable[[], object]) -> None:
        super().__init__(f"{name}'s PIN", game, viewer)
        self._then = then

    def start(self) -> None:
        self._prompt.show([line("This seat has a PIN. Type it.", STRONG)])

    def _enter(self) -> None:
        if not pin_matches(self._game, self._viewer, self._pin.take()):
            raise InvalidInput("That is not the PIN.")
        self.action_close()
        self._then()


def ask_others_to_clear_pin(
    host: AppInterfaceForPages, game: Game, who: Viewer, then: Callable[[], object]
) -> None:
    """Ask the other players in turn to agree to clear a forgotten PIN, and call `then` if enough agree.

    More than half must agree, not all, so that a second forgotten PIN is no dead end. Each types their own
    PIN.
    """
    view = View(game, TABLE)
    whose = f"{view.name(seat)}'s" if (seat := seat_of(who)) else "the referee's"
    others = [seat for seat in view.people if seat != who and view.gone(seat) != "left"]

    def ask(waiting: Sequence[Seat], needed: int) -> None:
        if needed == 0:
            then()
            return None
        if needed > len(waiting):
            raise IllegalCommand("It takes more than half of the other players, so the PIN stays.")
        seat, rest = waiting[0], waiting[1:]

        def answered(agrees: bool) -> None:
            if agrees and has_pin(game, seat):
                return host.open_page(
                    PinCheckDialog(game, seat, view.name(seat), partial(ask, rest, needed - 1))
                )
            return ask(rest, needed - agrees)

        choices = (
            FormAnswerOption(False, "No, or not here"),
            FormAnswerOption(True, "Yes, I agree", key="y"),
        )
        question = FormQuestion(
            f"{view.name(seat)}: do you agree that {whose} PIN is cleared?", "pick", choices
        )
        return host.open_page(QuestionDialog("A forgotten PIN", question, answered, view))

    ask(others, len(others) // 2 + 1 if others else 0)
