"""The HTTP routes of the phone server, which `docs/reference/phones.md` describes."""

import asyncio
from collections.abc import Awaitable, Callable
from pathlib import Path

from pydantic import ValidationError
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from gm_assist.engine.model.viewers import TABLE
from gm_assist.engine.views.view import View
from gm_assist.errors import GmError
from gm_assist.phones.guard import refusal
from gm_assist.phones.hub import PhoneConnectionHub
from gm_assist.phones.moves import PhoneMoveRequest, StalePhonePageError
from gm_assist.phones.page_wording import for_a_phone
from gm_assist.phones.payloads import ledger_payload, search_payload

_FOLDER = Path(__file__).parent / "page"
_FILES = {
    "/": ("page.html", "text/html"),
    "/s": ("page.html", "text/html"),
    "/page.css": ("page.css", "text/css"),
    "/tv.css": ("tv.css", "text/css"),
    **{f"/{script.name}": (script.name, "text/javascript") for script in _FOLDER.glob("*.js")},
    "/icon.svg": ("icon.svg", "image/svg+xml"),
}
_BODY_SECONDS = 5
_NO_GAME = "No game is open at the laptop."
_NO_SEAT = "This link is not a seat in the game that is open. Get a new one at the laptop."


def _token(request: Request) -> str:
    """Return the seat token of a request. It is read only from a header, since a URL would end up in logs."""
    return request.headers.get("authorization", "").removeprefix("Bearer ")


def _static_file(name: str, kind: str) -> Callable[[Request], Awaitable[Response]]:
    content = (_FOLDER / name).read_bytes()

    async def serve(request: Request) -> Response:
        return Response(content, media_type=kind)

    return serve


def routes(hub: PhoneConnectionHub) -> Starlette:
    """Return the web app that serves a hub's game.

    Every handler is a coroutine, so that the game is only ever touched from the terminal app's event loop.
    """

    def no_seat() -> Response:
        return refusal(401, _NO_SEAT if hub.game else _NO_GAME)

    async def events(request: Request) -> Response:
        if (token := _token(request)) and not hub.seat_of(token):
            return no_seat()
        stream = hub.events(token or None, beats="heartbeat" in request.query_params)
        return StreamingResponse(stream, media_type="text/event-stream")

    async def move(request: Request) -> Response:
        try:
            body = (
                await asyncio.wait_for(request.body(), _BODY_SECONDS) if hub.seat_of(_token(request)) else b""
            )
            # The token is checked again, since the link may have been revoked while the body arrived.
            if not (seat := hub.seat_of(_token(request))):
                return no_seat()
            return JSONResponse(hub.move(seat, PhoneMoveRequest.model_validate_json(body)))
        except (ValidationError, TimeoutError, ClientDisconnect):
            return refusal(400, "That is not a move.")
        except GmError as error:
            return JSONResponse(
                {"error": for_a_phone(str(error)), "stale": isinstance(error, StalePhonePageError)}, 409
            )

    async def seen(request: Request) -> Response:
        if not (seat := hub.seat_of(_token(request))):
            return no_seat()
        hub.seen(seat)
        return JSONResponse({})

    async def beat(request: Request) -> Response:
        if not (seat := hub.seat_of(_token(request))):
            return no_seat()
        hub.beat(seat)
        return JSONResponse({})

    async def ledger(request: Request) -> Response:
        return JSONResponse(ledger_payload(View(hub.game, TABLE))) if hub.game else refusal(409, _NO_GAME)

    async def rules(request: Request) -> Response:
        if not hub.game:
            return refusal(409, _NO_GAME)
        return JSONResponse(search_payload(hub.search(), request.query_params.get("q", "")[:200]))

    async def not_found(request: Request, error: Exception) -> Response:
        return refusal(
            404, "There is no such page. A seat's link has /s# and then its code, in small letters."
        )

    async def server_error(request: Request, error: Exception) -> Response:
        return refusal(500, "The app could not do that, and nothing was changed.")

    return Starlette(
        routes=[
            *(Route(path, _static_file(*file)) for path, file in _FILES.items()),
            Route("/events", events),
            Route("/move", move, methods=["POST"]),
            Route("/seen", seen, methods=["POST"]),
            Route("/heartbeat", beat, methods=["POST"]),
            Route("/ledger", ledger),
            Route("/rules", rules),
        ],
        exception_handlers={404: not_found, Exception: server_error},
    )
