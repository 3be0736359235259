"""How to connect to a site's database."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any

import environ
from django.core.exceptions import ImproperlyConfigured
from django.db.backends.signals import connection_created
from django.dispatch import receiver

# Each end notices within half a minute that the other has vanished. By default PostgreSQL would
# keep the locks of a machine that lost power for over two hours.
_CONNECTION = {
    "connect_timeout": 5,
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "tcp_user_timeout": 25_000,
    "application_name": "bayesquiz",  # by which `restore` knows that a site is running
}
# Set once connected, since PgBouncer refuses a connection that comes with settings.
_SERVERS_END = (
    "SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_user_timeout = 25000"
)


@receiver(connection_created)
def _watch_from_the_servers_end(connection: Any, **kwargs: Any) -> None:
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(_SERVERS_END)


def database(url: str, folder: Path) -> dict[str, Any]:
    return {"CONN_MAX_AGE": None} | (_postgresql(url) if url else _sqlite(folder))


def _sqlite(folder: Path) -> dict[str, Any]:
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": folder / "bayesquiz.sqlite3",
        "OPTIONS": {
            # Writers queue instead of failing, and a commit is on disk when it returns.
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA fullfsync=ON",
        },
    }


def _postgresql(url: str) -> dict[str, Any]:
    if not url.startswith(("postgres://", "postgresql://")):
        raise ImproperlyConfigured(
            "DATABASE_URL must be like postgres://user:password@host/name. Unset it for SQLite."
        )
    if not find_spec("psycopg"):
        raise ImproperlyConfigured('PostgreSQL needs an extra: pip install ".[postgres]".')
    config: dict[str, Any] = environ.Env.db_url_config(url)
    # With the check, a request after the database has restarted connects afresh.
    options = _CONNECTION | config.get("OPTIONS", {})
    return config | {"CONN_HEALTH_CHECKS": True, "OPTIONS": options}
