"""The keys of a scenario's `playtest` block, which says what bots may do and at what odds."""

from typing import Literal

from pydantic import Field

from gm_assist.scenario.schema.base import (
    BaseMechanicSchemaMixin,
    Id,
    Ids,
    Name,
    RuleText,
    ScenarioFileModel,
    Source,
    Text,
    Texts,
)


class SuccessChanceSpec(ScenarioFileModel, title="Odds"):
    """A named chance of success, which bots' attempts and miniatures' orders can be rolled against."""

    text: Text
    """What succeeds at this chance, in words, such as `an attack kills`."""
    percent: float = Field(ge=0, le=100)
    """The chance of success, in percent."""
    low: float | None = Field(default=None, ge=0, le=100)
    """The lower percentage that the `compare` command also tries for this chance.

    Without this key, successes are two thirds as common for each failure, so 50 becomes 40.
    """
    high: float | None = Field(default=None, ge=0, le=100)
    """The higher percentage that the `compare` command also tries for this chance.

    Without this key, successes are 1.5 times as common for each failure, so 50 becomes 60.
    """


class BaseBotMoveSpec(ScenarioFileModel):
    """The keys that a bot's move and a miniature's order share. An order is a move with a destination."""

    action: Id | None = None
    """The scenario's action that is taken."""
    given: dict[Name, Source] = Field(default={}, alias="with")
    """The arguments of the action that are always the same, each as an expression, as in `{"victim": "foe"}`.

    For an argument that is text, write the words, with any expressions in braces. The bot chooses the
    arguments that are left out.
    """
    each: RuleText | None = Field(default=None, alias="for")
    """A loop that gives the bot several choices.

    With `p in living`, the bot chooses one player, who is then `p`.
    """
    when: Source | None = Field(default=None, alias="if")
    """The condition under which this may be done. It can read the action's arguments."""
    odds: Name | None = None
    """The name of one of the `odds`, which the app rolls against to see whether this succeeds.

    Without this key, it always succeeds.
    """
    otherwise: dict[Name, Source] = Field(default={}, alias="else")
    """The arguments with which the action is taken if the roll fails. By default, a failure does nothing."""
    say: Text | None = None
    """The words that announce what the bot does.

    For a move, write a whole sentence, such as `{me} attacks {victim}`. For an order, write what the
    miniature does on arrival, such as `control it`.
    """
    done: Text = ""
    """The answer that a person picks to report a success, such as `the check is passed`.

    For an order, the answer can have expressions in braces, such as `{machine} is controlled`.
    """


class BotMoveSpec(BaseBotMoveSpec, title="A bot's move"):
    """One kind of move that a bot may make, as the player `me`.

    Its expressions can use only what `me` may see. A move with `odds` can fail, and is called an attempt. In
    a phase with activations, a bot makes attempts only in its own activation. A move without odds can also be
    made once at the end of each phase that allows the move.
    """

    sets: dict[RuleText, Source] = {}
    """Makes the move change the answers to the app's questions, instead of taking an action.

    Give each fact with its new value, as in `{"me.near": "me.near + 1"}`.
    """
    phases: Ids | None = Field(default=None, alias="in")
    """The phases in which the move can be made.

    Without this key, they are the action's phases. For a move with no action, they are the phases with
    activations.
    """
    failed: Text = ""
    """The answer that a person picks to report a failure, such as `the check is failed`."""
    must: bool = False
    """With `true`, the bot has no choice and makes the move whenever it can.

    It makes the move once in the phase, or once in each activation if the phase has activations.
    """
    reply: bool = False
    """With `true`, the move is made only straight after the bot is shown something new, such as an offer of a
    trade.
    """
    prefers: Source | None = None
    """A condition that breaks ties for the planner bot.

    If several choices look about equally good, the bot takes a choice that meets the condition.
    """
    model: Literal["odds", "table"] | None = None
    """Limits the move to one way of playing: `table` for games with positions, or `odds` for games without.

    In games with positions, the miniatures' orders replace the attempts of an activation.
    """
    bots_only: bool = False
    """With `true`, a move that has `must` is made only for bots.

    Use it for something that a person who plays on screen would decide for themselves.
    """


class PlaytestSpec(ScenarioFileModel, title="The playtest model"):
    """The playtest model tells bots how to play the scenario.

    Bots always make the choices that the game is waiting for. The model lists what else they may do, and how
    likely they are to succeed.
    """

    odds: dict[Name, SuccessChanceSpec] = {}
    """The named chances that moves and orders are rolled against.

    A simulation can change a chance with `--set odds.NAME=PERCENT`.
    """
    moves: list[BotMoveSpec] = Field(default=[], max_length=100)
    """The kinds of move that a bot may make or attempt."""
    facts: dict[Name, Source] = {}
    """The answer that bots give to each of the app's questions, until a move changes it.

    Write an expression, or `"random"`. A random number is from the field's smallest value to 5 more than
    that. A question that is not listed gets 0, no, or a random member of its set.
    """
    activations: Source = "1"
    """How many times a player, `me`, activates in a phase with activations.

    If the phase's `activations` is `"once"`, each player activates only once.
    """
    actions: Source = "1"
    """How many moves a player, `me`, can make in each activation."""
    turns: int = Field(default=30, ge=1, le=200)
    """The turn after which a simulated game is ended, in a scenario that has no last turn of its own."""
    look_ahead: int | None = Field(default=None, ge=1, le=200)
    """How many turns the planner bot looks ahead, counting the present turn. The default is to
    the game's end.
    """
    left_out: dict[Text, Source] = {}
    """Kinds of game whose winner the bots cannot decide, such as a Story Encounter.

    Give each a name and a condition, which is tested when the game ends. Such games count as neither wins nor
    draws.
    """
    measures: dict[Text, Source] = Field(default={}, max_length=20)
    """Extra figures that you want in a simulation's results.

    Give each a name and an expression, which is worked out when the game ends and may use secrets. The
    results give the average of a number, or the share of games in which a condition was true.
    """
    unmodelled: Texts = []
    """The names of the card faces that have no effect in a bots' game, although they have steps.

    A simulation's results list these faces, and also every face that has no steps.
    """
    demo: bool = False
    """Whether `gm-assist demo` can open this scenario. It opens the first scenario that says so."""
    roles: Name | None = None
    """The player's field by which a simulation's results group the wins.

    Without this key, it is the field `role`.
    """


class PlaytestSchemaMixin(BaseMechanicSchemaMixin):
    """Adds the key `playtest`, the model that bots play by, to a scenario file."""

    playtest: PlaytestSpec | None = None
    """The instructions that let bots play the scenario.

    If the game has only choices, such as votes, and nothing happens on a tabletop, `{}` is enough.
    """
