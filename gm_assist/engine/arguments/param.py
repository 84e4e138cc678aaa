"""What every argument of an action can do: be parsed, spelled, checked, asked for and drawn."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from gm_assist.engine.arguments.questions import Interview
from gm_assist.engine.arguments.words import Word
from gm_assist.engine.model.dice import Dice
from gm_assist.engine.model.wording import Wording
from gm_assist.errors import Illegal
from gm_assist.scenario.field_store import Args, Evaluator, FieldStore, FieldValue, Predicate, ThingId

ACTOR = "me"
"""The argument that says whose move it is."""

Places: TypeAlias = set[tuple[ThingId, str]]


class ParamContext(NamedTuple):
    """Where a command stands when its next argument is wanted."""

    things: FieldStore
    args: Args
    allows: Callable[[FieldValue], bool]
    refusal: Callable[[FieldValue], Illegal | None]
    forced: bool
    wording: Wording


class Param(ABC):
    """One argument of an action."""

    name: str
    prompt = ""
    many = False
    """It takes any number of words."""
    optional = False
    chance = False
    """Left out, it is drawn by the app."""
    secret = False
    none_open = "There is nothing left to choose."
    names_players = False
    """Its words can be players, so `#2` is a seat and not a comment."""
    is_text = False
    """It is free text, in which quotes and `#` are just characters."""

    def reader_of(self, words: Sequence[Word], things: FieldStore, args: Args) -> "Param | None":
        """The argument that takes the word after these words of its own."""
        return self

    def hidden(self, things: FieldStore) -> bool:
        """Whether, in this game, it may be entered only behind the curtain."""
        return self.secret

    def by_the_app(self, things: FieldStore) -> bool:
        """Whether, in this game, it is chance that the app usually supplies."""
        return False

    def absent(self, things: FieldStore, args: Args) -> FieldValue:
        """Its value when it is optional and left out."""
        return None

    @abstractmethod
    def parse(self, words: Sequence[Word], things: FieldStore, args: Args) -> FieldValue: ...

    @abstractmethod
    def spell(self, value: FieldValue, things: FieldStore, args: Args) -> list[str]: ...

    def in_words(self, value: FieldValue, things: FieldStore, args: Args) -> str:
        """For a form to read back."""
        return " ".join(self.spell(value, things, args))

    @abstractmethod
    def fault(self, value: FieldValue, things: FieldStore, args: Args) -> str | None:
        """Why the value is impossible. `force` does not overrule this."""

    @abstractmethod
    def interview(self, at: ParamContext) -> Interview: ...

    @abstractmethod
    def hints(self, things: FieldStore, key: str | None) -> list[str]:
        """Words for completion: those that can follow `key=`, or else start a word."""

    def options(self, things: FieldStore, args: Args) -> Sequence[FieldValue]:
        """The values worth listing, if they can be listed."""
        return ()

    def samples(self, things: FieldStore, args: Args) -> Sequence[FieldValue]:
        """What a bot chooses from: the options, or else something made up."""
        return self.options(things, args)

    def wider(self, things: FieldStore, args: Args) -> Iterator[list[FieldValue]]:
        """Further lists of values, to try in turn while none of the options will do."""
        return iter(())

    @property
    def can_widen(self) -> bool:
        """Whether `wider` ever gives anything."""
        return self.many and type(self).wider is not Param.wider

    def faultless(self) -> Predicate:
        """Whether `fault` finds nothing in the value that the arguments hold for this one."""
        return lambda things, args: not self.fault(args[self.name], things, args)

    def sampler(self) -> tuple[Evaluator, Predicate | None]:
        """For a bot's search: what lists the samples, and a test that each must then pass."""
        return self.samples, self.faultless()

    def only_sample(self) -> Evaluator | None:
        """What gives the one sample, if there is always just one."""
        return None

    def setting(self, things: FieldStore, args: Args) -> str:
        """What a secret draw is made from and for.

        It salts the dice. Otherwise an undone deal, repeated for other players, would give them the very
        cards that someone has already seen.
        """
        return ""

    def draw(self, at: ParamContext, dice: Dice) -> FieldValue:
        if allowed := [value for value in self.options(at.things, at.args) if at.allows(value)]:
            return dice.pick(allowed)
        raise Illegal(f"There is no {self.name} to choose from.")

    def redraw(self, old: FieldValue, unknown: Places, at: ParamContext, dice: Dice) -> FieldValue:
        """Another value, for a viewer who has never seen what the old one wrote to the `unknown` places."""
        return self.draw(at, dice)
