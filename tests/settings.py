"""The real settings, with the data kept in a folder that lasts for one run."""

import os
from tempfile import TemporaryDirectory

from django.db.backends.sqlite3.base import DatabaseWrapper

_folder = TemporaryDirectory(prefix="bayesquiz-tests-")
os.environ["BAYESQUIZ_DATA_DIR"] = _folder.name

from bayesquiz.settings import *  # noqa: E402, F403
from bayesquiz.settings import DATA_DIR, DATABASES  # noqa: E402

if not os.environ.get("DATABASE_URL"):  # a file, so that locking and syncing are as they are in use
    DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}
# As on SQLite before 3.35, which RHEL 9 has. There `bulk_create` leaves its rows without ids.
DatabaseWrapper.features_class.can_return_columns_from_insert = False
# Or each new test client would list every static file. Sites in their own processes still do.
WHITENOISE_AUTOREFRESH = True
