"""Defines the commands by which a player gives their own force, or chooses a stand-in force, in set-up."""

from dataclasses import replace
from functools import partial

from gm_assist.engine.arguments.kinds import ANY_PLAYER, ArgumentType, EnumMemberArgumentType
from gm_assist.engine.arguments.param import ActionParam, SingleValueParam
from gm_assist.engine.arguments.words import CommandWord, split_words
from gm_assist.engine.model.transaction import GameTransaction
from gm_assist.engine.rules.action import Action, unless
from gm_assist.engine.rules.registry import MechanicContributions
from gm_assist.errors import InvalidInput
from gm_assist.mechanics.miniatures.command_factory import NOT_DEPLOYED, TableCommandFactory, optional_number
from gm_assist.mechanics.miniatures.force_schema import MOST_MINIATURES
from gm_assist.mechanics.miniatures.profiles import MiniatureProfile
from gm_assist.mechanics.miniatures.rules import MiniatureRules
from gm_assist.mechanics.miniatures.store import CHOSEN_STAND_INS, OWN_FORCE, numbered_names
from gm_assist.scenario.field_store import Args, FieldStore, always, never
from gm_assist.text import fold, quoted

_LONGEST_NAME = 30


def enlisting_actions(factory: TableCommandFactory, registry: MechanicContributions) -> list[Action]:
    """Return the commands `enlist` and `stand-ins`."""
    rules, vocabulary = factory.rules, factory.vocabulary
    muster = registry.actions.get(rules.spec.muster or "")
    members = vocabulary.scenario.values.get(rules.spec.kinds or "")
    kinds = (
        EnumMemberArgumentType("kind", {key: member.name or key for key, member in members.items()})
        if members
        else ArgumentType()
    )
    profile: list[ActionParam] = [
        SingleValueParam("player", ANY_PLAYER, "Whose force?"),
        SingleValueParam("name", ArgumentType(), "What is the miniature called?"),
        optional_number("count", 1, MOST_MINIATURES, "How many alike?"),
        optional_number("move", 1, 48, "How many inches does it walk for one action?"),
        optional_number("reach", 1, 72, "At how many inches does it attack?"),
        optional_number("actions", 1, 9, "How many actions has it?"),
        optional_number("odds", 0, 100, "What percent of its attacks kill?"),
        optional_number("tough", 0, 100, "What percent of those does it survive?"),
        SingleValueParam(
            "kind", kinds, "What kind is it?", optional=True, ask_if=always if members else never
        ),
        replace(optional_number("cost", 0, 999, "What is it worth?"), ask_if=always if members else never),
        SingleValueParam(
            "details",
            ArgumentType(),
            "Anything more for its entry, as KEY=VALUE?",
            optional=True,
            ask_if=always if rules.plural else never,
        ),
    ]
    usage = "PLAYER NAME " + " ".join(f"[{param.name}={param.name.upper()}]" for param in profile[2:])
    choices = EnumMemberArgumentType("stand-in force", {key: key for key in rules.stand_ins})
    return [
        factory.action(
            "enlist",
            ("Add a miniature of your own", "Any that are given replace that side's stand-in force."),
            partial(_enlist, rules),
            ["setup"],
            usage,
            profile,
            NOT_DEPLOYED,
            unless(partial(_enlist_fault, muster), "player", "name", "count", "details"),
        ),
        factory.action(
            "stand-ins",
            (
                "Choose a stand-in force",
                "It replaces the side's usual stand-ins, and any miniatures of its own.",
            ),
            _choose_stand_ins,
            ["setup"],
            "PLAYER FORCE",
            [profile[0], SingleValueParam("force", choices, "Which force?")],
            NOT_DEPLOYED,
        ),
    ]


def _choose_stand_ins(tx: GameTransaction, args: Args) -> None:
    tx.put(args["player"], OWN_FORCE, ())
    tx.put(args["player"], CHOSEN_STAND_INS, args["force"])
    tx.say("{player} takes the stand-in force {text}.", args["player"], args["force"])


def shared_name(entry: tuple[str, int], other: tuple[str, int]) -> str | None:
    """Return a name that two entries of a force would share, or None. Each entry is a name and a count."""
    taken = {fold(name) for name in (other[0], *numbered_names(*other))}
    return next((name for name in (entry[0], *numbered_names(*entry)) if fold(name) in taken), None)


def _enlist_fault(muster: Action | None, things: FieldStore, args: Args) -> str | None:
    """Return why a miniature cannot be added to a player's own force, or None if it can."""
    force = [MiniatureProfile.from_stored(profile) for profile in OWN_FORCE.of(things[args["player"]])]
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
        .changed(given)
        ._replace(number=args["count"] or 1, details=args["details"] or "")
    )
    tx.put(args["player"], OWN_FORCE, (*OWN_FORCE.of(tx.things[args["player"]]), tuple(profile)))
    words = '{player} enlists {number} × {text}: move {number}", reach {number}".'
    tx.say(words, args["player"], profile.number, profile.name, profile.move, profile.reach)
