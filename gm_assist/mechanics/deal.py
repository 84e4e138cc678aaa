"""Deals one card of a pile to each of some players or pieces: by the app, or with real cards."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeAlias

from gm_assist.engine.arguments.kinds import PlayerKind
from gm_assist.engine.arguments.param import BY_THE_APP_CHOICE, Param, ParamContext, Places, SingleParam
from gm_assist.engine.arguments.questions import BY_THE_APP, Choice, Interview, Question
from gm_assist.engine.arguments.usage import Slot, read_usage
from gm_assist.engine.arguments.words import Word, spell_word
from gm_assist.engine.compile.actions import free_name
from gm_assist.engine.compile.arguments import value_kind
from gm_assist.engine.compile.steps import Effect
from gm_assist.engine.model.dice import Dice
from gm_assist.engine.model.state import CARDS, REFEREED
from gm_assist.engine.model.transaction import Transaction
from gm_assist.engine.rules.action import ACTOR, Action, Requirement, always, requirement
from gm_assist.engine.rules.registry import Pile, Registry
from gm_assist.errors import Invalid, RuleFault
from gm_assist.scenario.expressions.leaks import check_leak, compile_public, owner_sees
from gm_assist.scenario.expressions.scope import Scope
from gm_assist.scenario.expressions.types import NUMBER, PLAYER, YESNO, list_of, require_type
from gm_assist.scenario.expressions.vocabulary import Vocabulary
from gm_assist.scenario.field_store import GAME, Args, FieldStore, FieldValue
from gm_assist.scenario.limits import LONGEST_LIST
from gm_assist.scenario.problems import Mistake
from gm_assist.scenario.schema.moves import DealSpec
from gm_assist.text import listing, quoted, suggestion

Hands: TypeAlias = tuple[tuple[int, str], ...]
_MISFIT = "Those cards cannot all have come from the pile. Check it, then everyone enters theirs again."


class DealParam(Param):
    name = "cards"
    many = chance = names_players = True

    def __init__(self, spec: DealSpec, vocabulary: Vocabulary) -> None:
        expression = vocabulary.compile.expression
        to = expression(spec.to, Scope())
        taker = to.type.item if to.type.item and to.type.item.name in vocabulary.pieces else PLAYER
        require_type(to.type, list_of(taker.surely()), spec.to)
        check_leak(vocabulary, Scope(), "who is dealt to", to, on=None)
        vocabulary.fallible += [("game", to.run)] * to.may_fail
        self.to, self.to_players = to, taker == PLAYER
        self._taker = value_kind(taker, vocabulary, 0, 0)
        self.field = vocabulary.stored(taker.name, spec.field)
        self.slot = f"{{{taker.name}}}"
        members = self.field.type.members
        if not (members and self.field.type.optional):
            raise Mistake(
                f'{quoted(spec.field)} cannot be dealt; its type must be a set from "values", with a "?"'
            )
        for card in spec.pile:
            if card not in members:
                raise Mistake(f"{quoted(card)} is not a {self.field.type.name}{suggestion(card, members)}")
        self._counts = {
            card: compile_public(vocabulary, count, Scope(), NUMBER, "the pile")
            for card, count in spec.pile.items()
        }
        self._clears = [vocabulary.stored(taker.name, name) for name in spec.clears]
        self.kind = value_kind(self.field.type, vocabulary, 0, 0)
        self.secret = self.field.seen != "all"
        self._curtain = compile_public(vocabulary, spec.curtain, Scope(), YESNO, "the curtain")
        self.flag = f"dealt:{spec.field}"

    def hidden(self, things: FieldStore) -> bool:
        return self.secret and bool(self._curtain(things, {}))

    def by_the_app(self, things: FieldStore) -> bool:
        return bool(things[GAME][CARDS] == "app")

    def seats(self, things: FieldStore) -> list[int]:
        wanted = self.to.run(things, {})
        return sorted({seat for seat in wanted if not things[seat]["out"]})

    def waiting(self, things: FieldStore) -> list[int]:
        return [seat for seat in self.seats(things) if not things[seat].get(self.flag)]

    def nothing_shown(self) -> Requirement:
        def holds(things: FieldStore, args: Args) -> bool:
            return not any(things[seat].get(f"shown:{self.field.name}") for seat in self.seats(things))

        return requirement(f"A {self.field.label} has already been shown.", holds, forceable=False)

    def pile(self, things: FieldStore) -> Counter[str]:
        return +Counter({card: min(count(things, {}), LONGEST_LIST) for card, count in self._counts.items()})

    def size(self, things: FieldStore) -> int:
        return self.pile(things).total()

    def is_owed(self, things: FieldStore, args: Args) -> bool:
        seats = self.seats(things)
        return bool(seats) and not any(things[seat].get(self.flag) for seat in seats)

    def is_done(self, things: FieldStore) -> bool:
        return not self.waiting(things)

    def parse(self, words: Sequence[Word], things: FieldStore, args: Args) -> Hands:
        if any(word.key is None for word in words):
            raise Invalid(f"Give NAME={self.field.label.upper()} for each of {self._names(things)}.")
        return tuple(
            (self._taker.parse(word.key or "", things), self.kind.parse(word.text, things)) for word in words
        )

    def spell(self, value: Hands, things: FieldStore, args: Args) -> list[str]:
        return [f"{spell_word(self._taker.word(seat, things))}={card}" for seat, card in value]

    def hints(self, things: FieldStore, key: str | None) -> list[str]:
        if key is None:
            return [f"{spell_word(self._taker.word(seat, things))}=" for seat in self.seats(things)]
        return list(self.pile(things))

    def fault(self, value: Hands, things: FieldStore, args: Args) -> str | None:
        if sorted(seat for seat, _ in value) != self.seats(things):
            return f"Give one {self.field.label} for each of these, and no other: {self._names(things)}."
        pile = self.pile(things)
        if Counter(card for _, card in value) - pile:
            held = listing(f"{count} {self.kind.label(card, things)}" for card, count in pile.items())
            return f"The pile cannot give those. It holds {held}."
        return None

    def setting(self, things: FieldStore, args: Args) -> str:
        return repr((self.seats(things), sorted(self.pile(things).items())))

    def draw(self, at: ParamContext, dice: Dice) -> Hands:
        return self._fill({}, at.things, dice)

    def redraw(self, old: Hands, unknown: Places, at: ParamContext, dice: Dice) -> Hands:
        return self._fill(
            {seat: card for seat, card in old if (seat, self.field.name) not in unknown}, at.things, dice
        )

    def interview(self, at: ParamContext) -> Interview:
        left, hands = self.pile(at.things), list[tuple[int, str]]()
        for seat in self.seats(at.things):
            choices = [
                Choice(card, self.kind.label(card, at.things), None if count else "None is left in the pile.")
                for card, count in left.items()
            ]
            prompt = f"{self.word_for(seat, at.things)}'s {self.field.label}?"
            card = yield Question(prompt, "pick", (*choices, *([] if hands else [BY_THE_APP_CHOICE])))
            if card == BY_THE_APP:
                return card
            left[card] -= 1
            hands.append((seat, card))
        return tuple(hands)

    def hand_over(self, tx: Transaction, seat: int, card: str | None) -> None:
        """Gives a seat its card, or with None takes it back."""
        tx.set(seat, self.field.name, card)
        tx.set(seat, self.flag, card is not None)
        for field in self._clears:
            tx.set(seat, field.name, field.starting(tx.things, seat))

    def _fill(self, kept: dict[int, str], things: FieldStore, dice: Dice) -> Hands:
        seats = self.seats(things)
        left = dice.shuffled((self.pile(things) - Counter(kept.values())).elements())
        if len(left) + len(kept) < len(seats):
            raise RuleFault(f"The scenario's pile is too small for {len(seats)} players.")
        return tuple((seat, kept.get(seat) or left.pop()) for seat in seats)

    def word_for(self, taker: int, things: FieldStore) -> str:
        return self._taker.word(taker, things)

    def _names(self, things: FieldStore) -> str:
        return listing(self._taker.word(seat, things) for seat in self.seats(things))


class OwnCardParam(SingleParam):
    """The card that one player says they drew. What the others said does not narrow it."""

    def __init__(self, deal: DealParam, prompt: str) -> None:
        super().__init__("card", deal.kind, prompt, secret=True)
        self.deal = deal

    def options(self, things: FieldStore, args: Args) -> Sequence[FieldValue]:
        return list(self.deal.pile(things))

    def fault(self, value: FieldValue, things: FieldStore, args: Args) -> str | None:
        return None if value in self.deal.pile(things) else "That card is not in the pile."

    def redraw(self, old: FieldValue, unknown: Places, at: ParamContext, dice: Dice) -> FieldValue:
        if (at.args[ACTOR], self.deal.field.name) not in unknown:
            return old
        return dice.pick(list(self.deal.pile(at.things).elements()))


def add_deals(vocabulary: Vocabulary, registry: Registry) -> None:
    actions = registry.actions
    for name, spec in vocabulary.scenario.actions.items():
        if spec.deal and name in actions:
            with vocabulary.at(f"actions.{name}.deal"):
                if spec.args or spec.owed:
                    raise Mistake('a deal brings its own "args" and "owed"; take them out')
                deal, declared = DealParam(spec.deal, vocabulary), actions[name]
                actions[name] = _whole_deal(deal, declared)
                registry.piles.append(
                    Pile(name, deal.secret and deal.to_players, deal.to, deal.size, deal.is_done)
                )
                if deal.secret and deal.to_players:
                    own = free_name(f"{name}-own", vocabulary.scenario)
                    actions[own] = _own_entry(own, deal, declared, spec.deal.ask)


def _whole_deal(deal: DealParam, declared: Action) -> Action:
    field, afterwards = deal.field, declared.effect

    def effect(tx: Transaction, args: Args) -> None:
        seats = deal.seats(tx.things)
        again = " again" if len(deal.waiting(tx.things)) < len(seats) else ""
        tx.say(f"Dealt{{text}}: one {{text}} each to {deal.slot}.", again, field.label, tuple(seats))
        for seat, card in args[deal.name]:
            deal.hand_over(tx, seat, card)
            if deal.hidden(tx.things) and deal.to_players:
                tx.call_to_look(seat)
            _tell(tx, deal, seat, card)
        tx.discloses = deal.secret
        tx.alert(None)
        afterwards(tx, args)

    return replace(
        declared,
        effect=effect,
        usage=f"[NAME={field.label.upper()}...]",
        slots=(Slot(deal.name, many=True, optional=True),),
        params=(deal,),
        needs=(
            *declared.needs,
            deal.nothing_shown(),
        ),
        deals=deal.secret,
        owed=deal.is_owed,
        default={},
    )


def _tell(tx: Transaction, deal: DealParam, seat: int, card: str) -> None:
    words = f"{deal.slot}'s {{text}}: {{{deal.field.type.name}}}."
    audience = None if not deal.secret else (seat,) if deal.to_players and owner_sees(deal.field) else ()
    tx.say(words, seat, deal.field.label, card, audience=audience)


def _own_entry(name: str, deal: DealParam, declared: Action, prompt: str) -> Action:
    def real(things: FieldStore, args: Args) -> bool:
        return deal.hidden(things) and not deal.by_the_app(things)

    def owed(things: FieldStore, args: Args) -> bool:
        if things[args[ACTOR]].get(deal.flag):
            return False
        waiting = deal.waiting(things)
        begun = len(waiting) < len(deal.seats(things))
        return args[ACTOR] in waiting and (begun or (real(things, args) and not things[GAME][REFEREED]))

    is_dealt = requirement(
        "This player gets no card.", lambda t, a: a[ACTOR] in deal.seats(t), ACTOR, forceable=False
    )
    return Action(
        name,
        f"Enter my {deal.field.label}",
        _enter_own(deal, declared.effect),
        declared.phases,
        declared.when,
        help="With real cards and no referee: one player's own card. The pile is checked once all are in.",
        usage=f"NAME {deal.field.label.upper()}",
        slots=read_usage("ME CARD"),
        params=(SingleParam(ACTOR, PlayerKind(even_out=False), "Who?"), OwnCardParam(deal, prompt)),
        needs=(*declared.needs, deal.nothing_shown(), is_dealt),
        key="e",
        offered=lambda things, args: ACTOR in args and real(things, args),
        private=always,
        owed=owed,
        due=declared.due,
        in_findings=False,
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
