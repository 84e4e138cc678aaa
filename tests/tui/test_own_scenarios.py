"""Scenarios that are not the app's own, by keys."""

import json

from gm_assist.engine.run.game import Game
from gm_assist.engine.run.opening import open_game
from gm_assist.journal.saves import save_new
from gm_assist.library.library import Library
from gm_assist.session.just_deal import begin_just_deal
from gm_assist.tui.app import GmApp
from tests.project.test_docs import BASE, DOCS, blocks
from tests.scenario.loading.test_scenario_format import document
from tests.scripted_game import library_of
from tests.tui.driver import using

EXAMPLES = Library(DOCS / "examples")


def app_of(name, names, library=EXAMPLES, just_deal=False):
    book = library.find(name)
    journal = save_new(Game(book, open_game(book, names.split(), {"seed": "1"})))
    if just_deal:
        begin_just_deal(journal.game)
    return GmApp(library, journal)


async def test_any_scenario_with_secrets_can_be_just_dealt_and_then_played_in_full():
    async with using(app_of("couriers", "Ann Bob", just_deal=True)) as user:
        for name in ("Ann", "Bob"):
            await user.press("space")
            errand = user.game.book.scenario.values["errand"][user.view(name)["players"][name]["errand"]]
            assert f"Your errand: {errand.name}" in await user.sees()
            await user.press("enter", "enter")
        assert "Everyone has their secret" in await user.sees()
        await user.press("f", "enter", "enter", "enter", "t", "1", "1")
        assert "red carried by Ann" in await user.sees()


async def test_a_ballot_takes_one_lap_and_the_table_learns_only_the_tally():
    async with using(app_of("lighthouse", "Ann Bob Cy Dee Eve")) as user:
        await user.press("enter", "enter", *["space", "enter", "enter"] * 5, "enter", "enter")
        for player in user.view("referee")["players"].values():
            await user.press("space", "2" if player["role"] == "wrecker" else "1", "enter", "enter")
        await user.press("enter")
        assert "The lamp: 3 for tending, 2 for dousing." in user.view()["log"]
        assert {player["duty"] for player in user.view()["players"].values()} == {None}


async def test_teams_and_their_totals_are_on_screen_and_one_grid_asks_about_every_piece():
    async with using(app_of("bridgehead", "Ann Bob Cy Dee")) as user:
        await user.press(*["enter"] * 4, "n", "enter", "right", "2", "d")
        screen = await user.sees()
        assert "East Bank 2 VP Ann and Bob" in screen
        assert "bridge East Bank" in screen


async def test_twelve_players_answer_a_question_about_players_and_markup_stays_text():
    fields = {"player": {"foe": {"type": "player?", "seen": "all", "ask": "[/b][@click=app.quit]Foe"}}}
    library = library_of(document({"id": "a", "asks": "foe"}, title="[bold]T[/b]", fields=fields))
    async with using(app_of("test", " ".join("ABCEFGHIJKMN"), library)) as user:
        await user.press("enter")
        assert "A: [/b][@click=app.quit]Foe." in await user.sees()
        await user.press(*["b", "enter"] * 12)
        assert (user.view()["turn"], user.view()["players"]["N"]["foe"]) == (2, "B")
        assert "[bold]T[/b]" in await user.sees()


async def test_a_broken_file_is_listed_on_the_home_screen(tmp_path):
    (tmp_path / "bad.json").write_text("{")
    async with using(GmApp(Library(DOCS / "examples", tmp_path)), size=(120, 40)) as user:
        assert "close every" in await user.sees()
        await user.press("n")
        assert "The Lighthouse" in await user.sees()


async def test_a_party_of_a_set_size_is_marked_freely_and_judged_as_a_whole():
    [recipe] = [text for text in blocks("scenario-format.md", "json") if "MEMBERS" in text]
    async with using(app_of("test", "A B C D E F G", library_of(BASE | json.loads(recipe)))) as user:
        await user.press("enter", "1", "enter")
        assert "✗ The party is of 2." in await user.sees()
        await user.press("3", "enter", "r")
        assert user.view()["party"] == ["A", "C"]
        assert "Pick the party." in await user.sees()
