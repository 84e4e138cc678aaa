"""Listens for phones, inside the event loop of whoever starts it."""

import asyncio
import contextlib
import errno
import ipaddress
import logging
import socket
from collections.abc import Iterator

import uvicorn
from starlette.types import ASGIApp

from gm_assist.errors import GmError
from gm_assist.phones.guard import Guard
from gm_assist.phones.hub import Hub
from gm_assist.phones.routes import routes

USUAL_PORT = 8642
EVERYWHERE = "0.0.0.0"
_SPARE_PORTS = 10
_MOST_CONNECTIONS = 150


class Listener(uvicorn.Server):
    """Quiet, and with no say in the process's signals."""

    def __init__(self, app: ASGIApp, listening: socket.socket) -> None:
        logger = logging.getLogger("uvicorn")
        logger.handlers[:], logger.propagate = [logging.NullHandler()], False
        config = uvicorn.Config(
            app,
            http="h11",
            ws="none",
            lifespan="off",
            log_config=None,
            access_log=False,
            server_header=False,
            proxy_headers=False,
            limit_concurrency=_MOST_CONNECTIONS,
            h11_max_incomplete_event_size=8192,
        )
        super().__init__(config)
        self._listening = listening
        self.task = asyncio.create_task(self.serve([listening]))

    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield

    def stop(self) -> None:
        self.should_exit = self.force_exit = True
        for server in getattr(self, "servers", ()):
            server.close()
        for connection in list(self.server_state.connections):
            connection.transport.abort()


class PhoneServer:
    """The web server for phones, run inside the app's own event loop."""

    def __init__(self, hub: Hub, host: str | None, port: int | None) -> None:
        self.hub, host = hub, host or EVERYWHERE
        listening = listen(host, port)
        bound, self.port = listening.getsockname()[:2]
        everywhere = ipaddress.ip_address(bound).is_unspecified
        self.address = _own_address() if everywhere else bound
        self.on_the_network = not ipaddress.ip_address(self.address).is_loopback
        self.listener = Listener(Guard(routes(hub), host), listening)

    @property
    def url(self) -> str:
        return f"http://{f'[{self.address}]' if ':' in self.address else self.address}:{self.port}/"

    def link(self, token: str) -> str:
        """A browser never sends what follows the #."""
        return f"{self.url}s#{token}"

    def stop(self) -> None:
        self.hub.close()
        self.listener.stop()


def listen(host: str, port: int | None) -> socket.socket:
    """With no port given, the usual one or the next that is free."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    reason = ""
    for one in range(USUAL_PORT, USUAL_PORT + _SPARE_PORTS) if port is None else [port]:
        try:
            listening = socket.create_server((host, one), family=family)
        except (OSError, TypeError, UnicodeError) as error:
            busy = getattr(error, "errno", None) == errno.EADDRINUSE
            reason = f"port {one} is in use" if busy else f"this machine cannot listen on {host}, port {one}"
        else:
            # Connections inherit this. Without it, a small event can wait 40 ms behind the last.
            listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listening
    raise GmError(
        f"Phones are off: {reason}. --host and --port choose another; the game goes on without them."
    )


def _own_address() -> str:
    """The one that this machine would send from. Choosing a route sends nothing."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe, contextlib.suppress(OSError):
        probe.connect(("192.0.2.1", 9))
        return str(probe.getsockname()[0])
    return "127.0.0.1"
