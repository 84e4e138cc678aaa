"""Variants: cards that each bring a player their own set-up, actions, questions, reminders and scoring."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from gm_assist.engine.rules.action import Action, requirement, restricted
from gm_assist.engine.rules.facts import Fact
from gm_assist.engine.rules.notes import Note, Secrets, compile_notes, secrets_of
from gm_assist.engine.rules.score_lines import ScoreGroup, ScoreLine, compile_score_groups
from gm_assist.errors import RuleFault, Unanswered
from gm_assist.scenario.expressions.leaks import check_leak
from gm_assist.scenario.expressions.types import YESNO
from gm_assist.scenario.expressions.vocabulary import PLAYER_SCOPE, Vocabulary
from gm_assist.scenario.field_store import GAME, Args, Evaluator, FieldStore
from gm_assist.scenario.problems import Mistake
from gm_assist.scenario.schema.whole import VariantSpec, VariantsSpec
from gm_assist.text import quoted, suggestion

CARD_RULE = "card "
Outcome = Literal["met", "missed", "undecided", "surpassed"]


class Tier(NamedTuple):
    """One score line of a card, and how a player stands against it."""

    points: int
    why: str
    manner: Literal["first", "else", "plus", "each"]
    outcome: Outcome | None = None
    times: int = 0
    is_next: bool = False
    """It is the next step up from what the player has."""
    least: int = 1
    """It pays nothing until it would pay this many times."""

    @property
    def next_points(self) -> int:
        """What the next step that it offers is worth."""
        return self.points if self.times else self.points * self.least

    @property
    def next_step(self) -> str:
        return f"{self.why} (×{self.least})" if self.least > 1 and not self.times else self.why


@dataclass(frozen=True, slots=True)
class Variant:
    spec: VariantSpec
    applies: Evaluator
    secrets: Secrets
    groups: tuple[ScoreGroup, ...]
    reminders: tuple[Note, ...]
    status: tuple[Note, ...]

    @property
    def title(self) -> str:
        return self.spec.name + f" ({self.spec.form})" * bool(self.spec.form)

    def tiers(self) -> list[Tier]:
        return [_tier(group, line) for group in self.groups for line in group.lines]

    def standing(self, things: FieldStore, seat: int) -> list[Tier]:
        return [tier for group in self.groups for tier in _judged(group, things, {"me": seat})]


def _tier(group: ScoreGroup, line: ScoreLine) -> Tier:
    points, why = int(line.spec.vp or 0), line.spec.why or ""
    if line.spec.times or line.loop:
        return Tier(points, why, "each", least=line.spec.least)
    return Tier(
        points, why, "plus" if len(group.lines) == 1 else "first" if line is group.lines[0] else "else"
    )


def _judged(group: ScoreGroup, things: FieldStore, me: Args) -> list[Tier]:
    tiers: list[Tier] = []
    for line in (line for line in group.lines if line.is_for(things, me)):
        tier = _tier(group, line)
        if any(above.outcome == "met" for above in tiers):
            tiers.append(tier._replace(outcome="surpassed"))
            continue
        try:
            times = len(line.awards(things, me))
        except (Unanswered, RuleFault):
            tiers.append(tier._replace(outcome="undecided"))
        else:
            more = tier.manner == "each" and 0 < times != line.spec.most
            tiers.append(tier._replace(outcome="met" if times else "missed", times=times, is_next=more))
    missed = [place for place, tier in enumerate(tiers) if tier.outcome == "missed"]
    return [
        tier._replace(is_next=True) if [place] == missed[-1:] else tier for place, tier in enumerate(tiers)
    ]


def compile_variants(vocabulary: Vocabulary) -> list[Variant]:
    variants, deck = [], vocabulary.scenario.variants
    if deck is None:
        return []
    for key, phase in (("scored_in", deck.scored_in), ("set_up_in", deck.set_up_in)):
        with vocabulary.at(f"variants.{key}"):
            if phase and vocabulary.phases_named([phase]) != {phase}:
                raise Mistake(f"{quoted(phase)} stands for many phases; name one")
    for index, spec in enumerate(deck.cards):
        with vocabulary.at(path := f"variants.cards[{index}]"):
            variants.append(_variant(spec, deck, f"{CARD_RULE}{index}", vocabulary, path))
    return variants


def _variant(spec: VariantSpec, deck: VariantsSpec, rule: str, vocabulary: Vocabulary, path: str) -> Variant:
    applies = vocabulary.compile.expression(spec.when, PLAYER_SCOPE, YESNO)
    secrets = secrets_of(vocabulary, applies)
    vocabulary.fallible += [("player", applies.run)] * applies.may_fail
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
            raise Mistake(f"{quoted(name)} is not an action{suggestion(name, known)}")
    if secrets and spec.actions:
        raise Mistake('its "if" is a secret, which its "actions" would give away by being listed')
    groups = compile_score_groups(
        spec.score, rule, vocabulary, f"{path}.score", deck.category, discloses=deck.discloses
    )
    for line in (line for group in groups for line in group.lines):
        if not re.fullmatch("-?[0-9]{1,7}", line.spec.vp or "") or "{" in (line.spec.why or ""):
            raise Mistake('a card is printed, so each "vp" is a plain number and each "why" has no braces')
    return Variant(
        spec,
        applies.run,
        secrets,
        tuple(group.only_while(applies, spec.name, vocabulary) for group in groups),
        compile_notes(spec.reminders, PLAYER_SCOPE, vocabulary, f"{path}.reminders"),
        compile_notes(spec.status, PLAYER_SCOPE, vocabulary, f"{path}.status"),
    )


def narrowed_facts(facts: dict[str, Fact], variants: Sequence[Variant]) -> dict[str, Fact]:
    """The facts that cards score on, each asked only of those for whom a card in play needs it."""
    found = {}
    for name, fact in facts.items():
        readers = [(variant, holders) for variant in variants if (holders := _holders(variant, name))]
        if readers:
            found[name] = fact._replace(wanted=_wanted(fact.wanted, readers))
    return found


def _holders(variant: Variant, fact: str) -> set[str]:
    reads = (read for group in variant.groups for read in group.reads)
    return {read.holder for read in reads if (read.owner, read.field) == ("player", fact)}


def _wanted(asked: Evaluator, readers: list[tuple[Variant, set[str]]]) -> Evaluator:
    def needing(things: FieldStore, seat: int) -> Iterator[bool]:
        for variant, holders in readers:
            yield bool(variant.secrets)  # everyone is asked, so that the question gives nothing away
            for player in things[GAME]["living"]:
                if holders - {"opp" if player == seat else "me"}:
                    yield variant.applies(things, {"me": player})

    return lambda things, args: asked(things, args) and any(needing(things, args["me"]))


def limited_to_its_cards(action: Action, variants: Sequence[Variant], noun: str) -> Action:
    if not (users := [variant.applies for variant in variants if action.name in variant.spec.actions]):
        return action

    def in_play(things: FieldStore, args: Args) -> bool:
        for seat in things[GAME]["players"]:
            for applies in users:
                if applies(things, {"me": seat}):
                    return True
        return False

    return restricted(
        action, [requirement(f'No {noun} in play uses "{action.name}".', in_play, forceable=False)]
    )
