"""The people who follow a live game, and what they are told of a bot's attempt. A simulation has neither."""

from typing import NamedTuple

from gm_assist.autoplay.choices import ReactionCardRequest
from gm_assist.autoplay.deeds import record_of_a_failure
from gm_assist.autoplay.legal_moves import ChosenMove
from gm_assist.autoplay.models import model_of
from gm_assist.autoplay.order_results import DeclaredOrder
from gm_assist.autoplay.proxies import as_proxy
from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.model.records import ATTEMPT
from gm_assist.engine.rules.action import Command
from gm_assist.engine.run.game import Game
from gm_assist.mechanics.miniatures.fighting.steps import next_step
from gm_assist.mechanics.miniatures.store import PLAY_MODE
from gm_assist.scenario.field_store import GAME, FieldStore, Seat


class HumanPlayersAtLiveGame(NamedTuple):
    """The people at a live game with bots: which seats they play, and which cards they do not
    want offered.
    """

    people: frozenset[Seat] = frozenset()
    """The seats that people play. There are none if they only watch."""
    muted_cards: frozenset[tuple[int, Seat, str]] = frozenset()
    """The reaction cards that a person has turned down for a whole turn, by turn, seat and face."""
    cards_kept_for_fights: frozenset[tuple[int, Seat, str]] = frozenset()
    """The same, for the cards that they still want offered in the fights of their own miniatures."""

    def unwanted_cards(self, *, in_own_fight: bool) -> frozenset[tuple[int, Seat, str]]:
        """Return the cards that are not to be offered, in a fight of their holder's or at any other time."""
        return self.muted_cards if in_own_fight else self.muted_cards | self.cards_kept_for_fights


def is_in_own_fight(things: FieldStore, prompt: ReactionCardRequest, declared: DeclaredOrder | None) -> bool:
    """Say whether cards are offered on an attack or a charge by or on their holder, or after their loss."""
    if any(offer.card.effect.when == "loses" for offer in prompt.finders):
        return True
    if declared:
        order = declared.order
        is_an_attack = order.finder.spec.attack and order.can_be_finished(things)
        fighters = [order.miniature, order.target_token] if is_an_attack else []
    else:
        step = next_step(things)
        fighters = [step.miniature, step.target] if step and step.purpose == "attack" else []
    return any(fighter and things[fighter]["owner"] == prompt.seat for fighter in fighters)


class UnresolvedBotAttempt(NamedTuple):
    """A move with odds that has been announced to the players, and whose success is not yet known."""

    choice: ChosenMove
    words: str
    percent: float
    by_a_bot: bool

    @property
    def reason(self) -> str | None:
        return public_reason_for(self.choice)

    def commands(self, game: Game, *, success: bool) -> list[Command]:
        """Return the commands for the attempt's success or its failure, without the note that logs it."""
        commands = self.choice.commands(game.state.things, success=success)
        return [as_proxy(game, command) for command in commands] if self.by_a_bot else commands

    def play(self, game: Game, *, success: bool, by_chance: bool) -> None:
        """Carry out the attempt as one step, with a note in the log that says what was tried and
        how it went.
        """
        done, failed = self.choice.finder.move.outcomes
        outcome = (done or "it comes off") if success else (failed or "it fails")
        note = Command("note", {"text": f"{self.words[:400]}: {outcome[:80]}."})
        commands = self.commands(game, success=success) or record_of_a_failure(game, self.choice)
        game.play(*self.choice.preface, note, *commands, label=ATTEMPT, by_chance=by_chance)


def announce(game: Game, choice: ChosenMove, *, by_a_bot: bool) -> UnresolvedBotAttempt:
    """Put a move with odds into words, from the move's own `say` or else from its action and arguments."""
    things, finder = game.state.things, choice.finder
    odds = model_of(game.book).spec.odds[finder.odds or ""]
    if finder.move.say:
        words = game.book.field_rules.wording.phrase(finder.move.say(things, choice.args), things)
    elif action := finder.action:
        args = {name: choice.args[name] for name in finder.argument_names if name != ACTOR}
        words = " ".join(
            [f"{things[choice.seat]['name']} tries:", action.label, *action.syntax.spell(args, things)]
        )
    else:
        words = f"{things[choice.seat]['name']} tries: {odds.text}"
    return UnresolvedBotAttempt(choice, words, odds.percent, by_a_bot)


def is_announced(game: Game, choice: ChosenMove) -> bool:
    """Say whether a live game announces a bot's move before resolving it, so that a person can roll for it.

    That goes for any move with odds, unless the game is on screen, or the move is compulsory in a go, or it
    stands in for a choice on a table.
    """
    move, of_game = choice.finder.move, game.state.things[GAME]
    if not choice.finder.odds or (mode := PLAY_MODE.of(of_game)) == "screen" or (mode and move.bots_only):
        return False
    return not (move.must and game.book.schedule.phases[of_game["phase"]].activations)


def public_reason_for(choice: ChosenMove) -> str | None:
    """Return the reason that a bot gives every player for a move, or None if it gives none."""
    return next((command.args["told"] for command in choice.preface), None)
