"""Adds up the finished games between people, by player and by role."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any, NamedTuple

from gm_assist.club.entries import Entry, Player
from gm_assist.club.players import Merges, Roster
from gm_assist.text import as_seen, counted


@dataclass(slots=True)
class Totals:
    """The results of one player, or of one role."""

    wins: int = 0
    draws: int = 0
    losses: int = 0
    vp_for: int = 0
    vp_against: int = 0
    won_by: Counter[str] = field(default_factory=Counter)

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses

    def add(self, player: Player) -> None:
        self.wins += player.result == "win"
        self.draws += player.result == "draw"
        self.losses += player.result == "loss"
        self.vp_for += player.vp or 0
        self.vp_against += player.against or 0
        if player.won:
            self.won_by[player.name] += 1

    def rank(self) -> tuple[int, int, int, int]:
        """The best is the least."""
        return -self.wins, -self.draws, self.vp_against - self.vp_for, self.losses

    def results(self) -> dict[str, int]:
        return {"games": self.games, "wins": self.wins, "draws": self.draws, "losses": self.losses}


class Standings:
    """`games` has the latest first, `players` the best first, and `roles` goes by scenario."""

    def __init__(
        self, entries: Sequence[Entry], merges: Merges, scenario: str | None = None, since: date | None = None
    ) -> None:
        self.scenario, self.since, self.roster = scenario, since, Roster(entries, merges)
        wanted = [
            entry
            for entry in entries
            if scenario in (None, entry.scenario) and (since is None or entry.when.date() >= since)
        ]
        self.games = [self.roster.renamed(entry) for entry in wanted if entry.is_a_result]
        self.damaged = [entry.file for entry in wanted if entry.damaged and entry.latest]
        """The saves that may hold results which are missing here."""
        self.titles = {game.scenario: game.title for game in reversed(self.games)}
        players, roles = defaultdict[str, Totals](Totals), defaultdict[tuple[str, str | None], Totals](Totals)
        for game in self.games:
            for player in game.people:
                players[player.name].add(player)
                if game.has_roles:
                    roles[game.scenario, player.role].add(player)
        self.players = dict(sorted(players.items(), key=lambda one: (one[1].rank(), as_seen(one[0]))))
        self.roles = dict(
            sorted(roles.items(), key=lambda one: (one[0][0], not one[0][1], -one[1].wins, one[0][1]))
        )

    def as_json(self, *, with_games: bool) -> dict[str, Any]:
        players = [
            {"name": name, **own.results(), "vp_for": own.vp_for, "vp_against": own.vp_against}
            for name, own in self.players.items()
        ]
        roles = [
            {"scenario": scenario, "role": role, **own.results(), "won_by": dict(own.won_by.most_common())}
            for (scenario, role), own in self.roles.items()
        ]
        return {
            "scenario": self.scenario,
            "since": self.since and self.since.isoformat(),
            "counted": len(self.games),
            "players": players,
            "roles": roles,
            **({"games": list(map(_game_as_json, self.games))} if with_games else {}),
            "damaged": self.damaged,
        }


def _game_as_json(game: Entry) -> dict[str, Any]:
    players = [
        {"name": one.name, "bot": one.bot, "role": one.role, "vp": one.vp, "result": one.result}
        for one in game.players
    ]
    played = game.when.astimezone().isoformat(timespec="seconds")
    return {"played": played, "scenario": game.scenario, "file": game.file, "players": players}


Row = tuple[str | int | None, ...]
_RESULTS = ("Games", "Wins", "Draws", "Losses")


class Listing(NamedTuple):
    """A table of the standings."""

    columns: tuple[str, ...]
    rows: list[Row]
    note: str = ""
    """What a reader needs so as not to misread it."""

    def is_numeric(self, column: int) -> bool:
        return bool(self.rows) and isinstance(self.rows[0][column], int)


def heading(standings: Standings) -> str:
    scenario = standings.titles.get(standings.scenario or "", standings.scenario)
    words = counted(len(standings.games), "finished game") if standings.games else "No finished games"
    return (
        words
        + (f" of {scenario}" if scenario else "")
        + (f" since {standings.since}" if standings.since else "")
    )


def by_player(standings: Standings) -> Listing:
    rows: list[Row] = [
        (name, *own.results().values(), own.vp_for, own.vp_against) for name, own in standings.players.items()
    ]
    note = "VP against are those of the best opponent in each game."
    return Listing(("Player", *_RESULTS, "VP for", "VP against"), rows, note)


def by_role(standings: Standings) -> Listing:
    rows: list[Row] = [
        (
            standings.titles[scenario],
            role or "(not shown)",
            own.games,
            own.wins,
            ", ".join(f"{name} {wins}" for name, wins in own.won_by.most_common()),
        )
        for (scenario, role), own in standings.roles.items()
    ]
    hidden = any(role is None for _, role in standings.roles)
    note = "A secret role counts only where the table saw it, which favours winners." if hidden else ""
    return Listing(("Scenario", "Role", "Games", "Wins", "Won by"), rows, note)


def by_game(standings: Standings) -> Listing:
    rows: list[Row] = [
        (
            f"{game.when:%Y-%m-%d}",
            game.title,
            _won_by(game),
            ", ".join(map(_with_score, game.players)),
        )
        for game in standings.games
    ]
    return Listing(("Date", "Scenario", "Won by", "Players and VP"), rows)


def spreadsheet_rows(standings: Standings, *, of_games: bool) -> Iterator[Row]:
    """The first is the columns' names."""
    if not of_games:
        players = by_player(standings)
        yield tuple(column.lower().replace(" ", "_") for column in players.columns)
        yield from players.rows
        return
    seats = max((len(game.players) for game in standings.games), default=0)
    of_a_seat = ("name", "bot", "role", "vp", "result")
    columns = ("played", "scenario", "file", *(f"{one}_{n + 1}" for n in range(seats) for one in of_a_seat))
    yield columns
    for row in map(_game_cells, standings.games):
        yield row + (None,) * (len(columns) - len(row))


def _game_cells(game: Entry) -> Row:
    seats = ((one.name, int(one.bot), one.role, one.vp, one.result) for one in game.players)
    return (
        f"{game.when:%Y-%m-%d %H:%M}",
        game.scenario,
        game.file,
        *(cell for seat in seats for cell in seat),
    )


def _won_by(game: Entry) -> str:
    """The winners' names; or, in brackets, that it was a draw or that everyone lost."""
    if winners := [one.name for one in game.players if one.won]:
        return ", ".join(winners)
    drew = [one.name for one in game.players if one.result == "draw"]
    if len(drew) == len(game.players):
        return "(draw)"
    return f"(draw: {', '.join(drew)})" if drew else "(nobody)"


def _with_score(player: Player) -> str:
    name = f"{player.name} (bot)" if player.bot else player.name
    return name if player.vp is None else f"{name} {player.vp}"
