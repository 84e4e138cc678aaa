"""The Masquerade's set-up and turn. Ann is always the first Host."""

from collections import Counter

import pytest

from gm_assist.errors import InvalidInput
from tests.scripted_game import ScriptedGame

NAMES = ["Ann", "Bob", "Cy", "Dee", "Eve", "Fay"]
DEAL = "deal Bob=guild Cy=arcanist Dee=resurrectionist Eve=outcast"
PILE = Counter(arcanist=2, neverborn=1, resurrectionist=1, outcast=1)


def new(players=5, options="seed=1"):
    return ScriptedGame(f"new masquerade {' '.join(NAMES[:players])} {options}")


def costumes(players=5, options="seed=1"):
    return new(players, options).do("host Ann", "next")


def dealt():
    return costumes().do(DEAL, "target Dee Eve")


def activation():
    return dealt().do("next initiative", "order Ann Bob Cy Dee Eve", "next")


def column(table, key, viewer="table"):
    return [player[key] for player in table.view(viewer)["players"].values()]


@pytest.mark.parametrize("players", [2, 6])
def test_the_game_is_for_three_to_five(players):
    with pytest.raises(InvalidInput, match="3 to 5"):
        new(players)


def test_next_stops_at_every_phase_of_five_turns():
    table, seen = new(), []
    for _ in range(21):
        seen.append((table.view()["turn"], table.view()["phase"]))
        table.do("next")
    setup = [(0, phase) for phase in ("host", "costumes", "hiring", "deployment", "targets")]
    turns = [(turn, phase) for turn in range(1, 6) for phase in ("initiative", "activation", "end-phase")]
    assert seen == [*setup, *turns, (5, "final")]
    assert [table.view()[key] for key in ("turn", "phase", "over")] == [5, "over", True]


@pytest.mark.parametrize("line", ["host", "next"])
def test_anyone_can_be_flipped_for_host(line):
    assert {new(3, f"seed={seed}").do(line).view()["host"] for seed in range(20)} == {"Ann", "Bob", "Cy"}


@pytest.mark.parametrize("players", [3, 4, 5])
def test_the_app_deals_from_the_pile_which_has_a_guild_from_four_players(players):
    pile, seen = PILE + Counter(guild=int(players > 3)), Counter()
    for seed in range(40):
        hands = Counter(column(costumes(players, f"seed={seed}").do("deal"), "role", "referee")[1:])
        assert hands <= pile and hands.total() == players - 1
        seen |= hands
    assert seen == pile


@pytest.mark.parametrize(
    "cards",
    [
        "Bob=guild Cy=arcanist",
        "Bob=guild Cy=guild Dee=outcast",
        "Bob=arcanist Cy=arcanist Dee=arcanist",
        "Bob=guild Cy=host Dee=outcast",
        "Bob=guild Bob=arcanist Dee=outcast",
        "Ann=neverborn Bob=guild Cy=arcanist Dee=outcast",
    ],
)
@pytest.mark.parametrize("verb", ["deal", "force deal"])
def test_a_real_deal_gives_each_guest_one_card_of_the_pile(verb, cards):
    assert costumes(4).refused(f"{verb} {cards}")


def test_dealing_again_is_allowed_and_logged():
    table = dealt().do("deal Bob=outcast Cy=guild Dee=arcanist Eve=arcanist")
    assert column(table, "role", "referee") == ["host", "outcast", "guild", "arcanist", "arcanist"]
    assert "again" in table.view()["log"][-1]


def test_each_guest_can_enter_their_own_real_card_unseen():
    table = costumes(3, "referee=no cards=real").do("deal-own Bob outcast", "deal-own Cy arcanist")
    assert column(table, "role") == ["host", None, None]
    assert not any(role in str(table.view()).lower() for role in ("outcast", "arcanist"))
    assert column(table.do("next over", "reveal"), "role") == ["host", "outcast", "arcanist"]


def test_entering_a_card_does_not_tell_whether_another_guest_has_it():
    one, other = (
        costumes(4, "cards=real seed=1").do(f"deal-own Bob {card}", "deal-own Cy outcast")
        for card in ("outcast", "guild")
    )
    assert one.view("Cy") == other.view("Cy")


def test_own_cards_that_do_not_fit_the_pile_are_all_entered_again():
    table = costumes(3, "cards=real seed=1").do("deal-own Bob outcast", "deal-own Cy outcast")
    assert column(table, "role", "referee") == ["host", None, None]
    table.do("deal-own Bob outcast", "deal-own Cy neverborn", "next")
    assert column(table, "role", "referee") == ["host", "outcast", "neverborn"]


@pytest.mark.parametrize("entry", ["Ann outcast", "Bob host", "Bob guild"])
def test_an_own_card_is_a_guests_and_in_the_pile(entry):
    assert costumes(3, "cards=real seed=1").refused(f"deal-own {entry}")


def test_next_does_not_deal_over_real_cards_that_are_already_entered():
    table = costumes(4, "cards=real seed=1").do("deal-own Bob guild", "deal-own Cy outcast")
    assert "Dee" in table.refused("next")


def test_a_mistyped_own_card_can_be_put_right_and_the_table_is_told():
    table = dealt().do("deal-own Bob arcanist")
    assert table.view("Bob")["players"]["Bob"]["role"] == "arcanist"
    assert "Bob entered their Costume." in table.view()["log"]


@pytest.mark.parametrize(("name", "limit"), [("Ann", 8), ("Bob", 6)])
@pytest.mark.parametrize("station", ["henchman", "enforcer", "minion"])
def test_each_player_hires_one_model_within_their_limit(name, limit, station):
    table = dealt().do("next")
    assert str(limit) in table.refused(f"hire {name} Jake {station} {limit + 1}")
    assert "minion" in table.refused(f"hire {name} Jake master 1")
    table.do(f"hire {name} Jake {station} {limit}")
    assert "one model" in table.refused(f"hire {name} Rat {station} 1")


def test_guests_take_free_quarters_from_the_highest_flip_down():
    table = dealt().do("next deployment")
    assert "flip" in table.refused("quarter Bob nw")
    assert table.refused("order Ann=13 Bob=1 Cy=9 Dee=5 Eve=3")
    table.do("order Bob=1 Cy=9 Dee=5 Eve=3")
    assert "Cy" in table.refused("quarter Dee nw")
    assert "Host" in table.refused("quarter Ann nw")
    table.do("quarter Cy nw")
    assert "Cy" in table.refused("quarter Dee nw")
    assert table.refused("quarter Cy se")
    taken = [line.split() for line in table.do("next").view()["log"] if "deploys" in line]
    assert [words[0] for words in taken] == ["Cy", "Dee", "Eve", "Bob"]
    assert len({words[-2] for words in taken}) == 4


@pytest.mark.parametrize("phase", ["hiring", "deployment", "targets"])
def test_a_target_can_be_changed_until_the_first_turn(phase):
    table = dealt().do(f"next {phase}", "target Dee Cy", "next initiative")
    assert table.view("Dee")["players"]["Dee"]["target"] == "Cy"
    assert table.refused("target Dee Bob")


@pytest.mark.parametrize("pick", ["Ann Bob", "Bob Ann", "Bob Bob"])
def test_only_a_guest_picks_and_only_another_guest(pick):
    assert dealt().refused(f"target {pick}")


def test_no_target_is_picked_before_the_deal():
    assert "dealt" in costumes().refused("target Bob Cy")


def test_a_guest_who_does_not_pick_gets_another_guest_at_random():
    tables = (costumes(4, f"seed={seed}").do("next initiative") for seed in range(15))
    picks = zip(*(column(table, "target", "referee") for table in tables), strict=True)
    assert list(map(set, picks)) == [{None}, {"Cy", "Dee"}, {"Bob", "Dee"}, {"Bob", "Cy"}]


@pytest.mark.parametrize(
    ("viewer", "roles", "target"),
    [
        ("table", [None, None, None, None], None),
        ("Ann", [None, None, None, None], None),
        ("Eve", [None, None, None, "outcast"], None),
        ("Dee", [None, None, "resurrectionist", None], "Eve"),
        ("referee", ["guild", "arcanist", "resurrectionist", "outcast"], "Eve"),
    ],
)
def test_a_costume_and_a_target_are_seen_by_their_owner_and_the_referee(viewer, roles, target):
    table = dealt()
    assert column(table, "role", viewer) == ["host", *roles]
    assert column(table, "target", viewer)[3] == target
    assert column(table, "revealed", viewer) == [True, False, False, False, False]


def test_the_view_has_the_keys_of_the_rule_sheet():
    view = new().view()
    common = {"scenario", "phase", "turn", "over", "winners", "order", "active", "players", "log", "clock"}
    assert view.keys() >= common | {"host"}
    assert [view[key] for key in ("scenario", "host", "order", "active")] == ["masquerade", None, [], None]
    public = {"vp": 0, "out": False, "revealed": False, "hand_size": 4, "action_limit": 2, "markers": 0}
    assert view["players"]["Bob"] == {**public, "role": None, "target": None}


@pytest.mark.parametrize(("players", "limit"), [(3, 2), (4, 2), (5, 3)])
def test_the_host_holds_six_cards_and_has_a_third_action_with_five_players(players, limit):
    table = costumes(players).do("next activation")
    assert column(table, "hand_size") == [6] + [4] * (players - 1)
    assert column(table, "action_limit") == [limit] + [2] * (players - 1)


def test_the_action_limit_goes_by_how_many_began():
    assert column(activation().do("kill Cy Eve"), "action_limit")[0] == 3


def test_only_the_living_flip_for_initiative():
    table = activation().do("kill Cy", "next initiative")
    assert table.refused("order Ann=1 Bob=2 Cy=3 Dee=4 Eve=5")
    assert sorted(table.do("order").view()["order"]) == ["Ann", "Bob", "Dee", "Eve"]


def test_a_right_guess_reveals_the_costume_and_heals_the_host():
    table = activation().do("guess Cy arcanist")
    assert column(table, "role") == ["host", None, "arcanist", None, None]
    assert "heals 2" in table.view()["log"][-1]


@pytest.mark.parametrize("guess", ["neverborn", "miss"])
def test_a_failed_guess_tells_the_table_nothing_more(guess):
    swapped = costumes().do("deal Bob=arcanist Cy=guild Dee=outcast Eve=arcanist", "target Dee Bob")
    swapped.do("next initiative", "order Ann Bob Cy Dee Eve", "next", f"guess Cy {guess}")
    assert activation().do(f"guess Cy {guess}").view("Ann") == swapped.view("Ann")
    assert column(swapped, "revealed") == [True, False, False, False, False]


@pytest.mark.parametrize("guess", ["outcast", "miss"])
@pytest.mark.parametrize("passing", ["done", "next", "next activation"])
def test_a_guest_is_targeted_once_until_play_passes_on(guess, passing):
    table = activation().do(f"guess Cy {guess}", "guess Bob miss")
    assert "once" in table.refused("guess Cy arcanist")
    assert column(table.do(passing, "guess Cy arcanist"), "revealed")[2]


@pytest.mark.parametrize("guess", ["arcanist", "outcast", "miss"])
def test_each_end_phase_has_one_attempt_in_all(guess):
    table = activation().do("next", f"guess Cy {guess}")
    assert "one attempt" in table.refused("guess Bob guild")
    assert column(table.do("next end-phase", "guess Bob guild"), "revealed")[1]


@pytest.mark.parametrize("before", ["unmask Cy", "kill Cy", "kill Ann Bob", "next initiative", "finish"])
def test_guess_who_needs_its_phase_a_living_host_and_a_secret_guest(before):
    assert activation().do(before).refused("guess Cy arcanist")


@pytest.mark.parametrize("phase", ["initiative", "activation", "end-phase"])
@pytest.mark.parametrize(("line", "out"), [("kill Cy", True), ("unmask Cy", False)])
def test_a_kill_or_an_unmasking_reveals_the_costume_in_any_phase_of_a_turn(phase, line, out):
    view = dealt().do(f"next {phase}", line).view()
    assert [view["players"]["Cy"][key] for key in ("role", "revealed", "out")] == ["arcanist", True, out]
    assert view["phase"] == phase
    assert "heals" not in view["log"][-1]


@pytest.mark.parametrize("line", ["kill Cy", "unmask Cy"])
def test_nobody_dies_or_unmasks_outside_a_turn(line):
    assert "turn" in dealt().refused(line)
    assert "turn" in activation().do("finish").refused(line)


@pytest.mark.parametrize("line", ["kill Cy", "kill Bob Bob", "unmask Eve", "unmask Ann"])
def test_nobody_dies_or_is_revealed_twice(line):
    assert activation().do("kill Cy", "unmask Eve").refused(line)


@pytest.mark.parametrize("killer", ["Cy", "Eve"])
def test_the_killer_may_be_dead_or_a_victim(killer):
    assert f"{killer} killed Eve" in activation().do("kill Cy", f"kill Eve by {killer}").view()["log"][-1]


@pytest.mark.parametrize(("victims", "active"), [("Cy", "Dee"), ("Dee Cy", "Eve"), ("Cy Dee Eve", "Ann")])
def test_play_passes_on_when_the_active_player_dies(victims, active):
    assert activation().do("done", "done", f"kill {victims}").view()["active"] == active


def test_a_living_guild_takes_over_from_a_dead_host():
    table = activation().do("kill Ann", "guess Cy arcanist")
    bob = table.view()["players"]["Bob"]
    assert table.view()["host"] == "Bob"
    assert [bob[key] for key in ("role", "revealed", "hand_size", "action_limit")] == ["guild", True, 6, 3]
    assert column(table, "role") == ["host", "guild", "arcanist", None, None]


@pytest.mark.parametrize("kills", [["Ann Bob"], ["Bob", "Ann"], ["Ann", "Bob"]])
def test_play_goes_on_without_a_host_when_no_guild_lives(kills):
    view = activation().do(*(f"kill {victims}" for victims in kills)).view()
    assert (view["host"], view["phase"]) == (None, "activation")


def test_markers_are_public_and_last_until_set_again():
    table = activation().do("set Cy markers=2", "set Ann markers=1", "next final", "set Ann markers=4")
    assert column(table, "markers") == [4, 0, 2, 0, 0]
    assert table.refused("set Cy markers=-1")
