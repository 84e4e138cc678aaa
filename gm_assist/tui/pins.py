"""Typing a PIN, to set it or to be let in."""

from collections.abc import Callable

from gm_assist.engine.model.viewers import Viewer
from gm_assist.engine.run.game import Game
from gm_assist.errors import Invalid
from gm_assist.session.pins import has_pin, pin_matches, set_pin
from gm_assist.tui.page import Dialog, Key
from gm_assist.tui.rows import GAP, Part, Row, line
from gm_assist.tui.textline import CARET, TextLine

SHORTEST, LONGEST = 4, 8


class PinLine(TextLine):
    def __init__(self) -> None:
        super().__init__(most=LONGEST)

    def take(self, key: str) -> bool:
        return (key == "backspace" or (len(key) == 1 and key in "0123456789")) and super().take(key)

    def parts(self) -> tuple[Part, ...]:
        return (("•" * len(self.text), "strong"), CARET)


class PinPage(Dialog):
    interruptible = False

    def __init__(self, game: Game, viewer: Viewer) -> None:
        super().__init__("PIN")
        self._game, self._viewer = game, viewer
        self._line = PinLine()
        self._first: str | None = None

    def rows(self) -> list[Row]:
        prompt = "Type it once more." if self._first else f"Type {SHORTEST} to {LONGEST} digits."
        advice = "A forgotten PIN cannot be recovered. Do not use one that guards anything else."
        advice += " Leave it empty to have none." * has_pin(self._game, self._viewer)
        return [
            line(prompt, "strong"),
            Row(self._line.parts(), ((" > ", "key"),)),
            GAP,
            line(advice, "muted"),
        ]

    def keys(self) -> list[Key]:
        return [Key("enter", "OK", self._enter), Key("escape", "Cancel", self.close)]

    def typed(self, key: str) -> None:
        self._line.take(key)

    def _enter(self) -> None:
        pin, first = self._line.text, self._first
        if first is None and len(pin) < SHORTEST and (pin or not has_pin(self._game, self._viewer)):
            raise Invalid(f"A PIN has {SHORTEST} to {LONGEST} digits.")
        self._line.replace("")
        self._first = pin if pin and first is None else None
        if first is not None and pin != first:
            raise Invalid("The two did not match. Start again.")
        if self._first is None:
            set_pin(self._game, self._viewer, pin)
            self.close()
            self.gm.page.tell("The PIN is set." if pin else "There is no PIN now.")


class PinCheck(Dialog):
    interruptible = False

    def __init__(self, game: Game, viewer: Viewer, name: str, then: Callable[[], object]) -> None:
        super().__init__(f"{name}'s PIN")
        self._game, self._viewer, self._then, self._line = game, viewer, then, PinLine()

    def rows(self) -> list[Row]:
        return [line("This seat has a PIN. Type it.", "strong"), Row(self._line.parts(), ((" > ", "key"),))]

    def keys(self) -> list[Key]:
        return [Key("enter", "OK", self._enter), Key("escape", "Cancel", self.close)]

    def typed(self, key: str) -> None:
        self._line.take(key)

    def _enter(self) -> None:
        pin = self._line.text
        self._line.replace("")
        if not pin_matches(self._game, self._viewer, pin):
            raise Invalid("That is not the PIN.")
        self.close()
        self._then()
