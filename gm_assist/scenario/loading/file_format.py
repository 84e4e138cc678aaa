"""The whole format of a scenario file: the core's parts, with the keys that mechanics add to them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from types import NoneType, UnionType
from typing import Annotated, Any, TypeAlias, Union, get_args, get_origin

from gm_assist.scenario.schema.scenario import Scenario
from gm_assist.scenario.schema.spec import DeclaredKey, Shorthand, Spec

Builder: TypeAlias = Callable[[Any], Any]
"""Turns a JSON value into what a spec holds."""


class FileFormat:
    """Knows every key, and turns a document into specs."""

    def __init__(self, extensions: Iterable[type[Spec]]) -> None:
        self._extensions = tuple(extensions)
        self._builders: dict[type[Spec], dict[str, tuple[type[Spec], str, Builder]]] = {}

    def pieces_of(self, part: type[Spec]) -> list[type[Spec]]:
        """The part's own class, and then those that extend it."""
        return [part, *(extension for extension in self._extensions if extension.extends is part)]

    def keys_of(self, part: type[Spec]) -> dict[str, DeclaredKey]:
        """By their names in a file."""
        return {key.spelled: key for piece in self.pieces_of(part) for key in piece.declared}

    def parts(self) -> list[type[Spec]]:
        """Every kind of object in a file, each after the first one that holds it."""
        found: list[type[Spec]] = []

        def visit(part: type[Spec]) -> None:
            found.append(part)
            for key in self.keys_of(part).values():
                for inner in parts_in(key.annotation):
                    if inner not in found:
                        visit(inner)

        visit(Scenario)
        return found

    def build(self, document: Any) -> Scenario:
        """The document must be valid: nothing is checked here."""
        scenario: Scenario = self._part(Scenario, document)
        return scenario

    def _part(self, part: type[Spec], entries: dict[str, Any]) -> Any:
        if part not in self._builders:
            self._builders[part] = {
                key.spelled: (piece, key.name, self._builder(key.annotation, piece))
                for piece in self.pieces_of(part)
                for key in piece.declared
            }
        values: dict[type[Spec], dict[str, Any]] = {part: {}}
        for spelled, value in entries.items():
            piece, name, build = self._builders[part][spelled]
            values.setdefault(piece, {})[name] = None if value is None else build(value)
        spec = part(**values.pop(part))
        spec.extensions = {piece: piece(**own) for piece, own in values.items()}
        return spec

    def _builder(self, annotation: Any, holder: type[Spec]) -> Builder:
        """`holder` is the class that declares the key. A part that holds itself gives its name in quotes."""
        origin, arguments = get_origin(annotation), get_args(annotation)
        if origin is Annotated:
            build = self._builder(arguments[0], holder)
            for mark in arguments[1:]:
                if isinstance(mark, Shorthand):
                    return lambda value: build(mark.expand(value))
            return build
        if origin in (Union, UnionType):
            choices = [self._builder(one, holder) for one in arguments if one is not NoneType]
            return choices[0] if len(choices) == 1 else self._either(arguments, holder)
        if origin is list:
            item = self._builder(arguments[0], holder)
            return lambda values: [item(value) for value in values]
        if origin is dict:
            item = self._builder(arguments[1], holder)
            return lambda entries: {name: item(value) for name, value in entries.items()}
        if part := holder if annotation == holder.__name__ else next(parts_in(annotation), None):
            return partial(self._part, part)
        return float if annotation is float else lambda value: value

    def _either(self, choices: Sequence[Any], holder: type[Spec]) -> Builder:
        """Of several types, only an object can need building."""
        objects = [self._builder(one, holder) for one in choices if get_origin(one) is dict]
        return lambda value: objects[0](value) if objects and isinstance(value, dict) else value


def parts_in(annotation: Any) -> Iterator[type[Spec]]:
    """The kinds of object that a key of this type can hold."""
    if isinstance(annotation, type) and issubclass(annotation, Spec):
        yield annotation
    for inner in get_args(annotation):
        yield from parts_in(inner)
