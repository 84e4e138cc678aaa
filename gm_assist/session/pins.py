"""PINs. They stop a curious friend at the keyboard, not someone who reads the save file."""

import hashlib
import hmac
import secrets

from gm_assist.engine.model.settings import Pin, PinSet
from gm_assist.engine.model.viewers import Viewer
from gm_assist.engine.run.game import Game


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
