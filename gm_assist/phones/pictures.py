"""What the public page and each seat's page are sent. Each is made from that viewer's view alone."""

from collections.abc import Collection, Iterable
from itertools import islice
from typing import Any

from gm_assist.engine.model.viewers import TABLE
from gm_assist.engine.run.game import Game
from gm_assist.engine.views.menus import Menu
from gm_assist.engine.views.view import View
from gm_assist.engine.views.viewpoint import ShownNote
from gm_assist.mechanics.cards.view import HandView
from gm_assist.mechanics.variants.view import VariantsView
from gm_assist.phones.moves import form_version, own_entries
from gm_assist.scenario.field_store import Seat
from gm_assist.session.clock import ClockReading
from gm_assist.session.just_deal import log_without_skipped_phases
from gm_assist.text import listing

_LOG_LINES = 25
_OWN_LINES = 8


def _notes(notes: Iterable[ShownNote]) -> list[dict[str, str]]:
    return [{"title": note.title, "text": note.text} for note in notes]


def table_picture(game: Game, clock: ClockReading | None, connected: Collection[Seat]) -> dict[str, Any]:
    view = View(game, TABLE)
    order, scored = () if view.just_deal else view.order, view.scores.has_vp() and not view.just_deal
    seats = sorted(view.seats, key=lambda seat: order.index(seat) if seat in order else len(order))
    now = [
        ShownNote("", text)
        for text in (view.notes.alert(), view.outcome.result(), view.outcome.upset())
        if text
    ]
    lines = (
        log_without_skipped_phases(game, view)[-_LOG_LINES:]
        if view.just_deal
        else view.log.recent(_LOG_LINES)
    )
    held = [
        ShownNote(view.name(seat), card.title)
        for seat in view.seats
        for card in VariantsView(view).variants_of(seat)
    ]
    sides = [
        ShownNote(
            f"{view.name(seat)}: {view.name(piece)}", " · ".join(tag.text for tag in view.notes.tags(piece))
        )
        for kind, spec in view.book.scenario.pieces.items()
        for seat in view.seats
        for piece in (view.pieces(kind, seat) if spec.owned else ())
        if not view.is_out(piece)
    ]
    lasting = [ShownNote("", text) for text in view.notes.lasting()]
    menu = Menu(game, TABLE)
    if awaited := sorted(menu.awaited() + menu.awaited(on_phones=True), key=view.seat_number):
        now.append(ShownNote("", f"Waiting for {listing(map(view.name, awaited))}."))
    return {
        "title": view.book.scenario.title,
        "stage": view.progress.stage_and_phase(" · "),
        "now": _notes(now if view.just_deal else view.notes.now() + now),
        "reminders": _notes([] if view.just_deal else view.notes.reminders()),
        "clock": clock._asdict() if clock else None,
        "players": [
            {
                "name": view.name(seat),
                "vp": view.value(seat, "vp") if scored else None,
                "waiting": sum(award.points for award in view.scores.waiting(seat)) if scored else 0,
                "active": seat == view.active and not view.just_deal,
                "out": view.is_out(seat),
                "won": seat in view.winners,
                "phone": seat in connected,
                "tags": [tag.text for tag in view.notes.tags(seat)]
                + list(filter(None, [view.gone(seat)] if not view.over else []))
                + ((view.outcome.verdict(seat) or []) if view.over else []),
            }
            for seat in seats
        ],
        "panel": {
            "title": view.notes.panel_title(),
            "notes": _notes(
                [
                    *view.scores.team_totals(),
                    *held,
                    *view.notes.panel(),
                    *view.notes.loose_pieces(),
                    *sides,
                    *lasting,
                ]
            ),
        },
        "log": [line.text for line in reversed(lines)],
    }


def seat_picture(game: Game, seat: Seat) -> dict[str, Any]:
    view, menu = View(game, seat), Menu(game, seat)
    known = (
        ShownNote(view.name(other), " · ".join(tags))
        for other in view.seats
        if other != seat
        and view.book.field_rules.shifting
        and (tags := [tag.text for tag in view.notes.tags(other) if tag.secret])
    )
    cards = (
        ShownNote(
            card.title,
            " ".join(
                [*card.spec.special, *(f"{tier.next_points} VP: {tier.next_step}." for tier in card.tiers())]
            ),
        )
        for card in VariantsView(view).variants_of(seat)
    )
    return {
        "name": view.name(seat),
        "stamp": form_version(game, seat),
        "has_secrets": view.book.field_rules.has_secrets or bool(view.log.memos()),
        "news": menu.has_news(seat),
        "briefing": _notes(
            [
                *(view.notes.briefing(seat) if view.book.notes.briefing else view.notes.own_secrets()),
                *known,
                *cards,
                *(ShownNote("", text) for text in view.log.memos()),
            ]
        ),
        "hand": [held._asdict() for held in HandView(view).hand(seat) or ()],
        "log": list(islice(view.log.own_lines(), _OWN_LINES)),
        "moves": [
            {
                "action": entry.action.name,
                "label": entry.action.label,
                "closed": entry.closed,
                "secret": menu.is_private(entry.action),
                "owed": not entry.closed and menu.owes(entry.action, seat),
            }
            for entry in own_entries(game, seat)
        ],
    }
