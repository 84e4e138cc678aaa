"""Makes the table model's commands, filling in what all of them share."""

from collections.abc import Sequence

from gm_assist.engine.arguments.kinds import NumberArgumentType
from gm_assist.engine.arguments.param import ActionParam, SingleValueParam
from gm_assist.engine.arguments.syntax import CommandSyntax
from gm_assist.engine.compile.actions import when_allowed
from gm_assist.engine.model.transaction import Effect
from gm_assist.engine.rules.action import (
    Action,
    ActionPresentation,
    ActionRequirement,
    ActionStatisticsOptions,
    must,
)
from gm_assist.mechanics.miniatures.rules import MiniatureRules
from gm_assist.mechanics.miniatures.store import DEPLOYED, PENDING, PLAY_MODE
from gm_assist.scenario.codegen import PythonSnippet
from gm_assist.scenario.expressions.vocabulary import ScenarioVocabulary
from gm_assist.scenario.field_store import GAME, never

NOT_DEPLOYED = must("The forces are deployed already.", lambda things, args: not DEPLOYED.of(things[GAME]))
NOTHING_PENDING = must(
    "A roll or a choice is still to be made.", PythonSnippet(f"not T[0].get({PENDING.key!r})")
)
_HAS_POSITIONS = must("This game has no model of the table.", PythonSnippet(f"T[0].get({PLAY_MODE.key!r})"))
_IS_ON_SCREEN = must(
    "The app does the fighting only in a game on screen.",
    PythonSnippet(f"T[0].get({PLAY_MODE.key!r}) == 'screen'"),
)
IS_BESIDE_REAL_MINIATURES = must(
    "That is only for a game with real miniatures.",
    PythonSnippet(f"T[0].get({PLAY_MODE.key!r}) == 'miniatures'"),
)


class TableCommandFactory:
    """A maker of the table model's commands for one scenario."""

    def __init__(self, rules: MiniatureRules, vocabulary: ScenarioVocabulary) -> None:
        self.rules, self.vocabulary = rules, vocabulary

    def action(
        self,
        name: str,
        label_and_help: tuple[str, str],
        effect: Effect,
        phases: list[str],
        usage: str,
        params: Sequence[ActionParam],
        *needs: ActionRequirement,
        needs_the_kit: bool = False,
    ) -> Action:
        """Make the action for one command. It is typed or played by the app, and is in no menu."""
        return Action(
            self.rules.names[name],
            label_and_help[0],
            effect,
            self.vocabulary.phases_named(phases),
            when_allowed(phases, self.vocabulary),
            CommandSyntax.from_usage(usage, *params),
            needs,
            ()
            if name == "lay-table"
            else (_HAS_POSITIONS, _IS_ON_SCREEN)
            if needs_the_kit
            else (_HAS_POSITIONS,),
            ActionPresentation(label_and_help[1], offered=never),
            reporting=ActionStatisticsOptions(in_findings=False),
        )


def optional_number(name: str, least: int, most: int, prompt: str) -> SingleValueParam:
    return SingleValueParam(
        name, NumberArgumentType(least, most), f"{prompt} Leave it empty for the usual.", optional=True
    )
