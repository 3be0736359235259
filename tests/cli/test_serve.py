"""The real server, in its own processes, on loopback."""

import os
import re
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from http.cookiejar import CookieJar
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import pytest

from tests.sites import eventually

JOBS = """
import os, pathlib, time
from django_tasks import task

@task()
def linger():
    with pathlib.Path(__file__).with_name("workers").open("a") as log:
        print(os.getpid(), file=log)
    time.sleep(60)
"""


@pytest.fixture
def get(site):
    browser = build_opener(ProxyHandler({}), HTTPCookieProcessor(CookieJar()))

    def get(path, **form):
        data = urlencode(form).encode() if form else None
        with browser.open(site.address + path, data, timeout=30) as response:
            return response.read().decode()

    return get


def test_an_answer_sent_many_times_at_once_counts_once_and_survives_a_kill(site, get):
    with site.migrated().start():
        page = get("/practice/")
        action = re.search(r'action="([^"]+answer/)"', page)[1]
        token = re.search(r'csrfmiddlewaretoken" value="(\w+)"', page)[1]
        with ThreadPoolExecutor(8) as pool:
            sent = [
                pool.submit(get, action, answer="1/977", csrfmiddlewaretoken=token)
                for _ in range(16)
            ]
        assert all("<kbd>1/977</kbd>" in reply.result() for reply in sent)

    assert site.sql("SELECT text FROM attempts_submission") == [("1/977",)]
    assert site.url or site.sql("PRAGMA journal_mode") == [("wal",)]


def test_the_first_start_is_fit_for_production_and_prints_a_link_that_makes_the_owner(
    site, get, capfd
):
    with site.start():
        link = re.search(r"/accounts/invitation/\S+", capfd.readouterr().out)[0]
        assert "the owner of this site" in get(link)
        assert "--accent" in get("/static/bayesquiz/site.css")
        with pytest.raises(HTTPError) as missing:
            get("/nowhere/")
        with missing.value as response:
            assert b"There is nothing here" in response.read()  # not Django's debug page
        status, said = site.run("serve", "--port", site.port)

    assert (status, "Try another --port" in said) == (1, True)
    assert len((site.folder / "secret_key").read_text()) >= 50
    assert {path.stat().st_mode & 0o077 for path in site.folder.iterdir()} == {0}


def test_the_worker_runs_jobs_is_replaced_if_it_dies_and_goes_with_a_killed_server(site, tmp_path):
    (tmp_path / "jobs.py").write_text(JOBS)
    site.env["PYTHONPATH"] += f"{os.pathsep}{tmp_path}"
    log = tmp_path / "workers"

    with site.migrated().start():
        site.python("import jobs; jobs.linger.enqueue(); jobs.linger.enqueue()")
        [first] = eventually(lambda: log.exists() and log.read_text().split())
        os.kill(int(first), signal.SIGKILL)
        eventually(lambda: len(log.read_text().split()) == 2)
        site.server.kill()

        # Its last act is to hand back its job. The first worker's waits to be presumed dead.
        jobs = "django_tasks_database_dbtaskresult WHERE task_path = 'jobs.linger'"
        statuses = f"SELECT status FROM {jobs} ORDER BY status"
        eventually(lambda: site.sql(statuses) == [("READY",), ("RUNNING",)])


def test_a_server_that_is_killed_while_it_starts_leaves_no_process_behind(site):
    site.start()
    try:
        eventually(lambda: len(site.processes()) >= 3)  # itself, Python's tracker, and the opener
        site.server.kill()

        assert eventually(lambda: not site.processes(), seconds=30)
    finally:
        site.kill()


def test_killing_only_the_first_process_frees_the_port_and_ends_the_others(site):
    with site.migrated().start():
        family = site.processes()
        site.server.kill()
        site.server.wait()

        socket.create_server(("127.0.0.1", site.port)).close()
        assert len(family) > 2
        eventually(lambda: not site.processes())


def test_a_stop_is_clean_and_leaves_nothing_running(site, capfd):
    with site.migrated().start():
        site.server.terminate()
        assert site.server.wait(60) == 0
        eventually(lambda: not site.processes())
    assert "Traceback" not in capfd.readouterr().err


def test_the_demo_is_labelled_and_leaves_the_real_site_alone(site, get, tmp_path):
    site.env["TMPDIR"] = str(tmp_path)
    with site.start("demo"):
        assert "The class is simulated" in get("/")

    assert list(site.folder.glob("*")) == []
    assert not site.url or site.sql("SELECT 1 FROM pg_stat_user_tables") == []
