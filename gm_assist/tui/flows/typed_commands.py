"""Carries out a line from the command bar, taking any secret in it behind the curtain first."""

from collections.abc import Callable
from functools import partial

from gm_assist.engine.arguments.words import Word
from gm_assist.engine.commands.language import (
    action_named,
    parse_command,
    parse_viewer,
    read_line,
)
from gm_assist.engine.commands.seat_actions import REDEAL, RedealParam
from gm_assist.engine.model.viewers import REFEREE, TABLE
from gm_assist.engine.rules.action import Action
from gm_assist.engine.rules.command import Command
from gm_assist.errors import Invalid
from gm_assist.text import fold
from gm_assist.tui.dialogs.confirm import Confirm
from gm_assist.tui.flows.game_flow import GameFlow


def holds_secrets(flow: GameFlow, action: Action) -> bool:
    return flow.menu.is_private(action) or flow.menu.carries_secret(action)


def run_line(flow: GameFlow, text: str, *, masked: bool, close: Callable[[], None]) -> None:
    """`close` shuts the bar. A line that is refused leaves it open."""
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
        return flow.host.back_to_table() if viewer == TABLE else flow.behind_curtain([viewer])
    if len(words) == 1 and (words[0].says("undo") or words[0].says("redo")):
        close()
        return flow.undo() if words[0].says("undo") else flow.redo()
    if words[0].says("clock") and flow.host.clock:
        flow.host.clock.work(fold(" ".join(word.whole for word in words[1:])))
        return close()
    if words[0].says("new"):
        raise Invalid("A new game starts from the home screen: press Esc, then x.")
    action, rest, _ = action_named(flow.game, words)
    secret = flow.menu.is_private(action) or (holds_secrets(flow, action) and len(rest) > action.has_actor)
    if secret and flow.viewer == TABLE:
        return _behind_curtain(flow, text, action, words, rest)
    command = parse_command(flow.game, words)
    if (refusal := flow.menu.refusal(command)) and not refusal.forceable:
        if not _a_new_deal_would_do(flow, action, command):
            raise refusal
        close()
        return flow.start(action, given={name: one for name, one in command.args.items() if name != REDEAL})
    if not secret and (flow.viewer == TABLE or action.name != "note"):  # there a note may be private
        flow.host.history.append(text)
    close()
    return flow.send(command)


def _a_new_deal_would_do(flow: GameFlow, action: Action, command: Command) -> bool:
    """Then the form offers one."""
    asks = any(isinstance(param, RedealParam) for param in action.params) and command.args[REDEAL] is None
    return asks and flow.menu.refusal(command._replace(args={**command.args, REDEAL: True})) is None


def _behind_curtain(flow: GameFlow, text: str, action: Action, words: list[Word], rest: list[Word]) -> None:
    if action.has_actor and not rest:
        raise Invalid(f"Say whose move it is. The form is: {action.name} {action.syntax.usage}")
    viewer = action.params[0].parse(rest[:1], flow.game.state.things, {}) if action.has_actor else REFEREE
    if viewer == REFEREE and not flow.view.refereed:
        raise Invalid(
            "With no referee, nobody may type another's secret. Leave it to the app; "
            "or, if a private look offers it, each enters their own there."
        )

    def errand(private: GameFlow) -> None:
        if len(rest) == action.has_actor:
            return private.choose(private.menu.entry(action))
        command = parse_command(private.game, words)
        confirm = Confirm(
            action.label,
            ["This was typed at the table:", text],
            "Yes, do it",
            partial(private.send, command),
        )
        return private.host.open_page(confirm)

    flow.behind_curtain([viewer], errand)
