"""Says how well each player is doing: their result, and their lead over the others."""

from collections.abc import Sequence
from math import exp

from gm_assist.engine.model.state import with_values
from gm_assist.engine.run.game import Game
from gm_assist.mechanics.miniatures.rules import MiniatureRules
from gm_assist.mechanics.miniatures.store import DEPLOYED, PLAY_MODE
from gm_assist.scenario.field_store import GAME, FieldStore, FieldValue, Seat, ThingId


def result_of(game: Game, seat: Seat) -> float:
    """Return 1 if a player has won a finished game, and 0 if they lost.

    A draw is half of a fair share of 1.
    """
    of_game = game.state.things[GAME]
    return float(seat in of_game["winners"]) if of_game["winners"] else 0.5 / len(of_game["players"])


def as_last_measured(game: Game) -> FieldStore:
    """Return a game's fields with each measured fact as it was when the rules last asked for that fact.

    For people, the table is measured again after every activation. A tactician learned without that, so this
    lets it read a live game just as it read its simulated ones.
    """
    things, phases = game.state.things, game.book.schedule.phases
    table = (
        game.book.registry.find(MiniatureRules)
        if game.done and PLAY_MODE.of(things[GAME]) == "screen"
        else None
    )
    if table is None or not table.measures:
        return things
    values: dict[tuple[ThingId, str], FieldValue] = {}
    earlier = [things, *(past.before.things for past in reversed(game.done))]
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


def lead_in(points: dict[Seat, int], game: Game, seat: Seat) -> float:
    """Return the lead of a player's team in points, over the midpoint of the others' best and their mean."""
    team = game.book.field_rules.team_of(game.state.things, seat)
    others = [score for other, score in points.items() if other not in team] or [0]
    return sum(points[member] for member in team) / len(team) - (max(others) + sum(others) / len(others)) / 2


def vp_shares(things: FieldStore, rivals: Sequence[Seat], focus: float) -> dict[Seat, float]:
    """Return what each living player's gain of one VP is worth to a player who has these rivals.

    The share is 1 for the player's own team, and the rivals' shares add up to -1. Half of that total is split
    evenly. The other half is split by a softmax of the rivals' VP times `focus`, so the leader counts most.
    """
    best = max([things[rival]["vp"] for rival in rivals], default=0)
    fears = {rival: exp((things[rival]["vp"] - best) * focus) for rival in rivals}
    total, shares = sum(fears.values()), dict.fromkeys(things[GAME]["living"], 1.0)
    return shares | {rival: -(1 / len(rivals) + fear / total) / 2 for rival, fear in fears.items()}
