"""What a modelled table asks of a person: to give an order, say how one went, play a card or move a token."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from gm_assist.autoplay.order_menu import (
    MiniatureOrderBriefing,
    MiniatureOrderMenuEntry,
    order_briefing,
    order_menu,
)
from gm_assist.autoplay.order_results import OrderResult
from gm_assist.autoplay.orders import MiniatureOrder, walk_to
from gm_assist.autoplay.phase_moves import orders_of
from gm_assist.engine.arguments.questions import FormAnswerOption, FormQuestion
from gm_assist.engine.rules.action import Command
from gm_assist.errors import IllegalCommand
from gm_assist.mechanics.battlefield.geometry import Point
from gm_assist.mechanics.battlefield.ground import BattlefieldGround
from gm_assist.mechanics.miniatures.activation import action_points_to_walk
from gm_assist.mechanics.miniatures.view import MiniatureOrMarker, MiniaturesView
from gm_assist.reports.map_shapes import MapHighlight
from gm_assist.scenario.field_store import PieceId, Seat
from gm_assist.tui.dialogs import QuestionDialog
from gm_assist.tui.game.flow import GameInputFlow, MenuActionWithShortcut
from gm_assist.tui.game.solo.bots import BotRunner
from gm_assist.tui.text.paint import PlayerNameHighlighter
from gm_assist.tui.text.paragraphs import MUTED, STRONG, StyledLine

_CLICK_RADIUS = 2.5
"""A click within this many inches of the place that an order goes to is a click on that order."""
_RESULT_WORDS: dict[OrderResult, str] = {"done": "done", "failed": "failed", "short": "too far"}
_RESULT_KEYS: dict[OrderResult, str] = {"done": "y", "failed": "f", "short": "s"}


class MiniatureOrderPanelContent(NamedTuple):
    """What the Now panel shows in place of its usual text and menu, while the table asks a
    person something.
    """

    lines: Sequence[StyledLine]
    offers: Sequence[MenuActionWithShortcut]
    highlight: MapHighlight
    has_cursor: bool = False
    """True if the arrow keys move the pointer on the map."""
    is_a_go: bool = False
    """True in a person's own go, in which they can also make the moves that are not orders."""


class MiniatureOrderControls:
    """A person's controls for a game on a modelled table: the order menu, the map's pointer, and clicks.

    It remembers only what has been selected or pointed at. Everything else is read from the game.
    """

    def __init__(self, flow: GameInputFlow, bots: BotRunner) -> None:
        self._flow, self._bots, self._live = flow, bots, bots.live
        self._pointer: Point | None = None
        self._selected: PieceId | None = None
        """The miniature that the person has picked to give an order to."""
        self._picked_up: PieceId | None = None
        """The miniature or marker that the person is moving to another place on the map."""
        self._declaring_at: int | None = None
        """With real miniatures, the game's serial number when the person asked to declare an order."""

    def redraw_key(self) -> object:
        """Return a value that changes whenever the question changes without the game itself changing."""
        waiting = self._live.declared_order, self._live.cursor.shown_cards
        return self._selected, self._declaring_at, self._picked_up, self._pointer, waiting

    def asking(self, most_orders: int) -> MiniatureOrderPanelContent | None:
        """Return what the table asks of a person just now, listing at most so many orders, or else None."""
        if not self._table.is_deployed():
            return None
        if self._bots.running:
            step = self._bots.natural_step()
            return (
                MiniatureOrderPanelContent([], [step], MapHighlight())
                if step and self._table.is_in_activations()
                else None
            )
        if question := self._ask_where_it_goes() or self._ask_for_a_card():
            return question
        if self._live.awaits_an_order_result() and (briefing := order_briefing(self._live.cursor)):
            return self._ask_how_it_went(briefing)
        return self._ask_for_an_order(most_orders)

    def offers(self) -> list[MenuActionWithShortcut]:
        """Return the table's entries for the usual menu: to declare an order, and to move a
        token on the map.
        """
        if self._bots.running or not self._movable():
            return []
        # With real miniatures, a person declares an order only so that the bots can react to it.
        may_declare = self._is_real and (seat := self._active_person()) and self._table.can_act(seat)
        return [
            *(
                [MenuActionWithShortcut("O", "Declare an order", self._begin_declaring)]
                if may_declare
                else []
            ),
            self._moving(),
        ]

    def nudge(self, across: float, down: float) -> None:
        """Move the pointer by so many inches east and south, starting from the token in hand."""
        if token := self._token(self._picked_up) or self._miniature_in_hand():
            x, y = self._pointer or token.at
            self._pointer = _rounded(
                self._ground.nearest_point_in((x + across, y + down), self._ground.edges)
            )

    def back_out(self) -> None:
        """Take back the last selection: the pointer and any token picked up, or else the wish to declare."""
        if self._pointer is None:
            self._declaring_at = None
        self._pick_up(None)

    def click(self, point: Point, token: MiniatureOrMarker | None) -> None:
        """Handle a click on the map, at a point and perhaps on a token."""
        if self._bots.running:
            return
        is_waiting = self._live.declared_order or self._live.cursor.shown_cards
        if self._ask_where_it_goes():
            self._put_down(_rounded(point))
        elif (miniature := self._miniature_in_hand()) and not is_waiting:
            self._click_in_a_go(miniature, _rounded(point), token)
        elif token in self._movable():
            self._pick_up(token)

    @property
    def _table(self) -> MiniaturesView:
        return MiniaturesView(self._flow.view)

    @property
    def _is_real(self) -> bool:
        return self._table.mode() == "miniatures"

    @property
    def _ground(self) -> BattlefieldGround:
        return orders_of(self._flow.game.book).table.ground(self._flow.game.state.things)

    def _token(self, token_id: PieceId | None) -> MiniatureOrMarker | None:
        return next((token for token in self._table.tokens() if token.id == token_id), None)

    def _move(self, action: Callable[..., object], *arguments: object) -> Callable[[], None]:
        """Return a function that makes a person's move, and then lets the bots go on."""

        def make() -> None:
            self._pointer, self._flow.host.fresh_after = None, self._flow.game.serial
            action(*arguments)
            self._bots.go_on()

        return make

    def _pick(self, title: str, prompt: str, choices: Sequence[FormAnswerOption]) -> None:
        """Open a list to pick from, in which each choice's value is the function to call."""
        pick = QuestionDialog(
            title, FormQuestion(prompt, "pick", tuple(choices)), lambda run: run(), self._flow.view
        )
        pick.interruptible = False  # a card could change what its choices were made for
        self._flow.host.open_page(pick)

    # Answering for an order that has been declared

    def _ask_how_it_went(self, briefing: MiniatureOrderBriefing) -> MiniatureOrderPanelContent:
        report, paint, expected = (
            self._live.report_order_result,
            PlayerNameHighlighter(self._flow.view),
            briefing.expected,
        )
        usual = f"Go by the map: {_RESULT_WORDS[expected]}" if expected else f"Roll it: {briefing.percent}%"
        offers = [MenuActionWithShortcut("enter", usual, self._move(report, expected))]
        for result, words in briefing.outcomes.items():
            offers.append(MenuActionWithShortcut(_RESULT_KEYS[result], words, self._move(report, result)))
        if not briefing.cards:
            offers.append(
                MenuActionWithShortcut(
                    "i", "Impossible: another order", self._move(self._live.rule_out_order)
                )
            )
        lines = [StyledLine(paint(briefing.instruction, STRONG))]
        lines += [StyledLine(paint(f"Why: {briefing.reason}.", MUTED))] if briefing.reason else []
        lines += [StyledLine(paint(card)) for card in briefing.cards]
        return MiniatureOrderPanelContent(lines, [*offers, self._moving()], _highlight(briefing))

    def _ask_for_a_card(self) -> MiniatureOrderPanelContent | None:
        if (shown := self._live.cursor.shown_cards) is None:
            return None
        name, paint, play = (
            self._flow.view.name(shown.seat),
            PlayerNameHighlighter(self._flow.view),
            self._live.play_card,
        )
        if briefing := order_briefing(self._live.cursor):
            odds = f", at {briefing.percent}%" if briefing.order.finder.spec.attack else ""
            lines = [StyledLine(paint(f"{briefing.plan}{odds}. {name} can play a card.", STRONG))]
            lines += [StyledLine(paint(card)) for card in briefing.cards]
        else:
            lines = [StyledLine(paint(f"{name} has lost a miniature, and can play a card.", STRONG))]
        offers = [MenuActionWithShortcut("enter", "No card", self._move(play, None))]
        for number, offer in enumerate(shown.finders[:9], 1):
            offers.append(
                MenuActionWithShortcut(
                    str(number), f"{offer.face.name}: {offer.effect_in_words}", self._move(play, offer.card)
                )
            )
        offers.append(
            MenuActionWithShortcut(
                "0", "No, for all of this turn", self._move(partial(play, None, not_this_turn=True))
            )
        )
        return MiniatureOrderPanelContent(lines, offers, _highlight(briefing))

    # A person's go

    def _active_person(self) -> Seat | None:
        view = self._flow.view
        return view.active if self._table.is_in_activations() and view.active in view.people else None

    def _begin_declaring(self) -> None:
        self._declaring_at = self._flow.game.serial

    def _select(self, miniature: PieceId) -> None:
        self._selected, self._pointer = miniature, None

    def _miniature_in_hand(self) -> MiniatureOrMarker | None:
        """Return the miniature that a person can give an order to now, or None if it is not their moment."""
        if self._is_real and self._declaring_at != self._flow.game.serial:
            return None
        if not (seat := self._active_person()) or self._flow.menu.owed() or self._live.has_more():
            return None
        able = self._table.can_act(seat)
        return self._token(self._selected if self._selected in able else next(iter(able), None))

    def _ask_for_an_order(self, most_orders: int) -> MiniatureOrderPanelContent | None:
        if (miniature := self._miniature_in_hand()) is None or (owner := miniature.owner) is None:
            return None
        view, paint, figures = (
            self._flow.view,
            PlayerNameHighlighter(self._flow.view),
            self._table.figures(miniature.id),
        )
        tags = [
            tag.text for tag in view.notes.tags(figures.piece or owner) if figures.piece or not tag.withheld
        ]
        heading = f"{view.name(owner)}'s {miniature.name} ({miniature.label}): {figures.actions} AP left"
        numbers = " · ".join([f'move {figures.pace}"', f'reach {figures.reach}"', *tags])
        entries, offers = order_menu(self._live.cursor, miniature.id), [self._enter_key(miniature)]
        shown = entries if len(entries) <= most_orders + 1 <= 9 else entries[:most_orders]
        for number, entry in enumerate(shown, 1):
            give = partial(self._give, entry, miniature)
            offers.append(
                MenuActionWithShortcut(
                    str(number), f"{entry.name}, {entry.terms}", give, aside=entry.target_name
                )
            )
        if len(shown) < len(entries):
            offers.append(
                MenuActionWithShortcut(
                    "0", f"All {len(entries)} orders", partial(self._pick_an_order, entries, miniature)
                )
            )
        if len(able := self._table.can_act(owner)) > 1:
            following = able[(able.index(miniature.id) + 1) % len(able)]
            offers.append(
                MenuActionWithShortcut(
                    "tab", f"Another of {len(able)} miniatures", partial(self._select, following)
                )
            )
        if figures.actions:
            ending = "End its activation" if self._table.acting() else "It stays, and does nothing"
            offers.append(
                MenuActionWithShortcut("e", ending, self._move(self._live.end_activation, miniature.id))
            )
        lines = [StyledLine(paint(heading, STRONG)), StyledLine(paint(numbers, MUTED))]
        highlight = MapHighlight(miniature.id, figures.actions, figures.pace, cursor=self._pointer)
        return MiniatureOrderPanelContent(lines, offers, highlight, has_cursor=True, is_a_go=True)

    def _enter_key(self, miniature: MiniatureOrMarker) -> MenuActionWithShortcut:
        """Return what Enter does in a person's go.

        It never gives up action points unless they have pointed.
        """
        actions, pace, _, _ = self._table.figures(miniature.id)
        if not actions:
            return MenuActionWithShortcut(
                "enter", "End its activation", self._move(self._live.end_activation, miniature.id)
            )
        if self._pointer is None or (order := self._walk_to(miniature, self._pointer)).walk_length < 0.1:
            return MenuActionWithShortcut("enter", "Walk: aim with ←↑↓→", _say_how_to_point)
        inches, walks = order.walk_length, action_points_to_walk(order.walk_length, pace)
        far = f'{inches:.1f}" to the +' if walks <= actions else f'{actions * pace}" of {inches:.0f}"'
        return MenuActionWithShortcut(
            "enter", f"Walk {far}, {min(walks, actions)} AP", self._move(self._live.give_order, order)
        )

    def _click_in_a_go(
        self, miniature: MiniatureOrMarker, point: Point, token: MiniatureOrMarker | None
    ) -> None:
        """Select one's own miniature, or list the orders that go to a target, or point.

        A second click walks.
        """
        walk, distance = self._walk_to(miniature, point), self._ground.distance
        going_there = [
            entry
            for entry in order_menu(self._live.cursor, miniature.id)
            if (token and entry.order.target == token.id)
            or (isinstance(entry.order.target, str) and distance(entry.order.goal, point) <= _CLICK_RADIUS)
        ]
        if token and miniature.owner and token.id in self._table.can_act(miniature.owner):
            self._select(token.id)
        elif going_there:
            self._pick_an_order(
                [*going_there, MiniatureOrderMenuEntry("Walk there", "", "", True, [("", walk)])], miniature
            )
        elif self._pointer == point and walk.walk_length:
            self._move(self._live.give_order, walk)()
        else:
            self._pointer = point

    def _walk_to(self, miniature: MiniatureOrMarker, point: Point) -> MiniatureOrder:
        game = self._flow.game
        return walk_to(orders_of(game.book).plain_walk, game.state.things, miniature.id, point)

    def _pick_an_order(
        self, entries: Sequence[MiniatureOrderMenuEntry], miniature: MiniatureOrMarker
    ) -> None:
        choices = [
            FormAnswerOption(
                partial(self._give, entry, miniature),
                f"{entry.name} {entry.target_name}".strip() + (entry.terms and f", {entry.terms}"),
            )
            for entry in entries
        ]
        self._pick(f"{miniature.name} ({miniature.label})", "Which order?", choices)

    def _give(self, entry: MiniatureOrderMenuEntry, miniature: MiniatureOrMarker) -> None:
        """Give the order of a menu entry, first asking which variant if it has several."""
        choices = [
            FormAnswerOption(self._move(self._live.give_order, order), words[:1].upper() + words[1:])
            for words, order in entry.variants
        ]
        if len(choices) == 1:
            choices[0].value()
        else:
            self._pick(f"{miniature.name} ({miniature.label})", f"{entry.name}. Which way?", choices)

    # Moving a token: in deployment, or to bring the map nearer to a real table

    def _movable(self) -> list[MiniatureOrMarker]:
        table, people = self._table, self._flow.view.people
        if self._is_real:
            return sorted(table.tokens(), key=lambda token: token.is_marker)
        if not table.is_in_deployment():
            return []
        return [token for token in table.tokens() if token.owner in people and not token.is_marker]

    def _moving(self) -> MenuActionWithShortcut:
        return MenuActionWithShortcut(
            "C", "Correct the map" if self._is_real else "Move one of your miniatures", self._ask_which
        )

    def _ask_which(self) -> None:
        choices = []
        for token in self._movable():
            whose = f"{self._flow.view.name(token.owner)}'s " if token.owner else ""
            choices.append(
                FormAnswerOption(partial(self._pick_up, token), f"{token.label} {whose}{token.name}")
            )
        self._pick("The map", "Which one?", choices)

    def _pick_up(self, token: MiniatureOrMarker | None) -> None:
        self._picked_up, self._pointer = token.id if token else None, None

    def _ask_where_it_goes(self) -> MiniatureOrderPanelContent | None:
        if (token := next((token for token in self._movable() if token.id == self._picked_up), None)) is None:
            return None
        if self._pointer:
            offers = [MenuActionWithShortcut("enter", "At the +", partial(self._put_down, self._pointer))]
        else:
            offers = [MenuActionWithShortcut("enter", "Aim with ←↑↓→, or click", _say_how_to_point)]
        if self._is_real:
            for number, area in enumerate(self._table.places()[:9], 1):
                label = f"{'In' if area.width and area.depth else 'Near'} {area.name}"
                offers.append(
                    MenuActionWithShortcut(str(number), label, partial(self._put_down, area.middle))
                )
            if not token.is_marker:
                offers.append(
                    MenuActionWithShortcut(
                        "k", "Take it off the table", partial(self._play, self._table.removal(token.id))
                    )
                )
        offers.append(MenuActionWithShortcut("escape", "Leave it", partial(self._pick_up, None)))
        lines = [
            StyledLine(
                PlayerNameHighlighter(self._flow.view)(f"Where is {token.name} ({token.label})?", STRONG)
            )
        ]
        return MiniatureOrderPanelContent(
            lines, offers, MapHighlight(token.id, cursor=self._pointer), has_cursor=True
        )

    def _put_down(self, point: Point) -> None:
        self._play(Command(self._table.command("place"), {"token": self._picked_up, "to": point}))

    def _play(self, command: Command) -> None:
        self._flow.play(command)
        self._pick_up(None)


def _highlight(briefing: MiniatureOrderBriefing | None) -> MapHighlight:
    return MapHighlight(briefing.order.miniature, goal=briefing.order.goal) if briefing else MapHighlight()


def _say_how_to_point() -> None:
    raise IllegalCommand("Point with the arrows or the mouse first.")


def _rounded(point: Point) -> Point:
    return round(point[0], 1), round(point[1], 1)
