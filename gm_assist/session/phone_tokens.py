"""A seat's token: the one thing that a phone shows to be given that seat."""

import hmac
import secrets

from gm_assist.engine.model.settings import TokenSet
from gm_assist.engine.model.viewers import TABLE
from gm_assist.engine.run.game import Game
from gm_assist.engine.views.view import View
from gm_assist.scenario.field_store import Seat

_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"
"""None that looks like another."""
_LENGTH = 20


def token_of(game: Game, seat: Seat) -> str | None:
    return game.settings.tokens.get(seat)


def issue_token(game: Game, seat: Seat) -> str:
    """The seat's token, which is made if it has none."""
    if (token := token_of(game, seat)) is None:
        token = "".join(secrets.choice(_LETTERS) for _ in range(_LENGTH))
        game.remember(TokenSet(seat, token))
    return token


def revoke_token(game: Game, seat: Seat) -> None:
    game.remember(TokenSet(seat, None), ("{player}'s link for a phone is revoked.", (seat,)))


def seat_of_token(game: Game, token: str) -> Seat | None:
    """A seat that a bot has is nobody's."""
    for seat in View(game, TABLE).seats:
        if (own := token_of(game, seat)) and hmac.compare_digest(own.encode(), token.encode()):
            return None if seat in game.settings.bots else seat
    return None


def carry_tokens_over(old: Game, new: Game) -> None:
    """For a rematch: whoever has the same name keeps their link."""
    before, now = View(old, TABLE), View(new, TABLE)
    tokens = {before.name(seat): token_of(old, seat) for seat in before.seats}
    for seat in now.seats:
        if token := tokens.get(now.name(seat)):
            new.remember(TokenSet(seat, token), ("{player} keeps their link for a phone.", (seat,)))
