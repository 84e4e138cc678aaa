"""Keeps the tactician's weights for the shipped scenarios, in `scenario_data/tactics/`, up to date.

`python benchmarks/teach.py` teaches every scenario whose rules have changed, which takes some five minutes
for each on two cores. A change of wording needs nothing, and nor does a table with VP.

`python benchmarks/teach.py --keep-weights` only renames the old weights for the new rules, at once. It is for
a change that leaves good play as it was, such as an expression that is written another way.
"""

import argparse
import sys
import time
from pathlib import Path

from gm_assist.autoplay.models import model_of
from gm_assist.bots.learned.weights_cache import (
    TrainingSetup,
    label_path,
    needs_learning,
    read_weights,
    save_label,
    save_weights,
    shipped_weights_folder,
    weights_file_name,
)
from gm_assist.catalog.catalog import ScenarioCatalog
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.folders import shipped_folder
from gm_assist.playtest.processes import all_cores
from gm_assist.playtest.training import teach


def weights_to_rename(book: Rulebook, model: str, folder: Path) -> Path:
    """Find the scenario's old weights. Exit if there are none, or if they are for moves that have shifted."""
    name = f"{book.scenario.id} ({model})"
    paths = sorted(folder.glob(f"{book.scenario.id}-{model}-*.json.gz"))
    if len(paths) != 1 or not (runs := read_weights(paths[0])):
        sys.exit(f"{name} has no one file of weights to keep. Run this without --keep-weights.")
    moves = {f"{move.action or 'sets'}#{move.number}" for move in model_of(book).moves}
    headings = (heading for run in runs for by_heading in run.values() for heading in by_heading)
    weighed = {heading.split()[0].partition(".")[0] for heading in headings}
    if lost := sorted(one for one in weighed - moves if "#" in one and not one.endswith("#0")):
        sys.exit(
            f"{name} has weights for the move {lost[0]}, which is no longer at that place in its playtest "
            "block. Run this without --keep-weights."
        )
    return paths[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep-weights", action="store_true", help="rename the old weights; teach nothing")
    keeps_weights = parser.parse_args().keep_weights
    folder, books = shipped_weights_folder(), ScenarioCatalog(shipped_folder()).books.values()
    lessons = {
        weights_file_name(book, TrainingSetup(model, {})): (book, TrainingSetup(model, {}))
        for model in ("odds", "table")
        for book in books
        if needs_learning(book, model)
    }
    for name, (book, lesson) in lessons.items():
        if read_weights(folder / name):
            print(f"{name}: up to date")
        elif keeps_weights:
            weights_to_rename(book, lesson.model, folder).rename(folder / name)
            print(f"{name}: renamed")
        else:
            start = time.perf_counter()
            *_, last = teach(book, lesson, all_cores())
            save_weights(book, lesson, last.runs, folder)
            print(f"{name}: {time.perf_counter() - start:.0f} s", flush=True)
        save_label(book, lesson, folder / name)
    wanted = {path for name in lessons for path in (folder / name, label_path(folder / name))}
    for stale in {*folder.glob("*.gz")} - wanted:
        stale.unlink()


if __name__ == "__main__":
    main()
