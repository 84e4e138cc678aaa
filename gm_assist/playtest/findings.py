"""What a simulation or a comparison found, as the plain data that `--json` prints."""

from collections.abc import Iterable, Sequence
from typing import Any

from gm_assist.bots.models import odds_used, role_field, tabletop_of
from gm_assist.bots.phase_moves import model_of, unmodelled_faces
from gm_assist.engine.model.wording import with_numbers
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.playtest.intervals import Estimate, share
from gm_assist.playtest.runs import LEVELS, MeasureName, Setup, has_kinds, score_rules
from gm_assist.playtest.tally import Tally
from gm_assist.playtest.traits import traits_named
from gm_assist.scenario.expressions.types import YESNO

CAVEAT = "These results speak of the scenario's structure with these bots and odds, not of real armies."


def _rounded(estimate: Estimate) -> dict[str, float]:
    return {name: round(number, 5) for name, number in estimate._asdict().items()}


def described(book: Rulebook, setup: Setup) -> dict[str, Any]:
    odds = model_of(book).spec.odds
    return {
        "scenario": book.scenario.id,
        "title": book.scenario.title,
        "players": setup.players,
        "seed": setup.seed,
        "bots": list(setup.bots),
        "training_runs": len(setup.learned),
        "options": {name: book.options[name].default for name in book.scenario.options} | dict(setup.options),
        "model": setup.model,
        "why_this_model": setup.why_odds,
        "fixed": list(setup.fixes),
        "own_forces": sorted({command.args["player"] for command in setup.forces}),
        "unmodelled": unmodelled_faces(book, tabletop_of(book) if setup.model == "table" else None),
        "odds": {
            name: {"percent": percent, "text": odds[name].text, "used": name in odds_used(book, setup.model)}
            for name, percent in setup.odds.items()
        },
    }


def can_happen(book: Rulebook) -> dict[str, list[str]]:
    """By section, the names of all that a game's counts could hold."""
    lines = score_rules(book).values()
    found: dict[str, Iterable[str]] = {
        "goals": (goal.label for goal in book.victory.goals if goal.label),
        "actions": (
            name
            for name, action in book.registry.actions.items()
            if action.reporting.in_findings and (name in book.scenario.actions or has_kinds(book))
        ),
        "cards": (kind for action in book.actions.values() for kind in action.reporting.kinds),
        "tiers": (name for section, name in lines if section),
        "vp_by_rule": (name for section, name in lines if not section),
    }
    return {section: [*dict.fromkeys(names)] for section, names in found.items()}


def simulation(book: Rulebook, setup: Setup, tally: Tally) -> dict[str, Any]:
    games, seats = tally.games, range(1, setup.players + 1)
    about = described(book, setup)

    def worded(name: MeasureName) -> str:
        return with_numbers(str(name), about["options"])

    def occurring(section: str, names: Iterable[MeasureName]) -> dict[str, Any]:
        return {
            worded(name): {
                "times": tally.sums[section, name],
                "games": tally.seen[section, name],
                "share": _rounded(share(tally.seen[section, name], games)),
            }
            for name in dict.fromkeys(names)
        }

    def averaged(section: str, names: Iterable[MeasureName]) -> dict[str, Any]:
        return {worded(name): _rounded(tally.average(section, name)) for name in names}

    possible = can_happen(book)
    left_out = {name: tally.seen["left_out", name] for name in model_of(book).left_out}
    decided = games - sum(left_out.values())
    happenings = {kind: occurring(kind, possible[kind]) for kind in ("goals", "actions", "cards", "tiers")}
    role = role_field(book)
    roles = {
        name: {
            "dealt": tally.sums["dealt", name],
            "won": tally.sums["won", name],
            "games_dealt": tally.seen["dealt", name],
            "games_won": tally.seen["won", name],
            "games_held_by_all": tally.seen["alike", name],
            "share": _rounded(share(tally.seen["won", name], tally.seen["dealt", name])),
        }
        for name in (book.field_rules.fields["player"][role].type.members if role else ())
    }
    return {
        **about,
        "games": games,
        "decisions": tally.sums["total", "decisions"],
        "commands": tally.sums["total", "commands"],
        "left_out": left_out,
        "wins_by_seat": [tally.seen["seats", seat] for seat in seats],
        "no_winner": tally.seen["winners", 0],
        "shared_wins": tally.seen["winners", 2],
        "shares": {
            "seats": [_rounded(share(tally.seen["seats", seat], decided)) for seat in seats],
            "no_winner": _rounded(share(tally.seen["winners", 0], decided)),
            "shared_wins": _rounded(share(tally.seen["winners", 2], decided)),
        },
        **({"roles": roles} if roles else {}),
        **({"by": _split(book, setup, tally)} if setup.by else {}),
        "measures": {
            name: {
                "is_a_share": (yes_or_no := one.type.surely() == YESNO),
                "share" if yes_or_no else "mean": _rounded(
                    share(tally.sums["measures", name], tally.seen["measures", name])
                    if yes_or_no
                    else tally.among_those_with("measures", name)
                ),
            }
            for name, one in model_of(book).measures.items()
        },
        "endings": occurring("endings", tally.names("endings")),
        "last_turn": occurring("last_turn", tally.names("last_turn")),
        "vp_by_seat": averaged("vp_by_seat", seats if tally.names("vp_by_turn") else ()),
        "vp_by_turn": averaged("vp_by_turn", tally.names("vp_by_turn")),
        "vp_by_rule": averaged("vp_by_rule", tally.names("vp_by_rule")),
        **happenings,
        "never": {
            **{
                kind: [name for name, one in own.items() if not one["games"]]
                for kind, own in happenings.items()
            },
            "rules": [worded(name) for name in possible["vp_by_rule"] if not tally.seen["vp_by_rule", name]],
        },
        "caveat": CAVEAT,
    }


def _split(book: Rulebook, setup: Setup, tally: Tally) -> dict[str, Any]:
    cells: dict[str, dict[str, Any]] = {}
    for row, column in (name for name in tally.names("cells") if isinstance(name, tuple)):
        won, games = tally.sums["cells", (row, column)], tally.seen["cells", (row, column)]
        cells.setdefault(row, {})[column] = {"games": games, "won": won, "share": _rounded(share(won, games))}
    return {"names": [trait.name for trait in traits_named(book, setup.players, setup.by)], "cells": cells}


def comparison(
    books: Sequence[Rulebook], setups: Sequence[Setup], tallies: Sequence[Tally]
) -> dict[str, Any]:
    """The setups are the base's and the variant's at each of `LEVELS`, and the tallies those of each pair."""
    usual, measures = tallies[LEVELS.index("usual")], {}
    for kind, name in sorted(
        usual.compared(),
        key=lambda one: (
            "seats roles by shares means own".index(one[0]),
            int(one[1]) if one[0] == "seats" else 0,
            one,
        ),
    ):
        key, of_shares = (kind, name), kind not in ("means", "own")
        levels = {
            level: {
                "pairs": (pairs := tally.seen["difference", key]),
                **{side: round(tally.sums[side, key] / max(pairs, 1), 5) for side in ("base", "variant")},
                "difference": _rounded(tally.difference(key, of_shares=of_shares)),
            }
            for level, tally in zip(LEVELS, tallies, strict=True)
        }
        if key != ("means", "total_vp") or any(
            tally.sums["base", key] or tally.sums["variant", key] for tally in tallies
        ):
            measures[name if kind in ("shares", "means") else f"{kind}.{name}"] = levels
    sides = {
        side: {
            **described(book, setups[2 + place]),
            "odds_at": {level: dict(setups[2 * n + place].odds) for n, level in enumerate(LEVELS)},
        }
        for place, (side, book) in enumerate(zip(("base", "variant"), books, strict=True))
    }
    return {**sides, "games": usual.games, "measures": measures, "caveat": CAVEAT}


def add_verdicts(found: dict[str, Any]) -> None:
    """A change is called only where its interval is on one side of 0 at every level of the odds."""
    for measure in found["measures"].values():
        changes = [measure[level]["difference"] for level in LEVELS]
        signs = {(one["low"] > 0) - (one["high"] < 0) for one in changes}
        if {1, -1} <= signs:
            measure["verdict"] = "depends on the odds"
        else:
            measure["verdict"] = "higher" if signs == {1} else "lower" if signs == {-1} else "cannot tell"
