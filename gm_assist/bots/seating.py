"""Reads and checks which bots are asked for in a game with people."""

from collections.abc import Mapping

from gm_assist.bots.kinds import DEFAULT, check_kind
from gm_assist.bots.phase_moves import model_of
from gm_assist.engine.arguments.kinds import ANY_PLAYER, YesNoKind
from gm_assist.engine.run.game import Game
from gm_assist.errors import Invalid
from gm_assist.scenario.field_store import GAME, Seat
from gm_assist.session.roster import read_roster
from gm_assist.text import fold, quoted


def check_seating(game: Game, bots: Mapping[Seat, str]) -> None:
    for kind in bots.values():
        model_of(game.book)
        check_kind(kind)


def seating_from(game: Game, bots: str | None, solo: str) -> tuple[dict[Seat, str], bool]:
    """From `all`, or names such as `Bob,Cy:random`; and from a yes or a no."""
    things, seats = game.state.things, dict[Seat, str]()
    entries = read_roster(bots or "")
    if bots is not None and not entries:
        raise Invalid("The option bots names nobody. Write bots=all, or bots=NAME,NAME.")
    for entry in entries:
        name, colon, kind = entry.partition(":")
        named = things[GAME]["players"] if fold(name) == "all" else [ANY_PLAYER.parse(name, things)]
        seats |= dict.fromkeys(named, fold(kind.strip()) if colon else DEFAULT)
    if fold(solo) not in YesNoKind.WORDS:
        raise Invalid(f"The option solo takes yes or no, not {quoted(solo)}.")
    check_seating(game, seats)
    return seats, YesNoKind().parse(solo, things)
