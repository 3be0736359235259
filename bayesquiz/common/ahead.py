"""Have a pool work a little ahead of whoever takes the results, so that memory stays constant."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from typing import TypeVar

_In = TypeVar("_In")
_Out = TypeVar("_Out")


def map_ahead(
    pool: Executor, job: Callable[[_In], _Out], batches: Iterable[_In], ahead: int
) -> Iterator[_Out]:
    """Yield results in order. Unlike `pool.map`, this reads the batches only as it needs them."""
    waiting: deque[Future[_Out]] = deque()
    for batch in batches:
        waiting.append(pool.submit(job, batch))
        if len(waiting) > ahead:
            yield waiting.popleft().result()
    for future in waiting:
        yield future.result()
