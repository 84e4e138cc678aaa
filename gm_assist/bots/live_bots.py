"""Bots in a game that people are playing or watching: one step at a time, and right after an undo."""

from collections.abc import Mapping
from random import Random
from typing import NamedTuple

from gm_assist.bots.legal_moves import BotChoice, Prompt
from gm_assist.bots.phase_moves import check_bots_can_play, model_of
from gm_assist.bots.policies import BOTS
from gm_assist.bots.scheduler import MOST_STEPS, Scheduler
from gm_assist.engine.arguments.kinds import ANY_PLAYER, YesNoKind
from gm_assist.engine.commands.roster import split_roster
from gm_assist.engine.model.state import State
from gm_assist.engine.rules.action import ACTOR, Command
from gm_assist.engine.run.game import ATTEMPT, SOLO, Game
from gm_assist.engine.run.game import BOTS as SEATS
from gm_assist.errors import Invalid
from gm_assist.scenario.field_store import GAME
from gm_assist.text import fold, quoted, suggestion

ALL_ROLLED = "all rolled"
"""The setting of a game that has no miniatures at all."""
_MOST_LISTED = 12
_SEVERAL_SEATS = ("One person plays several seats, with no curtain.", ())


class Attempt(NamedTuple):
    choice: BotChoice
    words: str
    percent: float


def check_seating(game: Game, bots: Mapping[int, str]) -> None:
    for kind in bots.values():
        check_bots_can_play(game)
        if kind not in BOTS:
            raise Invalid(f"There is no bot {quoted(kind)}{suggestion(kind, BOTS)}")


def seating_from(game: Game, bots: str | None, solo: str) -> tuple[dict[int, str], bool]:
    """From `all`, or names such as `Bob,Cy:random`; and from a yes or a no."""
    things, seats = game.state.things, dict[int, str]()
    entries = split_roster(bots or "")
    if bots is not None and not entries:
        raise Invalid("The option bots names nobody. Write bots=all, or bots=NAME,NAME.")
    for entry in entries:
        name, colon, kind = entry.partition(":")
        named = things[GAME]["players"] if fold(name) == "all" else [ANY_PLAYER.parse(name, things)]
        seats |= dict.fromkeys(named, fold(kind.strip()) if colon else "planner")
    if fold(solo) not in YesNoKind.WORDS:
        raise Invalid(f"The option solo takes yes or no, not {quoted(solo)}.")
    check_seating(game, seats)
    return seats, YesNoKind().parse(solo, things)


def seat_at_the_start(game: Game, bots: Mapping[int, str], *, alone: bool) -> None:
    """One person among bots has nobody to hide from either."""
    if alone or (bots and len(bots) + 1 >= game.opening.players):
        several = len(bots) + 1 < game.opening.players
        game.remember(SOLO, True, _SEVERAL_SEATS if several else None)
    for seat, kind in bots.items():
        give_seat(game, seat, kind)


def give_seat(game: Game, seat: int, kind: str | None, *, same_person: bool = False) -> None:
    """To a kind of bot, or with None to a person. The table is told, and no undo takes that back.

    A further person brings the curtain into a game that was played alone, unless it is the `same_person`.
    """
    check_seating(game, {seat: kind} if kind else {})
    bots = sorted((one, own) for one, own in {**game.bots, seat: kind}.items() if own)
    words = "{player}'s seat goes to a bot ({text})." if kind else "A person takes over {player}'s seat."
    game.remember(SEATS, tuple(bots), (words, (seat, kind) if kind else (seat,)))
    if same_person:
        game.remember(SOLO, True, _SEVERAL_SEATS)


class LiveBots:
    def __init__(self, game: Game) -> None:
        self.game, self._odds = game, model_of(game.book).spec.odds
        self._table = Scheduler(
            game, {name: one.percent / 100 for name, one in self._odds.items()}, Random(), stepping=True
        )
        self._marks: dict[int, tuple[State, Scheduler]] = {}
        """Where the bots stood when each state was reached."""
        self._state: State | None = None
        self._attempt: Attempt | None = None
        self.rolling = False
        """The last attempt was rolled, so there are no miniatures to show what else befalls a bot."""

    @property
    def attempt(self) -> Attempt | None:
        """What a bot has said that it tries, until that is resolved."""
        self._catch_up()
        return self._attempt

    def has_more(self) -> bool:
        """Whether a bot is still to be asked. It does not tell whether that bot has a move."""
        return bool(self.attempt or (self.game.bots and self._copy().step()))

    def step(self) -> None:
        """One choice or command. A choice that has odds is left as the `attempt`."""
        if self.attempt or (step := self._table.step()) is None:
            return None
        if isinstance(step, Command):
            return self.game.play(step, by_chance=step.action == "set")  # the model's answers can be random
        choice = (
            BOTS[self.game.bots[step.seat]](self._table, step).choice if isinstance(step, Prompt) else step
        )
        if choice and choice.way.move.odds and not (choice.way.move.must and self._table.in_a_go):
            self._attempt = self._announced(choice)
        elif choice and (self.rolling or not choice.way.move.odds):
            self._table.carry_out(choice, live=True)
        return None

    def resolve(self, attempt: Attempt, success: bool | None) -> None:
        """With None, it is rolled from the model."""
        by_a_bot = attempt is self._attempt
        self._attempt, self.rolling = None if by_a_bot else self._attempt, success is None
        if success is None:
            success = 100 * self._table.rng.random() < attempt.percent
        note = Command(
            "note", {"text": f"{attempt.words[:400]}: {'it comes off' if success else 'it fails'}."}
        )
        commands = attempt.choice.commands(self.game.state.things, success=success)
        self.game.play(note, *commands, label=ATTEMPT, by_chance=self.rolling or by_a_bot)

    def wind_up(self) -> None:
        """Makes only the choices that the phase cannot do without."""
        self._catch_up()
        self._attempt = None
        self._table.skip_to_the_end_of_the_phase()
        at = self._place(self.game.state)
        for _ in range(MOST_STEPS):
            if self._attempt:
                self.resolve(self._attempt, None)
            elif self._place(self.game.state) == at and self.has_more():
                self.step()
            else:
                return

    def attempts_of(self, seat: int) -> list[Attempt]:
        """For a person who has no miniatures either. The list is public, so no secret shapes it."""
        things, finder = self.game.state.things, self._copy().finder
        found = (
            BotChoice(way, args)
            for way in self._table.attempts()
            for args in finder.some(way, things, seat, _MOST_LISTED)
        )
        return sorted(
            {attempt.words: attempt for attempt in map(self._announced, found)}.values(),
            key=lambda one: one.words,
        )

    def _announced(self, choice: BotChoice) -> Attempt:
        things, move = self.game.state.things, choice.way.move
        odds = self._odds[move.odds or ""]
        words = self.game.book.wording.phrase(move.say(things, choice.args), things) if move.say else None
        if words is None:
            action = choice.way.action
            details = (
                action.spell({name: choice.args[name] for name in choice.way.names if name != ACTOR}, things)
                if action
                else []
            )
            words = " ".join(
                [
                    f"{things[choice.args[ACTOR]]['name']} tries:",
                    action.label if action else odds.text,
                    *details,
                ]
            )
        return Attempt(choice, words, odds.percent)

    def _copy(self) -> Scheduler:
        return self._table.copy_for(self.game, Random(0), bots_only=False)

    def _place(self, state: State) -> tuple[int, str]:
        return state.things[GAME]["turn"], state.things[GAME]["phase"]

    def _catch_up(self) -> None:
        game, depth = self.game, len(self.game.done)
        if game.state is not self._state:
            if (mark := self._marks.get(depth)) and mark[0] is game.state:  # an undo or a redo
                self._table, self._attempt = mark[1].copy_for(game, Random(0), bots_only=False), None
            elif self._state and self._place(self._state) != self._place(game.state):
                self._attempt = None
            self._state, self._marks[depth] = game.state, (game.state, self._copy())
            self._table.rng.seed(f"{game.seed}/{depth}")
        self._table.people = [seat for seat in game.state.things[GAME]["players"] if seat not in game.bots]
