"""`gm-assist show`: a scenario's rules as the app understands them, in plain lines."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence

from gm_assist.engine.compile.phases import STAGES
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.scenario.schema.moves import ActionSpec, MoveSpec, StepSpec
from gm_assist.scenario.schema.whole import GoalSpec, PhaseSpec, ScoreSpec
from gm_assist.text import listing

_AUDIENCES = {"all": "everyone", "owner": "its owner", "referee": "the referee alone"}
_STAGES = {"setup": "Set-up", "turn": "Each turn", "closing": "After the last turn"}


def outline(book: Rulebook) -> Iterator[str]:
    scenario, seats = book.scenario, book.scenario.players
    players = " to ".join(dict.fromkeys(map(str, (seats.min, seats.max))))
    turns = f"the last turn is {scenario.turns}" if scenario.turns else "there is no turn limit"
    yield f"{scenario.title} ({scenario.id})"
    yield from filter(None, (scenario.game, scenario.summary))
    yield f"For {players} players; {turns}." + f" Players with one {scenario.teams} win together." * bool(
        scenario.teams
    )
    options = (book.options[name] for name in scenario.options)
    sections: dict[str, Iterable[str]] = {
        "Options": (f"{one.name}={'|'.join(one.choices) or one.default}: {one.question}" for one in options),
        "Sets": _sets(book),
        "Tables": (
            f"{name}: {json.dumps(rows, ensure_ascii=False)}" for name, rows in scenario.tables.items()
        ),
        "What is kept, and who sees it": _fields(book),
        **{_STAGES[stage]: _phases(book, getattr(scenario.phases, stage)) for stage in STAGES},
        "Actions": (line for name, spec in scenario.actions.items() for line in _action(book, name, spec)),
        **{
            title: [" ".join(entry) for entry in entries]
            for title, entries in book.registry.reference.items()
        },
        scenario.variants.name if scenario.variants else "": _variants(book),
        "Map": [feature.text for feature in scenario.battlefield.map if feature.text]
        if scenario.battlefield
        else [],
        "Caps": (f"{spec.label}: at most {spec.cap}" for spec in scenario.categories.values()),
        "The answers must agree": _needs(scenario.answers_must),
        "After every command": _steps(scenario.rules),
        "Winning": [
            *(line for goal in scenario.goals for line in _goal(goal)),
            f"Otherwise: {scenario.no_winner}",
        ],
        **{f"In the author's words: {section.title}": section.text for section in scenario.reference},
        "Rulings": (f"{ruling.question} {ruling.answer}" for ruling in scenario.rulings),
    }
    for title, entries in sections.items():
        if lines := list(_under(entries)):
            yield from ("", title, *lines)


def _under(lines: Iterable[str]) -> Iterator[str]:
    return (f"  {line}" for line in lines)


def _said(**parts: object) -> list[str]:
    """The parts that are there, each after its own word."""
    return [f"{word.replace('_', ' ').strip()} {part}" for word, part in parts.items() if part]


def _sets(book: Rulebook) -> Iterator[str]:
    for name, members in book.scenario.values.items():
        yield f"{name}: {', '.join(members)}"
        yield from _under(
            f"{value.name or key}: {value.text}" for key, value in members.items() if value.text
        )
    for name, piece in book.scenario.pieces.items():
        yield f"{name}, a piece{' of a player' * piece.owned}: {', '.join(piece.names) or 'created in play'}"


def _fields(book: Rulebook) -> Iterator[str]:
    for owner, fields in book.fields.items():
        for field in fields.values():
            if (spec := field.spec) and not field.locked:
                seen = _AUDIENCES.get(spec.seen, f"a viewer for whom {spec.seen}")
                parts = _said(
                    is_=spec.derived,
                    starts_as=spec.start,
                    resets_each=spec.resets,
                    seen_by=seen,
                    asked_as=spec.ask,
                )
                parts += ["discloses a secret"] * spec.discloses
                yield f"{owner}.{field.name}: {'; '.join([spec.type or str(field.type), *parts])}"


def _phases(book: Rulebook, specs: Sequence[PhaseSpec]) -> Iterator[str]:
    for number, spec in enumerate(specs, 1):
        parts = _said(only_if=spec.when, repeated_while=spec.repeat, order_by=spec.order and spec.order.by)
        parts += ["players activate in turn"] * bool(spec.activations)
        parts += _said(asks=listing(fact.field.name for fact in book.phases[spec.id].asks))
        yield f"{number}. {spec.id}" + f" ({'; '.join(parts)})" * bool(parts)
        actions = (name for name, action in book.registry.actions.items() if spec.id in action.phases)
        yield from _under(_said(actions_=listing(actions)))
        yield from _under(_needs(spec.needs))
        for title, lines in (
            ("on entering", _steps(spec.enter)),
            ("on leaving", _steps(spec.leave)),
            ("scores for each player", _scores(spec.score)),
            ("after scoring", _steps(spec.after)),
        ):
            if body := list(_under(lines)):
                yield from _under((f"{title}:", *body))


def _needs(needs: Mapping[str, str]) -> Iterator[str]:
    return (f"needs {test}" + f', or else "{words}"' * bool(words) for words, test in needs.items())


def _action(book: Rulebook, name: str, spec: ActionSpec) -> Iterator[str]:
    action = book.actions[name]
    private = "; behind the curtain" * bool(spec.ballot or spec.private != "False")
    yield f"{name} {action.usage}".strip() + f": {spec.label} ({action.when}{private})"
    if deal := spec.deal:
        pile = listing(f"{card} × {count}" for card, count in deal.pile.items())
        yield f"  deals one {deal.field} to each of {deal.to}, from {pile}"
    if ballot := spec.ballot:
        yield f"  a secret choice of {ballot.field}, by {_each(ballot.who)}; shown: {ballot.shown}"
    chart = spec.chart and f"{spec.chart.use} for {spec.chart.field}"
    yield from _under(_said(owed_while=spec.owed, draws=spec.draw, looks_up=chart))
    yield from _under(_move(spec, spec.only_if))


def _each(test: str) -> str:
    return "each player" + f" for whom {test}" * (test != "True")


def _move(spec: MoveSpec, only_if: Mapping[str, str]) -> Iterator[str]:
    yield from _needs({**only_if, **spec.musts, **spec.needs})
    yield from _steps(spec.do)


def _steps(specs: Sequence[StepSpec]) -> Iterator[str]:
    for step in specs:
        verbs = [f"set {place} to {value}" for place, value in step.set.items()]
        verbs += [f"add {value} to {place}" for place, value in step.add.items()]
        verbs += _said(
            reveal=step.reveal, take_out=step.out, create=step.create and step.create.piece, order=step.order
        )
        verbs += [" ".join([f"give {step.vp} VP", *_said(to=step.to, from_=step.giver)])] * bool(step.vp)
        verbs += [f'tell {step.tell or "everyone"} "{step.say}"'] * bool(step.say) + _said(
            end_the_game_at=step.end
        )
        when = ", ".join(_said(for_=step.each, in_turn_for=step.in_turn, if_=step.when))
        yield f"{when}: " * bool(when) + "; ".join(verbs) + " (discloses a secret)" * step.discloses
        yield from _under(_steps(step.do))


def _scores(specs: Sequence[ScoreSpec]) -> Iterator[str]:
    for line in specs:
        parts = _said(
            only_for=line.who,
            for_=line.each,
            if_=line.when,
            times=line.times,
            at_least=line.least > 1 and line.least,
            at_most=line.most,
            as_=line.category,
        )
        parts += ["once a team"] * line.once_a_team
        yield ", ".join(["the first of these" if line.first else f'{line.vp} VP for "{line.why}"', *parts])
        yield from _under(_scores(line.first))


def _variants(book: Rulebook) -> Iterator[str]:
    for variant in book.variants:
        spec = variant.spec
        yield f"{variant.title}, if {spec.when}"
        yield from _under((*filter(None, [spec.set_up]), *spec.special, *_scores(spec.score)))


def _goal(goal: GoalSpec) -> Iterator[str]:
    who = "A player" + f" for whom {goal.who}" * (goal.who != "True")
    yield f'{who} wins {"at once" if goal.now else "at the end"}: "{goal.why}"'
    yield from _under(f"if {test}" for test in (goal.now or goal.end or {}).values())
