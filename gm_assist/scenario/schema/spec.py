"""How the parts of a scenario file are declared.

A part is a `Spec` subclass: each annotated attribute is a key, and the docstring under it is what the manual
and the JSON Schema say of that key. These classes do no checking, so that start-up can do without pydantic.
`loading/validation.py` checks a file against them.
"""

import copy
import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Self, dataclass_transform

REQUIRED = object()
"""The default of a key that a file must give."""


@dataclass(frozen=True)
class DeclaredKey:
    """One key of a part, as its class declares it."""

    name: str = ""
    """Its attribute in Python."""
    spelled: str = ""
    """Its name in a file, which may be a word that Python reserves, such as `if`."""
    annotation: Any = None
    default: Any = REQUIRED
    limits: Mapping[str, Any] = field(default_factory=dict)


def entry(*, default: Any = REQUIRED, spelled: str = "", **limits: Any) -> Any:
    """Declares a key that has another name in files, or limits as pydantic's `Field` takes them."""
    return DeclaredKey(spelled=spelled, default=default, limits=limits)


class Limits:
    """For `Annotated`: limits on a value, as pydantic's `Field` takes them."""

    def __init__(self, **limits: Any) -> None:
        self.limits = limits


@dataclass(frozen=True)
class Check:
    """For `Annotated`: a function that returns its text, or raises `ValueError` with what is wrong."""

    check: Callable[[str], str]


@dataclass(frozen=True)
class Shorthand:
    """For `Annotated`: a shorter way to write a value, such as one word for a list of one."""

    expand: Callable[[object], object]
    accepts: Any = None
    """Every form that a file may use, for the JSON Schema."""


@dataclass_transform(kw_only_default=True, field_specifiers=(entry,))
class Spec:
    """One kind of object in a scenario file. A spec is never changed; `replaced` makes another.

    `heading` is its title in the manual. A mechanic adds keys to somebody else's part with `extends`, and
    reads them back with `of`.
    """

    declared: ClassVar[tuple[DeclaredKey, ...]] = ()
    heading: ClassVar[str] = ""
    extends: ClassVar["type[Spec] | None"] = None

    def __init_subclass__(cls, heading: str = "", extends: "type[Spec] | None" = None) -> None:
        cls.heading, cls.extends = heading, extends
        keys = []
        for name, annotation in inspect.get_annotations(cls).items():
            given = vars(cls).get(name, REQUIRED)
            key = given if isinstance(given, DeclaredKey) else DeclaredKey(default=given)
            keys.append(DeclaredKey(name, key.spelled or name, annotation, key.default, key.limits))
            setattr(cls, name, key.default)
        cls.declared = tuple(keys)

    def __init__(self, **values: Any) -> None:
        vars(self).update(values)
        self.extensions: dict[type[Spec], Any] = {}

    @classmethod
    def of(cls, host: "Spec") -> Self:
        """These keys, as they are given in the part that they extend."""
        keys: Self = host.extensions.get(cls) or cls()
        return keys

    def replaced(self, **values: Any) -> Self:
        other = copy.copy(self)
        vars(other).update(values)
        return other
