"""Studies and sweeps of games with planted truths, and the finer tools."""

import csv
import json
import re
import shlex
from html.parser import HTMLParser
from pathlib import Path

import pytest

from gm_assist.engine.model.viewers import REFEREE
from gm_assist.engine.views.view import View
from gm_assist.errors import InvalidInput
from gm_assist.journal.saves import open_saved
from gm_assist.playtest.plan import sweep_values
from tests.playtest.planted import CONSOLATION, RAFFLE

pytestmark = pytest.mark.slow


@pytest.fixture
def ask(gm):
    def run(*words):
        result = gm(*words, "--bot=random", "--json")
        assert result.status == 0, result.err
        return json.loads(result.out)

    return run


def uneven(findings):
    return {
        (one["kind"], one["subject"]): one["verdict"] for one in findings if one["verdict"] in ("high", "low")
    }


def test_a_symmetric_game_settles_early_as_fair(ask):
    found = ask("study", RAFFLE, "--players=4")
    assert {one["verdict"] for one in found["findings"]} == {"fair"}
    assert {one["kind"] for one in found["findings"]} == {"seat", "role", "initiative"}
    assert found["games"] < 9000
    assert (found["by_players"]["4"]["settled"], found["interrupted"]) == (True, False)


@pytest.mark.parametrize(("kind", "subject"), [("seat", "seat 1"), ("role", "red"), ("initiative", "1st")])
def test_a_planted_edge_comes_first_and_nothing_else_is_blamed(ask, kind, subject):
    findings = ask(
        "study", RAFFLE, "--players=4", "--games=1200", "--set=rigged=16", f"--set=favourite={kind}"
    )["findings"]
    planted = next(one for one in findings if one["subject"] == subject)
    assert (planted["verdict"], findings[0]["kind"]) == ("high", kind)
    assert planted["low"] < 0.25 + 0.12 < planted["high"]
    assert {own for own, _ in uneven(findings)} == {kind}


@pytest.mark.parametrize("worth", [0, 4])
def test_a_card_is_judged_by_the_draw_and_not_by_the_losers_who_hold_it(ask, worth):
    findings = ask("study", CONSOLATION, "--games=2400", f"--set=ace={worth}")["findings"]
    found = uneven(findings)
    assert (found.get(("card", "Ace")), found.get(("action", "play"))) == (
        ("high", "high") if worth else (None, None)
    )
    assert bool(found) == bool(worth)
    assert all(one["game"] for one in findings if one["kind"] == "card")


def test_skill_counts_where_there_are_choices(gm):
    found = json.loads(gm("study", "alchemical-machines", "--model=odds", "--games=360", "--json").out)
    assert next(one for one in found["findings"] if one["kind"] == "skill")["value"] > 0.1
    assert any("Changes of the lead" in one["text"] for one in found["notes"])


def test_the_jobs_change_nothing_and_the_command_repeats_it(ask, gm):
    one = ask("study", RAFFLE, "--games=300", "--jobs=1", "--seed=7", "--by=role")
    two = json.loads(gm(*shlex.split(one["command"])[1:], "--jobs=2", "--json").out)
    assert {**one, "timing": None} == {**two, "timing": None}
    assert [*one["by_players"]] == ["2", "3", "4"]


def test_a_findings_game_is_one_of_its_kind(ask, gm):
    words = "study", RAFFLE, "--players=4", "--games=600", "--set=rigged=30"
    for one in (one for one in ask(*words)["findings"] if one["kind"] == "seat"):
        saved = gm(*words, "--bot=random", "--save", one["game"]).out.strip()
        with open_saved(Path(saved)) as journal:
            winners = View(journal.game, REFEREE).winners
        assert (int(one["subject"][-1]) in winners) == (one["subject"] == "seat 1")


def test_a_sweep_finds_the_fairest_value_and_measures_the_change_in_pairs(ask):
    found = ask("sweep", RAFFLE, "rigged=40,20,0", "--players=2", "--games=900")
    assert (found["fairest"], "40" in found["as_fair"]) == ("0", False)
    change = found["values"]["40"]["changes"]["Wins of seat 1"]
    assert (change["verdict"], change["low"] < 0.2 < change["high"]) == ("high", True)
    assert found["values"]["40"]["changes"]["Seat 1 goes first"]["value"] == 0


def test_a_sweep_tells_whether_those_behind_are_helped(gm):
    text = " ".join(gm("sweep", CONSOLATION, "ace=0,3,9", "--bot=random", "--games=900").out.split())
    shares = re.search(r"alone in last place[a-z ]*: (.+?)% at 0, (.+?)% at 3, (.+?)% at 9", text).groups()
    assert sorted(shares, key=float) == [*shares]
    assert "The widest gap from a fair share, by ace" in text


def test_values_are_lists_and_ranges():
    assert sweep_values("x=1..3, 10..20:5,Yes,2") == ["1", "2", "3", "10", "15", "20", "yes"]
    assert sweep_values("x=10% .. 30% : 10") == ["10", "20", "30"]


@pytest.mark.parametrize("high", [13, 24, 25, 100, 10**9])
def test_the_step_that_is_suggested_for_a_long_range_fits(high):
    with pytest.raises(InvalidInput) as refusal:
        sweep_values(f"x=1..{high}")
    assert 6 < len(sweep_values("x=" + re.search(r"as (\S+), or", str(refusal.value))[1])) <= 12


class BasePage(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.words = [], ""
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags += [tag, *(name for name, _ in attrs)]

    def handle_data(self, data):
        self.words += data


def test_the_page_stands_alone_and_keeps_a_files_words_as_text(gm, tmp_path):
    title = "<script>x</script> & Co"
    (tmp_path / "odd.json").write_text(Path(RAFFLE).read_text().replace("The Raffle", title))
    assert gm("study", "odd.json", "--bot=random", "--games=60", "--html=out.html").status == 0
    page = BasePage((tmp_path / "out.html").read_text(encoding="utf-8"))
    assert not {"script", "src", "href"} & {*page.tags}
    assert "circle" in page.tags
    assert all(
        words in page.words for words in (title, "Method", "gm-assist study odd.json --games 60 --bot random")
    )


@pytest.mark.parametrize("games", [1, 13])
@pytest.mark.parametrize("words", [("study",), ("study", "--by=role,seat"), ("sweep", "rigged=0,1")])
def test_very_few_games_give_no_verdict_and_no_error(gm, words, games):
    result = gm(words[0], RAFFLE, *words[1:], "--bot=random", f"--games={games}", "--html=out.html")
    assert result.status == 0
    assert "too often" not in result.out


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("sweep", RAFFLE, "rigged=3"), "nothing to compare"),
        (("sweep", RAFFLE, "riged=1,2"), 'did you mean "rigged"'),
        (("sweep", RAFFLE, "rigged=1..x"), "is no range"),
        (("sweep", RAFFLE, "rigged=0..100"), "101 values, and a sweep takes at most 12. Give a step"),
        (("sweep", RAFFLE, "rigged=1..99999999"), "99,999,999 values"),
        (("sweep", RAFFLE, f"rigged=1..{'9' * 5000}"), "too large"),
        (("sweep", RAFFLE, "rigged=1..10,21..30"), "20 values, and a sweep takes at most 12. Leave some out"),
        (("sweep", RAFFLE, "rigged=5..1,7,8"), "runs backwards"),
        (("sweep", RAFFLE, "rigged=1..5:0"), "the step must be 1 or more"),
        (("sweep", RAFFLE, "rigged=1..5:9"), "longer than the range"),
        (("sweep", RAFFLE, "rigged=1-5"), "two dots, as 1..5"),
        (("sweep", RAFFLE, "rigged=1 2 3"), "put commas between them"),
        (("sweep", RAFFLE, "rigged"), "is given no values"),
        (("sweep", RAFFLE, "1..5"), "names no option"),
        (("sweep", RAFFLE, ""), "names no option"),
        (("sweep", RAFFLE, "players=2..4"), "plays every number of them"),
        (("sweep", "masquerade", "host_wins_early=yes,y"), '"yes" and "y" are the same value'),
        (("sweep", "masquerade", "odds.kill=10,10%"), "are the same value"),
        (("study", RAFFLE, "--html=."), "is a folder"),
        (("study", RAFFLE, f"--html={'a' * 300}"), "cannot be written"),
        (("study", RAFFLE, "--save=4/99999999999"), "too large"),
        (("sweep", RAFFLE, "rigged=50,500"), "The option rigged"),
        (("study", RAFFLE, "--players=9"), "for 2 to 4 players"),
        (("study", RAFFLE, "--html=nowhere/out.html"), "cannot be written"),
        (("study", RAFFLE, "--html", RAFFLE), "would be lost"),
        (("study", RAFFLE, "--save=12"), "2/N, 3/N or 4/N"),
        (("study", RAFFLE, "--by=colour"), "seat, winner, role or initiative"),
        (("simulate", RAFFLE, "--fix=role=pink"), "role cannot be"),
        (("simulate", RAFFLE, "--fix=7.role=red"), "no seat"),
        (("simulate", RAFFLE, "--fix=1.role=red", "--fix=2.role=red"), "the rules may forbid it"),
    ],
)
def test_bad_input_names_its_cause(gm, words, cause):
    result = gm(*words, "--bot=random", "--games=12")
    assert (result.status, cause in result.err) == (1, True), result.err


def test_a_fix_holds_in_every_game_and_leaves_the_rest_to_chance(ask, tmp_path):
    found = ask("simulate", RAFFLE, "--games=120", "--fix=2.role=red", "--fix=initiative=1", "--csv=rows.csv")
    rows = [*csv.DictReader((tmp_path / "rows.csv").read_text(encoding="utf-8-sig").splitlines())]
    assert ({row["role_2"] for row in rows}, {row["role_1"] for row in rows}) == (
        {"red"},
        {"green", "blue", "grey"},
    )
    assert found["measures"]["seat 1 goes first"]["share"]["value"] == 1


def test_the_decisions_in_the_fixed_part_of_a_game_are_counted(ask):
    free, fixed = (
        ask("simulate", CONSOLATION, "--games=60", *fix)["decisions"] for fix in ([], ["--fix=1.roll.die=3"])
    )
    assert 0.8 * free < fixed < 1.2 * free


@pytest.mark.parametrize("words", [("study", "--set=odds.marker=10"), ("sweep", "odds.marker=10,20")])
def test_a_report_says_when_a_setting_picked_the_model(ask, words):
    found = ask(words[0], "masquerade", words[1], "--players=3", "--games=1")
    assert (found["model"], "odds.marker" in found["why_this_model"]) == ("odds", True)


def test_a_strategy_can_be_fixed_and_the_wins_split_in_a_matrix(ask):
    fixes = "--fix=kind=individual", "--fix=1.strategy=slaughter", "--by=strategy,opp.strategy"
    cells = ask("simulate", "malifaux-encounter", "--model=odds", "--games=30", *fixes)["by"]["cells"]
    assert sum(one["games"] for one in cells["slaughter"].values()) == 30
    assert all("slaughter" in (row, column) for row in cells for column in cells[row])


def test_a_comparison_takes_the_finer_tools_too(ask):
    words = "rigged=100", "favourite=role", "--games=24", "--fix=1.role=red", "--by=role"
    measure = ask("compare", RAFFLE, *words)["measures"]["by.red"]
    assert (measure["usual"]["variant"], measure["verdict"]) == (1, "higher")


def test_an_order_that_is_fixed_is_not_taken_for_luck(ask):
    found = ask("study", RAFFLE, "--players=3", "--games=300", "--set=rigged=30", "--fix=initiative=1")
    assert not [one for one in found["findings"] if one["subject"] == "first in a turn"]


def test_a_value_that_is_shown_to_be_unfair_is_not_as_fair_as_the_best(ask):
    found = ask("sweep", RAFFLE, "rigged=0,5,30", "--games=300")
    assert "30" not in (found["fairest"], *found["as_fair"])


def test_an_option_that_the_model_ignores_is_said_to_change_nothing(ask):
    found = ask("sweep", "masquerade", "host_hand=1,12", "--games=24", "--model=odds")
    assert found["notes"][0]["text"].startswith("host_hand changes nothing in this model.")


def test_the_command_names_the_folder_that_the_scenario_came_from(ask):
    folder = str(Path(RAFFLE).parent)
    assert shlex.split(ask("study", "raffle", "--scenarios", folder, "--games=12")["command"])[-2:] == [
        "--scenarios",
        folder,
    ]
