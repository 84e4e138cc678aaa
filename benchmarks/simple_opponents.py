"""Three simple opponents for the table, each of which plays by one habit that a newcomer might have.

They differ only in their miniatures' orders. All else, such as deploying, cards and alliances, they do as a
tactician does, so that a win against them is a win on the table.
"""

from gm_assist.autoplay.choices import HoldPositionDecision, MiniatureOrderRequest
from gm_assist.bots.targets import orders_by_distance
from gm_assist.mechanics.miniatures.store import can_act


def rush_the_objective(situation, prompt, miniature):
    """Do the nearest objective, or else go to the nearest place that scores, or else attack the nearest
    enemy.

    A miniature that is in a place that scores stays there, and attacks what it can reach without moving.
    """
    things, figure = situation.game.state.things, situation.game.state.things[miniature]
    others = [finder for finder in prompt.finders if not finder.spec.attack and finder.rule.number > 0]
    objectives = _nearest(situation, prompt, miniature, [one for one in others if not one.rule.only_walks])
    if objectives := [order for order in objectives if order.target is not None] or objectives:
        return objectives[0]
    walks = [one for one in others if one.rule.only_walks and (figure["carries"] or not one.spec.carrying)]
    walks = [one for one in walks if one.spec.carrying] or walks
    if places := _nearest(situation, prompt, miniature, walks):
        return places[0]
    if any(not order.walk_length for one in walks for order in one.possible_orders(things, miniature)):
        return _attack(things, prompt, miniature, lambda approach: approach.arrives and not approach.legs)
    return attack_the_nearest(situation, prompt, miniature)


def attack_the_nearest(situation, prompt, miniature):
    """Attack the nearest enemy that is within reach, or else go towards the nearest."""
    things = situation.game.state.things
    return _attack(things, prompt, miniature, lambda approach: approach.arrives) or _attack(
        things, prompt, miniature, lambda approach: approach.legs
    )


def hold_back_and_shoot(situation, prompt, miniature):
    """Attack what comes within reach, and otherwise wait, but rush the objective in the last two turns."""
    things, book = situation.game.state.things, situation.game.book
    if things[0]["turn"] >= (book.schedule.last_turn(things) or 3) - 1:
        return rush_the_objective(situation, prompt, miniature)
    return _attack(things, prompt, miniature, lambda approach: approach.arrives and len(approach.legs) < 2)


HABITS = {"rush": rush_the_objective, "attack": attack_the_nearest, "hold back": hold_back_and_shoot}


def simple_opponent(habit, otherwise):
    """Return a bot that orders its miniatures by a habit, and leaves every other choice to another bot."""

    def bot(situation, prompt):
        if not isinstance(prompt, MiniatureOrderRequest):
            return otherwise(situation, prompt)
        miniature = can_act(situation.game.state.things, prompt.seat)[0]
        return HABITS[habit](situation, prompt, miniature) or HoldPositionDecision(miniature)

    return bot


def _nearest(situation, prompt, miniature, finders):
    """List the nearest order of each kind that would do something, the nearest first."""
    found = (next(orders_by_distance(situation, prompt, finder, miniature), None) for finder in finders)
    return sorted(filter(None, found), key=lambda order: order.walk_length)


def _attack(things, prompt, miniature, will_do):
    """Return an attack on one of the four nearest enemies whose moves will do, or None."""
    for finder in (finder for finder in prompt.finders if finder.spec.attack):
        targets = (
            finder.attacks_on(things, miniature, enemy)
            for _, enemy in sorted(finder.destinations(things, miniature))
        )
        for _, orders in zip(range(4), filter(None, targets), strict=False):
            for order in orders:
                if order.id not in prompt.ruled_out and will_do(order.approach(things)):
                    return order
    return None
