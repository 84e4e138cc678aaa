"""Variants: cards that give a player their own set-up, actions, reminders and scoring, such as a Strategy."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal, NamedTuple

from pydantic import Field

from gm_assist.engine.compile.phases import compile_notes
from gm_assist.engine.compile.rulebook import MechanicPlugin
from gm_assist.engine.compile.scoring import compile_score_groups, secrets_of
from gm_assist.engine.model.private_fields import SCORED
from gm_assist.engine.model.viewers import Secrets, Viewer, may_see_fields
from gm_assist.engine.rules.action import Action, must
from gm_assist.engine.rules.facts import PlayerFactQuestion, PlayerFactQuestions
from gm_assist.engine.rules.notes import ScreenNote
from gm_assist.engine.rules.registry import MechanicContributions, MechanicScoringRules
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.engine.rules.scoring import AlternativeScoringRules, ScoringRule, as_scored, score_line_of
from gm_assist.engine.views.scores import DisplayedVpLedgerEntry
from gm_assist.engine.views.viewpoint import BaseViewSection, DisplayedScreenNote
from gm_assist.errors import RuleEvaluationError, UnansweredFactError
from gm_assist.scenario.codegen import (
    AnyPlayerCondition,
    InlinableEvaluator,
    OrCondition,
    PythonFunctionWriter,
    PythonSnippet,
)
from gm_assist.scenario.expressions.leaks import check_leak
from gm_assist.scenario.expressions.types import YESNO
from gm_assist.scenario.expressions.vocabulary import PLAYER_SCOPE, ScenarioVocabulary
from gm_assist.scenario.field_store import GAME, Args, Evaluator, FieldStore, Seat
from gm_assist.scenario.outline import describe_scores, indented
from gm_assist.scenario.problems import ScenarioCompileError
from gm_assist.scenario.schema.base import (
    BaseMechanicSchemaMixin,
    Id,
    Ids,
    Name,
    ScenarioFileModel,
    Source,
    Text,
    Texts,
)
from gm_assist.scenario.schema.phases import ScoringRuleSpec
from gm_assist.scenario.schema.scenario import Scenario
from gm_assist.scenario.schema.screen import Notes
from gm_assist.text import quoted, suggestion

Outcome = Literal["met", "missed", "undecided", "surpassed"]
_RULE = "card "


class VariantSpec(ScenarioFileModel, title="A variant's card"):
    """A variant's card gives a player their own objective and rules, such as a mission. Players can
    read it on screen, with what it would score at that moment.
    """

    name: Text
    """The name of the card, such as "Claim Jump"."""
    form: Text = ""
    """A word shown in brackets after the name, to tell two versions of one card apart, such as "Shared"."""
    when: Source = Field(alias="if")
    """The condition for a player, `me`, to have this card, such as `me.strategy == 'claim-jump'`."""
    set_up: Text = ""
    """The instructions for what to put on the table when this card is in play."""
    special: Texts = Field(default=[])
    """The card's special rules, in words. The app shows them and does not enforce them."""
    actions: Ids = Field(default=[])
    """The actions that belong to this card. Such an action can be taken only while at least one player has
    this card, or another card that lists the action.
    """
    reminders: Notes = Field(default=[])
    """Notes that the Remember panel shows while a player has this card."""
    status: Notes = Field(default=[])
    """Short notes on how the player is doing with this card, such as how many markers they have armed."""
    score: list[ScoringRuleSpec] = Field(default=[])
    """The ways that this card scores. So that the card can be printed, each `vp` must be a plain number, and
    no `why` may have braces.
    """


class VariantsSpec(ScenarioFileModel, title="Variants"):
    """Variants are cards that give each player their own objective and rules. The app asks a player only the
    questions that are needed to score the cards in play.
    """

    name: Text
    """What one of these cards is called, such as "Strategy"."""
    set_up_in: Id | None = None
    """The phase in which the screen shows each card's `set_up` instructions."""
    scored_in: Id
    """The phase at the end of which the cards are scored."""
    category: Name | None = Field(default=None, alias="as")
    """The category, from `categories`, that the cards' VP count towards, so that they can be capped."""
    cards: list[VariantSpec]
    """The list of all the cards that a player might have."""
    discloses: bool = False
    """Set this to true if a player's card can be a secret, and it is acceptable for scoring to
    give it away.
    """


class VariantsSchemaMixin(BaseMechanicSchemaMixin):
    """The part of the file format that lets a scenario have a `variants` key."""

    variants: VariantsSpec | None = None
    """Adds objective cards, such as missions. Each card gives its player their own set-up,
    actions, questions and scoring.
    """


class VariantCardScoringTier(NamedTuple):
    """One scoring line of a variant's card, and whether a player currently meets it."""

    points: int
    why: str
    manner: Literal["first", "else", "plus", "each"]
    outcome: Outcome | None = None
    times: int = 0
    is_next: bool = False
    """True if this line is the next one up from what the player has achieved."""
    least: int = 1
    """The number of times that the line must be met before it pays anything."""

    @property
    def next_points(self) -> int:
        """The VP that the player would gain by taking this line's next step."""
        return self.points if self.times else self.points * self.least

    @property
    def next_step(self) -> str:
        return f"{self.why} (×{self.least})" if self.least > 1 and not self.times else self.why


@dataclass(frozen=True, slots=True)
class VariantCard:
    """One compiled variant card, such as a Strategy, with the test of who has it and its scoring rules."""

    spec: VariantSpec
    applies: Evaluator
    secrets: Secrets
    groups: tuple[AlternativeScoringRules, ...]
    reminders: tuple[ScreenNote, ...]
    status: tuple[ScreenNote, ...]

    @property
    def title(self) -> str:
        return title_of(self.spec)

    def tiers(self) -> list[VariantCardScoringTier]:
        return [_tier(group, line) for group in self.groups for line in group.lines]

    def standing(self, things: FieldStore, seat: Seat) -> list[VariantCardScoringTier]:
        """List the card's scoring lines, each marked with whether a player meets it."""
        return [tier for group in self.groups for tier in _judged(group, things, {"me": seat})]


class VariantCards(list[VariantCard]):
    """The list of all the variant cards in a scenario."""


def variants_in(book: Rulebook) -> list[VariantCard]:
    """Return all of a scenario's variant cards."""
    return book.registry.find(VariantCards) or []


def variants_of(
    variants: Sequence[VariantCard], things: FieldStore, viewer: Viewer, seat: Seat
) -> list[VariantCard]:
    """Return the variant cards that a player has, as far as a viewer may know."""
    return [
        variant
        for variant in variants
        if (not variant.secrets or may_see_fields(variant.secrets, things, viewer, seat))
        and variant.applies(things, {"me": seat})
    ]


def title_of(spec: VariantSpec) -> str:
    """Return a variant card's name, followed by its form in brackets if it has one."""
    return f"{spec.name} ({spec.form})" if spec.form else spec.name


def _tier(group: AlternativeScoringRules, line: ScoringRule) -> VariantCardScoringTier:
    points, why = int(line.spec.vp or 0), line.spec.why or ""
    if line.spec.times or line.loop:
        return VariantCardScoringTier(points, why, "each", least=line.spec.least)
    return VariantCardScoringTier(
        points, why, "plus" if len(group.lines) == 1 else "first" if line is group.lines[0] else "else"
    )


def _judged(group: AlternativeScoringRules, things: FieldStore, me: Args) -> list[VariantCardScoringTier]:
    tiers: list[VariantCardScoringTier] = []
    for line in (line for line in group.lines if line.is_for(things, me)):
        tier = _tier(group, line)
        if any(above.outcome == "met" for above in tiers):
            tiers.append(tier._replace(outcome="surpassed"))
            continue
        try:
            times = len(line.awards(things, me))
        except (UnansweredFactError, RuleEvaluationError):
            tiers.append(tier._replace(outcome="undecided"))
        else:
            more = tier.manner == "each" and 0 < times != line.spec.most
            tiers.append(tier._replace(outcome="met" if times else "missed", times=times, is_next=more))
    missed = [place for place, tier in enumerate(tiers) if tier.outcome == "missed"]
    return [
        tier._replace(is_next=True) if [place] == missed[-1:] else tier for place, tier in enumerate(tiers)
    ]


class VariantsView(BaseViewSection):
    """The section of a view that says which variant cards each player has, and how they are scoring."""

    def variants_of(self, seat: Seat) -> list[VariantCard]:
        return variants_of(variants_in(self.book), self._things, self.viewer, seat)

    def is_from_a_variant(self, entry: DisplayedVpLedgerEntry) -> bool:
        lines = (
            line for variant in variants_in(self.book) for group in variant.groups for line in group.lines
        )
        return any(line.rule == score_line_of(entry.rule) for line in lines)

    def status(self, variant: VariantCard, seat: Seat) -> list[DisplayedScreenNote]:
        return self._notes(variant.status, seat)

    def standing(self, variant: VariantCard, seat: Seat) -> list[VariantCardScoringTier]:
        """List a card's scoring lines with a player's progress: now, or as scored if the game is over."""
        deck, things = VariantsSchemaMixin.of(self.book.scenario).variants, self._things
        if not all(may_see_fields(group.secrets, things, self.viewer, seat) for group in variant.groups):
            return variant.tiers()
        if self._view.over:
            turns = [turn for turn, phase in SCORED.of(things[GAME]) if deck and phase == deck.scored_in]
            if not (turns and deck):
                return variant.tiers()
            things = as_scored(things, turns[-1], deck.scored_in)
        return variant.standing(things, seat)


def compile_variants(vocabulary: ScenarioVocabulary) -> list[VariantCard]:
    """Compile each of a scenario's variant cards."""
    variants, deck = [], VariantsSchemaMixin.of(vocabulary.scenario).variants
    if deck is None:
        return []
    for key, phase in (("scored_in", deck.scored_in), ("set_up_in", deck.set_up_in)):
        with vocabulary.at(f"variants.{key}"):
            if phase and vocabulary.phases_named([phase]) != {phase}:
                raise ScenarioCompileError(f"{quoted(phase)} stands for many phases; name one")
    for index, spec in enumerate(deck.cards):
        with vocabulary.at(path := f"variants.cards[{index}]"):
            variants.append(_variant(spec, deck, f"{_RULE}{index}", vocabulary, path))
    return variants


def _variant(
    spec: VariantSpec, deck: VariantsSpec, rule: str, vocabulary: ScenarioVocabulary, path: str
) -> VariantCard:
    applies = vocabulary.compile.expression(spec.when, PLAYER_SCOPE, YESNO)
    secrets = secrets_of(vocabulary, applies)
    vocabulary.must_not_fail("player", applies)
    if spec.score:
        check_leak(
            vocabulary,
            replace(PLAYER_SCOPE, discloses=deck.discloses),
            "its scoring",
            applies,
            on='"variants"',
        )
    for name in spec.actions:
        if name not in (known := vocabulary.scenario.actions):
            raise ScenarioCompileError(f"{quoted(name)} is not an action{suggestion(name, known)}")
    if secrets and spec.actions:
        raise ScenarioCompileError(
            'its "if" is a secret, which its "actions" would give away by being listed'
        )
    groups = compile_score_groups(
        spec.score, rule, vocabulary, f"{path}.score", deck.category, discloses=deck.discloses
    )
    for line in (line for group in groups for line in group.lines):
        if not re.fullmatch("-?[0-9]{1,7}", line.spec.vp or "") or "{" in (line.spec.why or ""):
            raise ScenarioCompileError(
                'a card is printed, so each "vp" is a plain number and each "why" has no braces'
            )
    return VariantCard(
        spec,
        applies.run,
        secrets,
        tuple(
            replace(
                group,
                reads=group.reads | applies.reads,
                secrets=group.secrets + secrets,
                applies=applies.run,
                heading=spec.name,
            )
            for group in groups
        ),
        compile_notes(spec.reminders, PLAYER_SCOPE, vocabulary, f"{path}.reminders"),
        compile_notes(spec.status, PLAYER_SCOPE, vocabulary, f"{path}.status"),
    )


def narrowed_facts(
    facts: dict[str, PlayerFactQuestion], variants: Sequence[VariantCard]
) -> dict[str, PlayerFactQuestion]:
    """Return the facts that variant cards score on, changed to be asked only where a card in play
    needs them.
    """
    found = {}
    for name, fact in facts.items():
        readers = [(variant, holders) for variant in variants if (holders := _holders(variant, name))]
        if readers:
            found[name] = fact._replace(wanted=_wanted(fact.wanted, readers))
    return found


def _holders(variant: VariantCard, fact: str) -> set[str]:
    reads = (read for group in variant.groups for read in group.reads)
    return {read.holder for read in reads if (read.owner, read.field) == ("player", fact)}


def _wanted(asked: Evaluator, readers: list[tuple[VariantCard, set[str]]]) -> Evaluator:
    if any(variant.secrets for variant, _ in readers):
        return asked  # everyone is asked, so that the question gives nothing away
    by_own_card = OrCondition(variant.applies for variant, holders in readers if holders - {"opp"})
    others = OrCondition(variant.applies for variant, holders in readers if holders - {"me"})

    return _FactIsNeededCondition(asked, by_own_card, others)


class _FactIsNeededCondition(InlinableEvaluator):
    """A compiled test of whether a player must be asked a fact, because their card or another's
    scores on it.
    """

    def __init__(self, asked: Evaluator, by_own_card: Evaluator, others: Evaluator) -> None:
        self._asked, self._by_own_card, self._others = asked, by_own_card, others

    def write(self, writer: PythonFunctionWriter) -> str:
        result, me, seat = writer.assign("False"), writer.value(PythonSnippet("A['me']")), writer.variable()
        with (
            writer.block(f"if {writer.value(self._asked)}"),
            writer.block(f"for {seat} in T[0]['living']"),
            writer.binding({"me": seat}, alone=True),
        ):
            for head, test in ((f"if {seat} == {me}", self._by_own_card), ("else", self._others)):
                with writer.block(head):
                    writer.when(test, f"{result} = True; break")
        return result


def limited_to_its_cards(action: Action, variants: Sequence[VariantCard], noun: str) -> Action:
    """Return an action changed to exist only while a variant card that lists it is in play."""
    if not (users := [variant.applies for variant in variants if action.name in variant.spec.actions]):
        return action

    rule = must(f'No {noun} in play uses "{action.name}".', AnyPlayerCondition("players", users))
    return replace(action, only_if=(*action.only_if, rule))


def _add_scoring(
    vocabulary: ScenarioVocabulary, facts: PlayerFactQuestions, registry: MechanicContributions
) -> None:
    if (deck := VariantsSchemaMixin.of(vocabulary.scenario).variants) is None:
        return
    cost_before = vocabulary.compile.cost
    variants = VariantCards(compile_variants(vocabulary))
    narrowed = narrowed_facts(facts.recordable, variants)
    facts.recordable.update(narrowed)
    facts.amendable.update(narrowed)
    groups = [group for variant in variants for group in variant.groups]
    registry.extra_scoring[deck.scored_in] = MechanicScoringRules(
        groups, list(narrowed), vocabulary.compile.cost - cost_before
    )
    registry.provide(variants)


def _register(vocabulary: ScenarioVocabulary, registry: MechanicContributions) -> None:
    deck, variants = VariantsSchemaMixin.of(vocabulary.scenario).variants, registry.find(VariantCards)
    if deck is None or variants is None:
        return
    for name in vocabulary.scenario.actions.keys() & registry.actions.keys():
        registry.actions[name] = limited_to_its_cards(registry.actions[name], variants, deck.name)
    registry.reminders.append(partial(_reminders, variants))
    registry.panel_title = deck.name


def _reminders(
    variants: VariantCards, things: FieldStore, viewer: Viewer
) -> Iterator[tuple[Sequence[ScreenNote], Seat]]:
    for seat in things[GAME]["players"]:
        for variant in variants_of(variants, things, viewer, seat):
            yield variant.reminders, seat


def _sections(scenario: Scenario) -> dict[str, list[str]]:
    if (deck := VariantsSchemaMixin.of(scenario).variants) is None:
        return {}
    lines = []
    for spec in deck.cards:
        lines.append(f"{title_of(spec)}, if {spec.when}")
        lines += indented((*filter(None, [spec.set_up]), *spec.special, *describe_scores(spec.score)))
    return {deck.name: lines}


VARIANTS = MechanicPlugin("variants", _register, add_scoring=_add_scoring, sections=_sections)
