"""Lets a person mark the role that they suspect of another player, and shows the marks beside the names."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial

from gm_assist.engine.arguments.questions import FormAnswerOption, FormQuestion
from gm_assist.engine.model.viewers import REFEREE, TABLE, seat_of
from gm_assist.engine.run.game import Game
from gm_assist.engine.views.view import View
from gm_assist.errors import IllegalCommand
from gm_assist.mechanics.motives import deed_of_a_fact
from gm_assist.mechanics.playtest_model.schema import PlaytestSchemaMixin
from gm_assist.scenario.field_store import Seat
from gm_assist.session.suspicions import mark_suspicion, masked_players, possible_roles, suspicions_of
from gm_assist.text import listing
from gm_assist.tui.dialogs import QuestionDialog
from gm_assist.tui.game.flow import GameInputFlow
from gm_assist.tui.game.player_text import PlayerSummary
from gm_assist.tui.text.paragraphs import SECRET, styled

_TITLE = "Mark a suspicion"


def can_suspect(flow: GameInputFlow) -> bool:
    """Say whether a screen offers to mark a suspicion, which depends only on what is public."""
    return (
        flow.viewer != REFEREE and not flow.view.over and bool(flow.view.people and masked_players(flow.game))
    )


def ask_for_a_suspicion(flow: GameInputFlow) -> None:
    """Ask whom the viewer suspects, and of what. From a public screen, it first opens a private look."""
    if (seat := seat_of(flow.viewer)) is None:
        return flow.private_look(ask_for_a_suspicion)
    view, marks, clues = View(flow.game, TABLE), suspicions_of(flow.game, seat), _clues(flow.game)

    def label(other: Seat) -> str:
        name = f"{view.name(other)} ({marks[other]}?)" if other in marks else view.name(other)
        return " · ".join([name, *clues.get(other, ())])

    choices = tuple(
        FormAnswerOption(other, label(other), seat=other)
        for other in masked_players(flow.game)
        if other != seat
    )
    if not choices:
        raise IllegalCommand("Every other player's role is known.")
    question = FormQuestion("Whom do you suspect?", "pick", choices)
    return flow.host.open_page(QuestionDialog(_TITLE, question, partial(_ask_for_the_role, flow, seat), view))


def _ask_for_the_role(flow: GameInputFlow, seat: Seat, suspect: Seat) -> None:
    roles = [FormAnswerOption(role, name) for role, name in possible_roles(flow.game).items()]
    choices = (*roles, FormAnswerOption("", "No mark", key="0"))
    question = FormQuestion(f"What do you take {flow.view.name(suspect)} for?", "pick", choices)
    flow.host.open_page(
        QuestionDialog(_TITLE, question, lambda role: mark_suspicion(flow.game, seat, suspect, role or None))
    )


def _clues(game: Game) -> dict[Seat, list[str]]:
    """Return short public clues to each player's role: their deeds this deal, and any wrong guesses."""
    from gm_assist.bots.learned.public_history import history_of  # the bots are slow to import

    if PlaytestSchemaMixin.of(game.book.scenario).playtest is None:
        return {}
    things, history, names = game.state.things, history_of(game), possible_roles(game)
    clues, targets = defaultdict[Seat, list[str]](list), defaultdict[Seat, Counter[Seat]](Counter)
    facts = {deed_of_a_fact(name, raises=True): fact for name, fact in game.book.facts.recordable.items()}
    for (doer, name, other), count in history.deeds.items():
        if name in facts:
            clues[doer].append(f"{facts[name].field.label} ×{count}")
        elif other != doer and name in game.book.actions:
            targets[doer][other] += count
    for doer, counts in targets.items():
        went_for = (f"{things[other]['name']} ×{count}" for other, count in counts.most_common())
        clues[doer].append(f"went for {listing(went_for)}")
    for seat, role in sorted(history.roles_guessed):
        clues[seat] += [f"not {names[role]}"] if role in names else []
    return clues


def with_suspicions(flow: GameInputFlow, seat: Seat, players: Sequence[PlayerSummary]) -> list[PlayerSummary]:
    """Return the players' summaries for one player's private screen, tagged with that player's suspicions.

    While any role is still secret, each summary keeps a single tag, so that all the players fit on the
    screen.
    """
    marks, is_short = suspicions_of(flow.game, seat), bool(flow.view.turn and masked_players(flow.game))
    return [
        player._replace(tags=[styled(f"{marks[player.seat]}?", SECRET)])
        if player.seat in marks
        else player._replace(tags=player.tags[: 1 if is_short else None])
        for player in players
    ]
