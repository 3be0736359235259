"""Talks to every client, so that a worker sees only whole requests and never waits for a phone.

It runs none of the site's pages, and so is always free to note when a request has arrived.
"""

import asyncio
import socket
from contextlib import suppress
from math import inf
from urllib.parse import unquote_to_bytes

from aiohttp import HttpVersion11, web

from bayesquiz.server.clock import ArrivalClock
from bayesquiz.server.messages import SMALL_BODY, Head, Reply, Request
from bayesquiz.server.pool import Pool

PATIENCE_SECONDS = 30
"""How long a client has to send its headers, and to move each piece of a body in either way."""
_PIECE = 64 * 1024
_TICKS_A_SECOND = 10
_SECONDS_AFTER_FAILING = 0.01
_LONGEST_LINE = 64 * 1024


class Front:
    def __init__(self, pool: Pool) -> None:
        self._pool, self._clock = pool, ArrivalClock()
        # Counted down by `watch`, so that time for which we were paused is not held against anyone.
        self._seconds_left: dict[asyncio.Transport | None, float] = {}
        self.server = web.Server(
            self._handle,
            access_log=None,
            auto_decompress=False,
            max_line_size=_LONGEST_LINE,
            max_field_size=_LONGEST_LINE,
        )

    async def accept(self, listener: socket.socket) -> None:
        """On Windows, asyncio's own server closes the port for good if one client fails to join."""
        loop = asyncio.get_running_loop()
        listener.setblocking(False)
        async with asyncio.TaskGroup() as joining:
            while True:
                try:
                    client, _ = await loop.sock_accept(listener)
                except OSError:  # it has gone already, or there is no room for it until another has
                    await asyncio.sleep(_SECONDS_AFTER_FAILING)
                else:
                    joining.create_task(self._join(client))

    async def _join(self, client: socket.socket) -> None:
        try:
            await asyncio.get_running_loop().connect_accepted_socket(self.server, client)
        except OSError:
            client.close()

    async def watch(self) -> None:
        """Keep the clock awake, and drop the clients whose time is up."""
        while True:
            for _ in range(_TICKS_A_SECOND):
                await asyncio.sleep(1 / _TICKS_A_SECOND)
                self._clock.read()
            self._seconds_left = {
                each.transport: self._seconds_left.get(each.transport, PATIENCE_SECONDS) - 1
                for each in self.server.connections
            }
            for transport, seconds in self._seconds_left.items():
                if transport and seconds < 0:
                    transport.abort()

    def _wait_for_client(self, request: web.BaseRequest) -> None:
        self._seconds_left[request.transport] = PATIENCE_SECONDS

    def _wait_for_worker(self, request: web.BaseRequest) -> None:
        self._seconds_left[request.transport] = inf

    async def _handle(self, request: web.BaseRequest) -> web.StreamResponse:
        try:
            reply = await self._reply_to(request)
        except (ConnectionError, web.RequestPayloadError):  # the body broke off
            reply = Reply(400, [], b"")
        return await self._send(request, reply)

    async def _reply_to(self, request: web.BaseRequest) -> Reply:
        head, body = _head(request), bytearray()
        declared = request.content_length or 0
        if declared > SMALL_BODY or not await self._read(request, body, SMALL_BODY):
            self._wait_for_worker(request)
            most, refusal = await self._pool.body_limit(head)
            if declared > most or not await self._read(request, body, most):
                return refusal
        self._wait_for_worker(request)
        return await self._pool.reply(Request(head, bytes(body), self._clock.read()))

    async def _read(self, request: web.BaseRequest, body: bytearray, most: int) -> bool:
        """Add the rest to the body. Give up, and return False, once it has more than `most`."""
        self._wait_for_client(request)
        is_asking = request.headers.get("Expect", "").lower() == "100-continue"
        if is_asking and not body and request.version == HttpVersion11 and request.transport:
            request.transport.write(b"HTTP/1.1 100 Continue\r\n\r\n")
        while len(body) <= most and (part := await request.content.read(_PIECE)):
            if len(body) % _PIECE + len(part) >= _PIECE:
                self._wait_for_client(request)
            body += part
        return len(body) <= most

    async def _send(self, request: web.BaseRequest, reply: Reply) -> web.StreamResponse:
        self._wait_for_client(request)
        if request.transport:  # a reply is not done with, nor out of `watch`'s sight, until sent
            request.transport.set_write_buffer_limits(0)
        headers = [*reply.headers, ("Server", "bayesquiz")]
        if len(reply.body) <= _PIECE or request.method == "HEAD":
            return web.Response(status=reply.status, headers=headers, body=reply.body)
        response = web.StreamResponse(status=reply.status, headers=headers)
        response.content_length = len(reply.body)
        with suppress(ConnectionError):
            await response.prepare(request)
            for start in range(0, len(reply.body), _PIECE):
                await response.write(reply.body[start : start + _PIECE])
                self._wait_for_client(request)
        return response


def _head(request: web.BaseRequest) -> Head:
    path, query = (
        text.encode(errors="surrogateescape")
        for text in (request.rel_url.raw_path, request.rel_url.raw_query_string)
    )
    environ = {
        "REQUEST_METHOD": request.method,
        "PATH_INFO": unquote_to_bytes(path).decode("latin-1"),
        "QUERY_STRING": query.decode("latin-1"),
        "SERVER_PROTOCOL": f"HTTP/{request.version.major}.{request.version.minor}",
        "REMOTE_ADDR": request.remote or "",
    }
    for raw_name, raw_value in request.raw_headers:
        if b"_" in raw_name:  # it could pass for the proxy's header of that name with dashes
            continue
        name = f"HTTP_{raw_name.decode('latin-1').upper().replace('-', '_')}"
        value, separator = raw_value.decode("latin-1"), "; " if name == "HTTP_COOKIE" else ","
        environ[name] = f"{environ[name]}{separator}{value}" if name in environ else value
    environ["CONTENT_TYPE"] = environ.pop("HTTP_CONTENT_TYPE", "")
    return Head(environ)
