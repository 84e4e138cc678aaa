"""The bots of one live game: which bot answers each prompt, their reasons, and hints for people."""

import time
from functools import partial

from gm_assist.autoplay.choices import (
    Bot,
    BotDecisionContext,
    Decision,
    DecisionRequest,
    FightChoiceRequest,
    HoldPositionDecision,
    ReactionCardRequest,
    RedeploymentDecision,
)
from gm_assist.autoplay.fight_questions import fight_question
from gm_assist.autoplay.legal_moves import ChosenMove
from gm_assist.autoplay.order_menu import MiniatureOrderDescriber
from gm_assist.autoplay.orders import MiniatureOrder
from gm_assist.autoplay.reactions import PlayableReactionCard
from gm_assist.bots.fight_choices import fight_choice
from gm_assist.bots.hidden_roles.coverage import motives_cover_every_turn
from gm_assist.bots.kinds import SEARCHING, TACTICIANS, make_bot
from gm_assist.bots.learned.vp_estimates import Weights
from gm_assist.bots.learned.weights_cache import (
    RUNS,
    TrainingSetup,
    load_weights,
    nearest_weights,
    needs_learning,
    training_setup,
)
from gm_assist.bots.private_reasons import private_reason
from gm_assist.bots.random_bot import random_bot
from gm_assist.bots.reasons import public_reason
from gm_assist.bots.tactician import TacticianBot
from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.model.viewers import TABLE
from gm_assist.engine.rules.action import Command
from gm_assist.engine.rules.rulebook import builtin_action_name
from gm_assist.engine.run.game import Game
from gm_assist.engine.views.menus import ActionMenu
from gm_assist.engine.views.view import View
from gm_assist.mechanics.miniatures.fighting.decks import cards_in_words
from gm_assist.mechanics.miniatures.view import MiniaturesView
from gm_assist.scenario.field_store import GAME, Seat

SEARCH_SECONDS = 0.9
"""How long a bot that searches takes over one choice in a live game."""
_HINT_DRAWS = 15
"""How many times a tactician is asked for a hint. The move that it makes most often is the hint."""
_NO_HINT = "Hint: there is nothing better to do now than to go on."


class BotPool:
    """The bots that play in one live game, with the best weights that have been learned for its scenario.

    No weights are read until a tactician is first needed.
    """

    def __init__(self, game: Game) -> None:
        self._game = game
        self._training: TrainingSetup | None = None
        self._weights: Weights = {}
        self._bots: dict[str, Bot] = {}
        self.untrained_for: TrainingSetup | None = None
        """The game's setup if no weights have been learned for it, or else None.

        Until they are learned, tacticians use the weights of the nearest version of the scenario, if any.
        """

    def bot_for(self, prompt: DecisionRequest) -> Bot:
        """Return the bot that is to answer a prompt, such that the time it takes tells no secret."""
        game, kind = self._game, self._game.settings.bots[prompt.seat]
        if isinstance(
            prompt, ReactionCardRequest
        ):  # a pause to search would tell that the bot holds such a card
            return self._tactician() if kind in TACTICIANS else random_bot
        has_people = any(seat not in game.settings.bots for seat in game.state.things[GAME]["players"])
        if kind in SEARCHING and prompt.finders and has_people and game.book.has_secrets(game.state.things):
            return partial(_at_an_even_pace, self.bot(kind))
        return self.bot(kind)

    def bot_without_search(self, seat: Seat) -> Bot:
        """Return a seat's bot, or a tactician in place of one that searches."""
        kind = self._game.settings.bots[seat]
        return self._tactician() if kind in SEARCHING else self.bot(kind)

    def bot(self, kind: str) -> Bot:
        """Return this game's bot of the named kind."""
        if kind in TACTICIANS:
            self._load_weights()
        if kind not in self._bots:
            self._bots[kind] = make_bot(kind, self._weights, SEARCH_SECONDS)
        return self._bots[kind]

    def reasons_for(
        self, situation: BotDecisionContext, decision: ChosenMove | RedeploymentDecision
    ) -> tuple[Command, ...]:
        """Return the command that logs a tactician's reasons for a decision. Other bots give none."""
        if self._game.settings.bots.get(decision.seat) not in TACTICIANS:
            return ()
        told, real = public_reason(situation, self._tactician(), decision), None
        if isinstance(decision, ChosenMove):
            real = private_reason(situation, self._tactician().policy, decision)
        why = builtin_action_name("why", self._game.book.scenario)
        return (Command(why, {ACTOR: decision.seat, "told": told, "real": real}),) if told or real else ()

    def hint(self, choice: tuple[BotDecisionContext, DecisionRequest] | None) -> str:
        """Say what a tactician would most often do, given a person's choice from
        `LiveGameWithBots.prompt_for`.
        """
        if choice is None:
            return _NO_HINT
        if isinstance(choice[1], FightChoiceRequest):
            return f"Hint: {_fight_choice_in_words(choice[0], choice[1])}."
        tactician = self._tactician()
        game, decisions = choice[0].game, [tactician(*choice) for _ in range(_HINT_DRAWS)]
        sentences = [_in_words(game, decision) for decision in decisions]
        if not (words := max(sentences, key=sentences.count)):
            return _NO_HINT
        decision = decisions[sentences.index(words)]
        reason = public_reason(choice[0], tactician, decision) if isinstance(decision, ChosenMove) else None
        return f"Hint: {words}, {reason}." if reason else f"Hint: {words}."

    def use_weights(self, training: TrainingSetup, runs: list[Weights]) -> None:
        """Play by newly learned weights, if they still fit the game.

        The seed picks a run, so opponents vary.
        """
        if training == self._training:
            self._weights, self._bots, self.untrained_for = runs[self._game.seed % RUNS], {}, None

    def _tactician(self) -> TacticianBot:
        tactician = self.bot("tactician")
        assert isinstance(tactician, TacticianBot)
        return tactician

    def _load_weights(self) -> None:
        view, book = View(self._game, TABLE), self._game.book
        training = training_setup(book, "table" if MiniaturesView(view).mode() else "odds", view.options())
        if training == self._training:
            return
        self._training = training
        if not needs_learning(book, training.model) or motives_cover_every_turn(book, training.model):
            self.use_weights(training, [{}] * RUNS)
        elif runs := load_weights(book, training):
            self.use_weights(training, runs)
        else:
            nearest = nearest_weights(book, training)
            self.use_weights(training, nearest.runs if nearest else [{}] * RUNS)
            self.untrained_for = training


def _at_an_even_pace(bot: Bot, situation: BotDecisionContext, prompt: DecisionRequest) -> Decision:
    """Ask a bot, and then wait out the time for a search.

    A quick answer could tell of its role or its hand.
    """
    end, decision = time.monotonic() + SEARCH_SECONDS, bot(situation, prompt)
    time.sleep(max(end - time.monotonic(), 0))
    return decision


def _fight_choice_in_words(situation: BotDecisionContext, prompt: FightChoiceRequest) -> str:
    """Return a tactician's answer to a choice in a fight, in the words of the menu that the person sees."""
    command, question = (
        fight_choice(situation, prompt, keeps_high_cards=True).command,
        fight_question(situation.game),
    )
    words = next((words for words, answer in question.answers if answer == command), "") if question else ""
    if card := command.args.get("card"):
        return f"cheat with {words or cards_in_words([card])}"
    return words[:1].lower() + words[1:]


def _in_words(game: Game, decision: Decision) -> str:
    """Word a decision for a hint. Return "" for a pass."""
    if isinstance(decision, HoldPositionDecision):
        return f"{MiniatureOrderDescriber(game).token(decision.miniature)} stays where it is"
    if isinstance(decision, MiniatureOrder):
        return MiniatureOrderDescriber(game).plan(decision)
    if not isinstance(decision, ChosenMove):
        return ""
    if isinstance(decision.finder, PlayableReactionCard):
        return f"play {decision.finder.face.name}"
    things = game.state.things
    if say := decision.finder.move.say:
        return game.book.field_rules.wording.phrase(say(things, decision.args), things)
    sentence = ActionMenu(game, decision.seat).sentence(decision.commands(things, success=True)[0])
    return sentence.replace(f": {things[decision.seat]['name']}, ", ": ", 1).removesuffix(".")
