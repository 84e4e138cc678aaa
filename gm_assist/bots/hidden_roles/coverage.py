"""Says which choices a scenario's motives cover. A tactician makes the other choices by learned weights.

So a role or a move that is added to a scenario is learned, and not neglected.
"""

from functools import lru_cache

from gm_assist.autoplay.deeds import deed_of_an_order
from gm_assist.autoplay.legal_moves import LegalChoiceFinder
from gm_assist.autoplay.models import model_of
from gm_assist.autoplay.orders import LegalOrderFinder
from gm_assist.autoplay.phase_moves import autoplay_rules, orders_of
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.mechanics.motives import ScenarioMotives, deed_of_a_fact


@lru_cache(maxsize=256)
def has_a_motive(motives: ScenarioMotives, finder: LegalChoiceFinder) -> bool:
    """Say whether any motive is about the kind of move or order that `finder` finds."""
    if isinstance(finder, LegalOrderFinder):
        return deed_of_an_order(finder.table, finder.rule) in motives.deeds
    if finder.action:
        return finder.action.name in motives.deeds
    places = model_of(finder.book).spec.moves[finder.move.number - 1].sets
    facts = [place.rpartition(".")[2] for place in places]
    return any(deed_of_a_fact(fact, raises=up) in motives.deeds for fact in facts for up in (True, False))


def motives_cover_every_turn(book: Rulebook, model: str) -> bool:
    """Say whether every role makes every choice of the turns by motives, so that it needs no learning."""
    motives = book.registry.find(ScenarioMotives)
    if motives is None or motives.roles_named != {*motives.roles}:
        return False
    phases = autoplay_rules(book, "screen" if model == "table" else None).phases
    finders: list[LegalChoiceFinder] = [*orders_of(book).finders] if model == "table" else []
    for moves in (phases[phase.id] for phase in book.schedule.stages["turn"]):
        finders += (*moves.in_a_go, *moves.at_the_end, *moves.replies)
        finders += (finder for owed in moves.owed for finder in owed.finders)
    return all(has_a_motive(motives, finder) for finder in finders)
