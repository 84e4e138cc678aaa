"""Cards that change hands. The table learns how many, and not which.

A whole `trade` names cards from two hands, so only a referee can type one. Players use `offer` and `accept`.
"""

from functools import partial

from gm_assist.engine.arguments.kinds import PlayerKind
from gm_assist.engine.arguments.param import SingleParam
from gm_assist.engine.arguments.usage import read_usage
from gm_assist.engine.compile.actions import when_allowed
from gm_assist.engine.model.transaction import Transaction
from gm_assist.engine.rules.action import ACTOR, Action, Requirement, always, requirement
from gm_assist.engine.rules.registry import Registry
from gm_assist.mechanics.cards.deck import OFFER, OFFERED_TO, Cards, Deck, how_many, withdraw
from gm_assist.mechanics.cards.hand_params import FromHandParam, InReturnParam, WantedParam
from gm_assist.scenario.expressions.vocabulary import Vocabulary
from gm_assist.scenario.field_store import GAME, Args, Evaluator, FieldStore, Phrase
from gm_assist.text import counted


def _player(name: str, prompt: str, other_than: str | None = None) -> SingleParam:
    offer = (lambda things, args: args[name] != args[other_than]) if other_than else None
    return SingleParam(name, PlayerKind(even_out=False), prompt, offer=offer)


def _must(message: str, holds: Evaluator, *names: str) -> Requirement:
    return requirement(message, holds, *names, forceable=False)


def _has_cards(deck: Deck, name: str) -> Requirement:
    rule = requirement(
        "It takes a player who holds cards.", lambda things, args: things[args[name]]["hand_count"] > 0, name
    )
    return rule._replace(under_force=lambda things, args: deck.could_hold(things, args[name], 1))


def _has_enough(holder: str, cards: str) -> Requirement:
    """Only real cards get this far, and `force` lets a real hand win over the app's count."""

    def message(things: FieldStore, args: Args) -> Phrase:
        return "{player} holds {text}.", (args[holder], _cards(things[args[holder]]["hand_count"]))

    return Requirement(
        lambda things, args: how_many(args[cards]) <= things[args[holder]]["hand_count"],
        message,
        frozenset({holder, cards}),
    )


def _two(name: str) -> Requirement:
    return _must(
        "It takes two different players.", lambda things, args: args[name] != args["other"], name, "other"
    )


def _offered_me(things: FieldStore, args: Args) -> bool:
    return bool(things[args["other"]][OFFERED_TO] == args[ACTOR])


def _offer_between(things: FieldStore, args: Args) -> bool:
    return _offered_me(things, args) or things[args[ACTOR]][OFFERED_TO] == args["other"]


def _as_asked(things: FieldStore, args: Args) -> bool:
    _, wanted = things[args["other"]][OFFER]
    return bool(
        len(args["cards"]) == wanted if isinstance(wanted, int) else set(args["cards"]) == set(wanted)
    )


def _with_anyone(test: Evaluator) -> Evaluator:
    """Lists an action in a player's own menu. The referee has `trade`."""
    return lambda t, a: ACTOR in a and any(test(t, {**a, "other": seat}) for seat in t[GAME]["living"])


class Trading:
    def __init__(self, deck: Deck) -> None:
        self.deck = deck

    def give(self, tx: Transaction, args: Args) -> None:
        tx.say("{player} gives {player} {text}.", args[ACTOR], args["other"], _cards(args["cards"]))
        self._hand_over(tx, args[ACTOR], args["other"], args["cards"])
        if not self.deck.real(tx.things):
            tx.call_to_look(args["other"])

    def trade(self, tx: Transaction, args: Args) -> None:
        self._swap(tx, args["player"], args["other"], args["cards"], args["back"])

    def offer(self, tx: Transaction, args: Args) -> None:
        me, other, wanted = args[ACTOR], args["other"], args["back"]
        cards = tuple(self.deck.in_rank_order(args["cards"]))
        if (earlier := tx.things[me][OFFERED_TO]) not in (None, other):
            tx.say("{player}'s offer to {player} lapses.", me, earlier)
        tx.set(me, OFFERED_TO, other)
        tx.set(me, OFFER, (cards, wanted))
        tx.say("{player} offers {player} {text} for {number}.", me, other, _cards(cards), how_many(wanted))
        terms = ("any {text}", (_cards(wanted),)) if isinstance(wanted, int) else ("{card}", (wanted,))
        tx.say("{player} offers {player} {card} for {phrase}.", me, other, cards, terms, audience=(me, other))
        tx.call_to_look(other)
        tx.discloses = True

    def accept(self, tx: Transaction, args: Args) -> None:
        cards, _ = tx.things[args["other"]][OFFER]
        withdraw(tx, args["other"])
        self._swap(tx, args["other"], args[ACTOR], cards, args["cards"])

    def decline(self, tx: Transaction, args: Args) -> None:
        for one, other in ((args[ACTOR], args["other"]), (args["other"], args[ACTOR])):
            if tx.things[one][OFFERED_TO] == other:
                withdraw(tx, one)
                tx.say("{player} calls off the trade with {player}.", args[ACTOR], args["other"])

    def _swap(self, tx: Transaction, one: int, other: int, cards: Cards, back: Cards) -> None:
        tx.say(
            "{player} trades {text} with {player} for {number}.", one, _cards(cards), other, how_many(back)
        )
        self.deck.catch_up(tx, other, how_many(back))
        self._hand_over(tx, one, other, cards)
        self._hand_over(tx, other, one, back)

    def _hand_over(self, tx: Transaction, giver: int, taker: int, cards: Cards) -> None:
        self.deck.catch_up(tx, giver, how_many(cards))
        self.deck.move(tx, cards, (giver, "hand"), (taker, "hand"))
        if not isinstance(cards, int):
            named = tuple(self.deck.in_rank_order(cards))
            tx.say("{player} gave {player} {card}.", giver, taker, named, audience=(giver, taker))
            tx.discloses = True


def _cards(cards: Cards) -> str:
    return counted(how_many(cards), "card")


def add_trading(deck: Deck, phases: list[str], vocabulary: Vocabulary, registry: Registry) -> None:
    trading = Trading(deck)
    action = partial(Action, phases=vocabulary.phases_named(phases), when=when_allowed(phases, vocabulary))

    def cards(name: str, holder: str) -> FromHandParam:
        return FromHandParam(name, holder, deck, "What does {} hand over?", registry)

    me, to_whom = _player(ACTOR, "Who gives?"), _player("other", "To whom?", ACTOR)
    in_the_app = _must('With real cards there is nothing to offer: use "trade".', deck.in_the_app)
    for each in (
        action(
            "give",
            "Give cards",
            trading.give,
            key="g",
            private=deck.in_the_app,
            usage="NAME OTHER CARD...",
            help="Of real cards, say how many.",
            slots=read_usage("ME OTHER CARDS..."),
            params=(me, to_whom, cards("cards", ACTOR)),
            needs=(_has_cards(deck, ACTOR), _two(ACTOR), _has_enough(ACTOR, "cards")),
        ),
        action(
            "trade",
            "Trade cards",
            trading.trade,
            key="s",
            usage="NAME OTHER CARD... for CARD...",
            help="Of real cards, say how many.",
            slots=read_usage("PLAYER OTHER CARDS... for BACK..."),
            params=(
                _player("player", "Who trades?"),
                _player("other", "With whom?", "player"),
                cards("cards", "player"),
                cards("back", "other"),
            ),
            needs=(
                _has_cards(deck, "player"),
                _two("player"),
                _has_cards(deck, "other"),
                _has_enough("player", "cards"),
                _has_enough("other", "back"),
            ),
        ),
        action(
            "offer",
            "Offer a trade",
            trading.offer,
            key="o",
            private=always,
            offered=_with_anyone(deck.in_the_app),
            usage="NAME OTHER CARD... for N|CARD...",
            help="Shows OTHER the cards, and asks for so many or for certain ones.",
            slots=read_usage("ME OTHER CARDS... for BACK..."),
            params=(
                me,
                to_whom,
                cards("cards", ACTOR),
                WantedParam("back", "other", deck, "For what?", registry),
            ),
            needs=(in_the_app, _has_cards(deck, ACTOR), _two(ACTOR), _has_cards(deck, "other")),
        ),
        action(
            "accept",
            "Accept a trade",
            trading.accept,
            key="k",
            private=always,
            offered=_with_anyone(_offered_me),
            usage="NAME OTHER CARD...",
            help="Takes OTHER's offer, for these cards.",
            slots=read_usage("ME OTHER CARDS..."),
            params=(
                me,
                _player("other", "Whose offer?", ACTOR),
                InReturnParam("cards", ACTOR, deck, "", registry),
            ),
            needs=(
                in_the_app,
                _must("This player has made no offer.", _offered_me, ACTOR, "other"),
                _must("That is not what the offer asks for.", _as_asked, ACTOR, "other", "cards"),
            ),
        ),
        action(
            "decline",
            "Call off a trade",
            trading.decline,
            key="d",
            private=always,
            offered=_with_anyone(_offer_between),
            usage="NAME OTHER",
            help="Refuses an offer, or withdraws one.",
            slots=read_usage("ME OTHER"),
            params=(me, _player("other", "With whom?", ACTOR)),
            needs=(_must("There is no offer between them.", _offer_between, ACTOR, "other"),),
        ),
    ):
        registry.actions[each.name] = each
