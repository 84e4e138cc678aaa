"""The reason that the table is told. It is made of the move and what is public, so it tells no secret."""

from collections.abc import Iterator
from math import dist

from gm_assist.bots.legal_moves import BotChoice
from gm_assist.bots.orders import HOLD, ORDER, PLACES, Order
from gm_assist.bots.reactions import CardOffer
from gm_assist.bots.tactics.eyes import eyes_for, role_of
from gm_assist.bots.tactics.reasons.trial import for_points, target_of, tried
from gm_assist.bots.tactics.standing import measured
from gm_assist.bots.tactics.table.posts import post_of_measure
from gm_assist.bots.tactics.witness import Witness
from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.model.state import kind_of_thing
from gm_assist.engine.model.viewers import TABLE, may_see
from gm_assist.engine.rules.scoring import ScoreGroup
from gm_assist.engine.run.game import Game
from gm_assist.mechanics.cards.deck import how_many
from gm_assist.mechanics.miniatures.store import STANDING
from gm_assist.scenario.field_store import GAME, FieldStore, Seat, ThingId
from gm_assist.text import counted

_FOR_A_CARD = {
    "attacks": "to make the attack surer",
    "attacked": "to save the target",
    "enemy-charges": "to save the target",
    "enemy-walks": "to hold up an enemy",
    "enemy-retreats": "to hold up an enemy",
    "loses": "to strike back at the killer",
}
_FOR_A_REPLY = {"accept": "to take a trade that looks worth it", "decline": "to keep what it holds"}


def told_reason(game: Game, choice: BotChoice) -> str | None:
    """It follows "Bob's aim:". There is none for a secret choice, or for one that changes nothing of note."""
    things, action, order = game.state.things, choice.search.action, choice.args.get(ORDER)
    if isinstance(choice.search, CardOffer):
        return _FOR_A_CARD[choice.search.card.effect.when]
    if HOLD in choice.args:
        return None
    if PLACES in choice.args:
        return "to start well forward, where the map shows"
    if action and eyes_for(game.book).has_cards and (trade := _for_a_trade(action.name, choice)):
        return trade
    if action and action.secrecy.private(things, {}) and not action.presentation.interrupt:
        return None
    if order and not order.search.rule.number:
        return _for_a_walk(game, order)
    return _for_its_effect(game, choice) if things[GAME]["turn"] else None


def _for_its_effect(game: Game, choice: BotChoice) -> str | None:
    things, seat, order = game.state.things, choice.args[ACTOR], choice.args.get(ORDER)
    trial, target = tried(game, choice), target_of(things, choice)
    if trial and (points := for_points(game, trial, seat, TABLE, may_be_a_gift=not order)):
        points += " later" if order and not order.search.can_finish(things, order) else ""
        if target and things[target]["name"] not in points and _leads(things, target):
            return f"{points}, against {things[target]['name']}, who leads"
        return points
    if trial and (progress := _for_progress(game, trial, seat)):
        return progress
    if trial and not (target and choice.search.action) and (fact := _for_a_fact(game, trial, seat)):
        return fact
    if target and not (order and order.search.spec.carries):
        return _for_a_target(game, choice, target)
    if order and not order.search.spec.fallback and (goal := next(_goals_of(game, seat), None)):
        return f"to get on with {goal.heading}"
    return "to prepare a later move" if order or choice.search.odds else None


def _for_a_trade(action: str, choice: BotChoice) -> str | None:
    """The table is shown how many cards are offered, and how many are wanted."""
    if action != "offer":
        return _FOR_A_REPLY.get(action)
    more = how_many(choice.args["back"]) - how_many(choice.args["cards"])
    return f"to gain {counted(more, 'card')}" if more > 0 else "to change a card for a better one"


def _leads(things: FieldStore, seat: Seat) -> bool:
    return all(things[seat]["vp"] > things[one]["vp"] for one in things[GAME]["living"] if one != seat)


def _goals_of(game: Game, seat: Seat) -> Iterator[ScoreGroup]:
    """The seat's open score lines that have a name, as a Strategy's do."""
    stages, things = game.book.schedule.stages, game.state.things
    for phase in (*stages["turn"], *stages["closing"]):
        for group in phase.scoring.groups if phase.scoring else ():
            if (
                group.heading
                and not group.secrets
                and (not group.applies or group.applies(things, {"me": seat}))
            ):
                yield group


def _for_progress(game: Game, trial: Game, seat: Seat) -> str | None:
    """By a goal that reads a public field which the move changes."""
    things, changed = game.state.things, [*_changes(game, measured(game), measured(trial))]
    names = {(kind_of_thing(things, thing), name) for thing, name in changed}
    holders = {things[thing].get("owner", thing) for thing, _ in changed}
    for scorer in (seat, *(one for one in things[GAME]["living"] if one != seat and one in holders)):
        for goal in _goals_of(game, scorer):
            if names & game.book.vocabulary.stored_behind(goal.reads):
                whose = things[scorer]["name"]
                return (
                    f"to get on with {goal.heading}"
                    if scorer == seat
                    else f"to hinder {whose}'s {goal.heading}"
                )
    return None


def _for_a_fact(game: Game, trial: Game, seat: Seat) -> str | None:
    before, after = measured(game), measured(trial)
    for thing, name in _changes(game, before, after):
        if (fact := game.book.facts.recordable.get(name)) and thing in before[GAME]["players"]:
            was, now = before[thing][name], after[thing][name]
            whose = "" if thing == seat else f"{before[thing]['name']}'s "
            if fact.field.type.name == "number" and now is not None:
                return f"to {'raise' if now > (was or 0) else 'cut'} {whose}{fact.field.label} to {now}"
    return None


def _changes(game: Game, before: FieldStore, after: FieldStore) -> Iterator[tuple[ThingId, str]]:
    rules = game.book.field_rules
    for owner, field in rules.stored:
        for thing in rules.holders(before, owner) if field.spec and field.seen == "all" else ():
            if before[thing][field.name] != after[thing][field.name]:
                yield thing, field.name


def _for_a_target(game: Game, choice: BotChoice, target: Seat) -> str:
    things, seat, role = game.state.things, choice.args[ACTOR], eyes_for(game.book).role
    name, action, order = things[target]["name"], choice.search.action, choice.args.get(ORDER)
    is_masked = role is not None and not may_see(things, TABLE, target, role)
    if (
        role
        and is_masked
        and action
        and any(one.name == role.type.name for one in action.syntax.types.values())
    ):
        return f"to find out {name}'s {role.type.name}"
    if len(things[GAME]["players"]) == 2:
        return f"to wear {name} down"
    witness = Witness(game.book)
    witness.catch_up(game)
    if _leads(things, target):
        return f"to stop {name}, who leads"
    if any(aim == seat for _, aim in witness.did[target]):
        return f"to strike back at {name}"
    if role and not is_masked and role.seen != "all":
        shown = role_of(role, things, target)
        return game.book.field_rules.wording.phrase(
            (f"to hurt {{player}}, the {{{role.type.name}}}", (target, shown)), things
        )
    if order and order.search.can_finish(things, order):
        return f"to hurt {name}, who is in reach"
    return (
        f"to hurt {name}, whose {role.type.name} is still secret" if role and is_masked else f"to hurt {name}"
    )


def _for_a_walk(game: Game, order: Order) -> str | None:
    things, table, own = game.state.things, order.search.table, game.state.things[order.miniature]
    seat, start, end = own["owner"], own["at"], order.goal
    posts = [
        post
        for field, ways in table.measures
        if game.book.facts.recordable[field.name].wanted(things, {"me": seat})
        for way in ways
        if not way.spec.marker
        and way.applies(things, {"me": seat})
        and way.whose(things, {"me": seat}) == seat
        if (post := post_of_measure(table, things, way, seat)) and post.takes(own["kind"])
    ]
    for post in (one for one in posts if one.holds(end) and not one.holds(start)):
        return f"to stand {post.words}"
    enemies = [one for side in things[GAME]["living"] if side != seat for one in STANDING.of(things[side])]
    for post in (one for one in posts if not one.holds(end)):
        if dist(end, post.entry(end)) < dist(start, post.entry(start)) - 0.9 * order.gap:
            return f"to get {post.words}"
    if not enemies:
        return None
    was, now = (min((dist(things[one]["at"], at), one) for one in enemies) for at in (start, end))
    away = now[0] > was[0]
    enemy = things[(was if away else now)[1]]
    return (
        f"to {'keep away from' if away else 'close with'} {things[enemy['owner']]['name']}'s {enemy['name']}"
    )
