"""`backup`, `restore` and `verify`, and opening a site's database for them."""

import json
import os
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType
from typing import Any

import django
from django.core.exceptions import ImproperlyConfigured
from django.db import Error as DatabaseError
from django.db import connection
from django.utils import timezone

from bayesquiz.cli import CommandError
from bayesquiz.cli.cores import on_every_core
from bayesquiz.operations import schema
from bayesquiz.operations.schema import SiteError

_LISTED = 100


@contextmanager
def site(operation: str) -> Iterator[ModuleType]:
    """Set Django up, and yield the module of `bayesquiz.operations` that needs it to be."""
    os.environ["DJANGO_SETTINGS_MODULE"] = "bayesquiz.settings"
    os.umask(0o077)
    try:
        django.setup()
        yield import_module(f"bayesquiz.operations.{operation}")
    except (SiteError, ImproperlyConfigured) as error:
        raise CommandError(str(error)) from None
    except OSError as error:
        raise CommandError(
            f"cannot use {error.filename or 'the disk'}: {error.strerror}."
        ) from None
    except DatabaseError as error:
        cause = " ".join(str(error).split())
        raise CommandError(
            f"cannot use the database: {cause}. BAYESQUIZ_DATA_DIR or DATABASE_URL chooses it."
        ) from None


def backup(arguments: Namespace) -> int:
    file = arguments.file
    if file.is_dir() or not file.parent.is_dir():
        raise CommandError(f"{file} is not the name of a file in a folder that exists.")
    with site("backups") as backups:
        backups.back_up(file)
    print(
        f"Backed up to {file} ({file.stat().st_size:,} bytes). It holds secrets: keep it private."
    )
    return 0


def restore(arguments: Namespace) -> int:
    with site("backups") as backups, backups.opened(arguments.file) as backup:
        backups.claim_site()
        if backups.has_data():
            if not arguments.overwrite:
                raise CommandError(
                    "this site already has data, which is left as it is. To replace it, stop the "
                    "site and add --overwrite. Or restore into an empty BAYESQUIZ_DATA_DIR."
                )
            print(f"What was here is kept in {backups.keep_a_backup('restore', timezone.now())}.")
        has_lms = backups.replace_site_with(backup, timezone.now())
    with site("starting") as starting:
        starting.prepare(timezone.now())
    print(f"Restored from {arguments.file}.")
    if has_lms:
        print("No scores go to an LMS until this site's owner resumes sending, at /lti/platforms/.")
    return 0


def _check(batch: Any) -> Any:
    """Runs in a process of its own."""
    with site("verifying") as verifying:
        return verifying.check(batch)


def verify(arguments: Namespace) -> int:
    with site("verifying") as verifying:
        if not schema.is_current(connection):
            raise CommandError(
                "there is no site of this release here. `bayesquiz serve` makes or upgrades it."
            )
        batches = verifying.batches()
        connection.close()  # a process that is forked must not share it
        report = verifying.total(on_every_core(_check, batches))
        if arguments.repair:
            verifying.repair(report.differences)
    counts = vars(report) | {"mismatches": len(report.differences)}
    listed = [
        found._asdict() | {"table": found.table.__name__.lower()}
        for found in counts.pop("differences")[:_LISTED]
    ]
    if arguments.json:
        print(json.dumps(counts | {"differences": listed}, default=str))
    else:
        for found in listed:
            print("{table} {id}: {field} is {stored}, and is rebuilt as {rebuilt}".format(**found))
        print(", ".join(f"{name}: {count:,}" for name, count in counts.items()).capitalize() + ".")
        if listed:
            print(
                "They are now repaired."
                if arguments.repair
                else "--repair stores the rebuilt values."
            )
    return 1 if listed and not arguments.repair else 0
