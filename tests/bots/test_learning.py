"""The tactician: what it learns, what it may know, and where that is kept."""

import json
from dataclasses import replace
from functools import partial
from itertools import islice
from random import Random

import pytest

from benchmarks.solved_games import FOLDER, gain
from benchmarks.waiting import reversed_sticks
from gm_assist.autoplay.cursor import AutoplayCursor
from gm_assist.autoplay.legal_moves import ChosenMove
from gm_assist.autoplay.orders import MiniatureOrder
from gm_assist.bots import search, self_play
from gm_assist.bots.learned import features, observation
from gm_assist.bots.learned.observation import observe
from gm_assist.bots.learned.weights_cache import TrainingSetup, load_weights, needs_learning
from gm_assist.bots.random_bot import random_bot
from gm_assist.bots.resampling import resample_secrets
from gm_assist.bots.tactician import TacticianBot
from gm_assist.catalog.loading import load_scenario
from gm_assist.engine.model.viewers import TABLE
from gm_assist.engine.views.view import View
from gm_assist.playtest.simulator import GameSimulator, make_setup
from gm_assist.session.seats import seat_at_the_start
from tests.bots.bot_games import live_game, prompts_of, shipped_runs
from tests.scenarios import BOOKS
from tests.scripted_game import ScriptedGame, shipped
from tests.table_games import words_and_views
from tests.umpire import check

pytestmark = pytest.mark.slow

STICKS = str(FOLDER / "sticks.json")


def weights_for(book, model):
    if not needs_learning(book, model):
        return {}
    return (load_weights(book, TrainingSetup(model, {})) or [self_play.learn(book, model, {}, 1)])[0]


@pytest.mark.parametrize(("name", "most"), [("sticks", 0.1), ("hands", 0.05)])
def test_it_learns_a_game_whose_solution_is_known(name, most, monkeypatch):
    monkeypatch.setattr(self_play, "ROUNDS", 40)
    monkeypatch.setattr(self_play, "MOST_GAMES", 2000)
    book = load_scenario(FOLDER / f"{name}.json")
    assert gain(book, self_play.learn(book, "odds", {}, 0)) < most < gain(book, {})


def test_a_warm_start_unlearns_what_a_new_rule_has_made_wrong(monkeypatch):
    monkeypatch.setattr(self_play, "ROUNDS", 60)
    monkeypatch.setattr(self_play, "MOST_GAMES", 5000)
    start, book = self_play.learn(load_scenario(FOLDER / "sticks.json"), "odds", {}, 0), reversed_sticks()
    assert gain(book, self_play.learn(book, "odds", {}, 0, start=start)) < 0.1 < gain(book, start)


def test_learning_repeats_with_its_seed():
    book = shipped().find("masquerade")
    assert (
        self_play.learn(book, "odds", {}, 1)
        == self_play.learn(book, "odds", {}, 1)
        != self_play.learn(book, "odds", {}, 2)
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
    if not isinstance(choice, ChosenMove):
        return choice
    return (choice.id, choice.goal) if isinstance(choice, MiniatureOrder) else choice.finder.move, choice.args


def changes_after_redraws(scenario, model, ask, every=5):
    """How often an answer differs in a game that the seat could not tell from the real one."""
    book, changed = BOOKS[scenario], 0
    runner = GameSimulator(book, make_setup(book, None, 1, ["random"], [], model=model))
    game = runner.set_up_table(runner.game(2))
    cursor = AutoplayCursor(
        game, {name: percent / 100 for name, percent in runner.setup.odds.items()}, Random(1)
    )
    for count, prompt in enumerate(islice(prompts_of(cursor), 200)):
        if count % every == 0:
            both = (game, resample_secrets(game, prompt.seat, count))
            here, there = (ask(cursor.copy(one, Random(count)), prompt) for one in both)
            changed += here != there
    return changed


def all_that_it_goes_by(policy, cursor, prompt):
    """Its choice, and also every cue, since a weight of 0 would hide one that is read."""
    own = observe(cursor, prompt.seat)
    cues = own.situation, [own.describe(seat) for seat in cursor.game.state.things[0]["players"]]
    return gist(policy(cursor, prompt)), cues


SECRETS = [
    ("masquerade", "odds"),
    ("masquerade", "table"),
    ("alliance-and-betrayal", "odds"),
    ("alliance-and-betrayal", "table"),
    ("lighthouse", "odds"),
]


@pytest.mark.parametrize(("scenario", "model"), SECRETS)
def test_it_knows_only_what_its_seat_knows_and_the_test_would_catch_a_cheat(scenario, model, monkeypatch):
    ask = partial(all_that_it_goes_by, TacticianBot(weights_for(BOOKS[scenario], model)))
    assert changes_after_redraws(scenario, model, ask) == 0
    for module in (observation, features):
        monkeypatch.setattr(module, "may_see", lambda *args: True)
    assert changes_after_redraws(scenario, model, ask) > 0


GUESSING = (
    *("new masquerade Ann Bob Cy Dee Eve seed=1", "host Ann", "next"),
    *("deal Bob=guild Cy=arcanist Dee=neverborn Eve=outcast", "next activation"),
)


def sight_in(table, seat):
    return observe(AutoplayCursor(table.game, {}, Random(1)), seat)


def test_it_sees_what_is_done_in_the_open():
    table = ScriptedGame(*GUESSING, "force kill Eve by Bob")
    assert "did kill to=outcast" in sight_in(table, 3).describe(2)


def test_it_counts_the_cards_and_does_not_make_one_wrong_guess_twice():
    def worth(costume):
        return sight_in(table, 1).score_of_guess(costume, 2, "guess", {"guest": 2, "costume": costume})

    table = ScriptedGame(*GUESSING)
    before = worth("outcast")
    table.do("force guess Bob outcast")
    assert worth("outcast") < before == worth("guild")


def test_nor_does_its_search_know_more(monkeypatch):
    monkeypatch.setattr(search, "MASTER_STEPS", 400)
    bot = search.master(weights_for(BOOKS["masquerade"], "odds"))

    def ask(cursor, prompt):
        return gist(bot(cursor, prompt))

    assert changes_after_redraws("masquerade", "odds", ask, every=3) == 0


def test_a_search_is_not_repeated_after_an_attempt_that_changed_nothing():
    searches = []

    def one_candidate(situation, prompt):
        searches.append(prompt)
        return [search.SearchCandidate(random_bot(situation, prompt))]

    def bot(situation, prompt):
        return (planner if game.state.things[0]["turn"] else random_bot)(situation, prompt)

    planner = replace(search.planner(), candidates=one_candidate)
    game = ScriptedGame("new alchemical-machines Ann Bob seed=1").game
    cursor = AutoplayCursor(game, dict.fromkeys(("reach", "gather", "kill"), 0.0), Random(1))
    in_the_turn = (prompt for prompt in prompts_of(cursor, bot) if game.state.things[0]["turn"])
    assert len([*islice(in_the_turn, 20)]) == 20
    assert 0 < len(searches) <= 4


@pytest.mark.parametrize("scenario", list(shipped().books))
def test_it_keeps_the_rules_of_the_table(scenario):
    book = shipped().find(scenario)
    setup = make_setup(book, None, 1, [], [])
    runner = GameSimulator(book, replace(setup, learned=shipped_runs(book, "table")))
    for number in range(6):
        runner.play(game := runner.set_up_table(runner.game(number)), number)
        check(words_and_views(game))
        assert View(game, TABLE).over


@pytest.mark.parametrize("model", ["odds", "table"])
@pytest.mark.parametrize("scenario", list(shipped().books))
def test_a_game_that_is_kept_is_the_game_that_was_counted(scenario, model):
    book = shipped().find(scenario)
    setup = make_setup(book, None, 1, [], [], model=model)
    runner = GameSimulator(book, replace(setup, learned=shipped_runs(book, model)))
    for number in range(1, 5):
        runner.play(counted := runner.ready_game(number), number)
        runner.play(kept := runner.set_up_table(runner.game(number)), number)
        assert [move[0] for move in counted.moves_made()] == [move[0] for move in kept.moves_made()]


def test_a_new_file_is_learned_once_and_again_when_it_or_its_options_change(gm, home, tmp_path):
    def kept(*words):
        assert gm("simulate", *words, "--games=4", "--jobs=1", "--learn=full").status == 0
        return {path.name: path.stat().st_mtime_ns for path in (home / "tactics").glob("*.json.gz")}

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
    live = live_game(table.game)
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
    goes_until_it_stops(live_game(table.game), 5)
    goes_until_it_stops(live_game(table.game), 99)
    assert goes() == 14
