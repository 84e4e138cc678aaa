"""The cards that can be played on an order, and who is offered them when."""

from collections.abc import Callable, Iterator
from functools import cached_property
from math import dist

from gm_assist.bots.legal_moves import Known, MoveSearch, Prompt
from gm_assist.bots.order_results import CardPlayed, Declared, other_target
from gm_assist.bots.proxies import as_proxy, proxy_hand
from gm_assist.engine.arguments.kinds import PlayerKind
from gm_assist.engine.arguments.param import ACTOR, SingleParam
from gm_assist.engine.rules.action import Command
from gm_assist.engine.rules.check import compiled_check
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.engine.run.game import Game
from gm_assist.mechanics.cards.faces import Face, Faces
from gm_assist.mechanics.miniatures.rules import Tabletop
from gm_assist.mechanics.miniatures.schema import ReactionSpec
from gm_assist.mechanics.miniatures.store import MELEE, STANDING
from gm_assist.mechanics.playtest_model.model import BotMove
from gm_assist.scenario.field_store import GAME, Args, FieldStore, Seat

CARD = "~card"
"""Where a choice's arguments keep the `CardPlayed`."""
_ENGAGED = 1.1
_DEEDS = {
    "cancel": "its activation ends",
    "reverse": "the target attacks it instead",
    "redirect": "it attacks another's miniature",
}


class CardOffer(MoveSearch):
    """One card that its holder could play now."""

    is_declared = True

    def __init__(self, card: CardPlayed, face: Face, move: BotMove, book: Rulebook) -> None:
        super().__init__(move, book)
        self.card, self.face, self._args = card, face, {ACTOR: card.seat, CARD: card}

    @property
    def effect(self) -> str:
        """What it does in the model."""
        spec = self.card.effect
        if spec.does:
            return _DEEDS[spec.does]
        if spec.move != 100:
            return f"it walks {spec.move}% as far"
        return f"odds ×{spec.odds / 100:g}" + (
            " against the killer this turn" if spec.when == "loses" else ""
        )

    @cached_property
    def find_one(self) -> Callable[[FieldStore, Seat, Callable[[], float], Known], Args | None]:
        return lambda things, seat, random, known: self._args

    @cached_property
    def find(self) -> Callable[[FieldStore, Seat, int, Callable[[], float]], list[Args]]:
        return lambda things, seat, most, random: [self._args]


class Reactions:
    """Finds the offers in one game."""

    def __init__(self, table: Tabletop, faces: Faces, game: Game) -> None:
        self._effects, self._faces, self._book, self._game = table.spec.cards, faces, game.book, game
        self._action = game.book.actions[as_proxy(game, Command("play", {})).action]
        self._move, self._check = BotMove(None, table.phases, {}), compiled_check(self._action)
        self._held: dict[Seat, tuple[object, list[tuple[str, Face, ReactionSpec]]]] = {}

    def forget_the_hands(self) -> None:
        """Have each hand read again, since a correction can change the faces that its cards show."""
        self._held.clear()

    def before(self, things: FieldStore, declared: Declared) -> list[Prompt]:
        """For the other players in their seating, and last for the one whose order it is."""
        order, prompts = declared.order, []
        mover = things[order.miniature]["owner"]
        for seat in things[GAME]["living"]:
            held = [
                one
                for one in self._cards_of(things, seat)
                if self._is_triggered(things, declared, seat, one[2])
            ]
            if not held:
                continue
            other = order.names["foe"] if seat == mover else mover
            if offers := list(self._offers(things, seat, other, held)):
                prompts.append(Prompt(seat, offers, True))
        return sorted(prompts, key=lambda prompt: prompt.seat == mover)

    def after_a_loss(self, things: FieldStore, seat: Seat, killer: Seat) -> Prompt | None:
        held = [one for one in self._cards_of(things, seat) if one[2].when == "loses"]
        return (
            Prompt(seat, offers, True) if (offers := list(self._offers(things, seat, killer, held))) else None
        )

    def _cards_of(self, things: FieldStore, seat: Seat) -> list[tuple[str, Face, ReactionSpec]]:
        """It is worked out again when the hand or the turn changes."""
        if (hand := things[seat]["hand"]) is None and seat in self._game.settings.bots:
            hand = proxy_hand(self._game, seat)
        now = hand, things[GAME]["turn"]
        if (kept := self._held.get(seat)) is None or kept[0] != now:
            faces = ((card, self._faces.of(things, {ACTOR: seat, "card": card})) for card in now[0] or ())
            kept = (
                now,
                [
                    (card, face, self._effects[face.name])
                    for card, face in faces
                    if face.name in self._effects
                ],
            )
            self._held[seat] = kept
        return kept[1]

    def _is_triggered(self, things: FieldStore, declared: Declared, seat: Seat, effect: ReactionSpec) -> bool:
        order, when = declared.order, effect.when
        own = things[order.miniature]
        if when == "loses" or (seat == own["owner"]) != (when == "attacks"):
            return False
        if when == "enemy-walks":
            return order.gap > 0
        if when == "enemy-retreats":
            near = (things[one]["at"] for one in STANDING.of(things[seat]))
            return order.gap > 0 and any(dist(at, own["at"]) <= _ENGAGED for at in near)
        melee = own["reach"] <= MELEE
        if not (order.search.spec.attack and order.search.can_finish(things, order)) or effect.melee == (
            not melee
        ):
            return False
        if when != "attacks" and order.names["foe"] != seat:
            return False
        if effect.does == "redirect":
            return other_target(things, order, declared.arrival(things), seat) is not None
        return when != "enemy-charges" or (melee and order.gap > 0)

    def _offers(
        self, things: FieldStore, seat: Seat, other: Seat, held: list[tuple[str, Face, ReactionSpec]]
    ) -> Iterator[CardOffer]:
        """A face that names a player names the other one in this order."""
        for card, face, effect in held:
            details = tuple(
                (
                    one.name,
                    other
                    if isinstance(one, SingleParam) and isinstance(one.kind, PlayerKind)
                    else one.absent(things, {}),
                )
                for one in face.action.params[1:]
            )
            if not self._check(things, args := {ACTOR: seat, "card": card, "details": details}):
                yield CardOffer(
                    CardPlayed(seat, Command(self._action.name, args), effect), face, self._move, self._book
                )
