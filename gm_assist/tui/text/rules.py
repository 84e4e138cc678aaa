"""The rules page of a scenario."""

import re

from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.engine.views.view import View
from gm_assist.mechanics.variants.variant import variants_in
from gm_assist.scenario.schema.screen import SectionSpec
from gm_assist.tui.text.paint import Painter
from gm_assist.tui.text.paragraphs import MUTED, STRONG, Line, bullet, line, spaced
from gm_assist.tui.text.variants import card_lines


def entry_line(text: str, title: str = "") -> Line:
    return bullet(Painter()(f"{title} " if title else "", STRONG) + Painter()(text))


def heading(text: str) -> Line:
    return line(text, "bold underline")


def _plain_reference(book: Rulebook) -> list[SectionSpec]:
    """For a scenario that has written none: its own words, from wherever they stand."""
    scenario = book.scenario
    phases = (*scenario.phases.setup, *scenario.phases.turn, *scenario.phases.closing)
    parts = {
        scenario.title: [scenario.summary],
        "Phases": [
            f"{spec.name or spec.id}: {' '.join(n.text for n in spec.now if not n.when)}" for spec in phases
        ],
        "Actions": [
            " ".join([f"{spec.label}.", spec.help, *spec.needs]) for spec in scenario.actions.values()
        ],
        "Scoring": [
            f"{one.vp} VP: {one.why}"
            for spec in phases
            for line in spec.score
            for one in line.first or [line]
        ],
        "Winning": [goal.why for goal in scenario.goals],
    }
    sections = [
        SectionSpec(title=title, text=[re.sub("{.*?}", "…", text) for text in texts])
        for title, texts in parts.items()
        if any(texts)
    ]
    described = (
        name for name, members in scenario.values.items() if any(one.text for one in members.values())
    )
    return sections + [SectionSpec(title=name.capitalize(), values=name) for name in described]


def rules_lines(book: Rulebook, view: View | None = None) -> list[Line]:
    """With a view it leaves out what cannot be in this game, and says which rulings the table chose."""
    scenario, sections = book.scenario, []
    for section in scenario.reference or _plain_reference(book):
        rows = [heading(section.title), *map(entry_line, section.text)]
        for key, value in scenario.values.get(section.values or "", {}).items():
            if view is None or view.in_play(section.values or "", key):
                rows.append(entry_line(value.text, f"{value.name or key}."))
        sections.append(rows)
    for title, entries in book.registry.reference.items():
        sections.append([heading(title), *(entry_line(text, label) for label, text in entries)])
    sections += [card_lines(variant, variant.tiers(), Painter()) for variant in variants_in(book)]
    rulings = []
    for name in scenario.options:
        option = book.options[name]
        chosen = view.options()[name] if view else option.default
        rulings.append(
            entry_line(f"{option.choices.get(chosen, chosen)} (Option {name}={chosen}.)", option.question)
        )
    rulings += [entry_line(ruling.answer, ruling.question) for ruling in scenario.rulings]
    sections.append([heading("Rulings, where the published rules are silent"), *rulings] if rulings else [])
    return spaced([*sections, [line("This summary is unofficial. You need the rulebook to play.", MUTED)]])
