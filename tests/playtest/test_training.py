"""How much the tactician learns before an experiment, and what the report says about that."""

import json
import shutil
from pathlib import Path

import pytest

from benchmarks.solved_games import FOLDER
from gm_assist.catalog.loading import load_scenario
from gm_assist.playtest.plan import ExperimentUserChoices
from gm_assist.playtest.presets import create_experiment
from tests.scripted_game import shipped

SHORTER = ("masquerade", "--set=turns=4", "--model=odds")


@pytest.fixture
def sticks(tmp_path):
    """Write the game of sticks with some number of them, and return the name of its file."""

    def write(count):
        text = (FOLDER / "sticks.json").read_text().replace('"start": 13', f'"start": {count}')
        (path := tmp_path / f"sticks{count}.json").write_text(text)
        return str(path)

    return write


@pytest.fixture
def report(gm):
    def run(*words):
        result = gm(*words, "--games=8", "--jobs=1", "--json")
        assert result.status == 0, result.err
        return {**json.loads(result.out), "timing": None}

    return run


def gist(data):
    return data["training_runs"], *(
        data["learning"][key] for key in ("stage", "could_change", "depends_on_cache")
    )


@pytest.mark.parametrize(
    "words",
    [("simulate",), ("compare", "target=14"), ("study",), ("sweep", "target=12,14", "--relearn")],
    ids=lambda words: words[0],
)
def test_a_table_with_vp_is_not_learned_and_its_report_speaks_of_no_learning(words, gm, home, tmp_path):
    command = words[0], "alchemical-machines", *words[1:], "--set=target=12", "--games=1", "--jobs=1"
    data = json.loads(gm(*command, "--json").out)
    played = data.get("variant", data)
    assert (played["model"], played["training_runs"], played["learning"]) == ("table", 0, None)
    assert "learn" not in f"{gm(*command).out} {data.get('method')}".replace("--relearn", "")
    assert not (home / "tactics").exists()


def test_a_scenario_that_motives_cover_is_not_learned(report):
    data = report("simulate", *SHORTER, "--learn=full")
    assert (data["training_runs"], data["learning"]) == (0, None)


@pytest.mark.parametrize(
    ("choices", "mode"),
    [
        ({"preset": "simulate", "games": 1000}, "quick"),
        ({"preset": "simulate", "games": 1001}, "full"),
        ({"preset": "simulate", "games": 1001, "learn": "quick"}, "quick"),
        ({"preset": "compare", "games": 100, "model": "odds"}, "quick"),
        ({"preset": "compare", "games": 200, "model": "odds"}, "full"),
        ({"preset": "study", "games": 1}, "full"),
    ],
)
def test_only_a_short_run_does_without_full_learning(choices, mode):
    plan = ExperimentUserChoices("masquerade", **choices)
    assert create_experiment(shipped().find("masquerade"), plan).learning_mode == mode


@pytest.mark.usefixtures("learns_despite_motives")
def test_a_short_run_borrows_the_shipped_weights_and_says_how_to_learn_more(report, gm, home):
    data = report("simulate", *SHORTER)
    assert gist(data) == (4, "borrowed", True, False)
    assert data["learning"]["started_from"] == {"scenario": "masquerade", "options": {}, "shipped": True}
    text = " ".join(gm("simulate", *SHORTER, "--games=4").out.split())
    assert "plays as it learned to for the shipped masquerade" in text
    assert "add --learn full" in text
    assert not (home / "tactics").exists()


@pytest.mark.usefixtures("learns_despite_motives")
def test_a_shipped_file_at_its_defaults_has_nothing_to_add(report):
    data = report("simulate", "masquerade", "--model=odds")
    assert (gist(data), data["learning"]["text"]) == ((4, "full", False, False), "")


@pytest.mark.usefixtures("learns_despite_motives")
def test_other_options_in_the_cache_change_nothing_for_a_shipped_file(report, home):
    before = report("simulate", *SHORTER), report("simulate", *SHORTER, "--learn=full")
    assert report("simulate", *SHORTER, "--learn=full") == before[1]
    shutil.rmtree(home / "tactics")
    report("simulate", *SHORTER, "--set=host_wins_early=yes", "--learn=full")
    assert (report("simulate", *SHORTER), report("simulate", *SHORTER, "--learn=full")) == before


def test_a_new_file_has_one_brief_run_until_it_is_learned_in_full(report, sticks):
    brief = report("simulate", sticks(13))
    assert (gist(brief), report("simulate", sticks(13))) == ((1, "brief", True, False), brief)
    assert gist(report("simulate", sticks(13), "--learn=full")) == (4, "full", False, False)
    after = report("simulate", sticks(13))
    assert gist(after) == (4, "full", False, True)
    assert "on this computer" in after["learning"]["text"]


def test_an_edit_starts_from_the_earlier_one_and_says_so_unless_it_is_to_be_repeatable(report, sticks, home):
    alone = report("simulate", sticks(14), "--learn=repeatable")
    shutil.rmtree(home / "tactics")
    report("simulate", sticks(13), "--learn=full")
    assert gist(report("simulate", sticks(14))) == (4, "borrowed", True, True)
    for _ in ("as it is learned", "from the cache"):
        data = report("simulate", sticks(14), "--learn=full")
        assert gist(data) == (4, "full", False, True)
        assert data["learning"]["started_from"] == {"scenario": "sticks", "options": {}, "shipped": False}
    assert report("simulate", sticks(14), "--learn=repeatable") == alone


def test_both_sides_of_a_short_comparison_share_one_brief_run(sticks):
    plan = ExperimentUserChoices("sticks", "compare", games=4, variant_book=load_scenario(Path(sticks(14))))
    experiment = create_experiment(load_scenario(Path(sticks(13))), plan, 1)
    list(experiment.train())
    base, variant = (arm.setups[0].learned for arm in experiment.arms)
    assert base == variant != ({},)


@pytest.mark.usefixtures("learns_despite_motives")
def test_a_quick_study_says_so_and_its_command_repeats_it(report):
    data = report("study", *SHORTER, "--players=3", "--learn=quick")
    assert gist(data) == (4, "borrowed", True, False)
    assert data["command"].endswith("--learn quick")
