"""One open question on screen: its rows, its keys, and what has been picked or typed so far."""

from collections.abc import Callable, Sequence
from functools import partial

from gm_assist.engine.arguments.questions import BY_THE_APP, Choice, Question
from gm_assist.errors import Illegal, Invalid
from gm_assist.scenario.field_store import FieldValue, Seat
from gm_assist.tui.page import Key
from gm_assist.tui.rows import Part, Row, line
from gm_assist.tui.textline import TextLine

# Never y, which confirms, nor o, which overrules, nor c, which plays a card.
_KEYS = "123456789abdefghijkmnqstvwxz"


def seat_key(seat: Seat) -> str:
    return _KEYS[seat - 1]


def keys_of(choices: Sequence[Choice]) -> list[str]:
    """A player always has their seat's number, and "none of these" is 0. Past the keys, clicks work."""
    own = [
        seat_key(choice.seat)
        if choice.seat
        else "0"
        if choice.value in (None, BY_THE_APP) and choice is choices[-1]
        else choice.key
        for choice in choices
    ]
    free = (key for key in _KEYS if key not in own)
    return [
        key if key and key not in own[:index] else next(free, f"choice {index}")
        for index, key in enumerate(own)
    ]


def _letters(choices: Sequence[Choice]) -> list[str]:
    free = (key for key in _KEYS if key.isalpha())
    return [choice.key or next(free, f"choice {index}") for index, choice in enumerate(choices)]


class Asking:
    def __init__(
        self, question: Question, answer: Callable[[FieldValue], None], *, arrows: bool = True
    ) -> None:
        self.question, self._answer, self._arrows = question, answer, arrows
        self.text = TextLine()
        self.picked: list[FieldValue] = []
        open_ = {at: choice.value for at, choice in enumerate(question.choices) if not choice.closed}
        likely = [at for at, value in open_.items() if value is not None and value == question.likely]
        self.cursor = next(iter(likely or open_), 0)
        self.overrulable: Choice | None = None
        """The closed choice that was last tried, if overruling would open it."""
        self._keys = _letters(question.choices) if question.lettered else keys_of(question.choices)

    @property
    def typing(self) -> bool:
        return self.question.style in ("text", "number")

    def rows(self) -> list[Row]:
        rows = [line(self.question.prompt, "strong")]
        if self.typing:
            return [*rows, Row(self.text.parts(), ((" > ", "key"),), current=True)]
        for at, (key, choice) in enumerate(zip(self._keys, self.question.choices, strict=True)):
            here, count = self._arrows and at == self.cursor, self.picked.count(choice.value)
            lead: list[Part] = [
                ("▸" if here else " ", "key"),
                (f"{key if len(key) == 1 else ' '}  ", "muted" if choice.closed else "key"),
            ]
            if self.question.style == "several":
                lead.append((f"[{' ✓'[count] if count < 2 else count}] ", "good" if count else "muted"))
            label: Part = (
                (f"{choice.label} ✗ {choice.closed}", "muted")
                if choice.closed
                else (choice.label, "strong" if here else "")
            )
            rows.append(Row((label,), tuple(lead), key, here))
        return rows

    def keys(self) -> list[Key]:
        if self.typing:
            return [Key("enter", "OK", lambda: self._answer(self.text.text))]
        keys = [Key(key, None, partial(self._choose, at)) for at, key in enumerate(self._keys)]
        if self._arrows and keys:
            keys += [Key("up", "Move", partial(self._move, -1)), Key("down", None, partial(self._move, 1))]
        if self.question.style == "several":
            keys += [
                Key("space", "Mark", lambda: self._choose(self.cursor)),
                Key("enter", "Go on", self._finish),
            ]
            keys += [Key("backspace", "Unmark", self.picked.pop)] if self.picked else []
        elif self._arrows and keys:
            keys.append(Key("enter", "Choose", lambda: self._choose(self.cursor)))
        return keys

    def _move(self, step: int) -> None:
        self.cursor = (self.cursor + step) % len(self.question.choices)

    def _choose(self, at: int) -> None:
        choice, self.cursor = self.question.choices[at], at
        self.overrulable = choice if choice.closed and choice.forceable else None
        if choice.closed:
            raise Illegal(choice.closed)
        if self.question.style != "several":
            self._answer(choice.value)
        elif choice.value in self.picked and not self.question.repeats:
            self.picked.remove(choice.value)
        else:
            self.picked.append(choice.value)

    def _finish(self) -> None:
        if not (self.picked or self.question.optional):
            raise Invalid("Mark at least one first, with its number or with Space.")
        self._answer(tuple(self.picked))
