"""Words a tactician's reasons for a move: the one that every player is told, and the one that it keeps.

The public reason is made only of the move and of what everyone can see, so it tells no secret. The private
reason goes into the log for the bot's seat alone, and comes out with the other secrets.
"""

from collections.abc import Iterator
from contextlib import suppress

from gm_assist.autoplay.choices import RedeploymentDecision
from gm_assist.autoplay.legal_moves import ChosenMove
from gm_assist.autoplay.order_results import DeclaredOrder
from gm_assist.autoplay.orders import MiniatureOrder
from gm_assist.autoplay.reactions import PlayableReactionCard
from gm_assist.bots.learned.features import features_of, role_of
from gm_assist.bots.learned.public_history import PublicActionHistory
from gm_assist.bots.learned.scores import measured_now, projected_vp
from gm_assist.bots.positional.scoring_areas import area_of_measure
from gm_assist.engine.model.state import kind_of_thing
from gm_assist.engine.model.viewers import TABLE, Viewer, may_see
from gm_assist.engine.rules.scoring import AlternativeScoringRules
from gm_assist.engine.run.game import Game
from gm_assist.errors import CommandRefused
from gm_assist.mechanics.cards.deck import how_many
from gm_assist.mechanics.miniatures.store import STANDING
from gm_assist.scenario.field_store import GAME, FieldStore, Seat, ThingId
from gm_assist.text import counted

_FOR_A_CARD = {
    "enemy-checks": "to make a rival fail a check",
    "attacks": "to make the attack surer",
    "attacked": "to save the target",
    "enemy-charges": "to save the target",
    "enemy-walks": "to hold up an enemy",
    "enemy-retreats": "to hold up an enemy",
    "loses": "to strike back at the killer",
}
_FOR_A_REPLY = {"accept": "to take a trade that looks worth it", "decline": "to keep what it holds"}


# The reason that every player is told


def public_reason(game: Game, choice: ChosenMove | RedeploymentDecision) -> str | None:
    """Return the words that follow "Bob's aim:" in the log, such as "to gain 2 VP".

    The result is None for a secret choice, and for one that changes nothing of note.
    """
    if isinstance(choice, RedeploymentDecision):
        return "to start well forward, where the map shows"
    if isinstance(choice.finder, PlayableReactionCard):
        card = choice.finder.card
        if card.effect.when != "loses" and any(command.args.get("dice") for command in card.then):
            return "to improve its roll" if card.effect.when == "attacks" else "to spoil an enemy's roll"
        return _FOR_A_CARD[card.effect.when]
    things, action = game.state.things, choice.finder.action
    if action and features_of(game.book).has_cards and (trade := _for_a_trade(action.name, choice)):
        return trade
    if action and action.secrecy.private(things, {}) and not action.presentation.interrupt:
        return None
    if isinstance(choice, MiniatureOrder) and not choice.finder.rule.number:
        return _for_a_walk(game, choice)
    return _for_its_effect(game, choice) if things[GAME]["turn"] else None


def _for_its_effect(game: Game, choice: ChosenMove) -> str | None:
    """Give the first that applies of: the VP that a move brings, a goal, a fact, and the player aimed at."""
    things, seat, order = (
        game.state.things,
        choice.seat,
        choice if isinstance(choice, MiniatureOrder) else None,
    )
    after, target = game_after(game, choice), player_aimed_at(things, choice)
    if after and (points := points_in_words(game, after, seat, TABLE, may_be_a_gift=not order)):
        points += " later" if order and not order.can_be_finished(things) else ""
        if target and things[target]["name"] not in points and _leads(things, target):
            return f"{points}, against {things[target]['name']}, who leads"
        return points
    if after and (progress := _for_progress(game, after, seat)):
        return progress
    if after and not (target and choice.finder.action) and (fact := _for_a_fact(game, after, seat)):
        return fact
    if target and not (order and order.finder.spec.carries):
        return _for_a_target(game, choice, target)
    if order and not order.finder.spec.fallback and (goal := next(_goals_of(game, seat), None)):
        return f"to get on with {goal.heading}"
    return "to prepare a later move" if order or choice.finder.odds else None


def _for_a_trade(action: str, choice: ChosenMove) -> str | None:
    """Give a reason for a trade from the numbers of cards offered and wanted, which everyone is shown."""
    if action != "offer":
        return _FOR_A_REPLY.get(action)
    more = how_many(choice.args["back"]) - how_many(choice.args["cards"])
    return f"to gain {counted(more, 'card')}" if more > 0 else "to change a card for a better one"


def _leads(things: FieldStore, seat: Seat) -> bool:
    return all(things[seat]["vp"] > things[other]["vp"] for other in things[GAME]["living"] if other != seat)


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


def _for_a_fact(game: Game, after: Game, seat: Seat) -> str | None:
    """Name a numeric fact that the move raises or lowers."""
    old, new = measured_now(game), measured_now(after)
    for thing, name in _public_changes(game, old, new):
        if (fact := game.book.facts.recordable.get(name)) and thing in old[GAME]["players"]:
            was, now = old[thing][name], new[thing][name]
            whose = "" if thing == seat else f"{old[thing]['name']}'s "
            if fact.field.type.name == "number" and now is not None:
                return f"to {'raise' if now > (was or 0) else 'cut'} {whose}{fact.field.label} to {now}"
    return None


def _public_changes(game: Game, before: FieldStore, after: FieldStore) -> Iterator[tuple[ThingId, str]]:
    rules = game.book.field_rules
    for owner, field in rules.stored:
        for thing in rules.holders(before, owner) if field.spec and field.seen == "all" else ():
            if before[thing][field.name] != after[thing][field.name]:
                yield thing, field.name


def _for_a_target(game: Game, choice: ChosenMove, target: Seat) -> str:
    """Give a reason for aiming a move at a player, from what everyone knows of that player."""
    things, role = game.state.things, features_of(game.book).role
    name, action = things[target]["name"], choice.finder.action
    is_masked = role is not None and not may_see(things, TABLE, target, role)
    argument_types = [kind.name for kind in action.syntax.types.values()] if action else []
    if role and is_masked and role.type.name in argument_types:
        return f"to find out {name}'s {role.type.name}"
    if len(things[GAME]["players"]) == 2:
        return f"to wear {name} down"
    if _leads(things, target):
        return f"to stop {name}, who leads"
    history = PublicActionHistory(game.book)
    history.catch_up(game)
    if any(victim == choice.seat for _, victim in history.did[target]):
        return f"to strike back at {name}"
    if role and not is_masked and role.seen != "all":
        phrase = f"to hurt {{player}}, the {{{role.type.name}}}", (target, role_of(role, things, target))
        return game.book.field_rules.wording.phrase(phrase, things)
    if isinstance(choice, MiniatureOrder) and choice.can_be_finished(things):
        return f"to hurt {name}, who is in reach"
    return (
        f"to hurt {name}, whose {role.type.name} is still secret" if role and is_masked else f"to hurt {name}"
    )


def _for_a_walk(game: Game, order: MiniatureOrder) -> str | None:
    """Give a reason for a walk to a point: a scoring area that it enters or nears, or else the
    nearest enemy.
    """
    things, table, figure = game.state.things, order.finder.table, game.state.things[order.miniature]
    seat, start, end, me, ground = (
        order.seat,
        figure["at"],
        order.goal,
        {"me": order.seat},
        table.ground(things),
    )
    areas = [
        area
        for field, measures in table.measures
        if game.book.facts.recordable[field.name].wanted(things, me)
        for measure in measures
        if not measure.spec.marker and measure.applies(things, me) and measure.whose(things, me) == seat
        if (area := area_of_measure(table, things, measure, seat)) and area.counts(figure["kind"])
    ]
    for area in areas:
        if area.contains(end) and not area.contains(start):
            return f"to stand {area.words}"
    for area in (area for area in areas if not area.contains(end)):
        before, after = (ground.distance(point, area.entry(point)) for point in (start, end))
        if after < before - 0.9 * order.walk_length:
            return f"to get {area.words}"
    sides = (side for side in things[GAME]["living"] if side != seat)
    if not (enemies := [enemy for side in sides for enemy in STANDING.of(things[side])]):
        return None
    was, now = (
        min((ground.distance(things[enemy]["at"], point), enemy) for enemy in enemies)
        for point in (start, end)
    )
    away = now[0] > was[0]
    enemy = things[(was if away else now)[1]]
    return (
        f"to {'keep away from' if away else 'close with'} {things[enemy['owner']]['name']}'s {enemy['name']}"
    )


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


def points_in_words(
    game: Game, after: Game, seat: Seat, viewer: Viewer, *, may_be_a_gift: bool = False
) -> str | None:
    """Word the change in projected VP that a viewer can see, such as "to gain 1 VP and deny Ann 2 VP"."""
    old, new = projected_vp(game, viewer), projected_vp(after, viewer)
    loser = min(old, key=lambda other: new[other] - old[other] if other != seat else 0)
    parts = [f"gain {new[seat] - old[seat]} VP"] if new[seat] > old[seat] else []
    if loser != seat and new[loser] < old[loser]:
        parts.append(f"deny {game.state.things[loser]['name']} {old[loser] - new[loser]} VP")
    if not parts and (helped := [other for other in old if other != seat and new[other] > old[other]]):
        return f"to win over {game.state.things[helped[0]]['name']}" if may_be_a_gift else None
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
