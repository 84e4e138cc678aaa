"""A miniature's activation goes on correctly after an undo, a resume or a change of seat in its middle."""

from random import Random

import pytest

from gm_assist.autoplay.cursor import AutoplayCursor
from gm_assist.autoplay.models import model_of, open_for_bots
from gm_assist.autoplay.order_menu import order_menu
from gm_assist.autoplay.orders import walk_to
from gm_assist.autoplay.phase_moves import orders_of
from gm_assist.bots.random_bot import random_bot
from gm_assist.engine.run.game import Game
from gm_assist.mechanics.miniatures.fighting.steps import next_step
from gm_assist.mechanics.miniatures.store import STANDING, acting, can_act
from gm_assist.scenario.field_store import GAME
from gm_assist.session.seats import give_seat
from tests.bots.bot_games import live_game, play_on, prompts_of, with_bots
from tests.scripted_game import shipped
from tests.simple_table import ACTIVATING, outpost
from tests.table_games import words_and_views
from tests.umpire import check

GAMES = [
    "masquerade Ann Bob Cy Dee",
    "alliance-and-betrayal Ann Bob Cy",
    "malifaux-encounter Ann Bob",
    "alchemical-machines Ann Bob",
]


def has_actions_left(game):
    """Say whether a miniature could take another order now. Rolls, and the choice of a stone, come first."""
    if not (now := acting(game.state.things)) or next_step(game.state.things):
        return False
    return bool(now[1]) and game.done[-1].step.moves[-1].action not in ("gather", "choose")


def in_mid_activation(new, kind="random"):
    """Return a live game of bots in which a miniature has carried out one order and has AP for another."""
    for seed in range(20):
        table, live = with_bots(f"new {new} seed={seed}", "lay-table screen", kind=kind)
        play_on(live, lambda game=table.game: has_actions_left(game))
        if has_actions_left(table.game):
            return table.game, live
    raise AssertionError("no miniature was ever left with AP")


def resumed(game):
    other = Game(game.book, game.opening)
    for past in game.done:
        other.restore(past.step)
    other.settings = game.settings
    return other


def finish_the_turn(game, live):
    turn = game.state.things[GAME]["turn"]
    play_on(live, lambda: game.state.things[GAME]["turn"] > turn)
    return game.moves_made()


def miniatures_until_the_rest(moves):
    actions = [action for action, _ in moves]
    ordered = moves[: actions.index("rest")] if "rest" in actions else moves
    return {args["miniature"] for action, args in ordered if action in ("walk", "try")}


@pytest.mark.parametrize("kind", ["random", "tactician"])
@pytest.mark.parametrize("new", GAMES)
def test_after_a_resume_the_same_miniature_goes_on_and_no_rule_is_broken(new, kind):
    game, _ = in_mid_activation(new, kind)
    miniature, so_far, other = acting(game.state.things)[0], len(game.moves_made()), resumed(game)
    later = finish_the_turn(other, live_game(other))[so_far:]
    assert later
    assert miniatures_until_the_rest(later) <= {miniature}
    check(words_and_views(other))


@pytest.mark.parametrize("steps", [1, 2, 7])
@pytest.mark.parametrize("new", GAMES)
def test_after_an_undo_into_an_activation_the_bots_play_on_just_as_before(new, steps):
    game, live = in_mid_activation(new)
    depth = len(game.done)
    first = finish_the_turn(game, live)
    while len(game.done) > depth - steps + 1:
        game.undo()
    play_on(live, lambda: len(game.moves_made()) >= len(first))
    assert game.moves_made() == first


def test_an_undo_straight_after_an_order_gives_the_miniature_its_action_points_back():
    game, live = in_mid_activation(GAMES[2])
    order = game.done[-1].step
    game.undo()
    assert acting(game.state.things) is None
    play_on(live, lambda: acting(game.state.things))
    assert game.done[-1].step == order


def test_a_person_who_takes_a_seat_in_mid_activation_finishes_it_and_a_bot_finishes_a_persons():
    game, live = in_mid_activation(GAMES[3])
    miniature, seat = acting(game.state.things)[0], game.state.things[GAME]["active"]
    give_seat(game, seat, None)
    assert not live.has_more()
    assert can_act(game.state.things, seat) == (miniature,)
    assert order_menu(live.cursor, miniature)
    give_seat(game, seat, "random")
    so_far = len(game.moves_made())
    assert miniatures_until_the_rest(finish_the_turn(game, live)[so_far:]) <= {miniature}
    check(words_and_views(game))


@pytest.mark.parametrize("scenario", list(shipped().books))
def test_a_copy_of_the_cursor_plays_on_as_the_original_does_and_leaves_it_alone(scenario):
    book = shipped().find(scenario)
    game = open_for_bots(book, book.scenario.players.min, {}, "table")
    cursor = AutoplayCursor(game, model_of(book).chances(), Random(1))
    for prompt in prompts_of(cursor):
        if game.state.things[GAME]["turn"] and cursor.activation:
            cursor.carry_out(random_bot(cursor, prompt))
            break
    other, bots = resumed(game), dict.fromkeys(game.state.things[GAME]["players"], random_bot)
    cursor.copy(other, Random(2)).play_out(bots, until_turn=3)
    cursor.rng.seed(2)
    cursor.state_cache.clear()
    cursor.play_out(bots, until_turn=3)
    assert game.moves_made() == other.moves_made()


@pytest.mark.parametrize(
    ("inches", "walked", "cost"), [(8.04, 8, 2), (4.09, 4, 1), (8.2, 8.2, 3), (0.05, 0.05, 1)]
)
def test_a_persons_walk_spends_no_action_point_on_a_hair(inches, walked, cost):
    game = outpost(*ACTIVATING).game
    things = game.state.things
    sage = STANDING.of(things[1])[0]
    assert (things[sage]["at"], things[sage]["move"]) == ((4, 4), 4)
    order = walk_to(orders_of(game.book).plain_walk, things, sage, (4 + inches, 4))
    (leg,) = order.approach(things).legs
    assert (leg.points[-1], leg.ap) == (pytest.approx((4 + walked, 4), abs=0.011), cost)
