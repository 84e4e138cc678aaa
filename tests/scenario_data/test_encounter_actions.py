"""The commands of a Malifaux Encounter's activation."""

import pytest

from tests.scenario_data.encounter import STRATEGIES, choosing, column, game, last_line, to_turn

LINE, MESSAGE, DESTROY = "line-in-the-sand", "deliver-a-message", "destroy-the-evidence"
PLANT, WAGON, TREASURE, OTHER = "plant-evidence", "supply-wagon", "treasure-hunt", "turf-war"
# Each command, the Strategy that uses it, and what must come before it.
COMMANDS = [
    ("arm Ann 1", LINE, []),
    ("disarm Bob 1", LINE, ["arm Ann 1"]),
    ("deliver Ann", MESSAGE, []),
    ("destroy Ann", DESTROY, []),
    ("plant Ann Well half", PLANT, []),
    ("damage Ann", WAGON, []),
    ("pickup Ann", TREASURE, []),
    ("drop Ann", TREASURE, ["pickup Ann"]),
]
EITHER_FORM = pytest.mark.parametrize("count", [1, 2], ids=["shared", "individual"])


@EITHER_FORM
@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_command_is_refused_when_no_strategy_in_play_uses_it_but_kill_needs_none(strategy, count):
    table = game(*[strategy] * count)
    for line, user, _ in COMMANDS:
        if user != strategy:
            assert f'No Strategy in play uses "{line.split()[0]}"' in table.refused(line)
    assert column(table.do("kill Bob by Ann minion 4"), "slain") == [4, 0]


def test_a_story_has_only_kill():
    table = choosing("story").do("next activation")
    for line, _, _ in COMMANDS:
        assert "No Strategy in play" in table.refused(line)
    assert column(table.do("kill Ann by Bob master"), "slain") == [0, 10]


@pytest.mark.parametrize(("line", "strategy", "before"), [*COMMANDS, ("kill Bob by Ann master", OTHER, [])])
def test_the_commands_belong_to_activation(line, strategy, before):
    table = game(strategy).do(*before)
    for phase in ("closing", "initiative"):
        refusal = table.do("next").refused(line)
        assert f'only in the activation phase. The current phase is "{phase}"' in refusal
    assert "only in the activation phase" in table.do("next", line, "undo", "finish").refused(line)


@pytest.mark.parametrize(
    ("strategies", "lines", "cost", "barred"),
    [
        ([LINE], ["arm Ann 1"], "(1)", {"Insignificant", "engaged"}),
        ([LINE, OTHER], ["arm Ann 1", "disarm Bob 1"], "(2)", {"Insignificant", "engaged"}),
        ([DESTROY, OTHER], ["destroy Ann"], "(1)", {"Insignificant", "engaged"}),
        ([DESTROY], ["destroy Ann"], "(1)", {"engaged"}),
        ([PLANT], ["plant Ann Well half"], "(1)", {"Insignificant", "engaged"}),
        ([TREASURE, OTHER], ["pickup Ann"], "(1)", set()),
        ([TREASURE], ["pickup Ann"], "(2)", set()),
    ],
)
def test_the_app_states_the_cost_of_an_interact_in_base_contact_and_who_cannot(
    strategies, lines, cost, barred
):
    said = last_line(game(*strategies).do(*lines))
    assert f"{cost} Interact in base contact" in said
    assert {word for word in ("Insignificant", "engaged") if word in said} == barred


def test_the_app_states_the_cost_and_conditions_of_delivering_and_dropping():
    said = last_line(game(MESSAGE).do("deliver Ann"))
    assert '(2) Interact within 2"' in said
    assert ("Insignificant" in said, "engaged" in said) == (True, False)
    assert "(1) Interact" in last_line(game(TREASURE).do("pickup Ann", "drop Ann"))


@pytest.mark.parametrize(
    ("strategy", "line", "rule"),
    [
        (LINE, "arm Bob 1", "Bob has no Dynamite Markers"),
        (MESSAGE, "deliver Bob", "Bob's Strategy has no message"),
        (DESTROY, "destroy Bob", "Bob's Strategy has no evidence to destroy"),
        (PLANT, "plant Bob Well half", "Bob's Strategy has no evidence to plant"),
        (WAGON, "damage Bob", "Bob has no Wagon"),
        (TREASURE, "pickup Ann of=Bob", "Bob has no Treasure"),
    ],
)
def test_an_individual_strategy_gives_the_opponent_nothing_of_their_own(strategy, line, rule):
    assert rule in game(strategy, OTHER).refused(line)


@pytest.mark.parametrize("strategies", [[LINE], [LINE, OTHER]])
def test_the_owner_arms_a_disarmed_marker_and_the_opponent_disarms_an_armed_one(strategies):
    table = game(*strategies).do("arm Ann 1", "arm Ann 5")
    assert "already armed" in table.refused("arm Ann 5")
    assert "not armed" in table.refused("disarm Bob 2")
    assert "opponent's markers" in table.refused("disarm Ann 1")
    assert column(table.do("disarm Bob 1"), "armed") == [[5], []]
    assert "not armed" in table.refused("disarm Bob 1")
    assert sorted(column(table.do("arm Ann 1"), "armed")[0]) == [1, 5]


@pytest.mark.parametrize("command", ["arm Ann", "disarm Bob"])
@pytest.mark.parametrize(("marker", "rule"), [(0, "minimum is 1"), (6, "maximum is 5")])
def test_there_are_five_markers(command, marker, rule):
    assert rule in game(LINE).refused(f"{command} {marker}")


@pytest.mark.parametrize(("attacker", "defender"), [("Ann", "Bob"), ("Bob", "Ann")])
def test_the_shared_markers_are_the_attackers(attacker, defender):
    table = game(LINE, attacker=attacker).do(f"arm {attacker} 3")
    assert "no Dynamite Markers" in table.refused(f"arm {defender} 2")
    assert "opponent's markers" in table.refused(f"disarm {attacker} 3")
    assert column(table.do(f"disarm {defender} 3"), "armed") == [[], []]


def test_two_individual_lines_have_separate_markers():
    table = game(LINE, LINE).do("arm Ann 1", "arm Bob 1", "arm Ann 2")
    assert "not armed" in table.refused("disarm Ann 2")
    assert column(table.do("disarm Bob 1"), "armed") == [[2], [1]]


@EITHER_FORM
def test_each_player_delivers_once_and_the_turn_is_noted(count):
    table = to_turn(game(*[MESSAGE] * count), 2).do("deliver Bob")
    assert column(table, "delivered") == [None, 2]
    assert "once" in to_turn(table, 3).refused("deliver Bob")
    assert column(table.do("deliver Ann"), "delivered") == [3, 2]


@EITHER_FORM
def test_each_player_has_three_markers_to_destroy(count):
    table = game(*[DESTROY] * count).do(*["destroy Bob"] * 3)
    assert "All three" in table.refused("destroy Bob")
    assert column(table.do("destroy Ann"), "destroyed") == [1, 3]


def test_the_neutral_marker_needs_ones_own_three_gone_first():
    table = game(DESTROY).do(*["destroy Bob"] * 3)
    for _ in range(3):
        assert "after all three" in table.refused("destroy Ann neutral")
        table.do("destroy Ann")
    assert column(table.do("destroy Ann neutral"), "destroyed_neutral") == [True, False]


@pytest.mark.parametrize("name", ["Ann", "Bob"])
def test_there_is_one_neutral_marker(name):
    table = game(DESTROY).do(*["destroy Ann", "destroy Bob"] * 3, "destroy Bob neutral")
    assert "already destroyed" in table.refused(f"destroy {name} neutral")


def test_the_individual_form_has_no_neutral_marker():
    assert "Only the Shared" in game(DESTROY, DESTROY).do(*["destroy Ann"] * 3).refused("destroy Ann neutral")


@EITHER_FORM
def test_each_player_plants_once_at_each_feature(count):
    table = game(*[PLANT] * count).do('plant Ann "Old Mill" half', "next activation")
    for again in ('"Old Mill" half', '"Old Mill" zone', '"old mill" half'):
        assert "once at each feature" in table.refused(f"plant Ann {again}")
    table.do('plant Bob "Old Mill" half', "plant Ann Well zone")
    assert column(table, "planted") == [["Old Mill", "Well"], ["Old Mill"]]


def test_evidence_is_planted_on_the_half_or_in_the_zone():
    assert "half or zone" in game(PLANT).refused("plant Ann Well north")


@EITHER_FORM
def test_the_third_damage_destroys_a_wagon(count):
    table = game(*[WAGON] * count)
    assert ["destroyed" in last_line(table.do("damage Bob")) for _ in range(3)] == [False, False, True]
    assert "already destroyed" in table.refused("damage Bob")
    assert column(table.do("damage Ann"), "damage") == [1, 3]


@pytest.mark.parametrize(("first", "second"), [("Ann", "Bob"), ("Bob", "Ann")])
def test_either_player_picks_up_the_one_shared_treasure_while_it_is_loose(first, second):
    table = game(TREASURE)
    assert "holds no Treasure" in table.refused(f"drop {first}")
    table.do(f"pickup {first}")
    for name in (first, second):
        assert f"loose Treasure is picked up, and {first} holds it" in table.refused(f"pickup {name}")
    assert "holds no Treasure" in table.refused(f"drop {second}")
    assert column(table.do(f"drop {first}", f"pickup {second}"), "carrier") == [second, second]


def test_the_opponent_takes_an_individual_treasure_only_after_its_owner_has_held_it():
    table = game(OTHER, TREASURE)
    assert "after its owner has held it" in table.refused("pickup Ann")
    assert "Bob holds it" in table.do("pickup Bob").refused("pickup Ann")
    assert column(table.do("drop Bob", "pickup Ann"), "carrier") == [None, "Ann"]
    assert "Ann holds it" in table.refused("pickup Bob")
    assert column(table.do("drop Ann", "pickup Bob"), "carrier") == [None, "Bob"]


def test_of_two_treasures_ones_own_is_meant_unless_an_owner_is_given():
    table = game(TREASURE, TREASURE).do("pickup Ann")
    assert column(table, "carrier") == ["Ann", None]
    assert "after its owner has held it" in table.refused("pickup Ann of=Bob")
    assert column(table.do("pickup Bob", "drop Bob", "pickup Ann of=Bob"), "carrier") == ["Ann", "Ann"]
    assert column(table.do("drop Ann"), "carrier") == [None, "Ann"]
    assert "does not hold that Treasure" in table.refused("drop Ann")
    assert column(table.do("drop Ann of=Bob"), "carrier") == [None, None]


@pytest.mark.parametrize(
    ("model", "slain", "leader"),
    [
        ("master", 10, True),
        ("part-master", 6, True),
        ("henchman 8", 8, True),
        ("totem 2", 2, False),
        ("minion 5", 5, False),
    ],
)
def test_a_kill_adds_the_models_worth_and_a_leader_is_noted(model, slain, leader):
    table = game(OTHER).do(f"kill Ann by Bob {model}")
    assert (column(table, "slain"), column(table, "killed_leader")) == ([0, slain], [False, leader])


def test_kills_add_up_and_a_later_minion_does_not_forget_the_leader():
    table = game(OTHER).do("set Ann slain=3", *["kill Bob by Ann part-master"] * 2, "next activation")
    table.do("kill Bob by Ann minion 4")
    assert (column(table, "slain"), column(table, "killed_leader")) == ([19, 0], [True, False])


@pytest.mark.parametrize(
    ("kill", "rule"),
    [
        ("Ann by Ann master", "opponent's models"),
        ("Bob by Ann henchman", "its cost"),
        ("Bob by Ann totem", "its cost"),
        ("Bob by Ann minion", "its cost"),
        ("Bob by Ann minion -1", "minimum is 0"),
        ("Bob by Ann peon 3", "master, part-master, henchman, totem or minion"),
    ],
)
def test_a_kill_is_of_an_enemy_with_a_rank_and_a_worth(kill, rule):
    assert rule in game(OTHER).refused(f"kill {kill}")
