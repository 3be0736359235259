"""Read rows with hand-written SQL, for the queries that every problem page and answer makes.

The ORM takes several times longer to write such a query than the database takes to run it, and even
`raw()` works out afresh how to read each column. Use the ORM everywhere else.

`clauses` is all that follows the first model's table, which is named as the model is: `attempt`.
"""

import json
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from functools import cache
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import DateTimeField, DecimalField, Field, JSONField, Model

_M = TypeVar("_M", bound=Model)
_Wanted = tuple[tuple[type[Model], tuple[str, ...]], ...]
_MOMENT: "DateTimeField[datetime, datetime]" = DateTimeField()


class _Plan(NamedTuple):
    sql: str
    converters: list[tuple[int, Callable[[Any], Any]]]


def select(model: type[_M], clauses: str, *params: object) -> list[_M]:
    names = _names(model)
    rows = values(model, names, clauses, *params)
    return [model.from_db(DEFAULT_DB_ALIAS, names, row) for row in rows]


def joined(
    models: Sequence[type[Model]], clauses: str, *params: object, defer: tuple[str, ...] = ()
) -> list[list[Any]]:
    """Return an instance of each model for each row."""
    wanted = tuple((model, _names(model, defer)) for model in models)
    return [
        [
            model.from_db(DEFAULT_DB_ALIAS, names, list(islice(row, len(names))))
            for model, names in wanted
        ]
        for row in map(iter, _fetch(wanted, clauses, params))
    ]


def values(
    model: type[Model], names: tuple[str, ...], clauses: str, *params: object
) -> list[list[Any]]:
    return _fetch(((model, names),), clauses, params)


def for_update(table: str) -> str:
    """Return the clause that locks this table's rows. On SQLite the transaction already has."""
    can_lock = connections[DEFAULT_DB_ALIAS].features.has_select_for_update
    return f"FOR UPDATE OF {table}" if can_lock else ""


def _fetch(wanted: _Wanted, clauses: str, params: Sequence[Any]) -> list[list[Any]]:
    plan, connection = _plan(wanted), connections[DEFAULT_DB_ALIAS]
    params = [
        _MOMENT.get_db_prep_value(param, connection) if isinstance(param, datetime) else param
        for param in params
    ]
    with connection.cursor() as cursor:
        try:
            cursor.execute(f"{plan.sql} {clauses}", params)
        except OverflowError:  # an id from an address, too large for SQLite to hold
            return []
        rows = [list(row) for row in cursor.fetchall()]
    for row in rows:
        for index, convert in plan.converters:
            if row[index] is not None:
                row[index] = convert(row[index])
    return rows


@cache
def _fields(model: type[Model]) -> "dict[str, Field[Any, Any]]":
    return {f.attname: f for f in model._meta.get_fields() if isinstance(f, Field) and f.concrete}


@cache
def _names(model: type[Model], defer: tuple[str, ...] = ()) -> tuple[str, ...]:
    stored = (name for name, field in _fields(model).items() if not field.many_to_many)
    return tuple(name for name in stored if name not in defer)


@cache
def _plan(wanted: _Wanted) -> _Plan:
    fields = [(model._meta, _fields(model)[name]) for model, names in wanted for name in names]
    columns = ", ".join(f'"{meta.model_name}"."{field.column}"' for meta, field in fields)
    first = fields[0][0]
    return _Plan(
        f'SELECT {columns} FROM "{first.db_table}" "{first.model_name}"',
        [(n, convert) for n, (_, field) in enumerate(fields) if (convert := _converter(field))],
    )


def _converter(field: "Field[Any, Any]") -> Callable[[Any], Any] | None:
    """Both databases give JSON as text. SQLite also gives decimals as floats, and no time zone."""
    if isinstance(field, JSONField):
        return json.loads
    if isinstance(field, DecimalField):
        return lambda number: round(field.to_python(number), field.decimal_places)
    if isinstance(field, DateTimeField):
        return lambda moment: moment.replace(tzinfo=UTC)
    return None
