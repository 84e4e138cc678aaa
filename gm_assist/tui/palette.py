"""The command palette's source: whatever the page under it can do, by name."""

from functools import partial

from textual.command import DiscoveryHit, Hit, Hits, Provider
from textual.content import Content

from gm_assist.tui.page import NamedCommand, Page
from gm_assist.tui.text.paragraphs import MUTED, STRONG, styled


class PageCommands(Provider):
    """Names are shown as plain text, since a scenario file wrote many of them."""

    async def startup(self) -> None:
        page = self.screen
        self._commands = (
            [(one, partial(page.host.act, one.run)) for one in page.named_commands()]
            if isinstance(page, Page)
            else []
        )

    async def discover(self) -> Hits:
        for command, run in self._commands:
            yield DiscoveryHit(_shown(command), run, command.name)

    async def search(self, query: str) -> Hits:
        matcher = self.matcher(query)
        for command, run in self._commands:
            if score := max(matcher.match(command.name), matcher.match(command.about) / 2):
                yield Hit(score, _shown(command), run, command.name)


def _shown(command: NamedCommand) -> Content:
    return styled(command.name, STRONG) + styled(f"  {command.about}", MUTED)
