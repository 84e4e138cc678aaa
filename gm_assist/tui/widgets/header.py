"""The header bar, which is the top row of every screen."""

from textual.content import Content
from textual.reactive import reactive
from textual.widget import Widget

from gm_assist.tui.text.paragraphs import NOTHING, STRONG, styled


class HeaderBar(Widget):
    """The top row of a screen: a title on the left, progress in the middle, and who may look on the right."""

    title = reactive("")
    subtitle = reactive("")
    middle = reactive(NOTHING)
    mode = reactive("")
    """The text on the right. Its first word is always shown, and the rest if there is room."""

    def show(self, title: str, middle: Content = NOTHING, mode: str = "") -> None:
        """Set the text on the left, in the middle and on the right."""
        self.title, self.middle, self.mode = title, middle, mode

    def render(self) -> Content:
        word, _, more = self.mode.partition(" ")
        title, mode, width = styled(f" {self.title}", STRONG), styled(f"{word} ", STRONG), self.size.width
        side = (width - self.middle.cell_length) // 2 - 1
        left = title + styled(f"  {self.subtitle}", "dim")
        right = mode + styled(f"{more} " if more else "", "dim")
        right = right if right.cell_length <= side else mode
        room = max(width - self.middle.cell_length - right.cell_length - 4, 1)
        left = (left if left.cell_length <= side else title).truncate(room, ellipsis=True)
        start = left.pad_right(max(side + 1 - left.cell_length, 3)) + self.middle
        return start.pad_right(max(width - start.cell_length - right.cell_length, 0)) + right
