"""One grid for the facts that only the table knows, with the points that the answers would score."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeAlias

from rich.cells import cell_len

from gm_assist.engine.rules.facts import Fact
from gm_assist.engine.views.view import View
from gm_assist.scenario.field_store import FieldValue, Seat
from gm_assist.tui.page import Dialog, Key
from gm_assist.tui.panels import award_parts, name_column, short_name
from gm_assist.tui.rows import Part, Row, key_row, paragraphs

Answers: TypeAlias = dict[tuple[Seat, str], FieldValue]
"""By seat and the name of the fact."""


class FactGrid(Dialog):
    """A row for each player; or, with few players and many questions, a row for each question."""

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
        super().__init__(title)
        self.box.add_class("wide")
        self._view, self._then, self._done, self._scoring, self._earlier = view, then, done, scoring, earlier
        asked = {fact.field.name: seats for fact in facts if (seats := view().facts.asked_of(fact))}
        self._facts = [fact for fact in facts if fact.field.name in asked]
        self._seats = [seat for seat in view().seats if any(seat in seats for seats in asked.values())]
        self._by_fact = (len(view().seats) == 2 and len(self._facts) > 1) or len(self._facts) > max(
            len(self._seats), 4
        )
        grid = [[(seat, fact) for fact in self._facts] for seat in self._seats]
        self._grid = [list(row) for row in zip(*grid, strict=True)] if self._by_fact else grid
        self._cells = [cell for row in self._grid for cell in row if cell[0] in asked[cell[1].field.name]]
        self._answers: Answers = {}
        blank = (at for at, cell in enumerate(self._cells) if self._value(cell) is None)
        self._at, self._fresh = next(blank, 0), True

    def rows(self) -> list[Row]:
        view = self._view().supposing(self._answers)
        seat, fact = self._cells[self._at]
        labels = " / ".join(list(self._labels(fact))[:12])
        how = "Type the number." if fact.kind.style == "number" else f"Press a first letter: {labels}."
        question = Row(((f"{view.name(seat)}: {fact.question}. ", "strong"), (how, "muted")))
        ends = [key_row(self._letter("d"), self._done, role="strong")]
        ends += [key_row(self._letter("l"), "Same answers as last turn")] * bool(self._earlier)
        return paragraphs([[question], self._grid_rows(view), self._preview(view), ends])

    def keys(self) -> list[Key]:
        counting = self._cells[self._at][1].kind.style == "number"
        last = self._at + 1 == len(self._cells)
        return [
            Key("enter", self._done.partition(";")[0], self._finish)
            if last
            else Key("enter", "Next", partial(self._go, self._at + 1)),
            Key("up", "Move", partial(self._climb, -1)),
            Key("down", None, partial(self._climb, 1)),
            *(Key(key, None, partial(self._go, self._at - 1)) for key in ("left", "shift+tab")),
            *(Key(key, None, partial(self._go, self._at + 1)) for key in ("right", "tab")),
            *(Key(f"row {place}", None, partial(self._click, place)) for place in range(len(self._grid))),
            Key("+", "More" if counting else "Change", partial(self._step, 1)),
            Key("-", "Fewer" if counting else None, partial(self._step, -1)),
            *(Key(key, None, partial(self._step, 1)) for key in ("=", "space")),
            Key(self._letter("d"), None, self._finish),
            *[Key(self._letter("l"), None, self._copy_earlier)] * bool(self._earlier),
            Key("escape", "Cancel", self.close),
        ]

    def typed(self, key: str) -> None:
        """After an answer, a key goes to the next cell unless it adds to this one: yy2n is four answers."""
        following, fact = self._at + 1, self._cells[self._at][1]
        alike = [answer for label, answer in self._labels(fact).items() if label[0].lower() == key]
        cycling = len(alike) > 1 and self._value(self._cells[self._at]) in alike
        goes_on = cycling or (fact.kind.style == "number" and (key.isdigit() or key == "backspace"))
        if not (self._fresh or goes_on) and following < len(self._cells):
            self._go(following)
            if self._take(key):
                return
            self._at, self._fresh = following - 1, False
        self._take(key)

    def _take(self, key: str) -> bool:
        fact = self._cells[self._at][1]
        value = self._value(self._cells[self._at])
        if fact.kind.style == "number" and len(key) == 1 and key in "0123456789":
            self._put(int(key) if self._fresh or value is None else int(f"{value}{key}"))
        elif fact.kind.style == "number" and key == "backspace":
            self._put(int((value or 0) / 10))
        elif fitting := [answer for label, answer in self._labels(fact).items() if label[0].lower() == key]:
            self._put(fitting[(fitting.index(value) + 1) % len(fitting) if value in fitting else 0])
        else:
            return False
        return True

    def _grid_rows(self, view: View) -> list[Row]:
        names = name_column(view)
        heads = [
            short_name(view.name(s), 20).strip() if self._by_fact else f.field.label for s, f in self._grid[0]
        ]
        margins = [row[0][1].field.label if self._by_fact else names[row[0][0]] for row in self._grid]
        margin = max(map(cell_len, margins))
        widths = [max(cell_len(head), 9) + 2 for head in heads]
        headings = "".join(_centred(head, width) for head, width in zip(heads, widths, strict=True))
        rows = [Row(lead=((" " * (margin + 3) + headings, "muted"),))]
        for place, row in enumerate(self._grid):
            here = self._cells[self._at] in row
            lead: list[Part] = [
                ("▸" if here else " ", "key"),
                (short_name(margins[place], margin) + "  ", ""),
            ]
            for cell, width in zip(row, widths, strict=True):
                value = self._value(cell)
                word = (
                    "·"
                    if cell not in self._cells
                    else "?"
                    if value is None
                    else short_name(view.facts.label(cell[1], value), width - 2).strip()
                )
                chosen = cell == self._cells[self._at]
                lead.append((_centred(f"[{word}]", width), "key") if chosen else (_centred(word, width), ""))
            rows.append(Row((), tuple(lead), f"row {place}", here))
        return rows

    def _preview(self, view: View) -> list[Row]:
        names = name_column(view)
        seats = [seat for seat in view.seats if self._scoring and not view.value(seat, "out")]
        return [
            Row(
                (
                    *award_parts(awards),
                    (" · " * bool(awards) + "waits on an answer", "key")
                    if view.scores.undecided(seat, self._scoring)
                    else ("", ""),
                ),
                (
                    (f" {names[seat]}  ", ""),
                    (
                        f"{sum(a.points for a in awards):+} VP  "
                        if awards or not view.scores.undecided(seat, self._scoring)
                        else "",
                        "good",
                    ),
                ),
            )
            for seat in seats
            for awards in [view.scores.waiting(seat, self._scoring)]
        ]

    def _labels(self, fact: Fact) -> dict[str, FieldValue]:
        return self._view().facts.answers_to(fact)

    def _letter(self, letter: str) -> str:
        """In capitals where an answer begins with it."""
        taken = any(label[0].lower() == letter for fact in self._facts for label in self._labels(fact))
        return letter.upper() if taken else letter

    def _value(self, cell: tuple[Seat, Fact]) -> FieldValue:
        seat, name = cell[0], cell[1].field.name
        return self._answers.get((seat, name), self._view().value(seat, name))

    def _go(self, at: int) -> None:
        self._at, self._fresh = at % len(self._cells), True

    def _climb(self, step: int) -> None:
        cell = self._cells[self._at]
        place = next(place for place, row in enumerate(self._grid) if cell in row)
        row = self._grid[(place + step) % len(self._grid)]
        below = row[self._grid[place].index(cell)]
        self._go(self._cells.index(next(one for one in (below, *row) if one in self._cells)))

    def _click(self, place: int) -> None:
        """A second click on a row moves along it."""
        own = [at for at, cell in enumerate(self._cells) if cell in self._grid[place]]
        self._go(own[(own.index(self._at) + 1) % len(own)] if self._at in own else own[0])

    def _step(self, step: int) -> None:
        fact, value = self._cells[self._at][1], self._value(self._cells[self._at])
        if fact.kind.style == "number":
            self._put(max(fact.field.least, 0) if value is None else value + step)
        elif options := list(self._labels(fact).values()):
            self._put(
                options[(options.index(value) + step) % len(options)] if value in options else options[0]
            )

    def _put(self, value: FieldValue) -> None:
        seat, fact = self._cells[self._at]
        if fact.kind.style == "number" and (fault := fact.kind.fault(value, [])):
            self.tell(fault, "error")
        else:
            self._answers[seat, fact.field.name], self._fresh = value, False

    def _copy_earlier(self) -> None:
        assert self._earlier is not None
        self._answers = {
            (seat, f.field.name): self._earlier.value(seat, f.field.name) for seat, f in self._cells
        }

    def _finish(self) -> None:
        view = self._view()
        self._then({cell: value for cell, value in self._answers.items() if value != view.value(*cell)})
        self.close()


def _centred(text: str, width: int) -> str:
    spare = max(width - cell_len(text), 0)
    return " " * (spare // 2) + text + " " * (spare - spare // 2)
