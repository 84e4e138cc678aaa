"""Compares the running times that `gm-assist check` predicts for slow scenarios with the measured times."""

import json
import re
import time
from contextlib import suppress

from gm_assist.catalog.catalog import ScenarioCatalog
from gm_assist.catalog.loading import compile_scenario
from gm_assist.catalog.trials import warn_of_costs
from gm_assist.errors import RuleEvaluationError
from gm_assist.script import ScriptSession

PIECES = {"plural": "posts", "names": [f"p{n}" for n in range(200)]}
LIST = {"type": "list of post", "start": "posts", "seen": "all"}
COSTLY = "sum(len(b for b in posts if a != b) for a in posts)"
CALLS = "sum(sum(turn * turn for b in posts) for a in posts)"
BASE = {"format": 1, "id": "slow", "title": "Slow", "players": {"min": 2, "max": 12}, "turns": 1}
BASE |= {"phases": {"turn": [{"id": "fight"}]}, "pieces": {"post": PIECES}}
CASES = {
    "large lists": (
        {"pieces": {"post": PIECES | {"fields": {f"f{n}": LIST for n in range(150)}}}},
        "note one",
    ),
    "loops in loops": (
        {"fields": {"player": {f"f{n}": {"is": COSTLY, "seen": "all"} for n in range(20)}}},
        "note one",
    ),
    "calls in loops": (
        {"fields": {"player": {f"f{n}": {"is": CALLS, "seen": "all"} for n in range(16)}}},
        "note one",
    ),
    "many turns": (
        {
            "turns": 40,
            "fields": {"game": {"n": {"type": "number"}}},
            "phases": {"turn": [{"id": "fight", "leave": [{"set": {"game.n": COSTLY}}] * 8}]},
        },
        "next over",
    ),
}


def main():
    for name, (changes, command) in CASES.items():
        book, library = compile_scenario(BASE | changes, name), ScenarioCatalog()
        library.books.add(book.scenario, lambda book=book: book)
        warn_of_costs(book)
        predicted = int(re.search(r"up to (\d+) s", book.vocabulary.problems.warnings[0].message)[1])
        session = ScriptSession(library)
        session.run(f"new slow {' '.join('ABCDEFGHIJKL')}")
        start = time.perf_counter()
        with suppress(RuleEvaluationError):  # the limit on a command's work may stop it
            session.run(command)
        json.dumps(session.as_json())
        taken = time.perf_counter() - start
        print(f"{name}: predicted {predicted} s, took {taken:.1f} s, ratio {predicted / taken:.1f}")


if __name__ == "__main__":
    main()
