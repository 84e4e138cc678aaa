"""How an action is typed: from words to its arguments, and back."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from gm_assist.engine.arguments.param import Param
from gm_assist.engine.arguments.usage import Slot, assign_words, join_words, read_usage
from gm_assist.engine.arguments.words import Word
from gm_assist.errors import Invalid, Refusal
from gm_assist.scenario.expressions.types import Type
from gm_assist.scenario.field_store import Args, FieldStore
from gm_assist.text import quoted

_PROBE, _FILLER = Word("\0"), Word("\1")


@dataclass(frozen=True, slots=True)
class Syntax:
    """An action's arguments, and where each stands in a command."""

    params: tuple[Param, ...] = ()
    slots: tuple[Slot, ...] = ()
    usage: str = ""
    """The arguments as help shows them, such as `VICTIM [by KILLER]`."""
    form: str = ""
    """The whole command as help shows it, where that is not its name and its usage."""
    aliases: tuple[str, ...] = ()
    types: Mapping[str, Type] = field(default_factory=dict)
    """Of the arguments that expressions can name."""

    @classmethod
    def from_usage(cls, usage: str, *params: Param, shown_as: str = "") -> "Syntax":
        """The usage line names each argument in capitals."""
        return cls(params, read_usage(usage), shown_as or usage)

    def with_param(self, param: Param, slot: Slot, usage: str) -> "Syntax":
        return replace(self, params=(*self.params, param), slots=(*self.slots, slot), usage=usage)

    def parse(self, name: str, words: Sequence[Word], things: FieldStore, args: Args) -> Args:
        """Adds what the words say to the arguments that are already known."""
        shares, left_over = assign_words(self.slots, words)
        form = (self.form or f"{name} {self.usage}").strip()
        if left_over:
            raise Invalid(f"{quoted(left_over[0].whole)} is not expected there. The form is: {form}")
        args = dict(args)
        for param in self.params:
            if param.name in shares:
                args[param.name] = param.parse(shares[param.name], things, args)
            elif param.optional or (not param.chance and self._may_omit(param)):
                args[param.name] = param.absent(things, args)
            elif not (param.chance or param.name in args):
                raise Invalid(f"Something is missing. The form is: {form}")
        return args

    def _may_omit(self, param: Param) -> bool:
        return any(slot.optional for slot in self.slots if slot.name == param.name)

    def reader_of(self, words: Sequence[Word], things: FieldStore, args: Args) -> Param | None:
        """The argument that takes the word after these, in a line that goes on for long enough."""
        shares, _ = assign_words(self.slots, [*words, _PROBE, *[_FILLER] * len(self.slots)])
        args = dict(args)
        for param in self.params:
            own = shares.get(param.name, [])
            if _PROBE in own:
                return param.reader_of(own[: own.index(_PROBE)], things, args)
            if own:
                with suppress(Refusal, KeyError):  # a fault is told when the whole line is parsed
                    args[param.name] = param.parse(own, things, args)
        return None

    def takes_rest_as_text(self, param: Param) -> bool:
        """Whether it is free text with nothing that could come after it."""
        return (
            param.is_text
            and param.many
            and not any(slot.key for slot in self.slots)
            and (param not in self.params or param is self.params[-1])
        )

    def spell(self, args: Args, things: FieldStore) -> list[str]:
        return join_words(
            self.slots, {p.name: p.spell(args[p.name], things, args) for p in self.params if p.name in args}
        )
