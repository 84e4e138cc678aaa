"""Learned weights go by a scenario's rules and not by its words. A damaged file of them does no harm."""

import copy
import gzip
import json
import zlib
from dataclasses import replace

import pytest

from benchmarks.solved_games import FOLDER
from benchmarks.teach import weights_to_rename
from gm_assist.bots.learned.fingerprint import declared_types, rules_fingerprint
from gm_assist.bots.learned.weights_cache import (
    RUNS,
    TrainingSetup,
    label_path,
    load_weights,
    nearest_weights,
    save_weights,
    shipped_weights_folder,
    weights_file_name,
)
from gm_assist.catalog.catalog import ScenarioCatalog
from gm_assist.catalog.loading import compile_scenario, load_scenario
from gm_assist.folders import shipped_folder
from gm_assist.playtest.simulator import GameSimulator, make_setup
from gm_assist.scenario.schema.base import (
    ScenarioFileModel,
    Source,
    Text,
    keys_of,
)
from tests.bots.bot_games import shipped_runs
from tests.paths import CHECKOUT
from tests.scripted_game import shipped

ODDS = TrainingSetup("odds", {})
STICKS = FOLDER / "sticks.json"
EXAMPLES = ScenarioCatalog(CHECKOUT / "docs" / "examples").books


def other_words(text):
    """The same text is always changed in the same way, and texts no longer sort as they did."""
    return f"{chr(97 + zlib.crc32(text.encode()) % 26)}, {text}" if text else text


def reworded(value, is_words=False):
    """A part of a scenario as a document, with other words wherever the format declares text for people."""
    if isinstance(value, ScenarioFileModel):
        keys = [
            (name, key)
            for name, key in keys_of(type(value)).items()
            if key.attribute in value.model_fields_set
        ]
        return {name: reworded_key(value, key) for name, key in reversed(keys)}
    if isinstance(value, dict):
        return {name: reworded(one, is_words) for name, one in value.items()}
    if isinstance(value, list):
        return [reworded(one, is_words) for one in value]
    return other_words(value) if is_words and isinstance(value, str) else value


def reworded_key(part, key):
    types = declared_types(key.annotation)
    value = reworded(getattr(part, key.attribute), types[-1] == Text)
    has_worded_keys = types == [Text, Source] or (types[0] == Text and key.attribute == "cards")
    if has_worded_keys and value:
        return {other_words(name): one for name, one in value.items()}
    return value


def compiled(document):
    return compile_scenario(document, "test.json", trusted=True)


def moves_of_tacticians(book, model):
    setup = make_setup(book, None, 1, [], [], model=model)
    runner = GameSimulator(book, replace(setup, learned=shipped_runs(book, model)))
    runner.play(game := runner.ready_game(1), 1)
    return [(action, args.get("card"), args.get("to")) for action, args in game.moves_made()]


@pytest.mark.parametrize("scenario", list(shipped().books))
def test_with_every_word_changed_the_weights_are_found_and_play_the_same_games(scenario):
    book = shipped().find(scenario)
    other = compiled(reworded(book.scenario))
    assert other.scenario.title != book.scenario.title
    for model in ("odds", "table"):
        assert moves_of_tacticians(other, model) == moves_of_tacticians(book, model)


@pytest.mark.parametrize("scenario", list(EXAMPLES))
def test_an_example_with_every_word_changed_has_the_same_weights(scenario):
    book = EXAMPLES[scenario]
    assert rules_fingerprint(compiled(reworded(book.scenario))) == rules_fingerprint(book)


SMALL = {
    "format": 1,
    "id": "small",
    "title": "Small",
    "players": {"min": 2, "max": 2},
    "options": {"long": {"question": "Long?", "choices": {"no": "No", "yes": "Yes"}}},
    "fields": {
        "player": {
            "coins": {"type": "count", "start": 3, "seen": "all"},
            "near": {"type": "count", "seen": "all"},
        },
    },
    "phases": {"turn": [{"id": "play", "activations": True}]},
    "actions": {
        "pay": {
            "label": "Pay",
            "in": "play",
            "args": {"me": "player"},
            "needs": {"No coins.": "me.coins > 0", "Too late.": "turn < 9"},
            "do": [{"add": {"me.coins": -1}}],
        },
        "wait": {"label": "Wait", "in": "play"},
    },
    "playtest": {"odds": {"luck": {"text": "luck", "percent": 50}}},
}


def name_after(path, value):
    *steps, last = path.split("/")
    holder = document = copy.deepcopy(SMALL)
    for step in steps:
        holder = holder[step]
    holder[last] = value
    return weights_file_name(compiled(document), ODDS)


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("summary", "One, with a comma."),
        ("screen", {"reminders": [{"if": "turn > 1", "text": "Hurry."}]}),
        ("rulings", [{"question": "Who?", "answer": "You."}]),
        ("actions", dict(reversed(SMALL["actions"].items()))),
        ("actions/pay/key", "p"),
        ("actions/pay/in", ["play"]),
        ("actions/pay/discloses", False),
        ("actions/pay/needs", {"It is late.": "(turn<9)", "You are poor.": "me.coins  >  0"}),
        ("actions/pay/do", [{"if": "turn > 1", "say": "{me} pays."}, {"add": {"me.coins": "-1"}}]),
        ("playtest/measures", {"Turns": "turn"}),
    ],
)
def test_a_change_that_has_no_part_in_play_keeps_the_weights(path, value):
    assert name_after(path, value) == name_after("id", "small")


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("turns", 5),
        ("options/long/choices", {"yes": "Yes", "no": "No"}),
        ("fields/player/coins/start", 4),
        ("fields/player/near/type", "number"),
        ("fields/player/near/seen", "owner"),
        ("fields/player/near/ask", "How many are near?"),
        ("actions/pay/needs", {"No coins.": "me.coins > 1", "Too late.": "turn < 9"}),
        ("actions/pay/needs", {"No coins.": "me.coins > 0"}),
        ("actions/pay/do", [{"add": {"me.near": -1}}]),
        ("actions/pay/do", [{"if": "turn > 1", "add": {"me.coins": -1}}]),
        ("playtest/odds/luck/percent", 51),
    ],
)
def test_a_change_of_rule_needs_new_weights(path, value):
    assert name_after(path, value) != name_after("id", "small")


def test_a_copy_under_another_id_and_a_file_with_its_kits_written_out_need_no_learning(tmp_path):
    book = shipped().find("alchemical-machines")
    assert '"use"' in (shipped_folder() / "alchemical-machines.json").read_text(encoding="utf-8")
    whole = {key: part for key, part in book.document.items() if key != "use"} | {"id": "house"}
    (path := tmp_path / "house.json").write_text(f"// Mine\n{json.dumps(whole, indent=3)}")
    assert load_weights(load_scenario(path), ODDS) == load_weights(book, ODDS) is not None


def packed(runs):
    return gzip.compress(json.dumps(runs).encode())


DAMAGED = {
    "empty": b"",
    "not packed": b"[{}, {}, {}, {}]",
    "cut short": packed([{}] * RUNS)[:-9],
    "not text": gzip.compress(b"\xff\xfe\xfd"),
    "too deep for JSON": gzip.compress(b"[" * 100_000),
    "no list": packed({"": {}}),
    "too few runs": packed([{}]),
    "a run that is a list": packed([[]] * RUNS),
    "a role that is a number": packed([{"": 1}] * RUNS),
    "a heading that is a list": packed([{"": {"take#0": ["always"]}}] * RUNS),
    **{
        f"a weight of {weight!r:.9}": packed([{"": {"take#0": {"always": weight}}}] * RUNS)
        for weight in ("1", None, {"deeper": 1}, float("nan"), float("-inf"), 1e308, 10**400)
    },
}


@pytest.mark.parametrize("content", DAMAGED.values(), ids=list(DAMAGED))
def test_a_damaged_file_of_weights_counts_as_none(content, home):
    book = load_scenario(STICKS)
    save_weights(book, ODDS, sound := [{"": {"take#0": {"always": 1.5}}}] * RUNS)
    assert load_weights(book, ODDS) == sound
    (home / "tactics" / weights_file_name(book, ODDS)).write_bytes(content)
    assert (load_weights(book, ODDS), nearest_weights(book, ODDS)) == (None, None)


@pytest.mark.parametrize("content", DAMAGED.values(), ids=list(DAMAGED))
def test_weights_with_a_damaged_label_count_as_none(content, home):
    book = load_scenario(STICKS)
    save_weights(book, ODDS, [{}] * RUNS)
    label_path(home / "tactics" / weights_file_name(book, ODDS)).write_bytes(content)
    assert (load_weights(book, ODDS), nearest_weights(book, ODDS)) == (None, None)


def test_a_simulation_learns_again_what_was_damaged(gm, home):
    words = "simulate", str(STICKS), "--games=8", "--jobs=1", "--learn=full"
    before = gm(*words)
    [path] = (home / "tactics").glob("*.json.gz")
    sound = path.read_bytes()
    path.write_bytes(DAMAGED["a role that is a number"])
    assert gm(*words) == before
    assert path.read_bytes() == sound


def test_weights_with_cues_that_mean_nothing_here_still_play():
    book = shipped().find("malifaux-encounter")
    facts = book.facts.recordable
    odd = {f"VP for own {fact}": {"": 1, "many": 2, "99": 3, "2": 1} for fact in facts}
    weights = dict.fromkeys(load_weights(book, ODDS)[0], odd)
    runner = GameSimulator(book, replace(make_setup(book, None, 1, [], []), learned=(weights,)))
    assert all(runner.outcome(number).turn > 0 for number in range(4))


def test_shipped_weights_are_not_kept_for_a_model_whose_moves_have_shifted():
    book = shipped().find("masquerade")
    assert weights_to_rename(book, "odds", shipped_weights_folder()).name == weights_file_name(book, ODDS)
    shifted = copy.deepcopy(book.document)
    shifted["playtest"]["moves"].reverse()
    with pytest.raises(SystemExit, match="no longer at that place"):
        weights_to_rename(compiled(shifted), "odds", shipped_weights_folder())
