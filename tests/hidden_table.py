"""A real table that the app cannot see, and a player at it who answers the bots' order lists.

The app plays a game with `table=miniatures`. The true table has its own terrain, deployment, bases, wounds
and hands, and is played by the full rules of a game on screen. The app learns only what a player would say:
which line applied and how it ended, the scenario's own actions, and the answers to the scoring questions.

The first seat is the player's, and a tactician that sees the true table plays it. Nobody plays a reaction
card, since the two tables would each want to play it.
"""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from functools import partial
from math import cos, dist, sin, tau
from random import Random

from shapely import LineString, Point

from gm_assist.autoplay.activation import ActivationPauseReason, MiniatureActivationProgress
from gm_assist.autoplay.choices import (
    DecisionRequest,
    HoldPositionDecision,
    MiniatureOrderRequest,
    MoveDecisionRequest,
    NoMoveReason,
    ReactionCardRequest,
)
from gm_assist.autoplay.cursor import AutoplayCursor
from gm_assist.autoplay.deployment import forward_deployment
from gm_assist.autoplay.live import LiveGameWithBots
from gm_assist.autoplay.models import lay_table, model_of
from gm_assist.autoplay.orders import MiniatureOrder, walk_to
from gm_assist.autoplay.phase_moves import orders_of
from gm_assist.autoplay.real_table.answers import possible_targets
from gm_assist.autoplay.real_table.estimate import inches_of_movement
from gm_assist.autoplay.real_table.landmarks import (
    STAY,
    AwayFrom,
    Enemies,
    Marker,
    Place,
    Terrain,
    own_drifting_marker,
)
from gm_assist.autoplay.real_table.lines import LineKind
from gm_assist.autoplay.resolvers import AUTOMATIC
from gm_assist.bots.pool import BotPool
from gm_assist.engine.model.records import BotSeatsChanged
from gm_assist.engine.model.state import GameState
from gm_assist.engine.rules.action import Command
from gm_assist.engine.run.game import Game
from gm_assist.engine.run.judging import begin_transaction
from gm_assist.engine.run.opening import open_game
from gm_assist.errors import CommandRefused
from gm_assist.mechanics.miniatures import store
from gm_assist.mechanics.miniatures.activation import act, activation_allowance
from gm_assist.mechanics.miniatures.attempts import spot_fault
from gm_assist.mechanics.miniatures.fighting.steps import next_step
from gm_assist.mechanics.miniatures.sight import engagers, put_at
from gm_assist.mechanics.miniatures.store import MARKERS, READY, STANDING, acting, all_standing, position
from gm_assist.mechanics.miniatures.surroundings import Surroundings
from gm_assist.scenario.expressions.fields import OVER
from gm_assist.scenario.field_store import GAME

PLAYER = 1
_WORTH_A_DETOUR = 1.5
"""The inches of progress that a player gives up to end a move in cover."""
_TRUE_OF_THE_GAME = [
    one.key for one in (store.PLAY_MODE, store.TERRAIN, store.ACTING, store.PENDING, store.HOLDING)
]
_TRUE_OF_A_SIDE = [one.key for one in (READY, STANDING, store.DUEL_HAND, store.DUEL_DISCARDS)]
_TRUE_OF_A_SIDE += ["standing", "fallen", "knocked_down"]


def _spots_round(centre):
    """Yield a point, and then others in ever wider rings round it."""
    yield centre
    for inches in (0.5, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 15, 18, 24, 30):
        for turn in range(24):
            angle = tau * turn / 24
            yield round(centre[0] + inches * cos(angle), 2), round(centre[1] + inches * sin(angle), 2)


class BotsWithoutReactions(BotPool):
    def bot_for(self, prompt):
        bot = self.bot("tactician")
        return lambda situation, asked: (
            NoMoveReason.PASSED if isinstance(asked, ReactionCardRequest) else bot(situation, asked)
        )

    def reasons_for(self, situation, decision):
        return ()


class HiddenTableGame:
    """One game of bots against a player. With `bots_see`, the bots see the true table too."""

    def __init__(self, book, players, seed, *, bots_see=False, options=None):
        names = ["Ann", "Bob", "Cy", "Dee"][:players]
        self.app = Game(book, replace(open_game(book, names, options or {}), seed=seed))
        self.app.play(lay_table(book, "miniatures"))
        self.book, self.table, self.rng, self.bots_see = book, orders_of(book).table, Random(seed), bots_see
        self.bots = BotsWithoutReactions(self.app)
        self.live = LiveGameWithBots(self.app, self.bots)
        self.truth = None
        """The fields of the true table, as they were when something last happened on it."""
        self.used_terrain = {seat: set() for seat in range(1, players + 1)}
        self.counts, self.keys, self.failures = Counter(), Counter(), []
        self._keys_so_far = 0
        self.on_an_order = lambda orders, line: None

    def play(self, last_turn=None):
        app, phase = self.app, None
        while (of_game := app.state.things[GAME])["phase"] != OVER and of_game["turn"] <= (last_turn or 99):
            if self.truth is None and store.DEPLOYED.of(of_game):
                self._deploy()
            if phase != (phase := (of_game["turn"], of_game["phase"])) and of_game["turn"]:
                self._enter(of_game["phase"])
                if of_game["phase"] in self.table.phases:
                    self._activations()
                continue
            self._seat_bots(player_too=True)
            self.live.step()
        return self

    def vp_of_the_bots(self):
        things = self.app.state.things
        return sum(things[seat]["vp"] for seat in things[GAME]["players"] if seat != PLAYER)

    def _seat_bots(self, *, player_too):
        seats = [seat for seat in self.app.state.things[GAME]["players"] if player_too or seat != PLAYER]
        if {*seats} != {*self.app.settings.bots}:
            self.app.remember(BotSeatsChanged(tuple((seat, "tactician") for seat in seats)))
        self.live.resolver = AUTOMATIC if player_too else None

    # The true table

    def _deploy(self):
        """Deploy again from where the app did, with other terrain and another layout."""
        deploying = next(past for past in self.app.done if store.DEPLOYED.of(past.after.things[GAME]))
        game = self.app.branch(self.rng.getrandbits(32))
        game.state = deploying.before.fork()
        game.state.write(GAME, store.PLAY_MODE.key, "screen")
        if self.table.spec.terrain:
            game.play(Command(self.table.names["lay-terrain"], {"layout": 100 + self.rng.randrange(8)}))
        game.play(Command(self.table.names["deploy"], {}))
        known, ground = self.app.state.things, self.table.ground(game.state.things)
        for marker in MARKERS.of(known[GAME]):  # a bot chooses where its own markers go, if there is room
            fields = game.state.things[marker]
            is_a_bots = fields["owner"] not in (None, PLAYER) and fields["sign"] not in self.table.spec.solid
            spots = (
                spot
                for spot in _spots_round(known[marker]["at"])
                if ground.has_room_for(spot, fields["radius"])
            )
            if is_a_bots:
                game.state.write(marker, "at", next(spots))
        for seat in game.state.things[GAME]["living"]:
            if commands := forward_deployment(self.table, game, seat):
                game.play(*commands)
        self.truth, self._first_dropped = game.state.things, len(game.state.things)

    def _overlaid(self):
        """Return the app's game, with the true table in place of its map."""
        known, truth = self.app.state.things, self.truth
        things = [dict(fields) for fields in known]
        for token in range(self._first_dropped):
            if "at" in truth[token]:
                things[token] = dict(truth[token])
        for thing in (GAME, *known[GAME]["players"]):
            for key in _TRUE_OF_A_SIDE if thing else _TRUE_OF_THE_GAME:
                things[thing].pop(key, None)
                things[thing] |= {key: truth[thing][key]} if key in truth[thing] else {}
        markers = [marker for marker in MARKERS.of(truth[GAME]) if marker < self._first_dropped]
        for marker in MARKERS.of(truth[GAME]):
            if marker >= self._first_dropped:
                markers.append(len(things))
                things.append(dict(truth[marker]))
        things[GAME][MARKERS.key] = tuple(markers)
        game = self.app.after_steps(len(self.app.done))
        game.seed, game.serial = self.rng.getrandbits(32), self.app.serial
        game.state = GameState(things, self.app.state.last_line, self.app.state.ledger)
        return game

    def _enter(self, phase):
        """Do on the true table what a new phase does, and answer the phase's questions from it."""
        tx = begin_transaction(self.book, self._overlaid().state, self.rng.getrandbits(32), 0)
        for effect in self.book.registry.on_entering.get(phase, ()):
            effect(tx, {})
        self.truth = tx.things
        asked = {fact.field.name for fact in self.book.schedule.phases[phase].asks}
        known, answers = self.app.state.things, []
        for seat in known[GAME]["players"]:
            facts = [
                (field.name, tx.things[seat][field.name])
                for field, _ in self.table.measures
                if field.name in asked
            ]
            facts = [fact for fact in facts if fact[1] is not None]
            wrong = tuple(fact for fact in facts if fact[1] != known[seat][fact[0]])
            self.counts.update(facts=len(facts), wrong_facts=len(wrong))
            answers += [(seat, wrong)] if wrong else []
        for seat, facts in answers:
            self._record(Command("set", {"player": seat, "facts": facts}))

    def _run(self, game, seat, bot, first=None):
        """Play on the true table until a seat's activation is over, or with `first` until that order is."""
        cursor = AutoplayCursor(game, model_of(self.book).chances(), Random(self.rng.getrandbits(32)))
        cursor.agenda()
        ready = len(READY.of(game.state.things[seat]))
        cursor.activation = activation = MiniatureActivationProgress(orders_of(self.book), seat, ready, True)
        if first:
            activation.orders = _WithoutFallbacks(activation.orders)
            activation.declare(cursor, first)
        while game.state.things[GAME]["phase"] in self.table.phases:
            cursor.state_cache.clear()
            if not next_step(game.state.things) and (owed := self._owed(game)):
                game.play(owed)
                continue
            if first and not (next_step(game.state.things) or activation.declared or activation.unfinished):
                return
            step = activation.next_step(cursor, AUTOMATIC, None)
            if isinstance(step, ActivationPauseReason):
                return
            cursor.carry_out(bot(cursor, step) if isinstance(step, DecisionRequest) else step)

    def _owed(self, game):
        """Return a choice that an action has opened, such as the element of a stone, as a bot makes it."""
        things = game.state.things
        cursor = AutoplayCursor(game, {}, self.rng)
        for owed in cursor.rules.phases[things[GAME]["phase"]].owed:
            for args in owed.open_choices(things) if owed.finders else ():
                if not owed.check(things, args):
                    choice = self.bots.bot("tactician")(cursor, MoveDecisionRequest(args["me"], owed.finders))
                    return choice.commands(things, success=True)[0]
        return None

    # A phase of activations

    def _activations(self):
        app, live = self.app, self.live
        self._seat_bots(player_too=False)
        while app.state.things[GAME]["phase"] in self.table.phases:
            things = app.state.things
            if live.has_more():
                live.step()
            elif orders := live.order_list:
                self._activate_by_sight(orders.seat) if self.bots_see else self._answer(orders)
            elif self._can_activate(PLAYER):
                self._activate_by_sight(PLAYER)
            elif things[GAME]["active"] and any(READY.of(things[seat]) for seat in app.settings.bots):
                app.play(Command("done", {}))
            else:
                app.play(Command("next", {"phase": None}))
                return

    def _can_activate(self, seat):
        return READY.of(self.truth[seat]) and not self.app.state.things[seat]["out"]

    def true_game(self, seat):
        """Return the true table as a game in which a seat is about to activate."""
        game = self._overlaid()
        game.state.write(GAME, "active", seat)
        if next_step(game.state.things):  # the hands are filled
            cursor = AutoplayCursor(game, {}, self.rng)
            while next_step(game.state.things):
                step = cursor.next_step()
                cursor.carry_out(
                    self.bots.bot_for(step)(cursor, step) if isinstance(step, DecisionRequest) else step
                )
        return game

    def _activate_by_sight(self, seat):
        start = len((game := self.true_game(seat)).done)
        before = READY.of(game.state.things[seat])
        self._run(game, seat, self.bots.bot_for(None))
        self.truth = game.state.things
        self._copy_to_the_app(game, start)
        things = self.app.state.things
        if things[GAME]["phase"] in self.table.phases and things[GAME]["active"] == seat:
            spent = [
                one
                for one in before
                if one not in READY.of(self.truth[seat]) and one in READY.of(things[seat])
            ]
            if seat == PLAYER or not spent:
                self.app.play(Command("done", {}))
            else:
                self.app.play(Command(self.table.names["rest"], {"miniature": spent[0]}))

    def _copy_to_the_app(self, game, start, told=()):
        """Record the scenario's own actions from the true table, but for those that an answer has told."""
        told = Counter(told)
        for move in (move for past in game.done[start:] for move in past.step.moves):
            if move.action in self.book.scenario.actions or move.action == "lucky":
                if told[move.action] > 0:
                    told[move.action] -= 1
                else:
                    self._record(Command(move.action, dict(move.args)))
        for miniature in all_standing(self.app.state.things):
            if self.truth[miniature]["down"]:
                self._record(Command(self.table.names["fall"], {"miniature": miniature}))

    def _record(self, command):
        if self.app.state.things[GAME]["phase"] != OVER:
            try:
                self.app.play(command)
            except CommandRefused:
                with suppress(CommandRefused):
                    self.app.play(command._replace(forced=True))

    # Answering a list

    def _answer(self, orders):
        start = len((game := self.true_game(orders.seat)).done)
        reader = LineReader(self, game, orders.miniature)
        line, target, carry_out = next(found for line in orders.lines if (found := reader.read(line)))
        self.on_an_order(orders, line)
        keys = 1 + (len(possible_targets(self.app.state.things, orders, line)) > 1) + self._keys_so_far
        if line.kind is LineKind.LOOK:
            self._keys_so_far = keys
            self.live.apply_line(line, target)
            return
        fault = carry_out()
        goes_on = line.kind is LineKind.ACT_AND_THINK and not fault
        moves = [move for past in game.done[start:] for move in past.step.moves]
        if (
            game.state.things[GAME]["phase"] in self.table.phases
            and game.state.things[GAME]["active"] == orders.seat
            and (acting(game.state.things) or orders.miniature in READY.of(game.state.things[orders.seat]))
            and not goes_on
        ):
            game.play(
                Command(
                    self.table.names["rest"],
                    {"miniature": None if acting(game.state.things) else orders.miniature},
                )
            )
            while next_step(game.state.things):
                self._run(game, orders.seat, lambda cursor, asked: reader.hold(cursor, asked))
        self.truth, told = game.state.things, []
        self.counts.update(
            orders=1, failed=bool(fault), last_line=line is orders.lines[-1], lines=len(orders.lines)
        )
        self.counts.update(lists_of_one=len(orders.lines) == 1)
        self.failures += [(fault, line)] if fault else []
        if fault and line.deeds:
            self.live.apply_line(orders.lines[-1])
            line = orders.lines[-1]
        else:
            self.live.apply_line(line, target)
            told = [deed.finder.rule.action for deed in line.deeds]
        if self.live.applied_line:
            keys += 1
            result = reader.result(line, target, moves)
            if result == "failed" and not line.deeds[-1].finder.rule.otherwise:
                told.pop()
            self.live.end_line(next(one for one in self.live.line_outcomes() if one.result == result))
        self._keys_so_far = keys * goes_on
        self.keys[keys] += not goes_on
        while self.app.state.things[GAME]["phase"] != OVER and (owed := self._owed(self.app)):
            self.app.play(owed)
        owed = [action.name for action in self.book.due[self.app.done[-1].before.things[GAME]["phase"]]]
        self._copy_to_the_app(game, start, told + owed * 9)


class _WithoutFallbacks:
    def __init__(self, orders):
        self.__dict__ |= vars(orders) | {"fallbacks": ()}


class LineReader:
    """Reads a line as a player would, with a tape measure, and then carries it out by the game's full rules.

    Whether a line applies goes only by what its words mention. So a line that applies can still turn out to
    be illegal or impossible, which is what is counted.
    """

    def __init__(self, hidden, game, miniature):
        self.hidden, self.game, self.miniature = hidden, game, miniature
        self.finders, self.table = orders_of(game.book), hidden.table
        self.seat = game.state.things[miniature]["owner"]

    @property
    def things(self):
        return self.game.state.things

    @property
    def at(self):
        return self.things[self.miniature]["at"]

    def hold(self, cursor, asked):
        if isinstance(asked, MiniatureOrderRequest):
            return HoldPositionDecision(self.miniature)
        return self.hidden.bots.bot_for(asked)(cursor, asked)

    def read(self, line):
        """Return None if a line does not apply, or else it, its target, and a function that carries it out.

        That function returns why the line could not be carried out, or None if it was.
        """
        reading = {
            LineKind.CHASE: self._chase,
            LineKind.LOOK: self._chase,
            LineKind.ATTACK_ON_THE_WAY: self._attack_on_the_way,
            LineKind.ACT_AT_TARGET: self._act_at_target,
            LineKind.ACT_ON_THE_WAY: self._act_on_the_way,
            LineKind.ACT_AND_THINK: lambda line: self._act_on_the_way(replace(line, heading=STAY)),
            LineKind.MOVE: lambda line: (
                None,
                lambda: self._move(line.heading, must=True),
            ),
        }[line.kind](line)
        return reading and (line, *reading)

    def result(self, line, target, moves):
        if not line.deeds:
            return "done" if self._is_at(line.heading, self.at) else "short"
        if line.is_an_attack:
            return "done" if self.things[target]["down"] else "failed"
        rule = line.deeds[-1].finder.rule
        failure = {name: value(self.things, line.deeds[-1].args) for name, value in rule.otherwise.items()}
        succeeded = (
            move
            for move in moves
            if move.action == rule.action and not (failure and failure.items() <= move.args.items())
        )
        return "done" if any(succeeded) else "failed"

    # Doing things

    def _can_go_on(self):
        things = self.things
        is_on = things[GAME]["phase"] in self.table.phases and things[GAME]["active"] == self.seat
        return (
            is_on
            and not things[self.miniature]["down"]
            and activation_allowance(self.table, things, self.miniature)[0]
        )

    def _do(self, order):
        self.hidden._run(self.game, self.seat, self.hold, order)

    def _supposing(self, order):
        """Return a reader of the table after a walk's first stage, if every roll on the way went well."""
        game = self.game.branch(0)
        legs = order.approach(self.things).legs
        tx = begin_transaction(game.book, game.state, 0, 0)
        act(self.table, tx, self.miniature, sum(leg.ap for leg in legs), tuple(leg.manoeuvre for leg in legs))
        tx.put(GAME, store.PENDING, ())
        put_at(self.table, tx, self.miniature, legs[-1].points[-1])
        game.state = tx.state
        return LineReader(self.hidden, game, self.miniature)

    # Moving

    def _marker(self, landmark):
        """Return the true marker that a landmark names, or None if there is none."""
        named, things = self.hidden.app.state.things[landmark.token], self.things
        alike = [
            marker
            for marker in MARKERS.of(things[GAME])
            if all(
                things[marker][key] == named[key]
                for key in ("sign", "owner", *["number"] * landmark.is_numbered)
            )
        ]
        return min(alike, key=lambda marker: dist(self.at, position(things, things[marker])), default=None)

    def _pieces(self, landmark):
        ground = self.table.ground(self.things)
        pieces = [
            piece
            for piece in ground.terrain
            if ground.is_at_area(piece.box.middle, landmark.area, 0)
            and not (landmark.barred and ground.is_at_area(piece.box.middle, landmark.barred, 0))
            and piece.key not in self.hidden.used_terrain[self.seat]
        ]
        return sorted(pieces, key=lambda piece: ground.distance_to_piece(self.at, piece.key))

    def _enemies(self, group):
        members = [
            one
            for one in group.members(self.things)
            if not group.standing or self._is_at(group.standing, self.things[one]["at"], one)
        ]
        return sorted(members, key=lambda enemy: dist(self.at, self.things[enemy]["at"]))

    def _gap(self, landmark, point, who=None):
        """Return how far a miniature at a point is from a landmark, or None if there is no such thing."""
        things, ground = self.things, self.table.ground(self.things)
        radius = things[who or self.miniature]["radius"]
        if landmark == STAY:
            return 0
        if isinstance(landmark, Place):
            edge = -radius if landmark.wholly or (landmark.away_from and not landmark.within) else radius
            if landmark.within or landmark.area.is_line:
                gap = ground.distance_to_area(point, landmark.area) - edge - landmark.within
            elif (gap := ground.distance_to_area(point, landmark.area)) == 0:
                gap = -ground.depth_inside(point, landmark.area) - edge
            else:
                gap -= edge
            limits = (
                inches - ground.distance_to_area(point, area) + radius for area, inches in landmark.away_from
            )
            return max(gap, 0) + sum(max(short, 0) for short in limits)
        if isinstance(landmark, Marker):
            if (marker := self._marker(landmark)) is None:
                return None
            gap = dist(point, position(things, things[marker])) - things[marker]["radius"]
            return max(gap + (radius if landmark.wholly else -radius) - max(landmark.within, 0.1), 0)
        if isinstance(landmark, Terrain):
            pieces = self._pieces(landmark)
            return max(ground.distance_to_piece(point, pieces[0].key) - radius - 0.1, 0) if pieces else None
        group = landmark.enemies if isinstance(landmark, AwayFrom) else landmark
        if not (enemies := self._enemies(group)):
            return None
        inches = dist(point, things[enemies[0]]["at"])
        return 200 - inches if isinstance(landmark, AwayFrom) else max(inches - 1 - 2 * radius, 0)

    def _is_at(self, landmark, point, who=None):
        return self._gap(landmark, point, who) == 0

    def _walks(self, landmark, **limits):
        """List some walks towards a landmark, beginning with the one that ends nearest, or in cover."""
        things, ground = self.things, self.table.ground(self.things)
        around, spots = Surroundings(self.table, things, self.miniature), [*_spots_round(self.at)][1:]
        now = self._gap(landmark, self.at)

        shelters = [piece.key for piece in ground.terrain if {"cover", "concealing"} & {*piece.traits}]

        def cost(spot):
            gap = self._gap(landmark, spot)
            is_sheltered = any(ground.distance_to_piece(spot, key) <= 1 for key in shelters)
            return (gap and gap + _WORTH_A_DETOUR) - _WORTH_A_DETOUR * is_sheltered * (1 if gap else 0.2)

        spots = [
            spot
            for spot in spots
            if around.has_room_at(spot)
            and not self._is_in_the_way(spot)
            and self._gap(landmark, spot) < (now or 0.01)
        ]
        best = sorted(spots, key=lambda spot: self._gap(landmark, spot) + dist(self.at, spot) / 20)[:3]
        inches = inches_of_movement(self.table, things, self.miniature, limits.get("keeping", 0)) + 1
        near = sorted(
            (spot for spot in spots if dist(self.at, spot) <= inches),
            key=lambda spot: self._gap(landmark, spot),
        )
        found = []
        for spot in (*best, *sorted(near[:16], key=cost)[:3]):
            order = walk_to(self.finders.plain_walk, things, self.miniature, spot)
            order._approach = order.planner(things).plan(spot, **limits)
            if (legs := order._approach.legs) and not self._is_in_the_way(end := legs[-1].points[-1]):
                found.append((cost(end) + order._approach.ap / 100, len(found), order))
        return [order for *_, order in sorted(found)]

    def _is_in_the_way(self, spot):
        """Say whether the miniature would hold up its own side's drifting marker at a spot."""
        if not (named := own_drifting_marker(self.table, self.hidden.app.state.things, self.seat)):
            return False
        marker = self.things[self._marker(named)]
        goal = next(
            self.table.areas[one.to].middle for one in self.table.spec.drifts if one.marker == marker["sign"]
        )
        room = marker["radius"] + self.things[self.miniature]["radius"] + 0.1
        return dist(marker["at"], goal) > 1 and LineString([marker["at"], goal]).distance(Point(spot)) < room

    def _move(self, landmark, *, must=False):
        if (
            landmark is None
            or not self._can_go_on()
            or (landmark == STAY and not self._is_in_the_way(self.at))
        ):
            return None
        if (gap := self._gap(landmark, self.at)) is None:
            return "There is no such place."
        if (gap or self._is_in_the_way(self.at)) and (walks := self._walks(landmark)):
            self._do(walks[0])
        elif gap > 1 and must and not isinstance(landmark, AwayFrom):
            is_held = engagers(self.table, self.things, self.miniature)
            return "It is held in melee." if is_held else "It cannot move that way."
        return None

    # Attacking

    def _attacks(self, line, *, moving):
        """Yield each enemy that a line names, with an attack that reaches it, legal or not."""
        finder = (
            line.deeds[0].finder
            if line.deeds
            else next(one for one in self.finders.finders if one.spec.attack)
        )
        things = self.things
        if not finder.is_open_to(
            things, self.miniature, *activation_allowance(self.table, things, self.miniature)
        ):
            return
        melee = engagers(self.table, things, self.miniature)
        for enemy in sorted(self._enemies(line.target), key=self._strength):
            for weapon in finder.weapons_for(things, self.miniature) if not melee or enemy in melee else ():
                order = MiniatureOrder(
                    finder, self.miniature, {"me": self.seat}, enemy, things[enemy]["at"], 0, weapon
                )
                approach = order.approach(things)
                is_clear = not (approach.legs and self._is_in_the_way(approach.legs[-1].points[-1]))
                if approach.arrives and is_clear and (moving or not approach.legs):
                    yield enemy, order
                    break

    def _strength(self, enemy):
        figure = self.things[enemy]
        return figure.get("health", 1), -figure.get("prone", 0), -figure.get("wound_markers", 0)

    def _strike(self, line, order, *, again=True):
        """Make an attack, and more with any actions left. Return why that is illegal, if it is."""
        while order:
            if not (legal := order.finder.order_at(self.things, self.miniature, order.target)):
                return "The scenario does not allow that attack."
            order.args, steps = legal.args, len(self.game.done)
            self._do(order)
            may_go_on = again and len(self.game.done) > steps and self._can_go_on()
            in_range = dict(self._attacks(line, moving=False)) if may_go_on else {}
            order = in_range.get(order.target) or next(iter(in_range.values()), None)
        return None

    def _chase(self, line):
        if found := next(self._attacks(line, moving=True), None):
            return found[0], lambda: self._strike(line, found[1])
        return None

    def _attack_on_the_way(self, line):
        gap, kit = self._gap(line.heading, self.at), self.table.kit
        if found := next(self._attacks(line, moving=False), None):
            stays = not gap or engagers(self.table, self.things, self.miniature)
            return (
                found[0],
                lambda: (
                    self._strike(line, found[1], again=stays) or (None if stays else self._move(line.heading))
                ),
            )
        if line.heading == STAY or gap is None:
            return None
        for walk in self._walks(line.heading, keeping=int(not kit or kit.counts_ap))[:1] if gap else ():
            if found := next(self._supposing(walk)._attacks(line, moving=False), None):

                def move_and_attack(walk=walk, enemy=found[0]):
                    self._do(walk)
                    return self._strike(
                        line, self._can_go_on() and dict(self._attacks(line, moving=False)).get(enemy)
                    )

                return found[0], move_and_attack
        for enemy, order in self._attacks(line, moving=True):  # a charge may lead the right way too
            if self._gap(line.heading, order.approach(self.things).legs[-1].points[-1]) <= gap:
                return enemy, partial(self._strike, line, order)
        return None

    # Other deeds

    def _act_at_target(self, line):
        things, target = self.things, line.target
        deed = next(deed for deed in line.deeds if deed.target is not None)
        if isinstance(target, Enemies):
            aims = [(enemy, things[enemy]["at"]) for enemy in self._enemies(target)]
        elif isinstance(target, Marker):
            aims = [(one, position(things, things[one])) for one in filter(None, [self._marker(target)])]
        elif isinstance(target, Terrain):
            aims = [(piece.key, piece.box.middle) for piece in self._pieces(target)[:1]]
        else:
            aims = [(deed.target, deed.goal)]
        others = line.action_points(things) - deed.finder.cost(things, self.seat)
        for aim, goal in aims:
            weapon = next(iter(deed.finder.weapons_for(things, self.miniature)), None)
            order = MiniatureOrder(deed.finder, self.miniature, deed.args, aim, goal, 0, weapon)
            approach = order.approach(things)
            if (
                approach.arrives
                and approach.ap + others <= activation_allowance(self.table, things, self.miniature)[0]
            ):
                return aim if isinstance(target, Enemies) else None, lambda: self._deeds(line, deed, order)  # noqa: B023
        return None

    def _deeds(self, line, aimed=None, aimed_order=None):
        for deed in line.deeds:
            if not self._can_go_on():
                return None if acting(self.things) and self._was_cut_short() else "It has no action left."
            aim = aimed_order.target if deed.target is not None else None
            wanted = {
                name: value
                for name, value in deed.args.items()
                if name not in ("feature", *deed.finder.rule.text_arguments)
            }
            legal = (
                order
                for order in deed.finder.legal_orders(self.things, self.miniature)
                if order.target == aim
                and (
                    wanted.items() <= order.args.items()
                    or (isinstance(aim, int) and not deed.finder.has_free_arguments)
                )
            )
            if (
                deed.finder.rule.terrain_area
            ):  # the scenario's records have the names of the app's own terrain
                legal = iter([aimed_order])
            if not (order := next(legal, None)) or not order.can_be_finished(self.things):
                return f"{deed.finder.rule.label} is not legal."
            self._do(order)
            if deed.finder.rule.terrain_area:
                self.hidden.used_terrain[self.seat].add(aim)
        return self._move(line.heading) if aimed else None

    def _was_cut_short(self):
        return self.things[self.miniature]["down"] or self.things[self.miniature].get("prone")

    def _act_on_the_way(self, line):
        def is_allowed(point):
            return not any(
                spot_fault(self.table, deed.finder.rule, self.things, self.miniature, point)
                for deed in line.deeds
            )

        if is_allowed(self.at):
            return None, lambda: self._deeds(line) or self._move(line.heading)
        if line.heading != STAY and self._gap(line.heading, self.at):
            for walk in self._walks(line.heading, keeping=line.action_points(self.things))[:1]:
                if is_allowed(walk.approach(self.things).legs[-1].points[-1]):
                    return None, lambda: self._do(walk) or self._deeds(line)  # noqa: B023
        return None
