"""Count use within a window of time, exactly, across every worker and machine."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.db import connection, transaction
from django.db.backends.utils import CursorWrapper
from django.utils.crypto import salted_hmac

from bayesquiz.accounts.models import RateCounter

# It locks the row until that has been read back, so two requests cannot both see the same count.
_ADD = """
INSERT INTO accounts_ratecounter AS counter (id, used, ends) VALUES (%(id)s, %(amount)s, %(ends)s)
ON CONFLICT (id) DO UPDATE SET
    used = CASE WHEN counter.ends > %(now)s THEN counter.used ELSE 0 END + excluded.used,
    ends = CASE WHEN counter.ends > %(now)s THEN counter.ends ELSE excluded.ends END
"""


def _id(name: str) -> str:
    """Names hold addresses and whatever was typed as a username, so they are not stored."""
    return salted_hmac("counter", name.encode(errors="replace"), algorithm="sha256").hexdigest()[
        :32
    ]


@contextmanager
def _unsynced() -> Iterator[CursorWrapper]:
    """A power cut may lose a count, so no request waits for one to reach the disk."""
    with connection.cursor() as cursor:
        if connection.in_atomic_block or connection.vendor != "sqlite":
            yield cursor
            return
        cursor.execute("PRAGMA synchronous=NORMAL")
        try:
            yield cursor
        finally:
            cursor.execute("PRAGMA synchronous=FULL")


def add(name: str, amount: int, seconds: int) -> tuple[int, float]:
    """Return the window's total with this amount, and the seconds that it has left."""
    now = time.time()
    with _unsynced() as cursor, transaction.atomic(savepoint=False):
        cursor.execute(_ADD, {"id": _id(name), "amount": amount, "now": now, "ends": now + seconds})
        cursor.execute("SELECT used, ends FROM accounts_ratecounter WHERE id = %s", [_id(name)])
        [(used, ends)] = cursor.fetchall()
    return used, ends - now


def at_least(amount: int, names: Iterable[str]) -> set[str]:
    """Return the names whose present window holds this amount or more."""
    full = RateCounter.objects.filter(used__gte=amount, ends__gt=time.time())
    ids = set(full.values_list("pk", flat=True))
    return {name for name in names if _id(name) in ids}


def forget(name: str) -> None:
    with _unsynced() as cursor:
        cursor.execute("DELETE FROM accounts_ratecounter WHERE id = %s", [_id(name)])
