"""The shape of what a game remembers: its sets, fields and pieces."""

from typing import Literal

from pydantic import Field

from gm_assist.scenario.limits import MOST_PIECES
from gm_assist.scenario.schema.base import (
    FileModel,
    Hotkey,
    Member,
    Name,
    RuleText,
    Source,
    Text,
)
from gm_assist.scenario.schema.screen import Notes


class ValueSpec(FileModel, title="A member of a set"):
    """Its key is the word that is typed, and is written in quotes in expressions."""

    name: Text | None = None
    """Its name on screen."""
    text: Text = ""
    """What it means: given by `about()`, on the rules page and to the player who is dealt it."""
    when: Source | None = Field(default=None, alias="if")
    """When menus and the rules page list it."""


class FieldSpec(FileModel, title="A field"):
    """It is stored, with a `type`, or worked out, with `is`. It is hidden unless `seen` says otherwise."""

    type: RuleText | None = None
    """`number`, `count` (0 or more), `yesno`, `text`, `player`, a set, a kind of piece, or `list of` one of
    them. A final `?` allows None.
    """
    derived: Source | None = Field(default=None, alias="is")
    """An expression that works it out. Its holder is `me`, or for a piece the name of its kind. With a `type`
    too, quoted words and a table's rows become members of that set.
    """
    start: Source | None = None
    """An expression for its first value. The default is None, 0, no or empty."""
    seen: Source = "referee"
    """`referee`, `owner`, `all`, or a condition on `viewer` and the holder, such as `viewer.team == me.team`.
    """
    resets: Literal["activation", "phase", "round", "turn"] | None = None
    """It goes back to its start, and is hidden again, after each `activation`, `phase`, `round` or `turn`."""
    label: Text | None = None
    """Its name on screen."""
    ask: Text | None = None
    """Makes a player's public field a fact that the table gives, with this question. With a `?` in its type,
    it must be answered.
    """
    ask_if: Source = "True"
    """Which players are asked."""
    amend: Text | None = None
    """A question that lets `amend` change it, though `set` cannot."""
    view_as: Name | None = None
    """It fills this other key of the view, while that is null."""
    key: Hotkey | None = None
    """For a fact: the letter that edits it during a turn."""
    min: int | None = None
    """The least that a number can be."""
    max: int | None = None
    """The most that it can be."""
    internal: bool = False
    """It is left out of the JSON view."""
    per: Name | None = None
    """A set, or a piece with `names`. There is one value for each, read as `me.NAME[x]` and typed as
    `NAME_x`.
    """
    discloses: bool = False
    """Its `is` or `start` may read secrets that those who see it cannot."""


class FieldsSpec(FileModel, title="Fields"):
    """Each field is a key of the JSON view."""

    seen: Source = "referee"
    """The `seen` of each field that this file adds here, unless the field gives its own."""
    game: dict[Name, FieldSpec] = {}
    """The game's, read as `game.NAME`."""
    player: dict[Name, FieldSpec] = {}
    """Each player's, read as `me.NAME`."""


class PieceSpec(FileModel, title="A kind of piece"):
    """Each piece has a `name` and `out`, and if it is owned an `owner`."""

    plural: Name
    """The name of the list of them, as in `for s in sites`."""
    label: Text | None = None
    """What one is called on screen."""
    names: list[Member] = Field(default=[], max_length=MOST_PIECES)
    """The pieces that are there from the start. Without this, a step creates them."""
    owned: bool = False
    """Each player has their own, listed as `me.PLURAL`."""
    most: int = Field(default=40, ge=1, le=MOST_PIECES)
    """How many can be created in a game."""
    seen: Source = "referee"
    """The `seen` of each field that this file adds to the piece, unless the field gives its own."""
    fields: dict[Name, FieldSpec] = {}
    """What is remembered about each."""
    tags: Notes = []
    """Notes beside a piece's name."""
