"""The commands that every scenario has."""

from collections.abc import Sequence
from dataclasses import replace

from gm_assist.engine.arguments.kinds import ANY_PLAYER, MemberKind, NumberKind, ValueKind
from gm_assist.engine.arguments.param import Param, SingleParam
from gm_assist.engine.arguments.player_names import NameKind, name_fault
from gm_assist.engine.arguments.usage import read_usage
from gm_assist.engine.compile.actions import free_name
from gm_assist.engine.compile.steps import Effect
from gm_assist.engine.model.state import ALL_SHOWN, LAST_TURN
from gm_assist.engine.model.transaction import Transaction
from gm_assist.engine.model.wording import plain_phrase
from gm_assist.engine.rules.action import Action, Requirement, always, never, requirement
from gm_assist.engine.rules.answer_rules import AnswerRule, consistent_answers
from gm_assist.engine.rules.facts import Fact, FactsParam, record_facts
from gm_assist.engine.run.perform import next_phase
from gm_assist.engine.run.phases import MOST_TURNS, begin_turn, end_the_turns, enter_next_phase
from gm_assist.engine.run.turns import pass_play
from gm_assist.scenario.expressions.fields import OVER
from gm_assist.scenario.expressions.vocabulary import Vocabulary
from gm_assist.scenario.field_store import GAME, Args, Evaluator, FieldStore
from gm_assist.scenario.limits import LARGEST

META_COMMANDS = {
    "new": ("SCENARIO NAME... [OPTION=VALUE...]", "Start a game."),
    "force": ("COMMAND", "Overrule a rule or a phase. The log says so."),
    "undo": ("", "Take back the last command."),
    "redo": ("", "Put back the last command undone."),
    "clock": ("start|pause|restart", "Work the clock, where there is one."),
    "view": ("table|referee|NAME", "Choose whose view is shown."),
}
"""Words of the language that are not moves in a game."""


def basic_actions(
    vocabulary: Vocabulary, facts: dict[str, Fact], rules: Sequence[AnswerRule], last_turn: Evaluator
) -> list[Action]:
    ever, playing = vocabulary.phases_named(None), vocabulary.phases_named(["any"])
    turn_phases = vocabulary.scenario.phases.turn
    in_turn = frozenset(phase.id for phase in turn_phases)
    activations = frozenset(phase.id for phase in turn_phases if phase.activations)
    phases = vocabulary.fields["game"]["phase"].type.members
    player = SingleParam("player", ANY_PLAYER, "Who?")

    def action(
        name: str, label: str, effect: Effect, allowed: frozenset[str], usage: str, *params: Param
    ) -> Action:
        when = "during a turn" if allowed == in_turn else "while players activate"
        return Action(
            name, label, effect, allowed, when, _HELP[name], usage, read_usage(usage), params, offered=never
        )

    def turn_exists(things: FieldStore, args: Args) -> bool:
        return bool(things[GAME]["turn"] <= args["turn"] <= (last_turn(things, {}) or MOST_TURNS))

    target = SingleParam(
        "phase", MemberKind("phase", {phase: phase for phase in phases}), "To which phase?", optional=True
    )
    points = SingleParam(
        "points", NumberKind(-LARGEST, LARGEST), "How many VP? A minus sign takes them away."
    )
    reason = SingleParam("reason", ValueKind(), "Why?", many=True, optional=True)
    actions = [
        action("next", "Next phase", next_phase, playing, "[PHASE]", target),
        action("done", "End an activation", _done, activations, ""),
        action("set", "Record a fact", record_facts, playing, "PLAYER FACTS...", player, FactsParam(facts)),
        action("vp", "Give or take VP", _vp, ever, "PLAYER POINTS [REASON...]", player, points, reason),
        action(
            "note",
            "Add a note to the log",
            _note,
            ever,
            "TEXT...",
            SingleParam("text", ValueKind(), "Note", many=True),
        ),
        action(
            "rename",
            "Rename a player",
            _rename,
            ever,
            "PLAYER NEW",
            player,
            SingleParam("new", NameKind(), "New name"),
        ),
        action(
            "jump",
            "Jump to a turn",
            _jump,
            in_turn,
            "TURN",
            SingleParam("turn", NumberKind(1, MOST_TURNS), "Which turn is it?"),
        ),
        action("finish", "End the game now", _finish, in_turn, ""),
        action("last-turn", "Make this the last turn", _last_turn, in_turn, ""),
        action("reveal", "Show every secret", _reveal, ever, ""),
    ]
    named = {action.name: action for action in actions}
    for name in ("note", "rename", "jump", "finish"):
        named[name].menu, named[name].offered = "more", always
    named["vp"].menu, named["vp"].offered, named["vp"].key = "ledger", always, "e"
    named["set"].usage = "PLAYER FACT=VALUE..."
    named["done"].needs = (
        requirement("Nobody is active.", lambda t, a: t[GAME]["active"] is not None, forceable=False),
    )
    named["vp"].needs = (
        requirement("Give a number of VP other than 0.", lambda t, a: a["points"], "points", forceable=False),
    )
    named["rename"].needs = (
        Requirement(_name_is_free, _name_fault, frozenset({"player", "new"}), _name_is_free),
    )
    named["jump"].needs = (
        requirement(
            "A jump is made during a turn.", lambda t, a: t[GAME]["phase"] in in_turn, forceable=False
        ),
        requirement("Give this turn or a later one, up to the last.", turn_exists, "turn", forceable=False),
    )
    named["finish"].needs = (
        requirement(
            "The turns are already over.", lambda t, a: t[GAME]["phase"] not in closing, forceable=False
        ),
    )
    closing = {phase.id for phase in vocabulary.scenario.phases.closing}
    scored = any(phase.score for phase in turn_phases)
    named["finish"].warning = f"The game is called here{', and this turn is not scored' * scored}."
    named["last-turn"].name = free_name("last-turn", vocabulary.scenario)
    named["last-turn"].needs = (
        requirement(
            "The last turn is called during a turn.",
            lambda t, a: t[GAME]["phase"] in in_turn,
            forceable=False,
        ),
        requirement(
            "This is the last turn already.", lambda t, a: last_turn(t, a) != t[GAME]["turn"], forceable=False
        ),
    )
    named["set"].needs = (consistent_answers(rules, lambda things, args: [things]),)
    named["reveal"].needs = (
        requirement(
            "Secrets are shown only once the game is over.",
            lambda t, a: t[GAME]["phase"] == OVER,
            forceable=False,
        ),
        requirement("Every secret is already shown.", lambda t, a: not t[GAME][ALL_SHOWN], forceable=False),
    )
    named["reveal"].warning = "Everyone at the table will see every secret."
    return [replace(action) for action in actions]  # which sorts the needs that they have just been given


_HELP = {
    "next": "Leave the phase, or go on until PHASE. The app settles what is still open.",
    "done": "Pass play to the next player in the order.",
    "set": "Record what is true on the table.",
    "vp": "A correction, or points from outside the scenario.",
    "note": "Add a line to the log.",
    "rename": "Change a player's name.",
    "jump": "Go to the start of this turn or a later one, without playing those between.",
    "finish": "Call the game now.",
    "last-turn": "Call time: the game ends when this turn has been played and scored.",
    "reveal": "Once the game is over, show every secret to the table.",
}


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


def _jump(tx: Transaction, args: Args) -> None:
    tx.say("The game is taken up at turn {number}.", args["turn"])
    begin_turn(tx, args["turn"])
    enter_next_phase(tx, "turn", 0)


def _finish(tx: Transaction, args: Args) -> None:
    end_the_turns(tx, "closing", plain_phrase("The game was called"))


def _last_turn(tx: Transaction, args: Args) -> None:
    tx.set(GAME, LAST_TURN, tx.things[GAME]["turn"])
    tx.say("Time is called: turn {number} is the last.", tx.things[GAME]["turn"])


def _reveal(tx: Transaction, args: Args) -> None:
    tx.set(GAME, ALL_SHOWN, True)
    tx.say("Every secret is shown.")
    tx.discloses = True
