"""A map of the battlefield: its zones and markers, and legal places for those that players set down."""

from gm_assist.engine.compile.mechanic import Mechanic
from gm_assist.mechanics.battlefield.features import add_battlefield
from gm_assist.mechanics.battlefield.schema import BattlefieldKey
from gm_assist.scenario.schema.scenario import Scenario


def _sections(scenario: Scenario) -> dict[str, list[str]]:
    spec = BattlefieldKey.of(scenario).battlefield
    return {"Map": [feature.text for feature in spec.map if feature.text]} if spec else {}


BATTLEFIELD = Mechanic("battlefield", add_battlefield, sections=_sections)
