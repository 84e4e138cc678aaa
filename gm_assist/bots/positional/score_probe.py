"""Asks a scenario's own scoring what an action would pay, by trying the action in a copy of the game.

A probe sees only the score lines that its player may see. An action whose result could tell a secret is not
tried at all.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from gm_assist.autoplay.choices import BotDecisionContext
from gm_assist.engine.model.viewers import may_see_fields
from gm_assist.engine.rules.action import Command
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.engine.rules.scoring import AlternativeScoringRules
from gm_assist.engine.run.playout import FastPlayoutGame
from gm_assist.engine.views.menus import lets_out_a_secret
from gm_assist.errors import CommandRefused, RuleEvaluationError, UnansweredFactError
from gm_assist.mechanics.cards.faces import DeckCardEffects
from gm_assist.mechanics.cards.schema import CardEffectSpec, CardsSchemaMixin
from gm_assist.scenario.expressions.fields import OVER
from gm_assist.scenario.field_store import GAME, FieldStore, FieldValue, Seat, ThingId
from gm_assist.scenario.schema.actions import ActionSpec

_TURNS_AHEAD = 3
"""For how many turns, at most, something that scores in every turn is expected to go on paying."""
_WIN_WORTH = 10
"""The worth in VP of winning the game outright."""


class ScoreGroup(NamedTuple):
    """One group of a scenario's score lines, with what the probe needs to know about it."""

    rules: AlternativeScoringRules
    fields: frozenset[tuple[str, str]]
    """The stored fields that the group's score lines read, each as (owner, name)."""
    each_turn: bool
    lasts: bool
    """True if the group is scored in every turn from fields that are not reset, and so pays repeatedly."""


@lru_cache(maxsize=16)
def score_groups(book: Rulebook) -> Sequence[ScoreGroup]:
    """List all the groups of score lines that are still to be scored once the turns have begun."""
    groups = []
    for stage in ("turn", "closing"):
        for phase in book.schedule.stages[stage]:
            for rules in phase.scoring.groups if phase.scoring else ():
                fields = frozenset(book.vocabulary.stored_behind(rules.reads))
                specs = (book.field_rules.fields[owner].get(name) for owner, name in fields)
                resets = any(field and field.spec and field.spec.resets for field in specs)
                groups.append(ScoreGroup(rules, fields, stage == "turn", stage == "turn" and not resets))
    return groups


def points_of(group: ScoreGroup, things: FieldStore, seat: Seat) -> int:
    """Return the VP that a group would pay a player now, or 0 if a fact is unanswered or a rule fails."""
    try:
        return sum([award.points for award in group.rules.awards(things, seat)])
    except (UnansweredFactError, RuleEvaluationError):
        return 0


def _could_tell_a_secret(book: Rulebook, things: FieldStore, command: Command) -> bool:
    faces = book.registry.find(DeckCardEffects) if command.action == "play" else None
    return _is_telling(book, command.action, faces.of(things, command.args).name if faces else None)


@lru_cache(maxsize=512)
def _is_telling(book: Rulebook, action: str, face: str | None) -> bool:
    """Say whether trying an action or a card's face could reveal a secret, even through a standing rule."""
    cards, own = CardsSchemaMixin.of(book.scenario).cards, book.scenario.actions.get(action)
    specs: list[ActionSpec | CardEffectSpec] = [
        *filter(None, [own]),
        *(spec for spec in (cards.faces if cards else ()) if spec.name == face),
    ]
    steps = [*book.scenario.rules, *(step for spec in specs for step in spec.do)]
    return any(spec.discloses for spec in specs) or lets_out_a_secret(steps)


class ScoreProbe:
    """The score lines that one player can see in one phase, with a way to try actions against them."""

    def __init__(self, situation: BotDecisionContext, seat: Seat) -> None:
        game, things = situation.game, situation.game.state.things
        last_turn = game.book.schedule.last_turn(things) or situation.rules.last_turn
        self.turns_left: int = max(last_turn - things[GAME]["turn"], 0)
        """How many turns there are after this one."""
        self.game, self.seat, self.players = game, seat, things[GAME]["players"]
        self.lines = [
            (scorer, group)
            for group in score_groups(game.book)
            for scorer in things[GAME]["living"]
            if not group.rules.secrets or may_see_fields(group.rules.secrets, things, seat, scorer)
            if not group.rules.applies or group.rules.applies(things, {"me": scorer})
        ]
        """The (player, group of score lines) pairs that apply and that the probe's player may see."""
        self.is_public = not any(group.rules.secrets for _, group in self.lines)
        self.fields = {field for _, group in self.lines for field in group.fields}
        self.times_paid = min(self.turns_left + 1, _TURNS_AHEAD)
        """How many more times a group is expected to pay, if its `ScoreGroup.lasts` is true."""
        self.assumed: Mapping[tuple[ThingId, str], FieldValue] = {}
        """The values that trials assume for facts measured on the table, by (thing, field name)."""
        self._places = self.places_of(self.fields)

    def places_of(self, fields: Iterable[tuple[str, str]]) -> list[tuple[ThingId, str]]:
        """Return a (thing, field name) pair for each thing that has one of these (owner, name) fields."""
        things, rules = self.game.state.things, self.game.book.field_rules
        return [
            (thing, name)
            for owner, name in sorted(fields)
            for thing in rules.holders(things, owner)
            if name in things[thing]
        ]

    def snapshot(self, things: FieldStore) -> tuple[FieldValue, ...]:
        """Return the values that the scoring reads, other than the measured facts."""
        assumed = self.assumed
        return tuple([things[thing][name] for thing, name in self._places if (thing, name) not in assumed])

    def points(self, things: FieldStore) -> list[float]:
        """Return each player's VP with all that the scoring would add to them, in seating order."""
        found = {seat: things[seat]["vp"] for seat in self.players}
        for scorer, group in self.lines:
            found[scorer] += points_of(group, things, scorer) * (self.times_paid if group.lasts else 1)
        if things[GAME]["phase"] == OVER and not self.game.book.field_rules.has_secrets:
            winning = max(found.values()) + _WIN_WORTH
            return [winning * (seat in things[GAME]["winners"]) for seat in self.players]
        return [*found.values()]

    def trial(self) -> "ScoreTrial":
        return ScoreTrial(self)


class ScoreTrial:
    """A copy of a game in which actions are played one after another, to see what they pay."""

    def __init__(self, probe: ScoreProbe) -> None:
        self._probe, self._game = probe, FastPlayoutGame(probe.game, 0)
        self.things = self._game.state.things
        for (thing, name), value in probe.assumed.items():
            self.things[thing][name] = value
        self._points, self._snapshot = probe.points(self.things), probe.snapshot(self.things)

    def play(self, commands: Sequence[Command]) -> bool:
        """Play commands, and say whether that was possible. After a False, the trial is of no further use."""
        if any(_could_tell_a_secret(self._game.book, self.things, command) for command in commands):
            return False
        try:
            self._game.play(*[one._replace(forced=True) for one in commands])
        except (CommandRefused, RuleEvaluationError, UnansweredFactError):
            return False
        return True

    def gains(self) -> list[float]:
        """Return the VP that each player has gained since the trial began, in seating order."""
        now = self._probe.points(self.things)
        return [after - before for after, before in zip(now, self._points, strict=True)]

    def has_progressed(self) -> bool:
        """Say whether anything that the scoring reads has changed since the trial began."""
        return self._probe.snapshot(self.things) != self._snapshot
