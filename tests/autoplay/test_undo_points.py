"""One undo goes back to a person's last decision, whatever rolls and bots' moves came after it."""

from random import Random

import pytest

from gm_assist.autoplay.fight_questions import fight_question
from gm_assist.autoplay.order_menu import order_menu
from gm_assist.engine.rules.action import NEXT
from gm_assist.mechanics.miniatures.store import can_act
from gm_assist.scenario.field_store import GAME
from tests.fight_set_ups import encounter, live_game, trench

MASQUERADE = ("new masquerade Ann Bob Cy seed=3", "lay-table screen", "host Bob", "next activation")


def decide(live, rng):
    """Make one decision at random for the person in seat 1, and let the bots follow as the screen does."""
    game, things = live.game, live.game.state.things
    if shown := live.cursor.shown_cards:
        live.play_card(rng.choice([None, shown.finders[0].card]))
    elif live.awaited_choice():
        live.choose(rng.choice(fight_question(game).answers)[1])
    elif things[GAME]["active"] == 1 and (able := can_act(things, 1)):
        if (entries := order_menu(live.cursor, able[0])[:3]) and rng.random() < 0.9:
            live.give_order(rng.choice(entries).order)
        else:
            live.end_activation(able[0])
    else:
        game.play(NEXT)
    while (spent := live.spent_miniature()) or live.has_more():
        live.end_activation(spent) if spent else live.step()


@pytest.mark.parametrize(
    ("lines", "bots"),
    [(encounter(), [2]), (trench(), [2, 3]), (MASQUERADE, [2, 3])],
    ids=["cards", "dice", "duels"],
)
def test_undo_and_redo_stop_at_each_decision_and_nowhere_else(lines, bots):
    table, live = live_game(lines, *bots)
    game, rng, stops = table.game, Random(1), []
    while len(stops) < 40 and game.state.things[GAME]["phase"] != "over":
        stops.append(len(game.done))
        decide(live, rng)
    stops, end = sorted({*stops} - {len(game.done)}), len(game.done)
    assert end - stops[0] > 2 * len(stops)
    for stop in reversed(stops):
        for _ in range(live.steps_to_undo()):
            game.undo()
        assert len(game.done) == stop, game.undone[-1].step
        assert not live.has_more()
    for stop in (*stops[1:], end):
        for _ in range(live.steps_to_redo()):
            game.redo()
        assert len(game.done) == stop
