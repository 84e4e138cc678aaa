"""A person's choices in a fight on screen, their orders, and undo."""

import re
from math import dist

import pytest

from gm_assist.autoplay.fight_questions import fight_question
from gm_assist.autoplay.order_menu import order_menu
from gm_assist.bots.resampling import resample_secrets
from gm_assist.engine.model.viewers import TABLE
from gm_assist.engine.views.view import View
from gm_assist.journal.saves import open_saved, save_new
from gm_assist.mechanics.miniatures.fighting.decks import cards_in_words
from gm_assist.mechanics.miniatures.view import MiniaturesView
from gm_assist.tui.app import GmAssistApp
from tests.fight_set_ups import encounter, trench
from tests.scripted_game import shipped
from tests.table_games import MACHINES
from tests.tui.bot_driver import press, with_bots
from tests.tui.driver import PLACING, app_for, using

pytestmark = pytest.mark.slow


def miniature(user, label):
    return next(one for one in user.view()["table"]["miniatures"] if one["label"] == label)


def position(user, label):
    return miniature(user, label)["x"], miniature(user, label)["y"]


def hand(user, name="Ann"):
    return user.view(name)["table"]["hands"][name]["cards"]


def key_for(user, words):
    return next(
        item.key for menu in user.app.page.menus() for item in menu.items if words in item.label.plain
    )


async def give(user, words):
    """Give the order with these words, from the list of all orders if the menu has no room for it."""
    if words not in await user.sees("#moves"):
        await press(user, "0")
    await press(user, key_for(user, words))


async def strike(user):
    await press(user, "enter")
    await give(user, "Strike B1")


async def test_alone_a_person_sees_their_hand_and_the_chances_and_cheats_with_one_key():
    async with using(with_bots(encounter(), 2)) as user:
        await press(user, "enter")
        now, held = await user.sees("#now"), hand(user)
        assert cards_in_words(held) in now
        assert "health 12/12 · engaged by B1" in now
        assert re.search(r"Strike B1: Master 1 AP, hit \d+%", now)
        await give(user, "Strike B1")
        assert "Enter Keep the flip" in await user.sees("#now")
        await press(user, "h")
        assert re.search("Hint: (keep the flip|cheat with)", await user.sees())
        await press(user, "1")
        assert hand(user) == held[:-1]
        while user.view()["table"]["pending"]:
            await press(user, "enter")
        assert re.search("» A1 (hits|misses) B1", await user.sees("#log"))


async def test_any_cards_can_be_discarded_as_a_turn_begins():
    async with using(with_bots(encounter(), 2)) as user:
        await press(user, "enter", "n", "y")
        while "may discard" not in await user.sees("#now"):
            await press(user, "enter")
        held = hand(user)
        await press(user, "0", "b", "enter")
        assert f"Ann discards {cards_in_words(held[1:2])}." in user.view()["log"]


async def test_among_two_people_a_hand_is_only_behind_the_curtain():
    async with using(app_for(*encounter())) as user:
        await strike(user)
        chooser = user.view()["table"]["pending"]["chooser"]
        held, screen = hand(user, chooser), await user.sees()
        assert f"Pass the laptop to {chooser}" in screen
        assert "Fate hand:" not in screen
        await press(user, "enter", "space")
        assert cards_in_words(held) in await user.sees()
        steps = len(user.game.done)
        await press(user, "enter")
        assert user.game.done[steps].step.moves[0].action == "cheat"
        assert type(user.app.page).__name__ == "PublicGameScreen"


async def test_the_public_screen_does_not_vary_with_the_hands():
    async with using(app_for(*encounter())) as user:
        await strike(user)
        played = user.game
    screens, hands = [], []
    for seed in range(3):
        other = resample_secrets(played, TABLE, seed)
        journal = save_new(game := other.restarted(other.seed))
        for past in other.done:
            game.adopt(past.step)
        async with using(GmAssistApp(shipped(), journal)) as user:
            screens.append(await user.cells())
            hands.append(fight_question(game).hand)
    assert len(set(hands)) == 3
    assert screens[0] == screens[1] == screens[2]


async def test_a_referees_encounter_has_no_curtain_and_one_on_screen_has():
    for lines, has_a_curtain in ((PLACING, False), (encounter(), True)):
        async with using(app_for(*lines)) as user:
            await press(user, "p")
            assert ("Who is looking?" in await user.sees()) == has_a_curtain


async def test_undo_goes_back_by_decisions_and_never_into_a_roll():
    async with using(with_bots(encounter(), 2)) as user:
        await press(user, "enter")
        tables = [user.view()["table"]]
        await give(user, "Strike B1")
        while user.view()["table"]["pending"]:
            tables.append(user.view()["table"])
            await press(user, "1")
        end = user.view()["table"]
        for table in reversed(tables):
            await press(user, "u")
            if type(user.app.page).__name__ == "ConfirmDialog":
                await press(user, "y")
            assert user.view()["table"] == table
        for table in (*tables[1:], end):
            await press(user, "U")
            assert user.view()["table"] == table


async def test_a_game_that_is_resumed_in_a_fight_asks_the_same_question_and_goes_on():
    app = with_bots(encounter(), 2)
    async with using(app) as user:
        await strike(user)
        path, question = app.journal.path, await user.sees("#now")
    async with using(GmAssistApp(shipped(), open_saved(path))) as user:
        assert await user.sees("#now") == question
        while user.view()["table"]["pending"]:
            await press(user, "enter")
        assert "(A1): 1 AP left" in await user.sees("#now")


async def test_a_dash_alone_leaves_the_charge_open_and_goes_where_the_screen_said():
    for seed in range(1, 9):
        async with using(with_bots(trench(seed), 2, 3)) as user:
            await press(user, "enter")
            assert "can Move, Dash, Charge, Shoot, Fight" in await user.sees("#now")
            assert " AP" not in await user.sees("#now")
            await press(user, "up", "d", "d")
            inches = float(re.search(r'Enter Dash ([0-9.]+)" 58%', await user.sees("#now"))[1])
            await press(user, "enter")
            if position(user, "A1") == (21, 24):
                assert "A1 fails to Dash" in await user.sees("#log")
                continue
            assert dist(position(user, "A1"), (21, 24)) == pytest.approx(inches, abs=0.06)
            assert "can Move, Charge, Shoot, Fight" in await user.sees("#now")
            return
    pytest.fail("No dash was passed.")


async def test_an_activation_with_nothing_left_ends_by_itself():
    async with using(with_bots(trench(), 2, 3)) as user:
        await press(user, "enter")
        await give(user, "Charge B1")
        while "Enter No card" in (now := await user.sees("#now")) or "Spend none" in now:
            await press(user, "enter")
        assert any("(A1) attacks" in line for line in user.view()["log"])
        assert not miniature(user, "A1")["ready"]
        assert miniature(user, "A1")["engaged"] == ["B1"]
        assert (user.view()["table"]["acting"] or {}).get("label") != "A1"


async def test_markers_are_spent_with_the_chance_that_each_choice_gives():
    app = with_bots(trench(), 2, 3)
    things = app.journal.game.state.things
    next(thing for thing in things if thing.get("label") == "B1").update(wound_markers=2, spared=True)
    async with using(app) as user:
        await press(user, "enter")
        await give(user, "Shoot B1")
        now = await user.sees("#now")
        assert "Leader (A1) rolls to injure Leader (B1). Ann may spend B1's 2 Blood Markers." in now
        assert "Enter Spend none, kill 17% 1 Spend 1: +1 die, kill 36% 2 Spend 2: +2 dice, kill 52%" in now
        await press(user, "2")
        assert any("2 Blood Markers spent by Ann" in line for line in user.view()["log"])


async def test_a_person_starts_as_far_forward_as_a_bot_and_can_move_their_wagon():
    lines = encounter("supply-wagon")
    async with using(with_bots(lines[: lines.index("deploy")], 2)) as user:
        await press(user, "enter", "enter")  # the terrain is laid, and then the crews deploy
        front = [one for one in user.view()["table"]["miniatures"] if one["owner"] == "Ann"]
        assert all(
            min(one["x"], 36 - one["x"], one["y"], 36 - one["y"]) + one["base"] / 2 > 5 for one in front[:3]
        )
        [before] = user.view()["table"]["markers"]
        await press(user, "C")
        await press(user, key_for(user, "Wagon"))
        await press(user, "down", "enter")
        [after] = user.view()["table"]["markers"]
        assert after["y"] > before["y"]


async def test_prompts_for_a_real_table_are_left_out_on_screen_only():
    for way in ("screen", "miniatures"):
        lines = [line.replace("screen", way) for line in MACHINES[:-2]]
        async with using(app_for(*lines, "next scenery")) as user:
            assert ("Take turns to place" in await user.sees("#now")) == (way == "miniatures")


async def test_the_treasure_is_picked_up_passed_and_dropped():
    lines = [line.replace("B1 19.8,18", "A2 18,19.19") for line in encounter("treasure-hunt")]
    async with using(with_bots(lines, 2)) as user:
        await press(user, "enter")
        await give(user, "Pick up")
        assert "carries" in await user.sees("#now")
        for words, carrier in (("Pass the Treasure", "A2"), ("Drop the Treasure", None)):
            await give(user, words)
            assert user.view()["table"]["markers"][0]["carrier"] == carrier
            assert carrier or any("Ann drops their own Treasure" in line for line in user.view()["log"])
            await press(user, "u")
            if type(user.app.page).__name__ == "ConfirmDialog":
                await press(user, "y")


async def test_a_carriers_menu_has_the_way_home_then_the_drop_and_the_passes_last():
    lines = [line.replace("B1 19.8,18", "A2 18,19.19") for line in encounter("treasure-hunt")]
    async with using(with_bots(lines, 2)) as user:
        await press(user, "enter")
        await give(user, "Pick up")
        assert re.search(r"1 To \S+ .*zone.* 2 Drop the Treasure", await user.sees("#now"))
        orders = order_menu(user.app.bots().live.cursor, MiniaturesView(View(user.game, TABLE)).acting())
        are_passes = [entry.order.finder.spec.passes for entry in orders]
        assert any(are_passes)
        assert are_passes == sorted(are_passes)


def holding(cards, first="Ann Bob Cy"):
    """Return the script of a game in the trenches in which Ann holds two given cards."""
    return [line.replace("KS,QS", cards).replace("order Ann Bob Cy", f"order {first}") for line in trench()]


async def test_two_cards_alike_are_offered_once_with_the_chance_that_they_give():
    async with using(with_bots(holding("JH,JD"), 2, 3)) as user:
        await press(user, "enter", "up", "d", "d", "enter")
        now = await user.sees("#now")
        assert "1 Good Luck: +1 die, pass 58% → 81%" in now
        assert now.count("Good Luck") == 1
        await press(user, "1")
        assert len({"JH", "JD"}.intersection(user.view("Ann")["players"]["Ann"]["hand"])) == 1


async def test_a_card_is_offered_on_a_move_with_the_moves_in_words():
    async with using(with_bots(holding("3H,QS", "Bob Cy Ann"), 2, 3)) as user:
        await press(user, "enter")
        now = await user.sees("#now")
        assert "Tripwires" in now
        assert re.search(r'Move [0-9.]+".*, hit \d+%', now)


@pytest.mark.parametrize(("key", "is_offered_again"), [("f", True), ("0", False)])
async def test_a_card_can_be_silenced_except_in_its_holders_fights(key, is_offered_again):
    offered_in_own_fight = set()
    async with using(with_bots(holding("5H,QS", "Bob Cy Ann"), 2, 3)) as user:
        await press(user, "enter")
        while "Only in my fights" not in await user.sees("#now"):
            await press(user, "e" if user.app.bots().live.cursor.shown_cards is None else "enter")
        await press(user, key)
        while user.view()["phase"] == "activation" and not offered_in_own_fight:
            now = await user.sees("#now")
            if "Bad Luck" in now:
                offered_in_own_fight.add(bool(re.search(r"rolls to hit [^.]*\(A\d+\)", now)))
            await press(user, "e" if "does nothing" in now else "enter")
    assert offered_in_own_fight == ({True} if is_offered_again else set())
