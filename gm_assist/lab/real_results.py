"""Sets a club's real results beside those of bots, at the same numbers of players."""

from collections import Counter, deque
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from typing import NamedTuple

from gm_assist.bots.models import role_field
from gm_assist.club.entries import Entry
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.playtest.intervals import Estimate, share
from gm_assist.playtest.processes import all_cores
from gm_assist.playtest.runs import Outcome, make_setup
from gm_assist.playtest.studies import Study

GAMES = 400
"""For each scenario."""
_NOBODY = "nobody"


class Comparison(NamedTuple):
    """The share of a scenario's games that a seat, a role or nobody won."""

    won_by: str
    wins: int
    real: Estimate
    simulated: Estimate


def _won_by(winners: Sequence[tuple[int, str | None]]) -> set[str]:
    return {name for seat, role in winners for name in (f"seat {seat}", role) if name} or {_NOBODY}


def _role_name(book: Rulebook, role: str | None) -> str | None:
    """As a real game's entry has it."""
    field = book.field_rules.fields["player"].get(role_field(book) or "")
    member = book.scenario.values.get(field.type.name, {}).get(role or "") if field else None
    return (member and member.name) or role


def beside_simulated(
    book: Rulebook, games: Sequence[Entry], show_learning: Callable[[Generator[float, None, None]], object]
) -> list[Comparison]:
    """Wins are out of all games, since a table sees a winner's role more often than a loser's."""
    real = Counter(
        name for game in games for name in _won_by([(one.seat, one.role) for one in game.players if one.won])
    )
    simulated, played = Counter[str](), list[int]()

    def note(outcome: Outcome) -> None:
        if not outcome.left_out:
            played.append(outcome.number)
            simulated.update(
                _won_by([(seat, _role_name(book, outcome.roles[seat - 1])) for seat in outcome.winners])
            )

    seats = book.scenario.players
    for players, count in sorted(
        Counter(min(max(len(game.players), seats.min), seats.max) for game in games).items()
    ):
        study = Study(
            [book], [make_setup(book, players, 1, [], [])], -(-GAMES * count // len(games)), all_cores()
        )
        show_learning(study.learn())
        with closing(study.run(note)) as counts:
            deque(counts, 0)
    names = sorted(
        {*real, *simulated, _NOBODY},
        key=lambda name: (
            name == _NOBODY,
            name.startswith("seat "),
            len(name) * name.startswith("seat "),
            name,
        ),
    )
    return [
        Comparison(name, real[name], share(real[name], len(games)), share(simulated[name], len(played)))
        for name in names
    ]
