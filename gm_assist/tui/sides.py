"""Each player's pieces: listed in the menu, picked from a list, and then what the one picked can do."""

import re
from collections.abc import Iterator
from functools import partial

from gm_assist.engine.arguments.questions import Choice, Question
from gm_assist.engine.rules.command import Command
from gm_assist.engine.views.menus import PieceMove, acting_piece
from gm_assist.engine.views.view import View
from gm_assist.scenario.field_store import PieceId, Seat
from gm_assist.tui.asking import seat_key
from gm_assist.tui.dialogs import Pick
from gm_assist.tui.offers import Offer
from gm_assist.tui.sitting import Sitting


def described(view: View, piece: PieceId) -> str:
    tags = ", ".join(tag.text for tag in view.notes.tags(piece))
    return view.name(piece) + f" ({tags})" * bool(tags)


def _in_short(view: View, pieces: list[PieceId]) -> Iterator[str]:
    """Numbered pieces that are alike in all else are counted, not listed."""
    alike: dict[tuple[str, ...], list[PieceId]] = {}
    for piece in pieces:
        stem = re.sub(r"-[0-9]+$", "", view.name(piece))
        alike.setdefault((stem, *(tag.text for tag in view.notes.tags(piece))), []).append(piece)
    for (stem, *tags), group in alike.items():
        counted = f"{stem} ×{len(group)}" + f" ({', '.join(tags)})" * bool(tags)
        yield counted if len(group) > 1 else described(view, group[0])


def side_offers(sitting: Sitting) -> list[Offer]:
    """One line for each player with a piece that has something to do in this phase."""
    view, offers = sitting.view, []
    kinds = dict.fromkeys(own[1] for entry in sitting.menu.entries() if (own := acting_piece(entry.action)))
    for seat in view.seats:
        if pieces := [one for kind in kinds for one in view.pieces(kind, seat) if not view.is_out(one)]:
            label = f"{view.name(seat)}: {' · '.join(_in_short(view, pieces))}"
            offers.append(Offer(seat_key(seat), label, partial(_pick_piece, sitting, seat, pieces)))
    return offers


def _pick_piece(sitting: Sitting, seat: Seat, pieces: list[PieceId]) -> None:
    if len(pieces) == 1:
        return _pick_move(sitting, pieces[0])
    view = sitting.view
    question = Question(
        "Which one?", "pick", tuple(Choice(piece, described(view, piece)) for piece in pieces)
    )
    return sitting.app.open_page(Pick(view.name(seat), question, partial(_pick_move, sitting)))


def _pick_move(sitting: Sitting, piece: PieceId) -> None:
    moves = sorted(sitting.menu.moves_of(piece), key=lambda move: move.refusal is not None)
    choices = tuple(choice for move in moves for choice in _choices(sitting, move))
    pick = Pick(
        described(sitting.view, piece),
        Question("What does it do?", "pick", choices),
        lambda run: run(),
        overrules=True,
    )
    pick.box.add_class("wide")
    sitting.app.open_page(pick)


def _choices(sitting: Sitting, move: PieceMove) -> Iterator[Choice]:
    action = move.action
    start = partial(sitting.start, action, given=move.args, forced=bool(move.refusal))
    if move.refusal:
        yield Choice(
            start, action.label, str(move.refusal), move.refusal.forceable, key=action.presentation.key
        )
        return
    label = action.label + (f" {described(sitting.view, move.target)}" if move.target else "")
    terms, key = (
        f" · {action.presentation.terms}" * bool(action.presentation.terms),
        None if move.target else action.presentation.key,
    )
    open_ = [param for param in action.params if param.name not in move.args]
    if open_ and all(param.chance for param in open_) and sitting.menu.by_the_app(action):
        yield Choice(partial(sitting.send, Command(action.name, move.args)), label + terms, key=key)
        yield Choice(start, f"{label}, with real dice", key=key and key.upper())
    else:
        yield Choice(start, label + terms, key=key)
