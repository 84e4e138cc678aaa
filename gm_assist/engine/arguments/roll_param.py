"""An argument that is a roll of dice."""

from collections.abc import Sequence

from gm_assist.engine.arguments.kinds import NumberKind
from gm_assist.engine.arguments.param import Param, ParamContext
from gm_assist.engine.arguments.questions import BY_THE_APP, Interview, Question
from gm_assist.engine.arguments.words import Word
from gm_assist.engine.model.dice import Dice
from gm_assist.engine.model.private_fields import CHANCE_BY
from gm_assist.scenario.field_store import GAME, Args, Evaluator, FieldStore, FieldValue
from gm_assist.scenario.limits import LONGEST_LIST


class RollParam(Param):
    """One die, or with a count a list of them."""

    chance = True

    def __init__(self, name: str, sides: int, count: Evaluator | None, *, secret: bool) -> None:
        self.secret = secret
        self.name, self.many, self._count = name, count is not None, count
        self._die = NumberKind(1, sides)

    def by_the_app(self, things: FieldStore) -> bool:
        return CHANCE_BY.of(things[GAME]) == "app"

    def parse(self, words: Sequence[Word], things: FieldStore, args: Args) -> FieldValue:
        rolls = tuple(self._die.parse(word.whole, things) for word in words)
        return rolls if self.many else rolls[0]

    def spell(self, value: FieldValue, things: FieldStore, args: Args) -> list[str]:
        return [str(roll) for roll in (value if self.many else [value])]

    def fault(self, value: FieldValue, things: FieldStore, args: Args) -> str | None:
        rolls = value if self.many else [value]
        if len(rolls) != (wanted := self._wanted(things, args)):
            return f"This takes {_dice(wanted)}, not {len(rolls)}."
        wrong = next((roll for roll in rolls if self._die.fault(roll, things)), None)
        return None if wrong is None else f"A die shows 1 to {self._die.most}, not {wrong}."

    def draw(self, at: ParamContext, dice: Dice) -> FieldValue:
        rolls = tuple(dice.picks(range(1, self._die.most + 1), self._wanted(at.things, at.args)))
        return rolls if self.many else rolls[0]

    def hints(self, things: FieldStore, key: str | None) -> list[str]:
        return []

    def interview(self, at: ParamContext) -> Interview:
        prompt = f"Roll {_dice(self._wanted(at.things, at.args))} and type them. With nothing, the app rolls."
        text = (yield Question(prompt, "number", optional=True)).replace(",", " ")
        if not text.strip():
            return BY_THE_APP
        typed = list("".join(text.split())) if self._die.most < 10 else text.split()
        return self.parse([Word(word) for word in (typed if self.many else [text])], at.things, at.args)

    def _wanted(self, things: FieldStore, args: Args) -> int:
        return max(0, min(self._count(things, args), LONGEST_LIST)) if self._count else 1


def _dice(count: int) -> str:
    return "1 die" if count == 1 else f"{count} dice"
