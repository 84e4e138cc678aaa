"""The lines of a menu, and the letters that they get."""

from collections.abc import Callable, Iterable
from functools import partial
from string import ascii_lowercase
from typing import NamedTuple

from gm_assist.engine.views.menus import MenuEntry
from gm_assist.tui.flows.game_flow import GameFlow

_TAKEN = "lnpqruvxy"


class Offer(NamedTuple):
    """One line of a menu."""

    key: str | None
    """The key that it would like."""
    label: str
    run: Callable[[], object]
    closed: str | None = None
    aside: str = ""


def with_keys(offers: Iterable[Offer], own: str = "", taken: str = "") -> list[Offer]:
    """Gives each offer its key, or a free letter if that is taken. It may use the reserved keys in `own`."""
    used, keyed = set(_TAKEN + taken) - set(own), list[Offer]()
    for offer in offers:
        letters = (letter for letter in offer.label.lower() + ascii_lowercase if letter in ascii_lowercase)
        key = next((key for key in (offer.key, *letters) if key and key not in used), None)
        used.add(key or "")
        keyed.append(offer._replace(key=key))
    return keyed


def offer_of(flow: GameFlow, entry: MenuEntry) -> Offer:
    shown = entry.action.presentation
    return Offer(shown.key, entry.action.label, partial(flow.choose, entry), entry.closed, shown.terms)
