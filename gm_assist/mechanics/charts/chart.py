"""One chart: which row each flip or roll gives."""

import re
from typing import NamedTuple

from gm_assist.engine.model.dice import Dice
from gm_assist.errors import Refusal
from gm_assist.mechanics.chance_methods import METHODS, ChanceMethod
from gm_assist.mechanics.charts.schema import ChartSpec
from gm_assist.scenario.expressions.types import Type
from gm_assist.scenario.problems import Mistake
from gm_assist.text import listing, quoted, suggestion


class ChartRow(NamedTuple):
    """The member that a result gives, or those that it leaves a choice among."""

    members: tuple[str, ...]
    text: str


class Chart:
    """A row for every result of a flip or a roll."""

    def __init__(self, spec: ChartSpec, kind: Type) -> None:
        self._dice, self.method = _method(spec.by)
        self.rows: dict[int, ChartRow] = {}
        for span, choice in spec.rows.items():
            for member in choice.one_of:
                if member not in kind.members:
                    raise Mistake(f"{quoted(member)} is not a {kind.name}{suggestion(member, kind.members)}")
            try:
                ends = [self.method.parse(end.strip()) for end in span.split("-", 1)]
            except Refusal as error:
                raise Mistake(str(error).removesuffix(".")) from None
            for face in range(ends[0], ends[-1] + 1):
                if face in self.rows:
                    raise Mistake(f"two rows have {self.spell(face)}; give it to one")
                self.rows[face] = ChartRow(tuple(choice.one_of) or kind.members, choice.text)
        if missing := sorted(set(self.method.faces) - set(self.rows)):
            raise Mistake(f"there is no row for {listing(map(self.spell, missing[:20]))}; add one")

    def spell(self, face: int) -> str:
        return self.method.spell([face], "")

    def draw(self, dice: Dice) -> int:
        count, sides = self._dice
        return sum(1 + dice.below(sides) for _ in range(count)) if count else dice.pick(self.method.faces)


def _method(by: str) -> tuple[tuple[int, int], ChanceMethod]:
    if by == "flip":
        return (0, 0), METHODS["flip"]
    if not (found := re.fullmatch(r"([1-9]?)[dD]([2-9]|[1-9][0-9]|100)", by)):
        raise Mistake(f'"by" is "flip", or dice such as "d6" or "2d6", and not {quoted(by)}')
    count, sides = int(found[1] or 1), int(found[2])
    totals = tuple(range(count, count * sides + 1))
    return (count, sides), ChanceMethod("roll", totals, False, {}, f"a roll is {totals[0]} to {totals[-1]}")
