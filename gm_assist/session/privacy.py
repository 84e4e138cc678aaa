"""PINs. They stop a curious friend at the keyboard, not someone who reads the save file."""

import hashlib
import hmac
import secrets
from collections.abc import Callable
from typing import TypeAlias

from gm_assist.engine.model.records import Pin, PinSet, TokenSet
from gm_assist.engine.model.viewers import REFEREE, TABLE, Viewer, seat_of
from gm_assist.engine.run.game import Game
from gm_assist.engine.views.view import View
from gm_assist.errors import Invalid
from gm_assist.scenario.field_store import Phrase, Seat


def _digest(salt: str, pin: str) -> str:
    return hashlib.sha256(f"{salt}/{pin}".encode(errors="replace")).hexdigest()


def has_pin(game: Game, viewer: Viewer) -> bool:
    return game.pin_of(viewer) is not None


def pin_matches(game: Game, viewer: Viewer, pin: str) -> bool:
    kept = game.pin_of(viewer)
    return kept is None or hmac.compare_digest(kept.digest, _digest(kept.salt, pin))


def set_pin(game: Game, viewer: Viewer, pin: str) -> None:
    salt = secrets.token_hex(8)
    game.remember(PinSet(viewer, Pin(salt, _digest(salt, pin)) if pin else None))


PinPrompt: TypeAlias = Callable[[str], str]
"""Asks a person for a PIN. It is given the name of the PIN's owner."""


def has_more_than_the_table(game: Game, viewer: Viewer) -> bool:
    """Say whether a viewer may be shown anything that the table is not: a secret, or a private note."""
    table = View(game, TABLE)
    has_secrets = game.book.field_rules.has_secrets and not table.sees_everything()
    return viewer != TABLE and (has_secrets or table.log.has_memos())


def admit(game: Game, viewer: Viewer, ask_pin: PinPrompt | None) -> bool:
    """Check the viewer's PIN, if an unfinished game has one. Return whether a PIN was passed over.

    With no `ask_pin` a program is asking. It cannot be asked, so it is let in, and the log should say so.
    """
    table = View(game, TABLE)
    if table.over or not has_pin(game, viewer):
        return False
    whose = table.name(seat) if (seat := seat_of(viewer)) else "The referee"
    if ask_pin and not pin_matches(game, viewer, ask_pin(whose)):
        raise Invalid("That is not the PIN.")
    return ask_pin is None


def notice_of_look(opening: str, viewer: Viewer, ending: str = ".") -> Phrase:
    """Word the log's line about a look, as in "A script looked at" + "Bob's secrets" + "."."""
    if viewer == REFEREE:
        return f"{opening} every secret{ending}", ()
    return f"{opening} {{player}}'s secrets{ending}", (viewer,)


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
