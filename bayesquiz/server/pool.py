"""The web workers, as the front sees them. They share one queue, so none has a line of its own.

Each is a process with one thread: a writer that waits for the GIL while it holds the database's
lock stalls all the others.
"""

import asyncio
import logging
import re
import signal
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress
from importlib import import_module
from typing import Any

from bayesquiz.server import processes
from bayesquiz.server.messages import BodyLimit, Head, Reply, Request, packed, plain_reply, receive

_log = logging.getLogger(__name__)
_SECONDS_BEFORE_REPLACING = 1
_LANGUAGE_COOKIE = re.compile(r"(?:^|;) *language=([\w-]+)")


class _Worker:
    def __init__(self, writer: asyncio.StreamWriter) -> None:
        self.writer = writer
        self.asker: asyncio.Future[Any] | None = None


class Pool:
    def __init__(self) -> None:
        self._idle: list[_Worker] = []
        self._apologies: dict[str, str] = {}
        """What to say if a worker dies, by language. Only the workers have the catalogues."""
        self._waiting: asyncio.Queue[tuple[bytes, asyncio.Future[Any]]] = asyncio.Queue()

    async def reply(self, request: Request) -> Reply:
        return await self._ask(request) or self._broken_off(request.head)

    async def body_limit(self, head: Head) -> BodyLimit:
        return await self._ask(head) or BodyLimit(0, self._broken_off(head))

    def _broken_off(self, head: Head) -> Reply:
        chosen = _LANGUAGE_COOKIE.findall(head.environ.get("HTTP_COOKIE", ""))
        accepted = re.findall(r"[a-z]{2,}", head.environ.get("HTTP_ACCEPT_LANGUAGE", "").lower())
        known = (code for code in (*chosen, *accepted, *self._apologies) if code in self._apologies)
        return plain_reply(503, self._apologies[next(known)])

    async def finished(self) -> None:
        """Wait until every request that has arrived has its reply."""
        await self._waiting.join()

    def _ask(self, message: Head | Request) -> asyncio.Future[Any]:
        """The result is None if the worker dies."""
        asker = asyncio.get_running_loop().create_future()
        self._waiting.put_nowait((packed(message), asker))
        self._hand_out()
        return asker

    def _hand_out(self) -> None:
        if self._idle and not self._waiting.empty():
            worker = self._idle.pop()  # the last to have worked has the warmest caches
            data, worker.asker = self._waiting.get_nowait()
            worker.writer.write(data)

    async def keep_a_worker(self) -> None:
        """Run one worker, and replace it whenever it dies. Raise if one cannot start."""
        while True:
            async with _started() as (reader, writer):
                try:
                    self._apologies = await receive(reader)  # which also says that it is ready
                except (EOFError, ConnectionError):
                    raise ChildProcessError("a web worker could not start.") from None
                await self._take_replies(reader, _Worker(writer))
            _log.error("A web worker stopped, and is being replaced")
            await asyncio.sleep(_SECONDS_BEFORE_REPLACING)

    async def _take_replies(self, reader: asyncio.StreamReader, worker: _Worker) -> None:
        with suppress(EOFError, ConnectionError):
            while True:
                self._idle.append(worker)
                self._hand_out()
                self._settle(worker, await receive(reader))
        self._settle(worker, None)
        self._idle = [other for other in self._idle if other is not worker]

    def _settle(self, worker: _Worker, result: object) -> None:
        asker, worker.asker = worker.asker, None
        if asker:
            self._waiting.task_done()
            if not asker.cancelled():
                asker.set_result(result)


@asynccontextmanager
async def _started() -> AsyncIterator[tuple[asyncio.StreamReader, asyncio.StreamWriter]]:
    ours, theirs = socket.socketpair()
    with theirs:
        process = processes.start(_work, theirs)
    try:
        reader, writer = await asyncio.open_connection(sock=ours)
        with closing(writer):
            yield reader, writer
    finally:
        process.kill()
        process.join()


def _work(front: socket.socket) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the front to act on
    application = import_module("bayesquiz.server.preloaded").application  # which sets Django up
    import_module("bayesquiz.server.web_worker").answer(front, application)
