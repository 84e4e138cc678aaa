"""The shape of actions and their arguments."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from gm_assist.scenario.limits import MOST_ARGUMENTS
from gm_assist.scenario.schema.base import (
    Conditions,
    FileModel,
    Hotkey,
    Id,
    Ids,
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


class ArgumentSpec(FileModel, title="An argument"):
    """Later arguments can read earlier ones."""

    type: RuleText = "number"
    """A field's type. `player` is one still in the game, `anyone` is any, and `my KIND` is a piece of `me`.
    """
    roll: int | None = Field(default=None, ge=2, le=100)
    """It is a die with so many sides, rolled by the app if it is left out."""
    count: Source | None = None
    """With `roll`: how many dice. It is then a list."""
    ask: Text | None = None
    """Its question."""
    ask_if: Source | None = None
    """When a form asks for it."""
    otherwise: Source | None = Field(default=None, alias="else")
    """Its value when it is left out or not asked for."""
    likely: Source | None = None
    """The choice that the cursor starts on."""
    none: Id | None = None
    """The word that is typed for None."""
    none_label: Text | None = None
    """That choice's name on screen."""
    offer: Source | None = None
    """Which values a menu lists. This refuses nothing: that is for `needs`."""
    chance: bool = False
    """Left out, it is drawn by the app."""
    secret: bool = False
    """It is never shown or typed in the open."""
    repeats: bool = False
    """A list may name one value twice."""
    min: int | None = None
    """The least that a number can be."""
    max: int | None = None
    """The most that it can be."""


def _as_argument(value: object) -> object:
    return {"type": value} if isinstance(value, str) else value


Argument = Annotated[ArgumentSpec, BeforeValidator(_as_argument, json_schema_input_type=str | ArgumentSpec)]


class ActionSpec(FileModel, title="An action"):
    """One definition gives the command, its menu, its form, its completion and its help."""

    label: Text
    """Its name on screen."""
    phases: Ids = Field(alias="in")
    """The phases in which it can be taken."""
    usage: RuleText = ""
    """Its arguments in capitals: `NAME`, `NAME...`, `[NAME]`, `[NAME...]`, `[by NAME]`, `[key=NAME]`.
    The default is each of `args` in order.
    """
    args: dict[Name, Argument] = Field(default={}, max_length=MOST_ARGUMENTS)
    """A type or an object for each argument. A first one called `me` says whose move it is."""
    needs: Conditions = {}
    """Its conditions: a list of `{"require": CONDITION, "else": REFUSAL}`, or an object that has each
    condition under its refusal. `force` skips these, except for their None tests.
    """
    musts: Conditions = {}
    """The same, but `force` does not skip them."""
    do: list[StepSpec] = []
    """Its steps."""
    discloses: bool = False
    """Its menus and refusals may depend on secrets that their reader cannot see."""
    help: Text = ""
    """A sentence for the help page and the command bar."""
    terms: Text = ""
    """Its cost and conditions, which the table judges."""
    key: Hotkey | None = None
    """The letter that it would like."""
    also: Ids = []
    """Other words for the command. Of actions that share a word, the first that is in play counts."""
    only_if: Conditions = {}
    """Refusals with conditions, without which it is no part of the game and is not listed."""
    offer: Source = "True"
    """When the menu lists it."""
    menu: Literal["now", "more", "ledger"] = "now"
    """Where it is listed: `now`, `more` or `ledger`."""
    private: Source = "False"
    """When it is a secret move of `me`, made behind the curtain."""
    slips: Source | None = None
    """Its secret choice can be made on paper, and while this holds usually is. It needs `owed`, `me` and one
    secret argument.
    """
    warning: Text | None = None
    """What it will show. The screen asks first."""
    by: Source | None = None
    """The player in whose go it is taken, or None for anybody's. Outside that go, the app warns. The default
    is the argument that is `likely` to be `active`; or `me`, if it is taken only while players activate.
    """
    overrule: Text | None = None
    """What it means, in the game's words, to force it."""
    owed: Source | None = None
    """When it is an open choice, of `me` or else of the table. Enter leads to it, and `next` settles it or is
    refused.
    """
    due: Ids | None = None
    """The phases that cannot be left while it is owed. The default is `in`."""
    blocks: Text | None = None
    """While it is owed, the other actions of its phases are refused with these words."""
    default: Literal["random"] | dict[Name, Source] | None = None
    """How `next` settles it: `"random"`, or an expression for each argument."""
    default_text: Text | None = None
    """That, in words."""
