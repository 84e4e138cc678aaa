"""Malifaux Encounter and the maps, by keys."""

import pytest

from gm_assist.mechanics.variants import variants_in
from tests.scripted_game import shipped
from tests.tui.driver import ALLIED, GATHERING, PLACING, PLAYING, app_for, using


@pytest.mark.slow
async def test_a_whole_game_with_real_flips():
    async with using(app_for("new malifaux-encounter Ann Bob turns=2 seed=1")) as user:
        await user.press("e", "5", "r", "5", "enter", "enter")
        await user.press("e", "1", "r", "1", "enter", "e", "r", *"red", "enter")
        assert "the player who flipped chooses" in await user.sees()
        await user.press("enter", "2", "enter")
        assert "They start disarmed." in await user.sees()
        await user.press("enter", "enter", "enter")
        screen = await user.sees()
        assert "Arm a marker" in screen
        assert "Treasure" not in screen
        for marker in "135":
            await user.press("a", "1", marker)
        assert "Ann 0 VP +2" in await user.sees()
        await user.press("n", "enter", "enter", "enter", "n", "enter", "enter", "4", "enter")
        assert "waits on an answer" in await user.sees()
        await user.press("2", "d")
        screen = await user.sees()
        assert "Bob wins." in screen
        assert (
            "✓ 2 VP: three or more markers are armed ✗ 4 VP would need: all five markers are armed"
            in await user.sees("#verdicts")
        )


async def test_scoring_with_a_question_open_names_it_and_scores_nothing():
    async with using(app_for(*PLACING, "next final")) as user:
        await user.press("enter", "d")
        assert "Still to be answered: at_claim for Bob; at_enemy_claim for Ann." in await user.sees()
        assert user.view()["phase"] == "final"


@pytest.mark.slow
async def test_the_rules_show_all_26_cards_without_a_game():
    async with using(app_for(), size=(120, 400)) as user:
        await user.press("r")
        await user.click("Malifaux Encounter")
        screen = await user.sees()
        titles = {card.title for card in variants_in(shipped().find("malifaux-encounter"))}
        assert len(titles) == 26
        assert all(title in screen for title in titles)


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (PLAYING, ['36" × 36"', '10" from the Host', "•"]),
        (ALLIED, ['48" × 48"', '12" square', "•"]),
        (GATHERING, ['48" × 36"', 'W 24", N 5"', "M fire"]),
        (PLACING, ['36" × 36"', '6" apart', "▒"]),
    ],
)
async def test_every_map_has_its_zones_and_measurements_without_colour(lines, words):
    async with using(app_for(*lines)) as user:
        await user.press("M")
        screen = await user.sees()
        assert [word for word in (*words, "░") if word not in screen] == []


async def test_a_suggested_layout_is_given_in_inches_from_the_edges():
    async with using(app_for(*PLACING)) as user:
        await user.press("M", "s")
        first = await user.sees()
        assert first.count('N 18"') >= 5
        await user.press("s")
        assert await user.sees() != first


async def test_the_end_screen_accounts_for_the_cap_and_for_other_vp():
    opening = [
        "new malifaux-encounter Ann Bob cap=4",
        "encounter shared",
        "next",
        "strategy 8",
        "next activation",
    ]
    plants = [f"plant Ann {feature} half" for feature in "ABCDE"]
    async with using(app_for(*opening, *plants, "vp Ann 2 Schemes", "next over")) as user:
        screen = await user.sees("#verdicts")
        assert "(×5) +2 VP: Schemes -1 VP: A Strategy is capped at 4 VP 2nd Bob" in screen
