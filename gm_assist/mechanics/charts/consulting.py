"""Completes the actions that consult a chart, and prints the charts for the rules page."""

from dataclasses import replace

from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.arguments.syntax import Slot
from gm_assist.engine.model.line_kinds import LineKind
from gm_assist.engine.model.transaction import Transaction
from gm_assist.engine.rules.action import Action, requirement
from gm_assist.engine.rules.registry import Registry
from gm_assist.mechanics.charts.chart import Chart, ChartParam, ChartRow
from gm_assist.mechanics.charts.schema import ChartKey
from gm_assist.scenario.expressions.scope import Scope
from gm_assist.scenario.expressions.vocabulary import PLAYER_SCOPE, Vocabulary
from gm_assist.scenario.field_store import GAME, Args, FieldStore, FieldValue
from gm_assist.scenario.problems import Mistake
from gm_assist.text import listing


def add_charts(vocabulary: Vocabulary, registry: Registry) -> None:
    for name, spec in vocabulary.scenario.actions.items():
        if (use := ChartKey.of(spec).chart) and (declared := registry.actions.get(name)):
            with vocabulary.at(f"actions.{name}.chart"):
                if spec.owed or set(spec.args) - {ACTOR}:
                    raise Mistake('a chart brings its own "owed", and takes no argument but "me"')
                look_up = ChartParam(use, PLAYER_SCOPE if declared.has_actor else Scope(), vocabulary)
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
        tx.put(holder, look_up.left_choice, None if settled else (tx.things[GAME]["turn"], *row))
        how = "picked" if isinstance(result, str) else f"{chart.method.verb}: {chart.spell(result)}"
        subject = (
            ("{text}", (field.label,)) if holder == GAME else ("{player}'s {text}", (holder, field.label))
        )
        outcome = look_up.kind.label(row.members[0], tx.things) if settled else row.text
        tx.say("{phrase} ({text}): {text}.", subject, how, outcome, kind=LineKind.CHART_RESULT)
        tx.alert(None if settled else f"The {chart.method.verb} has left a choice: {row.text}.")
        if settled:
            afterwards(tx, args)

    actor = [ACTOR] if declared.has_actor else []
    verb = next((chart.method.verb for chart in look_up.charts.values()), "flip")
    return replace(
        declared,
        effect=effect,
        syntax=declared.syntax.with_param(
            look_up,
            Slot(look_up.name, optional=True),
            f"{declared.syntax.usage} [{verb.upper()}|{field.type.name.upper()}]".strip(),
        ),
        needs=(
            *declared.needs,
            requirement(f'The {field.label} is already settled; "undo" takes it back.', unsettled, *actor),
            requirement("", fits, *actor, look_up.name)._replace(message=misfit),
        ),
        choice=declared.choice._replace(owed=unsettled, default={}),
    )
