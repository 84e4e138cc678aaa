"""The commands that correct VP without undoing anything: `void`, `reassign` and `amend`.

No entry is ever removed from the ledger. A later entry cancels it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from gm_assist.engine.arguments.kinds import ANY_PLAYER, ArgumentType, NumberArgumentType
from gm_assist.engine.arguments.param import ActionParam, SingleValueParam
from gm_assist.engine.arguments.syntax import CommandSyntax
from gm_assist.engine.model.events import PointsScoredEvent
from gm_assist.engine.model.line_kinds import LogLineKind
from gm_assist.engine.model.private_fields import SCORED, scoring_snapshot
from gm_assist.engine.model.state import StoredVpLedgerLine, uncancelled_lines, with_values
from gm_assist.engine.model.transaction import Effect, GameTransaction
from gm_assist.engine.model.wording import plain_phrase
from gm_assist.engine.rules.action import Action, ActionPresentation, requirement
from gm_assist.engine.rules.facts import FactAnswersParam, PlayerFactQuestion, consistent_answers
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.engine.rules.scoring import PhaseScoring, as_scored
from gm_assist.engine.run.judging import apply_caps
from gm_assist.errors import IllegalCommand
from gm_assist.scenario.expressions.fields import CompiledField
from gm_assist.scenario.field_store import GAME, Args, FieldStore, FieldValue, Phrase, never
from gm_assist.scenario.limits import LARGEST

_BALANCE_RULE = "balance"
_EARNED_BY = " for seat "
_COULD_NOT_AFFORD = (
    "With this correction, {player} had only {number} VP when paying {number} in turn {number} ({phrase}). "
    "The payment stands."
)


def correction_actions(book: Rulebook) -> list[Action]:
    """Build the `void` and `reassign` actions, and `amend` if the scenario scores on any facts."""
    vocabulary, amendable = book.vocabulary, book.facts.amendable
    scorings = {phase.id: phase.scoring for phase in book.schedule.phases.values() if phase.scoring}

    def action(name: str, label: str, text: str, effect: Effect, usage: str, *params: ActionParam) -> Action:
        def balanced(tx: GameTransaction, args: Args) -> None:
            since = len(tx.state.ledger)
            effect(tx, args)
            apply_caps(tx)
            _balance(tx, since)
            tell_of_changed_payments(tx, since)
            for explain in book.registry.after_corrections:
                explain(tx, since)

        presentation = ActionPresentation(text, menu="ledger", offered=never)
        every_phase, syntax = vocabulary.phases_named(None), CommandSyntax.from_usage(usage, *params)
        return Action(name, label, balanced, every_phase, "", syntax, presentation=presentation)

    def amend(tx: GameTransaction, args: Args) -> None:
        if is_under_way(tx.things, args["turn"]):
            return _amend_this_turn(tx, args, amendable)
        return _amend(tx, args, scorings, amendable)

    def is_under_way(things: FieldStore, turn: int) -> bool:
        of_game = things[GAME]
        return turn == of_game["turn"] and of_game["phase"] in in_turn and not _phases_scored(things, turn)

    def moments(things: FieldStore, args: Args) -> list[FieldStore]:
        """Return the game as it was at each scoring of the turn, or as it is now if there was none."""
        return [as_scored(things, args["turn"], phase) for phase in _phases_scored(things, args["turn"])] or [
            things
        ]

    in_turn = {phase.id for phase in vocabulary.scenario.phases.turn}

    line, player = (
        SingleValueParam("line", NumberArgumentType(1, LARGEST), "Which line of the ledger?"),
        SingleValueParam("player", ANY_PLAYER, "To whom?"),
    )
    reason = SingleValueParam("reason", ArgumentType(), "Why? (optional)", many=True, optional=True)
    actions = [
        action(
            "void", "Void a line", "Cancel a line of the ledger.", _void, "LINE [REASON...]", line, reason
        ),
        action(
            "reassign",
            "Give a line to someone else",
            "Move a line of the ledger.",
            _reassign,
            "LINE PLAYER",
            line,
            player,
        ),
    ]
    scored = {
        name: fact
        for name, fact in amendable.items()
        if any(("player", name) in scoring.fields for scoring in scorings.values())
    }
    if scored:
        turn = SingleValueParam("turn", NumberArgumentType(1, LARGEST), "Which turn?")
        text = "Change what a turn is scored on. An earlier one is scored again."
        amending = action(
            "amend",
            "Amend a turn",
            text,
            amend,
            "TURN PLAYER FACTS...",
            turn,
            player,
            FactAnswersParam(scored),
        )
        was_scored = requirement(
            "That turn has not been scored.",
            lambda things, args: (
                bool(_phases_scored(things, args["turn"])) or is_under_way(things, args["turn"])
            ),
            "turn",
            forceable=False,
        )
        actions.append(
            replace(
                amending,
                syntax=replace(amending.syntax, usage="TURN PLAYER FACT=VALUE..."),
                needs=(was_scored, consistent_answers(book.facts.rules, moments)),
            )
        )
    return actions


def _standing_line(tx: GameTransaction, number: int) -> StoredVpLedgerLine:
    ledger = tx.state.ledger
    if number > len(ledger):
        raise IllegalCommand(
            f"The ledger has no line {number}; "
            + (f"its last is {len(ledger)}." if ledger else "it is empty.")
        )
    if number not in uncancelled_lines(ledger):
        raise IllegalCommand(
            f"Line {number} "
            + ("only cancels another." if ledger[number - 1].cancels else "is already void.")
        )
    return ledger[number - 1]


def _cancel(tx: GameTransaction, number: int, reason: Phrase) -> None:
    line = tx.state.ledger[number - 1]
    why = ("cancels line {number}: {phrase}", (number, reason))
    tx.emit(
        PointsScoredEvent(
            StoredVpLedgerLine(
                line.seat, -line.points, line.turn, why, cancels=number, category=line.category
            )
        )
    )
    words = "Correction: {player}'s {number} VP in turn {number} ({phrase}) is void: {phrase}."
    tx.say(words, line.seat, line.points, line.turn, line.why, reason)


def _add_corrected_line(tx: GameTransaction, line: StoredVpLedgerLine) -> None:
    tx.emit(PointsScoredEvent(line))
    tx.say(
        "Correction: {player} has {number} VP in turn {number}: {phrase}.",
        line.seat,
        line.points,
        line.turn,
        line.why,
    )


def _balance(tx: GameTransaction, since: int) -> None:
    """Raise to 0 any score that a correction made negative, and take back such top-ups once not needed."""
    ledger = tx.state.ledger
    for seat in tx.things[GAME]["players"]:
        topped_up = sum(
            line.points
            for line in uncancelled_lines(ledger).values()
            if (line.seat, line.rule) == (seat, _BALANCE_RULE)
        )
        gained = sum(line.points for line in ledger[since:] if line.seat == seat)
        if (vp := tx.things[seat]["vp"]) < 0:
            tx.score(seat, -vp, plain_phrase("balances a correction, since VP stop at 0"), rule=_BALANCE_RULE)
        elif min(topped_up, gained, vp) > 0:
            tx.score(
                seat,
                -min(topped_up, gained),
                plain_phrase("an earlier balance is no longer needed"),
                rule=_BALANCE_RULE,
            )


def _void(tx: GameTransaction, args: Args) -> None:
    """Cancel a ledger entry. If it is half of a payment between players, cancel the other half too."""
    pair = _standing_line(tx, args["line"]).pair
    for number, line in uncancelled_lines(tx.state.ledger).items():
        if number == args["line"] or (pair and line.pair == pair):
            _cancel(tx, number, plain_phrase(args["reason"] or "a mistake"))


def _reassign(tx: GameTransaction, args: Args) -> None:
    line = _standing_line(tx, args["line"])
    if line.seat == args["player"]:
        raise IllegalCommand(f"Line {args['line']} is already {tx.things[line.seat]['name']}'s.")
    halves = (
        other
        for other in uncancelled_lines(tx.state.ledger).values()
        if line.pair and other.pair == line.pair
    )
    if any(other.seat == args["player"] for other in halves):
        raise IllegalCommand("These VP changed hands, and nobody pays themselves. Void the line instead.")
    _cancel(tx, args["line"], ("it was {player}'s", (args["player"],)))
    rule = line.rule if line.rule in (None, _BALANCE_RULE) else _rule_and_earner(line)
    _add_corrected_line(tx, line._replace(seat=args["player"], rule=rule))


def _rule_and_earner(line: StoredVpLedgerLine) -> str:
    """Return an id for the rule that paid an entry and who first earned it. Reassigning keeps this id."""
    return line.rule if line.rule and _EARNED_BY in line.rule else f"{line.rule}{_EARNED_BY}{line.seat}"


def _phases_scored(things: FieldStore, turn: int) -> list[str]:
    return [phase for scored, phase in SCORED.of(things[GAME]) if scored == turn]


def _say_amended(tx: GameTransaction, args: Args, field: CompiledField, value: FieldValue) -> None:
    words = f"Correction to turn {{number}}: {{player}}, {{text}} = {{{field.type.name}}}."
    tx.say(words, args["turn"], args["player"], field.label, value, kind=LogLineKind.AMENDED_ANSWER)


def _amend_this_turn(tx: GameTransaction, args: Args, amendable: Mapping[str, PlayerFactQuestion]) -> None:
    for name, value in args["facts"]:
        tx.set(args["player"], name, value)
        _say_amended(tx, args, amendable[name].field, value)


def _amend(
    tx: GameTransaction,
    args: Args,
    scorings: Mapping[str, PhaseScoring],
    amendable: Mapping[str, PlayerFactQuestion],
) -> None:
    """Change a player's facts for a past turn, score that turn again, and correct the ledger to match."""
    turn, seat = args["turn"], args["player"]
    phases = _phases_scored(tx.things, turn)
    if not any(seat in scorings[phase].seats(as_scored(tx.things, turn, phase)) for phase in phases):
        raise IllegalCommand(f"{tx.things[seat]['name']} was out of the game when turn {turn} was scored.")
    for name, value in args["facts"]:
        field = amendable[name].field
        if not any(("player", name) in scorings[phase].fields for phase in phases):
            raise IllegalCommand(f"Nothing was scored on {name} in turn {turn}.")
        if value is None:
            raise IllegalCommand(f"{name} needs an answer, since it was scored on.")
        _say_amended(tx, args, field, value)
    for phase in phases:
        scoring, before = scorings[phase], as_scored(tx.things, turn, phase)
        after = with_values(before, {(seat, name): value for name, value in args["facts"]})
        tx.put(GAME, scoring_snapshot(turn, phase), scoring.snapshot(tx.field_rules, after))
        tx.discloses |= any(group.secrets for group in scoring.groups)
        for player in scoring.seats(before):
            old, new = (
                {award.rule: award for award in scoring.awards(things, player)} for things in (before, after)
            )
            changed = {
                rule
                for rule in (*old, *new)
                if rule not in old or rule not in new or old[rule].points != new[rule].points
            }
            earned = {f"{rule}{_EARNED_BY}{player}" for rule in changed & old.keys()}
            lines = uncancelled_lines(tx.state.ledger).items()
            # Of a phase that was scored several times in the turn, only the last is amended.
            last = {
                _rule_and_earner(line): number
                for number, line in lines
                if line.turn == turn and _rule_and_earner(line) in earned
            }
            for number in sorted(last.values()):
                _cancel(tx, number, plain_phrase("the turn was amended"))
            for award in (award for award in new.values() if award.rule in changed):
                _add_corrected_line(
                    tx,
                    StoredVpLedgerLine(
                        player, award.points, turn, award.why, award.rule, category=award.category
                    ),
                )


def tell_of_changed_payments(tx: GameTransaction, since: int) -> None:
    """Log each past payment that its payer could not have afforded, given this correction.

    `since` is the length of the ledger before the correction.
    """
    ledger = tx.state.ledger
    for number, line in uncancelled_lines(ledger).items():
        if line.pair and line.points < 0 and number <= since:
            before, after = (_funds_before(number, ledger[:end]) for end in (since, None))
            if after < min(before, -line.points):
                tx.say(_COULD_NOT_AFFORD, line.seat, max(after, 0), -line.points, line.turn, line.why)


def _funds_before(number: int, ledger: Sequence[StoredVpLedgerLine]) -> int:
    """Return the VP that a payment's payer had just before it, allowing for later corrections."""
    payment = ledger[number - 1]
    earlier = ledger[: number - 1]
    scored_already = {_scoring_of(line) for line in earlier if line.rule and line.turn == payment.turn}
    funds = 0
    for other, line in uncancelled_lines(ledger).items():
        replaces = ledger[other - 2].cancels if other > number else None
        is_earlier = (
            other < number
            or line.turn < payment.turn
            or (line.turn == payment.turn and _scoring_of(line) in scored_already)
            or (replaces is not None and replaces < number and ledger[replaces - 1].why == line.why)
        )
        if line.seat == payment.seat and is_earlier:
            funds += line.points
    return funds


def _scoring_of(line: StoredVpLedgerLine) -> str | None:
    """Return the id of the phase or card whose scoring made a ledger entry, or None if none did."""
    return line.rule and line.rule.partition("/")[0]
