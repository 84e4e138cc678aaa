"""The facts that a referee would measure, worked out from positions."""

from collections.abc import Mapping, Sequence
from math import dist

from gm_assist.engine.model.transaction import Transaction
from gm_assist.engine.rules.facts import Fact
from gm_assist.mechanics.miniatures.rules import Measure, Tabletop
from gm_assist.mechanics.miniatures.store import FORCE, MODE, STANDING, markers_lettered, position
from gm_assist.mechanics.miniatures.walking import is_at
from gm_assist.scenario.expressions.fields import Field
from gm_assist.scenario.field_store import GAME, Args, FieldStore, FieldValue, Seat, Thing


def measure_facts(table: Tabletop, facts: Mapping[str, Fact], tx: Transaction) -> None:
    """Those that are asked for in this game. With real miniatures, it leaves any answer that was given."""
    things, estimating = tx.things, MODE.of(tx.things[GAME]) == "miniatures"
    for field, ways in table.measures:
        wanted = facts[field.name].wanted
        for seat in things[GAME]["players"]:
            now, me = things[seat][field.name], {"me": seat}
            if not wanted(things, me) or (estimating and now != field.starting(things, seat)):
                continue
            if (answer := _answer(table, field, ways, things, me)) != now:
                tx.set(seat, field.name, answer)


def _answer(
    table: Tabletop, field: Field, ways: Sequence[Measure], things: FieldStore, me: Args
) -> FieldValue:
    count = 0
    for way in ways:
        if way.applies(things, me) and (count := _count(table, way, things, me)):
            if way.then:
                return way.then(things, me)
            break
    if not count and (otherwise := ways[-1].otherwise):
        return otherwise(things, me)
    if field.type.name == "number":
        return min(max(count, field.least), field.most)
    return bool(count) if field.type.name == "yesno" else field.starting(things, me["me"])


def markers_of(things: FieldStore, sign: str, seat: Seat) -> list[Thing]:
    """A marker that is nobody's is everybody's."""
    return [things[one] for one in markers_lettered(things, sign) if things[one]["owner"] in (seat, None)]


def _count(table: Tabletop, way: Measure, things: FieldStore, me: Args) -> int:
    spec, whose = way.spec, way.whose(things, me)
    if spec.marker:
        found = markers_of(things, spec.marker, whose)
        if spec.held_by:
            holder = me["me"] if spec.held_by == "me" else None
            found = [one for one in found if (one["carrier"] and things[one["carrier"]]["owner"]) == holder]
    else:
        found = [things[one] for one in (STANDING if spec.count == "standing" else FORCE).of(things[whose])]
        found = [one for one in found if one["kind"] in spec.kinds] if spec.kinds else found
        if spec.count == "wiped":
            return bool(found) and all(one["down"] for one in found)
        found = [one for one in found if one["down"]] if spec.count == "lost" else found
    if way.area:
        area = table.areas[way.area(things, me)]
        found = [one for one in found if is_at(area, position(things, one), spec.within)]
    if spec.near:
        places = [position(things, one) for one in markers_of(things, spec.near, way.near_whose(things, me))]
        found = [one for one in found if any(dist(position(things, one), at) <= spec.within for at in places)]
    for key, inches in way.away_from:
        area = table.areas[key(things, me)]
        found = [one for one in found if area.distance(position(things, one)) >= inches]
    return sum(one["cost"] for one in found) if spec.worth else len(found)
