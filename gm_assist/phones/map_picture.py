"""The battlefield as the pages are sent it: shapes in inches, from the north-west corner."""

from functools import lru_cache
from typing import Any

from gm_assist.engine.views.view import View
from gm_assist.library.paper.map_sheet import MapSheet
from gm_assist.mechanics.battlefield.geometry import BattlefieldMap
from gm_assist.mechanics.battlefield.view import MapView
from gm_assist.mechanics.tabletop.view import TabletopView


def map_picture(view: View) -> dict[str, Any] | None:
    if view.just_deal or (plan := MapView(view).battlefield()) is None:
        return None
    table = TabletopView(view)
    tokens = [
        {"label": one.label, "seat": one.owner, "at": one.at, "marker": one.is_marker, "ready": one.ready}
        for one in (table.tokens() if table.is_deployed() else ())
    ]
    return {
        "width": plan.width,
        "depth": plan.depth,
        "shapes": _shapes(plan, table.signs()),
        "tokens": tokens,
    }


@lru_cache(maxsize=4)
def _shapes(plan: BattlefieldMap, modelled: frozenset[str]) -> list[dict[str, Any]]:
    """A marker that a player places is left out, since the app does not know where it stands."""
    sheet = MapSheet(plan, 1, [], [])
    return [
        {
            "shape": one.shape,
            "box": one.area[1:],
            "at": sheet.caption_at(one) if one.shape == "zone" else one.area.middle,
            "radius": one.radius,
            "clips": sheet.clips(one) if one.shape == "zone" else [],
            "seat": one.owner,
            "sign": one.sign,
            "caption": one.caption._asdict(),
        }
        for one in plan.features
        if one.shape != "placed" and one.letter not in modelled
    ]
