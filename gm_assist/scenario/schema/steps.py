"""The shape of steps, which are what actions, phases and rules do."""

from typing import Literal

from pydantic import Field

from gm_assist.scenario.schema.base import (
    FileModel,
    Name,
    RuleText,
    Source,
    Text,
)


class CreateSpec(FileModel, title="New pieces"):
    """What a step creates."""

    piece: Name
    """Their kind."""
    name: Source | None = None
    """An expression for their name. Several are numbered. Without a name, each is numbered after its kind, as
    `mine-1`, and no number is used twice.
    """
    owner: Source | None = None
    """Whose they are, if the kind is owned."""
    count: Source = "1"
    """How many."""
    fields: dict[Name, Source] = Field(default={}, alias="with")
    """Fields, with their values."""


class StepSpec(FileModel, title="A step"):
    """It reads all its values, for every round of its loop, before it writes any. A later step sees the
    result.
    """

    when: Source | None = Field(default=None, alias="if")
    """It happens only if this holds."""
    each: RuleText | None = Field(default=None, alias="for")
    """A loop, as in `p in living`. Loops do not nest."""
    in_turn: RuleText | None = None
    """A loop whose rounds go one by one, with the rules and goals judged after each."""
    do: list["StepSpec"] = []
    """Further steps, under the same `if` and loop."""
    set: dict[RuleText, Source] = {}
    """Verb: each field, such as `me.coins`, with its new value."""
    add: dict[RuleText, Source] = {}
    """Verb: each field with what is added to it. Adding to a list appends."""
    create: CreateSpec | None = None
    """Verb: puts new pieces on the table."""
    order: Source | None = None
    """Verb: a list of players who go first, in that order. In the middle of a round, play passes to the first
    of them who has not gone.
    """
    out: Source | None = None
    """Verb: takes a player or a piece out of the game. It stays in its lists, with `out` set."""
    remove: Source | None = None
    """Verb: takes a created piece off the table. It leaves its lists, and makes room for another."""
    reveal: RuleText | None = None
    """Verb: shows a field, such as `me.role`, to everyone from now on."""
    vp: Source | None = None
    """Verb: gives so many VP. It needs `to` and `why`."""
    to: Source | None = None
    """Who gets the VP."""
    giver: Source | None = Field(default=None, alias="from")
    """Who pays them, as far as they can."""
    why: Text | None = None
    """The reason for `vp` or `end`."""
    category: RuleText | None = Field(default=None, alias="as")
    """The category of the VP; or an expression in braces that gives one, as a member of a set does."""
    say: Text | None = None
    """Verb: a line for the log."""
    tell: Source | None = None
    """The player or players who alone read the line."""
    lasts: Literal["turn", "game"] | None = None
    """The line also stays on screen, for the `turn` or the `game`."""
    end: Literal["closing", "over"] | None = None
    """Verb: ends the game, by way of `closing` or straight to `over`."""
    discloses: bool = False
    """It, and the steps in its `do`, may let a secret out. Undoing it leaves a line in the log."""
