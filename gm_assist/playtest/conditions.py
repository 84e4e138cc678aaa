"""The conditions that the games of a study or a sweep are spread over, so that no verdict rests on one.

Those are the levels of the odds, the forces and the layouts of the terrain.
"""

from dataclasses import replace

from gm_assist.autoplay.models import tabletop_of
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.mechanics.miniatures import store
from gm_assist.mechanics.miniatures.deployment import TERRAIN_LAYOUTS, terrain_from_seed
from gm_assist.mechanics.miniatures.rules import MiniatureRules
from gm_assist.playtest.evidence import FORCES, TERRAIN
from gm_assist.playtest.plan import ExperimentUserChoices
from gm_assist.playtest.simulator import ODDS_LEVELS, FinishedSimulatedGame, SimulationSetup
from gm_assist.playtest.tally import Condition
from gm_assist.scenario.field_store import GAME

USUAL_FORCES = "usual"


def setups_for_each_condition(
    book: Rulebook, plan: ExperimentUserChoices, *more_settings: str
) -> list[SimulationSetup]:
    """Return the setups that an arm's games take in turn: each level of the odds, for each kind of force.

    The first three have the usual forces. In the others, every side has the same contrasting stand-ins,
    unless the user has chosen forces.
    """
    setups = [plan.setup(book, *more_settings, level=level) for level in ODDS_LEVELS]
    if setups[0].model != "table" or plan.forces or not (names := contrasting_forces(tabletop_of(book))):
        return setups
    usual, seats = [*setups], range(1, setups[0].players + 1)
    setups = [replace(setup, forces_in_turn=USUAL_FORCES) for setup in usual]
    for name in names:
        given = replace(plan, forces=tuple(f"{seat}={name}" for seat in seats)).setup(book, *more_settings)
        setups += [replace(given, odds=setup.odds, forces_in_turn=name) for setup in usual]
    return setups


def contrasting_forces(rules: MiniatureRules) -> list[str]:
    """Name the stand-in forces that differ from a scenario's usual ones, and can take their place.

    A fighting kit's cannot if the sides have different forces, or a kind of miniature that they lack.
    """
    usual = [force for _, force in rules.forces]
    kinds = {profile.kind for force in usual for profile in force}
    return [
        name
        for name, force in rules.stand_ins.items()
        if force not in usual
        if name in rules.spec.stand_ins or (len(usual) == 1 and kinds <= {profile.kind for profile in force})
    ]


def conditions_of(finished: FinishedSimulatedGame) -> list[Condition]:
    """Return the forces and the terrain layout that a game was played with, where those vary."""
    setup, found = finished.simulator.setup, list[Condition]()
    if setup.forces_in_turn:
        found.append((FORCES, setup.forces_in_turn))
    if setup.model == "table" and setup.table["terrain"]["by_the_app"] and setup.table["terrain"]["pieces"]:
        rules, laid = tabletop_of(finished.game.book), store.TERRAIN.of(finished.game.state.things[GAME])
        layouts = (seed for seed in range(TERRAIN_LAYOUTS) if terrain_from_seed(rules, seed) == laid)
        found += [(TERRAIN, str(seed + 1)) for seed in layouts][:1]
    return found
