"""One line of typing.

Textual's own `Input` takes its keys later than the page does, so a fast typist's letters could reach the
wrong question. This takes each key at once.
"""

from gm_assist.text import is_plain
from gm_assist.tui.rows import Part

CARET: Part = ("▏", "key")


class TextLine:
    def __init__(self, text: str = "", most: int = 500) -> None:
        self.most = most
        self.replace(text)

    def replace(self, text: str) -> None:
        self.text, self.cursor = text, len(text)

    def take(self, key: str) -> bool:
        """Whether the key was one for editing."""
        before, after = self.text[: self.cursor], self.text[self.cursor :]
        match " " if key == "space" else key:
            case "backspace":
                before = before[:-1]
            case "delete":
                after = after[1:]
            case "left":
                before, after = before[:-1], before[-1:] + after
            case "right":
                before, after = before + after[:1], after[1:]
            case "home" | "ctrl+a":
                before, after = "", self.text
            case "end" | "ctrl+e":
                before, after = self.text, ""
            case "ctrl+u":
                before = ""
            case "ctrl+w":
                before = before[: before.rstrip().rfind(" ") + 1]
            case letter if len(letter) == 1 and is_plain(letter):
                before += letter if len(self.text) < self.most else ""
            case _:
                return False
        self.text, self.cursor = before + after, len(before)
        return True

    def parts(self) -> tuple[Part, ...]:
        before, under, after = (
            self.text[: self.cursor],
            self.text[self.cursor :][:1],
            self.text[self.cursor + 1 :],
        )
        return ((before, "strong"), (under, "cursor") if under else CARET, (after, "strong"))
