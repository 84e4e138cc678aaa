"""Chooses the conditions that a study's or a sweep's games are played under.

The conditions are the level of the odds (low, usual or high), the forces, and the terrain layout. Games are
spread over all of them, so that no verdict rests on a single choice. A *stand-in* is a ready-made force,
supplied by the scenario or its fighting kit, that bots can play with.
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
    """Return the setups that an arm's games rotate through: each level of the odds with each kind of force.

    The first three setups have the scenario's usual forces. Three more follow for each of the
    `contrasting_forces`, with every side fielding that force. They are left out if the user has chosen
    forces, or if the games do not use the table model.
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
    """Name the stand-in forces that differ from a scenario's usual forces and can replace them.

    The scenario's own stand-ins always qualify. A fighting kit's stand-in qualifies only if all sides usually
    share one force, and the stand-in has every kind of miniature in that force.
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
