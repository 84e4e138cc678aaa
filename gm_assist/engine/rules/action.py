"""What an action is, and the one check that commands, menus, completion and defaults all go through."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from gm_assist.engine.arguments.param import Param, ParamContext
from gm_assist.engine.arguments.questions import BY_THE_APP, Interview
from gm_assist.engine.arguments.usage import Slot, assign_words, join_words
from gm_assist.engine.arguments.words import Word
from gm_assist.engine.model.transaction import Transaction
from gm_assist.engine.model.wording import Wording, plain_phrase
from gm_assist.errors import Illegal, Invalid, Refusal, RuleFault
from gm_assist.scenario.expressions.fields import OVER
from gm_assist.scenario.expressions.types import Type
from gm_assist.scenario.field_store import GAME, Args, Evaluator, FieldStore, FieldValue, Phrase
from gm_assist.scenario.limits import COSTLIEST_COMMAND
from gm_assist.text import quoted

ACTOR = "me"
"""The argument that says whose move it is."""
_MOST_TRIES = 3000
_PROBE, _FILLER = Word("\0"), Word("\1")


class Command(NamedTuple):
    action: str
    args: Args
    """Chance that is left out is drawn by the app."""
    forced: bool = False


NEXT = Command("next", {"phase": None})


class Requirement(NamedTuple):
    holds: Evaluator
    message: Evaluator
    """Gives the phrase for when it does not hold."""
    names: frozenset[str] = frozenset()
    """The arguments that it cannot be judged without."""
    under_force: Evaluator | None = None
    """The part of it that `force` does not overrule."""


def requirement(message: str, holds: Evaluator, *names: str, forceable: bool = True) -> Requirement:
    return Requirement(
        holds, lambda things, args: plain_phrase(message), frozenset(names), None if forceable else holds
    )


def never(things: FieldStore, args: Args) -> bool:
    return False


def always(things: FieldStore, args: Args) -> bool:
    return True


@dataclass(slots=True, eq=False)
class Action:
    name: str
    label: str
    effect: Callable[[Transaction, Args], None]
    phases: frozenset[str]
    when: str
    """Its phases in words, to follow "only"."""
    help: str = ""
    usage: str = ""
    slots: tuple[Slot, ...] = ()
    params: tuple[Param, ...] = ()
    needs: tuple[Requirement, ...] = ()
    form: str = ""
    """The whole command, where that is not its name and its usage."""
    key: str | None = None
    offered: Evaluator = always
    """Whether the main menu lists it."""
    private: Evaluator = never
    """Whether it is its player's secret move, to be made behind the curtain."""
    warning: str | None = None
    """What it will show, for a screen to say before it is taken."""
    warning_applies: Evaluator = always
    overrule: str | None = None
    """What it means, in the game's own words, to take it against its needs."""
    menu: str = "now"
    """Where it is listed: `now`, `more` or `ledger`. Those of the ledger are corrections."""
    interrupt: bool = False
    """It can be taken in the middle of anything else."""
    slips: Evaluator | None = None
    """Its secret choices can be made on paper; and, when this holds, usually are."""
    deals: bool = False
    """It gives out each player's secret for the game."""
    owed: Evaluator | None = None
    due: frozenset[str] = frozenset()
    """The phases that cannot be left while it is owed."""
    default: dict[str, Evaluator] | None = None
    """How `next` settles it: these arguments, and the rest at random. With None, `next` is refused."""
    default_text: str = ""
    terms: str = ""
    """Its cost and conditions, which the table judges."""
    also: tuple[str, ...] = ()
    """Other words for it."""
    only_if: tuple[Requirement, ...] = ()
    """Without these it is no part of the game at all."""
    cost: int = 0
    """Of its check and its effect, in steps."""
    check_cost: int = 0
    """Of checking one choice."""
    discloses: bool = False
    """Its menu or its refusals test a secret."""
    checks_secrets: bool = False
    """Whether it can be taken, or with what, depends on a secret."""
    types: dict[str, Type] = field(default_factory=dict)
    """Of the arguments that expressions can name."""
    in_findings: bool = True
    """Simulations say how often it came up."""
    kinds: tuple[str, ...] = ()
    """The things that it can be, where reports tell them apart: a card's faces."""
    kind_of: Callable[[FieldStore, Args], str] | None = None
    has_actor: bool = field(init=False)
    has_secret: bool = field(init=False)
    outright: tuple[Requirement, ...] = field(init=False)
    """The needs that take no argument."""
    conditional: tuple[Requirement, ...] = field(init=False)

    def __post_init__(self) -> None:
        self.has_actor = bool(self.params) and self.params[0].name == ACTOR
        self.has_secret = any(param.secret for param in self.params)
        self.outright = tuple(rule for rule in self.needs if not rule.names)
        self.conditional = tuple(rule for rule in self.needs if rule.names)

    def in_play(self, things: FieldStore) -> bool:
        return all(rule.holds(things, {}) for rule in self.only_if)

    def parse(self, words: Sequence[Word], things: FieldStore, args: Args) -> Args:
        """Adds what the words say to the arguments that are already known."""
        shares, left_over = assign_words(self.slots, words)
        form = (self.form or f"{self.name} {self.usage}").strip()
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

    def carries_secret(self, things: FieldStore) -> bool:
        """Whether typing its arguments in the open could give something away."""
        return any(param.hidden(things) for param in self.params)

    def warns(self, things: FieldStore) -> str | None:
        return self.warning if self.warning_applies(things, {}) else None


def restricted(action: Action, rules: Sequence[Requirement]) -> Action:
    return replace(action, only_if=(*action.only_if, *rules))


def refusal_reason(action: Action, things: FieldStore, args: Args, forced: bool = False) -> Phrase | None:
    """Why the action cannot be taken with the arguments given so far, or None if nothing forbids it yet."""
    try:
        found = first_failed_requirement(action, things, args, forced)
        if not isinstance(found, Requirement):
            return found
        words, values = found.message(things, args)
    except RuleFault as fault:
        return plain_phrase(str(fault))
    return words, values


def first_failed_requirement(
    action: Action, things: FieldStore, args: Args, forced: bool = False
) -> Requirement | Phrase | None:
    """The check itself. Bots ask it often, and have no use for a need's words."""
    for rule in action.only_if:
        if not rule.holds(things, args):
            return rule
    if (phase := things[GAME]["phase"]) not in action.phases:
        if phase == OVER and action.menu == "ledger":
            return plain_phrase(
                'The game is over and all is scored, so "reassign" or "void" the line instead.'
            )
        if phase == OVER:
            return plain_phrase('The game is over. "undo" goes back into it.')
        if not forced:
            return '"{text}" is allowed only {text}, and the phase is {phase}.', (
                action.name,
                action.when,
                phase,
            )
    # What forbids the action outright explains more than a fault in an argument, so that comes first.
    for rule in action.outright:
        if (test := rule.under_force if forced else rule.holds) and not test(things, args):
            return rule
    for param in action.params:
        if param.name in args and (fault := param.fault(args[param.name], things, args)):
            return plain_phrase(fault)
    given = args.keys()
    for rule in action.conditional:
        if (
            (test := rule.under_force if forced else rule.holds)
            and given >= rule.names
            and not test(things, args)
        ):
            return rule
    return None


def explain_refusal(
    action: Action, things: FieldStore, args: Args, forced: bool, wording: Wording
) -> Illegal | None:
    if (reason := refusal_reason(action, things, args, forced)) is None:
        return None
    forceable = not forced and refusal_reason(action, things, args, True) is None
    return Illegal(wording.phrase(reason, things), forceable=forceable)


def param_context(
    action: Action, param: Param, things: FieldStore, args: Args, forced: bool, wording: Wording
) -> ParamContext:
    return ParamContext(
        things,
        args,
        lambda value: refusal_reason(action, things, {**args, param.name: value}, forced) is None,
        lambda value: explain_refusal(action, things, {**args, param.name: value}, forced, wording),
        forced,
        wording,
    )


def unavailable_reason(action: Action, things: FieldStore, args: Args, wording: Wording) -> Illegal | None:
    """Why the action is not worth starting: it is refused, or so is every answer to its next question."""
    if error := explain_refusal(action, things, args, False, wording):
        return error
    param = next((param for param in action.params if param.name not in args), None)
    if param is None or param.optional:
        return None
    try:
        options = param.options(things, args)
        if not all(
            first_failed_requirement(action, things, {**args, param.name: value}) for value in options
        ):
            return None
        ways = _candidates(action, param, things, args, options)
    except RuleFault as fault:
        return Illegal(str(fault))
    if not ways or any(refusal_reason(action, things, way) is None for way in ways):
        return None
    errors = [explain_refusal(action, things, way, False, wording) for way in ways]
    reasons = list(dict.fromkeys(map(str, errors)))
    if len(reasons) > 1 and not param.secret:
        reasons = [str(errors[ways.index(max(ways, key=lambda way: _needs_met(action, things, way)))])]
    message = reasons[0] if len(reasons) == 1 else param.none_open
    return Illegal(message, forceable=any(error and error.forceable for error in errors))


def _candidates(
    action: Action, param: Param, things: FieldStore, args: Args, values: Sequence[FieldValue]
) -> list[Args]:
    """These values; or, if none is allowed, the first wider ones of which any is."""
    ways = [{**args, param.name: value} for value in values]
    if param.many and all(first_failed_requirement(action, things, way) for way in ways):
        for wider in param.wider(things, args):
            if allowed := [
                way
                for value in wider
                if not first_failed_requirement(action, things, way := {**args, param.name: value})
            ]:
                return allowed
    return ways


def _needs_met(action: Action, things: FieldStore, args: Args) -> int:
    """How far the check gets. The choice that comes nearest to being allowed has the most useful reason."""
    if any(param.name in args and param.fault(args[param.name], things, args) for param in action.params):
        return -1
    met = 0
    with suppress(RuleFault):
        for rule in action.needs:
            if args.keys() >= rule.names and not rule.holds(things, args):
                break
            met += 1
    return met


def ask_for_arguments(
    action: Action, things: FieldStore, args: Args, forced: bool, wording: Wording, *, secrets: bool
) -> Interview:
    """Asks for the arguments that are missing. Without `secrets`, hidden chance is left to the app."""
    for param in action.params:
        at = param_context(action, param, things, args, forced, wording)
        if param.name in args:
            if error := at.refusal(args[param.name]):
                raise error
            continue
        asked = secrets or not (param.chance and param.hidden(things))
        if asked and (value := (yield from param.interview(at))) != BY_THE_APP:
            if error := at.refusal(value):
                raise error
            args = {**args, param.name: value}
    return args


def legal_completions(
    action: Action, things: FieldStore, args: Args, *, made_up: bool = False
) -> Iterator[Args]:
    """The legal ways to finish these arguments, as far as a bounded search finds them. Chance is left out."""
    untried = [args]
    for _ in range(min(_MOST_TRIES, COSTLIEST_COMMAND // (50 * action.check_cost + 1) + 1)):
        if not untried:
            return
        if first_failed_requirement(action, things, args := untried.pop()):
            continue
        param = next((param for param in action.params if param.name not in args and not param.chance), None)
        if param is None:
            yield args
        else:
            values = param.samples(things, args) if made_up else param.options(things, args)
            untried += reversed(_candidates(action, param, things, args, values))


def open_choices(action: Action, things: FieldStore) -> list[Args]:
    """One set of opening arguments for each time that the action is owed: a player's, or the table's."""
    if (owed := action.owed) is None or (action.only_if and not action.in_play(things)):
        return []
    if not action.has_actor:
        return [{}] if owed(things, {}) else []
    return [args for seat in things[GAME]["living"] if owed(things, args := {ACTOR: seat})]
