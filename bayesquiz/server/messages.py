"""What passes between the front and a web worker, over a socket that only the two hold."""

import pickle
from asyncio import StreamReader
from datetime import datetime
from io import BufferedIOBase
from typing import Any, NamedTuple

SMALL_BODY = 64 * 1024
"""The bytes that anyone may send to any page. For more, the front asks a worker first."""
_LENGTH_BYTES = 8


class Head(NamedTuple):
    """A request's line and headers, as WSGI names them. Alone, it is answered by a `BodyLimit`."""

    environ: dict[str, str]


class Request(NamedTuple):
    head: Head
    body: bytes
    arrival: datetime


class Reply(NamedTuple):
    status: int
    headers: list[tuple[str, str]]
    body: bytes


class BodyLimit(NamedTuple):
    most: int
    refusal: Reply


def plain_reply(status: int, words: str) -> Reply:
    headers = [("Content-Type", "text/plain; charset=utf-8"), ("X-Content-Type-Options", "nosniff")]
    return Reply(status, headers, words.encode())


def packed(message: object) -> bytes:
    data = pickle.dumps(message)
    return len(data).to_bytes(_LENGTH_BYTES) + data


def read(stream: BufferedIOBase) -> Any:
    """Raise EOFError or UnpicklingError if the other end has gone."""
    return pickle.loads(stream.read(int.from_bytes(stream.read(_LENGTH_BYTES))))


async def receive(stream: StreamReader) -> Any:
    """Raise EOFError if the other end has gone."""
    length = int.from_bytes(await stream.readexactly(_LENGTH_BYTES))
    return pickle.loads(await stream.readexactly(length))
