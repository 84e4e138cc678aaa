"""The journal's file format: a header, then one record to a line. `docs/saves.md` describes it."""

import json
import re
import zlib
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from gm_assist import __version__
from gm_assist.engine.model.events import Move
from gm_assist.engine.run.game import Game, Look, Record, Redo, Setting, Step, Undo
from gm_assist.scenario.limits import MOST_PLAYERS

FORMAT = 1
KIND = "gm-assist journal"
_SEAL = len(b',"crc":"00000000"}')
_TIME = re.compile(rb',"at":([0-9]{1,11}(?:\.[0-9]+)?),"crc":"[0-9a-f]{8}"}$')
_read = json.JSONDecoder().raw_decode
_new = tuple.__new__


class Header(BaseModel):
    model_config = ConfigDict(strict=True, defer_build=True)

    kind: Literal["gm-assist journal"]
    format: Literal[1]
    written_by: str
    players: int = Field(ge=2, le=MOST_PLAYERS)
    seed: str
    scenario: dict[str, Any]
    events: list[list[Any]]


def seal(content: dict[str, Any]) -> bytes:
    """One line of JSON whose last key is the checksum of all that comes before it."""
    body = json.dumps(content, separators=(",", ":")).encode()[:-1]
    return b'%s,"crc":"%08x"}\n' % (body, zlib.crc32(body))


def is_sealed(line: bytes) -> bool:
    return line[-_SEAL:] == b',"crc":"%08x"}' % zlib.crc32(line[:-_SEAL])


def as_tuples(value: Any) -> Any:
    """JSON's lists as the tuples that a state holds."""
    return (
        tuple([as_tuples(item) if type(item) is list else item for item in value])
        if type(value) is list
        else value
    )


def time_of(line: bytes) -> float | None:
    """When a line was written. Saves from version 0.1.0 do not say."""
    found = _TIME.search(line[-60:].strip())
    return float(found[1]) if found else None


def encode_header(game: Game, now: float) -> bytes:
    return seal(
        {
            "kind": KIND,
            "format": FORMAT,
            "written_by": __version__,
            "players": game.opening.players,
            "seed": str(game.opening.seed),  # as text: it is too long for many JSON readers
            "scenario": game.book.document,
            "events": game.opening.events,
            "at": round(now, 6),
        }
    )


def encode_record(serial: int, record: Record, now: float) -> bytes:
    content: dict[str, Any]
    match record:
        case Step():
            content = {"play": record.label, "moves": [move._asdict() for move in record.moves]}
        case Undo():
            content = {"undo": record.notice}
        case Redo():
            content = {"redo": record.notice}
        case Look():
            content = {"look": record.viewer, "notice": record.notice}
        case Setting():
            content = {"setting": record.name, "value": record.value}
            content |= {"notice": record.notice} if record.notice else {}
    return seal({"n": serial, **content, "at": round(now, 6)})


def decode_record(serial: int, line: bytes) -> Record:
    """Raises ValueError unless the line is whole and is the one that should come next."""
    content = _read(line.decode())[0] if is_sealed(line) else {}
    if content.get("n") != serial:
        raise ValueError("a line is torn, missing or out of place")
    if "play" in content:
        return _new(Step, (content["play"], tuple([_move(move) for move in content["moves"]])))
    match content:
        case {"undo": notice}:
            return Undo(as_tuples(notice))
        case {"redo": notice}:
            return Redo(as_tuples(notice))
        case {"look": viewer, "notice": notice}:
            return Look(viewer, as_tuples(notice))
        case {"setting": name, "value": value, **rest}:
            return Setting(name, as_tuples(value), as_tuples(rest.get("notice")))
    raise ValueError("not a whole record")


def _move(move: dict[str, Any]) -> Move:
    """Most of a long save is these, so only the values that can be lists are looked into."""
    args, events = move["args"], []
    for name, value in args.items():
        if type(value) is list:
            args[name] = as_tuples(value)
    for event in move["events"]:
        if event[0] == "set" and type(event[3]) is not list:
            events.append(tuple(event))
        elif event[0] == "log" and event[1] is None and list not in map(type, event[2][1]):
            events.append(("log", None, (event[2][0], tuple(event[2][1]))))
        else:
            events.append(as_tuples(event))
    return _new(Move, (move["action"], args, move["forced"], move["discloses"], tuple(events)))
