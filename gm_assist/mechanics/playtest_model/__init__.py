"""The `playtest` block of a scenario: what bots may attempt, and how likely each attempt is to succeed.

This mechanic also adds the command `why`, with which a bot writes its reasons into the log.
"""

from gm_assist.engine.arguments.kinds import ANY_PLAYER, ValueKind
from gm_assist.engine.arguments.param import ACTOR, SingleParam
from gm_assist.engine.arguments.syntax import Syntax
from gm_assist.engine.compile.rulebook import Mechanic
from gm_assist.engine.model.line_kinds import LineKind
from gm_assist.engine.model.transaction import Transaction
from gm_assist.engine.rules.action import Action, Presentation, Reporting, Secrecy
from gm_assist.engine.rules.registry import Registry
from gm_assist.engine.rules.rulebook import builtin_action_name
from gm_assist.mechanics.playtest_model.compiling import compile_playtest_model
from gm_assist.mechanics.playtest_model.schema import PlaytestKey
from gm_assist.scenario.expressions.vocabulary import Vocabulary
from gm_assist.scenario.field_store import Args, always, never


def _register(vocabulary: Vocabulary, registry: Registry) -> None:
    if (spec := PlaytestKey.of(vocabulary.scenario).playtest) is not None:
        compile_playtest_model(spec, vocabulary, registry)
        registry.add_action(_why_action(vocabulary))


def _why_action(vocabulary: Vocabulary) -> Action:
    return Action(
        builtin_action_name("why", vocabulary.scenario),
        "Give a reason",
        _log_reasons,
        vocabulary.phases_named(None),
        "",
        Syntax.from_usage(
            "ME [told=TOLD] [real=REAL]",
            SingleParam(ACTOR, ANY_PLAYER, "Whose?"),
            SingleParam("told", ValueKind(), "What is the table told?", optional=True),
            SingleParam("real", ValueKind(), "What is the real reason?", optional=True),
        ),
        presentation=Presentation(
            "A bot's reason for its next move. The real one is a secret.", offered=never
        ),
        secrecy=Secrecy(private=always),
        reporting=Reporting(in_findings=False),
    )


def _log_reasons(tx: Transaction, args: Args) -> None:
    if args["told"]:
        tx.say("{player}'s aim: {text}.", args[ACTOR], args["told"], kind=LineKind.BOT_AIM)
    if args["real"]:
        tx.say(
            "{player}'s real reason: {text}.",
            args[ACTOR],
            args["real"],
            audience=(args[ACTOR],),
            kind=LineKind.ROUTINE,
        )


PLAYTEST_MODEL = Mechanic("playtest", _register)
