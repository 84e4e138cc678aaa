"""The help page: the keys, how secrets are kept, and the commands of the game in play."""

from collections.abc import Mapping

from gm_assist.engine.commands.builtin_actions import META_COMMANDS
from gm_assist.engine.rules.action import Action
from gm_assist.engine.views.view import View
from gm_assist.mechanics.miniatures.view import TabletopView
from gm_assist.tui.text.paragraphs import MUTED, STRONG, Line, line, spaced, styled
from gm_assist.tui.text.rules import entry_line, heading

_KEYS = {
    "Enter": "The natural next step, named in the Now panel.",
    "n": "Leave the phase. It asks first if the app would have to settle something.",
    "u, U": "Undo and redo, as far back as the start. They are still there after a restart.",
    "p": "One player's private look, behind the curtain.",
    "R": "Referee mode, which shows everything. Only in a game that has a referee.",
    "r, l": "The rules, and the full log.",
    "/": "Search the rules, cards and rulings of this game.",
    "M": "The map, with its measurements, each marker's limits and a suggested layout.",
    "H": "Step through the game on the map, forwards and back.",
    "v": "The ledger: every VP with its reason, the race, and corrections.",
    "c": "Play a card, in a game that has them. It works over any form; while typing it is Ctrl+P.",
    "t, T": "Pause or start the clock, and restart it, in a game that has one.",
    "+, -": "Add time to the clock, or take it off.",
    "B": "Seats: give one to a bot, or take one over. W watches the bots play.",
    "h": "A hint, in a game with bots: what a tactician would do, knowing only what you know.",
    "J": "Phones: each player keeps their secrets on their own, over the local network.",
    "x": "More: a player joins, leaves or concedes; a correction, a note, a forgotten PIN; end the game.",
    ":": "Type a command. Tab completes it.",
    "Ctrl+P": "Find any action or screen by its name.",
    "Esc": "Back out of anything. It never shows a secret.",
    "Ctrl+C": "Hide a secret at once.",
    "q": "Quit. Every step is already saved.",
}


_SECRETS = (
    "The screen marked TABLE shows only what everyone may know.",
    "Behind the curtain, Space shows a secret and Enter hides it. It also hides itself when it is left "
    "alone, or when the window loses focus.",
    "N writes a note there, which stays private unless you say otherwise.",
    "Every look leaves a line in the log, and so does an undo past a secret.",
    "Press P during your look to set a PIN. It stops a curious friend, not someone who opens the save.",
)


_AT_A_TABLE = {
    "1 to 9": "Give the miniature in brackets an order. 0 lists them all.",
    "Tab": "Take another miniature. A click on one does too.",
    "Arrows": "Aim at a point, and Enter walks there. With the mouse, click the point and then Enter.",
    "e": "End the activation. It ends by itself when the AP are spent.",
    "y, f, s": "With miniatures: a bot's order was done, failed, or fell short. i says it is impossible.",
    "C": "With miniatures: move something on the map to where it really is.",
    "O": "With miniatures: declare an order of your own, so that bots can play cards on it.",
}


def _key_lines(keys: Mapping[str, str]) -> list[Line]:
    return [Line(styled(text), styled(f"{key:<8}", STRONG)) for key, text in keys.items()]


def help_lines(view: View | None) -> list[Line]:
    modelled = view and TabletopView(view).mode()
    clicking = line("Anything with a key beside it can also be clicked.", MUTED)
    sections = [
        [heading("Keys on the modelled table"), *_key_lines(_AT_A_TABLE)] if modelled else [],
        [heading("Keys in a game"), *_key_lines(_KEYS), clicking],
        [heading("Secrets"), *map(entry_line, _SECRETS)],
    ]
    if view:
        commands = {
            view.book.word_for(one): (one.syntax.usage, _about(one))
            for one in view.book.actions.values()
            if view.in_use(one)
        }
        commands |= {name: entry for name, entry in META_COMMANDS.items() if name != "new"}
        entries = (
            entry_line(text, f"{name} {usage}".strip() + " ") for name, (usage, text) in commands.items()
        )
        sections.append([heading("Commands, for the bar that : opens"), *entries])
    return spaced(sections)


def _about(action: Action) -> str:
    words = action.presentation.help or f"{action.label}."
    return f"{words} {action.presentation.terms}." if action.presentation.terms else words
