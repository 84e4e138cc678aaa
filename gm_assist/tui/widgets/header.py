"""The top row of every screen."""

from textual.content import Content
from textual.reactive import reactive
from textual.widget import Widget

from gm_assist.tui.text.paragraphs import NOTHING, STRONG, styled


class HeaderBar(Widget):
    """What this is, how far it has got, and who may look."""

    title = reactive("")
    subtitle = reactive("")
    middle = reactive(NOTHING)
    mode = reactive("")
    """Its first word is always shown, and the rest where there is room."""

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
