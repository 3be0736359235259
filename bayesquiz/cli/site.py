"""What the commands that open a site's database share."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType

import django
from django.core.exceptions import ImproperlyConfigured
from django.db import Error as DatabaseError

from bayesquiz.cli import CommandError
from bayesquiz.operations.schema import SiteError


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
