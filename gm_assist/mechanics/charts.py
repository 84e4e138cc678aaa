"""A flip or a roll, looked up in a chart. A row gives one member of a set, or a choice among several."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from gm_assist.engine.arguments.param import BY_THE_APP_CHOICE, Param, ParamContext
from gm_assist.engine.arguments.questions import Choice, Interview, Question
from gm_assist.engine.arguments.usage import Slot
from gm_assist.engine.arguments.words import Word
from gm_assist.engine.compile.arguments import value_kind
from gm_assist.engine.compile.places import stored_place
from gm_assist.engine.model.dice import Dice
from gm_assist.engine.model.state import CARDS
from gm_assist.engine.model.transaction import Transaction
from gm_assist.engine.rules.action import ACTOR, Action, requirement
from gm_assist.engine.rules.registry import Registry
from gm_assist.errors import Invalid, Refusal
from gm_assist.mechanics.chance_methods import METHODS, ChanceMethod
from gm_assist.scenario.expressions.leaks import check_leak
from gm_assist.scenario.expressions.references import compile_reference
from gm_assist.scenario.expressions.scope import Scope
from gm_assist.scenario.expressions.types import Type
from gm_assist.scenario.expressions.vocabulary import PLAYER_SCOPE, Vocabulary
from gm_assist.scenario.field_store import GAME, Args, FieldStore, FieldValue
from gm_assist.scenario.problems import Mistake
from gm_assist.scenario.schema.moves import ChartSpec, LookUpSpec
from gm_assist.text import fold, listing, quoted, suggestion

_REAL = "~real"
_PICK = "pick"
"""`pick=red` names a member that would otherwise be read as a flip or a roll."""


class ChartRow(NamedTuple):
    members: tuple[str, ...]
    text: str


class Chart:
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


class ChartParam(Param):
    """A face of the chart as a number, or a member as its word."""

    name = "result"
    chance = True

    def __init__(self, spec: LookUpSpec, scope: Scope, vocabulary: Vocabulary) -> None:
        self.holder, self.field = stored_place(spec.field, scope, vocabulary)
        kind = self.field.type
        if not (kind.members and kind.optional and self.field.seen == "all"):
            raise Mistake(f'{quoted(spec.field)} must be "seen" by "all", and its type a set with a "?"')
        specs = vocabulary.scenario.charts
        self._which = compile_reference(spec.use, specs, "chart", Scope(), vocabulary)
        check_leak(vocabulary, Scope(), "which chart is used", self._which.expression, on=None)
        vocabulary.fallible += [("game", self._which.run)] * self._which.expression.may_fail
        self.charts = {}
        for name in self._which.names:
            with vocabulary.at(f"charts.{name}"):
                self.charts[name] = Chart(specs[name], kind)
        self.kind = value_kind(kind, vocabulary, 0, 0)
        self.flag = f"~choice:{self.field.name}"

    def chart(self, things: FieldStore) -> Chart:
        return self.charts[self._which.run(things, {})]

    def open_row(self, things: FieldStore, holder: int) -> ChartRow | None:
        """The choice that a flip has left. One from an earlier turn has lapsed."""
        turn, members, text = things[holder].get(self.flag) or (None, (), "")
        return ChartRow(members, text) if turn == things[GAME]["turn"] else None

    def by_the_app(self, things: FieldStore) -> bool:
        choosing = any(self.open_row(things, holder) for holder in (GAME, *things[GAME]["players"]))
        return things[GAME][CARDS] == "app" and not choosing

    def parse(self, words: Sequence[Word], things: FieldStore, args: Args) -> FieldValue:
        text, method = words[0].whole, self.chart(things).method
        if fold(words[0].key or "") == _PICK:
            return self.kind.parse(words[0].text, things)
        try:
            return method.parse(text)
        except Invalid:
            if text.lstrip("+-").isdigit():
                raise
        try:
            return self.kind.parse(text, things)
        except Invalid as error:
            raise Invalid(f"{error} Or give what came up: {method.accepted}.") from None

    def spell(self, value: FieldValue, things: FieldStore, args: Args) -> list[str]:
        chart = self.chart(things)
        if not isinstance(value, str):
            return [chart.spell(value)]
        like_a_face = value.isdigit() or fold(value) in chart.method.named.values()
        return [f"{_PICK}={value}" if like_a_face else value]

    def fault(self, value: FieldValue, things: FieldStore, args: Args) -> str | None:
        if isinstance(value, str):
            return self.kind.fault(value, things)
        return (
            None
            if value in self.chart(things).rows
            else f"That cannot be: {self.chart(things).method.accepted}."
        )

    def hints(self, things: FieldStore, key: str | None) -> list[str]:
        return [*self.kind.options(things), *self.chart(things).method.named.values()]

    def draw(self, at: ParamContext, dice: Dice) -> FieldValue:
        row = self.open_row(at.things, self.holder(at.things, at.args))
        return dice.pick(row.members) if row else self.chart(at.things).draw(dice)

    def interview(self, at: ParamContext) -> Interview:
        row, method = self.open_row(at.things, self.holder(at.things, at.args)), self.chart(at.things).method
        members = row.members if row else self.kind.options(at.things)
        choices = [Choice(member, self.kind.label(member, at.things)) for member in members]
        if row:
            return (yield Question(f"Which? {row.text.capitalize()}.", "pick", (*choices, BY_THE_APP_CHOICE)))
        real = Choice(_REAL, f"Type in a real {method.verb}", key="r")
        answer = yield Question(
            f"{method.verb.capitalize()}, or pick outright?",
            "pick",
            (real, *choices, BY_THE_APP_CHOICE),
            lettered=True,
        )
        if answer != _REAL:
            return answer
        return method.parse(
            (yield Question(f"What came up? {method.accepted.capitalize()}.", "text")).strip()
        )


def add_charts(vocabulary: Vocabulary, registry: Registry) -> None:
    for name, spec in vocabulary.scenario.actions.items():
        if spec.chart and (declared := registry.actions.get(name)):
            with vocabulary.at(f"actions.{name}.chart"):
                if spec.owed or set(spec.args) - {ACTOR}:
                    raise Mistake('a chart brings its own "owed", and takes no argument but "me"')
                look_up = ChartParam(spec.chart, PLAYER_SCOPE if declared.has_actor else Scope(), vocabulary)
                registry.actions[name] = _consulting(look_up, declared)
                for title, chart in look_up.charts.items():
                    registry.reference[f"Chart: {title.replace('-', ' ')}"] = _printed(chart, look_up)


def _printed(chart: Chart, look_up: ChartParam) -> list[tuple[str, str]]:
    spans: list[list[int]] = []
    for face, row in chart.rows.items():
        same = spans and chart.rows[spans[-1][-1]] == row and spans[-1][-1] == face - 1
        spans[-1:] = [[*spans[-1], face]] if same else [*spans[-1:], [face]]

    def result(row: ChartRow) -> str:
        labels = listing((look_up.kind.label(member, []) for member in row.members), "or")
        anything = row.members == look_up.field.type.members
        return labels if len(row.members) == 1 else f"{'Any' if anything else labels}: {row.text}"

    return [
        (" to ".join(dict.fromkeys(map(chart.spell, (s[0], s[-1])))), result(chart.rows[s[0]])) for s in spans
    ]


def _consulting(look_up: ChartParam, declared: Action) -> Action:
    field, afterwards = look_up.field, declared.effect

    def unsettled(things: FieldStore, args: Args) -> bool:
        return things[look_up.holder(things, args)][field.name] is None

    def fits(things: FieldStore, args: Args) -> bool:
        row = look_up.open_row(things, look_up.holder(things, args))
        return row is None or args[look_up.name] in row.members

    def misfit(things: FieldStore, args: Args) -> FieldValue:
        row = look_up.open_row(things, look_up.holder(things, args))
        assert row is not None
        return (
            "The {text} is made, and has left a choice: {text}.",
            (look_up.chart(things).method.verb, listing(row.members, "or")),
        )

    def effect(tx: Transaction, args: Args) -> None:
        holder, result, chart = look_up.holder(tx.things, args), args[look_up.name], look_up.chart(tx.things)
        row = ChartRow((result,), "") if isinstance(result, str) else chart.rows[result]
        settled = len(row.members) == 1
        tx.set(holder, field.name, row.members[0] if settled else None)
        tx.set(holder, look_up.flag, None if settled else (tx.things[GAME]["turn"], *row))
        how = "picked" if isinstance(result, str) else f"{chart.method.verb}: {chart.spell(result)}"
        subject = (
            ("{text}", (field.label,)) if holder == GAME else ("{player}'s {text}", (holder, field.label))
        )
        outcome = look_up.kind.label(row.members[0], tx.things) if settled else row.text
        tx.say("{phrase} ({text}): {text}.", subject, how, outcome)
        tx.alert(None if settled else f"The {chart.method.verb} has left a choice: {row.text}.")
        if settled:
            afterwards(tx, args)

    actor = (ACTOR,) * declared.has_actor
    verb = next((chart.method.verb for chart in look_up.charts.values()), "flip")
    return replace(
        declared,
        effect=effect,
        usage=f"{declared.usage} [{verb.upper()}|{field.type.name.upper()}]".strip(),
        slots=(*declared.slots, Slot(look_up.name, optional=True)),
        params=(*declared.params, look_up),
        needs=(
            *declared.needs,
            requirement(f'The {field.label} is already settled; "undo" takes it back.', unsettled, *actor),
            requirement("", fits, *actor, look_up.name)._replace(message=misfit),
        ),
        owed=unsettled,
        default={},
    )
