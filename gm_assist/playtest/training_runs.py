"""Widens each interval by how far the tactician's separate runs of learning disagree."""

from collections.abc import Sequence
from math import inf, sqrt
from statistics import fmean, stdev
from typing import Any

_ESTIMATE = {"value", "low", "high"}
_BOUNDS = {"share": (0, 1), "shares": (0, 1), "vp_by_seat": (0, inf)}
_NO_DATA = ((0, 0, 1), (0, -1, 1))
"""The estimate of a share, and of a difference in shares, from no games."""
_BEYOND_LUCK = 1.94
"""Among four runs that are alike, 1 in 100 has a spread so many times what luck would give."""


def widened(found: Any, by_run: Sequence[Any], bounds: tuple[float, float] = (-inf, inf)) -> Any:
    """`by_run` holds the same findings, from the games of each run alone.

    An estimate's interval then also covers Student's for the mean of the runs. Where the runs differ by more
    than luck, it gains `runs`, with the least and the greatest of their values.
    """
    if isinstance(found, list):
        alike = [one for one in by_run if len(one) == len(found)]
        return [widened(part, [one[at] for one in alike], bounds) for at, part in enumerate(found)]
    if not isinstance(found, dict):
        return found
    if found.keys() != _ESTIMATE:
        return {
            key: widened(part, [one[key] for one in by_run if key in one], _BOUNDS.get(key, bounds))
            for key, part in found.items()
        }
    runs = [one for one in by_run if (one["value"], one["low"], one["high"]) not in _NO_DATA]
    return _widened_estimate(found, runs, bounds) if len(runs) > 1 else found


def _widened_estimate(
    found: dict[str, float], runs: Sequence[dict[str, float]], bounds: tuple[float, float]
) -> dict[str, Any]:
    from scipy.special import stdtrit  # slow to import, and only findings need it

    values = [one["value"] for one in runs]
    spread, luck = stdev(values), fmean((one["high"] - one["low"]) / 3.92 for one in runs)
    reach = float(stdtrit(len(runs) - 1, 0.975)) * spread / sqrt(len(runs))
    least, most = bounds
    low, high = max(found["value"] - reach, least), min(found["value"] + reach, most)
    estimate: dict[str, Any] = {
        **found,
        "low": round(min(found["low"], low), 5),
        "high": round(max(found["high"], high), 5),
    }
    return estimate | {"runs": [min(values), max(values)]} if spread > _BEYOND_LUCK * luck else estimate
