"""Compares who wins a club's real games with who wins simulated ones, at the same numbers of players."""

from collections import Counter
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from math import ceil
from typing import NamedTuple

from gm_assist.club.entries import SavedGameEntry
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.playtest.intervals import IntervalEstimate, estimate_share
from gm_assist.playtest.outcomes import SimulatedGameOutcome, role_names
from gm_assist.playtest.plan import ExperimentUserChoices
from gm_assist.playtest.presets import create_experiment

GAMES = 400
"""How many games of each scenario are simulated, to be compared with the real ones."""
_NOBODY = "nobody"


class RealAndSimulatedWins(NamedTuple):
    """The share of a scenario's games that a seat, a role or nobody won, in real and in simulated play."""

    won_by: str
    wins: int
    """How many of the real games were won so."""
    real: IntervalEstimate
    simulated: IntervalEstimate


def _winner_labels(winners: Iterable[tuple[int, str | None]]) -> set[str]:
    """Return the seats and roles that won a game, from each winner's seat and role."""
    return {name for seat, role in winners for name in (f"seat {seat}", role) if name} or {_NOBODY}


def _roles_then_seats(label: str) -> tuple[bool, int, str]:
    """Return a key that sorts the roles by name, then the seats by number, and nobody last."""
    return label == _NOBODY, len(label) if label.startswith("seat ") else 0, label


def compare_real_with_simulated(
    book: Rulebook,
    games: Sequence[SavedGameEntry],
    show_training: Callable[[Generator[float, None, None]], object],
) -> list[RealAndSimulatedWins]:
    """Simulate a scenario, and return each seat's and role's share of wins beside its share in real games.

    Wins are out of all games, since the players see a winner's role more often than a loser's.
    """
    seats, names = book.scenario.players, role_names(book)
    outcomes: list[SimulatedGameOutcome] = []
    by_players = Counter(min(max(len(game.players), seats.min), seats.max) for game in games)
    for players, real_games in sorted(by_players.items()):
        plan = ExperimentUserChoices(
            book.scenario.id, "simulate", players, ceil(GAMES * real_games / len(games)), learn="full"
        )
        experiment = create_experiment(book, plan)
        show_training(experiment.train())
        with closing(experiment.play(outcomes.append)) as batches:
            for _ in batches:
                pass
    decided = [outcome for outcome in outcomes if not outcome.left_out]
    real, simulated = Counter[str](), Counter[str]()
    for game in games:
        real.update(_winner_labels((player.seat, player.role) for player in game.players if player.won))
    for outcome in decided:
        simulated.update(
            _winner_labels((seat, names.get(outcome.roles[seat - 1] or "")) for seat in outcome.winners)
        )
    return [
        RealAndSimulatedWins(
            label,
            real[label],
            estimate_share(real[label], len(games)),
            estimate_share(simulated[label], len(decided)),
        )
        for label in sorted({*real, *simulated, _NOBODY}, key=_roles_then_seats)
    ]
