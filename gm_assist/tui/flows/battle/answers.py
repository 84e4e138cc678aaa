"""What waits for a person: how an order went on the real table, and whether to play a card on one."""

from functools import partial

from gm_assist.bots.live_orders import InHand
from gm_assist.bots.order_results import Result
from gm_assist.reports.map_shapes import Highlight
from gm_assist.tui.flows.battle.asking import Asking, Battle
from gm_assist.tui.flows.offers import Offer
from gm_assist.tui.text.paint import Painter
from gm_assist.tui.text.paragraphs import MUTED, STRONG, Line

_EXPECTED = {"done": "done", "failed": "failed", "short": "too far"}
_KEYS: dict[Result, str] = {"done": "y", "failed": "f", "short": "s"}


def ask_how_it_went(battle: Battle, in_hand: InHand, correct: Offer) -> Asking:
    orders, paint, expected = battle.orders, Painter(battle.flow.view), in_hand.expected
    usual = f"Go by the map: {_EXPECTED[expected]}" if expected else f"Roll it: {in_hand.percent}%"
    offers = [Offer("enter", usual, battle.deed(orders.answer, expected))]
    for result, words in in_hand.outcomes.items():
        offers.append(Offer(_KEYS[result], words, battle.deed(orders.answer, result)))
    if not in_hand.cards:
        offers.append(Offer("i", "Impossible: another order", battle.deed(orders.rule_out)))
    lines = [Line(paint(in_hand.words, STRONG))]
    lines += [Line(paint(f"Why: {in_hand.reason}.", MUTED))] if in_hand.reason else []
    lines += [Line(paint(card)) for card in in_hand.cards]
    return Asking(lines, [*offers, correct], _highlight(in_hand))


def offer_cards(battle: Battle) -> Asking | None:
    orders, paint = battle.orders, Painter(battle.flow.view)
    if (offered := orders.offered()) is None:
        return None
    (seat, cards), in_hand = offered, orders.in_hand()
    name = battle.flow.view.name(seat)
    if in_hand:
        odds = f", at {in_hand.percent}%" if in_hand.order.search.spec.attack else ""
        lines = [Line(paint(f"{in_hand.plan}{odds}. {name} can play a card.", STRONG))]
        lines += [Line(paint(card)) for card in in_hand.cards]
    else:
        lines = [Line(paint(f"{name} has lost a miniature, and can play a card.", STRONG))]
    offers = [Offer("enter", "No card", battle.deed(orders.play_card, None))]
    for number, one in enumerate(cards[:9], 1):
        label = f"{one.face.name}: {one.effect}"
        offers.append(Offer(str(number), label, battle.deed(orders.play_card, one.card)))
    mute = battle.deed(partial(orders.play_card, None, not_this_turn=True))
    return Asking(lines, [*offers, Offer("0", "No, for all of this turn", mute)], _highlight(in_hand))


def _highlight(in_hand: InHand | None) -> Highlight:
    return Highlight(in_hand.order.miniature, goal=in_hand.order.goal) if in_hand else Highlight()
