"""The conditions that the games of a study or a sweep are spread over, so that no verdict rests on one."""

from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.playtest.plan import ExperimentUserChoices
from gm_assist.playtest.simulator import ODDS_LEVELS, SimulationSetup


def setups_for_each_condition(
    book: Rulebook, plan: ExperimentUserChoices, *more_settings: str
) -> list[SimulationSetup]:
    """Return the setups that an arm's games take in turn. The first three are the `ODDS_LEVELS`."""
    return [plan.setup(book, *more_settings, level=level) for level in ODDS_LEVELS]
