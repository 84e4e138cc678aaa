"""The measures of how games go, which are neither fair nor unfair: their names, units and figures."""

from math import inf
from typing import NamedTuple

from gm_assist.bots.phase_moves import model_of
from gm_assist.lab.evidence import Figure, figure_of
from gm_assist.lab.report import NUMBER, SHARE
from gm_assist.lab.sentences import capitalised
from gm_assist.lab.sums import Key, Moments, Sums
from gm_assist.lab.trial import Trial
from gm_assist.scenario.expressions.types import YESNO


class Measure(NamedTuple):
    """Its name is a noun that a sentence can start with."""

    key: Key
    name: str
    unit: str


_OF_THE_COURSE = {
    "no winner": ("Games with no winner", SHARE),
    "shared win": ("Shared wins", SHARE),
    "turns": ("Turns played", NUMBER),
    "margin": ("The winner's margin in VP", NUMBER),
    "lead changes": ("Changes of the lead", NUMBER),
    "comebacks": ("Wins from behind at half-time", SHARE),
    "known by": ("The turn from which the winner leads", NUMBER),
    "catching up": ("Wins of the first to be alone in last place", SHARE),
    "ends behind": ("How many VP behind the rest the first to be last ends", NUMBER),
}


def measures_of(trial: Trial) -> list[Measure]:
    """Those that some game has had."""
    found = [Measure(("course", key), name, unit) for key, (name, unit) in _OF_THE_COURSE.items()]
    found += [
        Measure(("own", name), capitalised(name), SHARE if one.type.surely() == YESNO else NUMBER)
        for name, one in model_of(trial.book).measures.items()
    ]
    endings = sorted({subject for sums in trial.sums for subject in sums.subjects("ending")})
    found += [Measure(("ending", one), f'The ending "{trial.worded(one)}"', SHARE) for one in endings]
    return [one for one in found if any(one.key in sums.cells for sums in trial.sums)]


def cells_for(sums: Sums, key: Key) -> list[Moments]:
    is_among_all = key[0] in ("ending", "last turn", "left out") and sums.count()
    return sums.among_all(key) if is_among_all else sums.cells.get(key, [])


def _least(key: Key) -> float:
    return 0 if key in {("course", name) for name in ("turns", "lead changes", "known by")} else -inf


def figure_for(sums: Sums, key: Key, unit: str) -> Figure | None:
    if not (cells := cells_for(sums, key)):
        return None
    return figure_of(cells).within(0, 1) if unit == SHARE else figure_of(cells).within(_least(key), inf)
