"""Start the front and its workers, and stop them in good order."""

import asyncio
import logging
import signal
import socket
import sys
from contextlib import suppress

from aiohttp.http import HttpProcessingError

from bayesquiz.config.logs import Formatter, worth_logging
from bayesquiz.server.front import Front
from bayesquiz.server.pool import Pool

if sys.platform != "win32":
    import resource

_BACKLOG, _OPEN_FILES = 2048, 10_240
_SECONDS_TO_FINISH = 5


def serve(listener: socket.socket, workers: int) -> None:
    """Return once told to stop. If this process is killed, the port is free and the workers go.

    Raise ChildProcessError if the workers cannot start.
    """
    handler = logging.StreamHandler()
    handler.setFormatter(Formatter())
    handler.addFilter(worth_logging)
    handler.addFilter(_is_our_fault)
    logging.basicConfig(handlers=[handler])
    if sys.platform != "win32":  # macOS allows 256 unless asked, and each connection is one
        allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(allowed, min(most, _OPEN_FILES)), most))
    listener.listen(_BACKLOG)
    try:
        asyncio.run(_serve(listener, workers))
    except* ChildProcessError as errors:
        raise errors.exceptions[0] from None


def _is_our_fault(record: logging.LogRecord) -> bool:
    """A request that is not HTTP has had its 400, and is no event."""
    return not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError))


async def _serve(listener: socket.socket, workers: int) -> None:
    loop, stop, pool = asyncio.get_running_loop(), asyncio.Event(), Pool()
    front = Front(pool)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(pool.keep_a_worker()) for _ in range(workers)]
        tasks.append(group.create_task(front.watch()))
        accepting = group.create_task(front.accept(listener))
        await stop.wait()
        accepting.cancel()
        await asyncio.wait([accepting])
        listener.close()
        with suppress(TimeoutError):
            await asyncio.wait_for(pool.finished(), _SECONDS_TO_FINISH)
        await front.server.shutdown(timeout=0.5)
        for task in tasks:
            task.cancel()
