"""PINs. They stop a curious friend at the keyboard, not someone who reads the save file."""

import hashlib
import hmac
import secrets

from gm_assist.engine.run.game import Game


def _digest(salt: str, pin: str) -> str:
    return hashlib.sha256(f"{salt}/{pin}".encode(errors="replace")).hexdigest()


def has_pin(game: Game, viewer: int) -> bool:
    return bool(game.settings.get(f"pin {viewer}"))


def pin_matches(game: Game, viewer: int, pin: str) -> bool:
    if not has_pin(game, viewer):
        return True
    salt, digest = game.settings[f"pin {viewer}"]
    return hmac.compare_digest(digest, _digest(salt, pin))


def set_pin(game: Game, viewer: int, pin: str) -> None:
    salt = secrets.token_hex(8)
    game.remember(f"pin {viewer}", (salt, _digest(salt, pin)) if pin else None)
