"""The Alchemical Machines, by keys."""

import pytest

from tests.tui.driver import GATHERING, MUSTERED, app_for, using


async def enter_a_side(user, seat, *minis):
    for answers in minis:
        await user.press("m", seat)
        for answer in answers:
            await user.type(answer)
            await user.press("enter")


@pytest.mark.slow
async def test_a_whole_game_and_a_rematch_that_keeps_the_sides():
    async with using(app_for("new alchemical-machines Ann Bob seed=1")) as user:
        await enter_a_side(user, "1", ("Sage", "1", "9", ""), ("Guard", "", "3"))
        await enter_a_side(user, "2", ("Scout", "", ""))
        await user.press("enter", "f", "right", "w", "d")
        assert user.view()["phase"] == "quarters"
        sides = {name: player["minis"] for name, player in user.view()["players"].items()}
        assert list(sides["Ann"]) == ["Sage", "Guard-1", "Guard-2", "Guard-3"]
        while user.view()["phase"] != "activation":
            await user.press("enter")
            assert user.keys < 80
        await user.press("1", "1")
        fire = next(name for name, one in user.view()["machines"].items() if one["element"] == "fire")
        await user.click(f"Awaken {fire}")
        await user.press("2")
        await user.click("Control")
        screen = await user.sees()
        assert "0 VP +4" in screen
        assert "0 VP +1" in screen
        assert "awakened" in screen
        assert "Sage (focus 1, 8 fire)" in screen
        await user.press("n", "enter")
        for _ in range(3):
            await user.press("enter", "1", "enter", "n", "enter")
        assert "Ann wins. Ann reached 16 VP." in await user.sees()
        await user.press("m", "enter")
        assert user.view()["phase"] == "forces"
        assert {name: player["minis"] for name, player in user.view()["players"].items()} == sides


async def test_picking_a_miniature_lists_what_it_can_do_to_which_machine():
    async with using(app_for(*GATHERING, "control Bob Scout north")) as user:
        await user.press("1", "1")
        screen = await user.sees()
        assert "Awaken west (fire, neutral)" in screen
        assert "Awaken east" not in screen
        assert "Control north" not in screen
        assert "Neutralise ✗" in screen


async def test_real_dice_are_typed_and_a_free_choice_is_asked_for():
    async with using(app_for(*GATHERING)) as user:
        await user.press("1", "1", "G", *"146", "enter")
        assert "Ann chooses an element for Sage" in await user.sees()
        await user.press("enter", "1")
        sage = user.view()["players"]["Ann"]["minis"]["Sage"]
        assert (sage["fire"], sage["water"]) == (4, 1)


async def test_a_rematch_keeps_what_was_put_right_after_set_up_and_dismisses_the_right_one():
    early = ["force mini Ann Chief", "mini Ann Oops", "mini Ann Keep", "dismiss Ann Oops", "next activation"]
    late = ["set Bob affinity=air", "force mini Bob Late", "finish"]
    async with using(app_for(*MUSTERED, *early, *late)) as user:
        sides = user.view()["players"]
        await user.press("m", "enter")
        for name, side in user.view()["players"].items():
            assert (side["affinity"], side["minis"]) == (sides[name]["affinity"], sides[name]["minis"])


async def test_a_closed_move_gives_the_reason_that_comes_nearest():
    async with using(app_for(*GATHERING, "control Ann Sage north")) as user:
        await user.press("2", "2")
        assert "Neutralise ✗ It takes a stone of the machine's element" in await user.sees()


async def test_one_letter_after_another_answers_one_cell_after_another():
    async with using(app_for("new alchemical-machines Ann Bob", "mini Ann A", "mini Bob B")) as user:
        await user.press("enter", "w", "f", "d")
        assert [player["affinity"] for player in user.view()["players"].values()] == ["water", "fire"]
