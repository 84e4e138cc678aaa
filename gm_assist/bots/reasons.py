"""Puts into words the public reason for a tactician's move, which is logged for every player to read.

A reason is given only if the bot would have chosen otherwise without it, and only from what everyone can see.
A learned weight is not a reason, so a move that was drawn by learned weights has none.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from gm_assist.autoplay.choices import BotDecisionContext, RedeploymentDecision
from gm_assist.autoplay.legal_moves import ChosenMove
from gm_assist.autoplay.order_results import DeclaredOrder
from gm_assist.autoplay.orders import MiniatureOrder
from gm_assist.autoplay.projected_scores import measured_now, projected_vp
from gm_assist.autoplay.reactions import PlayableReactionCard
from gm_assist.bots.positional.paying_moves import is_a_secret_choice
from gm_assist.bots.tactician import TacticianBot, is_on_a_table_with_vp
from gm_assist.engine.model.state import kind_of_thing
from gm_assist.engine.model.viewers import TABLE, Viewer
from gm_assist.engine.rules.scoring import AlternativeScoringRules
from gm_assist.engine.run.game import Game
from gm_assist.errors import CommandRefused
from gm_assist.scenario.field_store import GAME, FieldStore, Seat, ThingId

_FOR_A_CARD = {
    "enemy-checks": "to make a rival fail a check",
    "attacks": "to make the attack surer",
    "attacked": "to save the target",
    "enemy-charges": "to save the target",
    "enemy-walks": "to hold up an enemy",
    "enemy-retreats": "to hold up an enemy",
    "loses": "to strike back at the killer",
}


def public_reason(
    situation: BotDecisionContext, tactician: TacticianBot, choice: ChosenMove | RedeploymentDecision
) -> str | None:
    """Return the words that follow "Bob's aim:" in the log, such as "to gain 2 VP", or None for no reason."""
    game = situation.game
    if isinstance(choice, RedeploymentDecision):
        return None
    if isinstance(choice.finder, PlayableReactionCard):
        card = choice.finder.card
        if card.effect.when != "loses" and any(command.args.get("dice") for command in card.then):
            return "to improve its roll" if card.effect.when == "attacks" else "to spoil an enemy's roll"
        return _FOR_A_CARD[card.effect.when]
    if not is_on_a_table_with_vp(situation) or _may_tell_a_secret(game, choice):
        return None
    if not isinstance(choice, MiniatureOrder):  # it makes such a move for its VP, if it pays any
        return (
            points_in_words(game, after, choice.seat, TABLE) if (after := game_after(game, choice)) else None
        )
    from gm_assist.bots.positional.aims import OrderAims  # NumPy is slow to import

    aims = OrderAims(situation, tactician.commander(situation, choice.seat), choice)
    return aims.reason(partial(_for_an_objective, game, choice))


def _may_tell_a_secret(game: Game, choice: ChosenMove) -> bool:
    """Say whether a choice is made in private, or by a player whose team is a secret."""
    rules = game.book.field_rules
    has_secret_teams = (teams := rules.scenario.teams) and rules.fields["player"][teams].seen != "all"
    return bool(has_secret_teams) or is_a_secret_choice(game.state.things, choice.finder)


def _for_an_objective(game: Game, order: MiniatureOrder) -> str | None:
    """Describe the VP that an objective order would score, or else the goal that it advances, if any."""
    if (after := game_after(game, order)) is None:
        return None
    return points_in_words(game, after, order.seat, TABLE) or _for_progress(game, after, order.seat)


def _goals_of(game: Game, seat: Seat) -> Iterator[AlternativeScoringRules]:
    """Yield the groups of score lines that apply to a player, are public, and have a name, as a
    Strategy has.
    """
    stages, things = game.book.schedule.stages, game.state.things
    for phase in (*stages["turn"], *stages["closing"]):
        for group in phase.scoring.groups if phase.scoring else ():
            if (
                group.heading
                and not group.secrets
                and (not group.applies or group.applies(things, {"me": seat}))
            ):
                yield group


def _for_progress(game: Game, after: Game, seat: Seat) -> str | None:
    """Name a goal, the player's own or a rival's, that reads a public field which the move changes."""
    things, changed = game.state.things, [*_public_changes(game, measured_now(game), measured_now(after))]
    fields = {(kind_of_thing(things, thing), name) for thing, name in changed}
    holders = {things[thing].get("owner", thing) for thing, _ in changed}
    for scorer in (seat, *(other for other in things[GAME]["living"] if other != seat and other in holders)):
        for goal in _goals_of(game, scorer):
            if fields & game.book.vocabulary.stored_behind(goal.reads):
                if scorer == seat:
                    return f"to get on with {goal.heading}"
                return f"to hinder {things[scorer]['name']}'s {goal.heading}"
    return None


def _public_changes(game: Game, before: FieldStore, after: FieldStore) -> Iterator[tuple[ThingId, str]]:
    rules = game.book.field_rules
    for owner, field in rules.stored:
        for thing in rules.holders(before, owner) if field.spec and field.seen == "all" else ():
            if before[thing][field.name] != after[thing][field.name]:
                yield thing, field.name


# What a move would do


def game_after(game: Game, choice: ChosenMove) -> Game | None:
    """Return a copy of the game in which the move has succeeded.

    The result is None if the move may yet fail and its success could tell a secret.
    """
    things, after, action = game.state.things, game.branch(0), choice.finder.action
    is_an_order = isinstance(choice, MiniatureOrder)
    may_fail = is_an_order or choice.finder.odds
    if may_fail and action and (action.secrecy.discloses or action.secrecy.checks_secrets):
        return None
    if isinstance(choice, MiniatureOrder):
        is_short = choice.target is None and not choice.can_be_finished(things)
        commands = DeclaredOrder(choice).commands(things, "short" if is_short else "done")
    else:
        commands = choice.commands(things, success=True)
    with suppress(CommandRefused):
        after.play(*(command._replace(forced=is_an_order) for command in commands))
    return None if not after.done or (may_fail and after.done[-1].step.discloses) else after


def points_in_words(game: Game, after: Game, seat: Seat, viewer: Viewer) -> str | None:
    """Word the change in projected VP that a viewer can see, such as "to gain 1 VP and deny Ann 2 VP"."""
    old, new = projected_vp(game, viewer), projected_vp(after, viewer)
    loser = min(old, key=lambda other: new[other] - old[other] if other != seat else 0)
    parts = [f"gain {new[seat] - old[seat]} VP"] if new[seat] > old[seat] else []
    if loser != seat and new[loser] < old[loser]:
        parts.append(f"deny {game.state.things[loser]['name']} {old[loser] - new[loser]} VP")
    return f"to {' and '.join(parts)}" if parts else None


def player_aimed_at(things: FieldStore, choice: ChosenMove) -> Seat | None:
    """Return the first other player whom a move names, or None if it names none."""
    args, action = choice.args, choice.finder.action
    if isinstance(choice, MiniatureOrder):
        named = [args.get("foe") or args.get("whose")]
    else:
        types = action.syntax.types if action else {}
        values = [args.get(name) for name, kind in types.items() if (kind.item or kind).name == "player"]
        if "card" in args:
            values += [value for _, value in args.get("details", ()) if type(value) is int]
        named = [player for value in values for player in (value if isinstance(value, tuple) else [value])]
        named += [change.player(things, args) for change in choice.finder.move.changes]
    return next(
        (player for player in named if player in things[GAME]["players"] and player != choice.seat), None
    )
