"""Just deal: a game that is set up with as few questions as possible, and then waits."""

from collections.abc import Mapping

from gm_assist.engine.actions import Action, Command
from gm_assist.engine.game import Game
from gm_assist.engine.menus import Menu
from gm_assist.engine.rulebook import Rulebook
from gm_assist.engine.sight import TABLE
from gm_assist.engine.views import JUST_DEAL, Line, View
from gm_assist.errors import Invalid
from gm_assist.scenario.types import GAME

NEXT = Command("next", {"phase": None})


def just_deal_options(book: Rulebook, options: Mapping[str, str]) -> dict[str, str]:
    if book.scenario.just_deal is None:
        raise Invalid(f'{book.scenario.title} has nothing to deal by itself. Use "gm-assist play".')
    return dict(options) if "seed" in options else {"referee": "no", **options}


def begin_just_deal(game: Game) -> None:
    game.remember(JUST_DEAL, True)


def go_on_in_full(game: Game, jump: Command) -> None:
    game.play(jump)
    game.remember(JUST_DEAL, False)


def is_waiting(game: Game) -> bool:
    """Whether the dealing is behind it."""
    spec, view = game.book.scenario.just_deal, View(game, TABLE)
    assert spec is not None
    return view.over or view.phase == spec.waits_in or game.book.phases[view.phase].stage == "closing"


def dealt_at(game: Game) -> int:
    """The serial number of the command that began the wait; until then, of the latest record."""
    spec = game.book.scenario.just_deal
    assert spec is not None
    waits = (past.serial for past in game.done if past.after.things[GAME]["phase"] == spec.waits_in)
    return next(waits, game.serial)


def hurry(game: Game) -> Action | list[int] | None:
    """Plays on until people are needed: gives the action to ask about, the seats to call, or None to wait."""
    spec = game.book.scenario.just_deal
    assert spec is not None
    while not is_waiting(game):
        menu = Menu(game, TABLE)
        owed = menu.owed()
        if seats := menu.awaited():
            return seats
        if owed and (owed.name in spec.asks or (owed.deals and not menu.by_the_app(owed))):
            return owed
        game.play(Command(owed.name, {}) if owed and owed.deals else NEXT)
    return None


def true_log(game: Game, view: View) -> list[Line]:
    """The log, without the order, the turn and the rest that `hurry` made up on its way."""
    end = dealt_at(game)
    made_up = {p.serial for p in game.done if p.serial <= end and p.play.moves[-1].action == NEXT.action}
    return [line._replace(turn=0) for line in view.log(None) if line.serial not in made_up]


def start_again(game: Game) -> None:
    while game.done:
        game.undo()
