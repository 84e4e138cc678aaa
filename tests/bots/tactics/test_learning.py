"""The tactician: what it learns, what it may know, and where that is kept."""

import json
from dataclasses import replace
from functools import partial
from random import Random

import pytest

from benchmarks.solved_games import FOLDER, gain
from gm_assist.bots.legal_moves import BotChoice, Prompt
from gm_assist.bots.live_bots import LiveBots
from gm_assist.bots.orders import ORDER
from gm_assist.bots.policies import planner, random_bot
from gm_assist.bots.resampling import redraw
from gm_assist.bots.table_scheduler import scheduler_for
from gm_assist.bots.tactics import eyes, learning, master, sight
from gm_assist.bots.tactics.lessons import Lesson, recall
from gm_assist.bots.tactics.master import Master
from gm_assist.bots.tactics.policy import Policy, sight_of
from gm_assist.catalog.loading import load_scenario
from gm_assist.engine.model.viewers import TABLE
from gm_assist.engine.rules.action import Command
from gm_assist.engine.views.view import View
from gm_assist.playtest.runs import Runner, make_setup
from gm_assist.session.seats import seat_at_the_start
from tests.engine.test_properties import BOOKS
from tests.scripted_game import ScriptedGame, shipped
from tests.table_checker import check
from tests.table_games import words_and_views

STICKS = str(FOLDER / "sticks.json")


def weights_for(book, model):
    return (recall(book, Lesson(model, {})) or [learning.learn(book, model, {}, 1)])[0]


@pytest.mark.parametrize("model", ["odds", "table"])
@pytest.mark.parametrize("scenario", list(shipped().books))
def test_each_shipped_file_is_learned_already(scenario, model):
    assert recall(shipped().find(scenario), Lesson(model, {})), "run python benchmarks/teach.py"


@pytest.mark.parametrize(("name", "most"), [("sticks", 0.1), ("hands", 0.05)])
def test_it_learns_a_game_whose_solution_is_known(name, most, monkeypatch):
    monkeypatch.setattr(learning, "ROUNDS", 40)
    monkeypatch.setattr(learning, "MOST_GAMES", 2000)
    book = load_scenario(FOLDER / f"{name}.json")
    assert gain(book, learning.learn(book, "odds", {}, 0)) < most < gain(book, {})


def test_learning_repeats_with_its_seed():
    book = shipped().find("masquerade")
    assert (
        learning.learn(book, "odds", {}, 1)
        == learning.learn(book, "odds", {}, 1)
        != learning.learn(book, "odds", {}, 2)
    )


@pytest.mark.parametrize(("scenario", "least"), [("alchemical-machines", 0.7), ("masquerade", 0.2)])
def test_it_beats_random_bots(gm, scenario, least):
    words = (
        "simulate",
        scenario,
        "--model=odds",
        "--games=200",
        "--jobs=1",
        "--bot=tactician,random",
        "--json",
    )
    assert json.loads(gm(*words).out)["shares"]["seats"][0]["value"] > least


def test_a_novice_loses_to_it(gm):
    words = (
        "alchemical-machines",
        "--model=odds",
        "--games=100",
        "--jobs=1",
        "--bot=novice,tactician",
        "--json",
    )
    novice, tactician = json.loads(gm("simulate", *words).out)["wins_by_seat"]
    assert tactician > 1.5 * novice


def gist(choice):
    if not isinstance(choice, BotChoice):
        return choice
    order = choice.args.get(ORDER)
    return (order.gist, order.goal, order.names) if order else (choice.search.move, choice.args)


def changes_after_redraws(scenario, model, ask, every=5):
    """How often an answer differs in a game that the seat could not tell from the real one."""
    book, changed = BOOKS[scenario], 0
    runner = Runner(book, make_setup(book, None, 1, ["random"], [], model=model))
    game = runner.begin(runner.game(2))
    scheduler = scheduler_for(
        game, {name: percent / 100 for name, percent in runner.setup.odds.items()}, Random(1)
    )
    for count in range(260):
        if isinstance(step := scheduler.step(), Prompt):
            if count % every == 0:
                both = (game, redraw(game, step.seat, count))
                here, there = (ask(scheduler.copy_for(one, Random(count)), step) for one in both)
                changed += here != there
            step = random_bot(scheduler, step)
        if isinstance(step, Command):
            game.play(step)
        elif isinstance(step, BotChoice):
            scheduler.carry_out(step)
        elif callable(step):
            step(scheduler)
    return changed


def all_that_it_goes_by(policy, scheduler, prompt):
    """Its choice, and also every cue, since a weight of 0 would hide one that is read."""
    own = sight_of(scheduler, prompt.seat)
    cues = own.situation, [own.describe(seat) for seat in scheduler.game.state.things[0]["players"]]
    return gist(policy(scheduler, prompt)), cues


SECRETS = [
    ("masquerade", "odds"),
    ("masquerade", "table"),
    ("alliance-and-betrayal", "odds"),
    ("alliance-and-betrayal", "table"),
    ("lighthouse", "odds"),
]


@pytest.mark.parametrize(("scenario", "model"), SECRETS)
def test_it_knows_only_what_its_seat_knows_and_the_test_would_catch_a_cheat(scenario, model, monkeypatch):
    ask = partial(all_that_it_goes_by, Policy(weights_for(BOOKS[scenario], model)))
    assert changes_after_redraws(scenario, model, ask) == 0
    for module in (sight, eyes):
        monkeypatch.setattr(module, "may_see", lambda *args: True)
    assert changes_after_redraws(scenario, model, ask) > 0


GUESSING = (
    *("new masquerade Ann Bob Cy Dee Eve seed=1", "host Ann", "next"),
    *("deal Bob=guild Cy=arcanist Dee=neverborn Eve=outcast", "next activation"),
)


def sight_in(table, seat):
    return sight_of(scheduler_for(table.game, {}, Random(1)), seat)


def test_it_sees_what_is_done_in_the_open():
    table = ScriptedGame(*GUESSING, "force kill Eve by Bob")
    assert "did kill to=outcast" in sight_in(table, 3).describe(2)


def test_it_counts_the_cards_and_does_not_make_one_wrong_guess_twice():
    def worth(costume):
        return sight_in(table, 1).worth_of_naming(costume, 2, "guess", {"guest": 2, "costume": costume})

    table = ScriptedGame(*GUESSING)
    before = worth("outcast")
    table.do("force guess Bob outcast")
    assert worth("outcast") < before == worth("guild")


def test_nor_does_its_search_know_more(monkeypatch):
    monkeypatch.setattr(master, "SEARCH_STEPS", 400)
    bot = Master(weights_for(BOOKS["masquerade"], "odds"))

    def ask(scheduler, prompt):
        return gist(bot(scheduler, prompt))

    assert changes_after_redraws("masquerade", "odds", ask, every=3) == 0


def test_a_search_is_not_repeated_after_an_attempt_that_changed_nothing(monkeypatch):
    searches = []
    monkeypatch.setattr(
        "gm_assist.bots.policies._plan", lambda *args: searches.append(args) or random_bot(*args)
    )
    game = ScriptedGame("new alchemical-machines Ann Bob seed=1").game
    scheduler = scheduler_for(game, dict.fromkeys(("reach", "gather", "kill"), 0.0), Random(1))
    asked = 0
    while asked < 20:
        if isinstance(step := scheduler.step(), Prompt):
            asked += bool(turn := game.state.things[0]["turn"])
            step = (planner if turn else random_bot)(scheduler, step)
        game.play(step) if isinstance(step, Command) else isinstance(step, BotChoice) and scheduler.carry_out(
            step
        )
    assert 0 < len(searches) <= 4


@pytest.mark.parametrize("scenario", list(shipped().books))
def test_it_keeps_the_rules_of_the_table(scenario):
    book = shipped().find(scenario)
    setup = make_setup(book, None, 1, [], [])
    runner = Runner(book, replace(setup, learned=tuple(recall(book, Lesson("table", {})))))
    for number in range(6):
        runner.play(game := runner.begin(runner.game(number)), number)
        check(words_and_views(game))
        assert View(game, TABLE).over


@pytest.mark.parametrize("model", ["odds", "table"])
@pytest.mark.parametrize("scenario", list(shipped().books))
def test_a_game_that_is_kept_is_the_game_that_was_counted(scenario, model):
    book = shipped().find(scenario)
    setup = make_setup(book, None, 1, [], [], model=model)
    runner = Runner(book, replace(setup, learned=tuple(recall(book, Lesson(model, {})))))
    for number in range(1, 5):
        runner.play(counted := runner.fresh(number), number)
        runner.play(kept := runner.begin(runner.game(number)), number)
        assert [move[0] for move in counted.moves_made()] == [move[0] for move in kept.moves_made()]


def test_a_new_file_is_learned_once_and_again_when_it_or_its_options_change(gm, home, tmp_path):
    def kept(*words):
        assert gm("simulate", *words, "--games=4", "--jobs=1").status == 0
        return {path.name: path.stat().st_mtime_ns for path in (home / "tactics").glob("*")}

    first = kept(STICKS)
    assert len(first) == 1
    assert kept(STICKS) == kept("masquerade") == kept("masquerade", "--set=host_wins_early=no") == first
    (tmp_path / "more.json").write_text(
        FOLDER.joinpath("sticks.json").read_text().replace('"start": 13', '"start": 14')
    )
    assert len(kept("more.json")) == 2
    assert len(kept("masquerade", "--set=host_wins_early=yes")) == 3


def test_a_bot_draws_from_what_is_left_when_people_have_real_cards():
    table = ScriptedGame("new masquerade Ann Bob Cy Dee Eve referee=no cards=real", "host Bob", "next")
    seat_at_the_start(table.game, dict.fromkeys((2, 3, 4, 5), "tactician"), alone=False)
    live = LiveBots(table.game)
    assert not live.has_more()
    table.do("deal-own Ann guild")
    while live.has_more():
        live.step()
    assert "Every card is in, and they fit the pile." in table.view()["log"]


def test_after_a_resume_a_bot_has_only_the_goes_that_it_had_left():
    def goes_until_it_stops(live, most):
        while live.has_more() and goes() < most and table.view()["phase"] == "activation":
            live.step()
            if live.attempt:
                live.resolve(live.attempt, False)

    def goes():
        return sum(move.action == "done" for past in table.game.done for move in past.step.moves)

    table = ScriptedGame("new malifaux-encounter Ann Bob seed=1", "encounter shared", "next activation")
    seat_at_the_start(table.game, {1: "random", 2: "random"}, alone=False)
    goes_until_it_stops(LiveBots(table.game), 5)
    goes_until_it_stops(LiveBots(table.game), 99)
    assert goes() == 14
