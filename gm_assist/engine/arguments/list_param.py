"""An argument that is several values of one kind."""

from collections.abc import Iterator, Sequence
from itertools import chain, combinations, islice

from gm_assist.engine.arguments.param import Param, ParamContext, Places
from gm_assist.engine.arguments.questions import Interview, Question
from gm_assist.engine.arguments.single_param import SingleParam
from gm_assist.engine.arguments.words import Word
from gm_assist.engine.model.dice import Dice
from gm_assist.errors import Illegal
from gm_assist.scenario.codegen import Constant, Snippet
from gm_assist.scenario.field_store import Args, Evaluator, FieldStore, FieldValue
from gm_assist.scenario.limits import LONGEST_LIST, MOST_PLAYERS

_MOST_GROUPS = 60


class ListParam(Param):
    """One or more of a kind that can be listed."""

    many = True

    def __init__(self, each: SingleParam, *, repeats: bool) -> None:
        self.each, self.repeats, self.names_players = each, repeats, each.names_players
        self.name, self.prompt, self.optional, self.secret = (
            each.name,
            each.prompt,
            each.optional,
            each.secret,
        )

    def parse(self, words: Sequence[Word], things: FieldStore, args: Args) -> FieldValue:
        return tuple(self.each.parse([word], things, args) for word in words)

    def spell(self, value: FieldValue, things: FieldStore, args: Args) -> list[str]:
        return [word for item in value for word in self.each.spell(item, things, args)]

    def fault(self, value: FieldValue, things: FieldStore, args: Args) -> str | None:
        if not (value or self.optional) or len(value) > LONGEST_LIST:
            return f"Choose at least one, and at most {LONGEST_LIST}."
        for item in value:
            if fault := self.each.kind.fault(item, things):
                return fault
            if not self.repeats and value.count(item) > 1:
                return f"{self.each.kind.label(item, things)} is named twice."
        return None

    def absent(self, things: FieldStore, args: Args) -> FieldValue:
        return ()

    def options(self, things: FieldStore, args: Args) -> Sequence[FieldValue]:
        return [(value,) for value in self.each.options(things, args)]

    def sampler(self) -> tuple[Evaluator, Evaluator | None]:
        possible, offer, name = self.each.possible(), self.each.offer, self.name
        return (
            Snippet("{}({})", Constant(zip), possible),  # each value, in a tuple of its own
            offer and (lambda things, args: all(offer(things, {**args, name: one}) for one in args[name])),
        )

    def redraw(self, old: FieldValue, unknown: Places, at: ParamContext, dice: Dice) -> FieldValue:
        """How many there were is a secret too."""
        groups = [*self.options(at.things, at.args), *chain.from_iterable(self.wider(at.things, at.args))]
        if allowed := [group for group in (*groups, *[()] * self.optional) if at.allows(group)]:
            return dice.pick(allowed)
        raise Illegal(f"There is no {self.name} to choose from.")

    def hints(self, things: FieldStore, key: str | None) -> list[str]:
        return self.each.hints(things, key)

    def interview(self, at: ParamContext) -> Interview:
        choices = tuple(
            self.each.choice(value, (value,), at) for value in self.each.options(at.things, at.args)
        )
        groups = (group for sized in self.wider(at.things, at.args) for group in sized)
        if all(choice.closed for choice in choices) and any(map(at.allows, groups)):
            choices = tuple(
                choice._replace(closed=None) for choice in choices
            )  # only the whole can be judged
        return tuple((yield Question(self.prompt, "several", choices, self.repeats, self.optional)))

    def wider(self, things: FieldStore, args: Args) -> Iterator[list[FieldValue]]:
        """As for a party of three: the pairs, then the threes, and so on."""
        items = [item for item in self.each.options(things, args) if not self.each.fault(item, things, args)]
        for size in range(2, min(len(items), MOST_PLAYERS) + 1):
            yield list(islice(combinations(items, size), _MOST_GROUPS))
