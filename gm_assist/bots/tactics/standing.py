"""How well each seat is doing: its VP, and what it would score as things stand."""

from gm_assist.engine.model.state import with_values
from gm_assist.engine.model.viewers import Viewer
from gm_assist.engine.run.game import Game
from gm_assist.engine.run.judging import begin_transaction
from gm_assist.mechanics.miniatures.measuring import measure_facts
from gm_assist.mechanics.miniatures.rules import Tabletop
from gm_assist.mechanics.miniatures.store import DEPLOYED, MODE
from gm_assist.scenario.expressions.fields import OVER
from gm_assist.scenario.field_store import GAME, FieldStore, FieldValue, Seat, ThingId


def result_of(game: Game, seat: Seat) -> float:
    """1 for a win. A draw is worth half of a fair share of one."""
    of_game = game.state.things[GAME]
    return float(seat in of_game["winners"]) if of_game["winners"] else 0.5 / len(of_game["players"])


def measured(game: Game) -> FieldStore:
    """The game as it would be if the table were measured now."""
    book, things = game.book, game.state.things
    if DEPLOYED.of(things[GAME]) and (table := book.registry.find(Tabletop)) and table.measures:
        trial = begin_transaction(book, game.state, 0, 0)
        trial.for_people = False
        measure_facts(table, book.facts.recordable, trial)
        return trial.things
    return things


def as_last_measured(game: Game) -> FieldStore:
    """For people, the table is measured after every activation. A tactician learned without that, so it reads
    each such fact as the rules last asked for it, and plays a game with a history as it would a playout.
    """
    things, phases = game.state.things, game.book.schedule.phases
    table = game.book.registry.find(Tabletop) if game.done and MODE.of(things[GAME]) == "screen" else None
    if table is None or not table.measures:
        return things
    values, earlier = (
        dict[tuple[ThingId, str], FieldValue](),
        [things, *(past.before.things for past in reversed(game.done))],
    )
    for field, _ in table.measures:
        then = things
        for before in earlier:
            phase = phases.get(before[GAME]["phase"])
            is_reset = field.spec and field.spec.resets and before[GAME]["turn"] != things[GAME]["turn"]
            if is_reset or phase is None or not DEPLOYED.of(before[GAME]):
                break
            then = before
            if phase.asks or phase.scoring:
                break
        seats = (seat for seat in things[GAME]["players"] if seat in then[GAME]["players"])
        values |= {(seat, field.name): then[seat][field.name] for seat in seats}
    return with_values(things, values)


def points_of(game: Game, viewer: Viewer, things: FieldStore | None = None) -> dict[Seat, int]:
    """With what one turn's scoring and the last would add, as far as the viewer can tell.

    `things` is what `measured` gives, if that is known.
    """
    book, of_game = game.book, game.state.things[GAME]
    points = {seat: game.state.things[seat]["vp"] for seat in of_game["players"]}
    if not (book.schedule.is_scored and of_game["turn"]) or of_game["phase"] == OVER:
        return points
    things = things or measured(game)
    for phase in (*book.schedule.stages["turn"], *book.schedule.stages["closing"]):
        for seat in points if phase.scoring else ():
            awards = phase.scoring.preview(things, seat, viewer)[0] if phase.scoring else []
            points[seat] += sum([award.points for award in awards])
    return points


def lead_in(points: dict[Seat, int], game: Game, seat: Seat) -> float:
    """Over a mean of the best of the others and all of them."""
    team = game.book.field_rules.team_of(game.state.things, seat)
    others = [own for other, own in points.items() if other not in team] or [0]
    return sum(points[one] for one in team) / len(team) - (max(others) + sum(others) / len(others)) / 2
