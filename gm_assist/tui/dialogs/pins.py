"""Typing a PIN, to set it or to be let in."""

from collections.abc import Callable

from textual.app import ComposeResult

from gm_assist.engine.model.viewers import Viewer
from gm_assist.engine.run.game import Game
from gm_assist.errors import Invalid
from gm_assist.session.privacy import has_pin, pin_matches, set_pin
from gm_assist.tui.page import Dialog
from gm_assist.tui.text.paragraphs import GAP, MUTED, STRONG, line
from gm_assist.tui.widgets.inputs import LONGEST_PIN, SHORTEST_PIN, PinInput
from gm_assist.tui.widgets.panel import Panel


class _PinDialog(Dialog):
    interruptible = False

    def __init__(self, title: str, game: Game, viewer: Viewer) -> None:
        super().__init__(title)
        self._game, self._viewer, self._prompt, self._pin = game, viewer, Panel(), PinInput()

    def contents(self) -> ComposeResult:
        yield from (self._prompt, self._pin)

    def on_input_submitted(self) -> None:
        self.host.act(self._enter)

    def _enter(self) -> None:
        raise NotImplementedError


class NewPin(_PinDialog):
    """Asks for it twice."""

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
            raise Invalid(f"A PIN has {SHORTEST_PIN} to {LONGEST_PIN} digits.")
        self._pin.clear()
        self._first = pin if pin and first is None else None
        if first is not None and pin != first:
            raise Invalid("The two did not match. Start again.")
        if self._first is None:
            set_pin(self._game, self._viewer, pin)
            self.action_close()
            self.host.page.tell("The PIN is set." if pin else "There is no PIN now.")


class PinCheck(_PinDialog):
    """`then` is called only for the right PIN."""

    def __init__(self, game: Game, viewer: Viewer, name: str, then: Callable[[], object]) -> None:
        super().__init__(f"{name}'s PIN", game, viewer)
        self._then = then

    def start(self) -> None:
        self._prompt.show([line("This seat has a PIN. Type it.", STRONG)])

    def _enter(self) -> None:
        if not pin_matches(self._game, self._viewer, self._pin.take()):
            raise Invalid("That is not the PIN.")
        self.action_close()
        self._then()
