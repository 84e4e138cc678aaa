"""The rules page of a scenario."""

from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.engine.views.view import View
from gm_assist.reports.player_rules import UNOFFICIAL, rule_sections
from gm_assist.tui.text.paint import Painter
from gm_assist.tui.text.paragraphs import MUTED, STRONG, Line, bullet, line, spaced


def entry_line(text: str, title: str = "") -> Line:
    return bullet(Painter()(f"{title} " if title else "", STRONG) + Painter()(text))


def heading(text: str) -> Line:
    return line(text, "bold underline")


def rules_lines(book: Rulebook, view: View | None = None) -> list[Line]:
    """With a view it leaves out what cannot be in this game, and says which rulings the table chose."""
    sections = (
        [heading(section.title), *(entry_line(text, label) for label, text in section.entries)]
        for section in rule_sections(book, view)
    )
    return spaced([*sections, [line(UNOFFICIAL, MUTED)]])
