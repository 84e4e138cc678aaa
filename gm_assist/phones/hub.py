"""The pages that are open, and what each was last sent. Nothing here ever waits for a phone."""

import asyncio
import json
import time
from collections import OrderedDict
from collections.abc import AsyncGenerator, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from gm_assist.engine.run.game import Game
from gm_assist.engine.views.menus import Menu
from gm_assist.errors import RuleFault
from gm_assist.phones.moves import Request, answer_request
from gm_assist.phones.payloads import seat_picture, table_picture
from gm_assist.reports.rule_search import RuleSearch
from gm_assist.scenario.field_store import Seat
from gm_assist.session.clock import Clock, ClockReading
from gm_assist.session.privacy import seat_of_token

PULSE = 5
"""Seconds between signs of life, by which each end notices that the other has gone."""
ASLEEP = 12
"""Seconds without a heartbeat, after which a page that promised them no longer counts as connected."""
_PADDING = f":{' ' * 2048}\n\n"
"""Safari shows nothing of a stream until it has about this much."""
MOST_FOR_A_SEAT = 3
MOST_PUBLIC = 24
_REMEMBERED = 64


@dataclass(eq=False)
class Stream:
    """One open page."""

    token: str | None
    seat: Seat | None
    heard: float | None = None
    """When its heartbeat last came. A program that promised none counts for as long as it listens."""
    wake: asyncio.Event = field(default_factory=asyncio.Event)
    ended: bool = False
    replaced: bool = False

    @property
    def is_awake(self) -> bool:
        return not self.ended and (self.heard is None or time.time() - self.heard < ASLEEP)


class Hub:
    """Sends each open page its picture of the game, and takes the seats' moves."""

    def __init__(self, changed: Callable[[int | None], object] = lambda since: None) -> None:
        """`changed` hears of each phone that comes or goes, and of each move with the serial before it."""
        self.game: Game | None = None
        self._clock: Clock | None = None
        self._changed = changed
        self._streams: list[Stream] = []
        self._shown: object = None
        self._table: str | None = None
        self._clock_ends: float | None = None
        self._search: tuple[int, RuleSearch] | None = None
        self._replies: dict[Seat, OrderedDict[str, dict[str, Any]]] = {}

    def show(self, game: Game | None, clock: Clock | None = None) -> None:
        """Call it whenever anything may have changed."""
        if game is not self.game:
            self.game, self._replies, self._search = game, {}, None
        self._clock, reading = clock, clock.read() if clock else None
        for stream in self._streams:
            stream.ended |= stream.token is not None and self.seat_of(stream.token) != stream.seat
        connected = self._awake()
        if game:
            game.phones = connected
        self._follow_the_clock(reading)
        clock_shows = self._clock_ends or reading
        if (shown := (game, game and game.serial, connected, clock_shows)) != self._shown:
            self._shown, self._table = shown, None
            for stream in self._streams:
                stream.wake.set()

    def seat_of(self, token: str) -> Seat | None:
        return seat_of_token(self.game, token) if self.game else None

    def move(self, seat: Seat, request: Request) -> dict[str, Any]:
        """A move that was made is answered alike however often it is sent."""
        assert self.game is not None
        replies, since = self._replies.setdefault(seat, OrderedDict()), self.game.serial
        if request.id in replies:
            return replies[request.id]
        if "done" in (reply := answer_request(self.game, seat, request)):
            replies[request.id] = reply
            if len(replies) > _REMEMBERED:
                replies.popitem(last=False)
            self._announce(since)
        return reply

    def seen(self, seat: Seat) -> None:
        if self.game and Menu(self.game, seat).has_news(seat):
            self.game.glance(seat)
            self._announce(None)

    def beat(self, seat: Seat) -> None:
        """The seat's page is in front of its player."""
        for stream in self._streams:
            if stream.seat == seat and stream.heard is not None:
                stream.heard = time.time()
        self._notice_who_is_awake()

    def search(self) -> RuleSearch:
        assert self.game is not None
        if self._search is None or self._search[0] != self.game.serial:
            self._search = self.game.serial, RuleSearch(self.game)
        return self._search[1]

    def close(self) -> None:
        for stream in self._streams:
            stream.ended = True
            stream.wake.set()

    async def events(self, token: str | None, *, beats: bool = False) -> AsyncGenerator[str, None]:
        """Always the present state, and only when it differs, so a slow phone has nothing to catch up on."""
        stream = Stream(token, self.seat_of(token) if token else None, time.time() if beats else None)
        alike = [one for one in self._streams if one.seat == stream.seat and not one.ended]
        for oldest in alike[: max(len(alike) + 1 - (MOST_FOR_A_SEAT if stream.seat else MOST_PUBLIC), 0)]:
            oldest.ended = oldest.replaced = True
            oldest.wake.set()
        self._streams.append(stream)
        loop, sent = asyncio.get_running_loop(), None
        pulse = loop.call_later(PULSE, stream.wake.set)
        try:
            self._table = None  # a running clock has moved
            self._announce(None)
            while not stream.ended:
                stream.wake.clear()
                if (picture := self._picture(stream.seat)) != sent:
                    padding, sent = "" if sent else _PADDING, picture
                    yield f"data: {picture}\n\n{padding}"
                if pulse.when() <= loop.time() + 0.1:
                    pulse = loop.call_later(PULSE, stream.wake.set)
                    self._notice_who_is_awake()
                    yield ":\n\n"
                await stream.wake.wait()
            if stream.replaced:
                yield ": replaced\n\n"
        finally:
            pulse.cancel()
            self._streams.remove(stream)
            self._announce(None)

    def _awake(self) -> frozenset[Seat]:
        return frozenset(one.seat for one in self._streams if one.seat and one.is_awake)

    def _notice_who_is_awake(self) -> None:
        if self.game and self.game.phones != self._awake():
            self._announce(None)

    def _follow_the_clock(self, reading: ClockReading | None) -> None:
        """Pages count down by themselves, so they need telling only when the end has moved."""
        if not (reading and reading.running):
            self._clock_ends = None
        elif abs((ends := time.time() + reading.left) - (self._clock_ends or 0)) > 1:
            self._clock_ends = ends

    def _announce(self, since: int | None) -> None:
        self.show(self.game, self._clock)
        self._changed(since)

    def _picture(self, seat: Seat | None) -> str:
        """A rule that cannot be worked out for one seat does not take the table from its page."""
        table = own = "null"
        if (game := self.game) is not None:
            with suppress(RuleFault):
                table = self._table = self._table or json.dumps(self._table_picture(game))
                own = json.dumps(seat_picture(game, seat) if seat else None)
        return f'{{"table": {table}, "seat": {own}}}'

    def _table_picture(self, game: Game) -> dict[str, Any]:
        picture = table_picture(game, self._clock.read() if self._clock else None, game.phones)
        if picture["clock"]:
            picture["clock"]["ends"] = self._clock_ends  # or a restart could look like the last picture
        return picture
