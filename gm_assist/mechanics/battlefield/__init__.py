"""The battlefield mechanic: a scenario's map, with its zones, rings and markers.

Every distance, line of sight and route on the battlefield is asked of a `BattlefieldGround`.
"""

from gm_assist.engine.compile.rulebook import MechanicPlugin
from gm_assist.mechanics.battlefield.features import add_battlefield
from gm_assist.mechanics.battlefield.schema import BattlefieldSchemaMixin
from gm_assist.scenario.schema.scenario import Scenario


def _rules_sections(scenario: Scenario) -> dict[str, list[str]]:
    """Return the map's legend, as a section of the scenario's rules text."""
    spec = BattlefieldSchemaMixin.of(scenario).battlefield
    return {"Map": [feature.text for feature in spec.map if feature.text]} if spec else {}


BATTLEFIELD = MechanicPlugin("battlefield", add_battlefield, sections=_rules_sections)
