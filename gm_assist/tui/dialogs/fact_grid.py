"""One grid for the facts that only the table knows, with the points that the answers would score."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import ClassVar

from rich.cells import cell_len
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.color import Color
from textual.coordinate import Coordinate
from textual.widgets import DataTable

from gm_assist.engine.rules.facts import Fact
from gm_assist.engine.views.view import View
from gm_assist.text import printable
from gm_assist.tui.dialogs.fact_sheet import Answers, Cell, FactSheet
from gm_assist.tui.page import Dialog
from gm_assist.tui.text.paint import Painter, chip, colour_name
from gm_assist.tui.text.paragraphs import MUTED, STRONG, Line, styled
from gm_assist.tui.text.race import reasons
from gm_assist.tui.widgets.key_menu import KeyMenu, MenuItem, pressed
from gm_assist.tui.widgets.panel import Panel

_LEAST_CELL = 7


class FactGrid(Dialog):
    """The keys move through only the cells that are asked, so they are the dialog's and not the table's."""

    BINDINGS: ClassVar = [
        Binding("enter", "onward", "Next", key_display="Enter"),
        Binding("up", "climb(-1)", "Move", key_display="↑↓←→"),
        Binding("down", "climb(1)", show=False),
        Binding("left,shift+tab", "move(-1)", show=False),
        Binding("right,tab", "move(1)", show=False),
        Binding("plus", "step(1)", "Change", key_display="+ -"),
        Binding("equals_sign,space", "step(1)", show=False),
        Binding("minus", "step(-1)", show=False),
    ]

    def __init__(
        self,
        view: Callable[[], View],
        facts: Sequence[Fact],
        title: str,
        then: Callable[[Answers], None],
        *,
        done: str = "Done",
        scoring: str | None = None,
        earlier: View | None = None,
    ) -> None:
        """`scoring` is the phase to preview, and `earlier` has last turn's answers."""
        super().__init__(title, wide=True)
        self._view, self._then, self._scoring = view, then, scoring
        self._sheet = sheet = FactSheet(view, facts)
        self._question, self._preview = Panel(id="question"), Panel(classes="spaced")
        self._table: DataTable[Text] = DataTable(cursor_foreground_priority="css")
        self._table.can_focus = False
        self._ends = KeyMenu(can_focus=False)
        self._end_items = [MenuItem(self._letter("d"), styled(done, STRONG), self._finish)]
        if earlier:
            self._end_items.append(
                MenuItem(
                    self._letter("l"), styled("Same answers as last turn"), partial(sheet.copy_from, earlier)
                )
            )

    def contents(self) -> ComposeResult:
        yield from (self._question, self._table, self._preview, self._ends)

    def start(self) -> None:
        sheet, names = self._sheet, Painter(self._view()).column()

        def heading(cell: Cell, of_the_seat: bool) -> Text:
            colour = self.app.theme_variables[colour_name(cell[0])]
            if of_the_seat:
                return Text(printable(names[cell[0]]), Color.parse(colour).rich_color.name + " bold")
            return Text(printable(cell[1].field.label))

        longest = max((cell_len(label) for fact in sheet.facts for label in sheet.labels(fact)), default=0)
        for cell in sheet.grid[0]:
            label = heading(cell, sheet.by_fact)
            self._table.add_column(label, width=max(label.cell_len, min(longest, 16), _LEAST_CELL))
        for row in sheet.grid:
            self._table.add_row(*(Text() for _ in row), label=heading(row[0], not sheet.by_fact))
        self._ends.show(self._end_items)

    def draw(self) -> None:
        sheet = self._sheet
        view, (seat, fact) = self._view().supposing(sheet.answers), sheet.cell
        labels = " / ".join(list(sheet.labels(fact))[:12])
        how = "Type the number." if fact.kind.style == "number" else f"Press a first letter: {labels}."
        self._question.show(
            [Line(Painter(view)(f"{view.name(seat)}: {fact.question}. ", STRONG) + styled(how, MUTED))]
        )
        for y, row in enumerate(sheet.grid):
            for x, cell in enumerate(row):
                value = sheet.value(cell)
                word = (
                    "·"
                    if cell not in sheet.cells
                    else "?"
                    if value is None
                    else view.facts.label(cell[1], value)
                )
                if self._table.get_cell_at(Coordinate(y, x)).plain != printable(word):
                    self._table.update_cell_at(Coordinate(y, x), Text(printable(word), justify="center"))
                if cell == sheet.cell:
                    self._table.move_cursor(row=y, column=x)
        self._preview.show_or_hide(self._preview_lines(view) if self._scoring else [])

    def menus(self) -> Sequence[KeyMenu]:
        return [self._ends]

    def on_key(self, event: events.Key) -> None:
        key = pressed(event)
        is_an_end = any(item.key == key for item in self._end_items)
        if (key == "backspace" or (len(key) == 1 and key not in "+=-")) and not is_an_end:
            event.stop()
            self.host.act(partial(self._sheet.type_key, key))

    def on_key_menu_chosen(self, event: KeyMenu.Chosen) -> None:
        self.host.act(event.item.value)

    def on_data_table_cell_highlighted(self) -> None:
        """For a click."""
        row, column = self._table.cursor_coordinate
        if (cell := self._sheet.grid[row][column]) != self._sheet.cell:
            if cell in self._sheet.cells:
                self._sheet.go_to(self._sheet.cells.index(cell))
            self.redraw()

    def action_onward(self) -> None:
        if self._sheet.at + 1 == len(self._sheet.cells):
            self._finish()
        else:
            self.action_move(1)

    def action_move(self, cells: int) -> None:
        self._sheet.go_to(self._sheet.at + cells)

    def action_climb(self, rows: int) -> None:
        self._sheet.climb(rows)

    def action_step(self, step: int) -> None:
        self._sheet.step(step)

    def _letter(self, letter: str) -> str:
        return letter.upper() if self._sheet.begins_an_answer(letter) else letter

    def _preview_lines(self, view: View) -> list[Line]:
        names, lines = Painter(view).column(), []
        for seat in (seat for seat in view.seats if not view.is_out(seat)):
            awards, undecided = (
                view.scores.waiting(seat, self._scoring),
                view.scores.undecided(seat, self._scoring),
            )
            lead = chip(names[seat], seat, lit=False)
            if awards or not undecided:
                lead += styled(f" {sum(award.points for award in awards):+} VP  ", STRONG)
            words = filter(None, [reasons(awards), "waits on an answer" if undecided else ""])
            lines.append(Line(styled(" · ".join(words), MUTED), lead))
        return lines

    def _finish(self) -> None:
        self._then(self._sheet.changes())
        self.action_close()
