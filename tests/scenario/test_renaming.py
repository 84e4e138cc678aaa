"""What an author calls something changes nothing else."""

import json
import re

import pytest

from gm_assist.catalog.loading import compile_scenario
from gm_assist.engine.model import transaction
from gm_assist.playtest.plan import ExperimentUserChoices
from gm_assist.playtest.presets import create_experiment
from gm_assist.playtest.simulator import GameSimulator, make_setup
from gm_assist.reports.writing import script
from tests.scripted_game import ScriptedGame, library_of

# Every id is `zq` and two letters, so that it can be renamed in the text.
TEXT = """{
  "format": 1, "id": "names", "title": "Names", "players": {"min": 2, "max": 2}, "turns": 2,
  "options": {"zqop": {"question": "How many?", "number": 1}},
  "values": {"zqse": {"zqma": {}, "zqmb": {}}},
  "tables": {"zqta": {"1": 1, "else": 2}},
  "charts": {"zqch": {"by": "d6", "rows": {"1-3": "zqma", "4-6": "zqmb"}}},
  "categories": {"zqca": {"label": "Hits"}},
  "pieces": {"zqpi": {"plural": "zqpl", "names": ["zqna", "zqnb"]}},
  "fields": {"game": {"zqfg": {"type": "zqse?", "seen": "all"}, "zqfn": {"type": "player?", "seen": "all"}},
             "player": {"zqfp": {"type": "zqse?", "seen": "owner"}}},
  "phases": {"setup": [{"id": "zqpa"}], "turn": [{"id": "zqpb", "activations": true}]},
  "actions": {
    "zqaa": {"label": "Deal", "in": "zqpa", "deal": {"field": "zqfp", "pile": {"zqma": 1, "zqmb": 1}}},
    "zqab": {"label": "Roll", "in": "zqpa", "chart": {"use": "zqch", "field": "game.zqfg"}},
    "zqac": {"label": "Hit", "in": "zqpb", "args": {"me": "player", "zqar": "zqpi", "zqas": "zqse?"},
             "needs": {"Not your go.": "me == active"},
             "do": [{"vp": "tables.zqta[turn] + options.zqop", "to": "me", "as": "zqca", "why": "a hit"}]}},
  "goals": [{"end": "me.vp > opp.vp", "why": "more VP"}],
  "playtest": {"activations": 2, "odds": {"zqod": {"percent": 60, "text": "A hit"}},
               "moves": [{"action": "zqac", "odds": "zqod"}]}
}"""
IDS = sorted(set(re.findall(r"zq[a-z]{2}", TEXT)))
AWKWARD = ["help", "text", "say", "now", "screen", "likely", "anyone_else", "deck", "hand", "none", "rules"]
OF_ACTIONS = ["call-for-help", "my-own", "zqaa-own", "active", "last-turn", "play"]


def results(text, monkeypatch, names):
    """The findings, and each game's moves as replayed from its script, with the usual ids put back."""

    def usual(words):
        return re.sub(r"[\w-]+", lambda word: names.get(word[0], word[0]), words)

    dice = transaction.RandomStream  # a seed's draws go by the names of their actions, and nothing else may
    monkeypatch.setattr(
        transaction,
        "RandomStream",
        lambda seed, purpose, count: dice(seed, usual(purpose.partition("(")[0]), count),
    )
    document = json.loads(text)
    book = compile_scenario(document, "names.json")
    runner, games = GameSimulator(book, make_setup(book, None, 1, [], [])), []
    for number in range(1, 4):
        runner.play(game := runner.game(number), number)
        replayed = ScriptedGame(*script(game).splitlines(), library=library_of(document)).game
        games.append(
            [usual(repr((past.step.moves[0].action, past.step.moves[0].args))) for past in replayed.done]
        )
    simulation = create_experiment(book, ExperimentUserChoices("", "simulate", games=3, bots=("random",)))
    list(simulation.play())
    found = simulation.report().data
    monkeypatch.undo()
    return usual(
        json.dumps([found["actions"], found["wins_by_seat"], found["commands"], found["vp_by_seat"]])
    ), games


@pytest.mark.slow
@pytest.mark.parametrize("old", IDS)
def test_renaming_an_id_changes_nothing_else(old, monkeypatch):
    wanted = results(TEXT, monkeypatch, {})
    assert '"zqac": {"times": 0' not in wanted[0]
    for new in AWKWARD + (OF_ACTIONS if old in ("zqab", "zqac") else []):
        if (old, new) in (("zqpi", "text"), ("zqse", "text")):  # a type of the format's own, and refused
            continue
        assert results(TEXT.replace(old, new), monkeypatch, {new: old}) == wanted, new


def test_a_member_that_is_named_like_a_roll_can_be_picked_and_replayed():
    library = library_of(json.loads(TEXT.replace("zqma", "5")))
    table = ScriptedGame("new names Ann Bob", "zqab pick=5", library=library)
    assert ScriptedGame(*script(table.game).splitlines(), library=library).view()["zqfg"] == "5"
