"""When a request arrived, as well as a process that can be paused is able to tell."""

from datetime import UTC, datetime, timedelta

_PAUSE = timedelta(seconds=0.5)
_CATCHING_UP = timedelta(seconds=1)


class ArrivalClock:
    """Must be read several times a second, so that a gap between readings can only be a pause.

    What is found waiting after a pause came at some moment during it, and is dated to its start.
    The gap is measured on the wall clock, as a monotonic one stops while a machine is suspended.
    """

    def __init__(self) -> None:
        self._last_read = datetime.now(UTC)
        self._paused_at = self._resumed_at = self._last_read - _CATCHING_UP

    def read(self) -> datetime:
        now = datetime.now(UTC)
        if now - self._last_read > _PAUSE:
            self._paused_at, self._resumed_at = self._dated(self._last_read), now
        self._last_read = now
        return self._dated(now)

    def _dated(self, moment: datetime) -> datetime:
        is_catching_up = self._resumed_at <= moment < self._resumed_at + _CATCHING_UP
        return self._paused_at if is_catching_up else moment
