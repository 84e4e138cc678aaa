"""The bots. They learn of a game only through their legal moves and, for the planner, its redraws."""

from collections.abc import Callable, Iterator, Mapping
from itertools import islice
from math import floor
from random import Random
from typing import Any, NamedTuple, TypeAlias

from gm_assist.bots.legal_moves import BotChoice, Decision, Found, Known, MoveSearch, NoMove, Prompt
from gm_assist.bots.resampling import redraw
from gm_assist.bots.scheduler import MOST_STEPS, Scheduler
from gm_assist.engine.rules.action import Command
from gm_assist.engine.run.game import Game
from gm_assist.engine.run.playout import Playout
from gm_assist.engine.views.view import View
from gm_assist.errors import GmError, Refusal, RuleFault
from gm_assist.scenario.field_store import GAME, FieldStore, Seat

PLANNING_STEPS = 4000
"""What the planner may spend on one choice."""
_WORLDS = 6
_MOST_CHOICES = 14
_REDRAW_ATTEMPTS = 150
_PREFERENCE = 0.02


_PASSED, _NOTHING = NoMove.PASSED, NoMove.NOTHING_LEGAL

Bot: TypeAlias = Callable[[Scheduler, Prompt], Decision]


def random_bot(scheduler: Scheduler, prompt: Prompt) -> Decision:
    """Each kind of legal move is as likely as another, and as a pass."""
    picked = _pick(prompt, scheduler.game.state.things, scheduler.rng.random, scheduler.known)
    return picked if isinstance(picked, NoMove) else BotChoice(*picked)


def _pick(prompt: Prompt, things: FieldStore, random: Callable[[], float], known: Known) -> Found | NoMove:
    """Within a go, a move that has been ruled out is not searched for again until the game changes."""
    passing = may_pass = 1 if prompt.may_pass else 0
    left: list[MoveSearch] | None = known.get("not ruled out") if prompt.again else None
    if left is None:
        left = [*prompt.searches]
        if may_pass:  # else it is something urgent, in the middle of a go
            known["not ruled out"] = left
    seat, count = prompt.seat, len(left)
    while count:
        at = floor(random() * (count + passing))
        if at == count:
            passing = 0  # it passes; but that is a decision only if there was anything else
        elif found := left[at].find_one(things, seat, random, known):
            return (left[at], found) if passing == may_pass else _PASSED
        else:
            del left[at]
            count -= 1
    return _NOTHING


def planner(scheduler: Scheduler, prompt: Prompt) -> Decision:
    """Plays each choice out with random bots in the same redrawn games, and halves the field as it goes."""
    return once_for_each_state(_plan, scheduler, prompt)


def once_for_each_state(search: Bot, scheduler: Scheduler, prompt: Prompt) -> Decision:
    """After an attempt that failed, the game is as it was, and so is the best choice."""
    if not any(one.odds for one in prompt.searches):
        return search(scheduler, prompt)
    things = scheduler.game.state.things
    question = search, prompt.searches, prompt.may_pass
    if (last := scheduler.searched.get(prompt.seat)) is None or last[:2] != (question, things):
        last = scheduler.searched[prompt.seat] = question, things, search(scheduler, prompt)
    decision: Decision = last[2]
    return decision


def _plan(scheduler: Scheduler, prompt: Prompt) -> Decision:
    seat, things, rng = prompt.seat, scheduler.game.state.things, scheduler.rng
    groups = [
        [BotChoice(search, args) for args in search.find(things, seat, _MOST_CHOICES, rng.random)]
        for search in prompt.searches
    ]
    choices = [group[rank] for rank in range(_MOST_CHOICES) for group in groups if rank < len(group)][
        :_MOST_CHOICES
    ]
    if len(choices) + prompt.may_pass < 2:
        return choices[0] if choices else _NOTHING
    if not (worlds := [*worlds_for(scheduler.game, seat, rng)]):
        return rng.choice(choices)
    search = _Search(scheduler, seat, worlds, choices)
    field: list[int | None] = [None] if prompt.may_pass else []
    field += range(len(choices))
    heats = max((len(field) - 1).bit_length() - 1, 1)
    for heat in range(1, heats + 1):
        search.run(field, PLANNING_STEPS * heat // heats)
        field = sorted(field, key=search.worth, reverse=True)[: (len(field) + 1) // 2]
    return _PASSED if field[0] is None else choices[field[0]]


BOTS: dict[str, Bot] = {"random": random_bot, "planner": planner}


def worlds_for(game: Game, seat: Seat, rng: Random) -> Iterator[Game]:
    """Games that the seat could be in. Where no secrets can be found that fit, there are none."""
    seeds = [rng.getrandbits(64) for _ in range(_WORLDS)]
    if not game.book.field_rules.has_secrets:
        yield game.branch(seeds[0])
        return
    for seed in seeds[: 2 if len(game.done) > 100 else None]:  # a redraw plays the whole history again
        try:
            yield redraw(game, seat, seed, _REDRAW_ATTEMPTS)
        except GmError:
            return


class _Search:
    def __init__(
        self, scheduler: Scheduler, seat: Seat, worlds: list[Game], choices: list[BotChoice]
    ) -> None:
        self._scheduler, self._seat, self._worlds, self._choices = scheduler, seat, worlds, choices
        self._gains: dict[int | None, float] = dict.fromkeys([None, *range(len(choices))], 0.0)
        self._rounds = self._steps = 0

    def run(self, field: list[int | None], budget: int) -> None:
        """Each round measures every choice against doing nothing, with the same luck."""
        while self._steps < budget:
            world, luck = self._worlds[self._rounds % len(self._worlds)], self._scheduler.rng.getrandbits(64)
            self._rounds += 1
            idle = self._outcome(world, luck, None)
            for index in (index for index in field if index is not None):
                choice = self._choices[index]
                chance = self._scheduler.odds[choice.search.odds] if choice.search.odds else 1
                self._gains[index] += chance * (self._outcome(world, luck, choice) - idle)

    def worth(self, index: int | None) -> float:
        if index is None:
            return 0
        search, args = self._choices[index].search, self._choices[index].args
        liked = search.move.prefers and search.move.prefers(self._worlds[0].state.things, args)
        # Of moves that look no better than a pass, an attempt is at least worth trying.
        return (
            self._gains[index] / max(self._rounds, 1)
            + (_PREFERENCE if liked else 0)
            + (1e-6 if search.move.odds else 0)
        )

    def _outcome(self, world: Game, luck: int, choice: BotChoice | None) -> float:
        scheduler = self._scheduler.copy_for(Playout(world, luck), Random(luck))
        turn, ahead = world.state.things[GAME]["turn"], scheduler.model.spec.look_ahead
        try:
            if choice:
                scheduler.carry_out(choice, True)
            self._steps += 1 + play_out(scheduler, {}, max(turn, 1) + ahead if ahead else None).steps
        except Refusal:
            self._steps += PLANNING_STEPS // 10
            return 0
        return _standing(View(scheduler.game, self._seat), self._seat)


def _standing(view: View, seat: Seat) -> float:
    """A win is worth 1, and the lead in VP up to a half more or less."""
    worth = (
        (1 if seat in view.winners else 0 if view.winners else 0.2)
        if view.over
        else 0.4 * (not view.is_out(seat))
    )
    if not view.scores.has_vp():
        return worth
    sides = list(view.scores.teams().values()) or [(one,) for one in view.seats]
    points = {
        side: sum(
            view.value(one, "vp") + sum(due.points for due in view.scores.waiting_at_the_end(one))
            for one in side
        )
        for side in sides
    }
    others = [total for side, total in points.items() if seat not in side] or [0]
    lead = (
        sum(total for side, total in points.items() if seat in side)
        - (max(others) + sum(others) / len(others)) / 2
    )
    return worth + lead / (abs(lead) + 8) / 2


class Played(NamedTuple):
    """How long a game took, and how many times a bot had something to choose."""

    steps: int
    decisions: int


def play_out(scheduler: Scheduler, bots: Mapping[Seat, Bot], until_turn: int | None = None) -> Played:
    """To the end, or to the start of a turn. A seat that is not in `bots` is played at random."""
    game, steps, decisions = scheduler.game, -1, 0
    random, odds, known = scheduler.rng.random, scheduler.odds, scheduler.known
    step: Any  # told apart by its exact type, which is quicker than `isinstance`
    for steps, step in enumerate(islice(scheduler.steps(), MOST_STEPS)):
        if type(step) is Prompt:
            if step.seat in bots:
                step = bots[step.seat](scheduler, step)
                step = (step.search, step.args) if isinstance(step, BotChoice) else step
            else:
                step = _pick(step, game.state.things, random, known)
            if step is _NOTHING:
                continue
            decisions += 1
            if step is _PASSED:
                continue
        elif type(step) is Command:
            game.play(step)
            if until_turn and game.state.things[GAME]["turn"] >= until_turn:
                return Played(steps, decisions)
            continue
        elif type(step) is not tuple:
            step(scheduler)
            continue
        search, args = step
        if search.is_declared:
            scheduler.carry_out(BotChoice(search, args))
        elif search.odds is None or random() < odds[search.odds]:
            game.play(*search.commands(game.state.things, args))
        elif search.move.otherwise:
            game.play(*BotChoice(search, args).commands(game.state.things, success=False))
    if steps + 1 == MOST_STEPS:
        raise RuleFault(f"The game is stuck: {MOST_STEPS:,} steps did not end it.")
    return Played(steps + 1, decisions)
