"""The shape of a scenario's model of the table, which bots play by."""

from pydantic import Field

from gm_assist.scenario.schema.basics import Id, Ids, Name, Part, Source, Text


class OddsSpec(Part):
    text: Text
    percent: float = Field(ge=0, le=100)
    low: float | None = Field(None, ge=0, le=100)
    high: float | None = Field(None, ge=0, le=100)


class BotMoveSpec(Part):
    action: Id | None = None
    given: dict[Name, Source] = Field({}, alias="with")
    sets: dict[Text, Source] = {}
    each: Text | None = Field(None, alias="for")
    when: Source | None = Field(None, alias="if")
    phases: Ids | None = Field(None, alias="in")
    odds: Name | None = None
    otherwise: dict[Name, Source] = Field({}, alias="else")
    say: Text | None = None
    must: bool = False
    reply: bool = False
    prefers: Source | None = None


class PlaytestSpec(Part):
    odds: dict[Name, OddsSpec] = {}
    moves: list[BotMoveSpec] = Field([], max_length=100)
    facts: dict[Name, Source] = {}
    activations: Source = "1"
    actions: Source = "1"
    turns: int = Field(30, ge=1, le=200)
    look_ahead: int | None = Field(None, ge=1, le=200)
    roles: Name | None = None
    left_out: dict[Text, Source] = {}
    demo: bool = False
