"""A real site, reached as its operator reaches it: by commands, each in a process of its own."""

import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import psycopg
import requests

from tests.postgres import free_port

ROOT = Path(__file__).parents[1]
_MIGRATE = """
from django.db import connection
from bayesquiz.operations import schema
schema.migrate(connection)
connection.close()
"""


def eventually(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return found


def new_browser():
    browser = requests.Session()
    browser.trust_env = False  # no proxy
    return browser


@cache
def _template():
    """Return a folder that lasts for the run, with a migrated and empty SQLite database."""
    folder = TemporaryDirectory(prefix="bayesquiz-template-")
    Site(folder.name).python(_MIGRATE)
    return folder


class Site:
    def __init__(self, folder, url=""):
        self.folder, self.url = Path(folder), url
        self.port, self.server = free_port(), None
        self.address = f"http://127.0.0.1:{self.port}"
        self.env = os.environ | {
            "BAYESQUIZ_DATA_DIR": str(folder),
            "DATABASE_URL": url,
            "DJANGO_SETTINGS_MODULE": "bayesquiz.settings",
            "PYTHONPATH": str(ROOT),
        }

    def migrated(self):
        """Give it its tables, for a test that is not about the first start."""
        if self.url:
            self.python(_MIGRATE)
        else:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            shutil.copy(Path(_template().name) / "bayesquiz.sqlite3", self.folder)
        return self

    def run(self, *arguments):
        """Return the command's status and all that it printed."""
        command = [sys.executable, "-m", "bayesquiz", *map(str, arguments)]
        done = subprocess.run(command, env=self.env, capture_output=True, text=True, timeout=120)
        return done.returncode, done.stdout + done.stderr

    def start(self, name="serve", first="", **output):
        """The server's first process runs the code in `first` before the command."""
        program = ["-m", "bayesquiz"]
        if first:
            program = ["-c", f"{first}\nfrom bayesquiz.cli import main; raise SystemExit(main())"]
        command = [sys.executable, *program, name, "--port", str(self.port)]
        self.server = subprocess.Popen(command, env=self.env, start_new_session=True, **output)
        return self

    def health(self):
        """Return the status of /healthz, or None if nothing answers."""
        with suppress(requests.ConnectionError), new_browser() as browser:
            return browser.get(f"{self.address}/healthz", timeout=60).status_code

    def __enter__(self):
        try:
            eventually(lambda: self.server.poll() is not None or self.health() == 200)
            assert self.server.poll() is None, "the server stopped"
        except BaseException:
            self.kill()
            raise
        return self

    def __exit__(self, *error):
        self.kill()

    def kill(self):
        """SIGKILL to every process of the server at once."""
        if self.server:
            with suppress(ProcessLookupError):
                os.killpg(self.server.pid, signal.SIGKILL)
            self.server.wait()
            self.server = None
            eventually(lambda: self.health() is None)

    def processes(self):
        """Return the ids of the server's processes that have not ended."""
        found = []
        for path in Path("/proc").glob("[0-9]*/stat"):
            with suppress(OSError):  # it has just ended
                state, _, group, *_ = path.read_text().rpartition(")")[2].split()
                if int(group) == self.server.pid and state != "Z":
                    found.append(int(path.parent.name))
        return found

    def python(self, code):
        """Run the code with Django set up, and return what it printed."""
        command = [sys.executable, "-c", f"import django; django.setup()\n{code}"]
        return subprocess.check_output(command, env=self.env, text=True, timeout=120)

    def sql(self, statement):
        path = self.folder / "bayesquiz.sqlite3"
        with closing(psycopg.connect(self.url) if self.url else sqlite3.connect(path)) as database:
            cursor = database.execute(statement)
            rows = cursor.fetchall() if cursor.description else []
            database.commit()
        return rows
