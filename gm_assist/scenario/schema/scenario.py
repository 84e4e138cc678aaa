"""The shape of a scenario file as a whole, less the keys that mechanics add."""

from typing import Any, Literal

from pydantic import Field

from gm_assist.scenario.limits import LARGEST, MOST_KINDS, MOST_PLAYERS
from gm_assist.scenario.schema.actions import ActionSpec, StepSpec
from gm_assist.scenario.schema.base import (
    Conditions,
    FileModel,
    Id,
    Member,
    Name,
    Source,
    Text,
)
from gm_assist.scenario.schema.fields import FieldsSpec, PieceSpec, ValueSpec
from gm_assist.scenario.schema.phases import CategorySpec, GoalSpec, PhasesSpec
from gm_assist.scenario.schema.screen import ScreenSpec, SectionSpec


class LatecomerSpec(FileModel, title="A latecomer"):
    """How a player enters a game whose secrets are dealt."""

    when: Source = Field(default="True", alias="if")
    """They can enter only while this holds. At other times the app offers to deal again."""
    do: list[StepSpec] = []
    """Steps, in which `me` is the new player. Their fields are at their starts already."""


class Seats(FileModel, title="Players"):
    """How many can play, from 2 to 12."""

    min: int = Field(ge=2, le=MOST_PLAYERS)
    """The fewest."""
    max: int = Field(ge=2, le=MOST_PLAYERS)
    """The most. With 2, expressions have `opp`."""


class OptionSpec(FileModel, title="An option"):
    """A question in the new-game screen, and `NAME=VALUE` on the command line."""

    question: Text
    """The question."""
    choices: dict[Id, Text] = {}
    """Each word with its meaning. The first is the default. `yes` and `no` make a yes/no."""
    number: int | None = None
    """Instead of `choices`: the default of a number."""
    min: int = Field(default=1, ge=-LARGEST)
    """The least that the number can be."""
    max: int = Field(default=999, le=LARGEST)
    """The most that it can be."""
    rule_number: bool = False
    """It is one of the rules' own numbers, which seldom changes. It is offered after the Start button."""
    advice: Text = ""
    """A recommendation, shown under the question."""
    advice_with_phones: Text = ""
    """The recommendation while phones are on, if that differs."""


class RulingSpec(FileModel, title="A ruling"):
    """A gap in the published rules, and how it is filled."""

    question: Text
    """The gap."""
    answer: Text
    """The ruling."""


class Scenario(FileModel, title="The file"):
    """A gm-assist scenario. It holds conditions, numbers and words, and never code."""

    json_schema: Text = Field(default="", alias="$schema")
    """Where an editor finds this schema. The app ignores it."""
    format: Literal[1]
    """The version of the format: 1."""
    extend: Text | None = None
    """Another scenario, of which this file states only what differs: a file's name, or an id. `shipped:ID`
    always means the shipped scenario.
    """
    use: dict[Id, Any] = {}
    """The kits that it is built from, each with its parameters."""
    id: Id
    """The name on the command line: small letters, digits and hyphens."""
    title: Text
    """The name on screen."""
    game: Text = ""
    """The game that it is a scenario of."""
    summary: Text = ""
    """A sentence about it."""
    players: Seats
    """How many can play."""
    turns: Source | None = None
    """An expression for the last turn. Without it, or while it is None, there is no limit."""
    options: dict[Name, OptionSpec] = {}
    """Rulings that the table can change, read as `options.NAME`."""
    options_must: Conditions = {}
    """Conditions on the options and on `len(players)`, each under the words for when it fails. A new game
    that breaks one is refused.
    """
    rulings: list[RulingSpec] = []
    """Fixed rulings, for the rules page."""
    values: dict[Name, dict[Member, ValueSpec]] = {}
    """Named sets, such as roles. Each becomes a type, and `values.NAME` lists its members."""
    fields: FieldsSpec = Field(default_factory=FieldsSpec.model_construct)
    """What is remembered about the game and each player."""
    pieces: dict[Name, PieceSpec] = Field(default={}, max_length=MOST_KINDS)
    """Kinds of thing on the table that have fields of their own: objectives, tokens, miniatures."""
    teams: Name | None = None
    """The player field that names a team; its type is a set, and it may be worked out from a role. A team
    wins together. If everyone sees the field, the team also shares each cap and has `team_vp`.
    """
    tables: dict[Name, dict[Text, Any] | list[Any]] = {}
    """Look-up tables, read as `tables.NAME[KEY]`. A row is a member, a number, `"5-7"`, `"8+"` or `"else"`,
    and holds a number, a yes/no, a word or a further table. A list is the rows 1, 2, 3 and so on.
    """
    phases: PhasesSpec
    """The steps of the game."""
    actions: dict[Id, ActionSpec] = {}
    """What players can do. Each name is a command."""
    categories: dict[Name, CategorySpec] = {}
    """Kinds of VP, which can be capped. Each is a player's field, holding the VP so far."""
    answers_must: Conditions = {}
    """Conditions that the facts must meet together, each under the words for when it fails. Each is judged
    for every player, as `me`, once the facts that it reads are answered. A `set` or an `amend` that would
    break one is refused, even with `force`.
    """
    rules: list[StepSpec] = []
    """Steps that run after every command, and between one phase and the next."""
    latecomer: LatecomerSpec | None = None
    """How `join` adds a player once secrets are dealt. Without it, the app offers to deal again."""
    leaving: list[StepSpec] = []
    """Steps for when a player leaves or concedes and the game goes on. `me` is that player, now out."""
    goals: list[GoalSpec] = []
    """The ways to win. With none, nobody wins."""
    no_winner: Text = "Nobody wins."
    """What is said when nobody wins."""
    no_winner_is_a_draw: bool | None = None
    """Whether the standings count such a game as a draw. Without this key, they do if `no_winner` calls it
    "a draw", "a tie" or "a stalemate".
    """
    screen: ScreenSpec = Field(default_factory=ScreenSpec.model_construct)
    """Words for the screens."""
    reference: list[SectionSpec] = []
    """Sections of the rules page. Without any, it is made from the scenario's other words."""
