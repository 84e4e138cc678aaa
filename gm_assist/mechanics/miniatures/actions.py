"""Defines the commands for playing with miniatures' positions, such as `deploy`, `walk` and `try`.

A game gets positions from the command `lay-table`, and has none of the other commands until then.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from gm_assist.engine.arguments.kinds import (
    ANY_PLAYER,
    ArgumentType,
    EnumMemberArgumentType,
    NumberArgumentType,
)
from gm_assist.engine.arguments.param import ActionParam, SingleValueParam
from gm_assist.engine.arguments.syntax import CommandSyntax
from gm_assist.engine.arguments.words import CommandWord, split_words
from gm_assist.engine.compile.actions import when_allowed
from gm_assist.engine.model.line_kinds import LogLineKind
from gm_assist.engine.model.transaction import Effect, GameTransaction
from gm_assist.engine.rules.action import (
    Action,
    ActionPresentation,
    ActionRequirement,
    ActionStatisticsOptions,
    AwaitedActionRule,
    must,
    unless,
)
from gm_assist.engine.rules.check import open_choices
from gm_assist.engine.rules.facts import PlayerFactQuestion
from gm_assist.engine.rules.registry import MechanicContributions
from gm_assist.errors import InvalidInput
from gm_assist.mechanics.battlefield.ground import ground_of
from gm_assist.mechanics.miniatures import activation
from gm_assist.mechanics.miniatures.arguments import (
    DeploymentSeedParam,
    MiniatureOrMarkerArgumentType,
    OrderTargetArgumentType,
    PositionArgumentType,
)
from gm_assist.mechanics.miniatures.measuring import measure_facts
from gm_assist.mechanics.miniatures.placement import deploy, remove_miniature
from gm_assist.mechanics.miniatures.rules import MiniatureRules
from gm_assist.mechanics.miniatures.schema import MOST_MINIATURES
from gm_assist.mechanics.miniatures.store import (
    ATTACK_MODIFIER,
    DEPLOYED,
    OWN_FORCE,
    PLAY_MODE,
    ZONES,
    MiniatureProfile,
    acting,
    describe_token,
    numbered_names,
)
from gm_assist.scenario.codegen import PythonSnippet
from gm_assist.scenario.expressions.vocabulary import ScenarioVocabulary
from gm_assist.scenario.field_store import GAME, Args, FieldStore, always, never
from gm_assist.text import fold, quoted

_MODES = {"screen": "On screen, with no miniatures", "miniatures": "With miniatures"}
_LONGEST_NAME = 30
_HAS_POSITIONS = must("This game has no model of the table.", PythonSnippet(f"T[0].get({PLAY_MODE.key!r})"))
_NOT_DEPLOYED = must("The forces are deployed already.", lambda things, args: not DEPLOYED.of(things[GAME]))


class _MiniatureCommandFactory:
    """A maker of the miniatures' commands for one scenario, which fills in what all of them share."""

    def __init__(self, rules: MiniatureRules, vocabulary: ScenarioVocabulary) -> None:
        self._rules, self._vocabulary = rules, vocabulary

    def action(
        self,
        name: str,
        label_and_help: tuple[str, str],
        effect: Effect,
        phases: list[str],
        usage: str,
        params: list[ActionParam],
        *needs: ActionRequirement,
    ) -> Action:
        """Make the action for one command. It is typed or played by the app, and is in no menu."""
        return Action(
            self._rules.names[name],
            label_and_help[0],
            effect,
            self._vocabulary.phases_named(phases),
            when_allowed(phases, self._vocabulary),
            CommandSyntax.from_usage(usage, *params),
            needs,
            () if name == "lay-table" else (_HAS_POSITIONS,),
            ActionPresentation(label_and_help[1], offered=never),
            reporting=ActionStatisticsOptions(in_findings=False),
        )


def miniature_actions(
    rules: MiniatureRules,
    facts: Mapping[str, PlayerFactQuestion],
    vocabulary: ScenarioVocabulary,
    registry: MechanicContributions,
) -> list[Action]:
    """Return all the commands that the miniatures mechanic adds to a scenario."""
    action = _MiniatureCommandFactory(rules, vocabulary).action
    return [
        *_set_up_actions(rules, facts, action, vocabulary, registry),
        *_actions_in_play(rules, facts, action),
    ]


def _optional_number(name: str, least: int, most: int, prompt: str) -> SingleValueParam:
    return SingleValueParam(
        name, NumberArgumentType(least, most), f"{prompt} Leave it empty for the usual.", optional=True
    )


def _set_up_actions(
    rules: MiniatureRules,
    facts: Mapping[str, PlayerFactQuestion],
    action: Callable[..., Action],
    vocabulary: ScenarioVocabulary,
    registry: MechanicContributions,
) -> list[Action]:
    """Return the commands `lay-table`, `enlist` and `deploy`."""

    def set_mode(tx: GameTransaction, args: Args) -> None:
        tx.put(GAME, PLAY_MODE, args["mode"])
        tx.say("The table is modelled. {text}.", _MODES[args["mode"]], kind=LogLineKind.ROUTINE)

    def deploy_and_measure(tx: GameTransaction, args: Args) -> None:
        deploy(rules, tx, args["layout"])
        measure_facts(rules, facts, tx)

    phase, muster = rules.spec.deploy_in, registry.actions.get(rules.spec.muster or "")
    earlier = [
        other for other in registry.actions.values() if other.choice.owed and phase in other.choice.due
    ]

    def is_owed(things: FieldStore, args: Args) -> bool:
        return not (DEPLOYED.of(things[GAME]) or any(open_choices(other, things) for other in earlier))

    members = vocabulary.scenario.values.get(rules.spec.kinds or "")
    kinds = (
        EnumMemberArgumentType("kind", {key: member.name or key for key, member in members.items()})
        if members
        else ArgumentType()
    )
    profile: list[ActionParam] = [
        SingleValueParam("player", ANY_PLAYER, "Whose force?"),
        SingleValueParam("name", ArgumentType(), "What is the miniature called?"),
        _optional_number("count", 1, MOST_MINIATURES, "How many alike?"),
        _optional_number("move", 1, 48, "How many inches does it walk for one action?"),
        _optional_number("reach", 1, 72, "At how many inches does it attack?"),
        _optional_number("actions", 1, 9, "How many actions has it?"),
        _optional_number("odds", 0, 100, "What percent of its attacks kill?"),
        _optional_number("tough", 0, 100, "What percent of those does it survive?"),
        SingleValueParam(
            "kind", kinds, "What kind is it?", optional=True, ask_if=always if members else never
        ),
        replace(_optional_number("cost", 0, 999, "What is it worth?"), ask_if=always if members else never),
        SingleValueParam(
            "details",
            ArgumentType(),
            "Anything more for its entry, as KEY=VALUE?",
            optional=True,
            ask_if=always if rules.plural else never,
        ),
    ]
    usage = "PLAYER NAME " + " ".join(f"[{param.name}={param.name.upper()}]" for param in profile[2:])
    layout = DeploymentSeedParam("layout", NumberArgumentType(0, 9999), chance=True)
    deployment = action(
        "deploy",
        ("Deploy the forces", "The app deploys every side in its zones."),
        deploy_and_measure,
        [phase],
        "[LAYOUT]",
        [layout],
        _NOT_DEPLOYED,
    )
    return [
        action(
            "lay-table",
            ("Model the table", "For playing alone: gives the miniatures positions."),
            set_mode,
            ["setup"],
            "MODE",
            [SingleValueParam("mode", EnumMemberArgumentType("way to play", _MODES), "How?")],
            _NOT_DEPLOYED,
        ),
        action(
            "enlist",
            ("Add a miniature of your own", "Any that are given replace that side's stand-in force."),
            partial(_enlist, rules),
            ["setup"],
            usage,
            profile,
            _NOT_DEPLOYED,
            unless(partial(_enlist_fault, muster), "player", "name", "count", "details"),
        ),
        replace(deployment, choice=AwaitedActionRule(is_owed, frozenset({phase}), {}, "Deploy the forces")),
    ]


def shared_name(entry: tuple[str, int], other: tuple[str, int]) -> str | None:
    """Return a name that two entries of a force would share, or None. Each entry is a name and a count."""
    taken = {fold(name) for name in (other[0], *numbered_names(*other))}
    return next((name for name in (entry[0], *numbered_names(*entry)) if fold(name) in taken), None)


def _enlist_fault(muster: Action | None, things: FieldStore, args: Args) -> str | None:
    """Return why a miniature cannot be added to a player's own force, or None if it can."""
    force = [MiniatureProfile._make(profile) for profile in OWN_FORCE.of(things[args["player"]])]
    player, name, count = things[args["player"]]["name"], args["name"], args["count"] or 1
    if len(name) > _LONGEST_NAME:
        return (
            f"A miniature's name has at most {_LONGEST_NAME} characters, and {quoted(name)} has {len(name)}."
        )
    for other in force:
        if repeated := shared_name((name, count), (other.name, other.number)):
            return f"{player} already has a miniature called {quoted(repeated)}. Give each a name of its own."
    if (size := sum(other.number for other in force) + count) > MOST_MINIATURES:
        return f"That would give {player} {size} miniatures, and a force has at most {MOST_MINIATURES}."
    try:
        if muster:
            words = [
                CommandWord(things[args["player"]]["name"]),
                CommandWord(args["name"]),
                *split_words(args["details"] or ""),
            ]
            muster.parse(words, things, {})
    except InvalidInput as fault:
        return f"Its details are for the command {muster and muster.name}. {fault}"
    return None


def _enlist(rules: MiniatureRules, tx: GameTransaction, args: Args) -> None:
    """Add a miniature to a player's own force. Statistics not given are those of the last stand-in."""
    given = {name: args[name] for name in MiniatureProfile._fields if args.get(name) is not None}
    profile = (
        rules.forces[-1][1][-1]
        ._replace(**given)
        ._replace(number=args["count"] or 1, details=args["details"] or "")
    )
    tx.put(args["player"], OWN_FORCE, (*OWN_FORCE.of(tx.things[args["player"]]), tuple(profile)))
    words = '{player} enlists {number} × {text}: move {number}", reach {number}".'
    tx.say(words, args["player"], profile.number, profile.name, profile.move, profile.reach)


def _actions_in_play(
    rules: MiniatureRules, facts: Mapping[str, PlayerFactQuestion], action: Callable[..., Action]
) -> list[Action]:
    """Return the commands `place`, `walk`, `try`, `fall`, `rest` and `edge`."""
    phases, miniature = (
        sorted(rules.phases),
        SingleValueParam("miniature", MiniatureOrMarkerArgumentType(markers=False), "Which miniature?"),
    )
    to = SingleValueParam(
        "to", PositionArgumentType(rules.areas), "Where? Inches from the west and the north, or an area."
    )
    token = SingleValueParam("token", MiniatureOrMarkerArgumentType(markers=True), "What?")
    try_params: list[ActionParam] = [
        miniature,
        SingleValueParam(
            "order", NumberArgumentType(1, len(rules.orders)), "Which order, by its number in the file?"
        ),
        SingleValueParam(
            "result", EnumMemberArgumentType("result", {"done": "done", "failed": "failed"}), "How did it go?"
        ),
        SingleValueParam("aim", OrderTargetArgumentType(rules.areas), "At what?", optional=True),
    ]
    edge_params: list[ActionParam] = [
        SingleValueParam("player", ANY_PLAYER, "Whose attacks?"),
        SingleValueParam("foe", ANY_PLAYER, "On whom?"),
        SingleValueParam("percent", NumberArgumentType(0, 1000), "What percent of their usual chance?"),
    ]
    return [
        action(
            "place",
            (
                "Correct a position",
                "In set-up, within its zones; with real miniatures, anywhere at any time.",
            ),
            _place,
            ["any"],
            "TOKEN TO",
            [token, to],
            unless(partial(_place_fault, rules), "token", "to", forceable=True),
        ),
        action(
            "walk",
            ("Walk", "It costs 1 AP for each move's length, or part of one."),
            partial(activation.walk, rules),
            phases,
            "MINIATURE TO [ap=AP]",
            [miniature, to, _optional_number("ap", 1, 9, "For how many AP?")],
            unless(partial(activation.walk_fault, rules), "miniature", "to", "ap"),
        ),
        action(
            "try",
            ("Carry out an order", "Spends its AP and checks its range. The order's own action follows."),
            partial(activation.try_order, rules),
            phases,
            "MINIATURE ORDER RESULT [AIM]",
            try_params,
            unless(partial(activation.try_fault, rules), "miniature", "order", "aim"),
        ),
        action(
            "fall",
            ("Take a miniature off the table", "For one that is killed by anything but an order."),
            _fall,
            ["turn"],
            "MINIATURE",
            [miniature],
        ),
        action(
            "rest",
            ("End an activation", "Play passes to the next player who has a miniature to activate."),
            partial(activation.rest, rules, facts),
            phases,
            "[MINIATURE]",
            [replace(miniature, optional=True)],
            unless(_rest_fault, "miniature"),
        ),
        action(
            "edge",
            ("Change a side's odds", "Against one player, for this turn. A card does this."),
            _change_odds,
            phases,
            "PLAYER FOE PERCENT",
            edge_params,
        ),
    ]


def _place_fault(rules: MiniatureRules, things: FieldStore, args: Args) -> str | None:
    """Return why a miniature or a marker cannot simply be put at a position, or None if it can."""
    token = things[args["token"]]
    if PLAY_MODE.of(things[GAME]) == "miniatures":
        return None
    if things[GAME]["turn"] or "down" not in token:
        return "On screen, a miniature is placed only in set-up. After that it walks."
    if ground_of(rules.areas, things).is_in_zones(args["to"], ZONES.of(things[token["owner"]])):
        return None
    return "That is outside its side's zones."


def _place(tx: GameTransaction, args: Args) -> None:
    tx.set(args["token"], "at", args["to"])


def _fall(tx: GameTransaction, args: Args) -> None:
    tx.say("{phrase} is killed.", describe_token(tx.things[args["miniature"]]))
    remove_miniature(tx, args["miniature"])


def _rest_fault(things: FieldStore, args: Args) -> str | None:
    if args["miniature"] is None:
        return None if acting(things) else "No miniature is activating, so name the one that does nothing."
    return activation.out_of_turn(things, args["miniature"])


def _change_odds(tx: GameTransaction, args: Args) -> None:
    words = "For this turn, {player}'s attacks on {player} have {number}% of their usual chance."
    tx.say(words, args["player"], args["foe"], args["percent"])
    tx.put(args["player"], ATTACK_MODIFIER, (tx.things[GAME]["turn"], args["foe"], args["percent"]))
