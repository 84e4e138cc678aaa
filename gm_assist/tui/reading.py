"""Pages that are only read: the rules, the help and the full log."""

import re
from collections.abc import Sequence

from textual.app import ComposeResult

from gm_assist.engine.commands.builtin_actions import META_COMMANDS
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.engine.views.view import View
from gm_assist.mechanics.variants.variant import variants_in
from gm_assist.scenario.schema.screen import SectionSpec
from gm_assist.tui.page import Key, Page, scroll_keys
from gm_assist.tui.rows import Row, line, paragraphs
from gm_assist.tui.variant_cards import card_rows
from gm_assist.tui.widgets import Panel


class ReadingPage(Page):
    def __init__(self, title: str, rows: Sequence[Row], *, from_the_end: bool = False) -> None:
        super().__init__()
        self._title, self._from_the_end = title, from_the_end
        self.text = Panel("", id="text")
        self.text.show(rows)

    def body(self) -> ComposeResult:
        yield self.text

    def on_mount(self) -> None:
        if self._from_the_end:
            self.text.anchor()

    def draw(self) -> None:
        self.banner.show(self._title, mode=self.gm.mode)

    def keys(self) -> list[Key]:
        return [
            *scroll_keys(self.text, label="Scroll"),
            Key("space", "Page down", lambda: self.text.scroll_page_down(animate=False)),
            Key("escape", "Back", self.close),
            Key("q", None, self.close),
        ]


def _bullet(text: str, title: str = "") -> Row:
    return Row(((f"{title} " if title else "", "strong"), (text, "")), ((" • ", "muted"),))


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


def rules_rows(book: Rulebook, view: View | None = None) -> list[Row]:
    """With a view it leaves out what cannot be in this game, and says which rulings the table chose."""
    scenario, sections = book.scenario, []
    for section in scenario.reference or _plain_reference(book):
        rows = [line(section.title, "heading"), *map(_bullet, section.text)]
        for key, value in scenario.values.get(section.values or "", {}).items():
            if view is None or view.in_play(section.values or "", key):
                rows.append(_bullet(value.text, f"{value.name or key}."))
        sections.append(rows)
    for title, entries in book.registry.reference.items():
        sections.append([line(title, "heading"), *(_bullet(text, heading) for heading, text in entries)])
    sections += [card_rows(variant, variant.tiers()) for variant in variants_in(book)]
    rulings = []
    for name in scenario.options:
        option = book.options[name]
        chosen = view.options()[name] if view else option.default
        rulings.append(
            _bullet(f"{option.choices.get(chosen, chosen)} (Option {name}={chosen}.)", option.question)
        )
    rulings += [_bullet(ruling.answer, ruling.question) for ruling in scenario.rulings]
    sections.append(
        [line("Rulings, where the published rules are silent", "heading"), *rulings] if rulings else []
    )
    return paragraphs(
        [*sections, [line("This summary is unofficial. You need the rulebook to play.", "muted")]]
    )


_KEYS = {
    "Enter": "The natural next step, named in the Now panel.",
    "n": "Leave the phase. It asks first if the app would have to settle something.",
    "u, U": "Undo and redo, as far back as the start. They are still there after a restart.",
    "p": "One player's private look, behind the curtain.",
    "R": "Referee mode, which shows everything. Only in a game that has a referee.",
    "r, l": "The rules, and the full log.",
    "M": "The map, with its measurements, each marker's limits and a suggested layout.",
    "v": "The ledger: every VP with its reason, the race, and corrections.",
    "c": "Play a card, in a game that has them. It works over any form; while typing it is Ctrl+P.",
    "t, T": "Pause or start the clock, and restart it, in a game that has one.",
    "B": "Seats: give one to a bot, or take one over. W watches the bots play.",
    "J": "Phones: each player keeps their secrets on their own, over the local network.",
    "x": "More: a note, a new name, jump to a turn, end the game, the home screen.",
    ":": "Type a command. Tab completes it.",
    "Esc": "Back out of anything. It never shows a secret.",
    "Ctrl+C": "Hide a secret at once.",
    "q": "Quit. Every step is already saved.",
}
_SECRETS = (
    "The screen marked TABLE shows only what everyone may know.",
    "Behind the curtain, Space shows a secret and Enter hides it. It also hides itself when it is left "
    "alone, or when the window loses focus.",
    "Every look leaves a line in the log, and so does an undo past a secret.",
    "Press P during your look to set a PIN. It stops a curious friend, not someone who opens the save.",
)


def help_rows(view: View | None) -> list[Row]:
    keys = [Row(((text, ""),), ((f" {key:<8}", "key"),)) for key, text in _KEYS.items()]
    sections = [
        [
            line("Keys in a game", "heading"),
            *keys,
            line("Anything with a key beside it can also be clicked.", "muted"),
        ],
        [line("Secrets", "heading"), *map(_bullet, _SECRETS)],
    ]
    if view:
        book = view.book
        commands = {
            book.word_for(action): (
                action.syntax.usage,
                " ".join(
                    filter(
                        None,
                        [
                            action.presentation.help or f"{action.label}.",
                            action.presentation.terms and f"{action.presentation.terms}.",
                        ],
                    )
                ),
            )
            for action in book.actions.values()
            if view.in_use(action)
        }
        commands |= {name: entry for name, entry in META_COMMANDS.items() if name != "new"}
        rows = [_bullet(text, f"{name} {usage}".strip() + " ") for name, (usage, text) in commands.items()]
        sections.append([line("Commands, for the bar that : opens", "heading"), *rows])
    return paragraphs(sections)
