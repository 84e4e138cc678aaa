"""Makes the game that `gm-assist demo` opens: one that is under way against bots, at a newcomer's choice."""

import secrets

from gm_assist.autoplay.live import LiveGameWithBots
from gm_assist.autoplay.models import lay_table
from gm_assist.autoplay.order_menu import order_menu
from gm_assist.autoplay.resolvers import AUTOMATIC
from gm_assist.bots.kinds import DEFAULT
from gm_assist.bots.pool import BotPool
from gm_assist.catalog.catalog import ScenarioCatalog
from gm_assist.engine.model.records import (
    ATTEMPT,
    AutoRollModeChanged,
    BotSeatsChanged,
    SessionSettings,
    SoloModeChanged,
)
from gm_assist.engine.model.viewers import TABLE
from gm_assist.engine.run.game import Game
from gm_assist.engine.run.opening import open_game
from gm_assist.engine.views.view import View
from gm_assist.errors import GmError, SaveError
from gm_assist.folders import home
from gm_assist.journal.journal import GameJournal
from gm_assist.mechanics.bargains.talks import BargainView
from gm_assist.mechanics.miniatures.rules import MiniatureRules
from gm_assist.mechanics.miniatures.view import MiniaturesView
from gm_assist.mechanics.playtest_model.schema import PlaytestSchemaMixin
from gm_assist.scenario.field_store import Seat, seats_up_to

_NAMES = ("Newcomer", "Ada", "Bram", "Cleo", "Dov", "Esme", "Finn", "Gus", "Hana", "Ivo", "Juno", "Kai")
_MOST_GAMES = 200
"""How many games are played, at most, in search of one that reaches a good moment for a demo."""


def open_demo(library: ScenarioCatalog) -> GameJournal:
    """Make a demo of the first scenario that offers one, and save it in place of any earlier demo."""
    models = {
        name: PlaytestSchemaMixin.of(scenario).playtest for name, scenario in library.books.scenarios.items()
    }
    offered = (name for name, model in models.items() if model and model.demo)
    if (book := library.books.get(next(offered, ""))) is None:
        raise GmError('No scenario that is loaded has a demo. "gm-assist list" shows what is wrong.')
    first = Game(book, open_game(book, _NAMES[: book.scenario.players.max], {"referee": "no"}))
    games = (first.restarted(secrets.randbits(128)) for _ in range(_MOST_GAMES))
    if (played := next(filter(_play_to_a_good_moment, games), None)) is None:
        raise GmError(f"{book.scenario.title} did not come to a moment that would make a demo.")
    path, game = home() / "demo.jsonl", played.restarted(played.seed)
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise SaveError(f"The demo cannot be kept in {path.parent}: {error.strerror}.") from None
    journal = GameJournal.create(path, game, replacing=True)
    for past in played.done:
        if past.step.label != ATTEMPT or len(past.step.moves) > 1:  # a failed attempt changed nothing
            game.adopt(past.step)
    game.remember(AutoRollModeChanged(True))
    game.remember(SoloModeChanged(True))
    game.remember(BotSeatsChanged(tuple((seat, DEFAULT) for seat in seats_up_to(game.opening.players)[1:])))
    return journal


def _play_to_a_good_moment(game: Game) -> bool:
    """Let bots play the game into turn 2, and say whether the position would make a good demo.

    In a game with bargains, play stops as the talks begin. In any other, it stops when the first seat is to
    act, and that seat must have a secret and a real choice. Either way, everyone must still be in the game.
    """
    if game.book.registry.find(MiniatureRules):
        game.play(lay_table(game.book, "screen"))
    game.settings = SessionSettings(bots=dict.fromkeys(seats_up_to(game.opening.players), DEFAULT))
    live = LiveGameWithBots(game, BotPool(game))
    live.resolver = AUTOMATIC
    while not (view := View(game, TABLE)).over and view.turn <= 2:
        if view.turn == 2 and BargainView(view).rules():
            return not any(map(view.is_out, view.seats))
        if (view.turn, view.active) == (2, 1) and not MiniaturesView(view).is_in_a_fight():
            has_a_secret = any(tag.withheld for tag in view.notes.tags(Seat(1)))
            return has_a_secret and not any(map(view.is_out, view.seats)) and _has_a_choice(live, view)
        live.step()
    return False


def _has_a_choice(live: LiveGameWithBots, view: View) -> bool:
    """Say whether the first seat has a real choice.

    On a table, that takes two kinds of order within reach.
    """
    if not (table := MiniaturesView(view)).mode():
        return True
    entries = order_menu(live.cursor, table.can_act(Seat(1))[0])
    return len({entry.order.finder for entry in entries if entry.in_reach}) > 1
