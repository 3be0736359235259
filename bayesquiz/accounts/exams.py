"""The owner's exam switch. Each request reads it, so every worker follows it at once."""

from datetime import datetime

from bayesquiz.accounts.models import Exam
from bayesquiz.queries import prepared

_THE_SWITCH = 1
_running = prepared(lambda now: Exam.objects.filter(pk=_THE_SWITCH, ends_at__gt=now))


def current(now: datetime) -> Exam | None:
    return next(iter(_running(now)), None)


def close_until(ends_at: datetime, time_zone: str) -> None:
    Exam.objects.update_or_create({"ends_at": ends_at, "time_zone": time_zone}, pk=_THE_SWITCH)


def reopen() -> None:
    Exam.objects.all().delete()
