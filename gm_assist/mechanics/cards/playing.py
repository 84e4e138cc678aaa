"""Playing a card. Which face it shows depends on who holds it, and each face is an action of its own."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from gm_assist.engine.arguments.kinds import ANY_PLAYER, PlayerKind
from gm_assist.engine.arguments.param import Param, ParamContext, Places, SingleParam
from gm_assist.engine.arguments.questions import Choice, Interview, Question
from gm_assist.engine.arguments.usage import read_usage
from gm_assist.engine.arguments.words import Word
from gm_assist.engine.compile.actions import compile_action
from gm_assist.engine.model.dice import Dice
from gm_assist.engine.model.transaction import Transaction
from gm_assist.engine.model.wording import Wording, card_label, plain_phrase
from gm_assist.engine.rules.action import (
    ACTOR,
    Action,
    Requirement,
    ask_for_arguments,
    first_failed_requirement,
    legal_completions,
    refusal_reason,
    requirement,
    unavailable_reason,
)
from gm_assist.engine.rules.registry import HeldCard, Registry
from gm_assist.errors import Illegal
from gm_assist.mechanics.cards.deck import Deck
from gm_assist.scenario.expressions.types import YESNO
from gm_assist.scenario.expressions.vocabulary import PLAYER_SCOPE, Vocabulary
from gm_assist.scenario.field_store import GAME, Args, Evaluator, FieldStore, FieldValue, Phrase
from gm_assist.scenario.problems import Mistake
from gm_assist.scenario.schema.moves import ActionSpec, ArgumentSpec, CardsSpec, FaceSpec
from gm_assist.text import listing, quoted, suggestion

_DISCARDED = "That card is among the discards."
_REALLY_HELD = f'{_DISCARDED} If it is really in the hand, overrule this with "force": the real card wins.'


class Face(NamedTuple):
    side: str
    text: str
    action: Action

    @property
    def name(self) -> str:
        return self.action.label


class Faces:
    def __init__(self, deck: Deck, spec: CardsSpec, vocabulary: Vocabulary) -> None:
        self.deck = deck
        scope = PLAYER_SCOPE.with_name("suit", deck.suit_type)
        self._sides = {
            side: vocabulary.compile.expression(test, scope, YESNO).run for side, test in spec.sides.items()
        }
        self.faces: dict[tuple[str, str], Face] = {}
        for index, face in enumerate(spec.faces):
            with vocabulary.at(path := f"cards.faces[{index}]"):
                self._add(face, vocabulary, path)
        declared = {(rank, face.side) for face in spec.faces for rank in face.ranks}
        missing = [
            f"{rank} {side}" for rank in deck.ranks for side in spec.sides if (rank, side) not in declared
        ]
        if missing or not spec.sides:
            raise Mistake(
                f"every rank needs a face for each side; there is none for {listing(missing) or 'any'}"
            )

    def _add(self, spec: FaceSpec, vocabulary: Vocabulary, path: str) -> None:
        for word, known in ((spec.side, self._sides), *((rank, self.deck.ranks) for rank in spec.ranks)):
            if word not in known:
                raise Mistake(f"{quoted(word)} is not one of this deck's{suggestion(word, known)}")
        fields = {name: getattr(spec, name) for name in ("phases", "musts", "needs", "do", "discloses")}
        as_action = ActionSpec.model_construct(
            label=spec.name,
            usage=f"ME {spec.usage}" if spec.usage else "",
            args={ACTOR: ArgumentSpec.model_construct(type="player"), **spec.args},
            **fields,
        )
        action = compile_action(spec.name, as_action, vocabulary, path)
        if any(param.chance or param.secret for param in action.params):
            raise Mistake("a card is played face up, so its arguments are neither chance nor secret")
        action = replace(action, slots=action.slots[1:], form=f"play NAME CARD {spec.usage}")
        for rank in spec.ranks:
            self.faces[rank, spec.side] = Face(spec.side, spec.text, action)

    def of(self, things: FieldStore, args: Args) -> Face:
        """The face that the card shows in this player's hand: the first side that holds, or the last."""
        card = args["card"]
        holder = {ACTOR: args[ACTOR], "suit": card[-1]}
        for side, holds in self._sides.items():
            if holds(things, holder):
                return self.faces[card[:-1], side]
        return self.faces[card[:-1], next(reversed(self._sides))]

    def title(self, things: FieldStore, args: Args) -> str:
        face = self.of(things, args)
        return f"{args['card'][:-1]} {face.side}: {face.name}"

    def allows(self, things: FieldStore, args: Args) -> bool:
        face = self.of(things, args).action
        if things[GAME]["phase"] not in face.phases:
            return False
        return not (face.needs or args.get("details")) or not first_failed_requirement(
            face, things, _face_args(args)
        )

    def objection(self, things: FieldStore, args: Args, forced: bool) -> Phrase | None:
        return refusal_reason(self.of(things, args).action, things, _face_args(args), forced)

    def closed(self, things: FieldStore, seat: int, card: str, wording: Wording) -> Illegal | None:
        return unavailable_reason(
            self.of(things, {ACTOR: seat, "card": card}).action, things, {ACTOR: seat}, wording
        )

    def hand(self, things: FieldStore, seat: int, wording: Wording) -> list[HeldCard]:
        held = []
        for card in self.deck.in_rank_order(things[seat]["hand"]):
            face = self.of(things, {ACTOR: seat, "card": card})
            error = self.closed(things, seat, card, wording)
            early = things[GAME]["phase"] not in face.action.phases
            reason = f"Only {face.action.when}." if early else str(error) if error else None
            forceable = bool(error and error.forceable)
            held.append(HeldCard(card, card_label(card), face.side, face.name, face.text, reason, forceable))
        return held


def _face_args(args: Args) -> Args:
    return {ACTOR: args[ACTOR], **dict(args.get("details", ()))}


class PlayedCardParam(Param):
    name = "card"
    secret = True
    none_open = "No card in the hand can be played now."

    def __init__(self, faces: Faces) -> None:
        self.faces, self.deck = faces, faces.deck

    def hidden(self, things: FieldStore) -> bool:
        return not self.deck.real(things)

    def parse(self, words: Sequence[Word], things: FieldStore, args: Args) -> str:
        return self.deck.parse(words[0].whole)

    def spell(self, value: str, things: FieldStore, args: Args) -> list[str]:
        return [value]

    def hints(self, things: FieldStore, key: str | None) -> list[str]:
        return []

    def fault(self, value: str, things: FieldStore, args: Args) -> str | None:
        return None if value in self.deck.cards else f"There is no such {self.deck.noun}."

    def options(self, things: FieldStore, args: Args) -> Sequence[str]:
        if self.deck.real(things):
            return [card for card in self.deck.cards if card not in things[GAME]["discard"]]
        return self.deck.in_rank_order(things[args[ACTOR]]["hand"])

    def sampler(self) -> tuple[Evaluator, Evaluator | None]:
        return lambda things, args: things[args[ACTOR]]["hand"] or self.options(things, args), None

    def redraw(self, old: FieldValue, unknown: Places, at: ParamContext, dice: Dice) -> FieldValue:
        return old

    def interview(self, at: ParamContext) -> Interview:
        if not self.deck.real(at.things):
            return (
                yield Question(
                    "Which card?",
                    "pick",
                    tuple(self._choice(card, at) for card in self.options(at.things, at.args)),
                )
            )
        ranks = []
        for rank in self.deck.ranks:
            names = dict.fromkeys(face.name for (own, _), face in self.faces.faces.items() if own == rank)
            ranks.append(Choice(rank, f"{rank:<2} {' / '.join(names)}", key=rank[-1].lower()))
        rank = yield Question("Which rank?", "pick", tuple(ranks))
        suits = tuple(self._choice(rank + suit, at)._replace(key=suit.lower()) for suit in self.deck.suits)
        return (yield Question("Which suit?", "pick", suits))

    def _choice(self, card: str, at: ParamContext) -> Choice:
        face, error = self.faces.of(at.things, {**at.args, "card": card}), at.refusal(card)
        if not (error or at.forced):
            error = self.faces.closed(at.things, at.args[ACTOR], card, at.wording)
        label = f"{card_label(card):<3} {face.name} ({face.side})"
        return Choice(card, label, str(error) if error else None, bool(error and error.forceable))


class FaceDetailsParam(Param):
    """Whatever the card's face asks for, as pairs of name and value. The face's own check judges them."""

    name = "details"
    many = optional = True

    def __init__(self, faces: Faces) -> None:
        self.faces = faces

    def parse(self, words: Sequence[Word], things: FieldStore, args: Args) -> FieldValue:
        return _pairs(self.faces.of(things, args).action.parse(words, things, {ACTOR: args[ACTOR]}))

    def reader_of(self, words: Sequence[Word], things: FieldStore, args: Args) -> Param | None:
        if not args.keys() >= {ACTOR, "card"}:
            return None
        return self.faces.of(things, args).action.reader_of(words, things, {ACTOR: args[ACTOR]})

    def absent(self, things: FieldStore, args: Args) -> FieldValue:
        return self.parse([], things, args)

    def spell(self, value: FieldValue, things: FieldStore, args: Args) -> list[str]:
        return self.faces.of(things, args).action.spell(dict(value), things)

    def hints(self, things: FieldStore, key: str | None) -> list[str]:
        return SingleParam("player", ANY_PLAYER).hints(things, key)

    def fault(self, value: FieldValue, things: FieldStore, args: Args) -> str | None:
        wanted = [param.name for param in self.faces.of(things, args).action.params[1:]]
        if not (value or wanted):
            return None
        return (
            None
            if sorted(dict(value)) == sorted(wanted)
            else f"This card needs: {listing(wanted) or 'nothing more'}."
        )

    def options(self, things: FieldStore, args: Args) -> Sequence[FieldValue]:
        return [
            _pairs(way)
            for way in legal_completions(self.faces.of(things, args).action, things, {ACTOR: args[ACTOR]})
        ]

    def samples(self, things: FieldStore, args: Args) -> Sequence[FieldValue]:
        face = self.faces.of(things, args).action
        if len(face.params) == 1:
            return [()]
        if len(face.params) == 2:  # the usual case, which needs no search
            me, name = args[ACTOR], face.params[1].name
            values = face.params[1].samples(things, {ACTOR: me})
            return [
                ((name, one),)
                for one in values
                if not first_failed_requirement(face, things, {ACTOR: me, name: one})
            ]
        return [_pairs(way) for way in legal_completions(face, things, {ACTOR: args[ACTOR]}, made_up=True)]

    def sampler(self) -> tuple[Evaluator, Evaluator | None]:
        return self.samples, None

    def interview(self, at: ParamContext) -> Interview:
        face = self.faces.of(at.things, at.args).action
        return _pairs(
            (
                yield from ask_for_arguments(
                    face, at.things, {ACTOR: at.args[ACTOR]}, at.forced, at.wording, secrets=False
                )
            )
        )


def _pairs(args: Args) -> tuple[tuple[str, FieldValue], ...]:
    return tuple((name, value) for name, value in args.items() if name != ACTOR)


def add_playing(deck: Deck, spec: CardsSpec, vocabulary: Vocabulary, registry: Registry) -> None:
    faces = Faces(deck, spec, vocabulary)

    def play(tx: Transaction, args: Args) -> None:
        face = faces.of(tx.things, args)
        deck.catch_up(tx, args[ACTOR], 1)
        if args["card"] in tx.things[GAME]["discard"]:  # it stays there too, for the card that was meant then
            tx.say("{card} was recorded among the discards, by a slip. The real card wins.", args["card"])
        deck.move(tx, (args["card"],), (args[ACTOR], "hand"), (GAME, "discard"))
        tx.say(
            "{player} plays {card}, {text} ({text}): {text}",
            args[ACTOR],
            args["card"],
            face.name,
            face.side,
            face.text,
        )
        tx.discloses = not deck.real(tx.things)
        tx.spend(face.action.cost)
        face.action.effect(tx, _face_args(args))

    def holds(things: FieldStore, args: Args) -> bool:
        return deck.real(things) or args["card"] in things[args[ACTOR]]["hand"]

    of_the_face = Requirement(
        faces.allows,
        lambda things, args: faces.objection(things, args, True) or faces.objection(things, args, False),
        frozenset({ACTOR, "card"}),
        lambda things, args: faces.objection(things, args, True) is None,
    )
    registry.hand = faces.hand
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
        help="Plays a card face up, with whatever it needs: a player, a model.",
        usage="NAME CARD [PLAYER] [MODEL]",
        slots=read_usage("ME CARD [DETAILS...]"),
        params=(
            SingleParam(ACTOR, PlayerKind(even_out=False), "Who plays a card?"),
            PlayedCardParam(faces),
            FaceDetailsParam(faces),
        ),
        # Whether the card is held is asked last, so that no other refusal can imply that it is.
        needs=(
            requirement(
                "No card is played before the first turn.", lambda t, a: t[GAME]["turn"] > 0, forceable=False
            ),
            requirement(
                "A player with no cards has none to play.", lambda t, a: t[a[ACTOR]]["hand_count"] > 0, ACTOR
            )._replace(under_force=lambda t, a: deck.could_hold(t, a[ACTOR], 1)),
            Requirement(
                lambda t, a: a["card"] not in t[GAME]["discard"],
                lambda t, a: plain_phrase(_REALLY_HELD if deck.real(t) else _DISCARDED),
                frozenset({"card"}),
                lambda t, a: deck.real(t) or a["card"] not in t[GAME]["discard"],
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
        key="c",
        private=deck.in_the_app,
        warning="The card is shown to everyone.",
        warning_applies=deck.in_the_app,
        interrupt=True,
        kinds=tuple(f"{rank} {side}: {face.name}" for (rank, side), face in faces.faces.items()),
        kind_of=faces.title,
    )
