"""The part of a view that gives the VP: the ledger so far, and the points that players are about to score."""

import ast
from collections import Counter
from typing import NamedTuple

from gm_assist.engine.rules.scoring import PointsAward
from gm_assist.engine.views.viewpoint import BaseViewSection, DisplayedScreenNote
from gm_assist.scenario.expressions.compiler import parse
from gm_assist.scenario.expressions.scope import path_of
from gm_assist.scenario.field_store import GAME, Seat, option_key
from gm_assist.text import listing


class DisplayedVpLedgerEntry(NamedTuple):
    """One entry of the ledger of VP as a viewer reads it, with its number and its reason as text."""

    number: int
    seat: Seat
    points: int
    turn: int
    why: str
    void: bool
    cancels: bool
    rule: str | None
    """The id of the scoring rule or cap that made this entry, or None if it was entered by hand."""


class ProjectedVictoryPoints(NamedTuple):
    """VP that a player would score if nothing changed, with the reason."""

    points: int
    why: str


class ScoreView(BaseViewSection):
    """The section of a view that gives every VP with its reason, as far as the viewer may know."""

    def team_totals(self) -> list[DisplayedScreenNote]:
        totals = []
        for team, seats in self.teams().items():
            points = sum(self._view.value(seat, "vp") for seat in seats)
            title = f"{team} {points} VP" if self.has_vp() else team
            totals.append(DisplayedScreenNote(title, listing(map(self._view.name, seats))))
        return totals

    def has_vp(self) -> bool:
        """Say whether this game uses VP at all."""
        return self.book.has_vp or bool(self._state.ledger)

    def teams(self) -> dict[str, tuple[Seat, ...]]:
        """Return the members of each team by the team's name, or nothing if teams are secret or not used."""
        name = self.book.scenario.teams
        if name is None or (field := self.book.field_rules.fields["player"][name]).seen != "all":
            return {}
        return {
            self.book.field_rules.wording.value(
                field.type.name, team, self._things
            ): self.book.field_rules.team_of(self._things, seat)
            for seat in self._view.seats
            if (team := self.book.field_rules.team_named(self._things, seat)) is not None
        }

    def ledger(self, since: int = 0) -> list[DisplayedVpLedgerEntry]:
        """Return the entries of the ledger, skipping the first `since` of them."""
        lines = self._state.ledger
        voided = {line.cancels for line in lines}
        return [
            DisplayedVpLedgerEntry(
                number,
                line.seat,
                line.points,
                line.turn,
                self._say(line.why),
                number in voided,
                bool(line.cancels),
                line.rule,
            )
            for number, line in enumerate(lines[since:], since + 1)
        ]

    def waiting(self, seat: Seat, phase: str | None = None) -> list[ProjectedVictoryPoints]:
        """List the VP that a player would score if nothing changed: in one phase, or in all
        scorings to come.
        """
        awards = [award for found, _ in self._previews(seat, phase) for award in found]
        points = [ProjectedVictoryPoints(award.points, self._say(award.why)) for award in awards]
        team = self.book.field_rules.team_of(self._things, seat)
        for cap in self.book.field_rules.caps if awards else ():
            due = [
                sum(
                    award.points
                    for found, _ in self._previews(mate, phase)
                    for award in found
                    if award.category == cap.category
                )
                for mate in team
            ]
            most, held = (
                cap.most(self._things, {"me": team[0]}),
                sum(self._things[mate][cap.category] for mate in team),
            )
            mine = team.index(seat)
            if most is not None and (excess := min(held + sum(due[: mine + 1]) - most, due[mine])) > 0:
                points.append(ProjectedVictoryPoints(-excess, self._say(cap.why(most))))
        return points

    def due(self, seat: Seat) -> tuple[int, bool]:
        """Return the total VP that a player is about to score, and whether more depend on unanswered
        questions.
        """
        if self.book.field_rules.caps:
            return sum(award.points for award in self.waiting(seat)), self.undecided(seat)
        previews = self._previews(seat, None)
        return sum(award.points for found, _ in previews for award in found), any(
            more for _, more in previews
        )

    def line_count(self) -> int:
        return len(self._state.ledger)

    def by_turn(self) -> Counter[tuple[Seat, int]]:
        """Return the VP that each player gained in each turn, keyed by player and turn."""
        gains = Counter[tuple[Seat, int]]()
        for line in self._state.ledger:
            gains[line.seat, min(line.turn, max(self._view.turn, 1))] += line.points
        return gains

    def finish_line(self) -> int | None:
        """Return the VP needed to win, if a goal has a condition such as `me.vp >= 16`, or else None."""
        for goal in self.book.scenario.goals:
            for source in (goal.now or goal.end or {}).values():
                match parse(source):
                    case ast.Compare(left, [ast.GtE() | ast.Gt() as sign], [limit]) if path_of(
                        left
                    ) == "me.vp" and _is_for_everyone(goal.who):
                        if (points := self._number(limit)) is not None and points > 0:
                            return points + isinstance(sign, ast.Gt)
        return None

    def _number(self, node: ast.expr) -> int | None:
        match node:
            case ast.Constant(value=int(number)):
                return number
            case ast.Attribute(value=ast.Name(id="options"), attr=name):
                return int(self._things[GAME][option_key(name)])
        return None

    def undecided(self, seat: Seat, phase: str | None = None) -> bool:
        """Say whether some of a player's coming VP depend on a question that is not answered yet."""
        return any(undecided for _, undecided in self._previews(seat, phase))

    def _previews(self, seat: Seat, phase: str | None) -> list[tuple[list[PointsAward], bool]]:
        if self._view.over or not (self._view.turn and self.book.schedule.is_scored):
            return []
        stage = self.book.schedule.phases[self._view.phase].stage
        return [
            other.scoring.preview(self._things, seat, self.viewer)
            for other in self.book.schedule.phases.values()
            if other.scoring and (other.id == phase if phase else other.stage in (stage, "closing"))
        ]


def _is_for_everyone(who: str) -> bool:
    return not any(isinstance(node, ast.Name) and node.id in ("me", "opp") for node in ast.walk(parse(who)))
