"""Games that bots play by themselves, live or a step at a time, for the tests of the bots."""

from gm_assist.autoplay.choices import DecisionRequest
from gm_assist.autoplay.live import LiveGameWithBots
from gm_assist.bots.learned.vp_estimates import vp_heading
from gm_assist.bots.learned.weights_cache import TrainingSetup, load_weights, needs_learning
from gm_assist.bots.pool import BotPool
from gm_assist.bots.random_bot import random_bot
from gm_assist.engine.model.viewers import TABLE
from gm_assist.engine.views.view import View
from gm_assist.session.seats import seat_at_the_start
from tests.scripted_game import ScriptedGame, shipped


def shipped_runs(book, model):
    """The weights that a simulation of a shipped scenario plays by, which on a table with VP are none."""
    return tuple(load_weights(book, TrainingSetup(model, {}))) if needs_learning(book, model) else ()


def learned(scenario, model):
    return next(iter(shipped_runs(shipped().find(scenario), model)), {})


def paid_to_others_by(face):
    """The heading of the weights for the VP that a card of Alliance & Betrayal brings its holder's rivals."""
    return vp_heading(shipped().find("alliance-and-betrayal"), face, own=False)


def live_game(game):
    return LiveGameWithBots(game, BotPool(game))


def hint_for(game, seat):
    pool = BotPool(game)
    return pool.hint(LiveGameWithBots(game, pool).prompt_for(seat))


def prompts_of(cursor, bot=random_bot):
    """Play a game a step at a time, and yield each prompt before the bot answers it."""
    while step := cursor.next_step():
        if isinstance(step, DecisionRequest):
            yield step
            step = bot(cursor, step)
        cursor.carry_out(step)


def with_bots(*lines, kind="tactician"):
    table = ScriptedGame(*lines)
    seat_at_the_start(table.game, dict.fromkeys(View(table.game, TABLE).seats, kind), alone=False)
    return table, live_game(table.game)


def play_on(live, until=lambda: False):
    while live.has_more() and not until():
        live.step()
        if live.attempt:
            live.resolve(live.attempt, None)


def played_out(*lines, kind="tactician"):
    table, live = with_bots(*lines, kind=kind)
    play_on(live)
    return table


def log_of(table):
    return [line.text for line in View(table.game, TABLE).log.recent(None)]
