"""Measures from many points to several scoring areas at once."""

from collections.abc import Sequence

import numpy as np

from gm_assist.bots.positional.terrain_tables import Array
from gm_assist.mechanics.battlefield.geometry import BattlefieldArea
from gm_assist.mechanics.miniatures.measuring import SHARE_OF_RADIUS
from gm_assist.mechanics.miniatures.scoring_areas import ScoringArea


class ScoringAreaArrays:
    """Several scoring areas as arrays, which say for many points at once how far each is from each area."""

    def __init__(self, areas: Sequence[ScoringArea], parts: Sequence[str]) -> None:
        """Build the arrays. `parts` says how much of a base must be in each area: a measure's `part`."""
        limits, self._starts = list[tuple[BattlefieldArea, float, float, float]](), []
        for area, part in zip(areas, parts, strict=True):
            self._starts.append(len(limits))
            limits.append((area.area, 1, area.within, SHARE_OF_RADIUS[part]))
            limits += [(other, -1, -inches, -1) for other, inches in area.away_from]
        boxes = np.array([(*box.middle, box.width / 2, box.depth / 2, *rest) for box, *rest in limits])
        self._x, self._y, self._half_width, self._half_depth, self._sign, self._within, self._share = boxes.T

    def gaps(self, points: Array, radius: Array | float) -> Array:
        """Return the inches from a base at each point (rows) to each area (columns). Inside is below 0."""
        across = np.abs(points.real[:, None] - self._x) - self._half_width
        down = np.abs(points.imag[:, None] - self._y) - self._half_depth
        outside = np.hypot(np.maximum(across, 0), np.maximum(down, 0))
        signed = outside + np.minimum(np.maximum(across, down), 0)
        gaps = signed * self._sign - (self._within + self._share * radius)
        return gaps if len(self._starts) == len(self._x) else np.maximum.reduceat(gaps, self._starts, axis=1)
