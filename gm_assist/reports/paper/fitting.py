"""Chooses sizes of type and of card by counting characters, because the page has no script to measure."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

_POINT = 25.4 / 72
_LETTER_WIDTH, _LINE_HEIGHT, _PARAGRAPH_GAP = 0.54, 1.3, 0.4
"""In ems. The width is that of a broad typeface with its share of ragged ends, so a narrow one fits too."""
_COLUMN_WIDTH, _COLUMNS_HEIGHT = 89, 2 * 218
_CARD_MARGINS, _CARD_HEAD_AND_FOOT = 8, 25


class CardSize(NamedTuple):
    """A card in millimetres, its type in points, and how many fit on a sheet of A4 or Letter."""

    width: int
    height: int
    on_a_sheet: int
    points: float = 0


_CARD_SIZES = (CardSize(62, 76, 9), CardSize(93, 76, 6), CardSize(93, 114, 4), CardSize(186, 228, 1))


def _height(paragraphs: Sequence[str], width: float, points: float) -> float:
    letters = width / (points * _POINT * _LETTER_WIDTH)
    ems = sum(ceil(len(text) / letters) * _LINE_HEIGHT + _PARAGRAPH_GAP for text in paragraphs)
    return ems * points * _POINT


def summary_points(paragraphs: Sequence[str]) -> float:
    """The largest type in which the summary fits one sheet. One that is too long even so runs on."""
    sizes = [half / 2 for half in range(24, 13, -1)]
    return next(
        (one for one in sizes if _height(paragraphs, _COLUMN_WIDTH, one) <= _COLUMNS_HEIGHT), sizes[-1]
    )


def card_size(cards: Sequence[Sequence[str]]) -> CardSize:
    """The smallest on which the longest card can be read. Each card is given as its paragraphs."""
    for size in _CARD_SIZES:
        for points in (11, 10, 9, 8.5, 8, 7.5):
            room = size.height - _CARD_HEAD_AND_FOOT
            if all(_height(card, size.width - _CARD_MARGINS, points) <= room for card in cards):
                return size._replace(points=points)
    return _CARD_SIZES[-1]._replace(points=6)
