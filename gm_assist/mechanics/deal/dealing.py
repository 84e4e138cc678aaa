"""The actions of a deal: the whole deal, and one player entering their own real card."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.arguments.single_param import SingleParam
from gm_assist.engine.arguments.syntax import Syntax
from gm_assist.engine.arguments.thing_kinds import PlayerKind
from gm_assist.engine.arguments.usage import Slot
from gm_assist.engine.model.private_fields import REFEREED
from gm_assist.engine.model.state import Audience
from gm_assist.engine.model.transaction import Effect, Transaction
from gm_assist.engine.rules.action import Action, OpenChoice, Presentation, Reporting, Secrecy, requirement
from gm_assist.engine.rules.registry import Registry
from gm_assist.engine.rules.rulebook import builtin_action_name
from gm_assist.mechanics.deal.params import DealParam, OwnCardParam
from gm_assist.mechanics.deal.piles import Pile, Piles
from gm_assist.mechanics.deal.schema import DealKey
from gm_assist.scenario.expressions.leaks import owner_sees
from gm_assist.scenario.expressions.vocabulary import Vocabulary
from gm_assist.scenario.field_store import GAME, Args, FieldStore, Seat, ThingId, always
from gm_assist.scenario.problems import Mistake

_MISFIT = "Those cards cannot all have come from the pile. Check it, then everyone enters theirs again."


def add_deals(vocabulary: Vocabulary, registry: Registry) -> None:
    actions, piles = registry.actions, Piles()
    registry.provide(piles)
    deals: dict[tuple[str, str], list[DealParam]] = {}
    for name, spec in vocabulary.scenario.actions.items():
        if (deal_spec := DealKey.of(spec).deal) and name in actions:
            with vocabulary.at(f"actions.{name}.deal"):
                if spec.args or spec.owed:
                    raise Mistake('a deal brings its own "args" and "owed"; take them out')
                deal, declared = DealParam(deal_spec, vocabulary), actions[name]
                actions[name] = _whole_deal(deal, declared)
                own, secret = (
                    builtin_action_name(f"{name}-own", vocabulary.scenario),
                    deal.secret and deal.to_players,
                )
                piles.append(
                    Pile(
                        name,
                        secret,
                        deal.to,
                        deal.size,
                        deal.is_done,
                        own,
                        deal.waiting,
                        deal.left,
                        deal.field.name,
                        deal.pile,
                    )
                )
                if secret:
                    actions[own] = _own_entry(own, deal, declared, deal_spec.ask)
                deals.setdefault((deal.slot, deal.field.name), []).append(deal)
    registry.correction_checks += [partial(_more_than_the_pile_has, alike) for alike in deals.values()]


def _more_than_the_pile_has(deals: Sequence[DealParam], before: FieldStore, after: FieldStore) -> str | None:
    """Refuse a correction that gives out a card more often than the piles for that field hold it."""
    deal, pile = deals[0], sum((one.pile(before) for one in deals), Counter[str]())
    was_over, is_over = (Counter(deal.cards_held(things, pile)) - pile for things in (before, after))
    for card in is_over - was_over:
        label, held = deal.kind.label(card, after), is_over[card] + pile[card]
        if not pile[card]:
            return f"The pile has no {label}."
        return f"The pile has only {pile[card]} {label}, and this would make {held}."
    return None


def _whole_deal(deal: DealParam, declared: Action) -> Action:
    field, afterwards = deal.field, declared.effect

    def effect(tx: Transaction, args: Args) -> None:
        if tx.for_people:
            seats = deal.seats(tx.things)
            again = " again" if len(deal.waiting(tx.things)) < len(seats) else ""
            tx.say(f"Dealt{{text}}: one {{text}} each to {deal.slot}.", again, field.label, tuple(seats))
        for seat, card in args[deal.name]:
            deal.hand_over(tx, seat, card)
            if deal.to_players and deal.hidden(tx.things):
                tx.call_to_look(seat)
            if tx.for_people:
                _tell(tx, deal, seat, card)
        tx.discloses = deal.secret
        tx.alert(None)
        afterwards(tx, args)

    return replace(
        declared,
        effect=effect,
        syntax=replace(
            declared.syntax,
            params=(deal,),
            slots=(Slot(deal.name, many=True, optional=True),),
            usage=f"[NAME={field.label.upper()}...]",
        ),
        needs=(*declared.needs, deal.nothing_shown()),
        choice=declared.choice._replace(owed=deal.is_owed, default={}),
        secrecy=declared.secrecy._replace(deals=deal.secret),
    )


def _tell(tx: Transaction, deal: DealParam, seat: ThingId, card: str) -> None:
    words = f"{deal.slot}'s {{text}}: {{{deal.field.type.name}}}."
    audience: Audience = None
    if deal.secret:
        audience = (Seat(seat),) if deal.to_players and owner_sees(deal.field) else ()
    tx.say(words, seat, deal.field.label, card, audience=audience)


def _own_entry(name: str, deal: DealParam, declared: Action, prompt: str) -> Action:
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
        "This player gets no card.", lambda t, a: a[ACTOR] in deal.seats(t), ACTOR, forceable=False
    )
    return Action(
        name,
        f"Enter my {deal.field.label}",
        _enter_own(deal, declared.effect),
        declared.phases,
        declared.when,
        Syntax.from_usage(
            "ME CARD",
            SingleParam(ACTOR, PlayerKind(even_out=False), "Who?"),
            OwnCardParam(deal, prompt),
            shown_as=f"NAME {deal.field.label.upper()}",
        ),
        needs=(*declared.needs, deal.nothing_shown(), is_dealt),
        presentation=Presentation(
            "With real cards and no referee: one player's own card. The pile is checked once all are in.",
            key="e",
            offered=lambda things, args: ACTOR in args and real(things, args),
        ),
        choice=OpenChoice(owed, declared.choice.due),
        secrecy=Secrecy(private=always),
        reporting=Reporting(in_findings=False),
    )


def _enter_own(deal: DealParam, afterwards: Effect) -> Effect:
    def effect(tx: Transaction, args: Args) -> None:
        deal.hand_over(tx, args[ACTOR], args["card"])
        tx.say("{player} entered their {text}.", args[ACTOR], deal.field.label)
        _tell(tx, deal, args[ACTOR], args["card"])
        if deal.waiting(tx.things):
            return
        tx.discloses = True
        hands = tuple((seat, tx.things[seat][deal.field.name]) for seat in deal.seats(tx.things))
        if deal.fault(hands, tx.things, {}):
            tx.say(_MISFIT)
            tx.alert(_MISFIT)
            for seat, _ in hands:
                deal.hand_over(tx, seat, None)
        else:
            tx.say("Every card is in, and they fit the pile.")
            tx.alert(None)
            afterwards(tx, args)

    return effect
