"""The commands that every scenario has."""

from functools import partial

from gm_assist.engine.arguments.kinds import (
    ANY_PLAYER,
    MemberKind,
    NameKind,
    NumberKind,
    ValueKind,
    name_fault,
)
from gm_assist.engine.arguments.params import SingleParam
from gm_assist.engine.arguments.syntax import Syntax
from gm_assist.engine.commands.correct_action import correct_action
from gm_assist.engine.commands.ledger_corrections import correction_actions
from gm_assist.engine.commands.private_actions import private_actions
from gm_assist.engine.commands.recording_facts import FactsParam, record_facts
from gm_assist.engine.commands.seat_actions import seat_actions
from gm_assist.engine.compile.rulebook import BuiltIns
from gm_assist.engine.model.line_kinds import LineKind
from gm_assist.engine.model.private_fields import ALL_SHOWN, LAST_TURN
from gm_assist.engine.model.transaction import Transaction
from gm_assist.engine.model.wording import plain_phrase
from gm_assist.engine.rules.action import Action, Presentation, Requirement, must
from gm_assist.engine.rules.facts import consistent_answers
from gm_assist.engine.rules.rulebook import Rulebook, builtin_action_name
from gm_assist.engine.rules.schedule import MOST_TURNS
from gm_assist.engine.run.perform import next_phase
from gm_assist.engine.run.phases import begin_turn, end_the_turns, enter_next_phase
from gm_assist.engine.run.turns import pass_play
from gm_assist.scenario.expressions.fields import OVER
from gm_assist.scenario.field_store import GAME, Args, FieldStore, never
from gm_assist.scenario.limits import LARGEST

META_COMMANDS = {
    "new": ("SCENARIO NAME... [OPTION=VALUE...]", "Start a game."),
    "force": ("COMMAND", "Overrule a rule or a phase. The log says so."),
    "undo": ("", "Take back the last command."),
    "redo": ("", "Put back the last command undone."),
    "clock": ("start|pause|restart|add M:SS|set M:SS", "Work the clock, where there is one."),
    "view": ("table|referee|NAME", "Choose whose view is shown."),
}
"""Words of the language that are not moves in a game."""


def built_in_actions(book: Rulebook) -> list[Action]:
    return [
        *_always_available(book),
        *_ending_the_game(book),
        *correction_actions(book),
        correct_action(book),
        *seat_actions(book),
        *private_actions(book),
    ]


BUILT_INS = BuiltIns(built_in_actions, META_COMMANDS)


def _always_available(book: Rulebook) -> list[Action]:
    """Those that need no turn to be under way."""
    ever, playing = book.vocabulary.phases_named(None), book.vocabulary.phases_named(["any"])
    phases = MemberKind(
        "phase", {phase: phase for phase in book.field_rules.fields["game"]["phase"].type.members}
    )
    player, facts = SingleParam("player", ANY_PLAYER, "Who?"), book.facts.recordable
    points = SingleParam(
        "points", NumberKind(-LARGEST, LARGEST), "How many VP? A minus sign takes them away."
    )
    reason = SingleParam("reason", ValueKind(), "Why?", many=True, optional=True)
    activations = frozenset(phase.id for phase in book.schedule.stages["turn"] if phase.activations)
    return [
        Action(
            "next",
            "Next phase",
            partial(next_phase, book),
            playing,
            "in play",
            Syntax.from_usage("[PHASE]", SingleParam("phase", phases, "To which phase?", optional=True)),
            presentation=_unlisted(
                "Leave the phase, or go on until PHASE. The app settles what is still open."
            ),
        ),
        Action(
            "done",
            "End an activation",
            _done,
            activations,
            "during a turn"
            if len(activations) == len(book.schedule.stages["turn"])
            else "while players activate",
            Syntax(),
            needs=(must("Nobody is active.", lambda things, args: things[GAME]["active"] is not None),),
            presentation=_unlisted("Pass play to the next player in the order."),
        ),
        Action(
            "set",
            "Record a fact",
            partial(record_facts, facts),
            playing,
            "in play",
            Syntax.from_usage("PLAYER FACTS...", player, FactsParam(facts), shown_as="PLAYER FACT=VALUE..."),
            needs=(consistent_answers(book.facts.rules, lambda things, args: [things]),),
            presentation=_unlisted("Record what is true on the table."),
        ),
        Action(
            "vp",
            "Give or take VP",
            _vp,
            ever,
            "",
            Syntax.from_usage("PLAYER POINTS [REASON...]", player, points, reason),
            needs=(
                must("Give a number of VP other than 0.", lambda things, args: args["points"] != 0, "points"),
            ),
            presentation=Presentation(
                "A correction, or points from outside the scenario.", key="e", menu="ledger"
            ),
        ),
        Action(
            "note",
            "Add a note to the log",
            _note,
            ever,
            "",
            Syntax.from_usage("TEXT...", SingleParam("text", ValueKind(), "Note", many=True)),
            presentation=Presentation("Add a line to the log.", menu="more"),
        ),
        Action(
            "rename",
            "Rename a player",
            _rename,
            ever,
            "",
            Syntax.from_usage("PLAYER NEW", player, SingleParam("new", NameKind(), "New name")),
            needs=(Requirement(_name_is_free, _name_fault, frozenset({"player", "new"}), _name_is_free),),
            presentation=Presentation("Change a player's name.", menu="more"),
        ),
    ]


def _ending_the_game(book: Rulebook) -> list[Action]:
    """Those that skip turns or cut the game short, and `reveal`, which follows the end."""
    schedule, when = book.schedule, "during a turn"
    in_turn = frozenset(phase.id for phase in schedule.stages["turn"])
    closing = {phase.id for phase in schedule.stages["closing"]}
    unscored = ", and this turn is not scored" if any(one.score for one in book.scenario.phases.turn) else ""

    def is_in_a_turn(things: FieldStore, args: Args) -> bool:
        return things[GAME]["phase"] in in_turn

    def turn_exists(things: FieldStore, args: Args) -> bool:
        return bool(things[GAME]["turn"] <= args["turn"] <= (schedule.last_turn(things) or MOST_TURNS))

    def has_more_turns(things: FieldStore, args: Args) -> bool:
        return schedule.last_turn(things) != things[GAME]["turn"]

    return [
        Action(
            "jump",
            "Jump to a turn",
            partial(_jump, book),
            in_turn,
            when,
            Syntax.from_usage("TURN", SingleParam("turn", NumberKind(1, MOST_TURNS), "Which turn is it?")),
            needs=(
                must("A jump is made during a turn.", is_in_a_turn),
                must("Give this turn or a later one, up to the last.", turn_exists, "turn"),
            ),
            presentation=Presentation(
                "Go to the start of this turn or a later one, without playing those between.", menu="more"
            ),
        ),
        Action(
            "finish",
            "End the game now",
            partial(_finish, book),
            in_turn,
            when,
            Syntax(),
            needs=(
                must(
                    "The turns are already over.", lambda things, args: things[GAME]["phase"] not in closing
                ),
            ),
            presentation=Presentation(
                "Call the game now.", menu="more", warning=f"The game is called here{unscored}."
            ),
        ),
        Action(
            builtin_action_name("last-turn", book.scenario),
            "Make this the last turn",
            _last_turn,
            in_turn,
            when,
            Syntax(),
            needs=(
                must("The last turn is called during a turn.", is_in_a_turn),
                must("This is the last turn already.", has_more_turns),
            ),
            presentation=_unlisted("Call time: the game ends when this turn has been played and scored."),
        ),
        Action(
            "reveal",
            "Show every secret",
            _reveal,
            book.vocabulary.phases_named(None),
            "",
            Syntax(),
            needs=(
                must(
                    "Secrets are shown only once the game is over.",
                    lambda things, args: things[GAME]["phase"] == OVER,
                ),
                must("Every secret is already shown.", lambda things, args: not ALL_SHOWN.of(things[GAME])),
            ),
            presentation=Presentation(
                "Once the game is over, show every secret to the table.",
                offered=never,
                warning="Everyone at the table will see every secret.",
            ),
        ),
    ]


def _unlisted(help_text: str) -> Presentation:
    return Presentation(help_text, offered=never)


def _done(tx: Transaction, args: Args) -> None:
    pass_play(tx)


def _vp(tx: Transaction, args: Args) -> None:
    tx.score(args["player"], args["points"], plain_phrase(args["reason"] or "correction"))


def _note(tx: Transaction, args: Args) -> None:
    tx.say("Note: {text}", args["text"])


def _fault_in_new_name(things: FieldStore, args: Args) -> str | None:
    others = (things[seat]["name"] for seat in things[GAME]["players"] if seat != args["player"])
    return name_fault(args["new"], others)


def _name_is_free(things: FieldStore, args: Args) -> bool:
    return _fault_in_new_name(things, args) is None


def _name_fault(things: FieldStore, args: Args) -> object:
    return plain_phrase(_fault_in_new_name(things, args) or "")


def _rename(tx: Transaction, args: Args) -> None:
    tx.say("{text} is now called {text}.", tx.things[args["player"]]["name"], args["new"])
    tx.set(args["player"], "name", args["new"])


def _jump(book: Rulebook, tx: Transaction, args: Args) -> None:
    tx.say("The game is taken up at turn {number}.", args["turn"])
    begin_turn(tx, args["turn"])
    enter_next_phase(book, tx, "turn", 0)


def _finish(book: Rulebook, tx: Transaction, args: Args) -> None:
    end_the_turns(book, tx, "closing", plain_phrase("The game was called"))


def _last_turn(tx: Transaction, args: Args) -> None:
    tx.put(GAME, LAST_TURN, tx.things[GAME]["turn"])
    tx.say("Time is called: turn {number} is the last.", tx.things[GAME]["turn"])


def _reveal(tx: Transaction, args: Args) -> None:
    tx.put(GAME, ALL_SHOWN, True)
    tx.say("Every secret is shown.", kind=LineKind.ROUTINE)
    tx.discloses = True
