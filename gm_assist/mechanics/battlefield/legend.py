"""The measurements that a map is set up by, in words."""

from collections.abc import Sequence

from gm_assist.mechanics.battlefield.geometry import BattlefieldMap, Feature, Limit, Point
from gm_assist.text import listing

_LIMITS = {
    "on": "on {area}",
    "wholly_in": "wholly in {area}",
    "wholly_within": "wholly within {inches} of {area}",
    "away_from": "{inches} or more from {area}",
    "inside": "{inches} or more from {area}",
}


def inches(length: float) -> str:
    return f'{length:g}"'


def position(plan: BattlefieldMap, point: Point) -> str:
    """From the nearer edge each way."""
    x, y = point
    across = f"W {inches(x)}" if 2 * x <= plan.width else f"E {inches(plan.width - x)}"
    return f"{across}, " + (f"N {inches(y)}" if 2 * y <= plan.depth else f"S {inches(plan.depth - y)}")


def _limit(limit: Limit) -> str:
    return _LIMITS[limit.how].format(area=limit.area.name, inches=inches(limit.inches))


def terms(plan: BattlefieldMap, alike: Sequence[Feature]) -> list[str]:
    """Where the markers with one text stand, or may be placed."""
    first = alike[0]
    if first.shape == "marker":
        return [
            (f"{one.area.name}: " if len(alike) > 1 else "") + position(plan, one.area.middle)
            for one in alike
        ]
    if first.shape != "placed":
        return []
    shared = [limit for limit in first.limits if all(limit in one.limits for one in alike)]
    own = [limit for one in alike for limit in one.limits if limit not in shared]
    limits = (
        [f"{first.copies} each {own[0].how.replace('_', ' ')} {listing(one.area.name for one in own)}"]
        if own
        else []
    )
    limits += map(_limit, shared)
    if first.clear_of_markers:
        limits.append(f"{inches(first.clear_of_markers)} from the fixed markers")
    if first.apart:
        limits.append(f"{inches(first.apart)} apart")
    count = f"{sum(one.copies for one in alike)} to place"
    return [f"{count}: {'; '.join(limits)}" if limits else count]
