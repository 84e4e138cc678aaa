"""A scenario, compiled: everything that the engine needs to referee it."""

from collections.abc import Sequence
from typing import Any

from gm_assist.engine.commands.builtin_actions import META_COMMANDS, basic_actions
from gm_assist.engine.commands.corrections import correction_actions
from gm_assist.engine.compile.actions import blocked_by, compile_action
from gm_assist.engine.compile.phases import compile_phases
from gm_assist.engine.compile.steps import compile_steps
from gm_assist.engine.model.state import LAST_TURN
from gm_assist.engine.model.transaction import Transaction
from gm_assist.engine.model.wording import Wording
from gm_assist.engine.rules.action import Action, always, never
from gm_assist.engine.rules.answer_rules import compile_answer_rules
from gm_assist.engine.rules.caps import compile_caps
from gm_assist.engine.rules.facts import compile_facts
from gm_assist.engine.rules.goals import Goal, compile_goal, judge_immediate_goals
from gm_assist.engine.rules.notes import compile_notes, secrets_of
from gm_assist.engine.rules.options import compile_options
from gm_assist.engine.rules.registry import Mechanic, Registry
from gm_assist.engine.run.turns import compile_resets
from gm_assist.mechanics.variants.variant import compile_variants, limited_to_its_cards, narrowed_facts
from gm_assist.scenario.expressions.leaks import check_field_leaks, compile_public
from gm_assist.scenario.expressions.scope import MARKS_READ, FieldRead, Scope
from gm_assist.scenario.expressions.secret_failures import check_field_failures
from gm_assist.scenario.expressions.types import NUMBER, YESNO
from gm_assist.scenario.expressions.vocabulary import PLAYER_SCOPE, TEAM_VP, Vocabulary
from gm_assist.scenario.field_store import GAME, Args, Evaluator, FieldStore
from gm_assist.scenario.problems import Mistake, Problems
from gm_assist.scenario.schema.whole import Scenario
from gm_assist.text import quoted, suggestion


class Rulebook:
    """Raises `Enough` if there are too many problems. With any in `problems`, it is not to be played."""

    def __init__(
        self, document: Any, scenario: Scenario, mechanics: Sequence[Mechanic], problems: Problems
    ) -> None:
        self.document, self.scenario = document, scenario
        """The file's JSON as it was read, which each saved game keeps."""
        self.vocabulary = vocabulary = Vocabulary(
            scenario, [field for mechanic in mechanics for field in mechanic.fields(scenario)], problems
        )
        self.reset_cost = vocabulary.compile.cost
        self.notices: list[str] = []
        """What a user should be told of how its file was read."""
        check_field_leaks(vocabulary)
        check_field_failures(vocabulary)
        self.wording = Wording(scenario)
        self.fields = vocabulary.fields
        self.options = compile_options(vocabulary)
        self.facts, self.amendable = compile_facts(vocabulary)
        self.answer_rules = compile_answer_rules(vocabulary, self.amendable)
        self.caps = compile_caps(vocabulary)
        before = vocabulary.compile.cost
        self.variants = compile_variants(vocabulary)
        cards_cost = vocabulary.compile.cost - before
        self._card_facts = narrowed_facts(self.facts, self.variants)
        self.facts |= self._card_facts
        self.amendable |= self._card_facts
        self._turn_limit: Evaluator = never
        with vocabulary.at("turns"):
            self._turn_limit = compile_public(
                vocabulary, scenario.turns or "None", Scope(), NUMBER.maybe(), "the last turn"
            )
        self.stages = compile_phases(
            vocabulary, self.facts, self.variants, list(self._card_facts), cards_cost
        )
        self.phases = {phase.id: phase for phases in self.stages.values() for phase in phases}
        self.registry = Registry()
        self.actions = self._actions(mechanics)
        self.commands = {name: [action] for name, action in self.actions.items()}
        """The actions that each word can mean. The first that is in play counts."""
        for action in self.actions.values():
            for word in action.also:
                self.commands.setdefault(word, []).append(action)
        before, read_before = vocabulary.compile.cost, len(vocabulary.compile.reads)
        self._rules = compile_steps(scenario.rules, Scope(), vocabulary, "rules")
        rules_cost, judged_reads = vocabulary.compile.cost - before, vocabulary.compile.reads[read_before:]
        self.goals = self._goals(judged_reads)
        self.judging_cost = (
            rules_cost + (vocabulary.compile.cost - before - rules_cost) * scenario.players.max
        )
        watched = {name for _, name in vocabulary.stored_behind(judged_reads)}
        flags = (
            f"{flag}:{name}" for own in self.fields.values() for name in own for flag in ("shown", "dealt")
        )
        self.watched = frozenset({"out", "won", *watched, *(flags if MARKS_READ.field in watched else ())})
        """The names of the fields whose change could make a rule fire or an immediate goal be met."""
        self.tags = compile_notes(scenario.screen.tags, PLAYER_SCOPE, vocabulary, "screen.tags")
        self.briefing = compile_notes(scenario.screen.briefing, PLAYER_SCOPE, vocabulary, "screen.briefing")
        self.reminders = compile_notes(scenario.screen.reminders, Scope(), vocabulary, "screen.reminders")
        panel = scenario.screen.panel
        self.panel = compile_notes(
            panel.players if panel else [], PLAYER_SCOPE, vocabulary, "screen.panel.players"
        )
        self.piece_tags = {
            kind: compile_notes(spec.tags, vocabulary.scope_of(kind), vocabulary, f"pieces.{kind}.tags")
            for kind, spec in vocabulary.pieces.items()
        }
        self.in_play: dict[tuple[str, str], Evaluator] = {}
        for name, members in scenario.values.items():
            for key, value in members.items():
                with vocabulary.at(f"values.{name}.{key}"):
                    shown = (
                        compile_public(vocabulary, value.when, Scope(), YESNO, "this menu")
                        if value.when
                        else always
                    )
                    self.in_play[name, key] = shown
        self._check_references()
        own = [
            (owner, field) for owner, fields in self.fields.items() for field in fields.values() if field.spec
        ]
        self.stored = [(owner, field) for owner, field in own if not field.derived]
        self.stored.sort(key=lambda entry: entry[1].start is not None)  # a start may read other fields
        self.fallible = vocabulary.fallible
        self.resets = {span: compile_resets(own, span) for span in ("activation", "phase", "turn")}
        self.shifting = [
            (owner, field)
            for owner, field in own
            if not isinstance(field.seen, str) or (field.spec and field.spec.discloses)
        ]
        """The fields that can tell a viewer something with no event of their own."""
        self.is_scored = any(phase.scoring for phase in self.phases.values())
        self.has_secrets = any(field.seen != "all" for _, field in own)
        self.immediate_goals = [goal for goal in self.goals if goal.at_once]
        self.goal_secrets = secrets_of(vocabulary, *(goal.who for goal in self.goals))
        """What a viewer must be able to see of a loser before being told why they lost."""
        self.due = {
            phase: [action for action in self.actions.values() if action.owed and phase in action.due]
            for phase in self.phases
        }
        self.turns_on_goes = any(
            (read.owner, read.field) == ("game", "active") for read in vocabulary.compile.reads
        )
        """Whether anything but words and a form's cursor may depend on whose go it is."""

    def last_turn(self, things: FieldStore, args: Args) -> int | None:
        """The turn in which time was called; or else the scenario's last, if it has one."""
        last: int | None = things[GAME].get(LAST_TURN) or self._turn_limit(things, args)
        return last

    def holders(self, things: FieldStore, owner: str) -> Sequence[int]:
        """The things that have the fields of this owner."""
        if owner == "player":
            return things[GAME]["players"]  # type: ignore[no-any-return]
        if piece := self.scenario.pieces.get(owner):
            return tuple(things[GAME][piece.plural])
        return (GAME,) if owner == "game" else ()

    def team_of(self, things: FieldStore, seat: int) -> tuple[int, ...]:
        """Those who win with this seat, itself included."""
        name = self.scenario.teams
        if name is None or (team := things[seat][name]) is None:
            return (seat,)
        return tuple(other for other in things[GAME]["players"] if things[other][name] == team)

    def word_for(self, action: Action) -> str:
        """An action that shares another's name goes by that."""
        return next((word for word in action.also if word in self.actions), action.name)

    def judge(self, tx: Transaction) -> None:
        """Runs the standing rules and then, once set-up is over, the immediate goals."""
        state, playing = tx.state, self.phases[tx.things[GAME]["phase"]].stage != "setup"
        if state.at_rest is playing:
            return
        tx.spend(self.judging_cost)
        events, disclosed, tx.discloses = len(tx.events), tx.discloses, False
        for rule in (*self.registry.rules, self._rules):
            rule(tx, {})
        if playing and self.immediate_goals:
            judge_immediate_goals(tx)
        state.at_rest = None if len(tx.events) > events or tx.discloses or tx.ending else playing
        tx.discloses |= disclosed

    def _actions(self, mechanics: Sequence[Mechanic]) -> dict[str, Action]:
        vocabulary = self.vocabulary
        scorings = {phase.id: phase.scoring for phase in self.phases.values() if phase.scoring}
        every = basic_actions(vocabulary, self.facts, self.answer_rules, self.last_turn) + correction_actions(
            vocabulary, scorings, self.amendable, self.answer_rules
        )
        common, actions = {action.name: action for action in every}, self.registry.actions
        for name, spec in self.scenario.actions.items():
            with vocabulary.at(f"actions.{name}"):
                if not {name, *spec.also}.isdisjoint((*common, *META_COMMANDS, "order")):
                    raise Mistake("every scenario has a command of this name; choose another")
                for mechanic in mechanics:
                    spec = mechanic.prepare(spec)
                actions[name] = compile_action(name, spec, vocabulary, f"actions.{name}")
        for mechanic in mechanics:
            mechanic.add(vocabulary, self.registry)
        declared = [name for name in self.scenario.actions if name in actions]
        for name in declared:
            if deck := self.scenario.variants:
                actions[name] = limited_to_its_cards(actions[name], self.variants, deck.name)
        for name in declared:
            if message := self.scenario.actions[name].blocks:
                actions |= {other: blocked_by(actions[other], actions[name], message) for other in declared}
        # The order of play comes first: other open choices may be made in that order.
        return dict(sorted(actions.items(), key=lambda item: item[0] != "order")) | common

    def _goals(self, reads: list[FieldRead]) -> list[Goal]:
        """Adds to `reads` what the immediate ones read."""
        goals = []
        for index, spec in enumerate(self.scenario.goals):
            with self.vocabulary.at(f"goals[{index}]"):
                before = len(self.vocabulary.compile.reads)
                goals.append(compile_goal(spec, self.vocabulary))
                reads += self.vocabulary.compile.reads[before:] if spec.now else ()
        return goals

    def _check_references(self) -> None:
        scenario, at = self.scenario, self.vocabulary.at
        with at("players"):
            if scenario.players.min > scenario.players.max:
                raise Mistake('"min" is more than "max"; make it the smaller')
        with at("teams"):
            if scenario.teams and not self.vocabulary.stored("player", scenario.teams).type.members:
                raise Mistake(
                    f'{quoted(scenario.teams)} cannot name a team; its type must be a set from "values"'
                )
            if scenario.teams and scenario.categories and TEAM_VP not in self.fields["player"]:
                raise Mistake('a shared cap would show who is on a team; make the field "seen" by "all"')
        for index, section in enumerate(scenario.reference):
            with at(f"reference[{index}].values"):
                if section.values and section.values not in scenario.values:
                    raise Mistake(
                        f"{quoted(section.values)} is not a set{suggestion(section.values, scenario.values)}"
                    )
        if quick := scenario.just_deal:
            with at("just_deal"):
                if quick.waits_in not in [phase.id for phase in self.stages["turn"]]:
                    known = [phase.id for phase in self.stages["turn"]]
                    raise Mistake(
                        f"{quoted(quick.waits_in)} is not in the turn{suggestion(quick.waits_in, known)}"
                    )
                for name in (*quick.asks, *quick.offers):
                    if name not in scenario.actions:
                        raise Mistake(f"{quoted(name)} is not an action{suggestion(name, scenario.actions)}")
