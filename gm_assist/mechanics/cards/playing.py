"""The action of playing a card."""

from dataclasses import replace

from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.arguments.single_param import SingleParam
from gm_assist.engine.arguments.syntax import Syntax
from gm_assist.engine.arguments.thing_kinds import PlayerKind
from gm_assist.engine.model.transaction import Transaction
from gm_assist.engine.model.wording import plain_phrase
from gm_assist.engine.rules.action import (
    Action,
    Presentation,
    Reporting,
    Requirement,
    Secrecy,
    must,
    requirement,
)
from gm_assist.engine.rules.registry import Registry
from gm_assist.engine.rules.rulebook import builtin_action_name
from gm_assist.mechanics.cards.deck import IS_REAL, Deck
from gm_assist.mechanics.cards.faces import FaceAllows, Faces, face_args
from gm_assist.mechanics.cards.play_params import FaceDetailsParam, PlayedCardParam
from gm_assist.mechanics.cards.schema import CardsSpec
from gm_assist.scenario.codegen import AnyOf, Snippet
from gm_assist.scenario.expressions.vocabulary import Vocabulary
from gm_assist.scenario.field_store import GAME, Args, never

_DISCARDED = "That card is among the discards."
_REALLY_HELD = f'{_DISCARDED} If it is really in the hand, overrule this with "force": the real card wins.'


def add_playing(deck: Deck, spec: CardsSpec, vocabulary: Vocabulary, registry: Registry) -> Faces:
    faces = Faces(deck, spec, vocabulary)

    def play(tx: Transaction, args: Args) -> None:
        face = faces.of(tx.things, args)
        deck.catch_up(tx, args[ACTOR], 1)
        holder = deck.holder(args[ACTOR])
        if args["card"] in tx.things[holder]["discard"]:  # it stays there, for the card that was meant then
            tx.say("{card} was recorded among the discards, by a slip. The real card wins.", args["card"])
        deck.move(tx, (args["card"],), (args[ACTOR], "hand"), (holder, "discard"))
        if tx.for_people:
            words = "{player} plays {card}, {text} ({text}): {text}"
            tx.say(words, args[ACTOR], args["card"], face.name, face.side, face.text)
        tx.discloses = not deck.real(tx.things)
        tx.spend(face.action.cost.total)
        face.action.effect(tx, face_args(args))

    def play_a_proxy(tx: Transaction, args: Args) -> None:
        face, seat = faces.of(tx.things, args), args[ACTOR]
        deck.move(tx, 1, (seat, "hand"), (deck.holder(seat), "deck"))
        words = "{player} plays a proxy of {card}, {text} ({text}): {text}"
        tx.say(words, seat, args["card"], face.name, face.side, face.text)
        tx.say("One of {player}'s real cards goes back into the deck, unseen.", seat)
        tx.spend(face.action.cost.total)
        face.action.effect(tx, face_args(args))

    discards = "T[A['me']]['discard']" if deck.own_decks else "T[0]['discard']"
    holds = AnyOf([IS_REAL, Snippet("A['card'] in T[A['me']]['hand']")])
    of_the_face = Requirement(
        FaceAllows(faces),
        lambda things, args: (
            faces.refusal_reason(things, args, True) or faces.refusal_reason(things, args, False)
        ),
        frozenset({ACTOR, "card"}),
        lambda things, args: faces.refusal_reason(things, args, True) is None,
    )
    in_a_turn = requirement(
        "No card is played before the first turn.", Snippet("T[0]['turn'] > 0"), forceable=False
    )
    has_cards = requirement(
        "A player with no cards has none to play.", Snippet("T[A['me']]['hand_count'] > 0"), ACTOR
    )
    registry.provide(faces)
    registry.reference[f"The {deck.noun}s"] = [
        (f"{rank} {side}: {face.name}.", f"{face.text} Played {face.action.when}.")
        for rank in deck.ranks
        for side in spec.sides
        if (face := faces.faces.get((rank, side)))
    ]
    registry.actions["play"] = Action(
        "play",
        "Play a card",
        play,
        frozenset(phase.id for phase in vocabulary.scenario.phases.turn),
        "during a turn",
        Syntax.from_usage(
            "ME CARD [DETAILS...]",
            SingleParam(ACTOR, PlayerKind(even_out=False), "Who plays a card?"),
            PlayedCardParam(faces),
            FaceDetailsParam(faces),
            shown_as="NAME CARD [PLAYER] [MODEL]",
        ),
        # Whether the card is held is asked last, so that no other refusal can imply that it is.
        needs=(
            in_a_turn,
            has_cards._replace(under_force=lambda t, a: deck.could_hold(t, a[ACTOR], 1)),
            Requirement(
                Snippet(f"A['card'] not in {discards}"),
                lambda t, a: plain_phrase(_REALLY_HELD if deck.real(t) else _DISCARDED),
                frozenset({ACTOR, "card"} if deck.own_decks else {"card"}),
                lambda t, a: deck.real(t) or a["card"] not in t[deck.holder(a.get(ACTOR, GAME))]["discard"],
            ),
            of_the_face,
            requirement(
                "A card is played only from its player's own hand.",
                holds,
                ACTOR,
                "card",
                "details",
                forceable=False,
            ),
        ),
        presentation=Presentation(
            "Plays a card face up, with whatever it needs: a player, a model.",
            key="c",
            interrupt=True,
            warning="The card is shown to everyone.",
            warning_applies=deck.in_the_app,
        ),
        secrecy=Secrecy(private=deck.in_the_app),
        reporting=Reporting(
            kinds=tuple(f"{rank} {side}: {face.name}" for (rank, side), face in faces.faces.items()),
            kind_of=faces.title,
        ),
    )
    usual, name = registry.actions["play"], builtin_action_name("proxy", vocabulary.scenario)
    registry.actions[name] = replace(
        usual,
        name=name,
        label="Play a proxy",
        effect=play_a_proxy,
        needs=(
            must("A proxy stands in for a real card, and the app holds these.", IS_REAL),
            in_a_turn,
            has_cards._replace(under_force=has_cards.holds),
            of_the_face,
        ),
        presentation=Presentation("How a bot plays a card beside real hands.", offered=never),
        secrecy=Secrecy(),
        reporting=Reporting(in_findings=False),
    )
    return faces
