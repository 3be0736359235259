"""Long jobs in short transactions, so that nobody's answer waits for one."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from django.db.models import QuerySet

from bayesquiz.common.locks import giving_way


def in_batches(rows: QuerySet[Any] | Iterable[Any], size: int = 500) -> Iterator[list[Any]]:
    """Yield the keys of a query's rows, or the values given, a few at a time."""
    keys = iter(list(rows.values_list("pk", flat=True) if isinstance(rows, QuerySet) else rows))
    return giving_way(iter(lambda: list(islice(keys, size)), []))


def delete_in_batches(rows: QuerySet[Any]) -> None:
    for batch in in_batches(rows):
        rows.model.objects.filter(pk__in=batch).only("pk").delete()
