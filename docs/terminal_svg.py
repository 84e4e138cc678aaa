"""Draws terminal screens as one small SVG: a still picture, or a recording that plays in a loop.

Textual's own screenshots are ten times the size, load a font from another site, and cannot move. These have
no script and load nothing, so GitHub shows them.
"""

from dataclasses import dataclass
from itertools import accumulate, groupby
from xml.sax.saxutils import escape, quoteattr

from rich.cells import cell_len
from rich.segment import Segment

CELL_WIDTH, CELL_HEIGHT, MARGIN = 9, 18, 9
BACKGROUND, CAPTION_COLOUR = "#0e1117", "#f7d44c"
FONTS = "'DejaVu Sans Mono',Menlo,Consolas,monospace"
BLOCKS = {"█": (0, CELL_HEIGHT), "▀": (0, CELL_HEIGHT // 2), "▄": (CELL_HEIGHT // 2, CELL_HEIGHT // 2)}
"""The top and the height of each block character. They are drawn as shapes, since fonts leave gaps."""


@dataclass(frozen=True)
class Frame:
    """One screen, as rows of styled text. In a recording it is shown for `seconds`, over its caption."""

    rows: list[list[Segment]]
    caption: str = ""
    seconds: float = 0

    @property
    def columns(self) -> int:
        return sum(segment.cell_length for segment in self.rows[0])


def picture(frames: list[Frame], title: str) -> str:
    """Return the SVG of one frame, or of several that are shown one after another."""
    rows = len(frames[0].rows) + (2 if frames[0].caption else 0)
    width, height = frames[0].columns * CELL_WIDTH + 2 * MARGIN, rows * CELL_HEIGHT + 2 * MARGIN
    styles = f"text{{font:15px {FONTS};white-space:pre}}.b{{font-weight:bold}}"
    if len(frames) > 1:
        styles += _animation(frames, height)
    groups = "".join(
        f'<g transform="translate({MARGIN} {MARGIN + number * height})">\n{_draw(frame)}</g>\n'
        for number, frame in enumerate(frames)
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" role="img" aria-label={quoteattr(title)}>\n<style>{styles}</style>\n'
        f'<rect width="{width}" height="{height}" rx="6" fill="{BACKGROUND}"/>\n'
        f'<g id="film" xml:space="preserve">\n{groups}</g>\n</svg>\n'
    )


def _animation(frames: list[Frame], height: int) -> str:
    """Return the CSS that moves a column of frames past the picture, one whole frame at a time."""
    *starts, total = accumulate((frame.seconds for frame in frames), initial=0.0)
    steps = "".join(
        f"{100 * start / total:.2f}%{{transform:translateY({-number * height}px)}}"
        for number, start in enumerate(starts)
    )
    return f"#film{{animation:play {total:g}s step-end infinite}}@keyframes play{{{steps}}}"


def _draw(frame: Frame) -> str:
    """Return a frame's SVG elements: one path for each colour of background or block, and then the text."""
    backgrounds: dict[str, list[str]] = {}
    blocks: dict[str, list[str]] = {}
    texts = []
    for row, segments in enumerate(frame.rows):
        top, cells = row * CELL_HEIGHT, _cells(segments)
        for colour, run in groupby(cells, key=lambda cell: cell.background):
            if colour != BACKGROUND:
                backgrounds.setdefault(colour, []).append(_rectangle(list(run), top, CELL_HEIGHT))
        for (block, colour, is_bold), group in groupby(cells, key=_Cell.style):
            run = list(group)
            if block:
                offset, height = BLOCKS[block]
                blocks.setdefault(colour, []).append(_rectangle(run, top + offset, height))
            elif inked := [index for index, cell in enumerate(run) if not cell.text.isspace()]:
                run = run[inked[0] : inked[-1] + 1]
                texts.append(_text("".join(cell.text for cell in run), run[0].column, row, colour, is_bold))
    if frame.caption:
        column = (frame.columns - cell_len(frame.caption)) // 2
        texts.append(_text(frame.caption, column, len(frame.rows) + 1, CAPTION_COLOUR, True))
    paths = [
        f'<path fill="{colour}" shape-rendering="crispEdges" d="{"".join(shapes)}"/>'
        for colour, shapes in (*backgrounds.items(), *blocks.items())
    ]
    return "\n".join((*paths, *texts, ""))


@dataclass(frozen=True)
class _Cell:
    """One character of a screen, with its column and its style."""

    text: str
    column: int
    colour: str
    background: str
    is_bold: bool

    def style(self) -> tuple[str, str, bool]:
        """Return what neighbours must share to be drawn as one: the kind of block, colour and weight."""
        return self.text if self.text in BLOCKS else "", self.colour, self.is_bold


def _cells(segments: list[Segment]) -> list[_Cell]:
    cells, column = [], 0
    for text, style, _ in segments:
        colour, background = (
            part.get_truecolor().hex if part else BACKGROUND
            for part in ((style.color, style.bgcolor) if style else (None, None))
        )
        if style and style.reverse:
            colour, background = background, colour
        for character in text:
            cells.append(_Cell(character, column, colour, background, bool(style and style.bold)))
            column += cell_len(character)
    return cells


def _rectangle(run: list[_Cell], top: int, height: int) -> str:
    width = sum(cell_len(cell.text) for cell in run) * CELL_WIDTH
    return f"M{run[0].column * CELL_WIDTH} {top}h{width}v{height}h-{width}z"


def _text(words: str, column: int, row: int, colour: str, is_bold: bool) -> str:
    """Return a text element that is stretched to its cells, so that columns line up in any font."""
    weight = ' class="b"' if is_bold else ""
    return (
        f'<text x="{column * CELL_WIDTH}" y="{row * CELL_HEIGHT + 14}" fill="{colour}"{weight} '
        f'textLength="{cell_len(words) * CELL_WIDTH}">{escape(words)}</text>'
    )
