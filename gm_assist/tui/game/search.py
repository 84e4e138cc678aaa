"""The screen that searches a game's rules, cards and rulings while the query is typed."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, VerticalScroll
from textual.content import Content
from textual.widgets import Input, Label

from gm_assist.engine.run.game import Game
from gm_assist.reports.rule_search import HighlightedText, RuleSearch, RuleSearchSectionHit
from gm_assist.text import counted, printable, quoted
from gm_assist.tui.page import BasePage, back
from gm_assist.tui.text.paragraphs import MUTED, STRONG, StyledLine, bullet, line, spaced, styled
from gm_assist.tui.widgets.inputs import TextInput
from gm_assist.tui.widgets.panel import HeaderBar, TextPanel

_MATCH_STYLE = "bold reverse"
_MOST_SECTIONS = 12


class RuleSearchScreen(BasePage):
    """A screen with a search box over the rules that match it. The arrow keys scroll the results."""

    CSS_PATH = "../styles/search.tcss"
    BINDINGS: ClassVar = [
        Binding("down", "scroll(1)", "Scroll", key_display="↑↓", priority=True),
        Binding("up", "scroll(-1)", show=False, priority=True),
        Binding("pagedown", "page(1)", show=False, priority=True),
        Binding("pageup", "page(-1)", show=False, priority=True),
        Binding("enter", "page(1)", "More", key_display="Enter", priority=True),
        back(),
    ]
    AUTO_FOCUS = "#query"

    def __init__(self, game: Game) -> None:
        super().__init__()
        self._game = game
        self._search: RuleSearch | None = None
        self._header, self._results, self._count = HeaderBar(), TextPanel(), Label(id="count", markup=False)
        self._query = TextInput(most=100, placeholder="A word, a card's name or a question", id="query")
        self._scroll = VerticalScroll(id="found", can_focus=False)

    def body(self) -> ComposeResult:
        yield self._header
        with Horizontal(id="asking"):
            yield from (Label("/", id="slash"), self._query, self._count)
        with self._scroll:
            yield self._results

    def start(self) -> None:
        self._header.title, self._header.mode = f"{self._game.book.scenario.title} · Search", self.host.mode
        self.host.in_background(partial(RuleSearch, self._game), self._begin)

    def _begin(self, search: RuleSearch) -> None:
        self._search = search
        if self.is_attached:
            self._show()

    def on_input_changed(self, event: Input.Changed) -> None:
        self._show()

    def _show(self) -> None:
        if self._search is None:
            return
        query = self._query.value.strip()
        found = self._search.find(query)
        if found:
            lines = _found_lines(found)
        else:
            opening = line(f"Nothing is found for {quoted(query)}.", STRONG) if query else None
            topics = (bullet(styled(title, MUTED)) for title in self._search.titles())
            lines = spaced([[opening] if opening else [], [line("This looks in:", MUTED), *topics]])
        self._count.update(f"in {counted(len(found), 'section')}" if found else "")
        self._results.show(lines)
        self._scroll.scroll_home(animate=False)

    def action_scroll(self, rows: int) -> None:
        self._scroll.scroll_relative(y=rows, animate=False)

    def action_page(self, pages: int) -> None:
        self.action_scroll(pages * max(self._scroll.size.height - 1, 1))


def _highlighted(marked: HighlightedText, style: str = "") -> Content:
    """Return a search result's text with the words that matched highlighted."""
    content = styled(marked.text, style)
    for span in marked.spans:
        start, end = (len(printable(marked.text[:place])) for place in span)
        content = content.stylize(_MATCH_STYLE, start, end)
    return content


def _found_lines(found: Sequence[RuleSearchSectionHit]) -> list[StyledLine]:
    """Return the search results as lines, grouped under the titles of their sections."""
    groups = [
        [
            StyledLine(_highlighted(section.title, "bold underline")),
            *(
                bullet(_highlighted(label, STRONG).pad_right(1 if label.text else 0) + _highlighted(text))
                for label, text in section.hits
            ),
        ]
        for section in found[:_MOST_SECTIONS]
    ]
    if (more := len(found) - _MOST_SECTIONS) > 0:
        groups.append([line(f"And {counted(more, 'more section')}. Another word narrows it.", MUTED)])
    return spaced(groups)
