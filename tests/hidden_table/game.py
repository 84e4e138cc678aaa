"""Plays one game on the app's map and on a true table, and tells the app only what a player would."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from random import Random

from gm_assist.autoplay.activation import ActivationPauseReason, MiniatureActivationProgress
from gm_assist.autoplay.choices import (
    DecisionRequest,
    MoveDecisionRequest,
    NoMoveReason,
    ReactionCardRequest,
)
from gm_assist.autoplay.cursor import AutoplayCursor
from gm_assist.autoplay.deployment import forward_deployment
from gm_assist.autoplay.live import LiveGameWithBots
from gm_assist.autoplay.models import lay_table, model_of
from gm_assist.autoplay.phase_moves import orders_of
from gm_assist.autoplay.real_table.answers import possible_targets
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
from gm_assist.mechanics.miniatures.fighting.steps import next_step
from gm_assist.mechanics.miniatures.store import MARKERS, READY, STANDING, acting, all_standing
from gm_assist.scenario.expressions.fields import OVER
from gm_assist.scenario.field_store import GAME
from tests.hidden_table.line_reader import LineReader
from tests.hidden_table.walking import spots_round

PLAYER = 1
_TRUE_OF_THE_GAME = [
    one.key for one in (store.PLAY_MODE, store.TERRAIN, store.ACTING, store.PENDING, store.HOLDING)
]
_TRUE_OF_A_SIDE = [one.key for one in (READY, STANDING, store.DUEL_HAND, store.DUEL_DISCARDS)]
_TRUE_OF_A_SIDE += ["standing", "fallen", "knocked_down"]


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
                for spot in spots_round(known[marker]["at"])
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

    def play_out(self, game, seat, bot, first=None):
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
        self.play_out(game, seat, self.bots.bot_for(None))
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
                self.play_out(game, orders.seat, lambda cursor, asked: reader.hold(cursor, asked))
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
