"""Judges a tactician's moves other than orders on a table with VP, such as playing a card, by trying each."""

from collections.abc import Mapping
from weakref import WeakKeyDictionary

from gm_assist.autoplay.choices import BotDecisionContext, MoveDecisionRequest
from gm_assist.autoplay.legal_moves import ChosenMove, LegalMoveFinder
from gm_assist.bots.positional.score_probe import ScoreProbe
from gm_assist.engine.run.game import Game
from gm_assist.mechanics.cards.faces import DeckCardEffects
from gm_assist.scenario.field_store import Args, Seat

_MOST_TRIED = 8
"""How many sets of arguments are tried for one kind of move."""
_TRADES = ("offer", "accept", "decline")
"""The moves of a trade of cards, which change no score."""
_known_to_cost = WeakKeyDictionary[Game, set[tuple[Seat, object]]]()
"""The kinds of move and the faces of cards that each player of a game has found to help only rivals."""


def judge_moves(
    situation: BotDecisionContext, prompt: MoveDecisionRequest, shares: Mapping[Seat, float]
) -> tuple[ChosenMove | None, list[LegalMoveFinder]]:
    """Return the move that pays most, if any pays, and the kinds of move that the scoring says nothing about.

    `shares` is what one VP for each player is worth. A card that pays nothing is kept, so it is in neither.
    """
    game, seat, things = situation.game, prompt.seat, situation.game.state.things
    best, most, neutral, probe = None, 0.0, [], None
    costly = _known_to_cost.setdefault(game, set())
    for finder in prompt.finders:
        is_a_card = finder.move.action == "play" and game.book.registry.find(DeckCardEffects) is not None
        if finder.move.action in _TRADES or (finder.action and finder.action.secrecy.private(things, {})):
            neutral.append(finder)
            continue
        if (seat, finder) in costly:
            continue
        worths: dict[object, list[float]] = {}
        for args in finder.find(things, seat, _MOST_TRIED, situation.random):
            if (seat, subject := _face_of(game, args) if is_a_card else finder) in costly:
                continue
            probe = probe or ScoreProbe(situation, seat)
            trial = probe.trial()
            gains = (
                zip(probe.players, trial.gains(), strict=True)
                if trial.play(finder.commands(things, args))
                else ()
            )
            worths.setdefault(subject, []).append(worth := sum(shares.get(one, 0) * vp for one, vp in gains))
            if (worth := worth * finder.chance_of_any_effect(situation.odds)) > most + 1e-9:
                best, most = ChosenMove(finder, args), worth
        costly.update((seat, subject) for subject, found in worths.items() if max(found) < 0)
        if not is_a_card and (seat, finder) not in costly:
            neutral.append(finder)
    return best, neutral


def _face_of(game: Game, args: Args) -> str:
    faces = game.book.registry.find(DeckCardEffects)
    assert faces is not None
    return faces.of(game.state.things, args).name
