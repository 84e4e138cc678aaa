"""A person's go: choosing a miniature, and giving it an order or sending it to a point."""

from collections.abc import Callable, Sequence
from functools import partial

from gm_assist.bots.live_orders import Option
from gm_assist.engine.arguments.questions import Choice
from gm_assist.mechanics.battlefield.geometry import Point
from gm_assist.mechanics.miniatures.activation import walks_for
from gm_assist.mechanics.miniatures.view import Token
from gm_assist.reports.map_shapes import Highlight
from gm_assist.scenario.field_store import PieceId, Seat
from gm_assist.tui.flows.battle.asking import Asking, Battle, say_how_to_point
from gm_assist.tui.flows.offers import Offer
from gm_assist.tui.text.paint import Painter
from gm_assist.tui.text.paragraphs import MUTED, STRONG, Line

_NEAR = 2.5
"""A click this many inches from an order's goal is for that order."""


class Giving:
    """It remembers which miniature is in hand."""

    def __init__(self, battle: Battle) -> None:
        self._battle = battle
        self.chosen: PieceId | None = None
        self.asked_at: int | None = None
        """With real miniatures: the game's serial number when a person asked to give an order."""

    def offer(self) -> Offer | None:
        """With real miniatures, a person gives an order only so that the bots can react to it."""
        battle = self._battle
        if battle.table.mode() != "miniatures" or not ((seat := self._seat()) and battle.table.can_act(seat)):
            return None
        return Offer("O", "Declare an order", self._begin)

    def in_hand(self) -> Token | None:
        battle, menu = self._battle, self._battle.flow.menu
        if battle.table.mode() == "miniatures" and self.asked_at != battle.flow.game.serial:
            return None
        if not (seat := self._seat()) or menu.owed() or battle.bots.live.has_more():
            return None
        able = battle.table.can_act(seat)
        return battle.token(self.chosen if self.chosen in able else next(iter(able), None))

    def asking(self, most: int) -> Asking | None:
        if (own := self.in_hand()) is None or own.owner is None:
            return None
        battle, view = self._battle, self._battle.flow.view
        figures, options = battle.table.figures(own.id), battle.orders.options(own.id)
        tags = [
            tag.text
            for tag in view.notes.tags(figures.piece or own.owner)
            if figures.piece or not tag.withheld
        ]
        numbers = " · ".join([f'move {figures.pace}"', f'reach {figures.reach}"', *tags])
        heading, paint = (
            f"{view.name(own.owner)}'s {own.name} ({own.label}): {figures.actions} AP left",
            Painter(view),
        )
        shown = options if len(options) <= most + 1 <= 9 else options[:most]
        offers = [self._enter(own)]
        for number, one in enumerate(shown, 1):
            offers.append(
                Offer(str(number), f"{one.name}, {one.terms}", partial(self._take, one, own), aside=one.aside)
            )
        if len(shown) < len(options):
            offers.append(Offer("0", f"All {len(options)} orders", partial(self._pick_among, options, own)))
        if len(able := battle.table.can_act(own.owner)) > 1:
            following = able[(able.index(own.id) + 1) % len(able)]
            offers.append(
                Offer("tab", f"Another of {len(able)} miniatures", partial(self._choose, following))
            )
        if figures.actions:
            ending = "End its activation" if battle.table.acting() else "It stays, and does nothing"
            offers.append(Offer("e", ending, battle.deed(battle.orders.end_activation, own.id)))
        highlight = Highlight(own.id, figures.actions, figures.pace, cursor=battle.cursor)
        return Asking(
            [Line(paint(heading, STRONG)), Line(paint(numbers, MUTED))],
            offers,
            highlight,
            has_cursor=True,
            is_a_go=True,
        )

    def click(self, own: Token, point: Point, token: Token | None) -> None:
        """On one's own miniature, an order's aim, or open ground, where a second click walks."""
        battle, ground = self._battle, self._battle.table.ground()
        there = [
            one
            for one in battle.orders.options(own.id)
            if (token and one.order.aim == token.id)
            or (isinstance(one.order.aim, str) and ground.distance(one.order.goal, point) <= _NEAR)
        ]
        if token and own.owner and token.id in battle.table.can_act(own.owner):
            self._choose(token.id)
        elif there:
            walk = Option("Walk there", "", "", True, [("", battle.orders.walk_to(own.id, point))])
            self._pick_among([*there, walk], own)
        elif battle.cursor == point and point != own.at:
            self._walk(own, point)()
        else:
            battle.cursor = point

    def _seat(self) -> Seat | None:
        view = self._battle.flow.view
        return view.active if self._battle.table.is_in_activations() and view.active in view.people else None

    def _begin(self) -> None:
        self.asked_at = self._battle.flow.game.serial

    def _choose(self, miniature: PieceId) -> None:
        self.chosen, self._battle.cursor = miniature, None

    def _walk(self, own: Token, point: Point) -> Callable[[], None]:
        return self._battle.deed(self._battle.orders.give, self._battle.orders.walk_to(own.id, point))

    def _enter(self, own: Token) -> Offer:
        """It never gives up the go, or any AP, for a person who has not pointed anywhere."""
        battle = self._battle
        actions, pace, _, _ = battle.table.figures(own.id)
        if not actions:
            return Offer("enter", "End its activation", battle.deed(battle.orders.end_activation, own.id))
        if (
            battle.cursor is None
            or (inches := battle.table.ground().path_length(own.at, battle.cursor)) < 0.1
        ):
            return Offer("enter", "Walk: aim with ←↑↓→", say_how_to_point)
        walks = walks_for(inches, pace)
        far = f'{inches:.1f}" to the +' if walks <= actions else f'{actions * pace}" of {inches:.0f}"'
        return Offer("enter", f"Walk {far}, {min(walks, actions)} AP", self._walk(own, battle.cursor))

    def _pick_among(self, options: Sequence[Option], own: Token) -> None:
        choices = [
            Choice(
                partial(self._take, one, own),
                f"{one.name} {one.aside}".strip() + (one.terms and f", {one.terms}"),
            )
            for one in options
        ]
        self._battle.pick(f"{own.name} ({own.label})", "Which order?", choices)

    def _take(self, option: Option, own: Token) -> None:
        battle = self._battle
        choices = [
            Choice(battle.deed(battle.orders.give, order), words[:1].upper() + words[1:])
            for words, order in option.ways
        ]
        if len(choices) == 1:
            choices[0].value()
        else:
            battle.pick(f"{own.name} ({own.label})", f"{option.name}. Which way?", choices)
