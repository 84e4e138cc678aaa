"""Warns of a file that is inside every limit and could still keep the table waiting."""

import json
from collections import Counter

from gm_assist.engine.arguments.kinds import LONGEST_TEXT
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.engine.rules.schedule import MOST_TURNS
from gm_assist.scenario.expressions.fields import Field
from gm_assist.scenario.expressions.types import Type
from gm_assist.scenario.limits import COSTLIEST_COMMAND, LONGEST_LIST

# What a modest laptop gets through in about a second. `benchmarks/costs.py` holds these to the clock.
VALUES_A_SECOND = 3_000_000
STEPS_A_SECOND = 25_000_000
_FIELD = 8
"""What a field costs to store, save and show, in values, beside the items of its list."""
_LETTERS = 40
"""Of JSON, which cost as much as one more value."""
_RESET = 10
"""The steps that it takes to put one field of one thing back to its start."""


def warn_of_costs(book: Rulebook) -> None:
    _warn_of_size(book)
    _warn_of_work(book)


def _warn_of_size(book: Rulebook) -> None:
    """Every view, and the first line of a save, holds every field of everything on the table."""
    vocabulary, sizes = book.vocabulary, Counter[tuple[str, str]]()
    for owner, fields in book.field_rules.fields.items():
        for field in (field for field in fields.values() if field.spec):
            sizes[owner, field.name] = _holders(book, owner) * _values(book, owner, field)
    if (total := sizes.total()) > VALUES_A_SECOND:
        (owner, name), size = sizes.most_common(1)[0]
        with vocabulary.at(vocabulary.path_of(owner, name)):
            vocabulary.problems.warn(
                f"the game's pieces and fields can hold {total:,} values, so each view of it can take up to "
                f"{_seconds(total / VALUES_A_SECOND)}; this field is the largest, at {size:,}; "
                "use fewer pieces, fields or lists"
            )


def _warn_of_work(book: Rulebook) -> None:
    vocabulary = book.vocabulary
    costs = Counter({path: cost for path, cost in vocabulary.compile.costs.items() if path})
    each_command = costs.total()
    phases, turns = book.schedule.stages["turn"], _most_turns(book)
    rules = min(
        (sum(phase.cost + book.victory.cost for phase in phases) + book.field_rules.reset_cost) * turns,
        COSTLIEST_COMMAND,
    )
    resetting = 0
    for span, resets in book.field_rules.resets.items():
        for reset in resets:
            cost = _RESET * _holders(book, reset.owner) * (1 if span == "turn" else len(phases))
            costs[vocabulary.path_of(reset.owner, reset.field.name)] += cost
            resetting += cost
    whole_game = rules + resetting * turns
    if (worst := max(each_command, whole_game)) > STEPS_A_SECOND:
        path, cost = costs.most_common(1)[0]
        which = "a command" if each_command > STEPS_A_SECOND else 'a "next" over many turns'
        with vocabulary.at(path):
            vocabulary.problems.warn(
                f"with every list at its longest, {which} can take {worst:,} steps, or up to "
                f"{_seconds(worst / STEPS_A_SECOND)}; this is the costliest rule, at {cost:,} steps; "
                'use fewer loops within loops, or a lower "most" for pieces'
            )


def _most_turns(book: Rulebook) -> int:
    turns = book.scenario.turns or ""
    if (option := book.scenario.options.get(turns.removeprefix("options."))) and option.rule_number:
        return min(option.max, MOST_TURNS)
    return min(int(turns), MOST_TURNS) if turns.isdecimal() else MOST_TURNS


def _holders(book: Rulebook, owner: str) -> int:
    if owner in book.scenario.pieces:
        return book.vocabulary.most_of(Type(owner))
    return book.scenario.players.max if owner == "player" else 1


def _values(book: Rulebook, owner: str, field: Field) -> int:
    item = 1 + _longest_word(book, field.type.item or field.type) // _LETTERS
    if field.type.item is None:
        return _FIELD + item
    if (owner, field.name) in book.vocabulary.touched or field.locked:
        return _FIELD + item * LONGEST_LIST
    source = field.derived or field.start
    return _FIELD + (item * book.vocabulary.compile.longest(source) if source and source.type.item else 0)


def _longest_word(book: Rulebook, kind: Type) -> int:
    if kind.name == "text":
        return LONGEST_TEXT
    piece = book.scenario.pieces.get(kind.name)
    return max((len(json.dumps(word)) for word in (piece.names if piece else kind.members)), default=0)


def _seconds(seconds: float) -> str:
    return f"{max(round(seconds), 1)} s"
