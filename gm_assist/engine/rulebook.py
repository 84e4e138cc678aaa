"""A scenario, compiled: everything that the engine needs to referee it."""

from collections.abc import Sequence
from typing import Any

from gm_assist.engine.actions import Action, always, never
from gm_assist.engine.caps import compile_caps
from gm_assist.engine.common import META_COMMANDS, common_actions
from gm_assist.engine.corrections import corrections
from gm_assist.engine.declared import blocked_by, compile_action, compile_needs
from gm_assist.engine.facts import compile_facts
from gm_assist.engine.goals import Goal, compile_goal, judge_now
from gm_assist.engine.notes import compile_notes, secrets_of
from gm_assist.engine.options import compile_options
from gm_assist.engine.parts import Mechanic, Parts
from gm_assist.engine.phases import Phase, Stage
from gm_assist.engine.phrases import Wording
from gm_assist.engine.score_lines import compile_groups
from gm_assist.engine.scoring import Scoring
from gm_assist.engine.steps import compile_steps
from gm_assist.engine.transaction import Transaction
from gm_assist.engine.variants import compile_variants, limited_to_its_cards, narrowed_facts
from gm_assist.errors import ScenarioError
from gm_assist.scenario.fields import OVER
from gm_assist.scenario.reading import validate
from gm_assist.scenario.schema.whole import PhaseSpec
from gm_assist.scenario.translator import Scope
from gm_assist.scenario.types import GAME, NUMBER, YESNO, Mistake, Run, Things, Type
from gm_assist.scenario.vocabulary import ME, Vocabulary
from gm_assist.text import quoted, suggestion

STAGES: tuple[Stage, ...] = ("setup", "turn", "closing")


class Rulebook:
    def __init__(self, document: Any, source: str, mechanics: Sequence[Mechanic]) -> None:
        self.document = document
        """The file's JSON as it was read, which each saved game keeps."""
        self.scenario = scenario = validate(document, source)
        self._vocabulary = vocabulary = Vocabulary(
            scenario, [field for mechanic in mechanics for field in mechanic.fields(scenario)]
        )
        self.wording = Wording(scenario)
        self.fields = vocabulary.fields
        self.options = compile_options(vocabulary)
        self.facts, self.amendable = compile_facts(vocabulary)
        self.caps = compile_caps(vocabulary)
        self.variants = compile_variants(vocabulary)
        self._card_facts = narrowed_facts(self.facts, self.variants)
        self.facts |= self._card_facts
        self.amendable |= self._card_facts
        self.last_turn = self._expression("turns", scenario.turns or "None", NUMBER.maybe())
        self.stages = {stage: self._phases(stage) for stage in STAGES}
        self.phases = {phase.id: phase for phases in self.stages.values() for phase in phases}
        self.parts = Parts()
        self.actions = self._actions(mechanics)
        self.commands = {name: [action] for name, action in self.actions.items()}
        """The actions that each word can mean. The first that is in play counts."""
        for action in self.actions.values():
            for word in action.also:
                self.commands.setdefault(word, []).append(action)
        self._rules = compile_steps(scenario.rules, Scope(), vocabulary, "rules")
        self.goals = self._goals()
        self.tags = compile_notes(scenario.screen.tags, ME, vocabulary, "screen.tags")
        self.briefing = compile_notes(scenario.screen.briefing, ME, vocabulary, "screen.briefing")
        self.reminders = compile_notes(scenario.screen.reminders, Scope(), vocabulary, "screen.reminders")
        panel = scenario.screen.panel
        self.panel = compile_notes(panel.players if panel else [], ME, vocabulary, "screen.panel.players")
        self.piece_tags = {
            kind: compile_notes(spec.tags, vocabulary.scope_of(kind), vocabulary, f"pieces.{kind}.tags")
            for kind, spec in vocabulary.pieces.items()
        }
        self.in_play = {
            (name, key): self._expression(f"values.{name}.{key}.if", value.when, YESNO)
            if value.when
            else always
            for name, members in scenario.values.items()
            for key, value in members.items()
        }
        self._check_references()
        if vocabulary.problems:
            raise ScenarioError(source, vocabulary.problems)

        own = [
            (owner, field) for owner, fields in self.fields.items() for field in fields.values() if field.spec
        ]
        self.stored = [(owner, field) for owner, field in own if not field.derived]
        self.stored.sort(key=lambda entry: entry[1].start is not None)  # a start may read other fields
        self.fallible = [
            (owner, field.derived.run) for owner, field in own if field.derived and field.derived.may_fail
        ]
        self.resets = {
            span: [(owner, field) for owner, field in own if field.spec and field.spec.resets == span]
            for span in ("activation", "phase", "turn")
        }
        self.has_secrets = any(field.seen != "all" for _, field in own)
        self.immediate_goals = [goal for goal in self.goals if goal.at_once]
        self.goal_secrets = secrets_of(vocabulary, *(goal.who for goal in self.goals))
        """What a viewer must be able to see of a loser before being told why they lost."""
        self.due = {
            phase: [action for action in self.actions.values() if action.owed and phase in action.due]
            for phase in self.phases
        }

    def holders(self, things: Things, owner: str) -> Sequence[int]:
        """The things that have the fields of this owner."""
        if piece := self.scenario.pieces.get(owner):
            return tuple(things[GAME][piece.plural])
        return things[GAME]["players"] if owner == "player" else (GAME,) if owner == "game" else ()

    def word_for(self, action: Action) -> str:
        """An action that shares another's name goes by that."""
        return next((word for word in action.also if word in self.actions), action.name)

    def judge(self, tx: Transaction) -> None:
        """Runs the standing rules and then, once set-up is over, the immediate goals."""
        for rule in (*self.parts.rules, self._rules):
            rule(tx, {})
        if self.phases[tx.things[GAME]["phase"]].stage != "setup":
            judge_now(tx)

    def _expression(self, path: str, source: str, kind: Type) -> Run:
        with self._vocabulary.at(path):
            return self._vocabulary.compile.expression(source, Scope(), kind).run
        return never

    def _phases(self, stage: Stage) -> list[Phase]:
        specs: list[PhaseSpec] = getattr(self.scenario.phases, stage)
        return [self._phase(spec, stage, place) for place, spec in enumerate(specs)]

    def _phase(self, spec: PhaseSpec, stage: Stage, place: int) -> Phase:
        vocabulary, path = self._vocabulary, f"phases.{stage}[{place}]"
        with vocabulary.at(path):
            if spec.id in (OVER, "any") or self.fields["game"]["phase"].type.members.count(spec.id) > 1:
                raise Mistake(f"the id {quoted(spec.id)} is taken")
            if spec.kept and (stage, place) != ("setup", 0):
                raise Mistake('only the first phase of set-up can be "kept"')
            for name in spec.asks:
                if name not in self.facts:
                    raise Mistake(
                        f'{quoted(name)} is not a field with an "ask"{suggestion(name, self.facts)}'
                    )
        needs, scope = compile_needs({}, spec.needs, Scope(), vocabulary, path)
        groups, asks = compile_groups(spec.score, spec.id, vocabulary, f"{path}.score"), list(spec.asks)
        if (deck := self.scenario.variants) and deck.scored_in == spec.id:
            groups += [group for variant in self.variants for group in variant.groups]
            asks += [name for name in self._card_facts if name not in asks]
        return Phase(
            spec.id,
            stage,
            place,
            compile_notes(spec.now, Scope(), vocabulary, f"{path}.now"),
            self._expression(f"{path}.if", spec.when, YESNO) if spec.when else always,
            self._expression(f"{path}.repeat", spec.repeat, YESNO) if spec.repeat else never,
            spec.activations,
            tuple(self.facts[name] for name in asks if name in self.facts),
            needs,
            spec.warning,
            compile_steps(spec.enter, Scope(), vocabulary, f"{path}.enter"),
            compile_steps(spec.leave, scope, vocabulary, f"{path}.leave"),
            Scoring(spec.id, groups, vocabulary) if groups else None,
            compile_steps(spec.after, Scope(), vocabulary, f"{path}.after"),
        )

    def _actions(self, mechanics: Sequence[Mechanic]) -> dict[str, Action]:
        vocabulary = self._vocabulary
        scorings = {phase.id: phase.scoring for phase in self.phases.values() if phase.scoring}
        every = common_actions(vocabulary, self.facts, self.last_turn) + corrections(
            vocabulary, scorings, self.amendable
        )
        common, actions = {action.name: action for action in every}, self.parts.actions
        for name, spec in self.scenario.actions.items():
            with vocabulary.at(f"actions.{name}"):
                if not {name, *spec.also}.isdisjoint((*common, *META_COMMANDS, "order")):
                    raise Mistake("every scenario has a command of this name; choose another")
                actions[name] = compile_action(name, spec, vocabulary, f"actions.{name}")
        for mechanic in mechanics:
            mechanic.add(vocabulary, self.parts)
        declared = [name for name in self.scenario.actions if name in actions]
        for name in declared:
            if deck := self.scenario.variants:
                actions[name] = limited_to_its_cards(actions[name], self.variants, deck.name)
        for name in declared:
            if message := self.scenario.actions[name].blocks:
                actions |= {other: blocked_by(actions[other], actions[name], message) for other in declared}
        # The order of play comes first: other open choices may be made in that order.
        return dict(sorted(actions.items(), key=lambda item: item[0] != "order")) | common

    def _goals(self) -> list[Goal]:
        goals = []
        for index, spec in enumerate(self.scenario.goals):
            with self._vocabulary.at(f"goals[{index}]"):
                goals.append(compile_goal(spec, self._vocabulary))
        return goals

    def _check_references(self) -> None:
        scenario, at = self.scenario, self._vocabulary.at
        with at("players"):
            if scenario.players.min > scenario.players.max:
                raise Mistake('"min" is more than "max"')
        for index, section in enumerate(scenario.reference):
            with at(f"reference[{index}].values"):
                if section.values and section.values not in scenario.values:
                    raise Mistake(
                        f"{quoted(section.values)} is not a set{suggestion(section.values, scenario.values)}"
                    )
        if quick := scenario.just_deal:
            with at("just_deal"):
                if quick.waits_in not in [phase.id for phase in self.stages["turn"]]:
                    raise Mistake('"waits_in" must be a phase of the turn')
                for name in (*quick.asks, *quick.offers):
                    if name not in scenario.actions:
                        raise Mistake(f"{quoted(name)} is not an action{suggestion(name, scenario.actions)}")
