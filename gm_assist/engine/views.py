"""What one viewer may know of a game. It is built up from what they see, and only when asked for."""

import copy
import heapq
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice, takewhile
from typing import Any, NamedTuple

from gm_assist.engine.actions import Action, Command, always, never
from gm_assist.engine.caps import CAP_RULE
from gm_assist.engine.facts import Fact
from gm_assist.engine.game import Game
from gm_assist.engine.notes import Note, may_read
from gm_assist.engine.parts import HeldCard
from gm_assist.engine.plan import Plan
from gm_assist.engine.rematch import kept_commands
from gm_assist.engine.score_lines import Award
from gm_assist.engine.scoring import as_scored, with_answers
from gm_assist.engine.sight import REFEREE, TABLE, reads, sees, sees_all, trusted
from gm_assist.engine.state import ALERT, CARDS, ENDING, LASTING, REFEREED, SCORED, VERDICT, kind_of_thing
from gm_assist.engine.variants import CARD_RULE, Tier, Variant
from gm_assist.engine.view_json import view_as_json
from gm_assist.errors import Illegal, RuleFault
from gm_assist.scenario.fields import OVER, Field
from gm_assist.scenario.types import GAME, Phrase, Value
from gm_assist.text import listing

LOG_LINES = 50
JUST_DEAL = "just deal"


class Line(NamedTuple):
    serial: int
    turn: int
    text: str
    private: bool


class Words(NamedTuple):
    title: str
    text: str
    secret: bool = False
    """The table cannot see this."""
    withheld: bool = False
    """This stands in for something that the viewer cannot see."""


class Score(NamedTuple):
    number: int
    seat: int
    points: int
    turn: int
    why: str
    void: bool
    cancels: bool
    of_a_card: bool
    of_a_cap: bool


class Points(NamedTuple):
    points: int
    why: str


class View:
    def __init__(self, game: Game, viewer: int) -> None:
        self._state, self._notices, self._things = game.state, game.notices, game.state.things
        if viewer == REFEREE and not trusted(self._things):
            raise Illegal("This game has no referee, so nobody may see every secret.")
        self.book, self.viewer, self._done = game.book, viewer, game.done
        table = self._things[GAME]
        self.phase: str = table["phase"]
        self.turn: int = table["turn"]
        self.over = self.phase == OVER
        self.seats: tuple[int, ...] = table["players"]
        self.order: tuple[int, ...] = table["order"]
        self.active: int | None = table["active"]
        self.winners: tuple[int, ...] = table["winners"]
        self.refereed: bool = table[REFEREED]
        self.real_cards: bool = table[CARDS] == "real"
        self.bots, self.alone, self.phones = game.bots, game.alone, game.phones
        self.just_deal = bool(game.settings.get(JUST_DEAL))

    def name(self, seat: int) -> str:
        return str(self._things[seat]["name"])

    def value(self, seat: int, name: str) -> Value:
        """A player's field, or None if it is hidden from this viewer."""
        return self.read(seat, self.book.fields["player"][name])

    def options(self) -> dict[str, str]:
        table = self._things[GAME]
        return {
            name: option.kind.word(table[f"option:{name}"], []) for name, option in self.book.options.items()
        }

    def last_turn(self) -> int | None:
        last: int | None = self.book.last_turn(self._things, {})
        return last

    def stage(self) -> str:
        if self.over:
            return "Game over"
        if self.just_deal:
            return "Just deal"
        last = self.last_turn()
        return f"Turn {self.turn}{f' of {last}' if last else ''}" if self.turn else "Set-up"

    def phase_name(self, phase: str) -> str:
        return self.book.wording.value("phase", phase, self._things)

    def upcoming(self) -> str:
        """Where `next` leads, as far as can be told before it is taken."""
        try:
            return self._upcoming()
        except RuleFault:
            return "the next phase"

    def _upcoming(self) -> str:
        book, phase = self.book, self.book.phases[self.phase]
        later = book.stages[phase.stage][phase.place + (not phase.repeats(self._things, {})) :]
        last = self.last_turn()
        if phase.has_steps and (phase.repeats is not never or (later and later[0].wanted is not always)):
            return "the next phase"  # it may hang on what leaving this one does
        if phase.stage == "turn" and last is not None and self.turn >= last:
            later = later + book.stages["closing"]
        elif phase.stage != "closing" and not any(other.wanted(self._things, {}) for other in later):
            return f"turn {self.turn + 1}"
        return next(
            (self.phase_name(other.id) for other in later if other.wanted(self._things, {})), "the result"
        )

    def in_play(self, kind: str, member: str) -> bool:
        return bool(self.book.in_play[kind, member](self._things, {}))

    def sees_everything(self) -> bool:
        return sees_all(self._things, self.viewer)

    def now(self) -> list[Words]:
        return [] if self.over else self._notes(self.book.phases[self.phase].now, GAME)

    def alert(self) -> str | None:
        text: str | None = self._things[GAME][ALERT]
        return text

    def reminders(self) -> list[Words]:
        of_cards = (self._notes(card.reminders, seat) for seat in self.seats for card in self.cards(seat))
        return list(dict.fromkeys(chain(self._notes(self.book.reminders, GAME), *of_cards)))

    def tags(self, thing: int) -> list[Words]:
        """Of a player or a piece."""
        return self._notes(
            self.book.piece_tags.get(kind_of_thing(self._things, thing), self.book.tags), thing
        )

    def briefing(self, seat: int) -> list[Words]:
        return self._notes(self.book.briefing, seat)

    def own_secrets(self) -> list[Words]:
        """The viewer's own hidden fields, each with the text of its value if that has one."""
        found = []
        for field in self.book.fields["player"].values():
            hidden = field.spec and not (field.spec.internal or field.locked) and field.seen != "all"
            if hidden and (value := self.read(self.viewer, field)):
                kind = (field.type.item or field.type).name
                member = self.book.scenario.values.get(kind, {}).get(value)
                title = f"Your {field.label}: {self.book.wording.value(kind, value, self._things)}"
                known = [
                    f"{self.name(seat)}: {self.book.wording.value(kind, theirs, self._things)}."
                    for seat in self.seats
                    if seat != self.viewer and (theirs := self.read(seat, field))
                ]
                found.append(
                    Words(title, " ".join([member.text if member else "", *known]).strip(), secret=True)
                )
        return found

    def ending(self) -> str | None:
        why = self._things[GAME][ENDING]
        return None if why is None else self._say(why)

    def verdict(self, seat: int) -> list[str] | None:
        """Why a player won or lost; None where the reason would give away a secret."""
        if seat not in self.winners and not may_read(self.book.goal_secrets, self._things, self.viewer, seat):
            return None
        return [self._say(reason) for reason in self._things[seat][VERDICT]]

    def panel(self) -> list[Words]:
        """The scenario's own panel, note by note so that like stands with like."""
        return [
            words for note in self.book.panel for seat in self.seats for words in self._notes([note], seat)
        ]

    def standing_title(self) -> str:
        panel, deck = self.book.scenario.screen.panel, self.book.scenario.variants
        return panel.title if panel else deck.name if deck else "In play"

    def team_totals(self) -> list[Words]:
        return [
            Words(
                team + f" {sum(self.value(seat, 'vp') for seat in seats)} VP" * self.has_vp(),
                listing(map(self.name, seats)),
            )
            for team, seats in self.teams().items()
        ]

    def loose_pieces(self) -> list[Words]:
        """Those that are nobody's, with their tags."""
        kinds = (kind for kind, spec in self.book.scenario.pieces.items() if not spec.owned)
        return [
            Words(self.name(piece), " · ".join(tag.text for tag in tags))
            for kind in kinds
            for piece in self.pieces(kind)
            if not self.is_out(piece) and (tags := self.tags(piece))
        ]

    def lasting(self) -> list[str]:
        return [self._say(phrase) for _, phrase in self._things[GAME][LASTING]]

    def hand(self, seat: int) -> list[HeldCard] | None:
        """None where there are no hands in the app, or this one is hidden."""
        describe = self.book.parts.hand
        visible = describe and self.value(seat, "hand") is not None
        return describe(self._things, seat, self.book.wording) if describe and visible else None

    def has_vp(self) -> bool:
        return self.book.vocabulary.scores or self.book.is_scored or bool(self._state.ledger)

    def teams(self) -> dict[str, tuple[int, ...]]:
        """Each open team's seats, by its name."""
        name = self.book.scenario.teams
        if name is None or (field := self.book.fields["player"][name]).seen != "all":
            return {}
        return {
            self.book.wording.value(field.type.name, team, self._things): self.book.team_of(
                self._things, seat
            )
            for seat in self.seats
            if (team := self._things[seat][name]) is not None
        }

    def answers_to(self, fact: Fact) -> dict[str, Value]:
        """Those that can be listed, by their labels."""
        listed = (value for value in fact.kind.options(self._things) if value is not None)
        return {self.label(fact, value): value for value in listed}

    def label(self, fact: Fact, value: Value) -> str:
        return fact.kind.label(value, self._things)

    def ledger(self) -> list[Score]:
        lines = self._state.ledger
        voided = {line.cancels for line in lines}
        return [
            Score(
                number,
                line.seat,
                line.points,
                line.turn,
                self._say(line.why),
                number in voided,
                bool(line.cancels),
                (line.rule or "").startswith(CARD_RULE),
                line.rule == CAP_RULE,
            )
            for number, line in enumerate(lines, 1)
        ]

    def waiting(self, seat: int, phase: str | None = None) -> list[Points]:
        """What a player would score as things stand, on leaving that phase or else all that are to come."""
        awards = [award for found, _ in self._previews(seat, phase) for award in found]
        points = [Points(award.points, self._say(award.why)) for award in awards]
        team = self.book.team_of(self._things, seat)
        for cap in self.book.caps if awards else ():
            due = [
                sum(
                    a.points
                    for found, _ in self._previews(one, phase)
                    for a in found
                    if a.category == cap.category
                )
                for one in team
            ]
            most, held = (
                cap.most(self._things, {"me": team[0]}),
                sum(self._things[one][cap.category] for one in team),
            )
            mine = team.index(seat)
            if most is not None and (excess := min(held + sum(due[: mine + 1]) - most, due[mine])) > 0:
                points.append(Points(-excess, self._say(cap.why(most))))
        return points

    def waiting_at_the_end(self, seat: int) -> list[Points]:
        return [points for phase in self.book.stages["closing"] for points in self.waiting(seat, phase.id)]

    def undecided(self, seat: int, phase: str | None = None) -> bool:
        """Whether more than that hangs on a question which is not answered yet."""
        return any(undecided for _, undecided in self._previews(seat, phase))

    def _previews(self, seat: int, phase: str | None) -> list[tuple[list[Award], bool]]:
        if self.over or not (self.turn and self.book.is_scored):
            return []
        stage = self.book.phases[self.phase].stage
        return [
            other.scoring.preview(self._things, seat, self.viewer)
            for other in self.book.phases.values()
            if other.scoring and (other.id == phase if phase else other.stage in (stage, "closing"))
        ]

    def pieces(self, kind: str, holder: int = GAME) -> tuple[int, ...]:
        return tuple(self._things[holder][self.book.scenario.pieces[kind].plural])

    def is_out(self, thing: int) -> bool:
        return bool(self._things[thing]["out"])

    def cards(self, seat: int) -> list[Variant]:
        """The variants that apply to a player, as far as this viewer may know."""
        things, me = self._things, {"me": seat}
        return [
            variant
            for variant in self.book.variants
            if (not variant.secrets or may_read(variant.secrets, things, self.viewer, seat))
            and variant.applies(things, me)
        ]

    def status(self, variant: Variant, seat: int) -> list[Words]:
        return self._notes(variant.status, seat)

    def standing(self, variant: Variant, seat: int) -> list[Tier]:
        """A card's lines, judged now; or, once the game is over, as they were scored."""
        deck, things = self.book.scenario.variants, self._things
        if not all(may_read(group.secrets, things, self.viewer, seat) for group in variant.groups):
            return variant.tiers()
        if self.over:
            turns = [turn for turn, phase in self.scored_turns() if deck and phase == deck.scored_in]
            if not (turns and deck):
                return variant.tiers()
            things = as_scored(things, turns[-1], deck.scored_in)
        return variant.standing(things, seat)

    def plan(self) -> Plan | None:
        """The battlefield, where the scenario has a map."""
        draw = self.book.parts.battlefield
        return draw(self._things, self.viewer, self.book.wording) if draw else None

    def in_use(self, action: Action) -> bool:
        return action.in_play(self._things)

    def kept(self) -> list[Command]:
        """What was entered in a phase that the scenario keeps for a rematch."""
        return kept_commands(self.book, self._done)

    def asked_of(self, fact: Fact) -> list[int]:
        return fact.asked_of(self._things)

    def supposing(self, answers: Mapping[tuple[int, str], Value]) -> "View":
        """This view as it would be with these facts, by seat and name."""
        other = copy.copy(self)
        other._things = with_answers(self._things, answers)
        return other

    def scored_turns(self) -> list[tuple[int, str]]:
        """Each time that points were scored: the turn and the phase."""
        return list(self._things[GAME][SCORED])

    def amendable_turns(self) -> list[tuple[int, str]]:
        turns, stages = self.scored_turns(), self.book.stages
        if self.phase in (phase.id for phase in stages["turn"]) and all(
            turn != self.turn for turn, _ in turns
        ):
            turns += [(self.turn, phase.id) for phase in stages["turn"] if phase.scoring]
        return [(turn, phase) for turn, phase in turns if self.as_scored(turn, phase).amendable()]

    def as_scored(self, turn: int, phase: str) -> "View":
        """This view with the fields that were scored then, as they were then, if that has happened yet."""
        other = copy.copy(self)
        other.over, other.phase = False, phase
        if (turn, phase) not in self.scored_turns():
            return other
        other._things = as_scored(self._things, turn, phase)
        for seat in self.seats:
            other._things[seat]["out"] = seat not in other._things[GAME]["living"]
        return other

    def amendable(self) -> list[Fact]:
        """The facts that this phase scores on."""
        scoring = self.book.phases[self.phase].scoring
        fields = scoring.fields if scoring else []
        return [
            f for name, f in self.book.amendable.items() if ("player", name) in fields and self.asked_of(f)
        ]

    def newest_lines(self) -> Iterator[Line]:
        lines = (line for line in self._state.newest_lines() if reads(self._things, self.viewer, line))
        for line in heapq.merge(lines, reversed(self._notices), key=lambda line: -line.serial):
            yield Line(line.serial, line.turn, self._say(line.phrase), line.audience is not None)

    def own_lines(self) -> Iterator[str]:
        """The lines that were told to this seat and not to the table, the newest first."""
        return map(self._say, self._state.told_to(self.viewer))

    def log(self, most: int | None = LOG_LINES) -> list[Line]:
        return list(islice(self.newest_lines(), most))[::-1]

    def since(self, serial: int) -> list[Line]:
        return list(takewhile(lambda line: line.serial > serial, self.newest_lines()))[::-1]

    def as_json(self) -> dict[str, Any]:
        return view_as_json(self)

    def read(self, thing: int, field: Field) -> Value:
        """Any field, or None if it is hidden from this viewer."""
        if not sees(self._things, self.viewer, thing, field):
            return None
        return (
            field.derived.run(self._things, {"me": thing})
            if field.derived
            else self._things[thing][field.name]
        )

    def _say(self, phrase: Phrase) -> str:
        return self.book.wording.phrase(phrase, self._things)

    def _notes(self, notes: Sequence[Note], me: int) -> list[Words]:
        found = []
        for note in notes:
            read = note.read(self._things, self.viewer, me)
            if isinstance(read, str):
                found.append(Words("", read, withheld=True))
            elif read:
                secret = not may_read(note.secrets, self._things, TABLE, me)
                found += [Words(self._say(title), self._say(text), secret) for title, text in read]
        return found
