"""Quicker ways to run the ORM's own queries, for the few places where it costs more than they do.

Building a query's SQL takes ten times as long as SQLite takes to answer it, and every problem
page and answer asks the same dozen.
"""

from collections.abc import Callable
from datetime import datetime
from functools import cache
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Expression, Field, Model, QuerySet
from django.db.models.query import get_related_populators

_Model = TypeVar("_Model", bound=Model)
_LARGEST_ID = 2**63 - 1


class _Argument(Expression):
    """Stands in a query for one of the arguments that it will be run with."""

    def __init__(self, position: int) -> None:
        super().__init__(output_field=Field())
        self.position = position

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, tuple[Any, ...]]:
        return "%s", (self,)


def _run(sql: str, parameters: Any, arguments: tuple[Any, ...] = ()) -> list[Any]:
    connection, values = connections[DEFAULT_DB_ALIAS], []
    for parameter in parameters:
        value = arguments[parameter.position] if isinstance(parameter, _Argument) else parameter
        if isinstance(value, datetime):
            value = connection.ops.adapt_datetimefield_value(value)
        elif isinstance(value, int) and value > _LARGEST_ID:  # from a URL
            return []
        values.append(value)
    with connection.cursor() as cursor:
        cursor.execute(sql, values)
        return list(cursor.fetchall()) if cursor.description else []


def plain_rows(queryset: QuerySet[Any, Any]) -> list[tuple[Any, ...]]:
    """Return a `values_list` as the driver gives it. SQLite gives 1 for True, and floats."""
    return _run(*queryset.query.sql_with_params())


def prepared_rows(build: Callable[..., QuerySet[Any, Any]]) -> Callable[..., list[tuple[Any, ...]]]:
    """As `prepared`, for `plain_rows`."""
    compiled = cache(lambda count: build(*map(_Argument, range(count))).query.sql_with_params())
    return lambda *arguments: _run(*compiled(len(arguments)), arguments)


def prepared(build: Callable[..., QuerySet[_Model]]) -> Callable[..., list[_Model]]:
    """Return a function that runs the query, whose SQL is built only once.

    `build` is called with stand-ins, so it can only filter by them: by ids, text or moments.
    """

    @cache
    def compiled(count: int) -> tuple[str, Any, Callable[[Any], _Model]]:
        compiler = build(*map(_Argument, range(count))).query.get_compiler(DEFAULT_DB_ALIAS)
        sql, parameters = compiler.as_sql()
        return sql, parameters, _row_reader(compiler)

    def run(*arguments: Any) -> list[_Model]:
        sql, parameters, read = compiled(len(arguments))
        return [read(row) for row in _run(sql, parameters, arguments)]

    return run


def _row_reader(compiler: Any) -> Callable[[Any], Any]:
    """What iterating over a queryset does with each row, with the preparation done once."""
    columns, info = [column for column, *_ in compiler.select], compiler.klass_info
    own = slice(info["select_fields"][0], info["select_fields"][-1] + 1)
    names = [column.target.attname for column in columns[own]]
    related = get_related_populators(info, compiler.select, DEFAULT_DB_ALIAS)  # type: ignore[call-arg]
    converters = [
        (position, convert, column)
        for position, (chain, column) in compiler.get_converters(columns).items()
        for convert in chain
    ]

    def read(stored: Any) -> Any:
        row = list(stored)
        for position, convert, column in converters:
            if row[position] is not None:
                row[position] = convert(row[position], column, compiler.connection)
        instance = info["model"].from_db(DEFAULT_DB_ALIAS, names, row[own])
        for populator in related:
            populator.populate(row, instance)
        return instance

    return read


def children(parent: Model, name: str) -> list[Any]:
    """Return what `parent.name.all()` holds."""
    prefetched = vars(parent).get("_prefetched_objects_cache", {})
    return (
        list(prefetched[name]) if name in prefetched else _children(type(parent), name)(parent.pk)
    )


@cache
def _children(model: type[Model], name: str) -> Callable[..., list[Any]]:
    link = getattr(model, name).field
    return prepared(lambda parent: link.model._default_manager.filter(**{link.name: parent}))


def update(row: Model, **values: Any) -> None:
    """Set these fields of the row, here and in the database."""
    sql, fields = _change(type(row), *values)
    _run(sql, [*_stored(fields, values), row.pk])
    vars(row).update(values)


def _stored(fields: list[Any], values: dict[str, Any]) -> list[Any]:
    connection = connections[DEFAULT_DB_ALIAS]
    return [field.get_db_prep_save(values[field.attname], connection) for field in fields]


@cache
def _change(model: type[Model], *names: str) -> tuple[str, list[Any]]:
    meta = model._meta
    fields = [field for field in meta.concrete_fields if field.attname in names]
    settings = ", ".join(f'"{field.column}" = %s' for field in fields)
    return f'UPDATE "{meta.db_table}" SET {settings} WHERE "{meta.pk.column}" = %s', fields
