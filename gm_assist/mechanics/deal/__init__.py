"""Deals one card of a pile to each of some players or pieces: by the app, or with real cards."""

from collections.abc import Iterator

from gm_assist.engine.compile.mechanic import Mechanic
from gm_assist.mechanics.deal.dealing import add_deals, check_piles
from gm_assist.mechanics.deal.schema import DealKey
from gm_assist.scenario.schema.base import FileModel
from gm_assist.text import listing


def _describe(spec: FileModel) -> Iterator[str]:
    if deal := DealKey.of(spec).deal:
        pile = listing(f"{card} × {count}" for card, count in deal.pile.items())
        yield f"deals one {deal.field} to each of {deal.to}, from {pile}"


DEALS = Mechanic("deal", add_deals, try_out=check_piles, describe=_describe)
