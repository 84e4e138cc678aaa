"""Chooses by what it can work out and by learned weights: first the kind of move, and then its arguments.

Where a table is played for VP, an order is chosen whole.
"""

from collections.abc import Iterator, Sequence
from operator import add
from typing import TypeVar, cast
from weakref import WeakKeyDictionary

from gm_assist.bots.legal_moves import BotChoice, Decision, MoveSearch, NoMove, Prompt
from gm_assist.bots.models import tabletop_of
from gm_assist.bots.orders import HOLD, ORDER, PLACES, OrderSearch, drawn_miniature
from gm_assist.bots.reactions import CardOffer
from gm_assist.bots.scheduler import Scheduler
from gm_assist.bots.tactics.eyes import Heeded, eyes_for, family_of
from gm_assist.bots.tactics.forks import Fork, Taste
from gm_assist.bots.tactics.moves import (
    Arguments,
    describe_aim,
    describe_kind,
    describe_miniature,
    describe_plan,
    heading_of,
    worth_of_guesses,
    worth_of_kind,
    worth_of_orders,
)
from gm_assist.bots.tactics.sight import Sight
from gm_assist.bots.tactics.standing import as_last_measured
from gm_assist.bots.tactics.table.deployment import redeployment
from gm_assist.bots.tactics.table.nearest import nearest_orders
from gm_assist.bots.tactics.table.plans import Plans, next_to_act, plain_walk
from gm_assist.bots.tactics.table.stakes import Stakes
from gm_assist.bots.tactics.trades import CardWorths
from gm_assist.bots.tactics.witness import Witness
from gm_assist.bots.tactics.worths import Weights, Worths
from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.run.game import Game
from gm_assist.scenario.field_store import Args, PieceId, Seat

_MOST_ARGUMENTS = 24
_SHARPNESS = 32
"""What a plan adds to its score if it is worth the most that is at stake."""
_HOPELESS = 4
"""A way that begins so far behind the best is not looked at further."""
_A_TRADE = 25
"""What one VP in cards adds to the score of a trade."""
_A_REACTION = 3.5
"""The score of playing a card on an order, which is offered only where it helps."""
_Way = TypeVar("_Way")
_witnesses = WeakKeyDictionary[Game, Witness]()


def sight_of(scheduler: Scheduler, seat: Seat, heeded: Heeded = None) -> Sight:
    if (sight := scheduler.known.get((heeded, seat))) is None:
        game, witness = scheduler.game, None
        if (eyes := eyes_for(game.book, heeded)).infers_roles:
            witness = _witnesses.get(game) or _witnesses.setdefault(game, Witness(game.book))
            witness.catch_up(game)
        sight = scheduler.known[heeded, seat] = Sight(eyes, as_last_measured(game), seat, witness)
    found: Sight = sight
    return found


class Policy:
    """With no weights it goes only by what it can work out. `sharpness` below 1 makes it more careless."""

    def __init__(
        self, weights: Weights, sharpness: float = 1, *, rolls: bool = False, learns: bool = False
    ) -> None:
        """With `rolls` it carries out its own attempts, and finds arguments only for those that succeed.

        Unless it `learns`, it reads only what it has a weight for.
        """
        cues = (cue for headings in weights.values() for table in headings.values() for cue in table)
        self._heeded = None if learns else frozenset(map(family_of, cues))
        self._weights, self._sharpness, self._rolls = weights, sharpness, rolls
        self._tastes: dict[str, Taste] = {}

    def __call__(self, scheduler: Scheduler, prompt: Prompt) -> Decision:
        return self.decide(scheduler, prompt, [])

    def decide(self, scheduler: Scheduler, prompt: Prompt, taken: list[tuple[Fork, int]]) -> Decision:
        """Adds to `taken` each fork that it came to, and the way that it took."""
        if prompt.deploys:
            return _deployment(scheduler.game, prompt.seat)
        if not prompt.searches:
            return NoMove.NOTHING_LEGAL
        random = scheduler.rng.random
        if isinstance(prompt.searches[0], OrderSearch) and scheduler.game.book.schedule.is_scored:
            stakes = self._stakes(scheduler, prompt)
            miniature = next_to_act(scheduler.game.state.things, stakes, random)
            fork = self._among_plans(scheduler, prompt, stakes, miniature)
            taken.append((fork, at := fork.draw(random)))
            if order := fork.ways[at]:
                return BotChoice(order.search, {ACTOR: prompt.seat, ORDER: order})
            return BotChoice(prompt.searches[0], {ACTOR: prompt.seat, HOLD: miniature})
        kinds = self.kinds(scheduler, prompt)
        while any(kinds.shares):
            if (search := kinds.ways[at := kinds.draw(random)]) is None:
                taken.append((kinds, at))
                return (
                    NoMove.PASSED if self._has_a_move(scheduler, prompt.seat, kinds) else NoMove.NOTHING_LEGAL
                )
            if self._rolls and search.odds and not search.move.otherwise:
                if self._attempt(scheduler, prompt.seat, search):
                    return NoMove.PASSED
            elif (fork := self.arguments(scheduler, prompt.seat, search)).ways:
                taken += (kinds, at), (fork, way := fork.draw(random))
                return BotChoice(search, fork.ways[way])
            kinds.shares[at] = 0
        return NoMove.NOTHING_LEGAL

    def _attempt(self, scheduler: Scheduler, seat: Seat, search: MoveSearch) -> bool:
        """Whether there was one to make."""
        random = scheduler.rng.random
        if not search.find_one(scheduler.game.state.things, seat, random, scheduler.known):
            return False
        if random() < scheduler.odds[search.odds or ""]:
            fork = self.arguments(scheduler, seat, search)
            scheduler.carry_out(BotChoice(search, fork.ways[fork.draw(random)]), True)
        return True

    def kinds(self, scheduler: Scheduler, prompt: Prompt) -> Fork:
        """A pass is None. A kind's share is put to 0 when it turns out to have no legal move."""
        key = id(prompt.searches), prompt.seat, prompt.may_pass
        if (kept := scheduler.known.get(key)) is None:
            things, seat, random = scheduler.game.state.things, prompt.seat, scheduler.rng.random
            searches = prompt.searches
            if len(searches) < 4:  # these are often all closed, and then there is nothing to look at
                searches = [one for one in searches if one.find_one(things, seat, random, scheduler.known)]
            ways = (*searches, None) if prompt.may_pass else tuple(searches)
            fork = self._among_kinds(scheduler, seat, ways) if len(ways) > 1 else Fork(ways)
            kept = scheduler.known[key] = fork, prompt.searches  # which keeps its id from being used again
        found: Fork = kept[0]
        return found

    def rule_out(self, scheduler: Scheduler, seat: Seat, kinds: Fork) -> None:
        """Every kind that has no legal move."""
        for _ in self._open_kinds(scheduler, seat, kinds):
            pass

    def arguments(self, scheduler: Scheduler, seat: Seat, search: MoveSearch) -> Fork:
        if isinstance(search, OrderSearch):
            return self._among_orders(scheduler, seat, search)
        if (fork := scheduler.known.get((search, seat))) is None:
            ways = search.find(scheduler.game.state.things, seat, _MOST_ARGUMENTS, scheduler.rng.random)
            if ways and search.move.action == "play" and eyes_for(scheduler.game.book).has_cards:
                sight = sight_of(scheduler, seat, self._heeded)
                cards = self.cards(scheduler, sight)
                ways = [args for args in ways if not cards.is_a_gift(sight.things, args["card"])]
            fork = scheduler.known[search, seat] = self._among(scheduler, seat, search, ways)
        found: Fork = fork
        return found

    def _stakes(self, scheduler: Scheduler, prompt: Prompt) -> Stakes:
        key = self, prompt.seat
        if (stakes := scheduler.kept.get(key)) is None:
            searches = [one for one in prompt.searches if isinstance(one, OrderSearch)]
            worths = self.worths(sight_of(scheduler, prompt.seat, self._heeded))
            stakes = scheduler.kept[key] = Stakes(scheduler, searches, prompt.seat, worths)
        found: Stakes = stakes
        return found

    def cards(self, scheduler: Scheduler, sight: Sight) -> CardWorths:
        if (cards := scheduler.kept.get(key := (self, sight.seat, CardWorths))) is None:
            cards = scheduler.kept[key] = CardWorths(
                sight.eyes.book, sight.things, sight.seat, self.worths(sight)
            )
        found: CardWorths = cards
        return found

    def worths(self, sight: Sight) -> Worths:
        return Worths(self._weights, sight.things, sight.seat, sight.rivals, sight.role_of)

    def taste(self, role: str) -> Taste:
        return self._tastes.get(role) or self._tastes.setdefault(
            role, Taste(self._weights, role, self._sharpness)
        )

    def _among_plans(self, scheduler: Scheduler, prompt: Prompt, stakes: Stakes, miniature: PieceId) -> Fork:
        """None ends the miniature's activation."""
        game, searches = scheduler.game, cast(Sequence[OrderSearch], prompt.searches)
        plans = Plans(game.state.things, game.book, stakes, searches, miniature)
        found, sharpness = plans.shortlist(scheduler.rng.random), _SHARPNESS / plans.most_at_stake()
        if len(found) == 1:
            return Fork([found[0].order])
        sight = sight_of(scheduler, prompt.seat, self._heeded)
        shares = worth_of_orders(sight, [plan.order for plan in found])
        priors = [
            self._sharpness * sharpness * plan.worth + own for plan, own in zip(found, shares, strict=True)
        ]
        found, priors = _hopeful(found, priors)
        if len(found) == 1:
            return Fork([found[0].order])
        doer = describe_miniature(sight, miniature, plans.left)
        descriptions = [describe_plan(sight, plan, doer, plans.left) for plan in found]
        return self.taste(sight.role).fork([plan.order for plan in found], descriptions, priors)

    def _among_kinds(self, scheduler: Scheduler, seat: Seat, ways: tuple[MoveSearch | None, ...]) -> Fork:
        sight, first = sight_of(scheduler, seat, self._heeded), ways[0]
        is_an_answer = first is not None and (first.move.reply or isinstance(first, CardOffer))
        if self._heeded is not None and not is_an_answer:
            return self.taste(sight.role).fork_of_kinds(ways, sight)
        priors = [self._prior(scheduler, sight, one) if one else 0 for one in ways]
        return self.taste(sight.role).fork(
            ways, [describe_kind(sight, one) if one else [] for one in ways], priors
        )

    def _among(self, scheduler: Scheduler, seat: Seat, search: MoveSearch, ways: list[Args]) -> Fork:
        if len(ways) < 2:
            return Fork(ways)
        sight, heading = sight_of(scheduler, seat, self._heeded), heading_of(search)
        if search.move.action in ("offer", "accept") and sight.eyes.has_cards:
            cards = self.cards(scheduler, sight)
            priors = [-_A_TRADE * cards.cost_of(sight.things, args) for args in ways]
        else:
            priors = worth_of_guesses(sight, search, ways)
        if priors:
            ways, priors = _hopeful(ways, priors)
        return self.taste(sight.role).fork(ways, Arguments(sight, heading, search).describe_all(ways), priors)

    def _among_orders(self, scheduler: Scheduler, seat: Seat, search: OrderSearch) -> Fork:
        things, random, known = scheduler.game.state.things, scheduler.rng.random, scheduler.known
        miniature, left = drawn_miniature(search.table, things, seat, random, known)
        orders, priors = nearest_orders(things, search, miniature, random)
        if len(orders) < 2:
            return Fork([{ACTOR: seat, ORDER: order} for order in orders])
        sight = sight_of(scheduler, seat, self._heeded)
        orders, priors = _hopeful(orders, [*map(add, priors, worth_of_orders(sight, orders))])
        descriptions = [describe_aim(sight, order, left[0]) for order in orders]
        return self.taste(sight.role).fork(
            [{ACTOR: seat, ORDER: order} for order in orders], descriptions, priors
        )

    def _prior(self, scheduler: Scheduler, sight: Sight, kind: MoveSearch) -> float:
        if isinstance(kind, CardOffer):
            return _A_REACTION
        if kind.move.action == "accept" and sight.eyes.has_cards:
            return _A_TRADE * self.cards(scheduler, sight).gain_by_accepting(sight.things)
        return worth_of_kind(sight.eyes, kind)

    def _has_a_move(self, scheduler: Scheduler, seat: Seat, kinds: Fork) -> bool:
        return next(self._open_kinds(scheduler, seat, kinds), None) is not None

    def _open_kinds(self, scheduler: Scheduler, seat: Seat, kinds: Fork) -> Iterator[MoveSearch]:
        things, random, known = scheduler.game.state.things, scheduler.rng.random, scheduler.known
        for at, search in enumerate(kinds.ways):
            if search and kinds.shares[at]:
                if search.find_one(things, seat, random, known):
                    yield search
                else:
                    kinds.shares[at] = 0


def _hopeful(ways: list[_Way], priors: list[float]) -> tuple[list[_Way], list[float]]:
    least = max(priors) - _HOPELESS
    kept = [at for at, prior in enumerate(priors) if prior > least]
    return [ways[at] for at in kept], [priors[at] for at in kept]


def _deployment(game: Game, seat: Seat) -> Decision:
    """Where there are no VP to race for, it stays where the app has put it."""
    table = tabletop_of(game.book)
    if game.book.schedule.is_scored and (places := redeployment(table, game.state.things, seat)):
        return BotChoice(plain_walk(table, game.book), {ACTOR: seat, PLACES: places})
    return NoMove.NOTHING_LEGAL
