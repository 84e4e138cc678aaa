"""The `motives` of a scenario's `playtest` block: what a player with each secret role wants, and how much.

A *deed* is something that a player is seen to attempt: taking an action, or raising or lowering a fact. A
tactician bot chooses its deeds by its own role's motives, and infers other players' roles from their deeds.
This mechanic also adds the command `tried`, which records a failed attempt so that bots can learn from it.
"""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from pydantic import Field

from gm_assist.engine.arguments.kinds import ANY_PLAYER, EnumMemberArgumentType
from gm_assist.engine.arguments.param import ACTOR, SingleValueParam
from gm_assist.engine.arguments.syntax import CommandSyntax
from gm_assist.engine.compile.rulebook import MechanicPlugin
from gm_assist.engine.model.transaction import no_effect
from gm_assist.engine.rules.action import Action, ActionPresentation, ActionStatisticsOptions
from gm_assist.engine.rules.registry import MechanicContributions
from gm_assist.engine.rules.rulebook import builtin_action_name
from gm_assist.mechanics.deal import RoleDealSummaries, RoleDealSummary
from gm_assist.mechanics.playtest_model.compiling import MOVE_SCOPE, public_expression, require_one_of
from gm_assist.mechanics.playtest_model.schema import PlaytestSchemaMixin
from gm_assist.scenario.expressions.fields import CompiledField
from gm_assist.scenario.expressions.types import PLAYER, YESNO
from gm_assist.scenario.expressions.vocabulary import ScenarioVocabulary
from gm_assist.scenario.field_store import Evaluator, never
from gm_assist.scenario.problems import ScenarioCompileError
from gm_assist.scenario.schema.base import (
    BaseMechanicSchemaMixin,
    Id,
    Member,
    Members,
    Name,
    ScenarioFileModel,
    Source,
    Text,
)
from gm_assist.text import quoted

OTHER = "other"
"""The name that a motive's expressions use for the other player involved, as opposed to `me`."""
_PAIR_SCOPE = MOVE_SCOPE.with_name(OTHER, PLAYER)
_ONE_SUBJECT = 'give it exactly one of "does", "raises", "lowers", "suffers", "near" and "poses_as"'


class MotiveSpec(ScenarioFileModel, title="A motive"):
    """A motive tells the bots one thing that a player wants or fears because of their secret role. In its
    keys, `me` is the player who has the motive, and `other` is the other player involved.

    Give exactly one of `does`, `raises`, `lowers`, `suffers`, `near` and `poses_as`. A bot values a move by
    adding up the `worth` of every motive that applies to the move.
    """

    role: Members = Field(default=[])
    """The roles that have this motive. Without this key, every role has it."""
    does: Id | None = None
    """An action that `me` takes against `other`, such as `kill`. If the action names a role, as a guess does,
    `worth` is the value of naming the correct role.
    """
    raises: Name | None = None
    """A fact about `me`, such as `markers`. The motive applies to a move that raises this fact by one."""
    lowers: Name | None = None
    """A fact about `other`. The motive applies to a move that lowers this fact by one."""
    suffers: Id | None = None
    """An action that `other` takes against `me`. On a table, a negative `worth` makes the bot keep away from
    `other`. A positive `worth` makes the bot move towards `other`, and not resist the action.
    """
    near: bool = False
    """With `true`, `me` wants to end its activation on a table within one move of `other`."""
    poses_as: Member | None = None
    """A role that `me` wants to be mistaken for. While its real role is secret, the bot makes moves that are
    typical of the role named here.
    """
    other_is: Members = Field(default=[])
    """Limits the motive to an `other` who has one of these roles. If the bot does not know that player's
    role, it multiplies `worth` by the chance that it gives to these roles.
    """
    other_is_my: Name | None = None
    """Limits the motive to the player named in this secret field of `me`, such as `target`."""
    other_went_for: Source | None = None
    """Limits the motive to an `other` who has already tried the `does` action against this player. For
    example, `me` makes a motive to strike back.
    """
    when: Source | None = Field(default=None, alias="if")
    """A further condition that must be true for the motive to apply. It can read only what everyone sees.

    Bots ignore a motive that has a condition when they work out another player's role from that player's
    moves.
    """
    worth: float = Field(ge=-1000, le=1000)
    """How much the player gains when this happens, on a scale where 100 is winning the game. Use a negative
    number for something that the player wants to avoid.
    """
    why: Text | None = None
    """The words that follow "because" when a bot explains its move in private, such as `{other} is its
    target`.

    If the motive has `other_is`, state that role as a fact, such as `{other} is a spy`. A bot that is unsure
    adds words to say how sure it is. Without this key, the motive is never given as a reason.
    """


class MotivesSchemaMixin(BaseMechanicSchemaMixin):
    """Adds the key `motives`, for games with secret roles, to a scenario's `playtest` block."""

    motives: dict[Id, MotiveSpec] = Field(default={}, max_length=60)
    """What the players with each secret role want. Give each motive a name of your choice.

    Tactician bots act on their own role's motives, and work out the other players' roles from those players'
    moves. Without motives, tacticians play by what they have learned in training.
    """


MotiveKind: TypeAlias = Literal["deed", "suffers", "near", "pose"]


def deed_of_a_fact(fact: str, *, raises: bool) -> str:
    """Return the name of the deed that raises or lowers a fact. Any other deed has its action's name."""
    return f"{'raise' if raises else 'lower'}-{fact}"


@dataclass(frozen=True, eq=False, slots=True)
class Motive:
    """A compiled `MotiveSpec`."""

    name: str
    spec: MotiveSpec
    kind: MotiveKind
    subject: str
    """The name of the deed that is done or suffered, or the role that is posed as."""
    concerns_only_me: bool
    went_for: Evaluator | None
    holds: Evaluator | None
    reads_a_fact: bool
    """True if the motive's condition reads a fact, which is a field that the app asks the players about."""
    why: Evaluator | None


class ScenarioMotives:
    """All the motives of a scenario, with the secret roles that they belong to."""

    def __init__(self, motives: list[Motive], role: CompiledField, pile: RoleDealSummary, tried: str) -> None:
        self.role, self.pile, self.roles = role, pile, tuple(role.type.members)
        self.of_role = {
            name: tuple(motive for motive in motives if name in (motive.spec.role or self.roles))
            for name in self.roles
        }
        self.roles_named = {name for motive in motives for name in motive.spec.role}
        """The roles that some motive lists under `role`. Only bots with these roles play by motives."""
        self.deeds = {motive.subject: motive.concerns_only_me for motive in motives if motive.kind == "deed"}
        """The name of each deed that a motive is about, and whether it involves only its doer."""
        self.reactive = tuple(motive for motive in motives if motive.went_for)
        """The motives that have `other_went_for`, and so react to what another player has attempted."""
        self.tried = tried
        """The name in this scenario of the command `tried`."""


def _register(vocabulary: ScenarioVocabulary, registry: MechanicContributions) -> None:
    playtest = PlaytestSchemaMixin.of(vocabulary.scenario).playtest
    if playtest is None or not (specs := MotivesSchemaMixin.of(playtest).motives):
        return
    with vocabulary.at("playtest.motives"):
        name = playtest.roles or "role"
        piles = [
            pile for pile in registry.find(RoleDealSummaries) or () if pile.field == name and pile.secret
        ]
        if not piles:
            raise ScenarioCompileError(
                f'motives need secret roles, and no "deal" gives the players a hidden {quoted(name)}; '
                'name the field that is dealt in "roles", or take the motives out'
            )
        role, motives = vocabulary.stored("player", name), []
        for key, spec in specs.items():
            with vocabulary.at(f"playtest.motives.{key}"):
                motives.append(_compile_motive(key, spec, role, vocabulary))
        compiled = ScenarioMotives(motives, role, piles[0], builtin_action_name("tried", vocabulary.scenario))
        registry.provide(compiled)
        registry.add_action(_tried_action(compiled, vocabulary))


def _compile_motive(
    name: str, spec: MotiveSpec, role: CompiledField, vocabulary: ScenarioVocabulary
) -> Motive:
    fact, action = spec.raises or spec.lowers, spec.does or spec.suffers
    if sum(map(bool, (spec.does, spec.raises, spec.lowers, spec.suffers, spec.near, spec.poses_as))) != 1:
        raise ScenarioCompileError(f"it is not clear what the motive is about; {_ONE_SUBJECT}")
    for member in (*spec.role, *spec.other_is, *filter(None, [spec.poses_as])):
        require_one_of(member, role.type.members, "a role")
    if action:
        require_one_of(action, vocabulary.scenario.actions, "one of the scenario's actions")
    if fact and vocabulary.field("player", fact).type.name != "number":
        raise ScenarioCompileError(f"{quoted(fact)} cannot go up or down; name a fact that is a number")
    concerns_only_me = bool(spec.raises or spec.poses_as)
    if concerns_only_me and (spec.other_is or spec.other_is_my):
        raise ScenarioCompileError('"raises" and "poses_as" concern no other player; take out "other_is"')
    if spec.other_went_for and not spec.does:
        raise ScenarioCompileError('"other_went_for" needs an action; add "does", or take it out')
    if spec.other_is_my:
        named = vocabulary.stored("player", spec.other_is_my)
        if named.type.name != "player" or named.seen != "owner":
            raise ScenarioCompileError(
                f'{quoted(named.name)} will not do for "other_is_my"; name a field that holds one player and '
                'is seen by its "owner"'
            )
    kind: MotiveKind = "suffers" if spec.suffers else "near" if spec.near else "deed"
    subject = deed_of_a_fact(fact, raises=bool(spec.raises)) if fact else action or spec.poses_as or ""
    went_for = spec.other_went_for and public_expression(
        vocabulary, spec.other_went_for, MOVE_SCOPE, PLAYER.or_none()
    )
    holds = spec.when and public_expression(vocabulary, spec.when, _PAIR_SCOPE, YESNO)
    reads = vocabulary.compile.unused(spec.when, _PAIR_SCOPE).reads if spec.when else ()
    fields_read = [vocabulary.fields[owner].get(name) for owner, name in vocabulary.stored_behind(reads)]
    with vocabulary.compile.only_for_show():
        why = vocabulary.compile.template(spec.why, _PAIR_SCOPE) if spec.why else None
    if why and vocabulary.secrets_in(why):
        raise ScenarioCompileError('the "why" reads a secret; put only what everyone sees in its braces')
    return Motive(
        name,
        spec,
        "pose" if spec.poses_as else kind,
        subject,
        concerns_only_me,
        went_for or None,
        holds or None,
        any(field and field.spec and field.spec.ask for field in fields_read),
        why.run if why else None,
    )


def _tried_action(motives: ScenarioMotives, vocabulary: ScenarioVocabulary) -> Action:
    deeds = EnumMemberArgumentType("deed", {name: name for name in motives.deeds})
    return Action(
        motives.tried,
        "Record a failed attempt",
        no_effect,
        vocabulary.phases_named(["turn"]),
        "during a turn",
        CommandSyntax.from_usage(
            "ME DEED OTHER",
            SingleValueParam(ACTOR, ANY_PLAYER, "Who tried?"),
            SingleValueParam("deed", deeds, "What did they try?"),
            SingleValueParam(OTHER, ANY_PLAYER, "On whom?"),
        ),
        presentation=ActionPresentation(
            "Tells the bots of an attempt that failed, from which they judge a secret role.", offered=never
        ),
        reporting=ActionStatisticsOptions(in_findings=False),
    )


MOTIVES = MechanicPlugin("motives", _register)
