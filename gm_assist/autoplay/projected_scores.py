"""Works out what each player would score if the table were measured and scored as it stands."""

from gm_assist.engine.model.viewers import Viewer
from gm_assist.engine.run.game import Game
from gm_assist.engine.run.judging import begin_transaction
from gm_assist.mechanics.miniatures.measuring import measure_facts
from gm_assist.mechanics.miniatures.rules import MiniatureRules
from gm_assist.mechanics.miniatures.store import DEPLOYED
from gm_assist.scenario.expressions.fields import OVER
from gm_assist.scenario.field_store import GAME, FieldStore, Seat


def measured_now(game: Game) -> FieldStore:
    """Return a game's fields as they would be if its facts were measured on the table right now."""
    book, things = game.book, game.state.things
    if DEPLOYED.of(things[GAME]) and (table := book.registry.find(MiniatureRules)) and table.measures:
        trial = begin_transaction(book, game.state, 0, 0)
        trial.for_people = False
        measure_facts(table, book.facts.recordable, trial)
        return trial.things
    return things


def projected_vp(game: Game, viewer: Viewer, things: FieldStore | None = None) -> dict[Seat, int]:
    """Return each player's VP plus what a turn's scoring and the final scoring would add, as a viewer sees
    it.

    `things` is the result of `measured_now`, for a caller that has it already.
    """
    book, of_game = game.book, game.state.things[GAME]
    points = {seat: game.state.things[seat]["vp"] for seat in of_game["players"]}
    if not (book.schedule.is_scored and of_game["turn"]) or of_game["phase"] == OVER:
        return points
    things = things or measured_now(game)
    for phase in (*book.schedule.stages["turn"], *book.schedule.stages["closing"]):
        for seat in points if phase.scoring else ():
            awards = phase.scoring.preview(things, seat, viewer)[0] if phase.scoring else []
            points[seat] += sum([award.points for award in awards])
    return points
