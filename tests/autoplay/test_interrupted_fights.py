"""Play goes on properly when a concession, a death or a correction comes in the middle of a fight."""

from gm_assist.session.seats import seat_at_the_start
from tests.bots.bot_games import hint_for, live_game, play_on
from tests.staged_scenarios import encounter, masquerade
from tests.staged_table import figure


def test_a_concession_that_ends_the_game_leaves_no_choice_to_make():
    table = encounter("claim-jump", figure("6ss", kind="minion"), figure("6ss", 0.5, kind="minion"))
    live = live_game(table.holding(Ann=[13]).attack("A1", "B1", "3 9").game)
    assert live.awaited_choice()
    assert table.do("concede Bob").view()["over"]
    assert (live.awaited_choice(), table.table["pending"]) == (None, None)


def test_a_fight_does_not_wait_for_a_player_who_has_conceded():
    sides = figure("8ss", (18, 18)), figure("6ss", 0.5), figure("6ss", (30, 3))
    table = masquerade(*sides, hands={"Bob": [13]}).attack("A1", "B1", "9 3")
    assert table.chooser == "Bob"
    play_on(live := live_game(table.do("concede Bob").game))
    assert (live.awaited_choice(), table.pending) == (None, None)


def test_a_hint_is_given_after_the_activating_miniature_has_been_killed():
    ann = [figure("6ss", kind="minion"), figure("6ss", (3, 33), kind="minion")]
    table = encounter("claim-jump", ann, figure("6ss", (30, 3), kind="minion")).do("walk A1 12/18", "fall A1")
    seat_at_the_start(table.game, {2: "random"}, alone=True)
    assert hint_for(table.game, 1).startswith("Hint: ")


def test_a_bot_that_a_correction_has_made_the_host_does_not_duel_with_itself():
    for seed in range(8):
        table = masquerade(figure("8ss", (18, 18)), figure("6ss", (3, 3)), figure("6ss", (30, 3)))
        table.do("kill Cy", "next end-phase", "correct game host=Bob").game.seed = seed
        seat_at_the_start(table.game, dict.fromkeys((1, 2, 3), "random"), alone=False)
        play_on(live_game(table.game), lambda table=table: table.view()["turn"] > 1)
        assert table.view()["turn"] == 2
