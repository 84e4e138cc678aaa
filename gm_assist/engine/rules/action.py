"""What an action is: its rule, and how it is typed, listed, owed, kept secret, costed and reported."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from gm_assist.engine.arguments.param import ACTOR, Param
from gm_assist.engine.arguments.syntax import Syntax
from gm_assist.engine.arguments.words import Word
from gm_assist.engine.model.transaction import Effect
from gm_assist.engine.model.wording import plain_phrase
from gm_assist.scenario.field_store import Args, Evaluator, FieldStore, Predicate, always, never


class Command(NamedTuple):
    """It has not been checked yet."""

    action: str
    args: Args
    """Chance that is left out is drawn by the app."""
    forced: bool = False


NEXT = Command("next", {"phase": None})


class Requirement(NamedTuple):
    """A condition for taking an action, with the words of its refusal."""

    holds: Predicate
    message: Evaluator
    """Gives the phrase for when it does not hold."""
    names: frozenset[str] = frozenset()
    """The arguments that it cannot be judged without."""
    under_force: Predicate | None = None
    """The part of it that `force` does not overrule."""


def requirement(message: str, holds: Predicate, *names: str, forceable: bool = True) -> Requirement:
    """One whose refusal is always the same."""
    return Requirement(
        holds, lambda things, args: plain_phrase(message), frozenset(names), None if forceable else holds
    )


def must(message: str, holds: Predicate, *names: str) -> Requirement:
    """One that `force` does not overrule."""
    return requirement(message, holds, *names, forceable=False)


def unless(
    fault: Callable[[FieldStore, Args], str | None], *names: str, forceable: bool = False
) -> Requirement:
    """One that is made from a function that says what is wrong, if anything is."""
    rule = requirement("", lambda things, args: fault(things, args) is None, *names, forceable=forceable)
    return rule._replace(message=lambda things, args: plain_phrase(fault(things, args) or ""))


class Presentation(NamedTuple):
    """How menus and screens show an action."""

    help: str = ""
    terms: str = ""
    """Its cost and conditions, which the table judges."""
    key: str | None = None
    menu: Literal["now", "more", "ledger"] = "now"
    """Where it is listed. Those of the ledger are corrections."""
    offered: Predicate = always
    """Whether its menu lists it."""
    interrupt: bool = False
    """It can be taken in the middle of anything else."""
    warning: str | None = None
    """What it will show, for a screen to say before it is taken."""
    warning_applies: Predicate = always
    overrule: str | None = None
    """What it means, in the game's own words, to take it against its requirements."""
    mover: Evaluator | None = None
    """Gives the player in whose go it is usually taken."""

    def warning_now(self, things: FieldStore) -> str | None:
        return self.warning if self.warning_applies(things, {}) else None


class OpenChoice(NamedTuple):
    """When the game waits for an action, and what `next` does if nobody takes it."""

    owed: Predicate | None = None
    """Whether it is waited for: from `me`, if it is a player's action. With None it never is."""
    due: frozenset[str] = frozenset()
    """The phases that cannot be left while it is owed."""
    default: dict[str, Evaluator] | None = None
    """How `next` settles it: these arguments, and the rest at random. With None, `next` is refused."""
    default_text: str = ""
    slips: Predicate | None = None
    """Its secret choices can be made on paper; and, when this holds, usually are."""


class Secrecy(NamedTuple):
    """What an action has to do with secrets."""

    private: Predicate = never
    """Whether it is its player's secret move, to be made behind the curtain."""
    discloses: bool = False
    """The file allows its menu or its refusals to test a secret."""
    checks_secrets: bool = False
    """Whether it can be taken, or with what, depends on a secret."""
    deals: bool = False
    """It gives out each player's secret for the game."""


class Cost(NamedTuple):
    """The most work that an action can take, in steps."""

    total: int = 0
    check: int = 0
    """Of checking one choice of arguments."""


class Reporting(NamedTuple):
    """What simulations say of an action."""

    in_findings: bool = True
    kinds: tuple[str, ...] = ()
    """The things that it can be, where they are counted apart, as a card's faces are."""
    kind_of: Callable[[FieldStore, Args], str] | None = None


@dataclass(slots=True, eq=False)
class Action:
    """Something that can be done in a game. `check.py` says whether, and `effect` does it."""

    name: str
    label: str
    effect: Effect
    phases: frozenset[str]
    when: str
    """Its phases in words, to follow "only"."""
    syntax: Syntax
    needs: tuple[Requirement, ...] = ()
    only_if: tuple[Requirement, ...] = ()
    """Conditions for the action to exist in this game, such as its Strategy being in play."""
    presentation: Presentation = field(default_factory=Presentation)
    choice: OpenChoice = field(default_factory=OpenChoice)
    secrecy: Secrecy = field(default_factory=Secrecy)
    cost: Cost = field(default_factory=Cost)
    reporting: Reporting = field(default_factory=Reporting)

    params: tuple[Param, ...] = field(init=False)
    has_actor: bool = field(init=False)
    """Its first argument is `me`, the player whose move it is."""
    is_correction: bool = field(init=False)
    checks_arguments: bool = field(init=False)
    """Some of its `needs` name an argument."""
    compiled_checks: dict[bool, Evaluator] = field(init=False, default_factory=dict)
    """Kept by `check.py`, for when it is forced and when it is not."""
    compiled_whole_check: Evaluator | None = field(init=False, default=None)
    compiled_owing: Callable[[FieldStore], Iterator[Args]] | None = field(init=False, default=None)

    def __post_init__(self) -> None:
        self.params = self.syntax.params
        self.has_actor = bool(self.params) and self.params[0].name == ACTOR
        self.is_correction = self.presentation.menu == "ledger"
        self.checks_arguments = any(rule.names for rule in self.needs)

    @property
    def has_secret(self) -> bool:
        return any(param.secret for param in self.params)

    def in_play(self, things: FieldStore) -> bool:
        return all(rule.holds(things, {}) for rule in self.only_if)

    def parse(self, words: Sequence[Word], things: FieldStore, args: Args) -> Args:
        return self.syntax.parse(self.name, words, things, args)

    def carries_secret(self, things: FieldStore) -> bool:
        """Whether typing its arguments in the open could give something away."""
        return any(param.hidden(things) for param in self.params)
