"""The bots. They learn of a game only through their legal moves and, for the planner, its redraws."""

from collections.abc import Callable, Mapping
from random import Random
from typing import NamedTuple

from gm_assist.bots.legal_moves import BotChoice, Prompt
from gm_assist.bots.redraw import redraw
from gm_assist.bots.scheduler import MOST_STEPS, Scheduler
from gm_assist.engine.rules.action import Command
from gm_assist.engine.run.game import Game
from gm_assist.engine.views.view import View
from gm_assist.errors import GmError, Refusal, RuleFault
from gm_assist.scenario.field_store import GAME

PLANNING_STEPS = 4000
"""What the planner may spend on one choice."""
_WORLDS = 6
_MOST_CHOICES = 14
_REDRAW_ATTEMPTS = 150
_PREFERENCE = 0.02


class Decision(NamedTuple):
    choice: BotChoice | None
    """None is a pass."""
    chosen: bool
    """There was something to choose: a legal move, at least."""


_new = tuple.__new__
_PASSED, _NOTHING = Decision(None, True), Decision(None, False)
Bot = Callable[[Scheduler, Prompt], Decision]


def random_bot(table: Scheduler, prompt: Prompt) -> Decision:
    """Each kind of legal move is as likely as another, and as a pass."""
    seat, ways, may_pass = prompt
    things, random, find, passing = table.game.state.things, table.rng.random, table.finder.some, False
    known = table.finder.still_open
    if known[0] is not things or known[1] is not prompt:
        known = table.finder.still_open = (things, prompt, list(ways))
    left = known[2]
    while left:
        at = int(random() * (len(left) + (may_pass and not passing)))
        if at == len(left):
            passing = True  # but that is a decision only if there was anything else
        elif found := find(left[at], things, seat, 1):
            return _PASSED if passing else _new(Decision, (_new(BotChoice, (left[at], found[0])), True))
        else:
            del left[at]
    return _NOTHING


def planner(table: Scheduler, prompt: Prompt) -> Decision:
    """Plays each choice out with random bots in the same redrawn games, and halves the field as it goes."""
    seat, things, rng = prompt.seat, table.game.state.things, table.rng
    groups = [
        [BotChoice(way, args) for args in table.finder.some(way, things, seat, _MOST_CHOICES)]
        for way in prompt.ways
    ]
    choices = [group[rank] for rank in range(_MOST_CHOICES) for group in groups if rank < len(group)][
        :_MOST_CHOICES
    ]
    if len(choices) + prompt.may_pass < 2:
        return Decision(choices[0], True) if choices else _NOTHING
    if not (worlds := _worlds(table.game, seat, rng)):
        return Decision(rng.choice(choices), True)
    search = _Search(table, seat, worlds, choices)
    field: list[int | None] = [*[None] * prompt.may_pass, *range(len(choices))]
    heats = max((len(field) - 1).bit_length() - 1, 1)
    for heat in range(1, heats + 1):
        search.run(field, PLANNING_STEPS * heat // heats)
        field = sorted(field, key=search.worth, reverse=True)[: (len(field) + 1) // 2]
    return _PASSED if field[0] is None else Decision(choices[field[0]], True)


BOTS: dict[str, Bot] = {"random": random_bot, "planner": planner}


def _worlds(game: Game, seat: int, rng: Random) -> list[Game]:
    """Where no secrets can be found that fit, there are none, and the planner guesses."""
    seeds = [rng.getrandbits(64) for _ in range(_WORLDS)]
    if not game.book.has_secrets:
        return [game.branch(seeds[0])]
    worlds = []
    for seed in seeds[: 2 if len(game.done) > 100 else None]:  # a redraw plays the whole history again
        try:
            worlds.append(redraw(game, seat, seed, _REDRAW_ATTEMPTS))
        except GmError:
            break
    return worlds


class _Search:
    def __init__(self, table: Scheduler, seat: int, worlds: list[Game], choices: list[BotChoice]) -> None:
        self._table, self._seat, self._worlds, self._choices = table, seat, worlds, choices
        self._gains: dict[int | None, float] = dict.fromkeys([None, *range(len(choices))], 0.0)
        self._rounds = self._steps = 0

    def run(self, field: list[int | None], budget: int) -> None:
        """Each round measures every choice against doing nothing, with the same luck."""
        while self._steps < budget:
            world, luck = self._worlds[self._rounds % len(self._worlds)], self._table.rng.getrandbits(64)
            self._rounds += 1
            idle = self._outcome(world, luck, None)
            for index in (index for index in field if index is not None):
                choice = self._choices[index]
                chance = self._table.odds[choice.way.move.odds] if choice.way.move.odds else 1
                self._gains[index] += chance * (self._outcome(world, luck, choice) - idle)

    def worth(self, index: int | None) -> float:
        if index is None:
            return 0
        way, args = self._choices[index]
        liked = way.move.prefers and way.move.prefers(self._worlds[0].state.things, args)
        # Of moves that look no better than a pass, an attempt is at least worth trying.
        return (
            self._gains[index] / max(self._rounds, 1) + _PREFERENCE * bool(liked) + 1e-6 * bool(way.move.odds)
        )

    def _outcome(self, world: Game, luck: int, choice: BotChoice | None) -> float:
        table = self._table.copy_for(world.branch(luck), Random(luck))
        turn, ahead = world.state.things[GAME]["turn"], table.model.spec.look_ahead
        try:
            if choice:
                table.carry_out(choice, True)
            self._steps += 1 + play_out(table, {}, max(turn, 1) + ahead if ahead else None).steps
        except Refusal:
            self._steps += PLANNING_STEPS // 10
            return 0
        return _standing(View(table.game, self._seat))


def _standing(view: View) -> float:
    """A win is worth 1, and the lead in VP up to a half more or less."""
    seat = view.viewer
    worth = (
        (1 if seat in view.winners else 0 if view.winners else 0.2)
        if view.over
        else 0.4 * (not view.is_out(seat))
    )
    if not view.has_vp():
        return worth
    sides = list(view.teams().values()) or [(one,) for one in view.seats]
    points = {
        side: sum(
            view.value(one, "vp") + sum(due.points for due in view.waiting_at_the_end(one)) for one in side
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
    steps: int
    decisions: int


def play_out(table: Scheduler, bots: Mapping[int, Bot], until_turn: int | None = None) -> Played:
    """To the end, or to the start of a turn. A seat that is not in `bots` is played at random."""
    game, decisions = table.game, 0
    for steps in range(MOST_STEPS):
        step = table.step()
        if type(step) is Prompt:
            choice, chosen = bots.get(step.seat, random_bot)(table, step)
            decisions += chosen
            if choice:
                table.carry_out(choice)
        elif type(step) is Command:
            game.play(step)
            if until_turn and game.state.things[GAME]["turn"] >= until_turn:
                return Played(steps, decisions)
        elif type(step) is BotChoice:
            table.carry_out(step)
        else:
            return Played(steps, decisions)
    raise RuleFault(f"The game is stuck: {MOST_STEPS:,} steps did not end it.")
