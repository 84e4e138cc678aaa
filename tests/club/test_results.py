"""Who won, drew and lost. The view, the end screen, the report and the standings must all say the same."""

import json

import pytest

from gm_assist.club.players import read_merges
from gm_assist.club.standings import Standings, by_game
from gm_assist.engine.model.viewers import TABLE
from gm_assist.engine.views.outcome import placings
from gm_assist.engine.views.view import View
from gm_assist.journal.saves import save_new
from gm_assist.reports.writing import report
from gm_assist.tui.game.result import verdict_lines
from tests.club.saves import battle, read_index
from tests.paths import CHECKOUT
from tests.scripted_game import ScriptedGame, library_of
from tests.tui.driver import GATHERING, PLAYING

WORDS = {"win": "won", "draw": "drew", "loss": "lost"}
ALLIANCE = ("new alliance-and-betrayal Ann Bob Cy Dee seed=1", "next activation")
MOST_VP = {"why": "the most VP", "end": {"no lead": "all(p == me or p.vp < me.vp for p in players)"}}
A_DRAW = {"no_winner": "It is a draw."}


def finishes(*lines, library=None):
    """Each player's place and result, having checked that every part of the app agrees on them."""
    table = ScriptedGame(lines[0], library=library)
    with save_new(table.game):
        table.do(*lines[1:])
    view = View(table.game, TABLE)
    found = {view.name(seat): tuple(placing) for seat, placing in placings(view).items()}
    [game] = Standings(read_index(), read_merges()).as_json(with_games=True)["games"]
    told = json.loads(report(table.game, TABLE, "json"))["players"]
    results = {name: result for name, (_, result) in found.items()}
    assert {one["name"]: one["result"] for one in game["players"]} == results
    assert {one["name"]: one["result"] for one in told} == results
    if view.scores.has_vp():
        places = {name: place for name, (place, _) in found.items()}
        assert table.view()["ranking"] == {one["name"]: one["place"] for one in told} == places
    on_screen = [line.body.plain.partition(":")[0].lower() for line in verdict_lines(view, roomy=False)]
    assert [word for word in on_screen if word in WORDS.values()] == [WORDS[one] for one in results.values()]
    items = [line for line in report(table.game, TABLE, "text").splitlines() if line.startswith("• ")]
    assert all(f" {WORDS[result]}: " in item for result, item in zip(results.values(), items, strict=False))
    return found


def own_game(points, *more, **keys):
    """The finishes in a user's scenario with these keys, given each player's VP."""
    document = {"format": 1, "id": "own", "title": "Own", "players": {"min": 2, "max": 6}, "turns": 1}
    document |= {"phases": {"turn": [{"id": "fight"}]}, **keys}
    scoring = [f"vp {name} {vp}" for name, vp in points.items() if vp]
    return finishes(f"new own {' '.join(points)}", *scoring, *more, "next over", library=library_of(document))


def test_only_those_who_tie_for_first_draw():
    assert finishes(*ALLIANCE, "vp Ann 15", "vp Bob 15", "vp Cy 2", "finish", "next") == {
        "Ann": (1, "draw"),
        "Bob": (1, "draw"),
        "Cy": (3, "loss"),
        "Dee": (4, "loss"),
    }


@pytest.mark.parametrize("going", [("leave Cy",), ("concede Cy",), ("next morale", "flee Cy")])
def test_a_leader_who_cannot_win_has_no_share_of_a_draw(going):
    found = finishes(*ALLIANCE, "vp Ann 5", "vp Bob 5", "vp Cy 9", *going, "finish", "next")
    assert [found[name] for name in ("Ann", "Bob")] == [(1, "draw")] * 2
    assert [found[name][1] for name in ("Cy", "Dee")] == ["loss"] * 2


def test_everyone_loses_a_masquerade_that_nobody_wins():
    assert {result for _, result in finishes(*PLAYING, "vp Ann 2", "vp Bob 2", "next over").values()} == {
        "loss"
    }
    assert by_game(Standings(read_index(), read_merges())).rows[0][2] == "(nobody)"


@pytest.mark.parametrize(
    "ending", [("vp Ann 9", "vp Bob 2", "finish"), ("vp Ann 20", "vp Bob 16", "next initiative")]
)
@pytest.mark.parametrize("as_first_published", [False, True])
def test_a_drawn_race_is_shared_whatever_the_vp(ending, as_first_published):
    old = CHECKOUT / "tests" / "formats" / "scenarios-1" / "alchemical-machines.json"
    start = GATHERING[0].replace("alchemical-machines", f'"{old.as_posix()}"')
    lines = (start if as_first_published else GATHERING[0], *GATHERING[1:], *ending)
    assert finishes(*lines) == {"Ann": (1, "draw"), "Bob": (1, "draw")}


def test_the_one_who_goes_home_from_a_drawn_game_has_lost():
    assert finishes(*GATHERING, "vp Ann 3", "leave Ann") == {"Bob": (1, "draw"), "Ann": (2, "loss")}


def test_a_late_correction_turns_a_win_into_a_draw():
    found = finishes(*ALLIANCE, "vp Ann 3", "finish", "next", "vp Bob 3")
    assert [result for _, result in found.values()] == ["draw", "draw", "loss", "loss"]


@pytest.mark.parametrize("wording", [{}, A_DRAW, {"no_winner": "Unentschieden."}])
def test_a_tie_for_the_most_vp_is_a_draw_however_the_file_words_it(wording):
    found = own_game({"Ann": 4, "Bob": 1, "Cy": 4, "Dee": 1}, goals=[MOST_VP], **wording)
    assert found == {"Ann": (1, "draw"), "Cy": (1, "draw"), "Bob": (3, "loss"), "Dee": (3, "loss")}


@pytest.mark.parametrize(
    ("words", "result"),
    [("Nobody wins.", "loss"), ("The city burns: there is no draw.", "loss"), ("Stalemate!", "draw")],
)
def test_a_target_that_nobody_reaches_is_lost_unless_the_file_calls_it_a_draw(words, result):
    goals = [{"why": "10 VP", "end": {"too few": "me.vp >= 10"}}]
    found = own_game({"Ann": 9, "Bob": 9, "Cy": 2}, goals=goals, no_winner=words)
    assert {own for _, own in found.values()} == {result}


def test_a_draw_goes_by_what_the_goal_compares_and_not_by_vp():
    found = own_game(
        {"Ann": 0, "Bob": 1, "Cy": 7},
        "correct Ann gold=2 Bob gold=2",
        fields={"player": {"gold": {"type": "count", "seen": "all"}}},
        goals=[
            {"why": "the most gold", "end": {"no lead": "all(p == me or p.gold < me.gold for p in players)"}}
        ],
        **A_DRAW,
    )
    assert found == {"Ann": (1, "draw"), "Bob": (1, "draw"), "Cy": (3, "loss")}


@pytest.mark.parametrize("wording", [{}, A_DRAW])
def test_teams_that_tie_share_first_place_with_all_their_members(wording):
    found = own_game(
        {"Ann": 6, "Bob": 3, "Cy": 5, "Dee": 0, "Eve": 3, "Fay": 0},
        values={"side": {"a": {}, "b": {}, "c": {}}},
        teams="side",
        fields={
            "player": {
                "side": {
                    "type": "side",
                    "seen": "all",
                    "start": "'a' if me.seat % 3 == 1 else 'b' if me.seat % 3 == 2 else 'c'",
                }
            }
        },
        goals=[
            {
                "why": "most",
                "end": {"no": "all(p.side == me.side or p.team_vp < me.team_vp for p in players)"},
            }
        ],
        **wording,
    )
    drew = dict.fromkeys(("Ann", "Bob", "Dee", "Eve"), (1, "draw"))
    assert found == drew | {"Cy": (5, "loss"), "Fay": (6, "loss")}


def test_without_goals_those_with_the_most_vp_draw():
    assert own_game({"Ann": 2, "Bob": 2, "Cy": 0}) == {
        "Ann": (1, "draw"),
        "Bob": (1, "draw"),
        "Cy": (3, "loss"),
    }


@pytest.mark.parametrize("loyal", ["Ann", "Bob", "Cy"])
@pytest.mark.parametrize("wording", [{}, A_DRAW])
def test_who_drew_gives_no_secret_away(loyal, wording):
    found = own_game(
        {"Ann": 4, "Bob": 4, "Cy": 1},
        f"correct {loyal} loyal=yes",
        fields={"player": {"loyal": {"type": "yesno", "seen": "owner"}}},
        goals=[
            {"why": "loyal and ahead", "end": {"not loyal": "me.loyal", **MOST_VP["end"]}},
            {"why": "all were loyal", "end": {"a traitor": "all(p.loyal for p in players)"}},
        ],
        **wording,
    )
    assert found == {"Ann": (1, "draw"), "Bob": (1, "draw"), "Cy": (3, "loss")}


def test_the_lists_of_games_say_who_drew():
    battle({"Ann": 4, "Bob": 4, "Cy": 1})
    assert read_index()[0].standing == "It is a draw. Ann and Bob share first place."
    assert by_game(Standings(read_index(), read_merges())).rows[0][2] == "(draw: Ann, Bob)"
