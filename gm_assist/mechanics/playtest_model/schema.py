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
    """The percent that `compare` uses as this chance's low value. The default has two thirds of the odds."""
    high: float | None = Field(default=None, ge=0, le=100)
    """The percent that `compare` uses as this chance's high value. The default has 1.5 times the odds."""


class BaseBotMoveSpec(ScenarioFileModel):
    """The keys that a bot's move and a miniature's order share. An order is a move with a destination."""

    action: Id | None = None
    """The scenario's action that is taken."""
    given: dict[Name, Source] = Field(default={}, alias="with")
    """Fixed arguments of the action, each with an expression, or for text with words that have expressions in
    braces. The bot chooses the arguments that are left out.
    """
    each: RuleText | None = Field(default=None, alias="for")
    """A loop, such as `p in living`. The bot chooses one of its rounds."""
    when: Source | None = Field(default=None, alias="if")
    """The condition under which this may be done. It can read the action's arguments."""
    odds: Name | None = None
    """The name of the chance that this is rolled against. Without odds, it always succeeds."""
    otherwise: dict[Name, Source] = Field(default={}, alias="else")
    """The arguments with which the action is taken if the roll fails. By default, a failure does nothing."""
    say: Text | None = None
    """The words that announce this. A move's are a whole sentence, such as `{me} attacks {victim}`. An
    order's say what to do on arrival, such as `control it`.
    """
    done: Text = ""
    """What a success means, as an answer that a person can pick, such as `the check is passed`. An order's
    can have expressions in braces, such as `{machine} is controlled`.
    """


class BotMoveSpec(BaseBotMoveSpec, title="A bot's move"):
    """One kind of move that a bot may make, as the player `me`. It can read only what `me` may see.

    A move with `odds` is an attempt, which is made in the bot's own go if the phase has activations. A move
    without odds can also be made once at the end of each of its phases.
    """

    sets: dict[RuleText, Source] = {}
    """The facts that the move changes in place of taking an action, such as `me.near`, with
    their new values.
    """
    phases: Ids | None = Field(default=None, alias="in")
    """The phases in which the move can be made. The default is the action's, or else those with
    activations.
    """
    failed: Text = ""
    """What a failure means, as an answer that a person can pick, such as `the check is failed`."""
    must: bool = False
    """Whether the move is compulsory: it is made whenever it can be, once in the phase or once in each go."""
    reply: bool = False
    """Whether the move is made only straight after the bot is shown something new, such as an offer."""
    prefers: Source | None = None
    """A tie-break for the planner bot: of choices that look about as good, it takes one for
    which this holds.
    """
    model: Literal["odds", "table"] | None = None
    """The only model in which the move is used. In the table model, orders replace the attempts of a go."""
    bots_only: bool = False
    """Whether this `must` stands for a choice, and so is not rolled for a person who plays on screen."""


class PlaytestSpec(ScenarioFileModel, title="The playtest model"):
    """The model that bots play by. They make every choice that is owed, and this says what else
    they may do.
    """

    odds: dict[Name, SuccessChanceSpec] = {}
    """The named chances that moves and orders are rolled against. `--set` can change them."""
    moves: list[BotMoveSpec] = Field(default=[], max_length=100)
    """The kinds of move that a bot may make or attempt."""
    facts: dict[Name, Source] = {}
    """What each fact is until a move changes it: an expression, or `"random"` (a number is then up to 5 above
    its least). The default is 0, no, or a random member.
    """
    activations: Source = "1"
    """How many goes a player, `me`, has in a phase with activations. Where those are `once`, it is one."""
    actions: Source = "1"
    """How many moves a player, `me`, has in each go."""
    turns: int = Field(default=30, ge=1, le=200)
    """The turn after which a simulated game is ended, in a scenario that has no last turn of its own."""
    look_ahead: int | None = Field(default=None, ge=1, le=200)
    """How many turns the planner bot looks ahead, counting the present turn. The default is to
    the game's end.
    """
    left_out: dict[Text, Source] = {}
    """Kinds of game that the model cannot decide, each a name with its condition, judged at the end. They
    count as neither wins nor draws.
    """
    measures: dict[Text, Source] = Field(default={}, max_length=20)
    """What a designer wants counted, each a name with a number or a yes/no that is worked out at the end.
    It may read secrets. Results give its mean or its share.
    """
    unmodelled: Texts = []
    """Faces of cards whose steps change nothing that the model reads. Results list them, with any face that
    has no steps.
    """
    demo: bool = False
    """Whether `gm-assist demo` can open this scenario. It opens the first scenario that says so."""
    roles: Name | None = None
    """The player field by which wins are reported. The default is `role`."""


class PlaytestSchemaMixin(BaseMechanicSchemaMixin):
    """Adds the key `playtest`, the model that bots play by, to a scenario file."""

    playtest: PlaytestSpec | None = None
    """A model of the table, which bots need. `{}` is enough for a game that is all choices."""
