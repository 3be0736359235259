"""Read a whole database as of one instant, and copy its rows into another of either kind."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any

from django.apps.registry import Apps
from django.core.management.color import no_style
from django.db import transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import (
    BooleanField,
    CharField,
    DateTimeField,
    Func,
    IntegerField,
    JSONField,
    Model,
    TextField,
)
from django.db.models.functions import Cast

_BATCH = 2000
# SQLite compares times as text, so they must be spelt just as Django spells them.
_AS_IN_SQLITE = """
    replace(to_char(%(expressions)s AT TIME ZONE 'UTC', 'YYYY-MM-DD HH24:MI:SS.US'), '.000000', '')
"""


@contextmanager
def one_instant(database: BaseDatabaseWrapper) -> Iterator[None]:
    """Reads inside agree with each other, and keep no student waiting, as `atomic` would."""
    steady = "DEFERRED" if database.vendor == "sqlite" else "ISOLATION LEVEL REPEATABLE READ"
    with database.cursor() as cursor:
        cursor.execute(f"BEGIN {steady}")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def copy_rows(apps: Apps, source: BaseDatabaseWrapper, target: BaseDatabaseWrapper) -> None:
    """Replace all of the target's rows, or none. Both have the tables of these models."""
    models = [m for m in apps.get_models(include_auto_created=True) if not m._meta.proxy]
    tables = [model._meta.db_table for model in models]
    with one_instant(source), transaction.atomic(target.alias), target.cursor() as cursor:
        for statement in target.ops.sql_flush(no_style(), tables):
            cursor.execute(statement)
        for model in models:
            _copy_table(model, source, target)
        for statement in target.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)


def _copy_table(
    model: type[Model], source: BaseDatabaseWrapper, target: BaseDatabaseWrapper
) -> None:
    fields, quote = model._meta.local_concrete_fields, target.ops.quote_name
    texts = [_as_text(field, source) for field in fields]
    wanted = [text or field.attname for field, text in zip(fields, texts, strict=True)]
    rows = model._base_manager.using(source.alias).values_list(*wanted).order_by().iterator(_BATCH)
    unlike = {n: f for n, f in enumerate(fields) if not (texts[n] or _is_stored_alike(f))}
    prepared = _prepared(rows, unlike, target)
    into = f"{quote(model._meta.db_table)} ({', '.join(quote(str(f.column)) for f in fields)})"
    with target.cursor() as cursor:
        if target.vendor == "postgresql":
            with cursor.copy(f"COPY {into} FROM STDIN") as copy:
                for row in prepared:
                    copy.write_row(row)
        while batch := list(islice(prepared, _BATCH)):
            cursor.executemany(
                f"INSERT INTO {into} VALUES ({', '.join(['%s'] * len(fields))})", batch
            )


def _as_text(field: Any, source: BaseDatabaseWrapper) -> Func | None:
    """Have the source write out what would take Python long to read and write again."""
    if isinstance(field, JSONField):
        return Cast(field.attname, TextField())
    if isinstance(field, DateTimeField) and source.vendor == "postgresql":
        return Func(field.attname, template=_AS_IN_SQLITE, output_field=TextField())
    return None


def _is_stored_alike(field: Any) -> bool:
    if field.is_relation:
        return _is_stored_alike(field.target_field)
    return isinstance(field, BooleanField | CharField | IntegerField | TextField)


def _prepared(
    rows: Iterable[Sequence[Any]], unlike: dict[int, Any], target: BaseDatabaseWrapper
) -> Iterator[list[Any]]:
    """`unlike` has, by position, the fields that the two databases store differently."""
    for row in map(list, rows):
        for position, field in unlike.items():
            row[position] = field.get_db_prep_save(row[position], target)
        yield row
