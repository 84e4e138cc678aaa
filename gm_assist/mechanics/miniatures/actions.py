"""The table's commands. Only `lay-table` exists in a game that has no table."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from gm_assist.engine.arguments.kinds import ANY_PLAYER, MemberKind, NumberKind, ValueKind
from gm_assist.engine.arguments.param import Param, ParamContext
from gm_assist.engine.arguments.params import SingleParam
from gm_assist.engine.arguments.questions import BY_THE_APP, Interview
from gm_assist.engine.arguments.syntax import Syntax
from gm_assist.engine.arguments.words import Word, split_words
from gm_assist.engine.compile.actions import when_allowed
from gm_assist.engine.model.dice import Dice
from gm_assist.engine.model.transaction import Effect, Transaction
from gm_assist.engine.rules.action import (
    Action,
    OpenChoice,
    Presentation,
    Reporting,
    Requirement,
    must,
    unless,
)
from gm_assist.engine.rules.check import open_choices
from gm_assist.engine.rules.facts import Fact
from gm_assist.engine.rules.registry import Registry
from gm_assist.errors import Invalid
from gm_assist.mechanics.miniatures import activation
from gm_assist.mechanics.miniatures.kinds import AimKind, PointKind, TokenKind
from gm_assist.mechanics.miniatures.measuring import measure_facts
from gm_assist.mechanics.miniatures.rules import Tabletop
from gm_assist.mechanics.miniatures.schema import MOST_MINIATURES
from gm_assist.mechanics.miniatures.store import (
    DEPLOYED,
    EDGE,
    MODE,
    OWN_FORCE,
    ZONES,
    Profile,
    acting,
    described,
    numbered,
)
from gm_assist.mechanics.miniatures.tokens import deploy, take_off
from gm_assist.mechanics.miniatures.walking import in_zones
from gm_assist.scenario.codegen import Snippet
from gm_assist.scenario.expressions.vocabulary import Vocabulary
from gm_assist.scenario.field_store import GAME, Args, FieldStore, always, never
from gm_assist.text import fold, quoted

_MODES = {"screen": "On screen, with no miniatures", "miniatures": "With miniatures"}
_LONGEST_NAME = 30
_LAID = must("This game has no model of the table.", Snippet(f"T[0].get({MODE.key!r})"))
_NOT_DEPLOYED = must("The forces are deployed already.", lambda things, args: not DEPLOYED.of(things[GAME]))


class _Builder:
    """Makes the actions of one scenario."""

    def __init__(self, table: Tabletop, vocabulary: Vocabulary) -> None:
        self._table, self._vocabulary = table, vocabulary

    def action(
        self,
        name: str,
        words: tuple[str, str],
        effect: Effect,
        phases: list[str],
        usage: str,
        params: list[Param],
        *needs: Requirement,
    ) -> Action:
        return Action(
            self._table.names[name],
            words[0],
            effect,
            self._vocabulary.phases_named(phases),
            when_allowed(phases, self._vocabulary),
            Syntax.from_usage(usage, *params),
            needs,
            () if name == "lay-table" else (_LAID,),
            Presentation(words[1], offered=never),
            reporting=Reporting(in_findings=False),
        )


def table_actions(
    table: Tabletop, facts: Mapping[str, Fact], vocabulary: Vocabulary, registry: Registry
) -> list[Action]:
    action = _Builder(table, vocabulary).action
    return [*_setting_up(table, facts, action, vocabulary, registry), *_in_play(table, facts, action)]


def _number(name: str, least: int, most: int, prompt: str) -> SingleParam:
    return SingleParam(
        name, NumberKind(least, most), f"{prompt} Leave it empty for the usual.", optional=True
    )


def _setting_up(
    table: Tabletop,
    facts: Mapping[str, Fact],
    action: Callable[..., Action],
    vocabulary: Vocabulary,
    registry: Registry,
) -> list[Action]:
    def lay(tx: Transaction, args: Args) -> None:
        tx.put(GAME, MODE, args["mode"])
        tx.say("The table is modelled. {text}.", _MODES[args["mode"]])

    def deploying(tx: Transaction, args: Args) -> None:
        deploy(table, tx, args["layout"])
        measure_facts(table, facts, tx)

    phase, muster = table.spec.deploy_in, registry.actions.get(table.spec.muster or "")
    earlier = [one for one in registry.actions.values() if one.choice.owed and phase in one.choice.due]

    def is_owed(things: FieldStore, args: Args) -> bool:
        return not (DEPLOYED.of(things[GAME]) or any(open_choices(one, things) for one in earlier))

    members = vocabulary.scenario.values.get(table.spec.kinds or "")
    kinds = (
        MemberKind("kind", {key: one.name or key for key, one in members.items()}) if members else ValueKind()
    )
    profile: list[Param] = [
        SingleParam("player", ANY_PLAYER, "Whose force?"),
        SingleParam("name", ValueKind(), "What is the miniature called?"),
        _number("count", 1, MOST_MINIATURES, "How many alike?"),
        _number("move", 1, 48, "How many inches does it walk for one action?"),
        _number("reach", 1, 72, "At how many inches does it attack?"),
        _number("actions", 1, 9, "How many actions has it?"),
        _number("odds", 0, 100, "What percent of its attacks kill?"),
        _number("tough", 0, 100, "What percent of those does it survive?"),
        SingleParam("kind", kinds, "What kind is it?", optional=True, ask_if=always if members else never),
        replace(_number("cost", 0, 999, "What is it worth?"), ask_if=always if members else never),
        SingleParam(
            "details",
            ValueKind(),
            "Anything more for its entry, as KEY=VALUE?",
            optional=True,
            ask_if=always if table.plural else never,
        ),
    ]
    usage = "PLAYER NAME " + " ".join(f"[{param.name}={param.name.upper()}]" for param in profile[2:])
    layout = _Layout("layout", NumberKind(0, 9999), chance=True)
    deployment = action(
        "deploy",
        ("Deploy the forces", "The app deploys every side in its zones."),
        deploying,
        [phase],
        "[LAYOUT]",
        [layout],
        _NOT_DEPLOYED,
    )
    return [
        action(
            "lay-table",
            ("Model the table", "For playing alone: gives the miniatures positions."),
            lay,
            ["setup"],
            "MODE",
            [SingleParam("mode", MemberKind("way to play", _MODES), "How?")],
            _NOT_DEPLOYED,
        ),
        action(
            "enlist",
            ("Add a miniature of your own", "Any that are given replace that side's stand-in force."),
            partial(_enlist, table),
            ["setup"],
            usage,
            profile,
            _NOT_DEPLOYED,
            unless(partial(_enlist_fault, muster), "player", "name", "count", "details"),
        ),
        replace(deployment, choice=OpenChoice(is_owed, frozenset({phase}), {}, "Deploy the forces")),
    ]


class _Layout(SingleParam):
    """The number that decides where everything is set out."""

    def by_the_app(self, things: FieldStore) -> bool:
        return True

    def draw(self, at: ParamContext, dice: Dice) -> int:
        return dice.below(10_000)

    def interview(self, at: ParamContext) -> Interview:
        yield from ()
        return BY_THE_APP


def shared_name(one: tuple[str, int], other: tuple[str, int]) -> str | None:
    """Give a name that two entries of a force would both have, if any. Each entry is a name and a count."""
    taken = {fold(name) for name in (other[0], *numbered(*other))}
    return next((name for name in (one[0], *numbered(*one)) if fold(name) in taken), None)


def _enlist_fault(muster: Action | None, things: FieldStore, args: Args) -> str | None:
    force = [Profile._make(one) for one in OWN_FORCE.of(things[args["player"]])]
    player, name, count = things[args["player"]]["name"], args["name"], args["count"] or 1
    if len(name) > _LONGEST_NAME:
        return (
            f"A miniature's name has at most {_LONGEST_NAME} characters, and {quoted(name)} has {len(name)}."
        )
    for other in force:
        if twin := shared_name((name, count), (other.name, other.number)):
            return f"{player} already has a miniature called {quoted(twin)}. Give each a name of its own."
    if (size := sum(one.number for one in force) + count) > MOST_MINIATURES:
        return f"That would give {player} {size} miniatures, and a force has at most {MOST_MINIATURES}."
    try:
        if muster:
            words = [
                Word(things[args["player"]]["name"]),
                Word(args["name"]),
                *split_words(args["details"] or ""),
            ]
            muster.parse(words, things, {})
    except Invalid as fault:
        return f"Its details are for the command {muster and muster.name}. {fault}"
    return None


def _enlist(table: Tabletop, tx: Transaction, args: Args) -> None:
    """What is left out is as the last of the stand-in force has it."""
    given = {name: args[name] for name in Profile._fields if args.get(name) is not None}
    one = (
        table.forces[-1][1][-1]
        ._replace(**given)
        ._replace(number=args["count"] or 1, details=args["details"] or "")
    )
    tx.put(args["player"], OWN_FORCE, (*OWN_FORCE.of(tx.things[args["player"]]), tuple(one)))
    words = '{player} enlists {number} × {text}: move {number}", reach {number}".'
    tx.say(words, args["player"], one.number, one.name, one.move, one.reach)


def _in_play(table: Tabletop, facts: Mapping[str, Fact], action: Callable[..., Action]) -> list[Action]:
    phases, miniature = (
        sorted(table.phases),
        SingleParam("miniature", TokenKind(markers=False), "Which miniature?"),
    )
    to = SingleParam("to", PointKind(table.areas), "Where? Inches from the west and the north, or an area.")
    token = SingleParam("token", TokenKind(markers=True), "What?")
    trying: list[Param] = [
        miniature,
        SingleParam("order", NumberKind(1, len(table.orders)), "Which order, by its number in the file?"),
        SingleParam("result", MemberKind("result", {"done": "done", "failed": "failed"}), "How did it go?"),
        SingleParam("aim", AimKind(table.areas), "At what?", optional=True),
    ]
    edge: list[Param] = [
        SingleParam("player", ANY_PLAYER, "Whose attacks?"),
        SingleParam("foe", ANY_PLAYER, "On whom?"),
        SingleParam("percent", NumberKind(0, 1000), "What percent of their usual chance?"),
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
            unless(_place_fault, "token", "to", forceable=True),
        ),
        action(
            "walk",
            ("Walk", "It costs 1 AP for each move's length, or part of one."),
            partial(activation.walk, table),
            phases,
            "MINIATURE TO [ap=AP]",
            [miniature, to, _number("ap", 1, 9, "For how many AP?")],
            unless(partial(activation.walk_fault, table), "miniature", "to", "ap"),
        ),
        action(
            "try",
            ("Carry out an order", "Spends its AP and checks its range. The order's own action follows."),
            partial(activation.try_order, table),
            phases,
            "MINIATURE ORDER RESULT [AIM]",
            trying,
            unless(partial(activation.try_fault, table), "miniature", "order", "aim"),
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
            partial(activation.rest, table, facts),
            phases,
            "[MINIATURE]",
            [replace(miniature, optional=True)],
            unless(_rest_fault, "miniature"),
        ),
        action(
            "edge",
            ("Change a side's odds", "Against one player, for this turn. A card does this."),
            _edge,
            phases,
            "PLAYER FOE PERCENT",
            edge,
        ),
    ]


def _place_fault(things: FieldStore, args: Args) -> str | None:
    token = things[args["token"]]
    if MODE.of(things[GAME]) == "miniatures":
        return None
    if things[GAME]["turn"] or "down" not in token:
        return "On screen, a miniature is placed only in set-up. After that it walks."
    return (
        None
        if in_zones(ZONES.of(things[token["owner"]]), args["to"])
        else "That is outside its side's zones."
    )


def _place(tx: Transaction, args: Args) -> None:
    tx.set(args["token"], "at", args["to"])


def _fall(tx: Transaction, args: Args) -> None:
    tx.say("{phrase} is killed.", described(tx.things[args["miniature"]]))
    take_off(tx, args["miniature"])


def _rest_fault(things: FieldStore, args: Args) -> str | None:
    if args["miniature"] is None:
        return None if acting(things) else "No miniature is activating, so name the one that does nothing."
    return activation.out_of_turn(things, args["miniature"])


def _edge(tx: Transaction, args: Args) -> None:
    words = "For this turn, {player}'s attacks on {player} have {number}% of their usual chance."
    tx.say(words, args["player"], args["foe"], args["percent"])
    tx.put(args["player"], EDGE, (tx.things[GAME]["turn"], args["foe"], args["percent"]))
