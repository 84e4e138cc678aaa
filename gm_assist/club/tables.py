"""The standings as rows and columns: for people to read, and for a spreadsheet."""

from collections.abc import Iterator
from typing import NamedTuple

from gm_assist.club.entries import Entry, Player
from gm_assist.club.standings import Standings
from gm_assist.text import counted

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
