"""Games among bots that bargain in different ways, for the tests of bargaining and for its benchmark."""

import copy
from random import Random
from typing import NamedTuple

from gm_assist.autoplay.choices import BargainDecision, BargainRequest, MoveDecisionRequest, NoMoveReason
from gm_assist.autoplay.cursor import AutoplayCursor
from gm_assist.autoplay.models import model_of, open_for_bots
from gm_assist.bots.bargaining.bot import BargainingTactician
from gm_assist.bots.learned.scores import result_of
from gm_assist.catalog.loading import load_scenario
from gm_assist.engine.rules.action import Command
from gm_assist.engine.run.playout import FastPlayoutGame
from gm_assist.mechanics.bargains.talks import APPROACHES, NO_TERMS, BargainRules, Terms, can_pay, partners
from gm_assist.scenario.field_store import GAME
from tests.paths import CHECKOUT
from tests.scripted_game import ScriptedGame

CARAVANS_FILE = CHECKOUT / "tests" / "mechanics" / "caravans.json"
CARAVANS = load_scenario(CARAVANS_FILE)


def caravans():
    """The small scenario with a ballot, as a document that a test may change."""
    return copy.deepcopy(CARAVANS.document)


def talking(*lines):
    """A game of Alliance & Betrayal at its first talks, in which everyone has 3 VP and two cards."""
    return ScriptedGame(
        *("new alliance-and-betrayal Ann Bob Cy seed=1", "suits Ann=S Bob=H Cy=D", "next draw"),
        *("draw Ann=7C,6C Bob=8H,KH Cy=3D,2C", "next alliances"),
        *(f'vp {name} 3 "a start"' for name in ("Ann", "Bob", "Cy")),
        *lines,
    )


class Habit(NamedTuple):
    """A fixed way to bargain. It proposes to everyone in turn, until it has a deal."""

    terms: Terms = NO_TERMS
    """What it adds to every proposal. If it asks for something, it also answers with that price."""
    keeps_word: bool = True
    pays: bool = True
    betrays_at_the_end: bool = False


HABITS = {
    "always promises, always betrays": Habit(keeps_word=False),
    "always asks for 1 VP": Habit(Terms(vp=-1)),
    "always asks for 2 cards": Habit(Terms(cards=-2)),
    "takes 1 VP, never delivers": Habit(Terms(vp=-1), keeps_word=False),
    "takes a card, never delivers": Habit(Terms(cards=-1), keeps_word=False),
    "offers 1 VP, never pays": Habit(Terms(vp=1), pays=False),
    "always offers 1 VP": Habit(Terms(vp=1)),
    "betrays only in the last turn": Habit(betrays_at_the_end=True),
    "takes any deal, and keeps it": Habit(),
}


class CreatureOfHabit:
    """A bot that bargains by a habit, and plays the rest of the game as a tactician."""

    def __init__(self, habit, weights):
        self._habit, self._tactician = habit, BargainingTactician(weights)

    def __call__(self, situation, prompt):
        rules, habit, game, me = situation.rules.bargains, self._habit, situation.game, prompt.seat
        things = game.state.things
        if isinstance(prompt, BargainRequest) and not (prompt.debt and habit.pays):
            command = None if prompt.debt else self._speak(rules, things, prompt)
            return BargainDecision((command,)) if command else NoMoveReason.NOTHING_LEGAL
        if type(prompt) is MoveDecisionRequest and [one.move.action for one in prompt.finders] == [
            rules.choice
        ]:
            is_last_turn = things[GAME]["turn"] == game.book.schedule.last_turn(things)
            is_true = habit.keeps_word and not (habit.betrays_at_the_end and is_last_turn)
            return BargainDecision((rules.choosing(me, partners(things).get(me) if is_true else None),))
        return self._tactician(situation, prompt)

    def _speak(self, rules, things, prompt):
        me, proposal, terms = prompt.seat, prompt.proposal, self._habit.terms

        def propose(other):
            is_possible = can_pay(things, me, terms) and can_pay(things, other, -terms)
            args = {
                "me": me,
                "other": other,
                "terms": (*(terms if is_possible else NO_TERMS),),
                "reason": None,
            }
            return Command(rules.propose, args)

        if proposal is None:
            asked = {other for by, other in APPROACHES.of(things[GAME]) if by == me}
            others = sorted({*things[GAME]["living"]} - asked - {me}, key=lambda seat: things[seat]["vp"])
            return propose(others[0]) if others else None
        if me in partners(things) and self._habit.keeps_word:
            return None
        if (-terms).amounts() and not (proposal.terms.amounts() or proposal.is_a_counter):
            return propose(proposal.by)
        if ((-proposal.terms).amounts() and self._habit.pays) or not can_pay(things, me, -proposal.terms):
            return None
        return Command(rules.agree, {"me": me, "other": proposal.by, "reason": None})


class GameResult(NamedTuple):
    """How a game went for each bot, in the order in which the bots were given."""

    wins: list[float]
    vp: list[int]
    joint: int
    """How many times a player named somebody who named them."""
    choices: int
    game: FastPlayoutGame


def play_games(book, model, bots, seeds):
    """Play a game for each seed, with the bots moved round by one seat each time, and yield each result."""
    opening, odds = open_for_bots(book, len(bots), {}, model), model_of(book).chances()
    for seed in seeds:
        game = FastPlayoutGame(opening, seed)
        seats = [(place + seed) % len(bots) + 1 for place in range(len(bots))]
        AutoplayCursor(game, odds, Random(seed)).play_out(dict(zip(seats, bots, strict=True)))
        wins = [result_of(game, seat) if game.state.things[GAME]["winners"] else 0 for seat in seats]
        yield GameResult(wins, [game.state.things[seat]["vp"] for seat in seats], *_joint_choices(game), game)


def _joint_choices(game):
    rules, named, joint, choices = game.book.registry.find(BargainRules), {}, 0, 0
    for action, args in game.moves:
        if action == rules.choice:
            named[args["me"]] = args[rules.named]
        elif action == "next":
            joint += sum(named.get(other) == seat for seat, other in named.items())
            choices, named = choices + len(named), {}
    return joint, choices


def lead_of(result, count=1):
    """The mean VP of the first `count` bots, less the mean VP of the others."""
    return sum(result.vp[:count]) / count - sum(result.vp[count:]) / len(result.vp[count:])
