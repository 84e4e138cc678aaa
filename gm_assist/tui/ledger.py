"""The ledger: every VP with its rule, and the corrections that can be made without undoing anything."""

from functools import partial

from textual.app import ComposeResult

from gm_assist.engine.arguments.questions import Choice, Question
from gm_assist.engine.rules.command import Command
from gm_assist.engine.views.scores import LedgerEntry
from gm_assist.engine.views.view import View
from gm_assist.tui.dialogs import Pick
from gm_assist.tui.facts import Answers, FactGrid
from gm_assist.tui.offers import Offer, with_keys
from gm_assist.tui.page import Key, Page
from gm_assist.tui.panels import award_parts, name_column, title_of
from gm_assist.tui.race import race_rows
from gm_assist.tui.rows import Part, Role, Row, key_row, line, paragraphs
from gm_assist.tui.sitting import Sitting
from gm_assist.tui.widgets import Panel

_PAGE = 8


class LedgerPage(Page):
    def __init__(self, sitting: Sitting) -> None:
        super().__init__()
        self._sitting = sitting
        self._race, self._lines = Panel("The race", id="race"), Panel("Ledger", id="text")
        self._mend = Panel("Corrections", id="mend")
        self._at = max(len(self._scores()) - 1, 0)

    def body(self) -> ComposeResult:
        yield from (self._race, self._lines, self._mend)

    def draw(self) -> None:
        view = self._sitting.view
        self.banner.show(title_of(view), mode=self.gm.mode)
        self._race.show(race_rows(view, self.gm.window[0] - 4))
        names = name_column(view)
        waiting = [
            Row(award_parts(awards), ((f" waiting  {names[seat]}  ", "muted"),))
            for seat in view.seats
            if (awards := view.scores.waiting(seat))
        ]
        self._lines.show(
            paragraphs([self._line_rows() or [line("Nothing is scored yet.", "muted")], waiting])
        )
        self._mend.show([key_row(offer.key or "", offer.label) for offer in self._offers()])

    def keys(self) -> list[Key]:
        steps = {
            "down": 1,
            "pageup": -_PAGE,
            "pagedown": _PAGE,
            "home": -self._at,
            "end": len(self._scores()),
        }
        return [
            Key("up", "Line", partial(self._go, self._at - 1)),
            *(Key(key, None, partial(self._go, self._at + step)) for key, step in steps.items()),
            *(Key(f"row {at}", None, partial(self._go, at)) for at in range(len(self._scores()))),
            *(Key(offer.key or "", None, offer.run) for offer in self._offers()),
            Key("u", "Undo", self._sitting.undo),
            Key("U", "Redo" if self._sitting.game.undone else None, self._sitting.redo),
            Key("escape", "Back", self.close),
            *(Key(key, None, self.close) for key in "vq"),
        ]

    def _scores(self) -> list[LedgerEntry]:
        return sorted(self._sitting.view.scores.ledger(), key=lambda score: score.turn)

    def _chosen(self) -> LedgerEntry | None:
        scores = self._scores()
        return scores[min(self._at, len(scores) - 1)] if scores else None

    def _line_rows(self) -> list[Row]:
        names, chosen = name_column(self._sitting.view), self._chosen()
        rows, turn = [], None
        for at, score in enumerate(self._scores()):
            here = score == chosen
            role: Role = "muted" if score.void or score.cancels else "strong" if here else ""
            lead: tuple[Part, ...] = (
                (f"T{score.turn:<3}", "muted" if score.turn == turn else "heading"),
                ("▸" if here else " ", "key"),
                (f"{score.number:>3}  ", "muted"),
                (f"{names[score.seat]} {score.points:+3}  ", role),
            )
            rows.append(Row(((score.why, role), ("  VOID" * score.void, "error")), lead, f"row {at}", here))
            turn = score.turn
        return rows

    def _offers(self) -> list[Offer]:
        sitting, offers = self._sitting, []
        if (score := self._chosen()) and not (score.void or score.cancels):
            what = f"line {score.number} ({sitting.view.name(score.seat)} {score.points:+})"
            for key, name, label in (("x", "void", "Void {}"), ("g", "reassign", "Give {} to someone else")):
                start = partial(sitting.start, sitting.game.book.actions[name], given={"line": score.number})
                offers.append(Offer(key, label.format(what), start))
        if sitting.view.facts.amendable_turns():
            offers.append(Offer("a", "Amend what a turn is scored on", self._pick_turn))
        entries = (entry for entry in sitting.menu.entries("ledger") if not entry.closed)
        offers += [
            Offer(e.action.presentation.key, e.action.label, partial(sitting.choose, e)) for e in entries
        ]
        return with_keys(offers, own="x")

    def _go(self, at: int) -> None:
        self._at = max(min(at, len(self._scores()) - 1), 0)

    def _pick_turn(self) -> None:
        view, turns = self._sitting.view, self._sitting.view.facts.amendable_turns()
        if len(turns) == 1:
            return self._amend(turns[0])
        choices = tuple(
            Choice(
                (turn, phase),
                f"Turn {turn}: {view.progress.phase_name(phase)}"
                + " (to come)" * ((turn, phase) not in view.facts.scored_turns()),
            )
            for turn, phase in turns
        )
        return self.gm.open_page(Pick("Amend a turn", Question("Which turn?", "pick", choices), self._amend))

    def _amend(self, scored: tuple[int, str]) -> None:
        sitting, (turn, phase) = self._sitting, scored

        def amend(answers: Answers) -> None:
            if by_seat := view().facts.in_a_workable_order(answers):
                sitting.play(
                    *(
                        Command("amend", {"turn": turn, "player": seat, "facts": facts})
                        for seat, facts in by_seat
                    )
                )

        def view() -> View:
            return sitting.view.as_scored(turn, phase)

        again = scored in sitting.view.facts.scored_turns()
        done = "Score it again; lines that were voided or given away stay so" if again else "Done"
        self.gm.open_page(
            FactGrid(view, view().facts.amendable(), f"Amend turn {turn}", amend, done=done, scoring=phase)
        )
