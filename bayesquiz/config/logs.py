"""What a log line may say. Unless the operator asks for more, it holds nothing from a request."""

import logging
import os
from traceback import format_tb

_OUR_LEVEL, _OTHERS_LEVEL = logging.INFO, logging.WARNING
# A missing page is no event, and a limit reports itself, once.
_ROUTINE_STATUSES = (404, 405, 410, 422, 429)
_METHODS = ("GET", "HEAD", "POST")
# What every database driver, and Django, calls trouble with the database itself and not with a row.
_OUT_OF_ORDER = {"OperationalError", "InterfaceError"}


def _shows_messages() -> bool:
    return os.environ.get("BAYESQUIZ_LOG_MESSAGES", "").lower() in ("1", "true", "yes", "on")


def _is_ours(record: logging.LogRecord) -> bool:
    return record.name.startswith("bayesquiz.")


def worth_logging(record: logging.LogRecord) -> bool:
    routine = getattr(record, "status_code", None) in _ROUTINE_STATUSES
    return not routine and record.levelno >= (_OUR_LEVEL if _is_ours(record) else _OTHERS_LEVEL)


def describe(error: BaseException) -> str:
    """Name an error by its class and code. Its message may quote a row, an answer or an address."""
    name = f"{type(error).__module__}.{type(error).__qualname__}".removeprefix("builtins.")
    if _shows_messages():
        return f"{name}: {error}"
    code = getattr(error, "sqlite_errorname", None) or getattr(error, "sqlstate", None)
    if isinstance(error, OSError) and isinstance(error.errno, int):
        code = os.strerror(error.errno)
    elif _OUT_OF_ORDER & {kind.__name__ for kind in type(error).__mro__}:
        code = str(error).partition("\n")[0]  # PostgreSQL quotes rows only in the later lines
    return f"{name}: {code}" if code else name


def _traceback(error: BaseException | None) -> str:
    chain: list[BaseException] = []
    while error is not None and error not in chain:
        chain.append(error)
        error = error.__cause__ or error.__context__
    return "".join(
        f"\nTraceback (most recent call last):\n{''.join(format_tb(e.__traceback__))}{describe(e)}"
        for e in reversed(chain)
    )


def _event(record: logging.LogRecord) -> str:
    if _is_ours(record) or _shows_messages():
        return record.getMessage()
    if status := getattr(record, "status_code", None):
        # The route's pattern, as the path itself may hold a join code or a one-time link.
        request = getattr(record, "request", None)
        match, method = getattr(request, "resolver_match", None), getattr(request, "method", "")
        where = f"/{match.route}" if match else "(no route)"
        return f"{status} for {method if method in _METHODS else 'a request to'} {where}"
    return f"Reported by {record.module}.{record.funcName}, line {record.lineno}"


class Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        when = self.formatTime(record, "%Y-%m-%dT%H:%M:%S%z")
        is_fault = record.levelno >= logging.ERROR and getattr(record, "status_code", 500) >= 500
        trace = _traceback(record.exc_info[1]) if record.exc_info and is_fault else ""
        return f"{when} {record.levelname} {record.name} {_event(record)}{trace}"
