"""A game already under way against bots, for a newcomer to sit down at."""

import secrets

from gm_assist.bots.kinds import DEFAULT
from gm_assist.bots.live_bots import LiveBots
from gm_assist.bots.live_orders import LiveOrders
from gm_assist.bots.models import lay_table
from gm_assist.catalog.catalog import Library
from gm_assist.engine.model.records import ATTEMPT, AllRolled, BotsSeated, PlayedAlone, Settings
from gm_assist.engine.model.viewers import TABLE
from gm_assist.engine.run.game import Game
from gm_assist.engine.run.opening import open_game
from gm_assist.engine.views.view import View
from gm_assist.errors import GmError, SaveError
from gm_assist.folders import home
from gm_assist.journal.journal import Journal
from gm_assist.mechanics.miniatures.rules import Tabletop
from gm_assist.mechanics.miniatures.view import TabletopView
from gm_assist.mechanics.playtest_model.schema import PlaytestKey
from gm_assist.scenario.field_store import Seat, seats_up_to

NAMES = ("Newcomer", "Ada", "Bram", "Cleo", "Dov", "Esme", "Finn", "Gus", "Hana", "Ivo", "Juno", "Kai")
_TRIES = 200


def open_demo(library: Library) -> Journal:
    """Each demo replaces the last."""
    models = {name: PlaytestKey.of(one).playtest for name, one in library.books.scenarios.items()}
    offered = (name for name, model in models.items() if model and model.demo)
    if (book := library.books.get(next(offered, ""))) is None:
        raise GmError('No scenario that is loaded has a demo. "gm-assist list" shows what is wrong.')
    first = Game(book, open_game(book, NAMES[: book.scenario.players.max], {"referee": "no"}))
    games = (first.afresh(secrets.randbits(128)) for _ in range(_TRIES))
    if (played := next(filter(_reaches_a_good_moment, games), None)) is None:
        raise GmError(f"{book.scenario.title} did not come to a moment that would make a demo.")
    path, game = home() / "demo.jsonl", played.afresh(played.seed)
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise SaveError(f"The demo cannot be kept in {path.parent}: {error.strerror}.") from None
    journal = Journal.create(path, game, replacing=True)
    for past in played.done:
        if past.step.label != ATTEMPT or len(past.step.moves) > 1:  # a failed one changed nothing
            game.adopt(past.step)
    game.remember(AllRolled(True))
    game.remember(PlayedAlone(True))
    game.remember(BotsSeated(tuple((seat, DEFAULT) for seat in seats_up_to(game.opening.players)[1:])))
    return journal


def _reaches_a_good_moment(game: Game) -> bool:
    """The first seat's go in turn 2, with everyone in the game, its secret still kept, and a real choice."""
    if game.book.registry.find(Tabletop):
        game.play(lay_table(game.book, "screen"))
    game.settings = Settings(bots=dict.fromkeys(seats_up_to(game.opening.players), "random"))
    company = LiveBots(game)
    while not (view := View(game, TABLE)).over and view.turn <= 2:
        if (view.turn, view.active) == (2, 1):
            has_a_secret = any(tag.withheld for tag in view.notes.tags(Seat(1)))
            return has_a_secret and not any(map(view.is_out, view.seats)) and _has_a_choice(company, view)
        company.step()
        if company.attempt:
            company.resolve(company.attempt, None)
    return False


def _has_a_choice(company: LiveBots, view: View) -> bool:
    """At a table, that is two kinds of order within reach."""
    if (table := company.table) is None:
        return True
    options = LiveOrders(company, table).options(TabletopView(view).can_act(Seat(1))[0])
    return len({one.order.search for one in options if one.in_reach}) > 1
