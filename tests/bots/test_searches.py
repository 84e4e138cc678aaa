"""A bot's quick search for one move agrees with its full search, and with the action's own check."""

from itertools import islice
from random import Random

import pytest

from gm_assist.bots.legal_moves import BotChoice, Prompt
from gm_assist.bots.phase_moves import model_of
from gm_assist.bots.policies import play_out, random_bot
from gm_assist.bots.scheduler import Scheduler
from gm_assist.engine.rules.action import Command
from gm_assist.engine.rules.check import first_failed_requirement
from gm_assist.playtest.runs import Runner, make_setup
from tests.scripted_game import shipped

each_shipped = pytest.mark.parametrize("book", shipped().books.values(), ids=list(shipped().books))


def scheduler_for(book, seed):
    odds = {name: one.percent / 100 for name, one in model_of(book).spec.odds.items()}
    return Scheduler(Runner(book, make_setup(book, None, 1, [], [])).game(seed), odds, Random(seed))


def prompts_of(scheduler):
    """Plays a step at a time, as live bots do, and yields each prompt before it is answered."""
    while step := scheduler.step():
        if isinstance(step, Prompt):
            yield step
            step = random_bot(scheduler, step)
        if isinstance(step, Command):
            scheduler.game.play(step)
        elif isinstance(step, BotChoice):
            scheduler.carry_out(step)


@each_shipped
def test_the_search_for_one_move_finds_the_first_of_the_full_search_whatever_it_remembers(book):
    scheduler = scheduler_for(book, 1)
    for number, prompt in enumerate(islice(prompts_of(scheduler), 200)):
        things = scheduler.game.state.things
        for search in prompt.searches:
            quick, full = Random(number), Random(number)
            args = search.find_one(things, prompt.seat, quick.random, scheduler.known)
            assert ([args] if args else []) == search.find(things, prompt.seat, 1, full.random)
            assert quick.random() == full.random()
            if args and search.action:
                [command] = search.commands(things, args)
                assert first_failed_requirement(search.action, things, command.args) is None


@each_shipped
def test_a_game_played_out_at_once_is_the_game_played_step_by_step(book):
    at_once, by_steps = scheduler_for(book, 2), scheduler_for(book, 2)
    play_out(at_once, {})
    assert list(prompts_of(by_steps))
    assert [past.step for past in at_once.game.done] == [past.step for past in by_steps.game.done]
