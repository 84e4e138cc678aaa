"""The whole map, with the measurements to set it up by, each marker's limits, and a suggested layout."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.containers import Horizontal

from gm_assist.errors import Illegal
from gm_assist.mechanics.battlefield.geometry import BattlefieldMap, Feature, Limit, Point
from gm_assist.mechanics.battlefield.layout import Layout, suggest_layout
from gm_assist.text import listing
from gm_assist.tui.map_drawing import SIGNS, Canvas, inches, labelled, sign_of
from gm_assist.tui.page import Key, Page, scroll_keys
from gm_assist.tui.rows import Part, Row, line, paragraphs
from gm_assist.tui.widgets import Panel, Rows

_LIMITS = {
    "on": "on {area}",
    "wholly_in": "wholly in {area}",
    "wholly_within": "wholly within {inches} of {area}",
    "away_from": "{inches} or more from {area}",
    "inside": "{inches} or more from {area}",
}


def position(plan: BattlefieldMap, point: Point) -> str:
    """From the nearer edge each way."""
    x, y = point
    across = f"W {inches(x)}" if 2 * x <= plan.width else f"E {inches(plan.width - x)}"
    return f"{across}, " + (f"N {inches(y)}" if 2 * y <= plan.depth else f"S {inches(plan.depth - y)}")


def _limit(limit: Limit) -> str:
    return _LIMITS[limit.how].format(area=limit.area.name, inches=inches(limit.inches))


def _terms(plan: BattlefieldMap, alike: Sequence[Feature]) -> str:
    """Where the markers with one text stand, or may be placed."""
    first = alike[0]
    if first.shape == "marker":
        return "\n".join(
            f"{one.area.name}: " * (len(alike) > 1) + position(plan, one.area.middle) for one in alike
        )
    if first.shape != "placed":
        return ""
    shared = [limit for limit in first.limits if all(limit in one.limits for one in alike)]
    own = [limit for one in alike for limit in one.limits if limit not in shared]
    terms = (
        [f"{first.copies} each {own[0].how.replace('_', ' ')} {listing(one.area.name for one in own)}"]
        if own
        else []
    )
    terms += map(_limit, shared)
    terms += [f"{inches(first.clear_of_markers)} from the fixed markers"] * bool(first.clear_of_markers)
    terms += [f"{inches(first.apart)} apart"] * bool(first.apart)
    return f"{sum(one.copies for one in alike)} to place" + ": " * bool(terms) + "; ".join(terms)


class MapPage(Page):
    def __init__(self, title: str, plan: BattlefieldMap) -> None:
        super().__init__()
        self._title, self._plan = title, plan
        self._drawing, self._legend = Rows(id="drawing"), Panel("Measurements", id="text")
        self._alike: dict[str, list[Feature]] = {}
        for feature in sorted(plan.features, key=lambda feature: feature.shape != "placed"):
            self._alike.setdefault(feature.text, []).append(feature)
        self._to_place = [alike for alike in self._alike.values() if alike[0].shape == "placed"]
        self._shaded, self._suggestions = 0, 0
        self._layout: Layout | None = None

    def body(self) -> ComposeResult:
        yield Horizontal(self._drawing, self._legend)

    def draw(self) -> None:
        width, height = self.gm.window
        canvas = Canvas(self._plan, width * 11 // 20, height - 2)
        shaded = self._to_place[self._shaded] if self._to_place and not self._layout else []
        self.banner.show(self._title, mode=self.gm.mode)
        self._drawing.styles.width = canvas.columns + 2
        self._drawing.show(canvas.rows(self._layout, shaded))
        entries = [self._entry(alike, alike is shaded) for text, alike in self._alike.items() if text]
        note = line("W, N, E and S are inches from that edge to a base's centre.", "muted")
        self._legend.show(paragraphs([self._suggested(), [row for rows in entries for row in rows], [note]]))

    def keys(self) -> list[Key]:
        keys = []
        if self._to_place:
            keys.append(Key("s", "Suggest another" if self._layout else "Suggest a layout", self._suggest))
        if self._layout or len(self._to_place) > 1:
            keys.append(Key("tab", "Limits" if self._layout else "Next marker's limits", self._shade_next))
        closing = [Key("escape", "Back", self.close), *(Key(key, None, self.close) for key in "Mq")]
        return [*keys, *scroll_keys(self._legend, label="Scroll"), *closing]

    def _entry(self, alike: Sequence[Feature], shaded: bool) -> list[Row]:
        first = alike[0]
        rows = [Row(((first.text, ""),), ((f"{sign_of(first)} ", "key" if first.sign else "muted"),))]
        for terms in _terms(self._plan, alike).splitlines():
            margin: Part = (f"{SIGNS['allowed']} ", "good") if shaded else ("  ", "")
            rows.append(Row(((terms, "strong"),), (margin,), current=shaded))
        return rows

    def _suggested(self) -> list[Row]:
        rows = [
            Row(((position(self._plan, point), ""),), ((f"{label:<3} ", "key"),))
            for label, _, point in labelled(self._layout or [])
        ]
        return [line("A legal layout", "heading")._replace(current=True), *rows] if rows else []

    def _suggest(self) -> None:
        self._suggestions += 1
        if not (layout := suggest_layout(self._plan, self._suggestions)):
            raise Illegal("No layout was found within these limits. Another try may find one.")
        self._layout = layout

    def _shade_next(self) -> None:
        self._shaded = (self._shaded + (not self._layout)) % len(self._to_place)
        self._layout = None
