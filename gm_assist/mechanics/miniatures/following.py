"""What the model can learn of a real table from an action that a person records."""

from collections.abc import Iterator

from gm_assist.engine.rules.action import Command
from gm_assist.mechanics.miniatures.rules import Tabletop
from gm_assist.mechanics.miniatures.store import STANDING
from gm_assist.mechanics.miniatures.walking import towards, way_to
from gm_assist.scenario.field_store import FieldStore, PieceId


def places_implied(table: Tabletop, things: FieldStore, command: Command) -> Iterator[Command]:
    """A piece that has acted at an area must be there."""
    for rule in table.orders:
        if rule.spec.action != command.action or not (rule.area and rule.piece_argument) or rule.loop:
            continue
        piece = command.args[rule.piece_argument]
        for miniature in (
            one for one in STANDING.of(things[things[piece]["owner"]]) if things[one]["piece"] == piece
        ):
            at = things[miniature]["at"]
            goal, gap = way_to(
                table.areas[rule.area(things, command.args)], at, rule.range_of(things[miniature])
            )
            if gap:
                yield Command(table.names["place"], {"token": miniature, "to": towards(at, goal, gap)})
        return


def possible_victims(table: Tabletop, things: FieldStore, command: Command) -> list[list[PieceId]]:
    """For each kill that it has recorded, and that names a player and no piece: whom it could have been."""
    for rule in table.orders:
        if rule.spec.attack and rule.spec.action == command.action and table.plural is None:
            named = (command.args[name] for name, source in rule.spec.given.items() if source == "foe")
            seats = (seat for one in named for seat in (one if isinstance(one, tuple) else [one]) if seat)
            return [list(standing) for seat in seats if (standing := STANDING.of(things[seat]))]
    return []


def removal(table: Tabletop, things: FieldStore, miniature: PieceId) -> Command:
    """The scenario's own action for a kill, if that needs only the victim; or else just the map's."""
    own = things[miniature]
    known = {"foe": own["owner"], "target": own["piece"]}
    for spec in (rule.spec for rule in table.orders if rule.spec.attack and own["piece"]):
        if spec.action and "target" in spec.given.values() and set(spec.given.values()) <= known.keys():
            return Command(spec.action, {name: known[source] for name, source in spec.given.items()})
    return Command(table.names["fall"], {"miniature": miniature})
