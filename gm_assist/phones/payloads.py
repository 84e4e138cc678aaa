"""Rewords a scenario's instructions for a phone or a TV, which has no keys and no command bar."""

from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any

from gm_assist.engine.model.viewers import TABLE
from gm_assist.engine.run.game import Game
from gm_assist.engine.views.log import LogEntry
from gm_assist.engine.views.menus import Menu, MenuEntry
from gm_assist.engine.views.view import View
from gm_assist.engine.views.viewpoint import ShownNote
from gm_assist.mechanics.ballots import HAS_CHOSEN
from gm_assist.mechanics.battlefield.geometry import BattlefieldMap
from gm_assist.mechanics.battlefield.view import MapView
from gm_assist.mechanics.cards.faces import HeldCard
from gm_assist.mechanics.cards.view import HandView
from gm_assist.mechanics.miniatures.view import TabletopView
from gm_assist.mechanics.variants.variant import Variant, VariantsView
from gm_assist.phones.moves import form_version, own_entries
from gm_assist.phones.page_wording import for_a_phone
from gm_assist.reports.paper.map_sheet import MapSheet
from gm_assist.reports.player_rules import worth
from gm_assist.reports.rule_search import RuleSearch
from gm_assist.scenario.field_store import Seat
from gm_assist.session.clock import ClockReading
from gm_assist.session.just_deal import log_without_skipped_phases
from gm_assist.text import listing


def map_picture(view: View) -> dict[str, Any] | None:
    if view.just_deal or (plan := MapView(view).battlefield()) is None:
        return None
    table = TabletopView(view)
    tokens = [
        {"label": one.label, "seat": one.owner, "at": one.at, "marker": one.is_marker, "ready": one.ready}
        for one in (table.tokens() if table.is_deployed() else ())
    ]
    return {
        "width": plan.width,
        "depth": plan.depth,
        "shapes": _shapes(plan, table.signs()),
        "tokens": tokens,
    }


@lru_cache(maxsize=4)
def _shapes(plan: BattlefieldMap, modelled: frozenset[str]) -> list[dict[str, Any]]:
    """A marker that a player places is left out, since the app does not know where it stands."""
    sheet = MapSheet(plan, 1, [], [])
    return [
        {
            "shape": one.shape,
            "box": one.area[1:],
            "at": sheet.caption_at(one) if one.shape == "zone" else one.area.middle,
            "radius": one.radius,
            "clips": sheet.clips(one) if one.shape == "zone" else [],
            "seat": one.owner,
            "sign": one.sign,
            "caption": one.caption._asdict(),
        }
        for one in plan.features
        if one.shape != "placed" and one.letter not in modelled
    ]


_LOG_LINES = 25
_OWN_LINES = 8
_STEP_LINES = 8
_SECRET_GOAL = "Did not meet a goal that is still secret."


def _notes(notes: Iterable[ShownNote]) -> list[dict[str, str]]:
    return [{"title": note.title, "text": note.text} for note in notes]


def _instructions(notes: Iterable[ShownNote]) -> list[dict[str, str]]:
    """Words a scenario's prompts and reminders for a page, which has none of the laptop's keys."""
    return _notes(note._replace(text=for_a_phone(note.text)) for note in notes)


def _held(card: HeldCard) -> dict[str, Any]:
    return card._asdict() | {"closed": card.closed and for_a_phone(card.closed)}


def _result(view: View, table: View, seat: Seat) -> dict[str, Any] | None:
    """Tells a seat why it won or lost. A reason that the table has not been told is marked secret."""
    if not view.over:
        return None
    reason = _verdict(view, seat)
    return {
        "title": view.outcome.own_result(seat),
        "text": reason or "",
        "secret": reason != _verdict(table, seat),
    }


def _latest(game: Game, lines: Sequence[LogEntry]) -> dict[str, list[str]]:
    """The lines of the newest step, and those with which this phase began, such as the result of a vote."""
    newest = lines[-1].serial if lines else None
    began = next((past.serial for past in reversed(game.done) if past.step.moves[-1].action == "next"), None)

    def told_at(serial: int | None) -> list[str]:
        told = [line for line in lines if line.serial == serial]
        return [line.text for line in [one for one in told if one.phrase[0] != HAS_CHOSEN] or told][
            -_STEP_LINES:
        ]

    return {"latest": told_at(newest), "earlier": told_at(began) if began != newest else []}


def _card(view: View, seat: Seat, card: Variant) -> dict[str, Any]:
    """With how its holder stands against it, once play has begun."""
    variants = VariantsView(view)
    return {
        "title": card.title,
        "holder": view.name(seat),
        "rules": [*([f"Set-up: {card.spec.set_up}"] if card.spec.set_up else []), *card.spec.special],
        "status": "; ".join(note.text for note in variants.status(card, seat)) if view.turn else "",
        "tiers": [
            {"title": f"{worth(tier)}:", "text": tier.why, "outcome": tier.outcome}
            for tier in (variants.standing(card, seat) if view.turn else card.tiers())
        ],
    }


def _verdict(view: View, seat: Seat) -> str | None:
    """Why a player won or lost, as far as the viewer may know."""
    if not view.over:
        return None
    return view.outcome.reason(seat) or (_SECRET_GOAL if view.outcome.verdict(seat) is None else None)


def _headline(view: View, awaited: Sequence[Seat]) -> str:
    """The one thing to read from across the room."""
    if view.over:
        return view.outcome.result() or "The game is over."
    if view.active and not view.just_deal:
        return f"{view.name(view.active)}'s go"
    if view.just_deal and not awaited:
        return "Just deal"
    if awaited:
        who = listing(map(view.name, awaited)) if len(awaited) < 4 else f"{len(awaited)} players"
        return f"Waiting for {who}"
    phase = view.progress.phase_name(view.phase)
    return phase[:1].upper() + phase[1:]


def table_picture(game: Game, clock: ClockReading | None, connected: Collection[Seat]) -> dict[str, Any]:
    view = View(game, TABLE)
    order, scored = () if view.just_deal else view.order, view.scores.has_vp() and not view.just_deal
    seats = sorted(view.seats, key=lambda seat: order.index(seat) if seat in order else len(order))
    if view.over:
        seats = list(view.outcome.ranking())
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
        "headline": _headline(view, awaited),
        "ending": view.outcome.ending() if view.over else None,
        **_latest(game, lines),
        "cards": [
            _card(view, seat, card) for seat in view.seats for card in VariantsView(view).variants_of(seat)
        ],
        "map": map_picture(view),
        "has_ledger": scored,
        "goal": view.scores.finish_line() if scored else None,
        "now": _instructions(now if view.just_deal else view.notes.now() + now),
        "reminders": _instructions([] if view.just_deal else view.notes.reminders()),
        "clock": clock._asdict() if clock else None,
        "players": [
            {
                "name": view.name(seat),
                "seat": seat,
                "awaited": seat in awaited,
                "vp": view.value(seat, "vp") if scored else None,
                "waiting": sum(award.points for award in view.scores.waiting(seat)) if scored else 0,
                "active": seat == view.active and not view.just_deal,
                "out": view.is_out(seat),
                "won": seat in view.winners,
                "phone": seat in connected,
                "tags": [tag.text for tag in view.notes.tags(seat)]
                + list(filter(None, [view.gone(seat)] if not view.over else [])),
                "verdict": _verdict(view, seat),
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


def _calls(view: View, menu: Menu, seat: Seat, entries: Sequence[MenuEntry]) -> list[dict[str, Any]]:
    """What needs the player now. It is shown unveiled, so it says only what the table knows too."""
    if view.over or view.is_out(seat):
        return []
    calls = [(f"{view.name(offer.by)} offers you a trade", True) for offer in HandView(view).offers()]
    if any(menu.is_private(one.action) and not one.closed and menu.owes(one.action, seat) for one in entries):
        calls.append(("You have a choice to make", True))
    if menu.has_news(seat) and not calls:
        calls.append(("Something new to see", True))
    if view.active == seat and not view.just_deal:
        calls.append(("It is your go", False))
    return [{"text": text, "secret": secret} for text, secret in calls]


def seat_picture(game: Game, seat: Seat) -> dict[str, Any]:
    view, menu = View(game, seat), Menu(game, seat)
    known = [
        ShownNote(view.name(other), " · ".join(tags))
        for other in view.seats
        if other != seat
        and view.book.field_rules.shifting
        and (tags := [tag.text for tag in view.notes.tags(other) if tag.secret])
    ]
    cards = (
        ShownNote(
            card.title,
            " ".join(
                [*card.spec.special, *(f"{tier.next_points} VP: {tier.next_step}." for tier in card.tiers())]
            ),
        )
        for card in VariantsView(view).variants_of(seat)
    )
    own = view.notes.briefing(seat) if view.book.notes.briefing else view.notes.own_secrets()
    table, entries = View(game, TABLE), own_entries(game, seat)
    memos, told_to_all = view.log.memos(), table.notes.briefing(seat)
    public = [note for note in own if note in told_to_all]
    open_cards = VariantsView(table).variants_of(seat)
    return {
        "name": view.name(seat),
        "number": seat,
        "out": view.is_out(seat),
        "calls": _calls(view, menu, seat, entries),
        "result": _result(view, table, seat),
        "public": _notes(public),
        "secrets": _notes([*(note for note in own if note not in public), *known]),
        "cards": [
            _card(view, seat, one) for one in VariantsView(view).variants_of(seat) if one not in open_cards
        ],
        "offers": [
            {
                "by": view.name(one.by),
                "key": repr(one.by),
                "terms": one.terms,
                "cards": [*map(_held, one.cards)],
            }
            for one in HandView(view).offers()
        ],
        "notes": memos,
        "note_action": game.book.builtin("memo").name,
        "veiled": view.book.field_rules.has_secrets,
        "stamp": form_version(game, seat),
        "has_secrets": view.book.field_rules.has_secrets or bool(memos),
        "news": menu.has_news(seat),
        "briefing": _notes(
            [
                *own,
                *known,
                *cards,
                *(ShownNote("", text) for text in memos),
            ]
        ),
        "hand": [*map(_held, HandView(view).hand(seat) or ())],
        "log": list(islice(view.log.own_lines(), _OWN_LINES)),
        "moves": [
            {
                "action": entry.action.name,
                "label": entry.action.label,
                "closed": entry.closed and for_a_phone(entry.closed),
                "secret": menu.is_private(entry.action),
                "owed": not entry.closed and menu.owes(entry.action, seat),
            }
            for entry in entries
        ],
    }


_MOST_SECTIONS = 8


def ledger_picture(view: View) -> dict[str, Any]:
    return {
        "lines": [
            {
                "number": one.number,
                "turn": one.turn,
                "name": view.name(one.seat),
                "points": one.points,
                "why": one.why,
                "void": one.void,
            }
            for one in view.scores.ledger()
        ],
        "due": [
            {"name": view.name(seat), "points": one.points, "why": one.why}
            for seat in view.seats
            for one in view.scores.waiting(seat)
        ],
    }


def search_picture(search: RuleSearch, query: str) -> dict[str, Any]:
    found = [
        {
            "title": section.title.text,
            "notes": [{"title": hit.label.text, "text": for_a_phone(hit.text.text)} for hit in section.hits],
        }
        for section in search.find(query)[:_MOST_SECTIONS]
    ]
    return {"found": found, "titles": search.titles()}
