"""Bots remember nothing that a new deal, a change of seats, an undo or a correction makes untrue."""

from collections import Counter
from random import Random

import pytest

from gm_assist.autoplay.cursor import AutoplayCursor
from gm_assist.autoplay.proxies import proxy_hand
from gm_assist.autoplay.resolvers import AUTOMATIC
from gm_assist.bots import search
from gm_assist.bots.kinds import KINDS, SEARCHING
from gm_assist.bots.learned.observation import observe
from gm_assist.catalog.catalog import ScenarioCatalog
from gm_assist.engine.arguments.param import ACTOR
from gm_assist.errors import IllegalCommand
from gm_assist.session.seats import give_seat, seat_at_the_start
from tests.autoplay.changing_games import WAYS_TO_PLAY, ChangingGame
from tests.bots.bot_games import hint_for, live_game, play_on, with_bots
from tests.paths import CHECKOUT
from tests.scripted_game import ScriptedGame, library_of, shipped

QUICK_KINDS = tuple(kind for kind in KINDS if kind not in SEARCHING)
PLAYING = (
    *("new masquerade Ann Bob Cy Dee Eve seed=1", "host Ann", "next"),
    *("deal Bob=guild Cy=arcanist Dee=neverborn Eve=outcast", "next activation"),
)


@pytest.fixture(autouse=True)
def short_plans(monkeypatch):
    monkeypatch.setattr(search, "PLANNER_STEPS", 30)
    monkeypatch.setattr(search, "MOST_WORLDS", 1)


def play_changing_games(book, way, seeds, kinds, steps):
    changes = Counter()
    for seed in seeds:
        playing = ChangingGame(book, seed, way, kinds)
        playing.play(steps)
        playing.seat_bots({})
        assert playing.finish(3000), f"seed {seed}"
        changes += playing.changes
    return changes


@pytest.mark.slow
@pytest.mark.parametrize("way", WAYS_TO_PLAY)
@pytest.mark.parametrize("scenario", list(shipped().books))
def test_bots_keep_up_with_every_change_and_then_play_on(scenario, way):
    changes = play_changing_games(shipped().find(scenario), way, range(6), QUICK_KINDS, 120)
    assert changes.keys() >= {"new deal", "seats", "hand_over", "correct", "undo", "resume"}


@pytest.mark.slow
@pytest.mark.parametrize("kind", SEARCHING)
def test_so_do_bots_that_search(kind):
    lighthouse = ScenarioCatalog(CHECKOUT / "docs" / "examples").find("lighthouse")
    assert play_changing_games(lighthouse, None, [1], [kind], 40)["new deal"]
    assert play_changing_games(shipped().find("masquerade"), "screen", [1], [kind], 40)


def cues_about(table, player):
    return observe(AutoplayCursor(table.game, {}, Random(1)), 1).describe(player)


@pytest.mark.parametrize("resumed", [False, True])
def test_tacticians_play_a_new_deal_without_one_whom_they_saw_attacked(resumed):
    table, live = with_bots(*PLAYING, "force kill Dee by Bob")
    hint_for(table.game, 1)
    table.do("leave Dee redeal=yes")
    assert not any("kill" in cue for cue in cues_about(table, 2))
    play_on(live_game(table.game) if resumed else live)
    assert table.view()["phase"] == "over"


def test_a_deed_that_is_undone_is_forgotten_and_one_that_is_redone_is_not():
    table = ScriptedGame(*PLAYING, "force kill Eve by Bob")
    before = cues_about(table, 2)
    assert "did kill to=outcast" in before
    assert not any("kill" in cue for cue in cues_about(table.do("undo"), 2))
    assert cues_about(table.do("redo"), 2) == before
    assert not any("kill" in cue for cue in cues_about(table.do("undo", "force kill Eve by Cy"), 2))


def test_a_wrong_guess_no_longer_counts_once_that_role_is_corrected():
    table = ScriptedGame(*PLAYING, "force guess Bob resurrectionist")
    assert "suffered guess resurrectionist" in cues_about(table, 2)
    table.do("correct Bob role=resurrectionist")
    assert "suffered guess resurrectionist" not in cues_about(table, 2)


def test_a_bots_proxies_are_shuffled_anew_for_a_new_deal():
    drawn = ("suits Ann=S Bob=H Cy=D", "next alliances")
    table = ScriptedGame("new alliance-and-betrayal Ann Bob Cy hands=table seed=1", *drawn)
    first = proxy_hand(table.game, 2)
    second = proxy_hand(table.do("seats Ann Bob Cy redeal=yes", *drawn).game, 2)
    assert len(first) == len(second) > 0
    assert first != second


DIGGING = {
    "format": 1,
    "id": "digging",
    "title": "Digging",
    "players": {"min": 2, "max": 4},
    "phases": {"turn": [{"id": "dig", "activations": True, "repeat": "True"}]},
    "actions": {
        "dig": {"label": "Dig", "in": "dig", "args": {"me": "player"}, "do": [{"say": "{me} digs."}]}
    },
    "playtest": {
        "odds": {"luck": {"text": "luck", "percent": 100}},
        "moves": [{"action": "dig", "odds": "luck", "must": True, "say": "{me} digs"}],
        "activations": 2,
    },
}
RAIDING = {
    **DIGGING,
    "phases": {"turn": [{"id": "dig", "repeat": "True"}]},
}


def digging(document=DIGGING):
    """Ann is a person, and the other two are bots."""
    table = ScriptedGame("new digging Ann Bob Cy seed=1", library=library_of(document))
    seat_at_the_start(table.game, {2: "random", 3: "random"}, alone=False)
    return table, live_game(table.game)


def diggers(table, live):
    """Plays the phase out, with people passing, and counts each bot's digs from here on."""
    start, live.resolver = len(table.game.moves_made()), AUTOMATIC
    for _ in range(8):
        play_on(live)
        if table.game.state.things[0]["active"] not in (None, *table.game.settings.bots):
            table.do("done")
    return Counter(args[ACTOR] for action, args in table.game.moves_made()[start:] if action == "dig")


def test_bots_act_again_in_a_phase_that_repeats():
    table, live = digging()
    assert diggers(table, live) == {2: 2, 3: 2}
    assert diggers(table.do("next"), live) == {2: 2, 3: 2}


def test_a_bot_that_joins_in_the_middle_of_a_phase_has_its_goes():
    table, live = digging()
    diggers(table, live)
    give_seat(table.do("join Dee").game, 4, "random")
    assert diggers(table, live) == {4: 2}


def test_a_bot_that_takes_a_seat_has_only_the_goes_that_the_person_had_left():
    table, live = digging()
    table.do("done")
    live.step()  # Bob's first dig
    give_seat(table.game, 1, "random")
    give_seat(table.game, 3, None)
    assert diggers(table, live) == {1: 1, 2: 1}


def test_an_undo_past_a_resume_gives_the_bots_their_goes_back():
    table, live = digging()
    diggers(table, live)
    play_on(live := live_game(table.game))
    live.step()
    while table.game.done:
        table.game.undo()
    assert diggers(table, live) == {2: 2, 3: 2}


def attempting():
    table, live = digging(RAIDING)
    live.step()
    assert live.attempt.words == "Bob digs"
    return table, live


@pytest.mark.parametrize(
    "change", [lambda table: table.do("leave Bob"), lambda table: give_seat(table.game, 2, None)]
)
def test_an_attempt_is_dropped_when_its_seat_is_no_longer_a_bots(change):
    table, live = attempting()
    stale = live.attempt
    change(table)
    with pytest.raises(IllegalCommand, match="no longer attempts that"):
        live.resolve(stale, True)
    assert diggers(table, live) == {3: 1}


def test_an_attempt_outlasts_a_note_and_is_made_afresh_after_a_correction():
    table, live = attempting()
    first = live.attempt
    assert table.do("note Tea is ready") and live.attempt is first
    assert table.do("correct Cy out=yes") and live.attempt is None
    assert diggers(table, live) == {2: 1}


def test_a_bot_thinks_again_if_the_game_changed_while_it_thought():
    table, live = with_bots("new masquerade Ann Bob Cy seed=1", "host Ann", "next", "deal", "next deployment")
    while not (think := live.begin_step()):
        pass
    decision, depth = think(), len(table.game.done)
    table.do("note Tea is ready")
    live.end_step(decision)
    assert len(table.game.done) == depth + 1
    live.step()
    assert table.game.moves_made()[-1][0] == "quarter"
