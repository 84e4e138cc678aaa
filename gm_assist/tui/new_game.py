"""The new-game screen: names, rulings in plain words, a referee or none, the app's cards or real ones."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial

from textual.app import ComposeResult

from gm_assist.engine.arguments.kinds import YesNoKind
from gm_assist.engine.arguments.player_names import LONGEST_NAME
from gm_assist.engine.arguments.words import SEPARATORS
from gm_assist.engine.commands.roster import split_roster
from gm_assist.engine.rules.command import Command
from gm_assist.engine.rules.options import Option
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.engine.run.game import Game
from gm_assist.engine.run.opening import open_game
from gm_assist.errors import Invalid, Refusal
from gm_assist.scenario.field_store import Seat
from gm_assist.tui.page import Key, Page
from gm_assist.tui.rows import Part, Row, line, paragraphs
from gm_assist.tui.textline import TextLine
from gm_assist.tui.widgets import Panel

_ALONE = Option(
    "solo",
    "Does one person play every seat?",
    {"no": "No: secrets are kept behind the curtain.", "yes": "Yes: Tab switches seats, with no curtain."},
    "no",
    YesNoKind(),
)
_KINDS = (None, "planner", "random")


class NewGamePage(Page):
    typing = True

    def __init__(
        self,
        book: Rulebook,
        *,
        just_deal: bool,
        names: Sequence[str] = (),
        options: Mapping[str, str] | None = None,
        kept: Sequence[Command] = (),
        company: tuple[Mapping[Seat, str], bool] = ({}, False),
    ) -> None:
        """`kept` is what a rematch brings from the last game's set-up."""
        super().__init__()
        self._kept = kept
        self._book, self._just_deal = book, just_deal
        seats = book.scenario.players.max
        self._names = [TextLine(name, LONGEST_NAME) for name in [*names, *[""] * seats][:seats]]
        self._options = [
            one for one in book.options.values() if one.name != "referee" or book.catalog.has_secrets
        ]
        self._listing = False
        """The names are being typed as a list, with commas."""
        self._bots: dict[int, str] = {seat: kind for seat, kind in company[0].items()}  # noqa: C416
        self._options += [_ALONE] * (book.catalog.has_secrets and not just_deal)
        options = {"solo": "yes" if company[1] and not company[0] else "no", **(options or {})}
        self._values = [TextLine(options.get(option.name, option.default), 9) for option in self._options]
        self._start_row = seats + len(self._options)
        self._at = self._start_row if names else 0
        self._panel = Panel(book.scenario.game, id="text")
        if book.notices:
            self.tell(" ".join(book.notices))

    def body(self) -> ComposeResult:
        yield self._panel

    def draw(self) -> None:
        scenario, seats = self._book.scenario, self._book.scenario.players
        self.banner.show(f"{scenario.title} · {'Just deal' if self._just_deal else 'New game'}")
        count = str(seats.min) if seats.min == seats.max else f"{seats.min} to {seats.max}"
        names = [line(f"Who is playing? {count} names.", "heading")]
        for at, name in enumerate(self._names):
            shown: tuple[Part, ...] = (
                (name.text, "") if name.text or at < seats.min else ("(optional)", "muted"),
            )
            bot: Part = (f"  bot: {self._bots[at + 1]}" if at + 1 in self._bots else "", "key")
            names.append(self._row(at, (*(name.parts() if at == self._at else shown), bot), f"{at + 1:>2}  "))
        options = []
        for at, (option, value) in enumerate(zip(self._options, self._values, strict=True), seats.max):
            options += [
                line(option.question, "heading"),
                self._row(at, self._answer(option, value, at), "  "),
            ]
        start = self._row(
            self._start_row,
            (("Deal" if self._just_deal else "Start the game", "good"),),
            " ⏎  " if self._at == self._start_row else "    ",
        )
        self._panel.show(paragraphs([names, options, [start]]))

    def keys(self) -> list[Key]:
        keys = [
            Key("enter", "Start" if self._at == self._start_row else "Next", self._enter),
            Key("up", "Move", partial(self._go, self._at - 1)),
            Key("shift+tab", None, partial(self._go, self._at - 1)),
            *(Key(key, None, partial(self._go, self._at + 1)) for key in ("down", "tab")),
            *(Key(f"row {at}", None, partial(self._click, at)) for at in range(self._start_row + 1)),
        ]
        if (option := self._option()) and option.choices:
            keys.append(Key("left", "Change", partial(self._change, -1)))
            keys += [Key(key, None, partial(self._change, 1)) for key in ("right", "space")]
        if self._at < len(self._names) and not self._just_deal:
            keys.append(Key("ctrl+b", "Bot or person", self._change_player))
        keys += [Key("ctrl+s", "Start now", self._start)] * (self._at != self._start_row)
        return [*keys, Key("escape", "Back", self.close)]

    def typed(self, key: str) -> None:
        option = self._option()
        naming = self._at < len(self._names)
        if naming and key in tuple(SEPARATORS):
            self._at, self._listing = self._at + bool(self._names[self._at].text), True
        elif naming and key == "space" and not self._names[self._at].text:
            return
        elif self._at < self._start_row and not (option and option.choices):
            [*self._names, *self._values][self._at].take(key)

    def pasted(self, text: str) -> None:
        """A roster fills the seats from this one on."""
        names, room = split_roster(text), len(self._names) - self._at
        if room <= 0 or len(names) < 2:
            return super().pasted(names[0] if room > 0 and names else text)
        if len(names) > room:
            raise Invalid(f"That is {len(names)} names, and there is room for {room} from here.")
        for field, name in zip(self._names[self._at :], names, strict=False):
            field.replace(name)
        self._at += len(names)
        return None

    def _row(self, at: int, parts: tuple[Part, ...], margin: str) -> Row:
        here = at == self._at
        return Row(
            parts, (("▸" if here else " ", "key"), (margin, "key" if here else "muted")), f"row {at}", here
        )

    def _answer(self, option: Option, value: TextLine, at: int) -> tuple[Part, ...]:
        if not option.choices:
            return value.parts() if at == self._at else (("  " + value.text, ""),)
        text = option.choices[value.text]
        return (("◂ ", "key"), (text, "strong"), (" ▸", "key")) if at == self._at else ((f"  {text}", ""),)

    def _option(self) -> Option | None:
        return (
            self._options[self._at - len(self._names)]
            if len(self._names) <= self._at < self._start_row
            else None
        )

    def _go(self, at: int) -> None:
        self._at = at % (self._start_row + 1)

    def _click(self, at: int) -> None:
        self._at = at
        if at == self._start_row:
            self._start()
        elif (option := self._option()) and option.choices:
            self._change(1)

    def _change(self, step: int) -> None:
        at = self._at - len(self._names)
        words, value = list(self._options[at].choices), self._values[at]
        value.replace(words[(words.index(value.text) + step) % len(words)])

    def _change_player(self) -> None:
        from gm_assist.bots.phase_moves import model_of

        model_of(self._book)
        seat, name = self._at + 1, self._names[self._at]
        if kind := _KINDS[(_KINDS.index(self._bots.pop(seat, None)) + 1) % len(_KINDS)]:
            self._bots[seat] = kind
            name.replace(name.text.strip() or f"Bot{seat}")

    def _end_the_list(self) -> None:
        """Its last entry may be "Quin and Rui."."""
        if self._listing and 0 < self._at < len(self._names) and self._names[self._at].text:
            self._at, self._listing = self._at - 1, False
            self.pasted(",".join(name.text for name in self._names[self._at : self._at + 2]))
            self._at -= 1

    def _enter(self) -> None:
        self._end_the_list()
        if self._at == self._start_row:
            self._start()
        elif self._at < len(self._names) and not any(name.text.strip() for name in self._names[self._at :]):
            self._at = len(self._names)
        else:
            self._at += 1

    def _start(self) -> None:
        self._end_the_list()
        names = [name.text for name in self._names if name.text.strip()]
        options = {option.name: value.text for option, value in zip(self._options, self._values, strict=True)}
        from gm_assist.bots.seating import check_seating
        from gm_assist.session.seats import seat_at_the_start

        filled = [place for place, name in enumerate(self._names, 1) if name.text.strip()]
        bots = {Seat(seat): self._bots[place] for seat, place in enumerate(filled, 1) if place in self._bots}
        alone = options.pop("solo", "no") == "yes" if _ALONE in self._options else False
        game = Game(self._book, open_game(self._book, names, options))
        check_seating(game, bots)
        app, kept = self.gm, self._kept

        def bring_back() -> None:
            for count in range(len(kept), 0, -1):  # a late change may not fit a game that has just begun
                with suppress(Refusal):
                    game.play(*kept[:count])
                    whole = (
                        "The last game's set-up" if count == len(kept) else "Only a part of the last set-up"
                    )
                    return app.page.tell(f"{whole} is kept. u clears it.")
            return None

        app.start_game(game, just_deal=self._just_deal)
        seat_at_the_start(game, bots, alone=alone)
        if kept:
            app.afterwards(bring_back)
