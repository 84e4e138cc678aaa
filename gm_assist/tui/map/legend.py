"""The legends of the terminal's map, which say what its terrain, its marks and its miniatures are."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from textual.content import Content

from gm_assist.engine.views.view import View
from gm_assist.mechanics.battlefield.geometry import TerrainPiece
from gm_assist.mechanics.miniatures.view import MiniatureOrMarker
from gm_assist.reports.map_legend import (
    describe_look,
    describe_status,
    look_of,
    marks_legend,
    terrain_legend,
)
from gm_assist.reports.map_shapes import MiniaturesMapOverlay
from gm_assist.tui.map.canvas import REACH_SYMBOLS, TERRAIN_SYMBOLS
from gm_assist.tui.text.paint import colour_of
from gm_assist.tui.text.paragraphs import FAINT, MUTED, STRONG, StyledLine, joined, line, styled

if TYPE_CHECKING:
    from gm_assist.autoplay.reach import ReachKind


def reach_key(kinds: Iterable["ReachKind | None"]) -> str:
    """Return the key to some kinds of reachable ground, short enough for the map's frame."""
    shown = set(kinds)
    return "  ".join(f"{symbol} {kind}" for kind, (symbol, _) in REACH_SYMBOLS.items() if kind in shown)


def short_legend(scene: MiniaturesMapOverlay, width: int) -> list[StyledLine]:
    """Return the key to a table's terrain and marks, packed into rows of a width."""
    looks = {look_of(piece.traits) for piece in scene.terrain}
    keys = [
        (styled(*TERRAIN_SYMBOLS[look]), describe_look(look)) for look in TERRAIN_SYMBOLS if look in looks
    ]
    rows: list[Content] = []
    for sign, meaning in keys + _token_keys(scene.tokens):
        entry = sign.pad_left(1) + styled(f" {meaning} ", FAINT)
        if rows and rows[-1].cell_length + entry.cell_length <= width:
            rows[-1] += entry
        else:
            rows.append(entry)
    return [StyledLine(lead=row) for row in rows]


def terrain_lines(terrain: Iterable[TerrainPiece]) -> list[StyledLine]:
    """Return a line for each kind of terrain, with its symbol, its pieces' numbers and its effects."""
    return [
        StyledLine(
            styled(entry.title) + styled(f": {entry.effects}", MUTED),
            styled(*TERRAIN_SYMBOLS[entry.look]).pad_right(1),
        )
        for entry in terrain_legend(terrain)
    ]


def roster_lines(view: View, tokens: Sequence[MiniatureOrMarker]) -> list[StyledLine]:
    """Return the key to the labels, and then a line for each miniature and marker, side by side."""
    if not tokens:
        return []
    lines = [StyledLine(joined(sign + styled(f" {meaning}", MUTED) for sign, meaning in _token_keys(tokens)))]
    for owner in (*view.seats, None):
        style = f"bold {colour_of(owner)}" if owner else STRONG
        own = [token for token in tokens if token.owner == owner]
        lines += [line(view.name(owner) if owner else "Markers", style)] if own else []
        for token in sorted(own, key=lambda token: token.is_marker):
            status = describe_status(token, tokens)
            body = styled(token.name) + styled(status and f": {status}", MUTED)
            lines.append(StyledLine(body, styled(f"{token.label:<3} ", style)))
    return lines


def _token_keys(tokens: Sequence[MiniatureOrMarker]) -> list[tuple[Content, str]]:
    """Return each mark and style of label that some tokens have, with its meaning."""
    keys = [(styled(mark, STRONG), meaning) for mark, meaning in marks_legend(tokens)]
    if any(token.ready for token in tokens):
        keys.append((styled("Solid", f"reverse {MUTED}"), "still to act"))
    if any(token.is_marker for token in tokens):
        keys.append((styled("Underlined", f"italic underline {MUTED}"), "a marker"))
    return keys
