"""One grid for the facts that only the table knows: a row for each player, a column for each question."""

from collections.abc import Callable, Sequence
from functools import partial

from rich.cells import cell_len, set_cell_size

from gm_assist.engine.actions import Command
from gm_assist.engine.facts import Fact
from gm_assist.engine.views import View
from gm_assist.scenario.types import Value
from gm_assist.tui.page import Dialog, Key
from gm_assist.tui.rows import Part, Row, paragraphs

_NAME_CELLS = 16


class FactGrid(Dialog):
    def __init__(
        self, view: View, facts: Sequence[Fact], title: str, then: Callable[[list[Command]], None]
    ) -> None:
        super().__init__(title)
        self._view, self._facts, self._then = view, facts, then
        self._cells = [(seat, fact) for seat in view.seats for fact in facts]
        self._given = [view.value(seat, fact.field.name) for seat, fact in self._cells]
        self._values = list(self._given)
        self._at, self._fresh = 0, True

    def rows(self) -> list[Row]:
        view, columns = self._view, len(self._facts)
        names = min(max(cell_len(view.name(seat)) for seat in view.seats), _NAME_CELLS) + 2
        widths = [max(len(fact.field.label), 7) + 2 for fact in self._facts]
        heads = "".join(
            fact.field.label.center(width) for fact, width in zip(self._facts, widths, strict=True)
        )
        grid = [Row(((heads.rstrip(), "muted"),), ((" " * (names + 1), ""),))]
        for place, seat in enumerate(view.seats):
            here = self._at // columns == place
            lead: list[Part] = [
                ("▸" if here else " ", "key"),
                (set_cell_size(view.name(seat), names - 2) + "  ", ""),
            ]
            for at, width in enumerate(widths, place * columns):
                word = self._word(at)
                lead.append(
                    (f"[{word}]".center(width), "key") if at == self._at else (word.center(width), "")
                )
            grid.append(Row((), tuple(lead), f"row {place}", here))
        fact = self._cells[self._at][1]
        how = "Type each number." if fact.kind.style == "number" else "Type an answer's first letter."
        return paragraphs([[Row(((f"{fact.question}. ", "strong"), (how, "muted")))], grid])

    def keys(self) -> list[Key]:
        columns = len(self._facts)
        counting = self._cells[self._at][1].kind.style == "number"
        return [
            Key("up", "Player", partial(self._go, self._at - columns)),
            Key("down", None, partial(self._go, self._at + columns)),
            Key("left", "Question" if columns > 1 else None, partial(self._go, self._at - 1)),
            *(Key(key, None, partial(self._go, self._at + 1)) for key in ("right", "tab")),
            *(
                Key(f"row {place}", None, partial(self._go, place * columns))
                for place in range(len(self._view.seats))
            ),
            Key("+", "More" if counting else "Change", partial(self._step, 1)),
            Key("-", "Fewer" if counting else None, partial(self._step, -1)),
            *(Key(key, None, partial(self._step, 1)) for key in ("=", "space")),
            Key("enter", "Done", self._finish)
            if self._fresh or self._at + 1 == len(self._cells)
            else Key("enter", "Next", partial(self._go, self._at + 1)),
            Key("escape", "Cancel", self.close),
        ]

    def typed(self, key: str) -> None:
        kind, value = self._cells[self._at][1].kind, self._values[self._at]
        if kind.style == "number" and len(key) == 1 and key in "0123456789":
            self._put(int(key) if self._fresh or value is None else int(f"{value}{key}"))
            self._fresh = False
        elif kind.style == "number" and key == "backspace":
            self._put(int((value or 0) / 10))
        elif kind.style == "pick":
            for option in kind.options([]):
                if kind.label(option, []).lower().startswith(key):
                    return self._put(option)
        return None

    def _word(self, at: int) -> str:
        return "?" if self._values[at] is None else self._cells[at][1].kind.label(self._values[at], [])

    def _go(self, at: int) -> None:
        self._at, self._fresh = at % len(self._cells), True

    def _step(self, step: int) -> None:
        kind, value = self._cells[self._at][1].kind, self._values[self._at]
        if kind.style == "number":
            self._put(0 if value is None else value + step)
        elif options := list(kind.options([])):
            self._put(
                options[(options.index(value) + step) % len(options)] if value in options else options[0]
            )

    def _put(self, value: Value) -> None:
        if fault := self._cells[self._at][1].kind.fault(value, []):
            self.tell(fault, "error")
        else:
            self._values[self._at] = value

    def _finish(self) -> None:
        changes = [
            Command("set", {"player": seat, "facts": ((fact.field.name, new),)})
            for (seat, fact), old, new in zip(self._cells, self._given, self._values, strict=True)
            if new != old
        ]
        self._then(changes)
        self.close()
