"""Games that tacticians play by themselves, as they do in front of people."""

from gm_assist.bots.live_bots import LiveBots
from gm_assist.bots.tactics.lessons import Lesson, recall
from gm_assist.bots.tactics.worths import card_subject, heading_for
from gm_assist.engine.model.viewers import TABLE
from gm_assist.engine.views.view import View
from gm_assist.session.seats import seat_at_the_start
from tests.scripted_game import ScriptedGame, shipped


def learned(scenario, model):
    return recall(shipped().find(scenario), Lesson(model, {}))[0]


def paid_to_others_by(face):
    """The heading of the weights for the VP that a card of Alliance & Betrayal brings its holder's rivals."""
    return heading_for(card_subject(shipped().find("alliance-and-betrayal"), face), own=False)


def with_bots(*lines, kind="tactician"):
    table = ScriptedGame(*lines)
    seat_at_the_start(table.game, dict.fromkeys(View(table.game, TABLE).seats, kind), alone=False)
    return table, LiveBots(table.game)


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
