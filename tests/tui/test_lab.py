"""The lab on screen."""

import asyncio
import multiprocessing
import os
import shutil

import psutil
import pytest

from gm_assist.bots.learned.weights_cache import RUNS, TrainingSetup, save_weights
from gm_assist.catalog.loading import load_scenario
from gm_assist.catalog.number_names import numbers_in
from gm_assist.playtest.plan import ExperimentUserChoices
from gm_assist.session.seats import seat_at_the_start
from gm_assist.tui.lab.screen import PlaytestScreen
from tests.playtest.planted import RAFFLE
from tests.tui.driver import app_for, using

pytestmark = pytest.mark.slow


async def until(holds):
    async with asyncio.timeout(60):
        while not holds():
            await asyncio.sleep(0.05)
    await asyncio.sleep(0.3)  # the screen's own timer draws it


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return shutil.copy(RAFFLE, tmp_path / "raffle.json")


def lab_on(user, path, games):
    plan = ExperimentUserChoices("raffle.json", players=4, games=games, bots=("random",))
    user.app.open_page(lab := PlaytestScreen(user.app, load_scenario(path), path, plan))
    return lab


async def test_a_study_is_stopped_kept_and_one_of_its_games_stepped_through(path):
    path.write_text(path.read_text().replace('"number": 0', '"number": 4'))
    async with using(app_for()) as user:
        lab = lab_on(user, path, 10**6)
        await until(lambda: lab.run.experiment.games_played > 48)
        await user.press("s")
        await until(lambda: lab.run.finished)
        await user.click("Are the seats")
        seen = await user.sees()
        assert all(
            words in seen
            for words in ("Wins by seat", "fair share 25.0%", f"{lab.run.experiment.games_played:,} games")
        )
        await user.press("k", "k")
        assert sorted(one.name for one in path.parent.glob("*.html")) == [
            "raffle-study-2.html",
            "raffle-study.html",
        ]
        await user.press("enter")
        await until(lambda: user.app.page is not lab)
        await user.press("end")
        assert " wins." in await user.sees()
        await user.press("escape")
        assert "Wins by seat" in await user.sees()


async def test_saving_the_file_plays_it_again_and_says_what_changed_and_a_broken_one_loses_nothing(path):
    def save(text):
        stamp = path.stat().st_mtime + 1
        path.write_text(text)
        os.utime(path, (stamp, stamp))

    async with using(app_for(), size=(120, 36)) as user:
        lab, text = lab_on(user, path, 480), path.read_text()
        await until(lambda: lab.run.finished)
        first = lab.run
        save(text.replace('"turns": 1', '"turns": '))
        await until(lambda: lab.message.display)
        assert "raffle.json:4" in await user.sees()
        assert "Wins by role" in await user.sees()
        save(text.replace('"number": 0', '"number": 60'))
        await until(lambda: lab.run is not first and lab.run.finished)
        seen = await user.sees()
        assert "Changed. Wins by seat with 4 players, seat 1:" in seen
        assert "○" in seen


async def test_after_an_edit_the_bots_go_by_the_earlier_version_until_they_are_told_to_learn(path):
    book = load_scenario(path)
    save_weights(book, TrainingSetup("odds", {}), [{}] * RUNS)
    async with using(app_for(), size=(120, 36)) as user:
        plan = ExperimentUserChoices("raffle.json", players=4, games=24)
        user.app.open_page(lab := PlaytestScreen(user.app, book, path, plan))
        await until(lambda: lab.run.finished)
        first, stamp = lab.run, path.stat().st_mtime + 1
        path.write_text(path.read_text().replace('"number": 0', '"number": 60'))
        os.utime(path, (stamp, stamp))
        await until(lambda: lab.run is not first and lab.run.finished)
        assert lab.run.experiment.learning["stage"] == "borrowed"
        assert "Not fully learned" in await user.sees()
        save_weights(load_scenario(path), TrainingSetup("odds", {}), [{}] * RUNS)  # in place of a long wait
        await user.press("l")
        await until(lambda: lab.run.experiment.learning_mode == "full" and lab.run.finished)
        assert "Not fully learned" not in await user.sees()


async def test_an_option_is_swept_and_a_wrong_value_keeps_the_dialog(path):
    async with using(app_for()) as user:
        lab = lab_on(user, path, 240)
        await user.click("Vary rigged")
        await user.press("ctrl+u", *"0,x", "enter")
        assert "takes a whole number" in await user.sees()
        await user.press("backspace", *"90", "enter")
        await until(lambda: lab.run.experiment.plan.sweep and lab.run.finished)
        assert "The fairest is rigged=0, as it is now:" in await user.sees()


async def test_a_number_is_picked_compared_and_kept_as_a_house_rule():
    async with using(app_for()) as user:
        path = user.app.library.path_of("alliance-and-betrayal")
        plan = ExperimentUserChoices(path.stem, players=3, games=4, bots=("random",), model="odds")
        user.app.open_page(lab := PlaytestScreen(user.app, load_scenario(path), path, plan))
        await until(lambda: lab.finished)
        await user.press("n")
        await user.click("vp.joint-alliance=1")
        await user.press("ctrl+u", "3", "enter")
        await until(lambda: lab.finished)
        assert "4 pairs of games" in await user.sees()
        await user.press("h")
        kept = user.app.library.find("alliance-and-betrayal-house-1")
        assert numbers_in(kept.document)["vp.joint-alliance"].value == 3
        await user.press("escape", "escape")
        assert "(house-1)" in await user.sees()


async def simulate_on(user, games, variant=""):
    await user.press("m", "ctrl+u", *games, "down", "down", "ctrl+u", *"random", "up", "up", "up")
    await user.press("ctrl+u", *variant, "enter")


async def test_a_simulation_takes_over_the_screen_is_stopped_and_gives_the_study_back(path):
    async with using(app_for()) as user:
        lab = lab_on(user, path, 10**6)
        await until(lambda: lab.run.report)
        await simulate_on(user, "999999")
        await until(
            lambda: (
                lab.run.finished
                and "The Raffle: " in str(lab.query_one("#charts TextPanel").paragraphs.lines)
            )
        )
        await user.press("escape")
        await until(lambda: lab.finished)
        seen = await user.sees()
        assert ("games (stopped early)" in seen, "Questions" in seen) == (True, False)
        await user.press("down")
        assert "stopped early" not in await user.sees()
        await user.press("space")
        assert "When games ended" in await user.sees()
        await user.press("0", "enter")
        assert "numbered from 1 to 999999" in await user.sees()
        await user.press("q")
        assert "Worst first" in await user.sees()
        await user.press("m")
        assert "999999" in await user.sees()


async def test_a_wrong_variant_keeps_the_form_and_a_comparison_has_no_game_to_open(path):
    async with using(app_for()) as user:
        lab = lab_on(user, path, 24)
        await simulate_on(user, "24", "riged=99")
        assert 'did you mean "rigged"' in await user.sees()
        await user.press("ctrl+u", *"rigged=99", "enter")
        await until(lambda: lab.finished)
        await user.press("enter")
        seen = await user.sees()
        assert ("The variant less the base" in seen, "Game number" in seen) == (True, False)
        await user.press("escape", "escape")
        assert user.app.page is not lab


async def test_a_worker_that_dies_stops_the_study_with_the_cause_and_its_findings(path):
    async with using(app_for()) as user:
        lab = lab_on(user, path, 10**6)
        await until(lambda: lab.run.experiment.games_played)
        multiprocessing.active_children()[0].kill()
        await until(lambda: lab.run.finished)
        assert "ended unexpectedly" in await user.sees()
        assert lab.run.report
        assert not multiprocessing.active_children()


@pytest.mark.parametrize("key", ["s", "escape"])
async def test_a_study_stops_without_waiting_for_a_worker_that_does_not_answer(path, key):
    async with using(app_for()) as user:
        lab = lab_on(user, path, 10**6)
        await until(multiprocessing.active_children)
        for worker in multiprocessing.active_children():
            psutil.Process(worker.pid).suspend()
        await user.press(key)
        await until(lambda: lab.run.finished)
        assert not multiprocessing.active_children()


@pytest.mark.usefixtures("learns_despite_motives")
async def test_bots_play_on_if_the_process_that_teaches_them_dies():
    app = app_for("new masquerade Ann Bob Cy seed=1 host_wins_early=yes")
    seat_at_the_start(app.journal.game, {2: "tactician", 3: "tactician"}, alone=False)
    async with using(app) as user:
        app.bots()._pool.bot("tactician")  # which finds that it has no weights
        (learning := app.bots().learning).follow()
        await until(multiprocessing.active_children)
        multiprocessing.active_children()[0].kill()
        await until(lambda: learning.share is None)
        assert "The bots have stopped learning" in await user.sees()
