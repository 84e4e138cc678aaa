"""Finds the cards that players can play in reaction to a miniature's order, to a roll, or to a loss."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

from gm_assist.autoplay.legal_moves import Cache, LegalMoveFinder, RandomSource
from gm_assist.autoplay.order_results import DeclaredOrder, PlayedReactionCard, redirected_attack
from gm_assist.autoplay.orders import LegalOrderFinder
from gm_assist.autoplay.proxies import as_proxy, proxy_hand
from gm_assist.engine.arguments.kinds import PlayerArgumentType
from gm_assist.engine.arguments.param import ACTOR, SingleValueParam
from gm_assist.engine.rules.action import Command
from gm_assist.engine.rules.check import compiled_check
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.engine.run.game import Game
from gm_assist.mechanics.cards.faces import CardEffect, DeckCardEffects
from gm_assist.mechanics.miniatures.fighting.attacks import weapon_of
from gm_assist.mechanics.miniatures.fighting.steps import PendingStep
from gm_assist.mechanics.miniatures.fighting_kit import stats_of
from gm_assist.mechanics.miniatures.profiles import MELEE_REACH
from gm_assist.mechanics.miniatures.rules import MiniatureRules
from gm_assist.mechanics.miniatures.schema import ReactionCardSpec
from gm_assist.mechanics.miniatures.sight import engagers, gap_between
from gm_assist.mechanics.miniatures.store import STANDING
from gm_assist.mechanics.playtest_model.model import BotMove
from gm_assist.scenario.field_store import GAME, Args, FieldStore, PieceId, Seat

_SPECIAL_EFFECTS = {
    "cancel": "its activation ends",
    "reverse": "the target attacks it instead",
    "redirect": "it attacks another's miniature",
    "finish": "the target is killed, with no roll",
}
_IN_MELEE_WITHIN = 1.1
"""The inches from an enemy within which a miniature counts as in melee, on a table with no fighting kit."""
_ON_A_MOVE = ("enemy-walks", "enemy-charges", "enemy-retreats")
_NO_ACTION = BotMove()
_UNALTERED: Args = dict.fromkeys(("dice", "percent", "does", "target"))


class PlayableReactionCard(LegalMoveFinder):
    """One reaction card that its holder could play right now, as a move with nothing left to choose."""

    def __init__(self, card: PlayedReactionCard, face: CardEffect, book: Rulebook) -> None:
        super().__init__(_NO_ACTION, book)
        self.card, self.face = card, face

    @property
    def effect_in_words(self) -> str:
        """What the card does to the order, such as "it walks 50% as far"."""
        spec, changes = (
            self.card.effect,
            {name: value for one in self.card.then for name, value in one.args.items()},
        )
        lasting = " against the killer this turn" if spec.when == "loses" else ""
        if spec.when == "enemy-checks" or not spec.changes_the_table:
            return self.face.text
        if dice := changes.get("dice"):
            return f"{dice:+} {'die' if abs(dice) == 1 else 'dice'}".replace("-", "−") + lasting
        if spec.does and (spec.does != "finish" or changes.get("does")):
            return _SPECIAL_EFFECTS[spec.does]
        return f"it moves {spec.move}% as far" if spec.move != 100 else f"odds ×{spec.odds / 100:g}{lasting}"

    @cached_property
    def find(self) -> Callable[[FieldStore, Seat, int, RandomSource], list[Args]]:
        return lambda things, seat, most, random: [{ACTOR: seat}]

    @cached_property
    def find_one(self) -> Callable[[FieldStore, Seat, RandomSource, Cache], Args | None]:
        return lambda things, seat, random, cache: {ACTOR: seat}


class _ReactionCardInHand(NamedTuple):
    """A card in a player's hand whose face can be played on an order."""

    card: str
    face: CardEffect
    effect: ReactionCardSpec
    then: tuple[Command, ...] = ()
    """The commands that would give the card its effect, if it is offered on a roll or a loss."""


class ReactionCardFinder:
    """Finds the reaction cards that each player could play on an order, in games of one scenario."""

    def __init__(
        self, table: MiniatureRules, faces: DeckCardEffects, finders: Sequence[LegalOrderFinder]
    ) -> None:
        self._table, self._faces, self._finders = table, faces, finders

    def offers_on(
        self, game: Game, declared: DeclaredOrder, phase_cache: Cache
    ) -> list[list[PlayableReactionCard]]:
        """List each player's offers for an order: the other players' in their seating, and the
        mover's last.
        """
        things, order, offers = game.state.things, declared.order, []
        mover = things[order.miniature]["owner"]
        if self._table.kit_in(things) and not declared.approach(things).legs:
            return []
        for seat, held in self._holders(game, phase_cache, on_a_move=bool(self._table.kit_in(things))):
            if held := [one for one in held if self._fits(things, declared, seat, one.effect)]:
                offers.append(self._offers(game, seat, order.args["foe"] if seat == mover else mover, held))
        return sorted(filter(None, offers), key=lambda own: own[0].card.seat == mover)

    def offers_on_a_roll(
        self, game: Game, step: PendingStep, phase_cache: Cache
    ) -> list[list[PlayableReactionCard]]:
        """List each player's offers for a roll that is about to be made, with the roller's last."""
        things, offers = game.state.things, []
        roller = step.data if step.kind == "check" else things[step.miniature]["owner"]
        for seat, cards in self._holders(game, phase_cache, on_a_move=False):
            held = [
                one._replace(then=(Command(self._table.names["alter"], _UNALTERED | change),))
                for one in cards
                if (change := self._change_to(things, step, seat, roller, one.effect))
            ]
            if held:
                opponent = things[step.target]["owner"] if seat == roller and step.target else roller
                offers.append(self._offers(game, seat, opponent, held))
        return sorted(filter(None, offers), key=lambda own: own[0].card.seat == roller)

    def _change_to(
        self, things: FieldStore, step: PendingStep, seat: Seat, roller: Seat, effect: ReactionCardSpec
    ) -> Args | None:
        """Return how a reaction card would change the pending roll, or None if it cannot be played on it.

        The change is given as the arguments of the command `alter`, such as extra dice or a new target.
        """
        if effect.when not in (("attacks",) if seat == roller else ("attacked", "enemy-checks")):
            return None
        if effect.when == "enemy-checks":
            return {"does": effect.does, "dice": effect.dice} if step.kind == "check" else None
        if step.kind in ("risky", "check"):
            return {"dice": effect.dice} if effect.dice and effect.melee is None else None
        target = things[step.target]
        if step.purpose != "attack" or target["owner"] == roller:
            return None
        if seat not in (roller, target["owner"]):  # a bystander can spoil a roll, and do no more
            return (
                {"dice": effect.dice} if effect.dice and step.kind == "hit" and effect.melee is None else None
            )
        weapon = weapon_of(step, things[step.miniature])
        if effect.melee not in (None, not weapon.ranged):
            return None
        if step.kind == "harm":
            return {"dice": effect.injury_dice} if effect.injury_dice else None
        if effect.does == "reverse":
            may_strike_back = self._table.orders[step.order - 1].may_target(
                things, seat, things[step.miniature]
            )
            return {"does": "reverse"} if may_strike_back and stats_of(target).melee is not None else None
        if effect.does == "redirect":
            attack = self._finders[step.order - 1].order_at(things, step.miniature, step.target)
            other = attack and redirected_attack(
                things, attack, things[step.miniature]["at"], weapon.range, seat
            )
            return {"target": other.target} if other else None
        if effect.does == "finish" and target["prone"] and target["wound_markers"] >= effect.markers:
            return {"does": "finish"}
        if step.kind == "one roll":
            return {"percent": effect.odds} if effect.odds != 100 else None
        return {"dice": effect.dice} if effect.dice else None

    def offers_after_a_loss(
        self, game: Game, seat: Seat, killer: PieceId, phase_cache: Cache
    ) -> list[PlayableReactionCard]:
        """List the cards that a player could play on having just lost a miniature to another."""
        things, held = game.state.things, []
        foe, is_fought = things[killer]["owner"], self._table.kit_in(things) and not things[killer]["down"]
        for one in self._held_by(game, seat, phase_cache) if foe != seat else ():
            if one.effect.when == "loses":
                edge = {"player": seat, "foe": foe, "percent": one.effect.odds}
                edge |= (
                    {"dice": one.effect.dice, "miniature": killer}
                    if is_fought
                    else {"dice": None, "miniature": None}
                )
                held.append(
                    one._replace(
                        then=(Command(self._table.names["edge"], edge),) * one.effect.changes_the_table
                    )
                )
        return self._offers(game, seat, foe, held, things[killer]["name"]) if held else []

    def _holders(
        self, game: Game, phase_cache: Cache, *, on_a_move: bool
    ) -> list[tuple[Seat, list[_ReactionCardInHand]]]:
        """Return each player who holds cards for an order or a roll, with those cards, or only those for a
        move.
        """
        things = game.state.things
        hands = [things[seat]["hand"] for seat in things[GAME]["living"]]
        if None in hands or (kept := phase_cache.get((self, on_a_move))) is None or kept[0] != hands:
            moments = _ON_A_MOVE if on_a_move else (*_ON_A_MOVE, "attacks", "attacked", "enemy-checks")
            held = (
                (seat, [one for one in self._held_by(game, seat, phase_cache) if one.effect.when in moments])
                for seat in things[GAME]["living"]
            )
            kept = phase_cache[self, on_a_move] = hands, [(seat, cards) for seat, cards in held if cards]
        holders: list[tuple[Seat, list[_ReactionCardInHand]]] = kept[1]
        return holders

    def _held_by(self, game: Game, seat: Seat, phase_cache: Cache) -> list[_ReactionCardInHand]:
        things, effects = game.state.things, self._table.spec.cards
        if (hand := things[seat]["hand"]) is None and seat in game.settings.bots:
            hand = proxy_hand(game, seat)
        held: list[_ReactionCardInHand] | None = phase_cache.get(key := (self, seat, hand))
        if held is None:
            faces = ((card, self._faces.of(things, {ACTOR: seat, "card": card})) for card in hand or ())
            held = phase_cache[key] = [
                _ReactionCardInHand(card, face, effects[face.name])
                for card, face in faces
                if face.name in effects
            ]
        return held

    def _fits(
        self, things: FieldStore, declared: DeclaredOrder, seat: Seat, effect: ReactionCardSpec
    ) -> bool:
        """Say whether an order triggers a card of this player's that has the given effect."""
        order, when = declared.order, effect.when
        figure = things[order.miniature]
        if when in ("loses", "enemy-checks") or (seat == figure["owner"]) != (when == "attacks"):
            return False
        legs = declared.approach(things).legs
        if self._table.kit_in(things):  # cards for an attack wait for its roll
            if when == "enemy-retreats":
                holders = (
                    engagers(self._table, things, order.miniature) if legs[0].manoeuvre == "retreat" else ()
                )
                return any(things[enemy]["owner"] == seat for enemy in holders)
            if when == "enemy-charges":
                return declared.stage(things).legs[-1].manoeuvre == "charge" and order.args["foe"] == seat
            return when == "enemy-walks"
        if when == "enemy-walks":
            return bool(legs)
        if when == "enemy-retreats":
            return bool(legs) and any(
                gap_between(figure, things[own]) <= _IN_MELEE_WITHIN for own in STANDING.of(things[seat])
            )
        is_melee = figure["reach"] <= MELEE_REACH
        if not order.finder.spec.attack or effect.melee not in (None, is_melee):
            return False
        if (when != "attacks" and order.args["foe"] != seat) or not order.can_be_finished(things):
            return False
        if effect.does == "redirect":
            return (
                redirected_attack(
                    things, order, declared.arrival(things), order.finder.rule.range_of(figure), seat
                )
                is not None
            )
        return when != "enemy-charges" or (is_melee and bool(legs))

    def _offers(
        self,
        game: Game,
        seat: Seat,
        opponent: Seat,
        held: list[_ReactionCardInHand],
        model: str | None = None,
    ) -> list[PlayableReactionCard]:
        """Return an offer for each held card that the rules allow.

        A face that names a player gets the opponent, and one that takes a text gets the name of any `model`.
        """
        things, offers = game.state.things, []
        action = game.book.actions[as_proxy(game, Command("play", {})).action]
        for card, face, effect, then in held:
            details = tuple(
                (
                    param.name,
                    opponent
                    if isinstance(param, SingleValueParam) and isinstance(param.kind, PlayerArgumentType)
                    else model
                    if param.is_text and model
                    else param.absent(things, {}),
                )
                for param in face.action.params[1:]
            )
            if not compiled_check(action)(things, args := {ACTOR: seat, "card": card, "details": details}):
                reaction = PlayedReactionCard(seat, opponent, Command(action.name, args), effect, then=then)
                offers.append(PlayableReactionCard(reaction, face, game.book))
        return offers
