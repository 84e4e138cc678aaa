"""Describes moves and miniatures' orders as deeds, so that they can be matched with a role's motives.

A *deed* says who tries which action on whom. A scenario's `motives` say which deeds each secret role wants.
Deeds have the same names whether the game is simulated by odds alone or with miniatures on a table.
"""

from functools import lru_cache
from typing import NamedTuple

from gm_assist.autoplay.legal_moves import ChosenMove, LegalChoiceFinder
from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.rules.action import Command
from gm_assist.engine.run.game import Game
from gm_assist.mechanics.miniatures.rules import CompiledMiniatureOrder, MiniatureRules
from gm_assist.mechanics.motives import OTHER, ScenarioMotives, deed_of_a_fact
from gm_assist.scenario.field_store import Args, FieldStore, Seat


class Deed(NamedTuple):
    """An action that the player `doer` tries on the player `other`, who may be the same player."""

    doer: Seat
    name: str
    """The name of the action, or a name such as `raise-markers` for a change to a fact."""
    other: Seat


def deed_of(things: FieldStore, finder: LegalChoiceFinder, args: Args) -> Deed | None:
    """Return a move's deed, or None if the move has no action and changes no numeric fact."""
    doer = args[ACTOR]
    if finder.action:
        for name in _player_arguments(finder):
            for player in value if isinstance(value := args.get(name), tuple) else (value,):
                if player and player != doer:
                    return Deed(doer, finder.action.name, player)
        return Deed(doer, finder.action.name, doer)
    for change in finder.move.changes:
        player, fact = change.player(things, args), change.fact(things, args)
        if fact.type.name == "number":
            raises = change.value(things, args) > (things[player][fact.name] or 0)
            return Deed(doer, deed_of_a_fact(fact.name, raises=raises), player)
    return None


@lru_cache(maxsize=256)
def _player_arguments(finder: LegalChoiceFinder) -> list[str]:
    types = finder.action.syntax.types if finder.action else {}
    return [name for name, kind in types.items() if (kind.item or kind).name == "player" and name != ACTOR]


@lru_cache(maxsize=256)
def deed_of_an_order(table: MiniatureRules, rule: CompiledMiniatureOrder) -> str | None:
    """Return the name of the deed that a kind of order stands for, or None if it is no deed.

    An order that drops or removes a marker changes the fact that counts such markers.
    """
    if rule.action:
        return rule.action
    sign = rule.spec.drops or (rule.spec.removes and rule.spec.marker)
    for field, measures in table.measures if sign else ():
        if any(measure.spec.marker == sign for measure in measures):
            return deed_of_a_fact(field.name, raises=bool(rule.spec.drops))
    return None


def record_of_a_failure(game: Game, attempt: ChosenMove) -> list[Command]:
    """Return the `tried` command that records a failed attempt, for the bots to draw conclusions from.

    The list is empty unless one of the scenario's motives names the attempt's deed.
    """
    motives = game.book.registry.find(ScenarioMotives)
    deed = deed_of(game.state.things, attempt.finder, attempt.args) if motives else None
    if not (motives and deed and deed.name in motives.deeds):
        return []
    return [Command(motives.tried, {ACTOR: deed.doer, "deed": deed.name, OTHER: deed.other})]
