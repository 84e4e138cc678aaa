"""The commands of a bargain (`propose`, `agree`, `refuse` and `explain`), with their questions and checks."""

from collections.abc import Sequence
from functools import partial

from gm_assist.engine.arguments.kinds import ArgumentType, NumberArgumentType, PlayerArgumentType
from gm_assist.engine.arguments.param import ACTOR, ActionParam, ArgumentPromptContext, SingleValueParam
from gm_assist.engine.arguments.questions import FormAnswerOption, FormQuestion, Interview
from gm_assist.engine.arguments.syntax import CommandSyntax
from gm_assist.engine.arguments.words import CommandWord
from gm_assist.engine.rules.action import (
    Action,
    ActionPresentation,
    ActionRequirement,
    ActionSecrecy,
    ActionStatisticsOptions,
    must,
    unless,
)
from gm_assist.engine.rules.check import refusal_reason
from gm_assist.errors import InvalidInput
from gm_assist.mechanics.bargains.promises import BargainEffects
from gm_assist.mechanics.bargains.talks import NO_TERMS, BargainRules, Terms, can_pay, partners, proposal_from
from gm_assist.scenario.field_store import GAME, Args, FieldStore, FieldValue, Phrase, Seat, always, never
from gm_assist.scenario.limits import LARGEST
from gm_assist.text import counted, fold

_LISTED_TERMS = (
    *(NO_TERMS, Terms(vp=1), Terms(vp=2), Terms(vp=3), Terms(cards=1), Terms(cards=2)),
    *(Terms(vp=-1), Terms(vp=-2), Terms(cards=-1), Terms(cards=-2)),
)
"""The terms that a form offers, under the keys 0 to 9. A typed command can give any other terms."""
_SIGNS = {"offer": 1, "ask": -1}
_UNITS = {"vp": "vp", "card": "cards", "cards": "cards"}


class TermsParam(ActionParam):
    """A parameter for the VP and cards that a proposal offers or asks for, as in `offer 1 vp ask 2 cards`."""

    name, prompt, many, optional = "terms", "Anything on top?", True, True

    def __init__(self, rules: BargainRules) -> None:
        self._rules = rules

    def absent(self, things: FieldStore, args: Args) -> FieldValue:
        return (*NO_TERMS,)

    def parse(self, words: Sequence[CommandWord], things: FieldStore, args: Args) -> FieldValue:
        texts, amounts = [fold(word.whole) for word in words], dict[str, int]()
        for start in range(0, len(texts), 3):
            match texts[start : start + 3]:
                case [verb, number, unit] if verb in _SIGNS and unit in _UNITS and number.isdecimal():
                    if _UNITS[unit] in amounts:
                        raise InvalidInput("Name the VP only once, and the cards only once.")
                    amounts[_UNITS[unit]] = _SIGNS[verb] * NumberArgumentType(0, LARGEST).parse(
                        number, things
                    )
                case _:
                    raise InvalidInput('Write the terms as "offer 1 vp", "ask 2 cards", or both together.')
        return (*Terms(**amounts),)

    def spell(self, value: FieldValue, things: FieldStore, args: Args) -> list[str]:
        parts = ((amount, unit) for amount, unit in zip(value, Terms._fields, strict=True) if amount)
        return [word for n, unit in parts for word in ("offer" if n > 0 else "ask", str(abs(n)), unit)]

    def hints(self, things: FieldStore, key: str | None) -> list[str]:
        return [*_SIGNS, "vp", "cards"]

    def fault(self, value: FieldValue, things: FieldStore, args: Args) -> str | None:
        terms = Terms(*value)
        if terms.vp and not self._rules.payment:
            return "This scenario has no way to pay VP for a deal."
        if terms.cards and not self._rules.has_cards:
            return "This scenario has no cards to give for a deal."
        return _cannot_pay(things, args[ACTOR], args["other"], terms)

    def options(self, things: FieldStore, args: Args) -> Sequence[FieldValue]:
        return [choice.value for choice in self._choices(things, args)]

    def interview(self, at: ArgumentPromptContext) -> Interview:
        if len(choices := self._choices(at.things, at.args)) == 1:
            return choices[0].value
        return (yield FormQuestion(self.prompt, "pick", choices))

    def _choices(self, things: FieldStore, args: Args) -> tuple[FormAnswerOption, ...]:
        """List the `_LISTED_TERMS` that are allowed and affordable. Their shortcut keys never change."""
        choices = []
        for key, terms in enumerate(_LISTED_TERMS):
            label = f"Offer {terms.amounts()}" if terms.amounts() else f"Ask for {(-terms).amounts()}"
            choices.append(FormAnswerOption((*terms,), label if any(terms) else "Nothing", key=str(key)))
        return tuple(choice for choice in choices if not self.fault(choice.value, things, args))


class ProposerParam(SingleValueParam):
    """A parameter for the player whose proposal is answered. A form lists each proposer and their terms."""

    def interview(self, at: ArgumentPromptContext) -> Interview:
        found = (proposal_from(at.things, seat, at.args[ACTOR]) for seat in at.things[GAME]["living"])
        choices = tuple(
            self.choice(one.by, one.by, at)._replace(
                label=f"{at.things[one.by]['name']}{one.terms.clause().replace(', and', ', who', 1)}"
            )
            for one in found
            if one
        )
        return (yield FormQuestion(self.prompt, "pick", choices))


def _cannot_pay(things: FieldStore, by: Seat, to: Seat, terms: Terms) -> str | None:
    """Return the reason that one side cannot afford some terms, or None if both can."""
    for seat, amounts in ((by, terms), (to, -terms)):
        if not can_pay(things, seat, amounts):
            player = things[seat]
            has = f"{player['vp']} VP" if amounts.vp > player["vp"] else counted(player["hand_count"], "card")
            return f"{player['name']} has {has}, and cannot pay {amounts.amounts()}."
    return None


def _may_name_each_other(rules: BargainRules, choice: Action) -> ActionRequirement:
    """Return the requirement that the rules allow two players to name each other as partners.

    The check is skipped if the choice's conditions read secrets, since a refusal could then reveal one.
    """

    def refusal(things: FieldStore, args: Args) -> Phrase | None:
        if choice.secrecy.checks_secrets:
            return None
        pair = args[ACTOR], args["other"]
        commands = (rules.choosing(*pair), rules.choosing(*pair[::-1]))
        return next(filter(None, (refusal_reason(choice, things, one.args) for one in commands)), None)

    return ActionRequirement(
        lambda things, args: refusal(things, args) is None, refusal, frozenset({ACTOR, "other"})
    )


def _fault_in_agreeing(things: FieldStore, args: Args) -> str | None:
    proposal = proposal_from(things, args["other"], args[ACTOR])
    return proposal and _cannot_pay(things, proposal.by, proposal.to, proposal.terms)


def bargain_actions(rules: BargainRules, effects: BargainEffects, choice: Action) -> list[Action]:
    """Make the actions `propose`, `agree`, `refuse` and `explain`.

    The ordinary menus do not offer these actions. Screens add their own entries for them in a game with bots.
    """
    player, pair = PlayerArgumentType(even_out=False), (ACTOR, "other")
    me = SingleValueParam(ACTOR, player, "Who?")
    other = SingleValueParam("other", player, "To whom?", offer=lambda _, args: args["other"] != args[ACTOR])
    reason = SingleValueParam("reason", ArgumentType(), "Why?", optional=True, ask_if=never)
    answering = CommandSyntax.from_usage(
        "ME OTHER [reason=REASON]",
        me,
        ProposerParam("other", player, "Whose proposal?"),
        reason,
        shown_as="NAME OTHER [reason=TEXT]",
    )
    was_proposed = must(
        "There is no such proposal to answer.",
        lambda things, args: proposal_from(things, args["other"], args[ACTOR]) is not None,
        *pair,
    )
    action = partial(
        Action, phases=choice.phases, when=choice.when, reporting=ActionStatisticsOptions(in_findings=False)
    )
    return [
        action(
            rules.propose,
            f"Propose {rules.noun}",
            effects.propose,
            syntax=CommandSyntax.from_usage(
                "ME OTHER [TERMS...] [reason=REASON]",
                me,
                other,
                TermsParam(rules),
                reason,
                shown_as="NAME OTHER [offer|ask N vp|cards]... [reason=TEXT]",
            ),
            needs=(
                must("It takes two different players.", lambda _, args: args["other"] != args[ACTOR], *pair),
                must(
                    "These two have a deal already.",
                    lambda things, args: partners(things).get(args[ACTOR]) != args["other"],
                    *pair,
                ),
                _may_name_each_other(rules, choice),
            ),
            presentation=ActionPresentation(
                "Proposes, for all to hear, that two players name each other.", offered=never
            ),
        ),
        action(
            rules.agree,
            f"Agree to {rules.noun}",
            effects.agree,
            syntax=answering,
            needs=(was_proposed, unless(_fault_in_agreeing, *pair)),
            presentation=ActionPresentation("Takes OTHER's proposal. It binds nobody.", offered=never),
        ),
        action(
            rules.refuse,
            f"Turn down {rules.noun}",
            effects.refuse,
            syntax=answering,
            needs=(was_proposed,),
            presentation=ActionPresentation("Turns down OTHER's proposal.", offered=never),
        ),
        action(
            rules.explain,
            "Explain a broken promise",
            effects.explain,
            syntax=CommandSyntax.from_usage("ME [reason=REASON]", me, reason, shown_as="NAME [reason=TEXT]"),
            presentation=ActionPresentation(
                "A bot's reason for breaking its word. It is secret until the choices are shown.",
                offered=never,
            ),
            secrecy=ActionSecrecy(private=always),
        ),
    ]
