"""Decides what a modelled table is asking of a person just now, and passes on the cursor and clicks."""

from gm_assist.mechanics.battlefield.geometry import Point
from gm_assist.mechanics.miniatures.view import Token
from gm_assist.reports.map_shapes import Highlight
from gm_assist.tui.flows.battle.answers import ask_how_it_went, offer_cards
from gm_assist.tui.flows.battle.asking import Asking, Battle
from gm_assist.tui.flows.battle.giving import Giving
from gm_assist.tui.flows.battle.placing import Placing
from gm_assist.tui.flows.bots import BotRunner
from gm_assist.tui.flows.game_flow import GameFlow
from gm_assist.tui.flows.offers import Offer


class OrderDesk:
    """All that it remembers is what has been picked or pointed at. The rest is in the game."""

    def __init__(self, flow: GameFlow, bots: BotRunner) -> None:
        self._battle = battle = Battle(flow, bots)
        self._giving, self._placing = Giving(battle), Placing(battle)

    def showing(self) -> object:
        table, giving = self._battle.bots.live.table, self._giving
        waiting = table and (table.declared, table.offered)
        return giving.chosen, giving.asked_at, self._placing.held, self._battle.cursor, waiting

    def asking(self, most_orders: int) -> Asking | None:
        battle = self._battle
        if not battle.table.is_deployed():
            return None
        if battle.bots.running:
            step = battle.bots.natural_step()
            return Asking([], [step], Highlight()) if step and battle.table.is_in_activations() else None
        if asking := self._placing.asking() or offer_cards(battle):
            return asking
        if battle.orders.awaits_an_answer() and (in_hand := battle.orders.in_hand()):
            return ask_how_it_went(battle, in_hand, self._placing.offer())
        return self._giving.asking(most_orders)

    def offers(self) -> list[Offer]:
        """For the usual menu."""
        if self._battle.bots.running or not self._placing.movable():
            return []
        return [*filter(None, [self._giving.offer()]), self._placing.offer()]

    def nudge(self, across: float, down: float) -> None:
        battle, edges = self._battle, self._battle.table.edges()
        if own := battle.token(self._placing.held) or self._giving.in_hand():
            x, y = battle.cursor or own.at
            battle.cursor = _rounded(
                (min(max(x + across, 0), edges.width), min(max(y + down, 0), edges.depth))
            )

    def back_out(self) -> None:
        if self._battle.cursor is None:
            self._giving.asked_at = None
        self._placing.pick_up(None)

    def click(self, point: Point, token: Token | None) -> None:
        battle = self._battle
        if battle.bots.running:
            return
        if self._placing.asking():
            self._placing.put_down(_rounded(point))
        elif (own := self._giving.in_hand()) and not (battle.orders.in_hand() or battle.orders.offered()):
            self._giving.click(own, _rounded(point), token)
        elif token in self._placing.movable():
            self._placing.pick_up(token)


def _rounded(point: Point) -> Point:
    return round(point[0], 1), round(point[1], 1)
