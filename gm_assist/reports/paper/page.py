"""Fills the page's template. It escapes every word of the scenario, and the page loads nothing else."""

from typing import NamedTuple

from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.mechanics.cards.faces import Face, Faces
from gm_assist.mechanics.cards.schema import CardsKey
from gm_assist.reports.html_templates import html_template
from gm_assist.reports.paper.cut_outs import decks, slips
from gm_assist.reports.paper.fitting import summary_points
from gm_assist.reports.paper.map_sheet import map_sheet
from gm_assist.reports.player_rules import Entry, Section, in_a_line, rule_sections
from gm_assist.scenario.schema.scenario import OptionSpec
from gm_assist.text import printable


class CardTable(NamedTuple):
    """What each rank of a real deck means, on each of its sides."""

    title: str
    sides: list[str]
    rows: dict[str, list[Face]]


def _card_table(book: Rulebook) -> CardTable | None:
    spec, faces = CardsKey.of(book.scenario).cards, book.registry.find(Faces)
    if spec is None or faces is None:
        return None
    rows = {rank: [faces.faces[rank, side] for side in spec.sides] for rank in faces.deck.ranks}
    return CardTable(f"The {faces.deck.noun}s", list(spec.sides), rows)


def _summary(book: Rulebook, table: CardTable | None) -> list[Section]:
    """Without what has sheets of its own. Charts that are alike are given once, under all their titles."""
    sections: list[Section] = []
    for section in rule_sections(book):
        if section.kind == "variant" or (section.kind == "table" and table and section.title == table.title):
            continue
        if section.kind == "table" and sections and sections[-1].entries == section.entries:
            section = section._replace(title=f"{sections.pop().title} · {section.title}")
        if section.kind == "rulings":
            asked = [_to_tick(one) for one in book.scenario.options.values() if not one.rule_number]
            section = section._replace(entries=[*asked, *section.entries[len(asked) :]])
        sections.append(section)
    return sections


def _to_tick(option: OptionSpec) -> Entry:
    """On paper the table chooses with a pen. The default comes first."""
    choices = list(option.choices.values()) or [str(option.number), "________"]
    return Entry(option.question, " ".join(f"☐\N{NO-BREAK SPACE}{choice}" for choice in choices))


def printed_page(book: Rulebook) -> str:
    table = _card_table(book)
    summary = _summary(book, table)
    paragraphs = [text for one in summary for text in (one.title, "", *map(" ".join, one.entries))]
    page = html_template(__package__, "page.html").render(
        scenario=book.scenario,
        about=in_a_line(book),
        summary=summary,
        points=summary_points(paragraphs),
        card_table=table,
        decks=list(decks(book)),
        all_slips=list(slips(book)),
        map=map_sheet(book),
    )
    return printable(page)
