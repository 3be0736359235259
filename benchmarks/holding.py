"""How long somebody waits, and how much of that keeps a web process from other people."""

import time
from typing import NamedTuple

from benchmarks.browser import Browser


class Timing(NamedTuple):
    waited: float
    held: float
    """The longest single request, from sending to the last byte: no process was held longer."""


class Timer(Browser):
    _longest = 0

    async def send(self, *arguments, **options):
        began = time.perf_counter()
        reply = await super().send(*arguments, **options)
        self._longest = max(self._longest, time.perf_counter() - began)
        return reply

    async def least(self, request, rounds=3):
        """Return the timing of the quickest round."""
        timings = []
        for _ in range(rounds):
            began, self._longest = time.perf_counter(), 0
            await request()
            timings.append(Timing(time.perf_counter() - began, self._longest))
        return min(timings)

    async def timed(self, path, form=None, rounds=1):
        return await self.least(lambda: self.visit(path, form), rounds)
