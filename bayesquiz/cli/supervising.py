"""How `serve` keeps a worker going."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from multiprocessing import Pipe
from threading import Event, Thread
from typing import Any

from bayesquiz.cli import CommandError
from bayesquiz.server import processes

_POLL_SECONDS = 1


@contextmanager
def supervised_worker() -> Iterator[None]:
    """Keep a worker running meanwhile.

    It stops when a pipe from this process closes. Unlike a signal, that happens on every system,
    and also if this process is killed.
    """
    stop = Event()

    def supervise() -> None:
        # The pause lets the web server start first, and slows a worker that keeps failing.
        while not stop.wait(2 * _POLL_SECONDS):
            theirs, ours = Pipe(duplex=False)
            with theirs, ours:
                worker = processes.start(_work, theirs)
                while worker.is_alive() and not stop.wait(_POLL_SECONDS):
                    pass
            worker.join(5)
            worker.kill()

    supervisor = Thread(target=supervise, daemon=True)
    supervisor.start()
    try:
        yield
    finally:
        stop.set()
        supervisor.join()


def _work(lifeline: Any) -> None:
    try:
        import_module("bayesquiz.cli.worker").work(lifeline)  # which loads Django
    except CommandError as error:
        sys.exit(f"bayesquiz: {error}")
