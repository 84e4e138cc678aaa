"""Gives each player their colour and each suit its own, wherever they are named."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from rich.cells import cell_len
from textual.content import Content, Span

from gm_assist.engine.views.viewpoint import Viewpoint
from gm_assist.scenario.field_store import Seat
from gm_assist.scenario.limits import MOST_PLAYERS
from gm_assist.text import printable
from gm_assist.tui.text.paragraphs import FAINT, fitted, styled

_SUITS = {"♠": "$spades", "♥": "$hearts", "♦": "$diamonds", "♣": "$clubs"}
_KEY_NAMES = {"enter": "Enter", "escape": "Esc", "space": "Space", "tab": "Tab"}
_LONGEST_CHIP = 14


def colour_name(seat: Seat) -> str:
    """The theme's variable. A player keeps it wherever they sit."""
    return f"player-{(seat - 1) % MOST_PLAYERS + 1}"


def colour_of(seat: Seat) -> str:
    return f"${colour_name(seat)}"


@lru_cache(maxsize=32)
def _pattern(names: tuple[str, ...]) -> re.Pattern[str]:
    anyone = "|".join(re.escape(printable(name)) for name in sorted(names, key=len, reverse=True)) or "(?!)"
    return re.compile(rf"(?<!\w)(?P<name>{anyone})(?!\w)|(?:(?<!\w)\w{{1,2}})?(?P<suit>[{''.join(_SUITS)}])")


class Painter:
    """It goes by the words alone, so a colour can tell nothing that the words do not."""

    def __init__(self, view: Viewpoint | None = None) -> None:
        self._names = {seat: view.name(seat) for seat in view.seats} if view else {}
        self._seats = {printable(name): seat for seat, name in self._names.items()}
        self._pattern = _pattern(tuple(self._names.values()))

    def __call__(self, text: str, style: str = "", *, quiet: bool = False) -> Content:
        """`quiet` is for the log, which must not outshine the rest."""
        text = printable(text)
        spans = [Span(0, len(text), style)] if style else []
        for found in self._pattern.finditer(text):
            if found["name"]:
                colour = colour_of(self._seats[found["name"]])
                spans.append(Span(*found.span(), f"{colour} 75%" if quiet else f"bold {colour}"))
            elif not quiet:
                spans.append(Span(*found.span(), f"bold not italic {_SUITS[found['suit']]} on $paper"))
        return Content(text, spans)

    def column(self) -> dict[Seat, str]:
        """The names, all of one width. Two that are cut to look alike end with their seats' numbers."""
        cells = min(max(map(cell_len, self._names.values())), _LONGEST_CHIP)
        names = {seat: fitted(name, cells) for seat, name in self._names.items()}
        twins = {name for name, times in Counter(names.values()).items() if times > 1}
        return {
            seat: fitted(self._names[seat], cells - len(str(number))) + str(number) if name in twins else name
            for number, (seat, name) in enumerate(names.items(), 1)
        }


def chip(name: str, seat: Seat, *, lit: bool = True) -> Content:
    """A name as a label: solid for whoever matters now."""
    return styled(f" {name} ", f"bold reverse {colour_of(seat)}" if lit else f"bold {colour_of(seat)}")


def keycap(key: str | None, width: int = 1, *, closed: bool = False) -> Content:
    """Set to the right of a margin that has room for a key of this width."""
    name = _KEY_NAMES.get(key or "", key or " ")
    style = FAINT if closed or not key else "bold reverse" if key in _KEY_NAMES else "bold on $keycap"
    return styled(f" {name} ", style).pad(max(width - len(name), 0), 1)


def key_width(keys: Iterable[str | None]) -> int:
    return max((len(_KEY_NAMES.get(key, key)) for key in keys if key), default=1)


def in_keys(refusal: str) -> str:
    """A refusal names commands, and on screen there is a key."""
    return refusal.replace('"undo"', "Undo (u)")
