"""Share a long stream of work among the machine's cores, in order and in constant memory."""

import os
import signal
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import parent_process
from threading import Thread
from typing import TypeVar

from bayesquiz.common.ahead import map_ahead

_MAX_PROCESSES = 4  # the largest record takes a quarter of a gigabyte in each

_In = TypeVar("_In")
_Out = TypeVar("_Out")


def on_every_core(
    job: Callable[[_In], _Out], batches: Iterable[_In]
) -> Generator[_Out, None, None]:
    processes = min(os.cpu_count() or 1, _MAX_PROCESSES)
    with ProcessPoolExecutor(processes, initializer=_follow_the_parent) as pool:
        yield from map_ahead(pool, job, batches, 2 * processes)


def _follow_the_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent to act on
    end_with_the_parent()


def end_with_the_parent() -> None:
    """A pool's process would otherwise wait for ever on a parent that was killed."""

    def leave() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    Thread(target=leave, daemon=True).start()
