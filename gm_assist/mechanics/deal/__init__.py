"""The deal mechanic, which deals one card from a pile to each of some players or pieces, as for secret roles.

The app can deal, or real cards can be entered: all at once by a referee, or by each player in private.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice, product
from typing import NamedTuple

from gm_assist.engine.arguments.kinds import PlayerArgumentType
from gm_assist.engine.arguments.param import ACTOR, SingleValueParam
from gm_assist.engine.arguments.syntax import CommandArgumentPosition, CommandSyntax
from gm_assist.engine.compile.rulebook import MechanicPlugin
from gm_assist.engine.model.line_kinds import LogLineKind
from gm_assist.engine.model.private_fields import REFEREED
from gm_assist.engine.model.transaction import Effect, GameTransaction
from gm_assist.engine.model.viewers import Audience
from gm_assist.engine.rules.action import (
    Action,
    ActionPresentation,
    ActionSecrecy,
    ActionStatisticsOptions,
    AwaitedActionRule,
    requirement,
)
from gm_assist.engine.rules.registry import MechanicContributions
from gm_assist.engine.rules.rulebook import Rulebook, builtin_action_name
from gm_assist.engine.run.opening import TRIAL_EFFORT, opening_moments, option_settings, sample_states
from gm_assist.errors import CommandRefused, RuleEvaluationError
from gm_assist.mechanics.deal.params import DealtCardsParam, PhysicalCardDrawnParam
from gm_assist.mechanics.deal.schema import DealSchemaMixin
from gm_assist.scenario.expressions.compiler import CompiledExpression
from gm_assist.scenario.expressions.leaks import owner_sees
from gm_assist.scenario.expressions.vocabulary import ScenarioVocabulary
from gm_assist.scenario.field_store import GAME, Args, FieldStore, Seat, ThingId, always
from gm_assist.scenario.problems import ScenarioCompileError, ScenarioDiagnosticCollector
from gm_assist.scenario.schema.base import ScenarioFileModel
from gm_assist.text import counted, listing

_DO_NOT_FIT = "Those cards cannot all have come from the pile. Check it, then everyone enters theirs again."


class RoleDealSummary(NamedTuple):
    """A summary of one deal for code outside this mechanic: who gets a card, and what is left to deal."""

    action: str
    secret: bool
    takers: CompiledExpression
    size: Callable[[FieldStore], int]
    dealt: Callable[[FieldStore], bool]
    own_entry: str
    """The name of the action by which a player enters the real card that they drew."""
    waiting: Callable[[FieldStore], Sequence[ThingId]]
    left: Callable[[FieldStore], Sequence[str]]
    field: str
    cards: Callable[[FieldStore], Mapping[str, int]]
    """A function that returns how many of each card the pile holds before the deal. This is public."""


class RoleDealSummaries(list[RoleDealSummary]):
    """The list of all the deals in a scenario."""


def piles_of(book: Rulebook) -> list[RoleDealSummary]:
    """Return a summary of each deal in a scenario."""
    return book.registry.find(RoleDealSummaries) or []


def check_piles(book: Rulebook, problems: ScenarioDiagnosticCollector, playable: bool) -> None:
    """Warn if any pile has too few cards for some number of players or some choice of options."""
    short: dict[str, dict[int, str]] = {}

    def check_sizes(
        things: FieldStore, players: int, options: dict[str, str], piles: list[RoleDealSummary]
    ) -> None:
        for pile in piles:
            if (size := pile.size(things)) < (takers := len(set(pile.takers.run(things, {})))):
                setting = "".join(f" and {name}={word}" for name, word in options.items())
                words = f"with {players} players{setting} it holds {counted(size, 'card')} for {takers}"
                short.setdefault(pile.action, {}).setdefault(players, words)

    with suppress(CommandRefused):
        for things in sample_states(book, []):
            check_sizes(
                things,
                len(things) - 1,
                {},
                [pile for pile in piles_of(book) if pile.takers.source == "players"],
            )
    seats, effort = book.scenario.players, TRIAL_EFFORT
    counts = range(seats.min, seats.max + 1) if playable else range(0)
    for options, players in product(list(islice(option_settings(book), 20)), counts):
        waiting = list(piles_of(book))
        with suppress(RuleEvaluationError):  # `try_out` reports a game that cannot begin
            for things in opening_moments(book, players, options) if effort > 0 and waiting else ():
                due = [
                    pile for pile in waiting if things[GAME]["phase"] in book.actions[pile.action].choice.due
                ]
                check_sizes(things, players, options, due)
                waiting = [pile for pile in waiting if pile not in due]
                effort -= book.vocabulary.compile.cost + 2000
                if not waiting or effort < 0:
                    break
    for action, failures in short.items():
        with problems.at(f"actions.{action}.deal.pile"):
            larger = listing(map(str, sorted(failures)[1:]))
            more = f" (and too few with {larger})" if larger else ""
            problems.caution(
                f"the pile is too small: {failures[min(failures)]}{more}; add cards, or allow fewer players"
            )


def add_deals(vocabulary: ScenarioVocabulary, registry: MechanicContributions) -> None:
    """Extend each action that has a `deal` key, and add an action for entering one's own real card."""
    actions, piles = registry.actions, RoleDealSummaries()
    registry.provide(piles)
    deals: dict[tuple[str, str], list[DealtCardsParam]] = {}
    for name, spec in vocabulary.scenario.actions.items():
        if (deal_spec := DealSchemaMixin.of(spec).deal) and name in actions:
            with vocabulary.at(f"actions.{name}.deal"):
                if spec.args or spec.owed:
                    raise ScenarioCompileError('a deal brings its own "args" and "owed"; take them out')
                deal, declared = DealtCardsParam(deal_spec, vocabulary), actions[name]
                actions[name] = _whole_deal(deal, declared)
                own_entry, secret = (
                    builtin_action_name(f"{name}-own", vocabulary.scenario),
                    deal.secret and deal.to_players,
                )
                piles.append(
                    RoleDealSummary(
                        name,
                        secret,
                        deal.to,
                        deal.size,
                        deal.is_done,
                        own_entry,
                        deal.waiting,
                        deal.left,
                        deal.field.name,
                        deal.pile,
                    )
                )
                if secret:
                    actions[own_entry] = _own_entry(own_entry, deal, declared, deal_spec.ask)
                deals.setdefault((deal.slot, deal.field.name), []).append(deal)
    registry.correction_checks += [partial(_more_than_the_pile_has, alike) for alike in deals.values()]


def _more_than_the_pile_has(
    deals: Sequence[DealtCardsParam], before: FieldStore, after: FieldStore
) -> str | None:
    """Return a refusal if a correction would give out more copies of a card than the piles hold."""
    deal, pile = deals[0], sum((alike.pile(before) for alike in deals), Counter[str]())
    was_over, is_over = (Counter(deal.cards_held(things, pile)) - pile for things in (before, after))
    for card in is_over - was_over:
        label, held = deal.kind.label(card, after), is_over[card] + pile[card]
        if not pile[card]:
            return f"The pile has no {label}."
        return f"The pile has only {pile[card]} {label}, and this would make {held}."
    return None


def _whole_deal(deal: DealtCardsParam, declared: Action) -> Action:
    field, afterwards = deal.field, declared.effect

    def effect(tx: GameTransaction, args: Args) -> None:
        if tx.for_people:
            seats = deal.seats(tx.things)
            again = " again" if len(deal.waiting(tx.things)) < len(seats) else ""
            tx.say(
                f"Dealt{{text}}: one {{text}} each to {deal.slot}.",
                again,
                field.label,
                tuple(seats),
                kind=LogLineKind.DEAL,
            )
        for seat, card in args[deal.name]:
            deal.hand_over(tx, seat, card)
            if deal.to_players and deal.hidden(tx.things):
                tx.call_to_look(seat)
            if tx.for_people:
                _log_card(tx, deal, seat, card)
        tx.discloses = deal.secret
        tx.alert(None)
        afterwards(tx, args)

    return replace(
        declared,
        effect=effect,
        syntax=replace(
            declared.syntax,
            params=(deal,),
            slots=(CommandArgumentPosition(deal.name, many=True, optional=True),),
            usage=f"[NAME={field.label.upper()}...]",
        ),
        needs=(*declared.needs, deal.nothing_shown()),
        choice=declared.choice._replace(owed=deal.is_owed, default={}),
        secrecy=declared.secrecy._replace(deals=deal.secret),
    )


def _log_card(tx: GameTransaction, deal: DealtCardsParam, seat: ThingId, card: str) -> None:
    words = f"{deal.slot}'s {{text}}: {{{deal.field.type.name}}}."
    audience: Audience = None
    if deal.secret:
        audience = (Seat(seat),) if deal.to_players and owner_sees(deal.field) else ()
    tx.say(words, seat, deal.field.label, card, audience=audience, kind=LogLineKind.CARD_DEALT)


def _own_entry(name: str, deal: DealtCardsParam, declared: Action, prompt: str) -> Action:
    def real(things: FieldStore, args: Args) -> bool:
        return deal.hidden(things) and not deal.by_the_app(things)

    def owed(things: FieldStore, args: Args) -> bool:
        if things[args[ACTOR]].get(deal.flag):
            return False
        if args[ACTOR] not in (seats := deal.seats(things)):
            return False
        begun = any(things[seat].get(deal.flag) for seat in seats)
        return begun or (real(things, args) and not REFEREED.of(things[GAME]))

    is_dealt = requirement(
        "This player gets no card.",
        lambda things, args: args[ACTOR] in deal.seats(things),
        ACTOR,
        forceable=False,
    )
    return Action(
        name,
        f"Enter my {deal.field.label}",
        _enter_own(deal, declared.effect),
        declared.phases,
        declared.when,
        CommandSyntax.from_usage(
            "ME CARD",
            SingleValueParam(ACTOR, PlayerArgumentType(even_out=False), "Who?"),
            PhysicalCardDrawnParam(deal, prompt),
            shown_as=f"NAME {deal.field.label.upper()}",
        ),
        needs=(*declared.needs, deal.nothing_shown(), is_dealt),
        presentation=ActionPresentation(
            "With real cards and no referee: one player's own card. The pile is checked once all are in.",
            key="e",
            offered=lambda things, args: ACTOR in args and real(things, args),
        ),
        choice=AwaitedActionRule(owed, declared.choice.due),
        secrecy=ActionSecrecy(private=always),
        reporting=ActionStatisticsOptions(in_findings=False),
    )


def _enter_own(deal: DealtCardsParam, afterwards: Effect) -> Effect:
    def effect(tx: GameTransaction, args: Args) -> None:
        deal.hand_over(tx, args[ACTOR], args["card"])
        tx.say("{player} entered their {text}.", args[ACTOR], deal.field.label, kind=LogLineKind.ROUTINE)
        _log_card(tx, deal, args[ACTOR], args["card"])
        if deal.waiting(tx.things):
            return
        tx.discloses = True
        hands = tuple((seat, tx.things[seat][deal.field.name]) for seat in deal.seats(tx.things))
        if deal.fault(hands, tx.things, {}):
            tx.say(_DO_NOT_FIT)
            tx.alert(_DO_NOT_FIT)
            for seat, _ in hands:
                deal.hand_over(tx, seat, None)
        else:
            tx.say("Every card is in, and they fit the pile.", kind=LogLineKind.ROUTINE)
            tx.alert(None)
            afterwards(tx, args)

    return effect


def _describe(spec: ScenarioFileModel) -> Iterator[str]:
    if deal := DealSchemaMixin.of(spec).deal:
        pile = listing(f"{card} × {count}" for card, count in deal.pile.items())
        yield f"deals one {deal.field} to each of {deal.to}, from {pile}"


DEALS = MechanicPlugin("deal", add_deals, try_out=check_piles, describe=_describe)
