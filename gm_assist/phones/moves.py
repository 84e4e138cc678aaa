"""Handles a move from a phone, which is asked for through the same forms as at the laptop."""

from functools import lru_cache
from hashlib import blake2b
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from gm_assist.autoplay.fight_questions import FightQuestion, fight_question
from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.arguments.questions import FormAnswerOption, FormQuestion
from gm_assist.engine.commands.forms import CommandForm
from gm_assist.engine.model.viewers import TABLE
from gm_assist.engine.rules.action import Command
from gm_assist.engine.run.game import Game
from gm_assist.engine.views.menus import ActionMenu, ActionMenuEntry
from gm_assist.engine.views.view import View
from gm_assist.errors import IllegalCommand, InvalidInput
from gm_assist.mechanics.bargains.talks import BargainView
from gm_assist.mechanics.cards.faces import HandView
from gm_assist.mechanics.just_deal import DealOnlyModeSchemaMixin
from gm_assist.mechanics.miniatures.view import MiniaturesView
from gm_assist.phones.page_wording import for_a_phone
from gm_assist.scenario.field_store import GAME, FieldValue, Seat


class StalePhonePageError(IllegalCommand):
    """The error for a move that was made on a phone's page after the game had moved on from that page."""


class PhoneMoveRequest(BaseModel):
    """A phone's request to make a move. It holds every answer so far, so the server keeps no form state."""

    model_config = ConfigDict(extra="forbid", strict=True)
    id: str = Field(min_length=1, max_length=64)
    """An id that the phone makes up for the move, by which the server recognises a resent request."""
    stamp: str = Field(max_length=256)
    """The `form_version` of the page on which the move was begun."""
    action: str = Field(max_length=64)
    answers: list[str | list[str]] = Field(default=[], max_length=20)
    sure: bool = False
    """Whether the player has confirmed the move. Until then, nothing is changed."""


def own_entries(game: Game, seat: Seat) -> list[ActionMenuEntry]:
    """Return the menu of a seat's own moves: the actions that name their player and are not corrections.

    A player who is out can still write notes, and so can everyone once the game is over.
    """
    view, menu = View(game, seat), ActionMenu(game, seat)
    memo = game.book.builtin("memo")
    if view.over or view.is_out(seat):
        return [menu.entry(memo)]
    spec = DealOnlyModeSchemaMixin.of(game.book.scenario).just_deal
    waiting = view.just_deal and spec and view.phase == spec.waits_in
    bargaining = [menu.entry(game.book.actions[name]) for name in BargainView(view).own_actions()]
    return bargaining + [
        menu.entry(action)
        for action in game.book.actions.values()
        if action.has_actor
        and not action.is_correction
        and menu.lists(action)
        and not MiniaturesView(view).governs(action)
        and not (waiting and spec and action.name not in (*spec.offers, memo.name))
    ]


def form_version(game: Game, seat: Seat) -> str:
    """Return a stamp by which the server can tell whether a seat's page is out of date.

    The stamp changes with the phase, a deal, the seat's own moves and a fight's question to the seat, and
    not with whatever else other players do. It has a further part for each open trade offer and proposal, so
    that either is accepted only on the terms shown.
    """
    things = game.state.things
    last = _last_moves(game, game.serial)
    stage, choice = (things[GAME]["turn"], things[GAME]["phase"]), fight_question(game, seat)
    moment = _digest(game, seat, *stage, last.get(seat, last.get(None)), *([choice.step] if choice else []))
    return ".".join([moment, *(_digest(game, *offer) for offer in _open_offers(game, seat))])


def _open_offers(game: Game, seat: Seat) -> list[tuple[str, Seat, object]]:
    """List the trades and the proposals that a seat can accept, each as an action, a player and terms."""
    view = View(game, seat)
    offers: list[tuple[str, Seat, object]] = [
        ("accept", one.by, one.terms) for one in HandView(view).offers()
    ]
    if rules := (talks := BargainView(view)).rules():
        offers += [(rules.agree, one.by, one.terms) for one in talks.proposals() if one.to == seat]
    return offers


def _digest(game: Game, *values: object) -> str:
    """Return a short hash of some values, keyed with the game's seed so that it does not reveal them."""
    return blake2b(f"{game.seed}/{values!r}".encode(), digest_size=8).hexdigest()


@lru_cache(maxsize=1)
def _last_moves(game: Game, serial: int) -> dict[Seat | None, int]:
    """Return the serial number of the last deal or phase change, under None, and of each seat's move since.

    The `serial` argument only keys the cache.
    """
    found: dict[Seat | None, int] = {}
    for past in reversed(game.done):
        move = past.step.moves[-1]
        if (seat := move.args.get(ACTOR)) is not None:
            found.setdefault(seat, past.serial)
        elif move.action in ("next", "jump") or (
            (action := game.book.actions.get(move.action)) and action.secrecy.deals
        ):
            return found | {None: past.serial}
    return found


def _check_terms_unchanged(game: Game, seat: Seat, command: Command, stamp: str) -> None:
    """Refuse to accept a trade or a proposal whose terms have changed since the phone's page was drawn."""
    for action, by, terms in _open_offers(game, seat):
        was_shown = _digest(game, action, by, terms) in stamp.split(".")
        if (action, by) == (command.action, command.args.get("other")) and not was_shown:
            raise StalePhonePageError(
                f"{View(game, seat).name(by)}'s offer has changed, so nothing was done."
            )


def answer_request(game: Game, seat: Seat, request: PhoneMoveRequest) -> dict[str, Any]:
    """Return the reply to a phone's move: the next question, a request to confirm, or the move's outcome.

    The move is made only when every question is answered and the request is marked as sure.
    """
    is_note = request.action == game.book.builtin("memo").name  # it means the same whenever it arrives
    if not is_note and request.stamp.partition(".")[0] != form_version(game, seat).partition(".")[0]:
        view = View(game, TABLE)
        now = view.progress.stage_and_phase()
        raise StalePhonePageError(
            f"The game moved on after that screen was drawn, so nothing was done. It is now: {now}."
        )
    if (choice := fight_question(game, seat)) and choice.action == request.action:
        return _answer_in_a_fight(game, choice, request)
    entry = next((entry for entry in own_entries(game, seat) if entry.action.name == request.action), None)
    if entry is None or entry.closed:
        raise IllegalCommand((entry and entry.closed) or "That is not one of your moves now.")
    form = CommandForm(game, seat, entry.action)
    for answer in request.answers:
        if not isinstance(form.step, FormQuestion):
            raise InvalidInput("That is one answer too many.")
        form.answer(_parse_answer(form.step, answer))
    reply: dict[str, Any] = {"title": entry.action.label, "trail": form.trail}
    if isinstance(form.step, FormQuestion):
        return reply | {"question": _question_as_json(form.step)}
    command = Command(form.step.action, {**form.step.args, ACTOR: seat})
    _check_terms_unchanged(game, seat, command, request.stamp)
    if not request.sure:
        return reply | {"confirm": for_a_phone(_warning(game, seat, command))}
    return _play(game, command)


def _answer_in_a_fight(game: Game, choice: FightQuestion, request: PhoneMoveRequest) -> dict[str, Any]:
    """Return the reply to a phone's choice in a fight, which has one question."""
    options = tuple(FormAnswerOption(words, words) for words, _ in choice.answers)
    marking = choice.any_discards()
    question = marking or FormQuestion(f"{choice.situation} {choice.prompt}", "pick", options)
    reply: dict[str, Any] = {"title": game.book.actions[choice.action].label, "trail": []}
    if not request.answers:
        return reply | {"question": _question_as_json(question)}
    if len(request.answers) > 1:
        raise InvalidInput("That is one answer too many.")
    answer = _parse_answer(question, request.answers[0])
    if request.sure:
        return _play(game, choice.discarding(answer) if marking else dict(choice.answers)[answer])
    picked = ", ".join(question.choices[place].label for place in answer) or "None" if marking else answer
    return reply | {"trail": [(question.prompt, picked)], "confirm": ""}


def _play(game: Game, command: Command) -> dict[str, Any]:
    """Make a phone's move, and return the reply that tells what came of it."""
    before = game.serial
    game.play(command)
    return {
        "done": game.book.actions[command.action].label,
        "told": " ".join(line.text for line in View(game, TABLE).log.since(before)[:3]),
    }


def _warning(game: Game, seat: Seat, command: Command) -> str:
    terms, warning = (
        game.book.actions[command.action].presentation.terms,
        ActionMenu(game, seat).warning(command),
    )
    return f"{terms}. {warning}" if terms and warning else warning or terms


def _question_as_json(question: FormQuestion) -> dict[str, Any]:
    choices = [
        {
            "key": repr(choice.value),
            "label": choice.label,
            "closed": choice.closed and for_a_phone(choice.closed),
            "seat": choice.seat,
        }
        for choice in question.choices
    ]
    kinds = {"style": question.style, "repeats": question.repeats, "optional": question.optional}
    return {"prompt": for_a_phone(question.prompt), "choices": choices, **kinds}


def _parse_answer(question: FormQuestion, answer: str | list[str]) -> FieldValue:
    """Return the value that a phone's answer to a question stands for, refusing a choice that is not open."""
    if isinstance(answer, list) != (question.style == "several"):
        raise InvalidInput("That does not answer the question.")
    if question.style in ("text", "number"):
        return answer
    choices, values = {repr(listed.value): listed for listed in question.choices}, []
    for key in answer if isinstance(answer, list) else [answer]:
        if (choice := choices.get(key)) is None or choice.closed:
            raise IllegalCommand((choice and choice.closed) or "That is not one of the choices now.")
        values.append(choice.value)
    return tuple(values) if isinstance(answer, list) else values[0]
