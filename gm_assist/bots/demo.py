"""A game already under way against bots, for a newcomer to sit down at."""

import secrets

from gm_assist.bots.live_bots import ALL_ROLLED, LiveBots
from gm_assist.engine.model.visibility import TABLE
from gm_assist.engine.run.game import ATTEMPT, BOTS, SOLO, Game
from gm_assist.engine.run.opening import open_game
from gm_assist.engine.views.view import View
from gm_assist.errors import GmError, SaveError
from gm_assist.folders import home
from gm_assist.journal.journal import Journal
from gm_assist.library.library import Library

NAMES = ("Newcomer", "Ada", "Bram", "Cleo", "Dov", "Esme", "Finn", "Gus", "Hana", "Ivo", "Juno", "Kai")
_TRIES = 200


def open_demo(library: Library) -> Journal:
    """Each demo replaces the last."""
    offered = (name for name, one in library.books.scenarios.items() if one.playtest and one.playtest.demo)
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
        if past.play.label != ATTEMPT or len(past.play.moves) > 1:  # a failed one changed nothing
            game.adopt(past.play)
    game.remember(ALL_ROLLED, True)
    game.remember(SOLO, True)
    game.remember(BOTS, tuple((seat, "planner") for seat in range(2, game.opening.players + 1)))
    return journal


def _reaches_a_good_moment(game: Game) -> bool:
    """The first seat's go in turn 2, with everyone still in the game and its secret still kept."""
    game.settings[BOTS] = tuple((seat, "random") for seat in range(1, game.opening.players + 1))
    company = LiveBots(game)
    while not (view := View(game, TABLE)).over and view.turn <= 2:
        if (view.turn, view.active) == (2, 1):
            return not any(map(view.is_out, view.seats)) and any(tag.withheld for tag in view.tags(1))
        company.step()
        if company.attempt:
            company.resolve(company.attempt, None)
    return False
