"""Reads the index of saved games for a page, off the thread that draws."""

from collections.abc import Callable
from functools import partial

from gm_assist.club.index import Index, index_in_steps
from gm_assist.tui.flows.host import GameHost
from gm_assist.tui.page import Page


def follow_index(host: GameHost, page: Page, take: Callable[[Index], object]) -> None:
    """`take` is given each step. It stops with the page, so a first reading never holds up quitting."""
    step = partial(next, index_in_steps())

    def go_on(index: Index) -> None:
        if page in host.pages:
            take(index)
            if index.unread:
                host.in_background(step, go_on)

    host.in_background(step, go_on)
