"""What one game shows of each measure."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from statistics import fmean
from typing import TypeAlias

from gm_assist.lab.sums import GAMES, Key, Reading
from gm_assist.playtest.course import Course
from gm_assist.playtest.runs import Outcome
from gm_assist.scenario.field_store import Seat
from gm_assist.text import ordinal

Readings: TypeAlias = Iterator[tuple[Key, Reading]]
BETWEEN = "\t"
"""Parts the two names in the subject of a pair, or of a cell of a matrix."""
FIRST_IN_A_TURN: Key = ("tempo", "first in a turn")
_HAPPENED = Reading(1, 1, True)


def _yes_or_no(holds: bool) -> Reading:
    return Reading(holds, 1, holds)


def readings_of(outcome: Outcome, course: Course, *, is_scored: bool) -> dict[Key, Reading]:
    found = {GAMES: _HAPPENED, ("course", "turns"): Reading(outcome.turn, 1, True)}
    found["ending", outcome.ending] = found["last turn", str(outcome.turn)] = _HAPPENED
    found.update((("own", name), Reading(value, 1, bool(value))) for name, value in outcome.measures.items())
    if outcome.left_out:
        found["left out", outcome.left_out] = _HAPPENED
        return found
    found.update(_wins(outcome, course))
    found.update(_luck(outcome, course))
    if is_scored:
        found.update(_race(outcome, course.standings))
    return found


def _shares(kind: str, holders: Iterable[tuple[str | None, int]], winners: Sequence[Seat]) -> Readings:
    held, won = Counter[str](), Counter[str]()
    for subject, seat in holders:
        if subject:
            held[subject] += 1
            won[subject] += seat in winners
    for subject, count in held.items():
        yield (kind, subject), Reading(won[subject], count, bool(won[subject]))


def _wins(outcome: Outcome, course: Course) -> Readings:
    winners, roles = outcome.winners, outcome.contested_roles
    seats = range(1, len(roles) + 1)
    yield ("course", "no winner"), _yes_or_no(not winners)
    yield ("course", "shared win"), _yes_or_no(len(winners) > 1)
    yield from _shares("seat", ((f"seat {seat}", seat) for seat in seats), winners)
    yield from _shares("role", zip(roles, seats, strict=True), winners)
    yield from _shares("split", zip(map(BETWEEN.join, outcome.cells), seats, strict=False), winners)
    if len(course.initiative) == len(seats):
        yield from _shares("initiative", zip(map(ordinal, seats), course.initiative, strict=True), winners)
    if len(roles) == 2 and all(roles):
        (one, seat), (other, rival) = sorted(zip(map(str, roles), seats, strict=True))
        lead = (seat in winners) - (rival in winners)
        yield ("pair", one + BETWEEN + other), Reading(lead, 1, lead > 0 if lead else None)


def _luck(outcome: Outcome, course: Course) -> Readings:
    """Each piece of luck, less its chance, times how its player fared. Worthless luck adds up to 0.

    So it does not matter who draws most, or when.
    """
    fared = {seat: (seat in outcome.winners) - 1 / len(outcome.vp) for seat in range(1, len(outcome.vp) + 1)}
    amounts, weights, shown = dict[Key, float](), dict[Key, float](), dict[Key, bool]()

    played = {str(title).partition(": ")[2] for section, title in outcome.counts if section == "cards"}

    def note(key: Key, seat: Seat, came: int, tries: int, chance: float) -> None:
        amounts[key] = amounts.get(key, 0) + (came - tries * chance) * fared[seat]
        weights[key] = weights.get(key, 0) + tries * chance * (1 - chance)
        if came and (key == FIRST_IN_A_TURN or key[1] in played):
            shown[key] = shown.get(key, False) or seat in outcome.winners

    for seat, cards, deck in course.draws:
        size = deck.total()
        for face, count in deck.items():
            note(("card", face), seat, cards.count(face), len(cards), count / size)
    for order in course.orders:
        for seat in order:
            note(FIRST_IN_A_TURN, seat, seat == order[0], 1, 1 / len(order))
    yield from ((key, Reading(amounts[key], weights[key], shown.get(key))) for key in amounts if weights[key])


def _alone_at(standing: dict[Seat, int], points: int) -> Seat | None:
    seats = [seat for seat, own in standing.items() if own == points]
    return seats[0] if len(seats) == 1 else None


def _race(outcome: Outcome, standings: list[dict[Seat, int]]) -> Readings:
    """Only a player who is alone in front leads."""
    winners, final = outcome.winners, {Seat(seat): vp for seat, vp in enumerate(outcome.vp, 1)}
    leaders = [_alone_at(standing, max(standing.values())) for standing in (*standings, final)]
    changes = sum(one != other for one, other in pairwise(filter(None, leaders)))
    yield ("course", "lead changes"), Reading(changes, 1, changes > 0)
    for turn, leader in enumerate(leaders[:-1], 1):
        if leader:
            yield ("leader after", str(turn)), _yes_or_no(leader in winners)
    if len(final) > 1 and (
        last := next(filter(None, (_alone_at(one, min(one.values())) for one in standings)), None)
    ):
        yield ("course", "catching up"), _yes_or_no(last in winners)
        behind = fmean(vp for seat, vp in final.items() if seat != last) - final[last]
        yield ("course", "ends behind"), Reading(behind, 1, True)
    if not winners or len(winners) == len(final):
        return
    best = max(final[seat] for seat in winners)
    yield (
        ("course", "margin"),
        Reading(best - max(vp for seat, vp in final.items() if seat not in winners), 1, True),
    )
    known = max((turn for turn, leader in enumerate(leaders[:-1], 1) if leader not in winners), default=0) + 1
    yield ("course", "known by"), Reading(known, 1, True)
    if standings:
        halfway = standings[(len(standings) - 1) // 2]
        yield (
            ("course", "comebacks"),
            _yes_or_no(all(halfway[seat] < max(halfway.values()) for seat in winners)),
        )
