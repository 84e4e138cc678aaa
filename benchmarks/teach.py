"""Teaches the tactician the shipped scenarios ahead of time, into `scenario_data/tactics/`.

Run with `python benchmarks/teach.py` after any change to one of those files. It takes some twenty minutes
on two cores for all of them, and skips what is up to date.
"""

import time

from gm_assist.bots.tactics.lessons import Lesson, file_name, keep, shipped_lessons, teach
from gm_assist.folders import shipped_folder
from gm_assist.library.library import Library
from gm_assist.playtest.processes import all_cores


def main() -> None:
    folder, books = shipped_lessons(), Library(shipped_folder()).books.values()
    lessons = {
        file_name(book, Lesson(model, {})): (book, Lesson(model, {}))
        for model in ("odds", "table")
        for book in books
    }
    for name, (book, lesson) in lessons.items():
        if not (folder / name).exists():
            start = time.perf_counter()
            *_, last = teach(book, lesson, all_cores())
            keep(book, lesson, last.runs, folder)
            print(f"{name}: {time.perf_counter() - start:.0f} s", flush=True)
    for stale in (path for path in folder.glob("*.json.gz") if path.name not in lessons):
        stale.unlink()


if __name__ == "__main__":
    main()
