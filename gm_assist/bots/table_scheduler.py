"""The scheduler for a game with a table: one miniature at a time, each order with the cards played on it.

Whose activation it is, and what is left of it, are in the game's state. So it goes on after a resume.
"""

from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache, partial
from random import Random

from gm_assist.bots.legal_moves import BotChoice, Prompt
from gm_assist.bots.mustering import has_to_muster, muster_commands
from gm_assist.bots.order_results import CardPlayed, Declared, Result, chance_of, commands_for, falls_short
from gm_assist.bots.orders import HOLD, ORDER, PLACES, Gist, Order, OrderSearch
from gm_assist.bots.phase_moves import PhaseMoves
from gm_assist.bots.reactions import CARD, CardOffer, Reactions
from gm_assist.bots.scheduler import DONE, Scheduler
from gm_assist.bots.tasks import WAIT, Step, Task
from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.model.records import ORDER_GIVEN
from gm_assist.engine.rules.action import Command
from gm_assist.engine.rules.check import refusal_reason
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.engine.run.game import Game
from gm_assist.mechanics.cards.faces import Faces
from gm_assist.mechanics.miniatures.activation import out_of_turn
from gm_assist.mechanics.miniatures.rules import Tabletop
from gm_assist.mechanics.miniatures.store import DEPLOYED, MODE, READY, acting, can_act
from gm_assist.scenario.field_store import GAME, FieldStore, PieceId, Seat


def scheduler_for(game: Game, odds: Mapping[str, float], rng: Random, *, stepping: bool = False) -> Scheduler:
    """Of the kind that the game's model needs."""
    kind = TableScheduler if MODE.of(game.state.things[GAME]) else Scheduler
    return kind(game, odds, rng, stepping=stepping)


@lru_cache(maxsize=8)
def order_searches(book: Rulebook) -> tuple[OrderSearch, ...]:
    table = book.registry.find(Tabletop)
    return tuple(OrderSearch(rule, table, book) for rule in table.orders) if table else ()


class TableScheduler(Scheduler):
    """With `answers_awaited`, a person says how each order went. Otherwise it is measured and rolled."""

    on_the_table = True

    def __init__(
        self,
        game: Game,
        odds: Mapping[str, float],
        rng: Random,
        people: Collection[Seat] = (),
        *,
        stepping: bool = False,
    ) -> None:
        super().__init__(game, odds, rng, people, stepping=stepping)
        table, faces = game.book.registry.find(Tabletop), game.book.registry.find(Faces)
        assert table is not None
        self.table, self.searches = table, order_searches(game.book)
        self._fallbacks = [search for search in self.searches if search.spec.fallback]
        self._reactions = Reactions(table, faces, game) if faces and table.spec.cards else None
        self._usual = {name: one.percent / 100 for name, one in self.model.spec.odds.items()}
        self.rolls_for_people = MODE.of(game.state.things[GAME]) == "screen"
        self.answers_awaited = False
        self.declared: Declared | None = None
        """The order in hand."""
        self.offered: Prompt | None = None
        """Cards that a person is being offered."""
        self.muted: frozenset[tuple[int, Seat, str]] = frozenset()
        """By turn, seat and face: cards that a person does not want to be offered."""
        self.hurried = False
        """People have nothing more to do in this phase."""
        self._in_play: list[OrderSearch] | None = None
        self._holding: PieceId | None = None
        self._killer: Seat | None = None
        self._were_ready = 0
        self._ruled_out: frozenset[Gist] = frozenset()
        """Orders that a person has called impossible in this activation."""
        self._goes_on = False
        """The last order was carried out in full, so the miniature may be given another."""

    def copy_for(self, game: Game, rng: Random, *, bots_only: bool = True) -> Scheduler:
        other = super().copy_for(game, rng, bots_only=bots_only)
        assert isinstance(other, TableScheduler)
        other.declared, other._killer, other._goes_on = self.declared, self._killer, self._goes_on
        other._were_ready, other._ruled_out = self._were_ready, self._ruled_out
        other.offered, other.muted = None if bots_only else self.offered, self.muted
        other.hurried, other._holding = self.hurried, self._holding
        other.answers_awaited = self.answers_awaited and not bots_only
        if bots_only:  # what others are about to be offered tells of their hands
            other._todo = [task for task in other._todo if not isinstance(task[2], _Offering)]
        return other

    def follow(self) -> PhaseMoves | None:
        at, moves = self._at, super().follow()
        if self._at != at:
            self.declared = self.offered = self._in_play = None
            self.hurried = False
        return moves

    def _tasks_of_phase(self, moves: PhaseMoves, things: FieldStore) -> list[Task]:
        tasks = super()._tasks_of_phase(moves, things)
        if self.table.spec.muster and not things[GAME]["turn"]:
            tasks += [("call", seat, TableScheduler._muster) for seat in things[GAME]["living"][::-1]]
        return tasks

    def forget_the_phase(self) -> None:
        super().forget_the_phase()
        self.forget_the_order()

    def review(self) -> None:
        """Also check the order in hand, and the cards that are about to be offered."""
        super().review()
        self._in_play = None
        if self._reactions:
            self._reactions.forget_the_hands()
        self._review_the_order()
        self._review_the_offers()

    def carry_out(self, choice: BotChoice, success: bool | None = None, *, live: bool = False) -> None:
        if order := choice.args.get(ORDER):
            self.declare(order)
        elif miniature := choice.args.get(HOLD):
            self._holding = miniature
        elif places := choice.args.get(PLACES):
            self.game.play(*self.take_preface(), *places, by_chance=live)
        elif card := choice.args.get(CARD):
            self.play_card(card)
        else:
            super().carry_out(choice, success, live=live)

    def declare(self, order: Order) -> None:
        """Whoever holds a card for it is offered that, and then it is resolved."""
        things = self.game.state.things
        if self.people:
            self.follow()
        self.declared = Declared(order)
        self._todo.append(("call", things[order.miniature]["owner"], TableScheduler._resolve))
        for prompt in reversed(self._reactions.before(things, self.declared)) if self._reactions else ():
            self._todo.append(("call", prompt.seat, _Offering(prompt)))

    def play_card(self, card: CardPlayed | None) -> None:
        """With None, the person who was offered some plays none."""
        if self.offered:
            self.offered = None
            self._todo.pop()
        if card and self.declared:
            self.declared = self.declared._replace(cards=(*self.declared.cards, card))
        elif card:
            edge = {"player": card.seat, "foe": self._killer, "percent": card.effect.odds}
            self.game.play(
                *card.preface, card.command, Command(self.table.names["edge"], edge), label=ORDER_GIVEN
            )

    def chance(self, declared: Declared) -> float:
        return chance_of(self.game.state.things, declared, self.odds, self._usual)

    def chance_before_cards(self, order: Order) -> float:
        return self.chance(Declared(order))

    def resolve(self, result: Result | None = None) -> None:
        """The order in hand. With None it is measured and rolled."""
        things, declared = self.game.state.things, self.declared
        assert declared is not None
        by_chance, order = result is None and bool(declared.order.search.spec.odds), declared.order
        if result is None and falls_short(things, declared):
            result = "short"
        elif result is None:
            result = "done" if not by_chance or self.rng.random() < self.chance(declared) else "failed"
        blow = declared.blow(things) if result == "done" and order.search.spec.attack else None
        self.game.play(
            *(self.take_preface() if self.preface else ()),
            *commands_for(things, declared, result, self.fallbacks_for(order)),
            label=ORDER_GIVEN,
            by_chance=by_chance or bool(declared.cards),
        )
        self.declared, self._goes_on = None, result != "short"
        if blow and self._reactions and not declared.card_that("cancel"):
            self._killer = blow.names[ACTOR]
            if prompt := self._reactions.after_a_loss(
                self.game.state.things, blow.names["foe"], blow.names[ACTOR]
            ):
                self._todo.append(("call", prompt.seat, _Offering(prompt)))

    def fallbacks_for(self, order: Order) -> Sequence[OrderSearch]:
        """A person decides for themselves what to do with the last AP."""
        return () if self.game.state.things[order.miniature]["owner"] in self.people else self._fallbacks

    def forget_the_order(self, *, impossible: bool = False) -> None:
        """The miniature's side is asked again."""
        if self.declared:
            self._goes_on = True
            self._ruled_out |= {self.declared.order.gist} if impossible else set()
        self.declared, self.offered, self.preface = None, None, []
        self._todo = [task for task in self._todo if not isinstance(task[2], _Offering)]

    def _review_the_order(self) -> None:
        """The game has changed under it: a position was corrected, or a card played. It stands if it can."""
        if (declared := self.declared) is None:
            return
        things, old = self.game.state.things, declared.order
        cards_stand = all(map(self._can_be_played, declared.cards))
        possible = cards_stand and old.search.rule.number and not out_of_turn(things, old.miniature)
        now = old.search.orders(things, old.miniature) if possible else ()
        if order := next((one for one in now if (one.aim, one.names) == (old.aim, old.names)), None):
            self.declared = declared._replace(order=order)
        else:
            self.forget_the_order()

    def _review_the_offers(self) -> None:
        """Keep the offers of cards that can still be played. A person whose offer changes is asked again."""
        things = self.game.state.things
        is_about_someone = self.declared or (self._killer and not things[self._killer]["out"])
        for at, task in enumerate(self._todo):
            if isinstance(offering := task[2], _Offering):
                offers = [
                    one for one in offering.offers if is_about_someone and self._can_be_played(one.card)
                ]
                self._todo[at] = "call", offering.seat, _Offering(Prompt(offering.seat, offers, True))
                if offers != offering.offers or offering.seat not in self.people:
                    self.offered = (
                        None if self.offered and self.offered.seat == offering.seat else self.offered
                    )

    def _can_be_played(self, card: CardPlayed) -> bool:
        things, action = self.game.state.things, self.game.book.actions[card.command.action]
        return not (things[card.seat]["out"] or refusal_reason(action, things, card.command.args))

    def skip_to_the_end_of_the_phase(self) -> None:
        """On screen nobody loses an activation: people's miniatures stay, and the bots' act."""
        self.follow()
        if self.rolls_for_people and self.game.state.things[GAME]["phase"] in self.table.phases:
            self.hurried = True
            return self.play_card(None)
        self.forget_the_order()
        mustering = [task for task in self._todo if task[0] == "call" and not self._goes]
        super().skip_to_the_end_of_the_phase()
        self._todo += mustering
        return None

    def has_an_order_in_hand(self) -> bool:
        """Or cards to offer, after one."""
        return bool(self.declared) or any(isinstance(task[2], _Offering) for task in self._todo[-3:])

    def end_activation(self, miniature: PieceId) -> None:
        """For a person's miniature, which has done all that it is going to."""
        things = self.game.state.things
        seat, musts = things[miniature]["owner"], self._phases[things[GAME]["phase"]].musts
        self.follow()
        self._todo.append(("call", seat, _Resting(miniature)))
        self._todo += [("must", seat, search) for search in musts if self.rolls_for_people]

    def is_ending(self) -> bool:
        self.follow()
        return any(isinstance(task[2], _Resting) for task in self._todo)

    def _ending(self, moves: PhaseMoves, seat: Seat) -> list[Task]:
        musts = () if self.answers_awaited else moves.musts  # those are for real dice
        return [("call", seat, TableScheduler._rest), *(("must", seat, search) for search in musts)]

    def _begin_go(self, moves: PhaseMoves, things: FieldStore, last: Seat | None) -> bool:
        active, now = things[GAME]["active"], acting(things)
        # With real miniatures, the model does not know how many activations a person has left.
        counted = (one for one in things[GAME]["living"] if self.rolls_for_people or one not in self.people)
        if active is None or not (now or any(READY.of(things[seat]) for seat in counted)):
            return True
        self._goes = {active: 1}
        self._todo.append(("next go", active, None))
        if not (now or READY.of(things[active])) and (self.rolls_for_people or active not in self.people):
            self._todo.append(("call", active, _pass_play))
        elif active in self.people and self.hurried:
            self.end_activation(can_act(things, active)[0])
        elif active in self.people:
            return False
        else:
            self._todo += [*self._ending(moves, active), ("call", active, TableScheduler._give_an_order)]
            self._goes_on, self._were_ready = True, len(READY.of(things[active]))
            self._ruled_out, self._holding = frozenset(), None
        return True

    def _owed(self, moves: PhaseMoves, things: FieldStore, chance_only: bool) -> Command | Prompt | None:
        """Once the app has deployed the forces, each bot may move its own."""
        if (owed := super()._owed(moves, things, chance_only)) or chance_only:
            return owed
        if moves.phase.id == self.table.spec.deploy_in and DEPLOYED.of(things[GAME]):
            for seat in things[GAME]["living"]:
                if seat not in self.people and (PLACES, seat) not in self._asked:
                    self._asked[PLACES, seat] = self.game.serial
                    return Prompt(seat, (), False, deploys=True)
        return None

    def _muster(self, things: FieldStore, seat: Seat) -> Step:
        if seat not in self.people and has_to_muster(self.game.book, things, seat):
            commands = muster_commands(self.game.book, things, seat)
            self._todo += [("call", seat, partial(_command, command)) for command in reversed(commands)]
        return None

    def _give_an_order(self, things: FieldStore, seat: Seat) -> Step:
        now = acting(things)
        if not self._goes_on or seat in self.people or things[GAME]["active"] != seat or (now and not now[1]):
            return None
        if not can_act(things, seat):
            return None
        self._goes_on = False
        self._todo.append(("call", seat, TableScheduler._give_an_order))
        if self._ruled_out:
            others = [
                OrderSearch(one.rule, self.table, self.game.book, self._ruled_out) for one in self.searches
            ]
            return Prompt(seat, others, False)
        if self._in_play is None or self.people:  # who may correct anything
            self._in_play = [one for one in self.searches if one.is_in_play(things)]
        return Prompt(seat, self._in_play, False)

    def _resolve(self, things: FieldStore, seat: Seat) -> Step:
        if self.declared is None:
            return None
        if self.answers_awaited and not self.declared.card_that("cancel"):
            self._todo.append(("call", seat, TableScheduler._resolve))
            return WAIT
        return TableScheduler.resolve

    def _rest(self, things: FieldStore, seat: Seat) -> Step:
        if seat in self.people or things[GAME]["active"] != seat or not (able := can_act(things, seat)):
            return None
        if acting(things):
            return Command(self.table.names["rest"], {"miniature": None})
        if len(able) != self._were_ready:  # a card has ended its activation already
            return None
        staying = self._holding or self.known.get("miniature")
        return Command(self.table.names["rest"], {"miniature": staying if staying in able else able[0]})


def _pass_play(scheduler: Scheduler, things: FieldStore, seat: Seat) -> Step:
    return DONE if things[GAME]["active"] == seat else None


def _command(command: Command, scheduler: Scheduler, things: FieldStore, seat: Seat) -> Step:
    return command


class _Resting:
    """The task of ending the activation of a person's miniature."""

    def __init__(self, miniature: PieceId) -> None:
        self._miniature = miniature

    def __call__(self, scheduler: TableScheduler, things: FieldStore, seat: Seat) -> Step:
        if out_of_turn(things, self._miniature):
            return None
        return Command(
            scheduler.table.names["rest"], {"miniature": None if acting(things) else self._miniature}
        )


class _Offering:
    """The task of offering one seat its cards. A person is asked only where nobody else could see that."""

    def __init__(self, prompt: Prompt) -> None:
        self._prompt, self.seat = prompt, prompt.seat

    @property
    def offers(self) -> list[CardOffer]:
        return [one for one in self._prompt.searches if isinstance(one, CardOffer)]

    def __call__(self, scheduler: TableScheduler, things: FieldStore, seat: Seat) -> Step:
        if things[seat]["out"] or (scheduler.declared and scheduler.declared.card_that("cancel")):
            return None
        if seat not in scheduler.people:
            return self._prompt if self._prompt.searches else None
        turn = things[GAME]["turn"]
        wanted = [one for one in self.offers if (turn, seat, one.face.name) not in scheduler.muted]
        if scheduler.hurried or not (wanted and scheduler.game.settings.alone):
            return None
        scheduler.offered = Prompt(seat, wanted, True)
        scheduler._todo.append(("call", seat, self))
        return WAIT
