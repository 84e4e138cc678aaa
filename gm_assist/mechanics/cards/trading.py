"""Cards that change hands. The table learns how many, and not which.

A whole `trade` names cards from two hands, so only a referee can type one. Players use `offer` and `accept`.
"""

from functools import partial

from gm_assist.engine.arguments.kinds import PlayerKind
from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.arguments.params import SingleParam
from gm_assist.engine.arguments.syntax import Syntax
from gm_assist.engine.compile.actions import when_allowed
from gm_assist.engine.model.line_kinds import LineKind
from gm_assist.engine.model.transaction import Transaction
from gm_assist.engine.rules.action import Action, Presentation, Requirement, Secrecy, must, requirement
from gm_assist.engine.rules.registry import Registry
from gm_assist.mechanics.cards.deck import OFFER, OFFERED_TO, Cards, Deck, how_many, standing_offer, withdraw
from gm_assist.mechanics.cards.faces import Faces
from gm_assist.mechanics.cards.hand_params import FromHandParam, InReturnParam, WantedParam
from gm_assist.scenario.codegen import AnyOf, Snippet
from gm_assist.scenario.expressions.vocabulary import Vocabulary
from gm_assist.scenario.field_store import GAME, Args, Evaluator, FieldStore, Phrase, Seat, always
from gm_assist.text import counted


def _player(name: str, prompt: str, other_than: str | None = None) -> SingleParam:
    offer = Snippet(f"A[{name!r}] != A[{other_than!r}]") if other_than else None
    return SingleParam(name, PlayerKind(even_out=False), prompt, offer=offer)


def _has_cards(deck: Deck, name: str) -> Requirement:
    rule = requirement(
        "It takes a player who holds cards.", Snippet(f"T[A[{name!r}]]['hand_count'] > 0"), name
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
    return must("It takes two different players.", Snippet(f"A[{name!r}] != A['other']"), name, "other")


_offered_me = Snippet(f"T[A['other']][{OFFERED_TO.key!r}] == A['me']")
_offer_between = AnyOf([_offered_me, Snippet(f"T[A['me']][{OFFERED_TO.key!r}] == A['other']")])


def _as_asked(things: FieldStore, args: Args) -> bool:
    _, wanted = standing_offer(things, args["other"])
    return bool(
        len(args["cards"]) == wanted if isinstance(wanted, int) else set(args["cards"]) == set(wanted)
    )


def _with_anyone(test: Evaluator) -> Evaluator:
    """Lists an action in a player's own menu. The referee has `trade`."""
    return lambda t, a: ACTOR in a and any(test(t, {**a, "other": seat}) for seat in t[GAME]["living"])


def cards_on_offer(things: FieldStore, seat: Seat) -> tuple[tuple[str, ...], Cards]:
    """What the seat has been offered, by the first player who has, and what is wanted for it."""
    for other in things[GAME]["living"]:
        if OFFERED_TO.of(things[other]) == seat:
            return standing_offer(things, other)
    return (), 0


class Trading:
    """The effects of giving, trading, offering, accepting and declining."""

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
        if (earlier := OFFERED_TO.of(tx.things[me])) not in (None, other):
            tx.say("{player}'s offer to {player} lapses.", me, earlier, kind=LineKind.ROUTINE)
        tx.put(me, OFFERED_TO, other)
        tx.put(me, OFFER, (cards, wanted))
        if tx.for_people:
            tx.say(
                "{player} offers {player} {text} for {number}.",
                me,
                other,
                _cards(cards),
                how_many(wanted),
                kind=LineKind.ROUTINE,
            )
            terms = ("any {text}", (_cards(wanted),)) if isinstance(wanted, int) else ("{card}", (wanted,))
            words = "{player} offers {player} {card} for {phrase}."
            tx.say(words, me, other, cards, terms, audience=(me, other))
        tx.call_to_look(other)
        tx.discloses = True

    def accept(self, tx: Transaction, args: Args) -> None:
        cards, _ = standing_offer(tx.things, args["other"])
        withdraw(tx, args["other"])
        self._swap(tx, args["other"], args[ACTOR], cards, args["cards"])

    def decline(self, tx: Transaction, args: Args) -> None:
        for one, other in ((args[ACTOR], args["other"]), (args["other"], args[ACTOR])):
            if OFFERED_TO.of(tx.things[one]) == other:
                withdraw(tx, one)
                tx.say(
                    "{player} calls off the trade with {player}.",
                    args[ACTOR],
                    args["other"],
                    kind=LineKind.ROUTINE,
                )

    def _swap(self, tx: Transaction, one: Seat, other: Seat, cards: Cards, back: Cards) -> None:
        tx.say(
            "{player} trades {text} with {player} for {number}.", one, _cards(cards), other, how_many(back)
        )
        self.deck.catch_up(tx, other, how_many(back))
        self._hand_over(tx, one, other, cards)
        self._hand_over(tx, other, one, back)

    def _hand_over(self, tx: Transaction, giver: Seat, taker: Seat, cards: Cards) -> None:
        self.deck.catch_up(tx, giver, how_many(cards))
        self.deck.move(tx, cards, (giver, "hand"), (taker, "hand"))
        if not isinstance(cards, int):
            named = tuple(self.deck.in_rank_order(cards)) if tx.for_people else cards
            tx.say("{player} gave {player} {card}.", giver, taker, named, audience=(giver, taker))
            tx.discloses = True


def _cards(cards: Cards) -> str:
    return counted(how_many(cards), "card")


def add_trading(faces: Faces, phases: list[str], vocabulary: Vocabulary, registry: Registry) -> None:
    deck = faces.deck
    trading = Trading(deck)
    action = partial(Action, phases=vocabulary.phases_named(phases), when=when_allowed(phases, vocabulary))

    def cards(name: str, holder: str) -> FromHandParam:
        return FromHandParam(name, holder, deck, "What does {} hand over?", faces)

    me, to_whom = _player(ACTOR, "Who gives?"), _player("other", "To whom?", ACTOR)
    in_the_app = must('With real cards there is nothing to offer: use "trade".', deck.in_the_app)
    for each in (
        action(
            "give",
            "Give cards",
            trading.give,
            syntax=Syntax.from_usage(
                "ME OTHER CARDS...", me, to_whom, cards("cards", ACTOR), shown_as="NAME OTHER CARD..."
            ),
            presentation=Presentation("Of real cards, say how many.", key="g"),
            secrecy=Secrecy(private=deck.in_the_app),
            needs=(_has_cards(deck, ACTOR), _two(ACTOR), _has_enough(ACTOR, "cards")),
        ),
        action(
            "trade",
            "Trade cards",
            trading.trade,
            syntax=Syntax.from_usage(
                "PLAYER OTHER CARDS... for BACK...",
                _player("player", "Who trades?"),
                _player("other", "With whom?", "player"),
                cards("cards", "player"),
                cards("back", "other"),
                shown_as="NAME OTHER CARD... for CARD...",
            ),
            presentation=Presentation("Of real cards, say how many.", key="s"),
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
            syntax=Syntax.from_usage(
                "ME OTHER CARDS... for BACK...",
                me,
                to_whom,
                cards("cards", ACTOR),
                WantedParam("back", "other", deck, "For what?", faces),
                shown_as="NAME OTHER CARD... for N|CARD...",
            ),
            presentation=Presentation(
                "Shows OTHER the cards, and asks for so many or for certain ones.",
                key="o",
                offered=_with_anyone(deck.in_the_app),
            ),
            secrecy=Secrecy(private=always),
            needs=(in_the_app, _has_cards(deck, ACTOR), _two(ACTOR), _has_cards(deck, "other")),
        ),
        action(
            "accept",
            "Accept a trade",
            trading.accept,
            syntax=Syntax.from_usage(
                "ME OTHER CARDS...",
                me,
                _player("other", "Whose offer?", ACTOR),
                InReturnParam("cards", ACTOR, deck, "", faces),
                shown_as="NAME OTHER CARD...",
            ),
            presentation=Presentation(
                "Takes OTHER's offer, for these cards.", key="k", offered=_with_anyone(_offered_me)
            ),
            secrecy=Secrecy(private=always),
            needs=(
                in_the_app,
                must("This player has made no offer.", _offered_me, ACTOR, "other"),
                must("That is not what the offer asks for.", _as_asked, ACTOR, "other", "cards"),
            ),
        ),
        action(
            "decline",
            "Call off a trade",
            trading.decline,
            syntax=Syntax.from_usage(
                "ME OTHER", me, _player("other", "With whom?", ACTOR), shown_as="NAME OTHER"
            ),
            presentation=Presentation(
                "Refuses an offer, or withdraws one.", key="d", offered=_with_anyone(_offer_between)
            ),
            secrecy=Secrecy(private=always),
            needs=(must("There is no offer between them.", _offer_between, ACTOR, "other"),),
        ),
    ):
        registry.actions[each.name] = each
