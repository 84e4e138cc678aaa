"""The `playtest` block of a scenario file: the model of the table that bots play by."""

from typing import Literal

from pydantic import Field

from gm_assist.scenario.schema.base import (
    FileModel,
    Id,
    Ids,
    MechanicKeys,
    Name,
    RuleText,
    Source,
    Text,
    Texts,
)


class OddsSpec(FileModel, title="Odds"):
    """The chance that an attempt comes off."""

    text: Text
    """What comes off, in words."""
    percent: float = Field(ge=0, le=100)
    """Its chance."""
    low: float | None = Field(default=None, ge=0, le=100)
    """What `compare` takes as low. The default is two thirds of the odds for it."""
    high: float | None = Field(default=None, ge=0, le=100)
    """What `compare` takes as high. The default is one and a half times the odds for it."""


class BotMoveSpec(FileModel, title="A bot's move"):
    """The bot is `me`. With `odds` it is an attempt, made in the bot's own go if the phase has activations.
    Without, it can also be made once at the end of each of its phases. It reads only what `me` may see.
    """

    action: Id | None = None
    """The action that it takes. The bot chooses the arguments that `with` leaves out."""
    given: dict[Name, Source] = Field(default={}, alias="with")
    """Arguments, each with an expression; for text, words with braces."""
    sets: dict[RuleText, Source] = {}
    """Instead of an action: facts, such as `me.near`, with their new values."""
    each: RuleText | None = Field(default=None, alias="for")
    """A loop, of whose rounds the bot chooses one."""
    when: Source | None = Field(default=None, alias="if")
    """When it may be made. It can read the arguments."""
    phases: Ids | None = Field(default=None, alias="in")
    """Its phases. The default is the action's, or those with activations."""
    odds: Name | None = None
    """The name of its chance."""
    otherwise: dict[Name, Source] = Field(default={}, alias="else")
    """The arguments with which the action is taken if the attempt fails. Without this, nothing happens."""
    say: Text | None = None
    """What the bot says that it attempts."""
    done: Text = ""
    """What success means, such as `the check is passed`, as the answer to the attempt."""
    failed: Text = ""
    """What failure means."""
    must: bool = False
    """It is no choice: it is made once in the phase, or in each go, whenever it can be."""
    reply: bool = False
    """It is made only straight after the bot is shown something new, such as an offer."""
    prefers: Source | None = None
    """Between choices that look about as good, the planner takes one for which this holds."""
    model: Literal["odds", "table"] | None = None
    """The one model that it is for. In the table model, orders replace the attempts that are made in a go."""
    bots_only: bool = False
    """It is a `must` that stands for a choice, so it is not rolled for a person who plays on screen."""


class PlaytestSpec(FileModel, title="The playtest model"):
    """Bots make every choice that is owed. This says what else they may do, and at what odds."""

    odds: dict[Name, OddsSpec] = {}
    """The chances that attempts name. `--set` can change them."""
    moves: list[BotMoveSpec] = Field(default=[], max_length=100)
    """What a bot may do or attempt."""
    facts: dict[Name, Source] = {}
    """What each fact is until a move changes it: an expression, or `"random"` (a number is then up to 5 above
    its least). The default is 0, no, or a random member.
    """
    activations: Source = "1"
    """How many goes a player, `me`, has in a phase with activations. Where those are `once`, it is one."""
    actions: Source = "1"
    """How many moves they have in each go."""
    turns: int = Field(default=30, ge=1, le=200)
    """Time is called after this turn, in a scenario with no last turn."""
    look_ahead: int | None = Field(default=None, ge=1, le=200)
    """How many turns the planner looks ahead, this one included. The default is to the end."""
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
    """`gm-assist demo` opens the first scenario that has this."""
    roles: Name | None = None
    """The player field by which wins are reported. The default is `role`."""


class PlaytestKey(MechanicKeys):
    """The key `playtest` of a scenario."""

    playtest: PlaytestSpec | None = None
    """A model of the table, which bots need. `{}` is enough for a game that is all choices."""
