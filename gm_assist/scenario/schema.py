"""The shape of a scenario file. `docs/scenario-format.md` explains every key."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints

from gm_assist.text import is_plain

FORMAT = 1
MOST_PLAYERS = 12


def _plain(text: str) -> str:
    if not is_plain(text):
        raise ValueError("text cannot hold control characters")
    return text


def _as_source(value: object) -> object:
    return repr(value) if isinstance(value, int) else value


def _as_list(value: object) -> object:
    return [value] if isinstance(value, str) else value


def _as_conditions(value: object) -> object:
    return {"did not meet their goal": value} if isinstance(value, str) else value


Text = Annotated[str, StringConstraints(max_length=2000), AfterValidator(_plain)]
Source = Annotated[Text, BeforeValidator(_as_source)]
Id = Annotated[str, StringConstraints(pattern=r"^[a-z0-9][a-z0-9-]*$", max_length=40)]
Name = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]*$", max_length=40)]
Member = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9-]*$", max_length=40)]
Key = Annotated[str, StringConstraints(pattern=r"^[a-z]$")]
Ids = Annotated[list[Id], BeforeValidator(_as_list)]
Conditions = Annotated[dict[Text, Source], BeforeValidator(_as_conditions)]


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, defer_build=True)


class Seats(Part):
    min: int = Field(ge=2, le=MOST_PLAYERS)
    max: int = Field(ge=2, le=MOST_PLAYERS)


class OptionSpec(Part):
    """A ruling that the table can change: one of `choices` (the first is the default), or a number."""

    question: Text
    choices: dict[Id, Text] = {}
    number: int | None = None
    min: int = 1
    max: int = 999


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


class FieldsSpec(Part):
    game: dict[Name, FieldSpec] = {}
    player: dict[Name, FieldSpec] = {}


class StepSpec(Part):
    when: Source | None = Field(None, alias="if")
    each: Text | None = Field(None, alias="for")
    in_turn: Text | None = None
    do: list["StepSpec"] = []
    set: dict[Text, Source] = {}
    add: dict[Text, Source] = {}
    out: Source | None = None
    reveal: Text | None = None
    vp: Source | None = None
    to: Source | None = None
    giver: Source | None = Field(None, alias="from")
    why: Text | None = None
    say: Text | None = None
    tell: Source | None = None
    lasts: Literal["turn", "game"] | None = None
    end: Literal["closing", "over"] | None = None
    discloses: bool = False


class ArgumentSpec(Part):
    type: Text
    ask: Text | None = None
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


class DealSpec(Part):
    field: Name
    to: Source = "players"
    pile: dict[Member, Source]
    curtain: Source = "True"
    clears: list[Name] = []
    ask: Text = "Which card did you draw?"


class MoveSpec(Part):
    """What an action and a card's face have in common."""

    usage: Text = ""
    phases: Ids = Field(alias="in")
    args: dict[Name, Annotated[ArgumentSpec, BeforeValidator(_as_argument)]] = {}
    musts: dict[Text, Source] = {}
    needs: dict[Text, Source] = {}
    do: list[StepSpec] = []


class ActionSpec(MoveSpec):
    label: Text
    help: Text = ""
    key: Key | None = None
    menu: Literal["now", "more", "ledger"] = "now"
    private: Source = "False"
    slips: Source | None = None
    warning: Text | None = None
    overrule: Text | None = None
    owed: Source | None = None
    due: Ids | None = None
    default: Literal["random"] | dict[Name, Source] | None = None
    default_text: Text | None = None
    deal: DealSpec | None = None
    draw: Source | None = None


class FaceSpec(MoveSpec):
    ranks: Annotated[list[Member], BeforeValidator(_as_list)]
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


class ClockSpec(Part):
    label: Text
    seconds: Source
    phases: Ids = Field(alias="in")
    resets: Literal["turn"] | None = None


class ScoreSpec(Part):
    when: Source | None = Field(None, alias="if")
    each: Text | None = Field(None, alias="for")
    times: Source = "1"
    vp: Source | None = None
    why: Text | None = None
    first: list["ScoreSpec"] = []


class OrderSpec(Part):
    by: Literal["flip", "roll", "draw", "pick"]
    who: Source = "living"


class NoteSpec(Part):
    """Words for a screen. They are shown only to a viewer who may see all that they read."""

    when: Source | None = Field(None, alias="if")
    phases: Ids | None = Field(None, alias="in")
    title: Text = ""
    text: Text
    hidden: Text | None = None
    discloses: bool = False


def _as_note(value: object) -> object:
    return {"text": value} if isinstance(value, str) else value


Notes = Annotated[list[Annotated[NoteSpec, BeforeValidator(_as_note)]], BeforeValidator(_as_list)]


class PhaseSpec(Part):
    id: Id
    name: Text | None = None
    now: Notes = []
    when: Source | None = Field(None, alias="if")
    repeat: Source | None = None
    order: OrderSpec | None = None
    activations: bool | Literal["once"] = False
    asks: list[Name] = []
    needs: dict[Text, Source] = {}
    warning: Text | None = None
    enter: list[StepSpec] = []
    leave: list[StepSpec] = []
    score: list[ScoreSpec] = []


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
    text: Annotated[list[Text], BeforeValidator(_as_list)] = []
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
    phases: PhasesSpec
    actions: dict[Id, ActionSpec] = {}
    cards: CardsSpec | None = None
    clock: ClockSpec | None = None
    rules: list[StepSpec] = []
    goals: list[GoalSpec] = []
    screen: ScreenSpec = Field(default_factory=ScreenSpec)
    just_deal: JustDealSpec | None = None
    reference: list[SectionSpec] = []
