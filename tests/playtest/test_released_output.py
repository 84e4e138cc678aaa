"""The JSON and CSV of `simulate`, `compare`, `study` and `sweep` keep their released keys and meanings.

No test here depends on which games the bots play from a seed.
"""

import csv
import json
import shlex
from collections import Counter
from itertools import pairwise
from statistics import fmean

import pytest

from tests.playtest.released_output import CASES, RECORD, departures, write_inputs

LEVELS = ("low", "usual", "high")
_outputs = {}


def cases_of(*commands):
    return pytest.mark.parametrize("case", [name for name in CASES if CASES[name].startswith(commands)])


def rounded(number):
    return pytest.approx(number, abs=0.0002)


@pytest.fixture
def output(case, gm, tmp_path):
    """The JSON of a case, which is played once for all tests. A simulation's CSV is added as `csv`."""
    if case not in _outputs:
        write_inputs(tmp_path)
        words = shlex.split(CASES[case])
        result = gm(*words, "--json", "--jobs=1", *(["--csv=games.csv"] if words[0] == "simulate" else []))
        assert result.status == 0, result.err
        _outputs[case] = json.loads(result.out)
        if words[0] == "simulate":
            _outputs[case]["csv"] = (tmp_path / "games.csv").read_bytes().decode()
    return _outputs[case]


@pytest.fixture
def rows(output):
    return [*csv.DictReader(output["csv"].removeprefix("\N{BYTE ORDER MARK}").splitlines())]


def seats_of(output):
    return range(1, output["players"] + 1)


def estimates_in(value):
    if isinstance(value, dict) and "value" in value:
        yield value
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from estimates_in(part)


def assert_share(estimate, count, total):
    assert estimate["value"] == rounded(count / total if total else 0)
    assert 0 <= estimate["low"] < estimate["high"] <= 1


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES)
def test_every_released_key_is_there_with_its_type(case, output):
    command = CASES[case].split()[0]
    assert [*departures(output, json.loads(RECORD.read_text())[command], command)] == []


def test_a_lost_key_and_a_changed_type_are_noticed():
    shape = {"games": "integer", "by?": "string", "roles": {"*": {"won": ["number"]}}}
    found = departures({"new": 1, "roles": {"host": {"won": [1, "2"]}}}, shape, "it")
    assert [*found] == ["it.games is missing", "it.roles.host.won[] is '2', and was number"]


@pytest.mark.parametrize("case", CASES)
def test_every_interval_holds_its_value(output):
    estimates = [*estimates_in(output)]
    assert estimates
    assert [each for each in estimates if not each["low"] <= each["value"] <= each["high"]] == []


@pytest.mark.parametrize("case", CASES)
def test_the_output_says_what_was_played(case, output):
    words, played = shlex.split(CASES[case]), output.get("base", output)
    flags = [*pairwise(words)]
    assert (output["interrupted"], output["timing"]["jobs"], played["seed"]) == (False, 1, 1)
    assert {*played["bots"]} == {dict(flags).get("--bot", "tactician")}
    assert played["training_runs"] == (0 if "--bot" in words else 4)
    assert played["fixed"] == [value for flag, value in flags if flag == "--fix"]
    assert (played["model"], played["own_forces"]) == (("table", [1]) if "--force" in words else ("odds", []))
    assert bool(played["why_this_model"]) == ("odds.marker" in CASES[case])
    arms = output.get("by_players") or output.get("values") or {"all": output}
    assert {arm["games"] for arm in arms.values()} == {int(dict(flags)["--games"])}
    assert output["games"] == sum(arm["games"] for arm in arms.values())


# simulate


@cases_of("simulate")
def test_the_csv_has_a_byte_order_mark_its_columns_and_a_row_for_each_game(output, rows):
    by_seat = "".join(f",role_{seat},vp_{seat},won_{seat}" for seat in seats_of(output))
    assert output["csv"].startswith(f"\N{BYTE ORDER MARK}game,last_turn,ending,decisions{by_seat}\r\n")
    assert [int(row["game"]) for row in rows] == [*range(1, output["games"] + 1)]
    assert sum(int(row["decisions"]) for row in rows) == output["decisions"] > 0
    for column, key in (("ending", "endings"), ("last_turn", "last_turn")):
        assert Counter(row[column] for row in rows) == {name: n["games"] for name, n in output[key].items()}


@cases_of("simulate")
def test_wins_are_those_of_the_csv_less_the_games_that_are_left_out(output, rows):
    left_out = sum(output["left_out"].values())
    winners = [[seat for seat in seats_of(output) if row[f"won_{seat}"] == "1"] for row in rows]
    in_rows = [sum(seat in each for each in winners) for seat in seats_of(output)]
    in_rows += [sum(not each for each in winners), sum(len(each) > 1 for each in winners)]
    counts = [*output["wins_by_seat"], output["no_winner"], output["shared_wins"]]
    shares = [*output["shares"]["seats"], output["shares"]["no_winner"], output["shares"]["shared_wins"]]
    for count, count_in_rows, share in zip(counts, in_rows, shares, strict=True):
        assert count_in_rows - left_out <= count <= count_in_rows
        assert_share(share, count, output["games"] - left_out)


@pytest.mark.parametrize("case", ["roles"])
def test_roles_and_their_split_by_seat_are_those_of_the_csv(output, rows):
    games = [[(row[f"role_{seat}"], int(row[f"won_{seat}"])) for seat in seats_of(output)] for row in rows]
    assert {role for game in games for role, _ in game} <= {*output["roles"]}
    assert output["by"]["names"] == ["role", "seat"]
    for role, counts in output["roles"].items():
        results = [[won for held, won in game if held == role] for game in games]
        assert (counts["dealt"], counts["won"]) == (sum(map(len, results)), sum(map(sum, results)))
        assert counts["games_dealt"] == sum(map(bool, results))
        assert counts["games_won"] == sum(map(any, results))
        assert_share(counts["share"], counts["games_won"], counts["games_dealt"])
        for seat in seats_of(output):
            if in_seat := [won for held, won in (game[seat - 1] for game in games) if held == role]:
                cell = output["by"]["cells"][role][f"seat {seat}"]
                assert (cell["games"], cell["won"]) == (len(in_seat), sum(in_seat))
                assert_share(cell["share"], cell["won"], cell["games"])


@pytest.mark.parametrize("case", ["tiers"])
def test_a_role_that_everyone_has_is_counted_apart(output, rows):
    left_out, roles = sum(output["left_out"].values()), output["roles"]
    alike = Counter(row["role_1"] for row in rows if row["role_1"] and row["role_1"] == row["role_2"])
    assert alike == Counter({role: counts["games_held_by_all"] for role, counts in roles.items()})
    assert sum(counts["dealt"] for counts in roles.values()) == 2 * (len(rows) - alike.total() - left_out)


@cases_of("simulate")
def test_what_came_up_has_its_share_and_the_rest_is_listed_as_never(output):
    assert output["actions"]
    for section in ("endings", "last_turn", "goals", "actions", "cards", "tiers"):
        for counts in output[section].values():
            assert_share(counts["share"], counts["games"], output["games"])
            assert counts["times"] >= counts["games"]
        never = [name for name, counts in output[section].items() if not counts["games"]]
        ruled_out = set(never) - set(output["never"].get(section, []))
        assert output["never"].get(section, []) == [name for name in never if name not in ruled_out]
        assert ruled_out <= ({"guess-absent"} if output["fixed"] else set())
    assert not {*output["never"]["rules"]} & {*output["vp_by_rule"]}


@pytest.mark.parametrize("case", ["cards", "tiers", "forces"])
def test_vp_are_means_for_a_game(output, rows):
    means = {str(seat): fmean(int(row[f"vp_{seat}"]) for row in rows) for seat in seats_of(output)}
    assert {seat: mean["value"] for seat, mean in output["vp_by_seat"].items()} == rounded(means)
    assert sum(mean["value"] for mean in output["vp_by_turn"].values()) == rounded(sum(means.values()))


@pytest.mark.parametrize("case", ["cards"])
def test_the_files_own_measures_are_a_mean_or_a_share(output, rows):
    total = fmean(int(row["vp_1"]) + int(row["vp_2"]) for row in rows)
    number, yes_or_no = output["measures"]["all VP"], output["measures"]["two play"]
    assert (number["is_a_share"], number["mean"]["value"]) == (False, rounded(total))
    assert (yes_or_no["is_a_share"], yes_or_no["share"]["value"]) == (True, 1)
    assert sum(mean["value"] for mean in output["vp_by_rule"].values()) == rounded(total)
    assert sum(card["times"] for card in output["cards"].values()) == output["actions"]["play"]["times"]


# compare


@cases_of("compare")
def test_a_difference_is_the_variant_less_the_base_and_its_verdict_needs_every_level(output):
    for measure in output["measures"].values():
        levels = [measure[name] for name in LEVELS]
        for level in levels:
            assert level["difference"]["value"] == rounded(level["variant"] - level["base"])
            assert 0 <= level["pairs"] <= output["games"]
        higher = [level["difference"]["low"] > 0 for level in levels]
        lower = [level["difference"]["high"] < 0 for level in levels]
        verdicts = {
            "higher": all(higher),
            "lower": all(lower),
            "depends on the odds": any(higher) and any(lower),
        }
        assert measure["verdict"] == next(filter(verdicts.get, verdicts), "cannot tell")


@pytest.mark.parametrize("case", ["other option"])
def test_a_comparisons_base_is_the_simulation_of_the_same_seeds(output, gm, tmp_path):
    write_inputs(tmp_path)
    assert [output[side]["options"]["ace"] for side in ("base", "variant")] == ["3", "9"]
    for side, ace in (("base", 3), ("variant", 9)):
        words = "simulate", "measured.json", "--bot=random", "--games=30", f"--set=ace={ace}", "--json"
        alone = json.loads(gm(*words).out)
        assert {name: measure["usual"][side] for name, measure in output["measures"].items()} == {
            **{f"seats.{seat}": share["value"] for seat, share in enumerate(alone["shares"]["seats"], 1)},
            **{name: alone["shares"][name]["value"] for name in ("no_winner", "shared_wins")},
            **dict.fromkeys(("total_vp", "own.all VP"), alone["measures"]["all VP"]["mean"]["value"]),
            **{"turns": 2, "own.two play": 1},
        }


@pytest.mark.parametrize("case", ["other odds"])
def test_a_comparison_has_roles_splits_and_three_levels_of_odds(output):
    assert output["measures"]["roles.host"] == output["measures"]["by.host"]
    assert [output["variant"]["odds_at"][level]["marker"] for level in LEVELS] == [30.8, 40, 50]


# study and sweep


def findings_in(output):
    return output.get("findings") or [each for arm in output["values"].values() for each in arm["findings"]]


@cases_of("study", "sweep")
def test_verdicts_follow_from_the_intervals(output):
    for finding in findings_in(output):
        low, high, fair, margin = (finding[key] for key in ("low", "high", "fair", "margin"))
        is_allowed = {"high": low > fair, "low": high < fair, "cannot tell": True}
        is_allowed["fair"] = max(fair - low, high - fair) <= margin + 0.0001
        assert is_allowed[finding["verdict"]]
        assert margin == {"pair": 0.08, "card": 0.02}.get(finding["kind"], 0.04)
        assert (len(finding["by_run"]), len(finding["by_odds"])) in {(4, 3), (4, 0), (0, 3), (0, 0)}
        assert {*finding["depends_on"]} <= {"learning", "odds"}


@pytest.mark.parametrize("case", ["every count"])
def test_a_study_has_each_kind_for_each_number_of_players_and_the_worst_first(output):
    findings = output["findings"]
    assert {finding["kind"] for finding in findings} == {"seat", "role", "initiative", "split", "pair"}
    assert (output["players"], [*output["by_players"]]) == ([2, 3, 4], ["2", "3", "4"])
    assert (findings[0]["subject"], findings[0]["verdict"]) == ("seat 1", "high")
    for players in output["players"]:
        seats = [each for each in findings if (each["kind"], each["players"]) == ("seat", players)]
        assert [(each["fair"], each["games"]) for each in seats] == [(rounded(1 / players), 120)] * players
        for each in seats:
            assert fmean(each["by_run"]) == rounded(each["value"]) == fmean(each["by_odds"])
        assert all(each["game"].startswith(f"{players}/") for each in seats if each["game"])


@pytest.mark.parametrize("case", ["luck"])
def test_cards_and_actions_are_judged_against_0_over_all_numbers_of_players(output):
    judged = {(each["kind"], each["subject"]) for each in output["findings"] if each["players"] is None}
    assert judged == {("card", "Ace"), ("card", "Low"), ("card", "High"), ("action", "play")}
    assert {each["fair"] for each in output["findings"] if each["players"] is None} == {0}
    measures = output["by_players"]["2"]["measures"]
    assert (measures["Turns played"]["value"], measures["Two play"]["value"]) == (2, 1)


@pytest.mark.parametrize("case", ["unseen"])
def test_a_study_lists_what_never_came_up(output):
    assert "kill" in output["never"]["actions"]


@cases_of("sweep")
def test_a_sweeps_changes_are_measured_from_the_usual_value(output):
    values = output["values"]
    usual = {"rigged": "0", "odds.kill": "12"}[output["option"]]
    assert [label for label in values if not values[label]["changes"]] == [usual]
    assert output["fairest"] in values.keys() - {*output["as_fair"]}
    for label in values.keys() - {usual}:
        for name in ("Turns played", "Games with no winner"):
            before, after = (values[each]["measures"][name]["value"] for each in (usual, label))
            assert values[label]["changes"][name]["value"] == rounded(after - before)
        before, after = (
            next(finding["value"] for finding in values[each]["findings"] if finding["subject"] == "seat 1")
            for each in (usual, label)
        )
        assert values[label]["changes"]["Wins of seat 1"]["value"] == rounded(after - before)


@pytest.mark.parametrize("case", ["every count", "rigging"])
def test_the_command_repeats_the_report(output, gm, tmp_path):
    write_inputs(tmp_path)
    again = json.loads(gm(*shlex.split(output["command"])[1:], "--json", "--jobs=2").out)
    assert {**again, "timing": None} == {**output, "timing": None}
