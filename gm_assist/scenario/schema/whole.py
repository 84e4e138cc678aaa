"""The shape of a scenario file as a whole: its options, fields, phases, scoring and goals."""

from typing import Any, Literal

from pydantic import Field

from gm_assist.scenario.limits import LARGEST, MOST_KINDS, MOST_PIECES, MOST_PLAYERS
from gm_assist.scenario.schema.basics import (
    Conditions,
    Id,
    Ids,
    Key,
    Member,
    Name,
    Names,
    Notes,
    Part,
    Source,
    Text,
    Texts,
)
from gm_assist.scenario.schema.battlefield import BattlefieldSpec, FeatureSpec
from gm_assist.scenario.schema.moves import ActionSpec, CardsSpec, ChartSpec, StepSpec
from gm_assist.scenario.schema.playtest import PlaytestSpec


class Seats(Part):
    min: int = Field(ge=2, le=MOST_PLAYERS)
    max: int = Field(ge=2, le=MOST_PLAYERS)


class OptionSpec(Part):
    """A ruling that the table can change: one of `choices` (the first is the default), or a number."""

    question: Text
    choices: dict[Id, Text] = {}
    number: int | None = None
    min: int = Field(default=1, ge=-LARGEST)
    max: int = Field(default=999, le=LARGEST)


class RulingSpec(Part):
    question: Text
    answer: Text


class ValueSpec(Part):
    """One member of a named set, such as a role."""

    name: Text | None = None
    text: Text = ""
    when: Source | None = Field(None, alias="if")


class FieldSpec(Part):
    type: Text | None = None
    derived: Source | None = Field(None, alias="is")
    start: Source | None = None
    seen: Source = "referee"
    resets: Literal["activation", "phase", "turn"] | None = None
    label: Text | None = None
    ask: Text | None = None
    ask_if: Source = "True"
    amend: Text | None = None
    view_as: Name | None = None
    key: Key | None = None
    min: int | None = None
    max: int | None = None
    internal: bool = False
    per: Name | None = None
    discloses: bool = False


class FieldsSpec(Part):
    game: dict[Name, FieldSpec] = {}
    player: dict[Name, FieldSpec] = {}


class PieceSpec(Part):
    plural: Name
    label: Text | None = None
    names: list[Member] = Field([], max_length=MOST_PIECES)
    owned: bool = False
    most: int = Field(40, ge=1, le=MOST_PIECES)
    fields: dict[Name, FieldSpec] = {}
    tags: Notes = []


class ClockSpec(Part):
    label: Text
    seconds: Source
    phases: Ids = Field(alias="in")
    resets: Literal["turn"] | None = None


class CategorySpec(Part):
    label: Text
    cap: Source = "None"


class ScoreSpec(Part):
    who: Source | None = None
    when: Source | None = Field(None, alias="if")
    each: Text | None = Field(None, alias="for")
    times: Source | None = None
    least: int = Field(1, ge=1)
    most: int | None = Field(None, ge=1)
    vp: Source | None = None
    why: Text | None = None
    category: Name | None = Field(None, alias="as")
    first: list["ScoreSpec"] = []
    once_a_team: bool = False
    discloses: bool = False


class VariantSpec(Part):
    name: Text
    form: Text = ""
    when: Source = Field(alias="if")
    set_up: Text = ""
    special: Texts = []
    actions: Ids = []
    reminders: Notes = []
    status: Notes = []
    score: list[ScoreSpec] = []
    map: list[FeatureSpec] = []


class VariantsSpec(Part):
    name: Text
    set_up_in: Id | None = None
    scored_in: Id
    category: Name | None = Field(None, alias="as")
    cards: list[VariantSpec]
    discloses: bool = False


class OrderSpec(Part):
    by: Literal["flip", "roll", "draw", "pick", "rotate"]
    who: Source = "living"
    on_the_table: bool = False


class PhaseSpec(Part):
    id: Id
    name: Text | None = None
    now: Notes = []
    when: Source | None = Field(None, alias="if")
    repeat: Source | None = None
    order: OrderSpec | None = None
    activations: bool | Literal["once"] = False
    asks: Names = []
    needs: dict[Text, Source] = {}
    warning: Text | None = None
    enter: list[StepSpec] = []
    leave: list[StepSpec] = []
    score: list[ScoreSpec] = []
    after: list[StepSpec] = []
    kept: bool = False
    looks: bool = False


class PhasesSpec(Part):
    setup: list[PhaseSpec] = []
    turn: list[PhaseSpec] = Field(min_length=1)
    closing: list[PhaseSpec] = []


class GoalSpec(Part):
    who: Source = "True"
    now: Conditions | None = None
    end: Conditions | None = None
    why: Text
    reveal: Text | None = None
    then: Literal["closing", "over"] = "closing"


class SectionSpec(Part):
    title: Text
    text: Texts = []
    values: Name | None = None


class PanelSpec(Part):
    title: Text
    players: Notes


class ScreenSpec(Part):
    panel: PanelSpec | None = None
    tags: Notes = []
    briefing: Notes = []
    reminders: Notes = []


class JustDealSpec(Part):
    asks: list[Id] = []
    waits_in: Id
    offers: list[Id] = []


class Scenario(Part):
    json_schema: Text = Field("", alias="$schema")
    format: Literal[1]
    id: Id
    title: Text
    game: Text = ""
    summary: Text = ""
    players: Seats
    turns: Source | None = None
    options: dict[Name, OptionSpec] = {}
    rulings: list[RulingSpec] = []
    values: dict[Name, dict[Member, ValueSpec]] = {}
    fields: FieldsSpec = Field(default_factory=FieldsSpec)
    pieces: dict[Name, PieceSpec] = Field({}, max_length=MOST_KINDS)
    teams: Name | None = None
    tables: dict[Name, dict[Text, Any] | list[Any]] = {}
    phases: PhasesSpec
    actions: dict[Id, ActionSpec] = {}
    cards: CardsSpec | None = None
    charts: dict[Id, ChartSpec] = {}
    clock: ClockSpec | None = None
    battlefield: BattlefieldSpec | None = None
    categories: dict[Name, CategorySpec] = {}
    variants: VariantsSpec | None = None
    answers_must: dict[Text, Source] = {}
    rules: list[StepSpec] = []
    goals: list[GoalSpec] = []
    no_winner: Text = "Nobody wins."
    screen: ScreenSpec = Field(default_factory=ScreenSpec)
    just_deal: JustDealSpec | None = None
    reference: list[SectionSpec] = []
    playtest: PlaytestSpec | None = None
