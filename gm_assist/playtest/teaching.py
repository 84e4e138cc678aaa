"""Gives the tacticians of some setups their weights, and has them learned first where none are kept."""

from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import replace

from gm_assist.bots.tactics.lessons import keep, lesson_for, recall, teach
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.playtest.runs import Setup


def teach_in_place(
    book: Rulebook, setups: list[Setup], places: Sequence[int], jobs: int, *, apart: bool
) -> Generator[float, None, None]:
    """For the setups at these places, which have one model and the same options. Yields the share learned."""
    first = setups[places[0]]
    if not first.needs_learning:
        return
    lesson = lesson_for(book, first.model, first.options)
    if (runs := recall(book, lesson)) is None:
        with closing(teach(book, lesson, jobs, apart=apart)) as teaching:
            for progress in teaching:
                yield progress.share
        keep(book, lesson, runs := progress.runs)
    for place in places:
        setups[place] = replace(setups[place], learned=tuple(runs))
