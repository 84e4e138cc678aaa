"""What a club night needs, by keys alone: people coming and going, mending, and private notes."""

import pytest

from gm_assist.session.privacy import has_pin, set_pin
from tests.tui.driver import ALLIED, DRAWN, GATHERING, PLAYING, app_for, using

pytestmark = pytest.mark.slow

THREE = ("new masquerade Ann Bob Cy seed=1", "host Ann")


@pytest.mark.parametrize("size", [(80, 24), (120, 36)])
async def test_a_player_joins_before_the_deal_and_undo_takes_them_away(size):
    async with using(app_for(*THREE), size) as user:
        await user.press("x", "J", *"Dee", "enter", "x", "S", *"4321", "enter")
        assert list(user.view()["players"]) == ["Dee", "Cy", "Bob", "Ann"]
        await user.press("p", "1")
        assert "Pass the laptop to Dee" in await user.sees()
        await user.press("escape", "u", "u")
        assert "Dee" not in await user.sees()


async def test_after_the_deal_a_typed_join_offers_to_deal_again():
    async with using(app_for(*THREE, "next activation")) as user:
        await user.command("join Dee")
        assert "Deal again?" in await user.sees()
        await user.press("2")
        assert (user.view()["phase"], len(user.view()["players"])) == ("host", 4)


async def test_in_just_deal_a_latecomer_gets_a_new_deal():
    async with using(app_for(*THREE, "next activation", just_deal=True)) as user:
        await user.press("x", "J", *"Dee", "enter", "2", "enter", "1")
        assert "1 of 3" in await user.sees()


async def test_leaving_is_read_back_first():
    async with using(app_for(*PLAYING)) as user:
        await user.press("x", "L", "3", "1")
        assert "A player leaves: Cy." in await user.sees()
        await user.press("y")
        assert user.view()["players"]["Cy"]["left"]


async def test_a_card_is_corrected_behind_the_referees_curtain():
    async with using(app_for(*ALLIED)) as user:
        await user.press("x", "F")
        assert "Pass the laptop to the referee" in await user.sees()
        await user.press("space", "2", "1", *"2h", "enter", "escape")
        assert user.view()["players"]["Bob"]["hand_count"] == 3
        assert "2♥" not in await user.sees()


@pytest.mark.parametrize(("answer", "public"), [("enter", False), ("2", True)])
@pytest.mark.parametrize(
    "keys", [("R", "space", ":", *"note", "space"), ("R", "space", "x", "1"), ("p", "2", "space", "N")]
)
async def test_a_note_begun_on_a_private_screen_is_private_unless_its_writer_says_otherwise(
    keys, answer, public
):
    async with using(app_for(*PLAYING)) as user:
        await user.press(*keys, *"hunch", "enter", answer)
        assert "hunch" in await user.sees()
        await user.press("escape", "escape")
        assert ("hunch" in await user.sees()) == ("hunch" in " ".join(user.view()["log"])) == public


async def test_a_memo_typed_at_the_table_is_masked_and_can_be_read_in_a_game_without_secrets():
    async with using(app_for(*GATHERING)) as user:
        await user.type(":memo referee hunch")
        assert "hunch" not in await user.sees()
        await user.press("enter", "space", "y", "escape")
        assert "hunch" not in await user.sees()
        await user.press("R", "space")
        assert "hunch" in await user.sees()


async def test_the_referee_clears_a_pin_behind_their_own():
    async with using(app_for(*PLAYING)) as user:
        set_pin(user.game, 2, "1234")
        await user.command("clear-pin Bob")
        assert has_pin(user.game, 2)
        await user.press("space")
        assert not has_pin(user.game, 2)


async def test_with_no_referee_it_takes_most_of_the_others_and_their_pins():
    async with using(app_for("new masquerade Ann Bob Cy Dee referee=no", "next activation")) as user:
        set_pin(user.game, 2, "1234")
        set_pin(user.game, 3, "5555")
        await user.press("x", "K", "2", "y", "1", "1")
        assert "the PIN stays" in await user.sees()
        await user.press("x", "K", "2", "y", "y", *"0000", "enter")
        assert has_pin(user.game, 2)
        await user.press(*"5555", "enter")
        assert not has_pin(user.game, 2)
        assert "by the other players' agreement" in await user.sees()


async def test_plus_and_minus_change_the_clock():
    async with using(app_for(*DRAWN, "next")) as user:
        await user.press("T", "t", "+", "+", "-")
        assert user.app.clock.read().left in range(205, 211)
        await user.press("u")
        assert user.app.clock.read().left in range(235, 241)


async def test_a_move_out_of_turn_is_pointed_out():
    async with using(app_for(*ALLIED)) as user:
        await user.press("k", "3", "enter", "2")
        assert "Recorded for Bob, though it is Ann's go." in await user.sees()


async def test_a_private_note_is_not_in_the_command_bars_history():
    async with using(app_for(*PLAYING)) as user:
        await user.press("R", "space")
        await user.command("note hunch")
        await user.press("enter", "escape", ":", "up")
        assert "hunch" not in await user.sees()
