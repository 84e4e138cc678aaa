"""Reports know log lines by their kinds, and by their words only in saves that have no kinds."""

import json
import re
from dataclasses import replace

import pytest

from gm_assist.engine.model.events import LineLoggedEvent
from gm_assist.engine.model.line_kinds import LogLineKind
from gm_assist.engine.model.viewers import REFEREE, TABLE
from gm_assist.engine.run.game import Game
from gm_assist.engine.views.view import View
from gm_assist.journal.restoring import read_journal
from gm_assist.reports.story import story
from gm_assist.reports.writing import report
from tests.paths import TESTS
from tests.random_games import history
from tests.scripted_game import ScriptedGame, library_of, shipped

FORMATS = TESTS / "formats"
TOLD_AS_WRITTEN = (LogLineKind.EVENT, LogLineKind.STANDING_RULE, LogLineKind.NO_POINTS)


@pytest.mark.parametrize("expected", sorted((FORMATS / "reports-1").iterdir()), ids=lambda path: path.stem)
def test_a_save_whose_lines_have_no_kinds_gets_the_report_that_it_always_got(expected):
    game = read_journal(FORMATS / f"{expected.stem}.jsonl").game
    assert {line.kind for line in game.state.newest_lines()} == {None}
    assert report(game, REFEREE, "text") == expected.read_text(encoding="utf-8")


def test_an_old_line_of_a_standing_rule_is_not_taken_for_part_of_the_correction_before_it(tmp_path):
    save = tmp_path / "game.jsonl"
    save.write_bytes((FORMATS / "masquerade-1-mistaken-kill.jsonl").read_bytes())
    table = ScriptedGame("correct Ann out=yes", journal=save)
    table.console.close()
    without_kinds = with_lines_changed(table.game, lambda line: replace(line, kind=None))
    [paragraph] = story(without_kinds, TABLE)["chapters"][-1]["paragraphs"]
    assert paragraph.endswith("Ann is out of the game. Bob, the Guild, becomes the Host.")


def with_lines_changed(game, change):
    """The same game, with each of its `LineLoggedEvent` events passed through a function."""

    def changed(holder):
        events = (change(event) if isinstance(event, LineLoggedEvent) else event for event in holder.events)
        return replace(holder, events=tuple(events))

    copy = Game(game.book, changed(game.opening))
    for past in game.done:
        copy.restore(replace(past.step, moves=tuple(map(changed, past.step.moves))))
    return copy


@pytest.mark.parametrize("scenario", shipped().books)
def test_rewording_the_engines_lines_does_not_change_the_story(scenario):
    def reworded(line):
        words, values = line.phrase
        only_slots = " ~ ".join(re.findall(r"\{\w+\}", words)) + " ~"
        is_kept = line.kind in (*TOLD_AS_WRITTEN, LogLineKind.OUTRIGHT_WIN)
        return line if is_kept else replace(line, phrase=(only_slots, values))

    for seed in range(3):
        game = with_lines_changed(history(shipped().books[scenario], seed)[-1], lambda line: line)
        expected, found = story(game, TABLE), story(with_lines_changed(game, reworded), TABLE)
        assert found["turns"] != expected["turns"]
        assert found["chapters"] == expected["chapters"]


def test_a_scenarios_line_is_not_mistaken_for_one_of_the_engines():
    document = {"format": 1, "id": "own", "title": "Own", "players": {"min": 2, "max": 2}}
    document["phases"] = {"turn": [{"id": "day"}]}
    steps = [{"say": "{me} leads."}, {"say": "Nobody draws."}]
    document["actions"] = {"act": {"label": "Act", "in": "day", "args": {"me": "player"}, "do": steps}}
    game = ScriptedGame("new own Ann Bob", "act Ann", library=library_of(document)).game
    assert story(game, TABLE)["chapters"] == [{"title": "Turn 1", "paragraphs": ["Ann leads. Nobody draws."]}]


def test_kinds_are_saved_beside_the_events_so_that_format_1_is_unchanged(tmp_path):
    save = tmp_path / "game.jsonl"
    table = ScriptedGame("new alliance-and-betrayal Ann Bob Cy seed=1", "next activation", journal=save)
    table.console.close()
    header, step = map(json.loads, save.read_text(encoding="utf-8").splitlines())
    logged = [event for holder in (header, *step["moves"]) for event in holder["events"] if event[0] == "log"]
    assert (header["format"], {len(event) for event in logged}) == (1, {3})
    saved_kinds = [line.kind for line in read_journal(save).game.state.newest_lines()]
    assert saved_kinds[::-1] == [line.kind for line in View(table.game, REFEREE).log.recent(None)]
    assert {"deal", "order of play", "cards drawn"} < set(saved_kinds)
