"""Measures how long a command takes to reach the last of 12 phones.

The baseline is a bare Starlette server that syncs a line to disk and broadcasts it. Run it with `python
benchmarks/phones.py`.
"""

import asyncio
import os
import statistics
import tempfile
import time
from pathlib import Path

from starlette.applications import Starlette
from starlette.responses import StreamingResponse
from starlette.routing import Route

from gm_assist.catalog.loading import compile_scenario
from gm_assist.engine.rules.action import Command
from gm_assist.engine.run.game import Game
from gm_assist.engine.run.opening import open_game
from gm_assist.journal.journal import GameJournal
from gm_assist.phones.hub import PhoneConnectionHub
from gm_assist.phones.server import EmbeddedWebServer, PhoneServer, listen
from gm_assist.session.privacy import issue_token

SEATS, ROUNDS, COMMANDS = 12, 7, 50
SCENARIO = {
    **{"format": 1, "id": "benchmark", "title": "Benchmark", "players": {"min": SEATS, "max": SEATS}},
    "values": {"role": {"spy": {"text": "Stay hidden."}, "cook": {"text": "Find the spies."}}},
    "fields": {
        "player": {"role": {"type": "role?", "seen": "owner"}, "vote": {"type": "player?", "seen": "owner"}}
    },
    "phases": {"setup": [{"id": "deal"}], "turn": [{"id": "talk", "now": "Talk, and vote."}]},
    "actions": {
        "deal": {"label": "Deal", "in": "deal", "deal": {"field": "role", "pile": {"spy": 4, "cook": 8}}},
        "vote": {
            "label": "Vote",
            "in": "talk",
            "args": {"me": "player", "other": "player"},
            "needs": {"Not yourself.": "other != me"},
            "ballot": {"field": "vote", "shown": "tally"},
        },
        "boast": {
            "label": "Boast",
            "in": "talk",
            "args": {"me": "player", "words": "text"},
            "do": [{"vp": 1, "to": "me", "why": "{words}"}],
        },
    },
    "screen": {"tags": {"if": "dealt(me.role)", "text": "{me.role}", "hidden": "?"}},
}


async def connect(port: int, token: str) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
    """Open a seat's event stream on this machine, and read past its headers."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port, limit=2**20)
    writer.write(f"GET /events HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer {token}\r\n\r\n".encode())
    await reader.readuntil(b"\r\n\r\n")
    return reader, writer


async def delays(clients, send, round_: int) -> float:
    """Send a round of commands, and return the median seconds until every client has received one."""
    found = []
    for number in range(COMMANDS):
        mark, start = f"mark-{round_}-{number}-", time.perf_counter()
        send(mark)
        for reader, _ in clients:
            await reader.readuntil(mark.encode())
            await reader.readuntil(b"\n\n")
        found.append(time.perf_counter() - start)
        await asyncio.sleep(0.002)
    return statistics.median(found)


def bare_server(path: Path):
    """Start the baseline server, and return it with its port and a function that broadcasts a line."""
    queues, file = [], os.open(path, os.O_WRONLY | os.O_CREAT)

    async def events(request):
        queues.append(queue := asyncio.Queue())

        async def stream():
            while True:
                yield await queue.get()

        return StreamingResponse(stream(), media_type="text/event-stream")

    def send(mark: str) -> None:
        os.write(file, f"{mark}\n".encode())
        os.fsync(file)
        for queue in queues:
            queue.put_nowait(f"data: {mark}\n\n")

    listening = listen("127.0.0.1", 0)
    return (
        EmbeddedWebServer(Starlette(routes=[Route("/events", events)]), listening),
        listening.getsockname()[1],
        send,
    )


async def main(folder: Path) -> None:
    book = compile_scenario(SCENARIO, "benchmark")
    game = Game(book, open_game(book, [f"Player{seat}" for seat in range(SEATS)], {}))
    with GameJournal.create(folder / "game.jsonl", game):
        game.play(Command("next", {"phase": None}))
        server, (bare, bare_port, bare_send) = (
            PhoneServer(PhoneConnectionHub(), "127.0.0.1", 0),
            bare_server(folder / "bare"),
        )
        server.hub.show(game)

        def send(mark: str) -> None:
            game.play(Command("boast", {"me": 1, "words": mark}))
            server.hub.show(game)

        ours = [await connect(server.port, issue_token(game, seat)) for seat in range(1, SEATS + 1)]
        theirs = [await connect(bare_port, "") for _ in range(SEATS)]
        rounds = [(await delays(ours, send, n), await delays(theirs, bare_send, n)) for n in range(ROUNDS)]
        server.stop()
        bare.stop()
        await asyncio.gather(server.listener.task, bare.task)
    delay, baseline = map(statistics.median, zip(*rounds, strict=True))
    ratio = statistics.median(our_delay / bare_delay for our_delay, bare_delay in rounds)
    print(f"to the last of {SEATS} seats: {1e3 * delay:.2f} ms, {ratio:.1f}× bare ({1e3 * baseline:.2f} ms)")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        asyncio.run(main(Path(temporary)))
