"""A game as plain data, which the JSON report is and the others are made from."""

from itertools import groupby
from typing import Any

from gm_assist.engine.model.records import ATTEMPT
from gm_assist.engine.model.viewers import Onlooker, Viewer
from gm_assist.engine.run.game import Game
from gm_assist.engine.views.placings import placings
from gm_assist.engine.views.view import View
from gm_assist.mechanics.variants.view import VariantsView
from gm_assist.reports.chapters import chapters, score_rows, secret_chapters, secrets
from gm_assist.session.just_deal import log_without_skipped_phases


def story(game: Game, viewer: Viewer) -> dict[str, Any]:
    """Looks, undos, private notes and idle attempts are left out: they are not of the battle."""
    view = View(game, viewer)
    placed = placings(view)
    shown, options = view.as_json(), view.book.options
    shown["log"] = [line.text for line in view.log.recent() if not line.is_memo]
    idle = {past.serial for past in game.done if past.step.label == ATTEMPT and len(past.step.moves) == 1}
    left_out = idle | {line.serial for line in game.notices}
    lines = [
        line
        for line in (log_without_skipped_phases(game, view) if view.just_deal else view.log.recent(None))
        if line.serial not in left_out and not line.is_memo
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
        "ending": view.outcome.ending(),
        "result": view.outcome.result(),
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
                "tiers": [
                    {
                        "vp": tier.points * tier.times or tier.next_points,
                        "why": tier.next_step,
                        "met": tier.outcome == "met",
                    }
                    for card in (VariantsView(view).variants_of(seat) if view.over else ())
                    for tier in VariantsView(view).standing(card, seat)
                    if tier.outcome == "met" or (tier.is_next and tier.outcome == "missed")
                ],
                "why": view.outcome.verdict(seat) if view.over else None,
            }
            for seat in view.seats
        ],
        "turns": [
            {"turn": turn, "lines": [{"text": line.text, "secret": line.private} for line in own]}
            for turn, own in groupby(lines, key=lambda line: line.turn)
        ],
        "ranking": [view.name(seat) for seat in placed],
        "upset": view.outcome.upset(),
        "scores": [row._asdict() for row in score_rows(view)],
        "chapters": [chapter._asdict() for chapter in chapters(view, lines)],
        "secrets": {
            "known": secrets(view),
            "chapters": [chapter._asdict() for chapter in secret_chapters(view, lines)],
            "more": view.book.field_rules.has_secrets and not view.sees_everything(),
        },
        "ledger": shown["ledger"],
        "view": shown,
    }
