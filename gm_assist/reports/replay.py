"""A game as a script, with every result of chance written in."""

from gm_assist.engine.arguments.words import spell_word
from gm_assist.engine.commands.language import spell_command
from gm_assist.engine.model.viewers import REFEREE, TABLE
from gm_assist.engine.rules.action import Command
from gm_assist.engine.run.game import Game
from gm_assist.engine.views.view import View
from gm_assist.scenario.field_store import GAME

REPLAY = "This script replays a game, and holds every secret."


def script(game: Game) -> str:
    """Undone commands and private notes are left out.

    So is an option at its default, so that a variant's own counts.
    """
    end, start, book = View(game, REFEREE), View(game.afresh(0), TABLE), game.book
    options = (
        f"{name}={word}" for name, word in start.options().items() if word != book.options[name].default
    )
    lines = [
        f"# {book.scenario.title}. {REPLAY}",
        " ".join(
            ["new", book.scenario.id, *(spell_word(start.name(seat)) for seat in start.seats), *options]
        ),
    ]
    turn, memo = 0, book.builtin("memo").name
    for past in game.done:
        state = past.before.fork()
        for move in past.step.moves:
            if (now := state.things[GAME]["turn"]) != turn:
                lines += ["", f"# Turn {(turn := now)}"]
            if move.action != memo:
                lines.append(spell_command(book, state.things, Command(move.action, move.args, move.forced)))
            move.apply(state, past.serial)
    points = (f"{end.name(seat)} {end.value(seat, 'vp')} VP" for seat in end.seats if end.scores.has_vp())
    return (
        "\n".join(
            [
                *lines,
                "",
                " ".join(
                    [f"# As played: {end.outcome.result() or end.progress.stage() + '.'}", ", ".join(points)]
                ).strip(),
            ]
        )
        + "\n"
    )
