"""The curtain: "pass to Bob", the secret, "pass it back".

Space is the only key that reveals, and it never hides or moves on; so no held key can run from one
player's secrets into the next.
"""

from collections.abc import Callable, Sequence

from textual.app import ComposeResult

from gm_assist.engine.model.settings import Noted
from gm_assist.engine.model.viewers import TABLE, Onlooker, Viewer
from gm_assist.engine.run.game import Game
from gm_assist.engine.views.view import View
from gm_assist.errors import Invalid
from gm_assist.session.pins import has_pin, pin_matches
from gm_assist.tui.page import Key, Page
from gm_assist.tui.pins import PinLine
from gm_assist.tui.rows import GAP, Row, line
from gm_assist.tui.widgets import Rows


class Curtain(Page):
    interruptible = False

    def __init__(
        self,
        game: Game,
        viewers: Sequence[Viewer],
        show: Callable[[Viewer], None],
        then: Callable[[], object] | None = None,
        *,
        looking: bool = True,
    ) -> None:
        """Without `looking`, what is shown is not the seat's secrets, so they still count as unseen."""
        super().__init__()
        self._looking = looking
        self._game, self._viewers, self._show, self._then = game, viewers, show, then
        self._place, self._looked = 0, False
        self._pin = PinLine()
        self._words = Rows(id="curtain")

    def body(self) -> ComposeResult:
        yield self._words

    def hidden_by_itself(self) -> None:
        """The look was cut short, so the same person may go on with it."""
        self._looked = False
        self.tell("Hidden, because the screen was left alone.")

    def draw(self) -> None:
        viewer, lap = self._viewers[self._place], len(self._viewers) > 1
        view = View(self._game, TABLE)
        name = "the referee" if isinstance(viewer, Onlooker) else view.name(viewer)
        self.banner.show(
            view.book.scenario.title,
            mode=f"CURTAIN · {self._place + 1} of {len(self._viewers)}" if lap else "CURTAIN",
        )
        if self._looked:
            last = self._place + 1 == len(self._viewers)
            rows = [
                line("Hidden.", "heading"),
                GAP,
                line("Pass the laptop back." if last else "Pass the laptop on.", "strong"),
            ]
            rows += [GAP, GAP, GAP, _prompt("enter", "Enter", "Back to the table" if last else "Next player")]
        else:
            rows = [
                line("Pass the laptop to"),
                GAP,
                line(name, "heading"),
                GAP,
                line("Everyone else, look away.", "muted"),
                GAP,
            ]
            if has_pin(self._game, viewer):
                rows += [Row((("Type your PIN: ", ""), *self._pin.parts())), GAP]
            rows.append(_prompt("space", "Space", f"I am {name}: show me"))
        self._words.show(rows)

    def keys(self) -> list[Key]:
        if self._looked:
            return [Key("enter", "Go on", self._go_on), Key("escape", "Back to the table", self.close)]
        return [Key("space", "Show me", self._reveal), Key("escape", "Back to the table", self.close)]

    def typed(self, key: str) -> None:
        if not self._looked:
            self._pin.take(key)

    def _reveal(self) -> None:
        viewer, pin = self._viewers[self._place], self._pin.text
        self._pin.replace("")
        if not pin_matches(self._game, viewer, pin):
            raise Invalid("That is not the PIN." if pin else "Type the PIN first, then press Space.")
        if self._looking:
            self._game.look(viewer)  # on disk before anything is shown
        else:
            self._game.remember(
                Noted("link shown", viewer), ("{player} was shown their link for a phone.", (viewer,))
            )
        self._looked = True
        self._show(viewer)

    def _go_on(self) -> None:
        if self._place + 1 < len(self._viewers):
            self._place, self._looked = self._place + 1, False
            return
        self.close()
        if self._then:
            self._then()


def _prompt(key: str, name: str, label: str) -> Row:
    return Row(((f"{name}  ", "key"), (label, "strong")), key=key)
