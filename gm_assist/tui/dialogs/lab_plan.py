"""Asks what the lab is to play."""

import re
from collections.abc import Callable
from dataclasses import replace

from gm_assist.bots.kinds import KINDS
from gm_assist.engine.arguments.kinds import NumberKind
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.errors import Invalid
from gm_assist.lab.plan import GAMES_IN_ALL, Plan
from gm_assist.playtest.traits import SEAT, on_offer
from gm_assist.text import fold, quoted
from gm_assist.tui.dialogs.typed_fields import TypedFields


def _number(text: str) -> int | None:
    return NumberKind(0, 0).parse(text, []) if text else None


def _words(text: str) -> tuple[str, ...]:
    return tuple(re.sub(" *= *", "=", text).replace(",", " ").split())


def plan_dialog(book: Rulebook, plan: Plan, then: Callable[[Plan], object]) -> TypedFields:
    def accept(typed: list[str]) -> None:
        players, games, seed = map(_number, typed[:3])
        if games is not None and games < 1:
            raise Invalid("Play at least one game.")
        if (model := fold(typed[3])) not in ("", "table", "odds"):
            raise Invalid(f"The model is table or odds, not {quoted(model)}.")
        bots, settings, fixes, by = map(_words, typed[4:])
        numbers = replace(plan, players=players, games=games, seed=1 if seed is None else seed)
        then(replace(numbers, model=model or None, bots=bots, settings=settings, fixes=fixes, by=by))

    fields = {
        "Players (empty for every number)": str(plan.players or ""),
        f"Games for each number or value (empty for {GAMES_IN_ALL:,} in all)": str(plan.games or ""),
        "Seed": str(plan.seed),
        "Model: table or odds": plan.model or "",
        f"Bots by seat: {', '.join(KINDS)}": " ".join(plan.bots),
        "Options, as OPTION=VALUE": " ".join(plan.settings),
        "Fix, as SEAT.NAME=VALUE or initiative=SEAT": " ".join(plan.fixes),
        f"Split by: {', '.join([SEAT, *on_offer(book)])}": " ".join(plan.by),
    }
    return TypedFields("What to play", fields, accept)
