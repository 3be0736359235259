"""The owner's exam switch. Each request reads it, so every worker follows it at once."""

from datetime import datetime

from bayesquiz.accounts.models import Exam

_THE_SWITCH = 1


def current(now: datetime) -> Exam | None:
    return next(iter(Exam.objects.filter(pk=_THE_SWITCH, ends_at__gt=now)), None)


def close_until(ends_at: datetime, time_zone: str) -> None:
    Exam.objects.update_or_create({"ends_at": ends_at, "time_zone": time_zone}, pk=_THE_SWITCH)


def reopen() -> None:
    Exam.objects.all().delete()
