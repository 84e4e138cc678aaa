"""Carries out a line from the command bar, taking any secret in it behind the curtain first."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from gm_assist.engine.arguments.words import Word
from gm_assist.engine.commands.language import (
    action_named,
    parse_command,
    parse_viewer,
    read_line,
)
from gm_assist.engine.commands.seat_actions import REDEAL, RedealParam
from gm_assist.engine.model.viewers import REFEREE, TABLE, Viewer
from gm_assist.engine.rules.action import Action, Command
from gm_assist.errors import Invalid, Refusal
from gm_assist.session.drafts import Draft, place_of_answer
from gm_assist.text import fold
from gm_assist.tui.dialogs.confirm import Confirm
from gm_assist.tui.flows.game_flow import GameFlow


def holds_secrets(flow: GameFlow, action: Action) -> bool:
    return flow.menu.is_private(action) or flow.menu.carries_secret(action)


def run_line(
    flow: GameFlow, text: str, *, masked: bool, close: Callable[[], None], sent: Callable[[], None]
) -> None:
    """Carries out a line. One that is refused leaves the bar open.

    `close` shuts the bar. `sent` discards the line's drafts, once it is carried out or in the history.
    """
    try:
        words = read_line(flow.game, text)
    except Invalid:
        if not masked:
            raise
        raise Invalid("A quote is not closed.") from None
    if not words:
        return close()
    if words[0].says("view"):
        viewer = parse_viewer(flow.game, words[1:])
        sent()
        return flow.host.back_to_table() if viewer == TABLE else flow.behind_curtain([viewer])
    if len(words) == 1 and (words[0].says("undo") or words[0].says("redo")):
        sent()
        close()
        return flow.undo() if words[0].says("undo") else flow.redo()
    if words[0].says("clock") and flow.host.clock:
        flow.host.clock.work(fold(" ".join(word.whole for word in words[1:])))
        sent()
        return close()
    if words[0].says("new"):
        raise Invalid("A new game starts from the home screen: press Esc, then x.")
    action, rest, _ = action_named(flow.game, words)
    secret = flow.menu.is_private(action) or (holds_secrets(flow, action) and len(rest) > action.has_actor)
    if secret and flow.viewer == TABLE:
        return _behind_curtain(flow, text, action, words, rest, sent)
    command = parse_command(flow.game, words)
    if (refusal := flow.menu.refusal(command)) and not refusal.forceable:
        if not _a_new_deal_would_do(flow, action, command):
            raise refusal
        sent()
        close()
        return flow.start(action, given={name: one for name, one in command.args.items() if name != REDEAL})
    if not secret and (flow.viewer == TABLE or action.name != "note"):  # there a note may be private
        flow.host.history.append(text)
        sent()
    close()
    return flow.send(command, sent)


def _a_new_deal_would_do(flow: GameFlow, action: Action, command: Command) -> bool:
    """Then the form offers one."""
    asks = any(isinstance(param, RedealParam) for param in action.params) and command.args[REDEAL] is None
    return asks and flow.menu.refusal(command._replace(args={**command.args, REDEAL: True})) is None


def keep_secret_words(flow: GameFlow, open_part: str, secret: str) -> list[Draft]:
    """Keeps the free text of a masked line as drafts of the viewer whose secret it is, and returns them.

    They come back behind that viewer's curtain, in the action's form, and never in the table's bar.
    """
    game = flow.game
    try:
        owner, action = owner_of_line(flow, open_part)
    except Refusal:
        return []
    params = [param for param in action.params if param.is_text]
    texts = dict.fromkeys(params[:1], secret)  # all of it, if the line cannot be read as it stands
    with suppress(Refusal):
        args = parse_command(game, read_line(game, open_part + secret)).args
        texts = {param: args[param.name] for param in params if isinstance(args.get(param.name), str)}
    drafts = flow.host.drafts.of(game, owner)
    return [drafts.add(place_of_answer(game, owner, action, one.prompt), text) for one, text in texts.items()]


def owner_of_line(flow: GameFlow, open_part: str) -> tuple[Viewer, Action]:
    """Reads the start of a masked line: whose secret follows, and for which action."""
    action, rest, _ = action_named(flow.game, read_line(flow.game, open_part))
    return _owner(flow, action, rest), action


def _owner(flow: GameFlow, action: Action, rest: list[Word]) -> Viewer:
    """The viewer behind whose curtain a secret line is read."""
    if action.has_actor and not rest:
        raise Invalid(f"Say whose move it is. The form is: {action.name} {action.syntax.usage}")
    viewer: Viewer = (
        action.params[0].parse(rest[:1], flow.game.state.things, {}) if action.has_actor else REFEREE
    )
    if viewer == REFEREE and not flow.view.refereed:
        raise Invalid(
            "With no referee, nobody may type another's secret. Leave it to the app; "
            "or, if a private look offers it, each enters their own there."
        )
    return viewer


def _behind_curtain(
    flow: GameFlow, text: str, action: Action, words: list[Word], rest: list[Word], sent: Callable[[], None]
) -> None:
    viewer = _owner(flow, action, rest)

    def errand(private: GameFlow) -> None:
        if len(rest) == action.has_actor:
            return private.choose(private.menu.entry(action))
        command = parse_command(private.game, words)
        confirm = Confirm(
            action.label,
            ["This was typed at the table:", text],
            "Yes, do it",
            partial(private.send, command, sent),
        )
        return private.host.open_page(confirm)

    flow.behind_curtain([viewer], errand)
