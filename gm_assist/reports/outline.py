"""The text of `gm-assist show`: a scenario's rules for players, or an outline of how the app
reads its file.
"""

import json
import textwrap
from collections.abc import Iterable, Iterator, Sequence

from gm_assist.engine.rules.rulebook import STAGES, Rulebook
from gm_assist.mechanics.installed import MECHANICS
from gm_assist.reports.player_rules import UNOFFICIAL, one_line_summary, rule_sections, table_sections
from gm_assist.scenario.field_store import never
from gm_assist.scenario.outline import (
    describe_goal,
    describe_needs,
    describe_scores,
    describe_steps,
    indented,
    labelled,
)
from gm_assist.scenario.schema.actions import ActionSpec
from gm_assist.scenario.schema.base import ScenarioFileModel
from gm_assist.scenario.schema.phases import PhaseSpec
from gm_assist.text import listing

_AUDIENCES = {"all": "everyone", "owner": "its owner", "referee": "the referee alone"}
_STAGES = {"setup": "Set-up", "turn": "Each turn", "closing": "After the last turn"}
_WIDTH = 79


def rules_for_players(book: Rulebook) -> Iterator[str]:
    """Yield the lines of a scenario's rules as players read them, wrapped for a terminal."""
    yield from (book.scenario.title, one_line_summary(book))
    yield from textwrap.wrap(book.scenario.summary if book.scenario.reference else "", _WIDTH)
    for section in (*rule_sections(book), *table_sections(book)):
        yield from ("", section.title)
        for entry in section.entries:
            between = " " if entry.label[-1:] in ".:?!" else ": "
            yield from textwrap.wrap(
                between.join(entry).strip(),
                _WIDTH,
                initial_indent="  • ",
                subsequent_indent="    ",
                break_on_hyphens=False,
            )
    yield from ("", UNOFFICIAL)


def outline(book: Rulebook) -> Iterator[str]:
    """Yield the lines of a technical outline of a scenario, for its author to check against what
    they meant.
    """
    scenario, seats = book.scenario, book.scenario.players
    players = " to ".join(dict.fromkeys(map(str, (seats.min, seats.max))))
    turns = f"the last turn is {scenario.turns}" if scenario.turns else "there is no turn limit"
    yield f"{scenario.title} ({scenario.id})"
    yield from filter(None, (scenario.game, scenario.summary))
    teams = f" Players with one {scenario.teams} win together." if scenario.teams else ""
    yield f"For {players} players; {turns}.{teams}"
    options = (book.options[name] for name in scenario.options)
    sections: dict[str, Iterable[str]] = {
        "Options": (
            f"{option.name}={'|'.join(option.choices) or option.default}: {option.question}"
            for option in options
        ),
        "The options must agree": describe_needs(scenario.options_must),
        "Sets": _sets(book),
        "Tables": (
            f"{name}: {json.dumps(rows, ensure_ascii=False)}" for name, rows in scenario.tables.items()
        ),
        "What is kept, and who sees it": _fields(book),
        **{_STAGES[stage]: _phases(book, getattr(scenario.phases, stage)) for stage in STAGES},
        "Rounds": (
            f"from {rounds.first} to {rounds.last}, until {rounds.until}" for rounds in scenario.phases.rounds
        ),
        "Actions": (line for name, spec in scenario.actions.items() for line in _action(book, name, spec)),
        **{
            title: [" ".join(entry) for entry in entries]
            for title, entries in book.registry.reference.items()
        },
        **{
            title: lines
            for mechanic in MECHANICS
            if mechanic.sections
            for title, lines in mechanic.sections(scenario).items()
        },
        "Caps": (f"{spec.label}: at most {spec.cap}" for spec in scenario.categories.values()),
        "The answers must agree": describe_needs(scenario.answers_must),
        "After every command": describe_steps(scenario.rules),
        "Winning": [
            *(line for goal in scenario.goals for line in describe_goal(goal)),
            f"Otherwise: {scenario.no_winner}",
        ],
        **{f"In the author's words: {section.title}": section.text for section in scenario.reference},
        "Rulings": (f"{ruling.question} {ruling.answer}" for ruling in scenario.rulings),
        **{
            section.title: [" ".join(entry).strip() for entry in section.entries]
            for section in table_sections(book)
        },
    }
    for title, entries in sections.items():
        if lines := list(indented(entries)):
            yield from ("", title, *lines)


def _sets(book: Rulebook) -> Iterator[str]:
    for name, members in book.scenario.values.items():
        yield f"{name}: {', '.join(members)}"
        yield from indented(
            f"{value.name or key}: {value.text}" for key, value in members.items() if value.text
        )
    for name, piece in book.scenario.pieces.items():
        kind = "a piece of a player" if piece.owned else "a piece"
        yield f"{name}, {kind}: {', '.join(piece.names) or 'created in play'}"


def _fields(book: Rulebook) -> Iterator[str]:
    for owner, fields in book.field_rules.fields.items():
        for field in fields.values():
            if (spec := field.spec) and not field.locked:
                seen = _AUDIENCES.get(spec.seen, f"a viewer for whom {spec.seen}")
                parts = labelled(
                    is_=spec.derived,
                    starts_as=spec.start,
                    resets_each=spec.resets,
                    seen_by=seen,
                    asked_as=spec.ask,
                )
                if spec.discloses:
                    parts.append("discloses a secret")
                yield f"{owner}.{field.name}: {'; '.join([spec.type or str(field.type), *parts])}"


def _phases(book: Rulebook, specs: Sequence[PhaseSpec]) -> Iterator[str]:
    for number, spec in enumerate(specs, 1):
        parts = labelled(only_if=spec.when, repeated_while=spec.repeat) + _mechanics_of(spec)
        if spec.activations:
            parts.append("players activate in turn")
        parts += labelled(asks=listing(fact.field.name for fact in book.schedule.phases[spec.id].asks))
        yield f"{number}. {spec.id} ({'; '.join(parts)})" if parts else f"{number}. {spec.id}"
        actions = (name for name, action in book.registry.actions.items() if spec.id in action.phases)
        yield from indented(labelled(actions_=listing(actions)))
        yield from indented(describe_needs(spec.needs))
        for title, lines in (
            ("on entering", describe_steps(spec.enter)),
            ("on leaving", describe_steps(spec.leave)),
            ("scores for each player", describe_scores(spec.score)),
            ("after scoring", describe_steps(spec.after)),
        ):
            if body := list(indented(lines)):
                yield from indented((f"{title}:", *body))


def _action(book: Rulebook, name: str, spec: ActionSpec) -> Iterator[str]:
    action = book.actions[name]
    when = action.when if action.secrecy.private is never else f"{action.when}; behind the curtain"
    yield f"{name} {action.syntax.usage}".strip() + f": {spec.label} ({when})"
    yield from indented([*_mechanics_of(spec), *labelled(owed_while=spec.owed)])
    yield from indented(describe_needs({**spec.only_if, **spec.musts, **spec.needs}))
    yield from indented(describe_steps(spec.do))


def _mechanics_of(spec: ScenarioFileModel) -> list[str]:
    return [line for mechanic in MECHANICS if mechanic.describe for line in mechanic.describe(spec)]
