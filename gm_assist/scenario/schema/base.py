"""The base class of the scenario file's pydantic models, and the kinds of text that their keys hold.

Each model is one kind of object in a file, and each of its fields is a key. The docstring under a field is
what the manual and the JSON Schema say of that key, so it is written for an author who does not program.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, NamedTuple, Self, get_args, get_origin, get_type_hints
from unicodedata import category

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    GetCoreSchemaHandler,
    GetJsonSchemaHandler,
    StringConstraints,
    TypeAdapter,
)
from pydantic_core import CoreSchema, core_schema

from gm_assist.scenario.limits import LONGEST_SOURCE
from gm_assist.text import fold, is_plain, quoted

FORMAT = 1
"""The newest version of the scenario file format that this release can read."""


class ScenarioFileModel(BaseModel):
    """The base class of the model for each kind of object in a scenario file.

    A model's `title` is its heading in the manual. Code that needs an instance without reading a file calls
    `model_construct`, which takes the Python names of the keys.
    """

    # Only the outermost model is ever validated, so building a validator for each would slow the start.
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, defer_build=True)


class BaseMechanicSchemaMixin(ScenarioFileModel):
    """The base class for the keys that a mechanic adds to one of the scenario file's core models.

    `mechanics/installed.py` mixes these keys into the models that files are validated with.
    """

    @classmethod
    def of(cls, host: ScenarioFileModel) -> Self:
        """Return this mechanic's keys from a model, or their defaults if the model does not have them."""
        return host if isinstance(host, cls) else cls.model_construct()


class ScenarioSchemaKey(NamedTuple):
    """One key of a scenario file's model: the name of its Python attribute, and its declared type."""

    attribute: str
    annotation: Any


@cache
def keys_of(model: type[ScenarioFileModel]) -> dict[str, ScenarioSchemaKey]:
    """Return a model's keys by their names in a file, such as `if` for the attribute `when`."""
    hints = get_type_hints(model, include_extras=True)
    return {
        field.alias or name: ScenarioSchemaKey(name, hints[name])
        for name, field in model.model_fields.items()
    }


def models_in(annotation: Any) -> Iterator[type[ScenarioFileModel]]:
    """Yield every scenario file model that appears in a type annotation, however deeply it is nested."""
    if isinstance(annotation, type) and issubclass(annotation, ScenarioFileModel):
        yield annotation
    for inner in get_args(annotation):
        yield from models_in(inner)


def levels_of_names(annotation: Any) -> int:
    """Return how many nested `dict` levels a key's type has. The author chooses the keys of those objects."""
    inner = max(map(levels_of_names, get_args(annotation)), default=0)
    return inner + (get_origin(annotation) is dict)


def models_under(outermost: type[ScenarioFileModel]) -> list[type[ScenarioFileModel]]:
    """List a model and every model nested within it, each after the first model that holds it."""
    found: list[type[ScenarioFileModel]] = []

    def visit(model: type[ScenarioFileModel]) -> None:
        found.append(model)
        for key in keys_of(model).values():
            for inner in models_in(key.annotation):
                if inner not in found:
                    visit(inner)

    visit(outermost)
    return found


@dataclass(frozen=True)
class AcceptsShorthandAnnotation:
    """A type annotation that lets a key be written in other forms, which `expand` turns into its type.

    It does what pydantic's `BeforeValidator` does, but looks at `forms` only when the JSON Schema is made.
    Nearly every key has a shorthand, so that takes a fifth off the time to build the validator.
    """

    expand: Callable[[object], object]
    forms: Any
    """The type of every form that a file may use, for the JSON Schema."""

    def __get_pydantic_core_schema__(self, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        return core_schema.no_info_before_validator_function(self.expand, handler(source))

    def __get_pydantic_json_schema__(self, _: CoreSchema, handler: GetJsonSchemaHandler) -> dict[str, Any]:
        return handler(TypeAdapter(self.forms).core_schema)


def _without_control_characters(text: str) -> str:
    if not is_plain(text):
        raise ValueError("the text holds a line break, a tab or another control character; take it out")
    return text


def _spelling_rule(pattern: str, noun: str, rule: str, *, lower: bool) -> Callable[[str], str]:
    """Make a validator that refuses a word unless it matches `pattern`. `noun` and `rule` word the error."""
    fits = re.compile(pattern).fullmatch

    def check(text: str) -> str:
        # Many scripts write their vowels as marks, which patterns do not count as letters.
        bare = text if text.isascii() else "".join(c for c in text if not category(c).startswith("M"))
        if len(text) > 40 or not fits(bare) or (lower and text != fold(text)):
            raise ValueError(f"{quoted(text)} cannot be {noun}; use up to 40 {rule}")
        return text

    return check


def joined_lines(value: object) -> object:
    """Join a long text that a file gives as a list of lines. Any other value is left as it is."""
    if isinstance(value, list) and value and all(isinstance(line, str) for line in value):
        return " ".join(value)
    return value


def _as_expression(value: object) -> object:
    return repr(value) if isinstance(value, int) else joined_lines(value)


def as_list(value: object) -> object:
    """Wrap a single text or object in a list, for a key that takes either one value or several."""
    return [value] if isinstance(value, str | dict) else value


def keyed_by_refusal(value: object) -> Any:
    """Turn a list of `{"require": …, "else": …}` into an object with each condition under its refusal."""
    if not isinstance(value, list):
        return value
    conditions = {}
    for number, entry in enumerate(value, 1):
        if not (isinstance(entry, dict) and entry.keys() == {"require", "else"}):
            raise ValueError(f'entry {number} will not do; write {{"require": CONDITION, "else": WORDS}}')
        if not isinstance(refusal := joined_lines(entry["else"]), str):
            raise ValueError(f'the "else" of entry {number} is not text; write it in double quotes')
        if refusal in conditions:
            raise ValueError(
                f'two entries have the "else" {quoted(refusal)}; join their conditions with "and"'
            )
        conditions[refusal] = entry["require"]
    return conditions


GOAL_NOT_MET = "did not meet their goal"
"""Why a player lost, if their goal gives no reason of its own."""


def _as_goal_conditions(value: object) -> object:
    lone = joined_lines(value)
    return {GOAL_NOT_MET: lone} if isinstance(lone, str) else keyed_by_refusal(value)


_ONE_LINE = Annotated[
    str, StringConstraints(max_length=LONGEST_SOURCE), AfterValidator(_without_control_characters)
]
_LINES = AcceptsShorthandAnnotation(joined_lines, str | list[str])

Text = Annotated[_ONE_LINE, _LINES]
"""The type of a key that holds words for people to read, which have no effect on play."""
RuleText = Annotated[_ONE_LINE, "a rule"]
"""The type of a key whose text affects play but is not an expression, such as a type's name or a loop."""
Source = Annotated[_ONE_LINE, AcceptsShorthandAnnotation(_as_expression, str | int | bool | list[str])]
"""The type of a key that holds an expression, such as `me.coins > 2`."""

check_id = _spelling_rule(r"[^\W_][\w-]*", "an id", "small letters, digits and hyphens", lower=True)
_check_name = _spelling_rule(
    r"[a-z][a-z0-9_]*", "a name in expressions", "of a to z, digits and _, from a letter", lower=True
)
_check_member = _spelling_rule(
    r"[^\W_][\w-]*", "typed as one word", "letters, digits and hyphens", lower=False
)
Id = Annotated[str, AfterValidator(check_id)]
Name = Annotated[str, AfterValidator(_check_name)]
Member = Annotated[str, AfterValidator(_check_member)]
Hotkey = Annotated[str, StringConstraints(pattern=r"^[a-z]$")]

_ONE_OR_MORE = AcceptsShorthandAnnotation(as_list, str | list[str])
Ids = Annotated[list[Id], _ONE_OR_MORE]
Names = Annotated[list[Name], _ONE_OR_MORE]
Members = Annotated[list[Member], _ONE_OR_MORE]
Texts = Annotated[list[Text], AcceptsShorthandAnnotation(as_list, str | list[str | list[str]])]

_EITHER_FORM = dict[str, str | int | bool | list[str]] | list[dict[str, str | int | bool | list[str]]]
Conditions = Annotated[dict[Text, Source], AcceptsShorthandAnnotation(keyed_by_refusal, _EITHER_FORM)]
"""The type of a key that holds conditions which must all be true, each under its refusal message."""
GoalConditions = Annotated[
    dict[Text, Source],
    AcceptsShorthandAnnotation(_as_goal_conditions, str | list[str] | _EITHER_FORM),
]
"""The type of a goal's conditions: several under their messages for a loser, or a single bare condition."""
