"""Each player's pieces: listed in the menu, picked from a list, and then what the one picked can do."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from gm_assist.engine.arguments.kinds import PieceKind
from gm_assist.engine.arguments.param import SingleParam
from gm_assist.engine.arguments.questions import Choice, Question
from gm_assist.engine.rules.action import Action, Command
from gm_assist.engine.views.menus import PieceMove, acting_piece
from gm_assist.engine.views.view import View
from gm_assist.scenario.field_store import PieceId, Seat
from gm_assist.tui.dialogs.pick import Pick
from gm_assist.tui.flows.game_flow import GameFlow
from gm_assist.tui.flows.offers import Offer
from gm_assist.tui.widgets.choice_keys import KEYS, seat_key


def described(view: View, piece: PieceId) -> str:
    return _with_tags(view.name(piece), [tag.text for tag in view.notes.tags(piece)])


def _with_tags(name: str, tags: Sequence[str]) -> str:
    return f"{name} ({', '.join(tags)})" if tags else name


def _in_short(view: View, pieces: list[PieceId]) -> Iterator[str]:
    """Numbered pieces that are alike in all else are counted, not listed."""
    alike: dict[tuple[str, ...], list[PieceId]] = {}
    for piece in pieces:
        stem = re.sub(r"-[0-9]+$", "", view.name(piece))
        alike.setdefault((stem, *(tag.text for tag in view.notes.tags(piece))), []).append(piece)
    for (stem, *tags), group in alike.items():
        counted = _with_tags(f"{stem} ×{len(group)}", tags)
        yield counted if len(group) > 1 else described(view, group[0])


def side_offers(flow: GameFlow) -> list[Offer]:
    """One line for each player with a piece that has something to do in this phase."""
    view, offers = flow.view, []
    kinds = dict.fromkeys(own[1] for entry in flow.menu.entries() if (own := acting_piece(entry.action)))
    for seat in view.seats:
        if pieces := [one for kind in kinds for one in view.pieces(kind, seat) if not view.is_out(one)]:
            label = f"{view.name(seat)}: {' · '.join(_in_short(view, pieces))}"
            offers.append(Offer(seat_key(seat, flow.view), label, partial(_pick_piece, flow, seat, pieces)))
    return offers


def _pick_piece(flow: GameFlow, seat: Seat, pieces: list[PieceId]) -> None:
    """The last piece of several is still picked, so that the keys that follow are the same as ever."""
    view = flow.view
    if len(view.pieces_like(pieces[:1])) == len(pieces) == 1:
        return _pick_move(flow, pieces[0])
    one_kind = set(pieces) <= set(view.pieces_like(pieces[:1]))
    choices = tuple(
        Choice(piece, described(view, piece), piece=piece if one_kind else None) for piece in pieces
    )
    return flow.host.open_page(
        Pick(view.name(seat), Question("Which one?", "pick", choices), partial(_pick_move, flow), view)
    )


def _pick_move(flow: GameFlow, piece: PieceId) -> None:
    moves, keys = flow.menu.moves_of(piece), _target_keys(flow)

    def key_of(move: PieceMove) -> str | None:
        """A move that is closed to every target has the key of its first."""
        own = (
            key
            for (action, target), key in keys.items()
            if action is move.action and move.target in (target, None)
        )
        return next(own, None if move.target else move.action.presentation.key)

    choices = tuple(
        choice
        for move in sorted(moves, key=lambda move: move.refusal is not None)
        for choice in _choices(flow, move, key_of(move))
    )
    question, view = Question("What does it do?", "pick", choices), flow.view
    flow.host.open_page(
        Pick(described(view, piece), question, lambda run: run(), view, overrules=True, wide=True)
    )


def _target_keys(flow: GameFlow) -> dict[tuple[Action, PieceId | None], str]:
    """A key for each action on each other piece, whether or not that move is open now."""
    actions = [entry.action for entry in flow.menu.entries() if acting_piece(entry.action)]
    taken = {
        key
        for one in actions
        if one.presentation.key
        for key in (one.presentation.key, one.presentation.key.upper())
    }
    moves = [
        (action, target)
        for action in actions
        for param in action.params[2:3]
        if isinstance(param, SingleParam) and isinstance(param.kind, PieceKind)
        for target in flow.view.pieces(param.kind.name)
    ]
    return dict(zip(moves, (key for key in KEYS if key not in taken), strict=False))


def _choices(flow: GameFlow, move: PieceMove, key: str | None) -> Iterator[Choice]:
    action, terms = move.action, move.action.presentation.terms
    start = partial(flow.start, action, given=move.args, forced=bool(move.refusal))
    if move.refusal:
        yield Choice(start, action.label, str(move.refusal), move.refusal.forceable, key=key)
        return
    label = f"{action.label} {described(flow.view, move.target)}" if move.target else action.label
    in_full = f"{label} · {terms}" if terms else label
    open_ = [param for param in action.params if param.name not in move.args]
    if open_ and all(param.chance for param in open_) and flow.menu.by_the_app(action):
        yield Choice(partial(flow.send, Command(action.name, move.args)), in_full, key=key)
        yield Choice(start, f"{label}, with real dice", key=key and key.upper())
    else:
        yield Choice(start, in_full, key=key)
