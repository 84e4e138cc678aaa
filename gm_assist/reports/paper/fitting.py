"""Chooses the sizes of type and of cards for the printed page.

The page has no script that could measure text, so the sizes are estimated by counting characters.
"""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

_POINT = 25.4 / 72
"""A typographic point, in millimetres."""
_LETTER_WIDTH, _LINE_HEIGHT, _PARAGRAPH_GAP = 0.54, 1.3, 0.4
"""The measures of type, in ems. The width allows for a broad typeface and for lines that end early."""
_COLUMN_WIDTH, _COLUMNS_HEIGHT = 89, 2 * 218
"""The width of one column of the summary and the height of both together, in millimetres."""
_CARD_MARGINS, _CARD_HEAD_AND_FOOT = 8, 25
"""The millimetres of a card's width, and of its height, that its text cannot use."""


class PrintedCardSize(NamedTuple):
    """The size of a printed card in millimetres, how many fit on a sheet, and its type size in points."""

    width: int
    height: int
    on_a_sheet: int
    points: float = 0


_CARD_SIZES = (
    PrintedCardSize(62, 76, 9),
    PrintedCardSize(93, 76, 6),
    PrintedCardSize(93, 114, 4),
    PrintedCardSize(186, 228, 1),
)


def _text_height(paragraphs: Sequence[str], width: float, points: float) -> float:
    """Estimate the height of some paragraphs in a column of this width. Both are in millimetres."""
    letters = width / (points * _POINT * _LETTER_WIDTH)
    ems = sum(ceil(len(text) / letters) * _LINE_HEIGHT + _PARAGRAPH_GAP for text in paragraphs)
    return ems * points * _POINT


def summary_type_size(paragraphs: Sequence[str]) -> float:
    """Return the largest type size, in points, at which the rules summary fits on one sheet.

    A summary that is too long even in the smallest type runs on to another sheet.
    """
    sizes = [half / 2 for half in range(24, 13, -1)]
    return next(
        (size for size in sizes if _text_height(paragraphs, _COLUMN_WIDTH, size) <= _COLUMNS_HEIGHT),
        sizes[-1],
    )


def card_size(cards: Sequence[Sequence[str]]) -> PrintedCardSize:
    """Return the smallest card size that holds the longest card in readable type.

    Each card is given as a list of its paragraphs.
    """
    for size in _CARD_SIZES:
        for points in (11, 10, 9, 8.5, 8, 7.5):
            room = size.height - _CARD_HEAD_AND_FOOT
            if all(_text_height(card, size.width - _CARD_MARGINS, points) <= room for card in cards):
                return size._replace(points=points)
    return _CARD_SIZES[-1]._replace(points=6)
