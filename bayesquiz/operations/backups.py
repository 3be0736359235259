"""A backup is one gzipped SQLite database, whichever kind of database the site runs on."""

import gzip
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.db import DatabaseError, OperationalError, connection, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.utils import ConnectionHandler

from bayesquiz.common.files import replacing
from bayesquiz.lti import pausing
from bayesquiz.operations import schema
from bayesquiz.operations.schema import SiteError
from bayesquiz.operations.tables import copy_rows

_SQLITE = b"SQLite format 3\0"


@contextmanager
def _scratch(beside: Path) -> Iterator[tuple[Path, BaseDatabaseWrapper]]:
    """An SQLite file to work in. It is not in the system's temporary folder, which may be small."""
    with TemporaryDirectory(prefix=".bayesquiz-", dir=beside) as folder:
        path = Path(folder) / "site.sqlite3"
        options = {"init_command": "PRAGMA synchronous=OFF; PRAGMA cache_size=-65536"}
        wanted = {"ENGINE": "django.db.backends.sqlite3", "NAME": path, "OPTIONS": options}
        handler = ConnectionHandler({"default": {}, folder: wanted})
        connections[folder] = database = handler[folder]
        try:
            yield path, database
        finally:
            database.close()
            del connections[folder]


def _copy_pages(source: BaseDatabaseWrapper, target: BaseDatabaseWrapper) -> None:
    source.ensure_connection()
    target.ensure_connection()
    with target.wrap_database_errors:
        source.connection.backup(target.connection)


def back_up(file: Path) -> None:
    """Write the site as of one instant, while it runs. The file appears whole or not at all."""
    applied = schema.applied_to(connection)
    if not applied:
        raise SiteError(
            "there is no site here to back up. Is BAYESQUIZ_DATA_DIR or DATABASE_URL set?"
        )
    if file.exists() and not _looks_like_a_backup(file):
        raise SiteError(f"{file} exists and is not a backup, so it was left alone.")
    with _scratch(file.parent) as (path, copy):
        if connection.vendor == "sqlite":
            _copy_pages(connection, copy)
        else:
            copy_rows(schema.migrate(copy, applied), connection, copy)
        copy.close()
        with (
            path.open("rb") as plain,
            replacing(file, mode=0o600) as raw,
            gzip.GzipFile("", "wb", compresslevel=1, fileobj=raw) as zipped,
        ):
            shutil.copyfileobj(plain, zipped)


def keep_a_backup(occasion: str, now: datetime) -> Path:
    file = Path(settings.DATA_DIR) / "backups" / f"before-{occasion}-{now:%Y%m%d-%H%M%S}.backup"
    file.parent.mkdir(mode=0o700, exist_ok=True)
    back_up(file)
    return file


def _looks_like_a_backup(file: Path) -> bool:
    try:
        with gzip.open(file) as zipped:
            return zipped.read(len(_SQLITE)) in (_SQLITE, b"")
    except (gzip.BadGzipFile, EOFError, zlib.error):
        return False


@contextmanager
def opened(file: Path) -> Iterator[BaseDatabaseWrapper]:
    """Check the whole file, and yield a copy of it that is migrated to this release."""
    if not _looks_like_a_backup(file):
        raise SiteError(f"{file} is not a file that `bayesquiz backup` wrote.")
    with _scratch(settings.DATA_DIR) as (path, copy):
        try:
            with gzip.open(file) as zipped, path.open("wb") as plain:
                shutil.copyfileobj(zipped, plain)  # which checks its checksum
            with copy.cursor() as cursor:
                sound = cursor.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            copy.check_constraints()
        except (gzip.BadGzipFile, EOFError, zlib.error, DatabaseError):
            sound = False
        if not sound:
            raise SiteError(f"{file} is damaged or cut short. Nothing was changed.")
        if not any(app == "attempts" for app, _ in schema.applied_to(copy, str(file))):
            raise SiteError(f"{file} is not a file that `bayesquiz backup` wrote.")
        schema.migrate(copy)
        yield copy


def claim_site() -> None:
    """Raise SiteError if anything else has the database open, as a running site always does."""
    is_ours = _claim_sqlite() if connection.vendor == "sqlite" else not _others_on_postgresql()
    if not is_ours:
        raise SiteError("this site is running. Stop it, on every machine, and then restore.")


def _claim_sqlite() -> bool:
    """The lock is held until the connection closes, so the site cannot start meanwhile."""
    with connection.cursor() as cursor:
        cursor.execute("PRAGMA busy_timeout=1000")
        cursor.execute("PRAGMA locking_mode=EXCLUSIVE")
        try:
            cursor.execute("BEGIN EXCLUSIVE")
        except OperationalError:
            return False
        cursor.execute("COMMIT")
    return True


def _others_on_postgresql() -> bool:
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() "
            "AND application_name = current_setting('application_name') AND pid <> pg_backend_pid()"
        )
        return cursor.fetchone() is not None


def has_data() -> bool:
    with connection.cursor() as cursor:
        if "accounts_user" not in connection.introspection.table_names(cursor):
            return False
        cursor.execute("SELECT 1 FROM accounts_user LIMIT 1")
        return cursor.fetchone() is not None


def replace_site_with(backup: BaseDatabaseWrapper, now: datetime) -> bool:
    """In one transaction, so that a failure leaves the site as it was.

    Return whether there is an LMS, to which sending is now paused.
    """
    paused = pausing.pause(now, using=backup.alias)
    if connection.vendor == "sqlite":
        _copy_pages(backup, connection)
    else:
        copy_rows(schema.migrate(connection), backup, connection)
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE")  # or the first queries are planned for the old rows
    return paused > 0
