"""A card for each player, with a score that can be read from across the table."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.color import Color
from textual.containers import HorizontalGroup
from textual.widget import Widget
from textual.widgets import Digits

from gm_assist.tui.text.paint import chip, colour_name
from gm_assist.tui.text.paragraphs import (
    MUTED,
    NOTHING,
    STRONG,
    Line,
    Paragraphs,
    fitted,
    joined,
    line,
    styled,
)
from gm_assist.tui.text.players import STATUS, PlayerSummary, score_bar
from gm_assist.tui.widgets.panel import Panel, light_up, retitle

NARROWEST_CARD = 22
_MOST_TAGS = 4


class PlayerCard(Widget):
    """One place in the order of play, whoever has it."""

    def __init__(self) -> None:
        super().__init__()
        self._heading, self._digits = Panel(classes="name"), Digits()
        self._due, self._tags = Panel(classes="due"), Panel(classes="tags")

    def compose(self) -> ComposeResult:
        yield from (self._heading, self._digits, self._due, self._tags)

    def show(self, player: PlayerSummary, finish: int | None, width: int) -> None:
        lit, colours = player.status in ("now", "won"), self.app.theme_variables
        name = chip(fitted(player.name, width - 2), player.seat, lit=lit)
        self._heading.show([Line(lead=name.stylize("strike") if player.status == "out" else name)])
        retitle(self, STATUS[player.status].strip())
        if lit:
            light_up(self, player.seat)
        elif self.styles.inline.border_top[0] != "round" or self.styles.border_top[1] != Color.parse(
            colours["edge"]
        ):
            self.styles.border, self.styles.border_title_color = ("round", colours["edge"]), colours["muted"]
        self.set_class(player.vp is not None, "-scored")
        if player.vp is not None:
            if self._digits.value != str(player.vp):
                self._digits.update(str(player.vp))
            self._digits.styles.color = colours[colour_name(player.seat)]
            bar = score_bar(player, finish, max(width - 15, 4), finish=True) if finish else NOTHING
            due = f"{player.due_in_words()} due" if player.due_in_words() else ""
            self._due.show([Line(lead=bar), line("VP", STRONG), line(due, MUTED)])
        self._tags.show(tag_lines(player))


def tag_lines(player: PlayerSummary) -> list[Line]:
    one_each = player.vp is None and len(player.tags) <= _MOST_TAGS
    return [Line(tag, styled(" ")) for tag in (player.tags if one_each else [joined(player.tags)])]


class PlayerCards(HorizontalGroup):
    """The row of cards. They are made only if the window is ever wide enough for them."""

    def __init__(self) -> None:
        super().__init__()
        self._cards: list[PlayerCard] = []

    def show(self, players: Sequence[PlayerSummary], finish: int | None, width: int) -> int:
        """Gives its height."""
        if new := [PlayerCard() for _ in players[len(self._cards) :]]:
            self._cards += new
            self.mount_all(new)
        for place, card in enumerate(self._cards):
            card.display = place < len(players)
        inner = width // len(players) - 4
        for card, player in zip(self._cards, players, strict=False):
            card.show(player, finish, inner)
        tags = max(len(Paragraphs(tag_lines(player)).rows(inner)) for player in players)
        self.styles.height = height = 3 + max(tags, 1) + (0 if players[0].vp is None else 3)
        return height
