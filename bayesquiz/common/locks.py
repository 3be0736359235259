"""Make transactions take turns on PostgreSQL. On SQLite every transaction already does.

Each lock lasts until its transaction ends. To rule out deadlock, take them in this order: the
course, the student, attempts (by id), then a participation. An answer needs only the last two.
"""

import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

from django.db import connection

_COURSE, _STUDENT = 1, 2
# A writer that waits for SQLite would miss the gaps between transactions. It looks again after
# about half as long as it has waited so far, and at least every 0.1 s.
_SECONDS_OF_WORK, _REST_PER_WORK, _LONGEST_REST = 0.03, 0.7, 0.11

_Step = TypeVar("_Step")


def _take(function: str, kind: int, id: int) -> None:
    # Advisory locks queue fairly, and do not hold up rows that merely refer to the same thing.
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT {function}(%s, %s)", [kind, id % 2**31])


def change_course(course_id: int) -> None:
    """Wait until nobody else is changing the course's sets or people, or relying on them."""
    _take("pg_advisory_xact_lock", _COURSE, course_id)


def rely_on_course(course_id: int) -> None:
    """Hold changes to the course off. Any number of transactions can at once."""
    _take("pg_advisory_xact_lock_shared", _COURSE, course_id)


def student(user_id: int) -> None:
    """Two tabs, or the halves of a double click, take turns."""
    _take("pg_advisory_xact_lock", _STUDENT, user_id)


def giving_way(steps: Iterable[_Step]) -> Iterator[_Step]:
    """Yield the steps of a long job, each a transaction, with rests in which others can write."""
    rested_at = time.monotonic()
    for step in steps:
        worked = time.monotonic() - rested_at
        if connection.vendor == "sqlite" and worked > _SECONDS_OF_WORK:
            time.sleep(min(worked * _REST_PER_WORK, _LONGEST_REST))
            rested_at = time.monotonic()
        yield step
