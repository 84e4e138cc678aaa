"""A game as plain data, which the JSON report is and the others are made from."""

from collections import Counter
from datetime import date
from itertools import groupby
from typing import Any

from gm_assist.engine.model.records import ATTEMPT
from gm_assist.engine.model.viewers import Onlooker, Viewer
from gm_assist.engine.run.game import Game
from gm_assist.engine.views.placings import placings, who_drew
from gm_assist.engine.views.view import View
from gm_assist.mechanics.variants.view import VariantsView
from gm_assist.reports.chapters import chapters, score_rows, secret_chapters, secrets
from gm_assist.reports.corrected_log import corrected_log
from gm_assist.reports.history import never_secret, turns_of_leaving
from gm_assist.reports.narration import Narrator
from gm_assist.scenario.field_store import Seat
from gm_assist.session.just_deal import log_without_skipped_phases


def story(game: Game, viewer: Viewer, ended: date | None = None) -> dict[str, Any]:
    """Tell a game as corrected. `ended` is the day on which it ended, where its save says.

    Looks, undos, private notes and idle attempts are left out: they are not of the battle.
    """
    view = View(game, viewer)
    placed, corrected, narrator = placings(view), corrected_log(game, view), Narrator(view)
    shown, options = view.as_json(), view.book.options
    shown["log"] = [line.text for line in view.log.recent() if not line.is_memo]
    idle = {past.serial for past in game.done if past.step.label == ATTEMPT and len(past.step.moves) == 1}
    left_out = idle | {line.serial for line in game.notices}
    logged = [
        line
        for line in (log_without_skipped_phases(game, view) if view.just_deal else view.log.recent(None))
        if line.serial not in left_out and not line.is_memo
    ]
    serials = {line.serial for line in logged}
    lines = [
        line._replace(turn=0) if view.just_deal else line
        for line in corrected.lines
        if line.serial in serials
    ]
    return {
        "scenario": view.book.scenario.id,
        "title": view.book.scenario.title,
        "game": view.book.scenario.game,
        "viewer": viewer.name.lower() if isinstance(viewer, Onlooker) else view.name(viewer),
        "options": {
            name: word for name, word in view.options().items() if name in view.book.scenario.options
        },
        "rulings": [
            f"{options[name].question} {options[name].choices.get(word, word)}"
            for name, word in view.options().items()
            if name in view.book.scenario.options and word != options[name].default
        ],
        "over": view.over,
        "stage": view.progress.stage_and_phase(),
        "date": ended and f"{ended:%Y-%m-%d}",
        "ending": view.outcome.ending() if corrected.ending_stands else "The result was corrected",
        "result": view.outcome.result(),
        "draw": who_drew(view),
        "winners": shown["winners"],
        "players": [
            {
                "name": view.name(seat),
                "bot": view.bots.get(seat),
                "won": seat in view.winners,
                "result": placed[seat].result,
                "place": placed[seat].place if view.over and view.scores.has_vp() else None,
                "out": view.is_out(seat),
                "vp": view.value(seat, "vp") if view.scores.has_vp() else None,
                "tags": [tag.text for tag in view.notes.tags(seat)]
                + [card.title for card in VariantsView(view).variants_of(seat)],
                "tiers": _tiers(view, seat) if view.over else [],
                "why": view.outcome.verdict(seat) if view.over else None,
            }
            for seat in view.seats
        ],
        "turns": [
            {"turn": turn, "lines": [{"text": line.text, "secret": line.private} for line in own]}
            for turn, own in groupby(logged, key=lambda line: line.turn)
        ],
        "ranking": [view.name(seat) for seat in placed],
        "upset": view.outcome.upset(),
        "scores": [row._asdict() for row in score_rows(view)],
        "chapters": [chapter._asdict() for chapter in chapters(view, lines, turns_of_leaving(game))],
        "secrets": {
            "known": secrets(view, never_secret(game)),
            "chapters": [chapter._asdict() for chapter in secret_chapters(view, lines)],
            "more": view.book.field_rules.has_secrets and not view.sees_everything(),
        },
        "corrections": [
            {
                "turn": 0 if view.just_deal else one.turn,
                "after_the_end": one.after_the_end,
                "text": narrator.note(one.lines),
            }
            for one in corrected.corrections
        ],
        "ledger": shown["ledger"],
        "view": shown,
    }


def _tiers(view: View, seat: Seat) -> list[dict[str, Any]]:
    """List what a player scored from their variants, as the ledger now has it, and the next step up."""
    variants, scored = VariantsView(view), Counter[str]()
    cards = variants.variants_of(seat)
    for line in view.scores.ledger() if cards else ():
        if line.seat == seat and not line.void and variants.is_from_a_variant(line):
            own = (line.why.removeprefix(f"{card.spec.name}: ") for card in cards)
            scored[min(own, key=len)] += line.points
    missed = (
        {"vp": tier.next_points, "why": tier.next_step, "met": False}
        for card in cards
        for tier in variants.standing(card, seat)
        if tier.is_next and tier.outcome == "missed" and tier.why not in scored
    )
    return [*({"vp": vp, "why": why, "met": True} for why, vp in scored.items()), *missed]
