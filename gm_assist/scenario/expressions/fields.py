"""What a field is, and the fields that every game has."""

import sys
from dataclasses import dataclass

from gm_assist.scenario.expressions.compiler import Expression
from gm_assist.scenario.expressions.types import NUMBER, PLAYER, TEXT, YESNO, Type, list_of
from gm_assist.scenario.field_store import FieldStore, FieldValue, ThingId
from gm_assist.scenario.limits import LARGEST
from gm_assist.scenario.schema.fields import FieldSpec
from gm_assist.scenario.schema.scenario import OptionSpec, Scenario

OVER = "over"
ROUND_NUMBER = "round"


@dataclass(slots=True)
class Field:
    """One field of the game, a player or a kind of piece."""

    name: str
    type: Type
    seen: str | Expression = "all"
    """`all`, `owner`, `referee`, or a condition on `viewer`."""
    spec: FieldSpec | None = None
    """None for the engine's own fields."""
    locked: bool = False
    """It is a mechanic's: like the engine's own, a scenario can read it and not write it."""
    derived: Expression | None = None
    start: Expression | None = None
    least: int = -LARGEST
    most: int = LARGEST
    depth: int = 0
    """How many derived fields deep it goes."""

    def __post_init__(self) -> None:
        self.name = sys.intern(self.name)  # so that compiled rules find it in a thing without comparing text

    @property
    def label(self) -> str:
        return (self.spec and self.spec.label) or self.name.replace("_", " ")

    def starting(self, things: FieldStore, thing: ThingId) -> FieldValue:
        if self.start:
            return self.start.run(things, {"me": thing})
        if self.type.optional:
            return None
        return (
            ()
            if self.type.item
            else {"number": max(0, self.least), "yesno": False, "text": ""}[self.type.name]
        )


def engine_fields(scenario: Scenario) -> dict[str, dict[str, Field]]:
    lists = scenario.phases
    phases = tuple(phase.id for phase in (*lists.setup, *lists.turn, *lists.closing))
    types = {
        "game": {
            **dict.fromkeys(("players", "living", "order", "winners"), list_of(PLAYER)),
            "active": PLAYER.maybe(),
            "turn": NUMBER,
            "ordered": YESNO,
            "phase": Type("phase", members=(*phases, OVER)),
        },
        "player": {"name": TEXT, "seat": NUMBER, "vp": NUMBER, "out": YESNO, "won": YESNO},
        "options": {
            "referee": YESNO,
            "cards": Type("choice of cards", members=("app", "real")),
            **{name: option_type(name, spec) for name, spec in scenario.options.items()},
        },
    }
    if scenario.players.max == 2:
        types["player"]["opp"] = PLAYER
    fields = {owner: {name: Field(name, kind) for name, kind in own.items()} for owner, own in types.items()}
    if lists.rounds:
        fields["game"][ROUND_NUMBER] = Field(
            ROUND_NUMBER, NUMBER, spec=FieldSpec.model_construct(), locked=True
        )
    return fields


def bounds(kind: str, least: int | None, most: int | None) -> tuple[int, int]:
    floor = 0 if "count" in kind.removesuffix("?").split() else -LARGEST
    return (floor if least is None else max(least, -LARGEST), LARGEST if most is None else min(most, LARGEST))


def option_type(name: str, spec: OptionSpec) -> Type:
    if not spec.choices:
        return NUMBER
    return (
        YESNO
        if set(spec.choices) == {"yes", "no"}
        else Type(f"choice of {name}", members=tuple(spec.choices))
    )
