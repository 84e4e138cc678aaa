"""Chooses by learned weights: first the kind of move, and then its arguments. An order is chosen whole."""

from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, repeat
from math import exp
from typing import Any, cast
from weakref import WeakKeyDictionary

from gm_assist.bots.legal_moves import BotChoice, Decision, MoveSearch, NoMove, Prompt
from gm_assist.bots.models import tabletop_of
from gm_assist.bots.orders import HOLD, ORDER, PLACES, OrderSearch
from gm_assist.bots.reactions import CardOffer
from gm_assist.bots.scheduler import Scheduler
from gm_assist.bots.tactics.eyes import Heeded, eyes_for, family_of
from gm_assist.bots.tactics.moves import (
    Arguments,
    Description,
    describe_kind,
    describe_miniature,
    describe_plan,
    heading_of,
    worth_of_guesses,
    worth_of_orders,
)
from gm_assist.bots.tactics.sight import Sight
from gm_assist.bots.tactics.standing import as_last_measured
from gm_assist.bots.tactics.table.deployment import redeployment
from gm_assist.bots.tactics.table.plans import Plans, next_to_act, plain_walk
from gm_assist.bots.tactics.table.stakes import Stakes
from gm_assist.bots.tactics.trades import CardWorths
from gm_assist.bots.tactics.witness import Witness
from gm_assist.bots.tactics.worths import Weights, Worths
from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.run.game import Game
from gm_assist.scenario.field_store import Args, PieceId, Seat

_MOST_ARGUMENTS = 24
_SHARPNESS, _ROUGH = 32, 1
"""What one VP of a plan's worth adds to its score. In a game without VP, that worth is a rough guide."""
_A_TRADE, _A_REACTION = 25, 3.5
_HOPELESS = 6
"""A plan that begins so far behind the best is not looked at further."""
_ZEROS = repeat(0.0)
_witnesses = WeakKeyDictionary[Game, Witness]()


class Fork:
    """One choice among several ways, each with its description and its share of the chance."""

    __slots__ = ("descriptions", "shares", "ways")

    def __init__(
        self, ways: Sequence[Any], descriptions: Sequence[Description], scores: Sequence[float]
    ) -> None:
        top = max(scores, default=0)
        self.ways, self.descriptions, self.shares = (
            ways,
            descriptions,
            [exp(max(score - top, -30)) for score in scores],
        )

    def draw(self, random: Callable[[], float]) -> int:
        sums = [*accumulate(self.shares)]
        return bisect(sums, random() * sums[-1], hi=len(sums) - 1)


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
    """With no weights it plays about as `random` does. `sharpness` below 1 makes it more careless."""

    def __init__(
        self, weights: Weights, sharpness: float = 1, *, rolls: bool = False, learns: bool = False
    ) -> None:
        """With `rolls` it carries out its own attempts, and finds arguments only for those that succeed.

        Unless it `learns`, it reads only what it has a weight for.
        """
        cues = (cue for headings in weights.values() for table in headings.values() for cue in table)
        self._heeded = None if learns else frozenset(map(family_of, cues))
        self._weights, self._sharpness, self._rolls = weights, sharpness, rolls
        self._merged: dict[str, dict[str, dict[str, float]]] = {}

    def __call__(self, scheduler: Scheduler, prompt: Prompt) -> Decision:
        return self.decide(scheduler, prompt, [])

    def decide(self, scheduler: Scheduler, prompt: Prompt, taken: list[tuple[Fork, int]]) -> Decision:
        """Adds to `taken` each fork that it came to, and the way that it took."""
        if prompt.deploys:
            return _deployment(scheduler.game, prompt.seat)
        if not prompt.searches:
            return NoMove.NOTHING_LEGAL
        random = scheduler.rng.random
        if isinstance(prompt.searches[0], OrderSearch):
            stakes = self.stakes(scheduler, prompt)
            miniature = next_to_act(scheduler.game.state.things, stakes, random)
            fork = self.orders(scheduler, prompt, miniature)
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
            ways: list[MoveSearch | None] = [*prompt.searches]
            if len(ways) < 4:  # these are often all closed, and then there is nothing to look at
                ways = [one for one in prompt.searches if one.find_one(things, seat, random, scheduler.known)]
            ways += [None] if prompt.may_pass else []
            if len(ways) > 1:
                sight = sight_of(scheduler, seat, self._heeded)
                kinds = [describe_kind(sight, one) if one else [] for one in ways]
                fork = self._fork(
                    sight,
                    ways,
                    kinds,
                    [
                        self._prior(scheduler, sight, one)
                        if one and (one.move.reply or one.is_declared)
                        else 0
                        for one in ways
                    ],
                )
            else:
                fork = Fork(ways, [[]] * len(ways), [0] * len(ways))
            kept = scheduler.known[key] = fork, prompt.searches  # which keeps its id from being used again
        found: Fork = kept[0]
        return found

    def rule_out(self, scheduler: Scheduler, seat: Seat, kinds: Fork) -> None:
        """Every kind that has no legal move."""
        for _ in self._open_kinds(scheduler, seat, kinds):
            pass

    def arguments(self, scheduler: Scheduler, seat: Seat, search: MoveSearch) -> Fork:
        if (fork := scheduler.known.get((search, seat))) is None:
            ways = search.find(scheduler.game.state.things, seat, _MOST_ARGUMENTS, scheduler.rng.random)
            fork = scheduler.known[search, seat] = self._among(scheduler, seat, search, ways)
        found: Fork = fork
        return found

    def stakes(self, scheduler: Scheduler, prompt: Prompt) -> Stakes:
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

    def orders(self, scheduler: Scheduler, prompt: Prompt, miniature: PieceId) -> Fork:
        """None ends the miniature's activation."""
        game, searches = scheduler.game, cast(Sequence[OrderSearch], prompt.searches)
        plans = Plans(game.state.things, game.book, self.stakes(scheduler, prompt), searches, miniature)
        found = plans.shortlist(scheduler.rng.random) if game.book.schedule.is_scored else plans.all()
        best = max([plan.worth for plan in found])
        sharpness = self._sharpness * (
            _SHARPNESS / plans.most_at_stake() if game.book.schedule.is_scored else _ROUGH
        )
        found = [plan for plan in found if (best - plan.worth) * sharpness < _HOPELESS]
        ways = [plan.order for plan in found]
        if len(found) == 1:
            return Fork(ways, [[]], [0])
        sight = sight_of(scheduler, prompt.seat, self._heeded)
        doer = describe_miniature(sight, miniature, plans.left)
        priors = [
            sharpness * plan.worth + prior
            for plan, prior in zip(found, worth_of_orders(sight, ways), strict=True)
        ]
        return self._fork(
            sight, ways, [describe_plan(sight, plan, doer, plans.left) for plan in found], priors
        )

    def weights_of(self, role: str, description: Description) -> dict[str, float]:
        """What each cue adds to a move's score."""
        found: dict[str, float] = {}
        for heading, cues in description:
            for cue in cues:
                found[cue] = found.get(cue, 0) + self._tables(role).get(heading, {}).get(cue, 0)
        return found

    def _among(self, scheduler: Scheduler, seat: Seat, search: MoveSearch, ways: list[Args]) -> Fork:
        if len(ways) < 2:
            return Fork(ways, [[]] * len(ways), [0] * len(ways))
        sight, heading = sight_of(scheduler, seat, self._heeded), heading_of(search)
        descriptions = [*map(Arguments(sight, heading, search).describe, ways)]
        if search.move.action in ("offer", "accept") and sight.eyes.has_cards:
            cards = self.cards(scheduler, sight)
            priors = [-_A_TRADE * cards.of(sight.things, args["cards"]) for args in ways]
            return self._fork(sight, ways, descriptions, priors)
        return self._fork(sight, ways, descriptions, worth_of_guesses(sight, search, ways))

    def _prior(self, scheduler: Scheduler, sight: Sight, answer: MoveSearch) -> float:
        """A card is offered for an order only where it helps; and a trade is worth what its cards are."""
        if isinstance(answer, CardOffer):
            return _A_REACTION
        if answer.move.action == "accept" and sight.eyes.has_cards:
            return _A_TRADE * self.cards(scheduler, sight).gain_by_accepting(sight.things)
        return 0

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

    def _fork(
        self, sight: Sight, ways: Sequence[Any], descriptions: list[Description], priors: Sequence[float] = ()
    ) -> Fork:
        tables, scores = self._tables(sight.role), [*priors] or [0.0] * len(ways)
        sums: dict[tuple[str, int], float] = {}
        for at, description in enumerate(descriptions):
            for heading, cues in description:
                if table := tables.get(heading):
                    if (part := sums.get(key := (heading, id(cues)))) is None:
                        part = sums[key] = sum(map(table.get, cues, _ZEROS))
                    scores[at] += part
        return Fork(ways, descriptions, scores)

    def _tables(self, role: str) -> dict[str, dict[str, float]]:
        if (tables := self._merged.get(role)) is None:
            tables = self._merged[role] = {}
            for whose in dict.fromkeys(("", role)):
                for heading, own in self._weights.get(whose, {}).items():
                    table = tables.setdefault(heading, {})
                    for cue, weight in own.items():
                        table[cue] = table.get(cue, 0) + weight * self._sharpness
        return tables


def _deployment(game: Game, seat: Seat) -> Decision:
    """Where there are no VP to race for, it stays where the app has put it."""
    table = tabletop_of(game.book)
    if game.book.schedule.is_scored and (places := redeployment(table, game.state.things, seat)):
        return BotChoice(plain_walk(table, game.book), {ACTOR: seat, PLACES: places})
    return NoMove.NOTHING_LEGAL
