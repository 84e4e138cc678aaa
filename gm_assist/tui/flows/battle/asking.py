"""What the parts of the order desk share."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from gm_assist.bots.live_orders import LiveOrders
from gm_assist.engine.arguments.questions import Choice, Question
from gm_assist.errors import Illegal
from gm_assist.mechanics.battlefield.geometry import Point
from gm_assist.mechanics.miniatures.view import TabletopView, Token
from gm_assist.reports.map_shapes import Highlight
from gm_assist.scenario.field_store import PieceId
from gm_assist.tui.dialogs.pick import Pick
from gm_assist.tui.flows.bots import BotRunner
from gm_assist.tui.flows.game_flow import GameFlow
from gm_assist.tui.flows.offers import Offer
from gm_assist.tui.text.paragraphs import Line


class Asking(NamedTuple):
    """What takes the place of the Now panel's usual words and menu."""

    lines: Sequence[Line]
    offers: Sequence[Offer]
    highlight: Highlight
    has_cursor: bool = False
    """The arrows point at the map."""
    is_a_go: bool = False
    """It is a person's go, in which they can also make the moves that are no order."""


class Battle:
    """The game as the table sees it, its bots, and the cursor."""

    def __init__(self, flow: GameFlow, bots: BotRunner) -> None:
        self.flow, self.bots = flow, bots
        self.cursor: Point | None = None

    @property
    def table(self) -> TabletopView:
        return TabletopView(self.flow.view)

    @property
    def orders(self) -> LiveOrders:
        orders = self.bots.orders()
        assert orders is not None
        return orders

    def token(self, token: PieceId | None) -> Token | None:
        return next((one for one in self.table.tokens() if one.id == token), None)

    def deed(self, what: Callable[..., object], *arguments: object) -> Callable[[], None]:
        """What does it, and then lets the bots go on."""
        return partial(self._do, partial(what, *arguments))

    def pick(self, title: str, prompt: str, choices: Sequence[Choice]) -> None:
        """Each choice's value is what to do."""
        pick = Pick(title, Question(prompt, "pick", tuple(choices)), lambda run: run(), self.flow.view)
        pick.interruptible = False  # a card could change what its choices were made for
        self.flow.host.open_page(pick)

    def _do(self, deed: Callable[[], object]) -> None:
        self.cursor, self.flow.host.fresh_after = None, self.flow.game.serial
        deed()
        self.bots.go_on()


def say_how_to_point() -> None:
    raise Illegal("Point with the arrows or the mouse first.")
