"""A throwaway PostgreSQL server on loopback.

`python -m tests.postgres COMMAND…` runs the command with DATABASE_URL naming one.
"""

import os
import secrets
import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psycopg

MISSING = "PostgreSQL’s programs are missing (on Debian: apt-get install postgresql)."


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def programs():
    """Return the folder that holds initdb, if there is one. Debian keeps it off the path."""
    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=""
    )
    return Path(found).resolve().parent if found else None


class Cluster:
    def __init__(self, folder, durable):
        self.folder, self.port, self.durable = Path(folder), free_port(), durable
        self.user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
        if self.user:
            shutil.chown(folder, self.user)
        self._run("initdb", "--auth=trust", "--username=postgres", "--encoding=UTF8", "--no-sync")

    def _run(self, program, *arguments):
        command = [programs() / program, "-D", self.folder / "data", *arguments]
        subprocess.run(command, user=self.user, cwd="/", check=True, stdout=subprocess.DEVNULL)

    def start(self):
        options = f"-p {self.port} -c listen_addresses=127.0.0.1 -c unix_socket_directories="
        if not self.durable:
            # Tests roll back, so autovacuum would teach the planner that every table is empty.
            options += " -c fsync=off -c full_page_writes=off -c autovacuum=off -c jit=off"
        self._run("pg_ctl", "start", "--wait", "--log", self.folder / "log", "-o", options)

    def stop(self):
        """As a crash would: with no checkpoint."""
        if self.pid:
            self._run("pg_ctl", "stop", "--mode=immediate")

    @contextmanager
    def stopped(self):
        self.stop()
        try:
            yield
        finally:
            self.start()

    def is_ready(self):
        asking = [programs() / "pg_isready", "--quiet", "-h", "127.0.0.1", "-p", str(self.port)]
        return subprocess.call(asking) == 0

    def restart(self):
        with suppress(subprocess.CalledProcessError):  # it may have been stopping by itself
            self.stop()
        self.start()

    @property
    def pid(self):
        with suppress(FileNotFoundError):
            return int((self.folder / "data/postmaster.pid").read_text().split()[0])

    def new_database(self):
        """Return the URL of an empty database."""
        name, server = f"site_{secrets.token_hex(4)}", f"postgres://postgres@127.0.0.1:{self.port}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{server}/{name}"


@contextmanager
def running(within=None, durable=True):
    with TemporaryDirectory(prefix="bayesquiz-postgres-", dir=within) as folder:
        cluster = Cluster(folder, durable)
        cluster.start()
        try:
            yield cluster
        finally:
            cluster.stop()


if __name__ == "__main__":
    if not programs():
        sys.exit(MISSING)
    with running(durable=False) as cluster:
        status = subprocess.call(
            sys.argv[1:], env=os.environ | {"DATABASE_URL": cluster.new_database()}
        )
    sys.exit(status)
