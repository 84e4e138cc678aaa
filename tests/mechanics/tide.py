"""A mechanic that exists only in the tests: a tide that rises each turn, and that players can bail out."""

import pydantic

from gm_assist.engine.arguments.syntax import CommandSyntax
from gm_assist.engine.compile.rulebook import MechanicPlugin
from gm_assist.engine.model.private_fields import BookkeepingField
from gm_assist.engine.rules.action import Action, requirement
from gm_assist.engine.views.viewpoint import BaseViewSection
from gm_assist.scenario.expressions.fields import CompiledField
from gm_assist.scenario.expressions.types import NUMBER
from gm_assist.scenario.field_store import GAME
from gm_assist.scenario.schema.base import BaseMechanicSchemaMixin, Ids, ScenarioFileModel
from gm_assist.scenario.schema.fields import FieldSpec


class TideSpec(ScenarioFileModel, title="The tide"):
    """Water that rises as a phase begins."""

    phases: Ids = pydantic.Field(alias="in")
    """The phases that raise it."""
    by: int = pydantic.Field(default=1, ge=1)
    """How far."""


class TideKey(BaseMechanicSchemaMixin):
    """The key `tide` of a scenario."""

    tide: TideSpec | None = None
    """A tide. Expressions read its level as `game.tide`."""


HIGHEST = BookkeepingField[int]("~highest_tide", 0)


def _fields(scenario):
    if TideKey.of(scenario).tide:
        yield "game", CompiledField("tide", NUMBER, "all", FieldSpec.model_construct(), locked=True)


def _register(vocabulary, registry):
    if (spec := TideKey.of(vocabulary.scenario).tide) is None:
        return

    def rise(tx, args):
        level = tx.things[GAME]["tide"] + spec.by
        tx.set(GAME, "tide", level)
        tx.put(GAME, HIGHEST, max(level, HIGHEST.of(tx.things[GAME])))
        tx.say("The tide rises to {number}.", level)

    def bail(tx, args):
        tx.set(GAME, "tide", tx.things[GAME]["tide"] - 1)

    def warn(tx, args):
        tx.alert("High water" if tx.things[GAME]["tide"] > spec.by else None)

    registry.add_standing_rule(warn, "tide")
    wet = requirement("There is no water.", lambda things, args: things[GAME]["tide"] > 0)
    with vocabulary.at("tide.in"):
        phases = vocabulary.phases_named(spec.phases)
        for phase in phases:
            registry.on_entering.setdefault(phase, []).append(rise)
        registry.add_action(
            Action("bail", "Bail", bail, phases, "as the tide rises", CommandSyntax(), (wet,))
        )
    registry.reference["The tide"] = [("Rising.", f"It rises by {spec.by}.")]


class TideView(BaseViewSection):
    """What a screen can ask about the tide."""

    def highest(self):
        return HIGHEST.of(self._things[GAME])


TIDE = MechanicPlugin("tide", _register, fields=_fields)
