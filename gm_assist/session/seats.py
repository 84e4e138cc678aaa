"""Which seats bots play, and whether one person plays the rest."""

from collections.abc import Mapping

from gm_assist.engine.model.settings import BotsSeated, PlayedAlone
from gm_assist.engine.run.game import Game
from gm_assist.scenario.field_store import Seat

_SEVERAL_SEATS = ("One person plays several seats, with no curtain.", ())


def seat_at_the_start(game: Game, bots: Mapping[Seat, str], *, alone: bool) -> None:
    """One person among bots has nobody to hide from either."""
    if alone or (bots and len(bots) + 1 >= game.opening.players):
        several = len(bots) + 1 < game.opening.players
        game.remember(PlayedAlone(True), _SEVERAL_SEATS if several else None)
    for seat, kind in bots.items():
        give_seat(game, seat, kind)


def give_seat(game: Game, seat: Seat, kind: str | None, *, same_person: bool = False) -> None:
    """To a kind of bot, or with None to a person. The table is told, and no undo takes that back.

    A further person brings the curtain into a game that was played alone, unless it is the `same_person`.
    """
    bots = sorted((one, own) for one, own in {**game.settings.bots, seat: kind}.items() if own)
    words = "{player}'s seat goes to a bot ({text})." if kind else "A person takes over {player}'s seat."
    game.remember(BotsSeated(tuple(bots)), (words, (seat, kind) if kind else (seat,)))
    if same_person:
        game.remember(PlayedAlone(True), _SEVERAL_SEATS)
