"""The moves that a menu offers, and the shortcut keys that they get."""

from collections.abc import Callable, Iterable
from functools import partial
from string import ascii_lowercase
from typing import NamedTuple

from gm_assist.engine.views.menus import MenuEntry
from gm_assist.tui.flows.game_flow import GameFlow

_RESERVED_KEYS = "lnpqruvxy"
"""The letters that game screens bind themselves, which a menu's moves therefore cannot have."""


class Offer(NamedTuple):
    """Something that a menu offers to do: its shortcut key, its label and the function that does it."""

    key: str | None
    """The preferred shortcut key. `with_keys` replaces it if it is taken."""
    label: str
    run: Callable[[], object]
    closed: str | None = None
    """The reason why this cannot be done now, or None if it can."""
    aside: str = ""


def with_keys(offers: Iterable[Offer], allowed: str = "", taken: str = "") -> list[Offer]:
    """Return the offers, each with its preferred key or, if that key is taken, with a free letter.

    `allowed` lists reserved keys that these offers may use after all, and `taken` more keys that they may
    not.
    """
    used, keyed = set(_RESERVED_KEYS + taken) - set(allowed), list[Offer]()
    for offer in offers:
        letters = (letter for letter in offer.label.lower() + ascii_lowercase if letter in ascii_lowercase)
        key = next((key for key in (offer.key, *letters) if key and key not in used), None)
        used.add(key or "")
        keyed.append(offer._replace(key=key))
    return keyed


def offer_of(flow: GameFlow, entry: MenuEntry) -> Offer:
    """Return the offer that starts the action of one of the engine's menu entries."""
    shown = entry.action.presentation
    return Offer(shown.key, entry.action.label, partial(flow.choose, entry), entry.closed, shown.terms)
