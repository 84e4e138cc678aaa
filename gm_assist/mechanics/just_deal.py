"""What Just deal asks and offers in a scenario. `session/just_deal.py` plays it."""

from gm_assist.engine.compile.rulebook import Mechanic
from gm_assist.engine.rules.registry import Registry
from gm_assist.scenario.expressions.vocabulary import Vocabulary
from gm_assist.scenario.problems import Mistake
from gm_assist.scenario.schema.base import FileModel, Id, MechanicKeys
from gm_assist.text import quoted, suggestion


class JustDealSpec(FileModel, title="Just deal"):
    """The app plays set-up alone, as far as it can, and then waits."""

    asks: list[Id] = []
    """The actions that it asks about."""
    waits_in: Id
    """The phase of the turn in which it waits."""
    offers: list[Id] = []
    """The actions that it offers there."""


class JustDealKey(MechanicKeys):
    """The key `just_deal` of a scenario."""

    just_deal: JustDealSpec | None = None
    """What Just deal asks and offers. Without it, that deals the secrets and then offers another look."""


def check_just_deal(vocabulary: Vocabulary, registry: Registry) -> None:
    scenario = vocabulary.scenario
    if (spec := JustDealKey.of(scenario).just_deal) is None:
        return
    with vocabulary.at("just_deal"):
        if spec.waits_in not in (known := [phase.id for phase in scenario.phases.turn]):
            raise Mistake(f"{quoted(spec.waits_in)} is not in the turn{suggestion(spec.waits_in, known)}")
        for name in (*spec.asks, *spec.offers):
            if name not in scenario.actions:
                raise Mistake(f"{quoted(name)} is not an action{suggestion(name, scenario.actions)}")


JUST_DEAL = Mechanic("just_deal", check_just_deal)
