"""A seat's token: the one thing that a phone shows to be given that seat."""

import hmac
import secrets

from gm_assist.engine.model.visibility import TABLE
from gm_assist.engine.run.game import Game
from gm_assist.engine.views.view import View

_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"
"""None that looks like another."""
_LENGTH = 20


def token_of(game: Game, seat: int) -> str | None:
    token: str | None = game.settings.get(f"token {seat}")
    return token


def issue_token(game: Game, seat: int) -> str:
    """The seat's token, which is made if it has none."""
    if (token := token_of(game, seat)) is None:
        token = "".join(secrets.choice(_LETTERS) for _ in range(_LENGTH))
        game.remember(f"token {seat}", token)
    return token


def revoke_token(game: Game, seat: int) -> None:
    game.remember(f"token {seat}", None, ("{player}'s link for a phone is revoked.", (seat,)))


def seat_of_token(game: Game, token: str) -> int | None:
    """A seat that a bot has is nobody's."""
    for seat in range(1, game.opening.players + 1):
        if (own := token_of(game, seat)) and hmac.compare_digest(own.encode(), token.encode()):
            return None if seat in game.bots else seat
    return None


def carry_tokens_over(old: Game, new: Game) -> None:
    """For a rematch: whoever has the same name keeps their link."""
    before, now = View(old, TABLE), View(new, TABLE)
    tokens = {before.name(seat): token_of(old, seat) for seat in before.seats}
    for seat in now.seats:
        if token := tokens.get(now.name(seat)):
            new.remember(f"token {seat}", token, ("{player} keeps their link for a phone.", (seat,)))
