"""Playing alone at a modelled table: on screen, and by orders to real miniatures."""

import copy
import re
from math import dist

import pytest

from gm_assist.bots import search
from gm_assist.bots.demo import open_demo
from gm_assist.journal.saves import open_saved, save_new
from gm_assist.tui.app import GmAssistApp
from tests.scripted_game import library_of, shipped
from tests.table_games import ACTIVATING, table_game, words_and_views
from tests.tui.bot_driver import press, with_bots
from tests.tui.driver import app_for, using
from tests.umpire import check

pytestmark = pytest.mark.slow

REAL = tuple(line.replace("lay-table screen", "lay-table miniatures") for line in ACTIVATING)
BETRAYING = (
    *("new alliance-and-betrayal Ann Bob Cy seed=1", "lay-table screen", "suits Ann=S Bob=H Cy=D"),
    *("next initiative", "order Bob Ann Cy", "next", "draw Ann=3H,9H Bob=9S,9D Cy=9C,JH", "next activation"),
)


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr(search, "PLANNER_STEPS", 100)


def at(user, label):
    one = next(one for one in user.view()["table"]["miniatures"] if one["label"] == label)
    return one["x"], one["y"]


async def plain_key(user):
    """What someone in a hurry would press."""
    page = user.app.page
    keys = [
        one.key for menu in page.menus() if menu.display for one in menu.items if one.key and not one.closed
    ]
    match type(page).__name__:
        case "PublicGameScreen" if "e" in keys and re.search(
            "activation|does nothing", await user.sees("#moves")
        ):
            return "1" if "1" in keys else "e"
        case "PublicGameScreen" if keys and "enter" not in keys:
            return keys[0]
        case "PlayerQuestionGridDialog":
            return "f" if "Ann: The side's element" in await user.sees() else "d"
        case "QuestionDialog" | "FormDialog" | "ConfirmDialog":
            return keys[0]
        case "PrivateScreen" if "enter" not in keys:
            return "0" if "0" in keys else keys[0]
    return "enter"


@pytest.mark.parametrize("way", ["screen", "miniatures"])
@pytest.mark.parametrize(
    "new", ["masquerade Ann Bob Cy", "malifaux-encounter Ann Bob", "alchemical-machines Ann Bob"]
)
async def test_a_whole_game(new, way):
    app = with_bots([f"new {new} seed=2", f"lay-table {way}"], *range(2, len(new.split())))
    async with using(app) as user:
        while not user.view()["over"] and user.view()["turn"] < 4:
            await press(user, await plain_key(user))
            assert user.keys < 250
        actions = {move.action for past in user.game.done for move in past.step.moves}
        assert {"walk" if way == "screen" else "report", "rest"} <= actions
        if way == "screen":
            check(words_and_views(user.game))


async def test_the_way_to_play_is_asked_at_the_start_of_a_game_with_bots():
    async with using(app_for()) as user:
        await press(user, "1")
        await user.type("Ann")
        await press(user, "enter", "ctrl+b", "ctrl+s")
        assert "How will you play?" in await user.sees()
        await press(user, "2")
        assert user.view()["table"]["mode"] == "miniatures"


async def test_enter_never_skips_a_persons_go():
    async with using(with_bots(ACTIVATING, 2)) as user:
        serial = user.game.serial
        await press(user, "enter", "enter", "enter")
        assert user.game.serial == serial
        assert "Point with the arrows" in await user.sees()


async def test_a_miniature_is_picked_and_sent_to_a_point_by_keys_and_the_bot_follows():
    async with using(with_bots(ACTIVATING, 2)) as user:
        assert "Ann's Sage (A1): 3 AP left" in await user.sees("#now")
        assert "[A1]" in await user.sees("#map")
        assert "▪" in await user.sees("#map")
        await press(user, "tab")
        assert "Guard-1 (A2)" in await user.sees("#now")
        await press(user, "tab", "tab", "down", "down")
        assert 'Run 5.6" to the +, 2 AP' in await user.sees("#now")
        await press(user, "up", "enter")
        assert at(user, "A1") == (4, 6.8)
        assert user.view()["table"]["acting"] == {"label": "A1", "ap": 2}
        await press(user, "e")
        ready = [one["label"] for one in user.view()["table"]["miniatures"] if not one["ready"]]
        assert (ready[0], len(ready), user.view()["active"]) == ("A1", 2, "Ann")


async def test_the_mouse_picks_a_miniature_and_a_point():
    async with using(with_bots(ACTIVATING, 2)) as user:
        await user.click("A2")
        assert "(A2): 2 AP" in await user.sees("#now")
        before = at(user, "A2")
        await user.pilot.click(offset=(20, 9))
        short = float(re.search(r'([0-9.]+)" short', await user.sees("#now"))[1])
        pointer = user.app.page._asking.highlight.cursor
        await press(user, "enter")
        assert dist(at(user, "A2"), before) > 4
        assert dist(at(user, "A2"), pointer) == pytest.approx(short, abs=0.06)


async def test_on_screen_a_person_cannot_just_record_what_takes_an_order():
    async with using(with_bots(ACTIVATING, 2)) as user:
        await user.command("control Ann Sage north")
        assert "that comes from an order" in await user.sees()
        assert user.view()["machines"]["north"]["owner"] is None


async def test_a_bots_order_is_a_list_and_a_line_that_is_sure_takes_one_key():
    async with using(with_bots((*REAL, "place B1 36,16", "place B2 38,16"), 2, kind="tactician")) as user:
        await press(user, "enter")
        order = await user.sees("#now")
        assert "Bob's S" in order
        assert '1 If it can get within 1" of the east machine with' in order
        assert "Otherwise " in order
        await press(user, "1")
        assert user.view()["machines"]["east"]["owner"] == "Bob"
        assert user.view()["active"] == "Ann"
        await press(user, "u")
        assert await user.sees("#now") == order


FACE_TO_FACE = (
    *("new malifaux-encounter Ann Bob seed=1", "lay-table miniatures", "encounter individual", "next"),
    *("strategy Ann slaughter", "strategy Bob slaughter", "next initiative", "order Ann Bob", "next"),
    *("place B2 18,18", "place A4 18,19", *(f"fall B{number}" for number in (1, 3, 4, 5, 6, 7))),
)


async def test_an_attack_takes_three_keys_and_the_bot_says_whether_it_cheats():
    async with using(with_bots(FACE_TO_FACE, 2, kind="tactician")) as user:
        await press(user, "enter", "enter", "1", "4")
        assert "attack Ann's Minion-1 (A4)" in await user.sees("#now")
        assert "Enter Roll " in await user.sees("#now")
        await press(user, "F", "1")
        assert re.search("Bob cheats with [0-9]+", await user.sees())
        await press(user, "y")
        assert "A4" in [one["label"] for one in user.view()["table"]["miniatures"] if not one["standing"]]


async def test_a_person_says_which_miniature_they_have_killed():
    async with using(with_bots(FACE_TO_FACE, 2)) as user:
        await press(user, "enter", "K", "1")
        assert {one["owner"] for one in user.view()["table"]["miniatures"] if one["standing"]} == {"Ann"}
        assert user.view()["players"]["Ann"]["slain"] == 7


async def test_a_miniature_that_cannot_act_loses_its_activation():
    async with using(with_bots(REAL, 2)) as user:
        await press(user, "enter", "i", "1")
        assert "holds its ground" in user.view()["log"][-1]


async def test_enter_leaves_the_phase_once_the_bots_have_no_activations_left():
    async with using(with_bots(REAL, 2)) as user:
        while user.view()["phase"] == "activation":
            await press(user, await plain_key(user))
            assert user.keys < 12


async def test_a_position_is_corrected_roughly_and_follows_what_a_person_records():
    async with using(with_bots(REAL, 2)) as user:
        await press(user, "C", "2")
        assert "Near the east machine" in await user.sees("#now")
        await press(user, "2")
        assert at(user, "A2") == (37, 18)
        await user.command("control Ann Sage south")
        assert abs(at(user, "A1")[1] - 31) < 1
        await press(user, "u")
        assert at(user, "A1") == (4, 4)


async def test_a_kill_that_a_person_records_takes_a_miniature_off_the_map():
    lines = [line.replace("screen", "miniatures").replace("Bob Ann Cy", "Ann Bob Cy") for line in BETRAYING]
    async with using(with_bots(lines, 2, 3)) as user:
        await user.command("kill Bob by Ann")
        await press(user, "3")
        assert [one["label"] for one in user.view()["table"]["miniatures"] if not one["standing"]] == ["B3"]


async def test_facts_are_suggested_with_miniatures_and_not_asked_on_screen():
    for way, page in (("miniatures", "PlayerQuestionGridDialog"), ("screen", "PublicGameScreen")):
        lines = [line.replace("screen", way) for line in BETRAYING]
        async with using(app_for(*lines, "force place A1 centre", "next end-of-turn")) as user:
            assert user.view()["players"]["Ann"]["within3"] == 1
            await press(user, "n")
            assert type(user.app.page).__name__ == page


async def test_a_reaction_is_offered_at_its_trigger_and_changes_the_order():
    async with using(with_bots(BETRAYING, 2, 3)) as user:
        user.game.look(1)
        before = {one["label"]: (one["x"], one["y"]) for one in user.view()["table"]["miniatures"]}
        await press(user, "enter")
        assert "1 Tripwires: it moves 50% as far" in await user.sees("#now")
        await press(user, "1")
        first = next(move for past in user.game.done for move in past.step.moves if move.action == "walk")
        label = user.game.state.things[first.args["miniature"]]["label"]
        assert 2.5 < dist(before[label], first.args["to"]) <= 3.01
        assert user.view("Ann")["players"]["Ann"]["hand"].count("3H") == 0


async def test_a_game_goes_on_after_a_resume_in_the_middle_of_a_round():
    app = with_bots(ACTIVATING, 2)
    async with using(app) as user:
        await press(user, "e", "down", "enter")
        path, table = app.journal.path, user.view()["table"]
    async with using(GmAssistApp(shipped(), open_saved(path))) as user:
        assert user.view()["table"] == table
        assert table["acting"]["label"] == "A2"
        while user.view()["phase"] == "activation":
            await press(user, await plain_key(user))
        assert sum(move.action == "rest" for past in user.game.done for move in past.step.moves) == 5


async def test_a_simulated_game_is_stepped_through_forwards_and_back():
    played = table_game("alchemical-machines", 1)
    journal = save_new(game := played.restarted(played.seed))
    for past in played.done:
        game.adopt(past.step)
    async with using(GmAssistApp(shipped(), journal)) as user:
        await press(user, "H")
        start = await user.sees()
        await press(user, "right", "right")
        assert "walks" in await user.sees("#log")
        assert "∙" in await user.sees("#map")
        await press(user, "left", "left")
        assert await user.sees() == start
        await press(user, "down")
        assert "Turn 2" in (await user.lines())[0]
        assert game.serial == len(played.done)


async def test_a_demo_with_no_talks_opens_on_a_secret_and_then_at_a_real_choice():
    document = copy.deepcopy(shipped().find("masquerade").document)
    document["playtest"]["demo"] = True
    app = GmAssistApp(library := library_of(document), open_demo(library))
    app.welcome = True
    async with using(app) as user:
        assert "You are the" in await user.sees()
        await press(user, "enter")
        assert user.view()["table"]["mode"] == "screen"
        now = await user.sees("#now")
        assert "Newcomer's" in now
        assert now.count(" AP") >= 3


async def test_leaving_the_phase_on_screen_asks_first_and_costs_the_bots_nothing():
    async with using(with_bots(ACTIVATING, 2)) as user:
        await user.command("next")
        assert "still to activate" in await user.sees()
        await press(user, "escape", "n")
        assert user.view()["phase"] == "activation"
        await press(user, "y")
        assert user.view()["phase"] != "activation"
        assert at(user, "A1") == (4, 4)
        assert sum(bool(re.match("Bob's .* (walks|runs)", line)) for line in user.view()["log"]) >= 2


async def test_leaving_the_phase_at_a_bots_order_asks_first_and_drops_the_order():
    async with using(with_bots(REAL, 2)) as user:
        await press(user, "enter", "n")
        assert "The bots have not finished" in await user.sees()
        await press(user, "y")
        assert user.view()["phase"] != "activation"
        assert "walk towards" not in await user.sees()


@pytest.mark.parametrize("line", ["fall B1", "edge Ann Bob 1000", "done"])
async def test_on_screen_the_tables_own_results_cannot_be_typed(line):
    async with using(with_bots(ACTIVATING, 2)) as user:
        await user.command(line)
        assert "that comes from an order" in await user.sees()


async def test_one_undo_goes_back_to_the_persons_last_choice_and_one_redo_returns():
    async with using(with_bots(ACTIVATING, 2)) as user:
        before = user.view()["table"]
        await press(user, *["down"] * 8, "enter")
        after = user.view()["table"]
        assert sum(not one["ready"] for one in after["miniatures"]) == 2
        await press(user, "u")
        assert user.view()["table"] == before
        await press(user, "U")
        assert user.view()["table"] == after


async def test_a_host_on_screen_has_one_rolled_guess_in_the_end_phase():
    lines = ["new masquerade Ann Bob Cy seed=1", "lay-table screen", "host Ann", "next end-phase"]
    async with using(with_bots(lines, 2, 3)) as user:
        await press(user, "g", "1")
        assert any("Guess Who on" in line for line in user.view()["log"])
        assert "rolled by the app" not in await user.sees()


async def test_enter_shows_the_hosts_free_guess_as_a_duel_and_n_goes_without_it():
    lines = ["new masquerade Ann Bob Cy seed=1", "lay-table screen", "host Ann", "next end-phase"]
    async with using(with_bots(lines, 2, 3)) as user:
        await press(user, "enter")  # the bots make their moves first
        assert "Enter Use Guess Who before the phase ends" in await user.sees("#now")
        await press(user, "enter")
        assert "A duel decides it." in await user.sees()
        await press(user, "escape", "n")
        assert user.view()["phase"] != "end-phase"


async def test_a_piece_that_is_taken_off_the_map_is_removed_from_its_side():
    async with using(with_bots(REAL, 2)) as user:
        await press(user, "C", "5", "k")
        assert user.view()["players"]["Bob"]["minis"]["Scout"]["removed"]


async def test_a_rematch_keeps_the_table_and_a_sides_own_force():
    lines = ["new masquerade Ann Bob Cy", "lay-table screen", "enlist Ann Ogre move=3", "next over"]
    async with using(with_bots(lines, 2, 3)) as user:
        await press(user, "m", "enter")
        assert "How will you play?" not in await user.sees()
        assert any("Ogre" in line for line in user.view()["log"])


async def test_a_hint_names_an_order():
    async with using(with_bots(ACTIVATING, 2)) as user:
        serial = user.game.serial
        await press(user, "h")
        assert "Hint: Ann's" in await user.sees()
        assert user.game.serial == serial


async def test_among_several_people_a_hint_is_given_only_in_private():
    async with using(with_bots(BETRAYING, 3)) as user:
        await press(user, "h")
        assert "in your private look" in await user.sees()
