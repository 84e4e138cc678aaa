"""The answers in a grid of facts, and which cell is being filled in. `fact_grid.py` shows it."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from gm_assist.engine.rules.facts import Fact
from gm_assist.engine.views.view import View
from gm_assist.errors import Invalid
from gm_assist.scenario.field_store import FieldValue, Seat
from gm_assist.text import listing

Answers: TypeAlias = dict[tuple[Seat, str], FieldValue]
"""By seat and the name of the fact."""
Cell: TypeAlias = tuple[Seat, Fact]


class FactSheet:
    """A row for each player; or, with few players and many questions, a row for each question."""

    def __init__(self, view: Callable[[], View], facts: Sequence[Fact]) -> None:
        self._view = view
        asked = {fact.field.name: seats for fact in facts if (seats := view().facts.asked_of(fact))}
        self.facts = [fact for fact in facts if fact.field.name in asked]
        seats = [seat for seat in view().seats if any(seat in some for some in asked.values())]
        self.by_fact = (len(view().seats) == 2 and len(self.facts) > 1) or len(self.facts) > max(
            len(seats), 4
        )
        grid = [[(seat, fact) for fact in self.facts] for seat in seats]
        self.grid = [list(row) for row in zip(*grid, strict=True)] if self.by_fact else grid
        self.cells = [cell for row in self.grid for cell in row if cell[0] in asked[cell[1].field.name]]
        """Those that are asked, in the order that they are filled in."""
        self.answers: Answers = {}
        self.at = next((place for place, cell in enumerate(self.cells) if self.value(cell) is None), 0)
        self._untouched = True

    @property
    def cell(self) -> Cell:
        return self.cells[self.at]

    def value(self, cell: Cell) -> FieldValue:
        seat, name = cell[0], cell[1].field.name
        return self.answers.get((seat, name), self._view().value(seat, name))

    def labels(self, fact: Fact) -> dict[str, FieldValue]:
        return self._view().facts.answers_to(fact)

    def begins_an_answer(self, letter: str) -> bool:
        return any(label[0].lower() == letter for fact in self.facts for label in self.labels(fact))

    def changes(self) -> Answers:
        view = self._view()
        return {cell: value for cell, value in self.answers.items() if value != view.value(*cell)}

    def copy_from(self, earlier: View) -> None:
        self.answers = {
            (seat, fact.field.name): earlier.value(seat, fact.field.name) for seat, fact in self.cells
        }

    def go_to(self, place: int) -> None:
        self.at, self._untouched = place % len(self.cells), True

    def climb(self, rows: int) -> None:
        place = next(place for place, row in enumerate(self.grid) if self.cell in row)
        row = self.grid[(place + rows) % len(self.grid)]
        below = row[self.grid[place].index(self.cell)]
        self.go_to(self.cells.index(next(one for one in (below, *row) if one in self.cells)))

    def step(self, step: int) -> None:
        fact, value = self.cell[1], self.value(self.cell)
        if fact.kind.style == "number":
            self._put(max(fact.field.least, 0) if value is None else value + step)
        elif options := list(self.labels(fact).values()):
            self._put(
                options[(options.index(value) + step) % len(options)] if value in options else options[0]
            )

    def type_key(self, key: str) -> None:
        """After an answer, a key goes to the next cell unless it adds to this one: yy2n is four answers."""
        here, fact = self.at, self.cell[1]
        alike = self._beginning_with(key)
        cycling = len(alike) > 1 and self.value(self.cell) in alike
        goes_on = cycling or (fact.kind.style == "number" and (key.isdigit() or key == "backspace"))
        if not (self._untouched or goes_on or key == "backspace") and here + 1 < len(self.cells):
            self.go_to(here + 1)
            if self._take(key):
                return
            refusal, wanted = self._misfit(key), self._wanted()
            self.at, self._untouched = here, False
            if self._take(key):
                raise Invalid(f'"{key}" replaced the last answer, since {wanted}.')
            raise refusal
        if not self._take(key) and key != "backspace":
            raise self._misfit(key)

    def _misfit(self, key: str) -> Invalid:
        return Invalid(f'"{key}" was not taken: {self._wanted()}.')

    def _wanted(self) -> str:
        seat, fact = self.cell
        wanted = "a number" if fact.kind.style == "number" else listing(list(self.labels(fact))[:12], "or")
        return f"{self._view().name(seat)}'s {fact.field.label} is {wanted}"

    def _beginning_with(self, key: str) -> list[FieldValue]:
        return [answer for label, answer in self.labels(self.cell[1]).items() if label[0].lower() == key]

    def _take(self, key: str) -> bool:
        counting, value = self.cell[1].kind.style == "number", self.value(self.cell)
        if counting and key in tuple("0123456789"):
            self._put(int(key) if self._untouched or value is None else int(f"{value}{key}"))
        elif counting and key == "backspace":
            self._put(int((value or 0) / 10))
        elif fitting := self._beginning_with(key):
            self._put(fitting[(fitting.index(value) + 1) % len(fitting) if value in fitting else 0])
        else:
            return False
        return True

    def _put(self, value: FieldValue) -> None:
        seat, fact = self.cell
        if fact.kind.style == "number" and (fault := fact.kind.fault(value, [])):
            raise Invalid(fault)
        self.answers[seat, fact.field.name], self._untouched = value, False
