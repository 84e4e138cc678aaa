"""The shape of actions, their steps, and the deals, charts and cards that they use."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from gm_assist.scenario.limits import MOST_ARGUMENTS
from gm_assist.scenario.schema.basics import (
    Id,
    Ids,
    Key,
    Member,
    Members,
    Name,
    Part,
    Source,
    Text,
)


class CreateSpec(Part):
    piece: Name
    name: Source
    owner: Source | None = None
    count: Source = "1"
    fields: dict[Name, Source] = Field({}, alias="with")


class StepSpec(Part):
    when: Source | None = Field(None, alias="if")
    each: Text | None = Field(None, alias="for")
    in_turn: Text | None = None
    do: list["StepSpec"] = []
    set: dict[Text, Source] = {}
    add: dict[Text, Source] = {}
    create: CreateSpec | None = None
    order: Source | None = None
    out: Source | None = None
    reveal: Text | None = None
    vp: Source | None = None
    to: Source | None = None
    giver: Source | None = Field(None, alias="from")
    why: Text | None = None
    category: Name | None = Field(None, alias="as")
    say: Text | None = None
    tell: Source | None = None
    lasts: Literal["turn", "game"] | None = None
    end: Literal["closing", "over"] | None = None
    discloses: bool = False


class ArgumentSpec(Part):
    type: Text = "number"
    roll: int | None = Field(None, ge=2, le=100)
    count: Source | None = None
    ask: Text | None = None
    ask_if: Source | None = None
    otherwise: Source | None = Field(None, alias="else")
    likely: Source | None = None
    none: Id | None = None
    none_label: Text | None = None
    offer: Source | None = None
    chance: bool = False
    secret: bool = False
    repeats: bool = False
    min: int | None = None
    max: int | None = None


def _as_argument(value: object) -> object:
    return {"type": value} if isinstance(value, str) else value


Argument = Annotated[ArgumentSpec, BeforeValidator(_as_argument, json_schema_input_type=str | ArgumentSpec)]


class BallotSpec(Part):
    field: Name
    who: Source = "True"
    shown: Literal["names", "tally", "never"]


class DealSpec(Part):
    field: Name
    to: Source = "players"
    pile: dict[Member, Source]
    curtain: Source = "True"
    clears: list[Name] = []
    ask: Text = "Which card did you draw?"


class ChoiceSpec(Part):
    one_of: Members = []
    text: Text = "the players choose"


def _as_row(value: object) -> object:
    return {"one_of": value} if isinstance(value, str | list) else value


class ChartSpec(Part):
    by: Text
    rows: dict[
        Text,
        Annotated[ChoiceSpec, BeforeValidator(_as_row, json_schema_input_type=str | list[str] | ChoiceSpec)],
    ]


class LookUpSpec(Part):
    use: Text
    field: Text


class MoveSpec(Part):
    """What an action and a card's face have in common."""

    usage: Text = ""
    phases: Ids = Field(alias="in")
    args: dict[Name, Argument] = Field({}, max_length=MOST_ARGUMENTS)
    musts: dict[Text, Source] = {}
    needs: dict[Text, Source] = {}
    do: list[StepSpec] = []
    discloses: bool = False


class ActionSpec(MoveSpec):
    label: Text
    help: Text = ""
    terms: Text = ""
    key: Key | None = None
    also: Ids = []
    only_if: dict[Text, Source] = {}
    offer: Source = "True"
    menu: Literal["now", "more", "ledger"] = "now"
    private: Source = "False"
    slips: Source | None = None
    warning: Text | None = None
    overrule: Text | None = None
    owed: Source | None = None
    due: Ids | None = None
    blocks: Text | None = None
    default: Literal["random"] | dict[Name, Source] | None = None
    default_text: Text | None = None
    deal: DealSpec | None = None
    ballot: BallotSpec | None = None
    draw: Source | None = None
    chart: LookUpSpec | None = None


class FaceSpec(MoveSpec):
    ranks: Members
    side: Text
    name: Text
    text: Text


class CardsSpec(Part):
    name: Text = "card"
    ranks: list[Member] = Field(min_length=1, max_length=25)
    suits: Name
    real: Source = "False"
    sides: dict[Text, Source]
    faces: list[FaceSpec]
    traded: Ids = []
