"""The arguments of playing a card: which card, and whatever its face asks for."""

from collections.abc import Sequence

from gm_assist.engine.arguments.param import ACTOR, Param, ParamContext, Places
from gm_assist.engine.arguments.questions import Choice, Interview, Question
from gm_assist.engine.arguments.single_param import SingleParam
from gm_assist.engine.arguments.thing_kinds import ANY_PLAYER
from gm_assist.engine.arguments.words import Word
from gm_assist.engine.model.dice import Dice
from gm_assist.engine.rules.check import compiled_check
from gm_assist.engine.rules.choices import ask_for_arguments, legal_completions
from gm_assist.mechanics.cards.face_details import details_lister
from gm_assist.mechanics.cards.faces import Faces
from gm_assist.mechanics.playing_cards import card_label
from gm_assist.scenario.codegen import Constant, Snippet
from gm_assist.scenario.field_store import Args, Evaluator, FieldStore, FieldValue, Predicate
from gm_assist.text import listing


class PlayedCardParam(Param):
    """The card that is played."""

    name = "card"
    secret = True
    none_open = "No card in the hand can be played now."

    def __init__(self, faces: Faces) -> None:
        self.faces, self.deck = faces, faces.deck

    def hidden(self, things: FieldStore) -> bool:
        return not self.deck.real(things)

    def parse(self, words: Sequence[Word], things: FieldStore, args: Args) -> str:
        return self.deck.parse(words[0].whole)

    def in_words(self, value: str, things: FieldStore, args: Args) -> str:
        return card_label(value)

    def spell(self, value: str, things: FieldStore, args: Args) -> list[str]:
        return [value]

    def hints(self, things: FieldStore, key: str | None) -> list[str]:
        return []

    def fault(self, value: str, things: FieldStore, args: Args) -> str | None:
        return None if value in self.deck.cards else f"There is no such {self.deck.noun}."

    def faultless(self) -> Predicate:
        return Snippet("A['card'] in {}", Constant(frozenset(self.deck.cards)))

    def options(self, things: FieldStore, args: Args) -> Sequence[str]:
        if self.deck.real(things):
            return [
                card
                for card in self.deck.cards
                if card not in things[self.deck.holder(args[ACTOR])]["discard"]
            ]
        return self.deck.in_rank_order(things[args[ACTOR]]["hand"])

    def sampler(self) -> tuple[Evaluator, Evaluator | None]:
        return Snippet("T[A['me']]['hand'] or {}(T, {{'me': A['me']}})", Constant(self.options)), None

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
            error = self.faces.unavailable_reason(at.things, at.args[ACTOR], card, at.wording)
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
        return self.faces.of(things, args).action.syntax.reader_of(words, things, {ACTOR: args[ACTOR]})

    def absent(self, things: FieldStore, args: Args) -> FieldValue:
        return self.parse([], things, args)

    def spell(self, value: FieldValue, things: FieldStore, args: Args) -> list[str]:
        return self.faces.of(things, args).action.syntax.spell(dict(value), things)

    def hints(self, things: FieldStore, key: str | None) -> list[str]:
        return SingleParam("player", ANY_PLAYER).hints(things, key)

    def fault(self, value: FieldValue, things: FieldStore, args: Args) -> str | None:
        params = self.faces.of(things, args).action.params
        if not value and len(params) == 1:
            return None
        wanted = [param.name for param in params[1:]]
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
        if lister := details_lister(face):
            return lister(things, args[ACTOR])
        if len(face.params) == 2:
            me, name = args[ACTOR], face.params[1].name
            values, check = face.params[1].samples(things, {ACTOR: me}), compiled_check(face)
            return [((name, one),) for one in values if not check(things, {ACTOR: me, name: one})]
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
    return tuple([pair for pair in args.items() if pair[0] != ACTOR])
