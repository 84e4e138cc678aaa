"""The arguments that name cards which are to change hands."""

from collections.abc import Sequence
from itertools import combinations, islice

from gm_assist.engine.arguments.kinds import NumberKind
from gm_assist.engine.arguments.param import ACTOR, Param, ParamContext, Places
from gm_assist.engine.arguments.questions import Choice, Interview, Question
from gm_assist.engine.arguments.words import Word
from gm_assist.engine.model.dice import Dice
from gm_assist.engine.model.state import with_values
from gm_assist.errors import Invalid
from gm_assist.mechanics.cards.deck import OFFER, Cards, Deck, how_many, standing_offer
from gm_assist.mechanics.cards.faces import Faces
from gm_assist.mechanics.playing_cards import card_label
from gm_assist.scenario.field_store import Args, FieldStore, FieldValue
from gm_assist.text import counted

_MOST_LISTED = 9


class FromHandParam(Param):
    """Some of one player's cards; of real cards, just how many."""

    many = secret = True

    def __init__(self, name: str, holder: str, deck: Deck, prompt: str, faces: Faces) -> None:
        self.name, self.holder, self.deck, self.prompt, self._faces = name, holder, deck, prompt, faces

    def hidden(self, things: FieldStore) -> bool:
        return not self.deck.real(things)

    def parse(self, words: Sequence[Word], things: FieldStore, args: Args) -> Cards:
        texts = [text for word in words for text in word.whole.split(",") if text]
        if not self.deck.real(things):
            return tuple(map(self.deck.parse, texts))
        if len(texts) != 1 or not texts[0].isdecimal():
            raise Invalid("The players hold real cards, so say how many, not which.")
        return NumberKind(0, 0).parse(texts[0], things)

    def spell(self, value: Cards, things: FieldStore, args: Args) -> list[str]:
        return [str(value)] if isinstance(value, int) else list(value)

    def hints(self, things: FieldStore, key: str | None) -> list[str]:
        return []

    def fault(self, value: Cards, things: FieldStore, args: Args) -> str | None:
        holder = things[args[self.holder]]
        if (count := how_many(value)) < 1 or isinstance(value, int) != self.deck.real(things):
            return "At least one card has to change hands."
        if count > holder["hand_count"] and not self.deck.could_hold(things, args[self.holder], count):
            return f"{holder['name']} holds {counted(holder['hand_count'], 'card')}."
        if not isinstance(value, int) and len(set(value).intersection(holder["hand"])) < count:
            return "A player can hand over only cards from their own hand, each once."
        return None

    def options(self, things: FieldStore, args: Args) -> Sequence[Cards]:
        holder = things[args[self.holder]]
        if self.deck.real(things):
            return range(1, min(holder["hand_count"], _MOST_LISTED) + 1)
        return [(card,) for card in holder["hand"]]

    def redraw(self, old: FieldValue, unknown: Places, at: ParamContext, dice: Dice) -> FieldValue:
        return old  # `redealing` plans all of the cards together

    def interview(self, at: ParamContext) -> Interview:
        seat = at.args[self.holder]
        prompt = self.prompt.replace("{}", at.things[seat]["name"], 1)
        if self.deck.real(at.things):
            counts = tuple(Choice(n, counted(how_many(n), "card")) for n in self.options(at.things, at.args))
            return (yield Question(prompt, "pick", counts))
        hand = self._faces.hand(at.things, seat, at.wording)
        choices = tuple(Choice(held.card, f"{held.label:<3} {held.name} ({held.side})") for held in hand)
        return tuple((yield Question(prompt, "several", choices)))


class InReturnParam(FromHandParam):
    """The cards that meet an offer."""

    def options(self, things: FieldStore, args: Args) -> Sequence[Cards]:
        _, wanted = OFFER.of(things[args["other"]]) or ((), 1)
        return (
            list(islice(combinations(things[args[ACTOR]]["hand"], wanted), 50))
            if isinstance(wanted, int)
            else [wanted]
        )

    def interview(self, at: ParamContext) -> Interview:
        offered, wanted = standing_offer(at.things, at.args["other"])
        asked = counted(wanted, "card") if isinstance(wanted, int) else " ".join(map(card_label, wanted))
        seat = at.args[ACTOR]
        theirs = self._faces.hand(with_values(at.things, {(seat, "hand"): offered}), seat, at.wording)
        gains = " ".join(f"{held.label} is {held.name} ({held.side}) for you: {held.text}" for held in theirs)
        prompt = f"You get {' '.join(map(card_label, offered))}. {gains} Mark {asked} to give in return."
        asking = FromHandParam(self.name, self.holder, self.deck, prompt, self._faces)
        return (yield from asking.interview(at))


class WantedParam(FromHandParam):
    """What an offer asks for: so many cards, or certain ones. Whether they are held is not its business."""

    def parse(self, words: Sequence[Word], things: FieldStore, args: Args) -> Cards:
        return self._read(" ".join(word.whole for word in words))

    def fault(self, value: Cards, things: FieldStore, args: Args) -> str | None:
        holder = things[args[self.holder]]
        if how_many(value) < 1 or (not isinstance(value, int) and len(set(value)) < len(value)):
            return "Ask for at least one card, and for each only once."
        too_many = how_many(value) > holder["hand_count"]
        return f"{holder['name']} holds {counted(holder['hand_count'], 'card')}." if too_many else None

    def options(self, things: FieldStore, args: Args) -> Sequence[Cards]:
        return range(1, min(things[args[self.holder]]["hand_count"], 3) + 1)

    def interview(self, at: ParamContext) -> Interview:
        counts = (Choice(n, f"Any {counted(how_many(n), 'card')}") for n in self.options(at.things, at.args))
        count = yield Question(self.prompt, "pick", (*counts, Choice(None, "Cards that I name")))
        return count or self._read((yield Question(f"Type them, as in {self.deck.cards[-1]}.", "text")))

    def _read(self, text: str) -> Cards:
        if text.strip().isdecimal():
            return NumberKind(0, 0).parse(text, [])
        return self.deck.parse_some(text)
