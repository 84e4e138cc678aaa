"""Bots, simulations and comparisons."""

import csv
import json
from functools import cache
from random import Random

import pytest

from gm_assist.autoplay.choices import DecisionRequest
from gm_assist.autoplay.cursor import AutoplayCursor
from gm_assist.bots import search
from gm_assist.bots.kinds import make_bot
from gm_assist.bots.random_bot import random_bot
from gm_assist.bots.resampling import resample_secrets
from gm_assist.engine.model.viewers import TABLE
from gm_assist.engine.views.view import View
from gm_assist.journal.journal import GameJournal
from gm_assist.journal.saves import saved_games
from gm_assist.mechanics.playtest_model.schema import PlaytestSchemaMixin
from gm_assist.playtest.intervals import estimate_share
from gm_assist.playtest.simulator import GameSimulator, make_setup
from tests.cli.runner import run
from tests.manual import blocks
from tests.paths import DOCS
from tests.scenarios import BASE, BOOKS, COURIERS, act, document
from tests.scripted_game import library_of, shipped
from tests.shown import secrets_in


@cache
def found(*arguments):
    status, text = run(*arguments, "--json")
    assert status == 0, text
    return json.loads(text)


def simulated(scenario, games, *more):
    return found(
        "simulate",
        scenario,
        "--games",
        games,
        "--jobs",
        1,
        *([] if "--bot" in more else ["--bot", "random"]),
        *more,
    )


def outcomes(book, games, *names):
    runner = GameSimulator(book, make_setup(book, None, 1, names or ["random"], []))
    return [runner.outcome(number) for number in range(games)]


@pytest.mark.slow
@pytest.mark.parametrize("book", shipped().books.values(), ids=list(shipped().books))
def test_every_player_count_plays_to_the_end_and_each_game_is_counted_once(book):
    for players in range(book.scenario.players.min, book.scenario.players.max + 1):
        result = simulated(book.scenario.id, 40, "--players", players)
        assert len(result["wins_by_seat"]) == players
        assert sum(one["games"] for one in result["endings"].values()) == result["games"] == 40
        assert sum(result["wins_by_seat"]) >= 40 - result["no_winner"] - sum(result["left_out"].values()) > 0
        assert result["decisions"] > 40 * players


@pytest.mark.slow
@pytest.mark.parametrize(("players", "odds"), [(3, 0), (4, 1 / 2), (5, 2 / 3)])
def test_the_guild_is_dealt_as_often_as_the_exact_odds_say(players, odds):
    roles = simulated("masquerade", 900, "--players", players, "--set", "odds.kill=100")["roles"]
    assert abs(roles["guild"]["dealt"] - 900 * odds) <= 3.3 * (900 * odds * (1 - odds)) ** 0.5
    assert abs(roles["arcanist"]["dealt"] / 900 - 2 * (players - 1) / (5 + (players > 3))) < 0.08
    assert sum(role["dealt"] for role in roles.values()) == 900 * players


@pytest.mark.slow
def test_the_same_seed_gives_the_same_results_for_any_jobs_and_another_does_not():
    def result(*more):
        return {**found("simulate", "masquerade", "--games", 130, *more), "timing": None, "seed": None}

    assert result("--jobs", 1) == result("--jobs", 3) != result("--jobs", 1, "--seed", 2)


def test_odds_can_be_set_and_what_never_came_up_is_named():
    result = simulated("masquerade", 30, "--set", "odds.kill=0")
    assert result["odds"]["kill"]["percent"] == 0
    assert "kill" in result["never"]["actions"]
    text = run("simulate", "masquerade", "--games", 30, "--set", "kill=0%")[1]
    assert "odds.kill=0%" in text
    assert "Never: hire; guess-absent; kill" in text


def test_vp_by_turn_and_by_seat_add_up_alike_and_every_card_face_is_listed():
    result = simulated("alliance-and-betrayal", 40, "--players", 4)
    by_turn, by_seat = (
        sum(one["value"] for one in result[key].values()) for key in ("vp_by_turn", "vp_by_seat")
    )
    assert by_turn == pytest.approx(by_seat, abs=0.001)
    assert len(result["cards"]) == 24
    assert sum(card["times"] for card in result["cards"].values()) == result["actions"]["play"]["times"]


def test_any_row_of_the_csv_can_be_saved_and_opened(tmp_path):
    run("simulate", "alliance-and-betrayal", "--games", 5, "--csv", tmp_path / "games.csv")
    row = list(csv.DictReader((tmp_path / "games.csv").read_text(encoding="utf-8-sig").splitlines()))[3]
    run("simulate", "alliance-and-betrayal", "--save", row["game"])
    with GameJournal.open(saved_games()[0].path) as journal:
        view = View(journal.game, TABLE)
        assert view.over
        assert [str(view.value(seat, "vp")) for seat in view.seats] == [row[f"vp_{n}"] for n in (1, 2, 3, 4)]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([COURIERS], 'Add "playtest"'),
        (["masquerade", "--players", 9], "3 to 5"),
        (["masquerade", "--bot", "planer"], 'did you mean "planner"'),
        (["masquerade", "--set", "odds.kil=3"], 'did you mean "odds.kill"'),
        (["masquerade", "--set", "odds.kill=0.3"], "could be 30%"),
        (["masquerade", "--set", "odds.kill=101"], "0 to 100"),
        (["masquerade", "--set", "host_wins_early=maybe"], "takes no or yes"),
        (["alliance-and-betrayal", "--set", "hands=table"], "real cards"),
    ],
)
def test_bad_input_names_its_cause(arguments, words):
    status, message = run("simulate", *arguments)
    assert (status, words in message) == (1, True)


@pytest.mark.slow
def test_compare_calls_a_real_change_and_cannot_tell_a_scenario_from_itself():
    real = found("compare", "masquerade", "odds.kill=60", "--games", 120, "--jobs", 1)["measures"]
    assert real["turns"]["verdict"] == "lower"
    assert real["turns"]["usual"]["variant"] < real["turns"]["usual"]["base"]
    same = found("compare", "masquerade", "masquerade", "--games", 10, "--jobs", 1, "--model", "odds")
    assert {one["verdict"] for one in same["measures"].values()} == {"cannot tell"}
    assert {one["high"]["difference"]["value"] for one in same["measures"].values()} == {0}
    assert [odds["kill"] for odds in same["base"]["odds_at"].values()] == [8.3, 12, 17]


@pytest.mark.parametrize(("model", "has_levels"), [("table", False), ("odds", True)])
def test_compare_varies_the_odds_only_if_the_games_use_any(model, has_levels):
    words = ("masquerade", "turns=3", "--games", 4, "--jobs", 1, "--bot", "random", "--model", model)
    assert ("low odds" in run("compare", *words)[1]) == has_levels
    assert set(found("compare", *words)["measures"]["turns"]) == {"low", "usual", "high", "verdict"}


@pytest.mark.parametrize("name", ["random", "planner"])
@pytest.mark.parametrize("scenario", ["masquerade", "alliance-and-betrayal", "lighthouse"])
def test_a_bots_choice_does_not_change_when_the_secrets_that_it_cannot_see_are_redrawn(
    scenario, name, monkeypatch
):
    monkeypatch.setattr(search, "PLANNER_STEPS", 150)
    book, differed = BOOKS[scenario], 0
    game = GameSimulator(book, make_setup(book, None, 1, [], [])).game(2)
    table = AutoplayCursor(
        game, dict.fromkeys(PlaytestSchemaMixin.of(book.scenario).playtest.odds, 0.1), Random(1)
    )
    for count in range(230):
        if isinstance(step := table.next_step(), DecisionRequest):
            if count % 7 == 0:
                other = resample_secrets(game, step.seat, count)
                differed += secrets_in(other) != secrets_in(game)
                here, there = (
                    make_bot(name, {})(table.copy(one, Random(count)), step) for one in (game, other)
                )
                assert getattr(here, "__dict__", here) == getattr(there, "__dict__", there)
            step = random_bot(table, step)
        if step:
            table.carry_out(step)
    assert differed > 1


def test_the_planner_beats_a_random_bot_and_repeats(monkeypatch):
    monkeypatch.setattr(search, "PLANNER_STEPS", 200)
    moves = [
        {"action": "act", "odds": "easy", "with": {"n": 1}},
        {"action": "act", "odds": "hard", "with": {"n": 2}},
    ]
    model = {
        "odds": {"easy": {"percent": 90, "text": "?"}, "hard": {"percent": 5, "text": "?"}},
        "moves": moves,
    }
    actions = act({"vp": "n", "to": "me", "why": "?"}, usage="ME N", args={"me": "player", "n": "count"})
    goals = [{"end": "me == most(p.vp for p in players)", "why": "?"}]
    keys = {
        "players": {"min": 3, "max": 3},
        "turns": 6,
        "actions": actions,
        "goals": goals,
        "playtest": model,
    }
    book = library_of(document(**keys)).find("test")
    planned, plain = (
        sum(1 in game.winners for game in outcomes(book, 30, name, "random"))
        for name in ("planner", "random")
    )
    assert estimate_share(planned, 30).low > estimate_share(plain, 30).high
    assert outcomes(book, 2, "planner") == outcomes(book, 2, "planner")


def test_bots_pick_a_party_of_the_right_size():
    [recipe] = [
        json.loads(text) for text in blocks("reference/scenario-format.md", "json") if "MEMBERS" in text
    ]
    book = library_of(BASE | recipe | {"playtest": {}}).find("test")
    assert [game.counts["actions", "send"] for game in outcomes(book, 3)] == [3, 3, 3]


def test_a_model_that_reads_anothers_secret_is_refused():
    masquerade = json.loads(json.dumps(shipped().find("masquerade").document))
    masquerade["playtest"]["moves"][1]["if"] = "guest.role == costume"
    with pytest.raises(Exception, match="read only what the bot sees"):
        library_of(masquerade)


def test_the_model_in_the_docs_plays_the_tutorials_scenario(tmp_path):
    well = blocks("reference/custom-rules.md", "json")[-1].rstrip().removesuffix("}")
    [model] = blocks("reference/playtesting.md", "json")
    (tmp_path / "well.json").write_text(f"{well}, {model}}}", encoding="utf-8")
    result = simulated(tmp_path / "well.json", 20)
    assert "poison" in str(result["vp_by_rule"])
    assert sum(simulated(DOCS / "examples" / "bridgehead.json", 20)["wins_by_seat"]) % 2 == 0


@pytest.mark.parametrize(("source", "shares"), [(True, (1, 1)), ("random", (0.3, 0.7))])
def test_the_model_gives_a_fact_that_has_a_start_of_its_own(source, shares):
    fields = {"player": {"neat": {"type": "yesno", "seen": "all", "ask": "?"}}}
    phase = {"id": "a", "asks": "neat", "score": [{"if": "me.neat", "vp": 1, "why": "neat"}]}
    book = library_of(document(phase, fields=fields, turns=1, playtest={"facts": {"neat": source}})).find(
        "test"
    )
    assert shares[0] <= sum(sum(game.vp) for game in outcomes(book, 20)) / 240 <= shares[1]


def test_the_csv_is_not_written_over_a_scenario(tmp_path):
    (tmp_path / "mine.json").write_text("mine")
    assert run("simulate", "masquerade", "--csv", tmp_path / "mine.json")[0] == 1
    assert (tmp_path / "mine.json").read_text() == "mine"
