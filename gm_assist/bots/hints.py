"""What a tactician would do in a person's seat, knowing only what that seat knows."""

from random import Random

from gm_assist.bots.legal_moves import BotChoice, Prompt
from gm_assist.bots.order_words import OrderWords
from gm_assist.bots.orders import HOLD, ORDER
from gm_assist.bots.phase_moves import moves_by_phase
from gm_assist.bots.scheduler import Scheduler
from gm_assist.bots.table_scheduler import TableScheduler
from gm_assist.bots.tactics.policy import Policy
from gm_assist.bots.tactics.reasons.told import told_reason
from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.views.menus import Menu
from gm_assist.mechanics.miniatures.store import can_act
from gm_assist.scenario.field_store import GAME, Seat

_DRAWS = 15
_NOTHING = "Hint: there is nothing better to do now than to go on."


def hint(scheduler: Scheduler, policy: Policy, seat: Seat) -> str:
    """The move that the policy makes most often. The scheduler is a copy that may be spoiled."""
    scheduler.rng = Random(0)
    if (prompt := _prompt_for(scheduler, seat)) is None:
        return _NOTHING
    choices = [policy(scheduler, prompt) for _ in range(_DRAWS)]
    worded = [_worded(scheduler, seat, one) if isinstance(one, BotChoice) else "" for one in choices]
    choice = choices[worded.index(words := max(worded, key=worded.count))]
    if not isinstance(choice, BotChoice):
        return _NOTHING
    reason = told_reason(scheduler.game, choice)
    return f"Hint: {words}, {reason}." if reason else f"Hint: {words}."


def _prompt_for(scheduler: Scheduler, seat: Seat) -> Prompt | None:
    things, moves = scheduler.game.state.things, scheduler.follow()
    if moves is None or things[seat]["out"]:
        return None
    later = (one for own in moves_by_phase(scheduler.game.book).values() for one in own.owed)
    for action, ways, open_choices, check in (*moves.owed, *later):  # a choice may be open before it is due
        if (
            moves.phase.id in action.phases
            and ways
            and any(args.get(ACTOR) == seat and not check(things, args) for args in open_choices(things))
        ):
            return Prompt(seat, ways, False)
    if things[GAME]["active"] != seat:
        return Prompt(seat, moves.in_a_window, True)
    if isinstance(scheduler, TableScheduler) and can_act(things, seat):
        return Prompt(seat, scheduler.searches, False)
    return Prompt(seat, moves.in_a_go, True)


def _worded(scheduler: Scheduler, seat: Seat, choice: BotChoice) -> str:
    things, wording = scheduler.game.state.things, scheduler.game.book.field_rules.wording
    if miniature := choice.args.get(HOLD):
        return f"{OrderWords(things, wording).token(miniature)} stays where it is"
    if order := choice.args.get(ORDER):
        return OrderWords(things, wording).plan(order)
    if say := choice.search.move.say:
        return wording.phrase(say(things, choice.args), things)
    sentence = Menu(scheduler.game, seat).sentence(choice.commands(things, success=True)[0])
    return sentence.replace(f": {things[seat]['name']}, ", ": ", 1).removesuffix(".")
