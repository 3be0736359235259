"""An answer is on disk before its verdict is sent, even after a count that need not be."""

import os
import signal

from tests.sites import Site, eventually

# A new guest is counted against a limit, on the connection that then stores the answer.
ANSWER = """
import re
from django.db import connection
from django.test import Client
from bayesquiz.accounts.models import RateCounter

def answer(text):
    guest = Client(SERVER_NAME="localhost")
    action = re.search(r'action="([^"]+answer/)"', guest.get("/practice/", follow=True).text)[1]
    assert RateCounter.objects.exists()
    assert f"<kbd>{text}</kbd>" in guest.post(action, {"answer": text}, follow=True).text
"""
ON_SQLITE = """
def watch(execute, sql, *rest):
    if sql.startswith('INSERT INTO "attempts_submission"'):
        for name in ("synchronous", "fullfsync"):
            print(*connection.connection.execute(f"PRAGMA {name}").fetchone())
        print(connection.transaction_mode)
    return execute(sql, *rest)

with connection.execute_wrapper(watch):
    answer("1/977")
"""
ON_POSTGRESQL = """
answer("1/977")
connection.cursor().execute("SET synchronous_commit = off")
answer("1/983")
"""


def test_sqlite_syncs_an_answer_in_full(tmp_path):
    site = Site(tmp_path).migrated()

    assert site.python(ANSWER + ON_SQLITE).split() == ["2", "1", "IMMEDIATE"]


def answers_left_by_a_crash(cluster, folder):
    site = Site(folder, cluster.new_database()).migrated()
    assert site.sql("SHOW fsync") == [("on",)]
    # With the log's writer held still, only a commit that waits for the disk gets there.
    [(writer,)] = eventually(
        lambda: site.sql("SELECT pid FROM pg_stat_activity WHERE backend_type = 'walwriter'")
    )
    os.kill(writer, signal.SIGSTOP)
    try:
        site.python(ANSWER + ON_POSTGRESQL)
    finally:
        os.kill(writer, signal.SIGKILL)
        cluster.restart()

    return {text for (text,) in site.sql("SELECT text FROM attempts_submission")}


def test_an_answer_survives_a_crash_of_postgresql_that_loses_an_unsynced_one(cluster, tmp_path):
    # PostgreSQL's own housekeeping may happen to flush the log, and that crash shows nothing.
    for turn in range(10):
        left = answers_left_by_a_crash(cluster, tmp_path / str(turn))
        assert "1/977" in left
        if "1/983" not in left:
            break

    assert left == {"1/977"}
