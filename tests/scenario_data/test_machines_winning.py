"""The Alchemical Machines' scoring, the ways it ends, and its clock."""

import pytest

from gm_assist.session.clock import CountdownClock
from tests.scenario_data.machines import BOUND, carrying, column, game, hold, mustered, outcome

DRAW, PLAYING = (True, []), (False, [])


def scored(table):
    """Both sides' VP once this turn is scored."""
    return column(table.do("next initiative"), "vp")


def wipe_out(table, name):
    return table.do(*(f"remove {name} {mini}" for mini in ("Sage", "Grunt", "Mason")))


@pytest.mark.parametrize(("state", "vp"), [("controlled", 1), ("activated", 2), ("awakened", 4)])
def test_a_machine_scores_for_its_owner_every_turn(state, vp):
    table = hold(game(), "Bob", east=state)
    assert [scored(table) for _ in range(3)] == [[0, vp], [0, 2 * vp], [0, 3 * vp]]


def test_every_machine_held_counts():
    table = hold(game(), "Ann", north="controlled", east="activated", south="awakened")
    assert scored(hold(table, "Bob", west="activated")) == [7, 2]


def test_points_come_on_leaving_the_end_of_the_turn():
    table = game("control Ann Grunt north", "next")
    assert (table.view()["phase"], column(table, "vp")) == ("end-of-turn", [0, 0])
    assert column(table.do("next"), "vp") == [1, 0]


def test_only_the_state_at_the_end_of_the_turn_scores():
    table = game(*(f"{command} Ann Sage west" for command in ("control", "activate", "awaken")), store=2)
    assert scored(table) == [4, 0]


def test_a_neutralised_machine_stops_scoring_and_past_points_stay():
    table = hold(game(), "Ann", north="awakened").do("next activation")
    assert scored(table.do(*carrying("Bob Grunt", "water"), "neutralise Bob Grunt north")) == [4, 0]


def test_there_is_no_turn_limit():
    table = game("control Ann Grunt north", *["next activation"] * 15)
    assert (table.view()["turn"], column(table, "vp"), outcome(table)) == (16, [15, 0], PLAYING)
    table.do("next initiative")
    assert (table.view()["turn"], table.view()["phase"], outcome(table)) == (16, "over", (True, ["Ann"]))


@pytest.mark.parametrize(
    ("ann", "bob", "result"),
    [
        (15, 15, PLAYING),
        (16, 15, (True, ["Ann"])),
        (15, 16, (True, ["Bob"])),
        (2, 19, (True, ["Bob"])),
        (16, 16, DRAW),
        (19, 16, DRAW),
        (16, 19, DRAW),
    ],
)
def test_sixteen_wins_unless_both_have_it(ann, bob, result):
    table = game(
        "control Ann Grunt north", "control Bob Grunt south", f"vp Ann +{ann - 1}", f"vp Bob +{bob - 1}"
    )
    assert outcome(table) == PLAYING, "the totals are compared only after scoring"
    assert (scored(table), outcome(table)) == ([ann, bob], result)


@pytest.mark.parametrize(("start", "end"), [(0, 16), (15, 31)])
def test_four_awakened_machines_win_in_one_turn_and_all_their_points_count(start, end):
    table = hold(game(*[f"vp Ann +{start}"] * bool(start)), "Ann", **dict.fromkeys(BOUND, "awakened"))
    assert (scored(table), outcome(table)) == ([end, 0], (True, ["Ann"]))


def test_the_game_goes_on_while_each_side_has_a_miniature():
    table = game("remove Ann Sage", "remove Ann Mason", "remove Bob Grunt", "remove Bob Sage")
    assert outcome(table.do("next activation")) == PLAYING


@pytest.mark.parametrize("name", ["Ann", "Bob"])
@pytest.mark.parametrize("options", ["", "wipe_out=draw"])
def test_a_wipe_out_is_a_draw_at_once_with_the_turn_unscored(options, name):
    table = wipe_out(game("vp Ann +15", "control Ann Grunt north", options=options), name)
    assert (table.view()["phase"], outcome(table), column(table, "vp")) == ("over", DRAW, [15, 0])


@pytest.mark.parametrize(("dead", "survivor"), [("Ann", "Bob"), ("Bob", "Ann")])
def test_with_wipe_out_win_the_survivor_wins_whatever_the_totals(dead, survivor):
    table = wipe_out(game("vp Ann +15", "control Ann Grunt north", options="wipe_out=win"), dead)
    assert (outcome(table), column(table, "vp")) == ((True, [survivor]), [15, 0])


def test_a_dismissed_miniature_does_not_keep_its_side_alive():
    table = mustered().do("dismiss Bob Sage", "next activation", "remove Bob Grunt")
    assert outcome(table) == DRAW


@pytest.mark.parametrize("options", ["", "wipe_out=win"])
@pytest.mark.parametrize("phase", ["initiative", "activation", "end-of-turn"])
def test_calling_time_is_a_draw_with_the_turn_unscored(phase, options):
    table = game("vp Ann +14", "control Ann Grunt north", "next initiative", options=options)
    if phase != "initiative":
        table.do(f"next {phase}")
    table.do("finish")
    assert (table.view()["phase"], outcome(table), column(table, "vp")) == ("over", DRAW, [15, 0])


@pytest.mark.parametrize("line", ["next", "finish", "control Ann Grunt north", "set Ann cards=2"])
def test_nothing_is_played_once_the_game_is_over(line):
    assert "over" in wipe_out(game(), "Bob").refused(line)


def test_undo_takes_back_a_wipe_out():
    table = wipe_out(game(), "Bob").do("undo")
    assert (table.view()["phase"], outcome(table)) == ("activation", PLAYING)


@pytest.mark.parametrize(("options", "seconds"), [("", 7200), ("minutes=45", 2700)])
def test_the_clock_is_there_from_turn_one_for_the_minutes_asked(options, seconds):
    table = mustered(options).do("next binding")
    assert table.console.as_json()["clock"] is None
    assert "No clock" in table.refused("clock start")
    clock = table.do("next").console.as_json()["clock"]
    assert (clock["seconds"], clock["left"]) == (seconds, seconds)


class Timed:
    """A game of ten minutes as turn 1 begins, and a clock kept in step with it as a screen keeps it."""

    def __init__(self):
        self.table, self.now = mustered("minutes=10").do("next binding"), 0.0
        self.clock = CountdownClock(self.table.game, lambda: self.now)
        self.do("next")

    def do(self, line):
        self.table.do(line)
        self.clock.follow(start=True)

    def after(self, seconds):
        self.now += seconds
        return self.clock.read().left, self.clock.read().running


def test_one_clock_runs_through_every_phase_and_turn():
    timed = Timed()
    for step in range(1, 8):
        assert timed.after(10) == (600 - 10 * step, True)
        timed.do("next")


def test_a_pause_holds_from_one_turn_to_the_next():
    timed = Timed()
    timed.after(100)
    timed.clock.run_command("pause")
    timed.do("next initiative")
    assert timed.after(1000) == (500, False)
    timed.clock.run_command("start")
    assert timed.after(20) == (480, True)


def test_the_clock_only_rings():
    timed = Timed()
    timed.after(600)
    assert timed.clock.tick()
    timed.do("next initiative")
    assert (timed.after(1), timed.clock.tick(), outcome(timed.table)) == ((0, False), False, PLAYING)
