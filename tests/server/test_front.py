"""A real `serve` on loopback, with clients that are slow, greedy or unlucky."""

import json
import os
import re
import select
import signal
import socket
import time
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime
from http.client import HTTPResponse
from urllib.parse import urlencode

import pytest
from django.urls import get_resolver

from bayesquiz.server.body_limits import FOR_STAFF
from tests.sites import Site, eventually, new_browser

PATIENCE = 4
KB, MB = 1024, 1024 * 1024
TOKEN = "t" * 32
SET_UP = """
import json
from django.test import Client
from django.utils import timezone
from bayesquiz.accounts.models import User
from bayesquiz.courses.enrolment import create_course
from bayesquiz.jobs.models import Job

teacher = User.objects.create(username="teacher", is_teacher=True)
course, people = create_course(teacher, "Odds", "UTC"), {"teacher": teacher}
for role in ("assistant", "student"):
    people[role] = User.objects.create(username=role)
    course.members.create(user=people[role], name=role, role=role)
Job.objects.create(
    user=teacher, title="A large file", asked_at=timezone.now(), status=200,
    request={"path": "/", "back": ""}, content=bytes(range(256)) * 32768,
    headers={"Content-Type": "application/pdf", "Content-Disposition": "attachment"},
)
for role, user in people.items():
    client = Client()
    client.force_login(user)
    people[role] = client.session.session_key
print(json.dumps(people))
"""


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("site")).migrated()
    with site.start(first=f"import bayesquiz.server.front as f; f.PATIENCE_SECONDS = {PATIENCE}"):
        site.sessions = json.loads(site.python(SET_UP))
        yield site


@pytest.fixture
def connect(served):
    """Open a connection, and send the head of a request on it."""

    def connect(line, session="", **headers):
        client = stack.enter_context(socket.socket())
        client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4 * KB)
        client.settimeout(60)
        client.connect(("127.0.0.1", served.port))
        if line:
            client.sendall(head(line, session, **headers))
        return client

    with ExitStack() as stack:
        yield connect


def head(line, session="", **headers):
    headers = {
        "Host": "localhost",
        "Cookie": f"csrftoken={TOKEN}; sessionid={session}",
        "Content-Type": "application/x-www-form-urlencoded",
    } | headers
    fields = "".join(f"{name.replace('_', '-')}: {value}\r\n" for name, value in headers.items())
    return f"{line} HTTP/1.1\r\n{fields}\r\n".encode()


def form(**fields):
    return urlencode({"csrfmiddlewaretoken": TOKEN} | fields).encode()


def chunk(data):
    return b"%x\r\n%s\r\n" % (len(data), data)


def reply(client):
    with HTTPResponse(client) as response:
        response.begin()
        return response.status, response.read()


class Answer:
    """A guest's answer to a practice problem, ready to be sent."""

    def __init__(self, site):
        with new_browser() as browser:
            page = browser.get(f"{site.address}/practice/?scenario=screening", timeout=60).text
            session = browser.cookies["sessionid"]
        self.site, self.attempt = site, re.search(r"/problems/(\d+)/answer/", page)[1]
        self.body = form(answer="1/977")
        line = f"POST /problems/{self.attempt}/answer/"
        self.head = head(line, session, Content_Length=len(self.body), HX_Request="true")

    def timed_at(self):
        query = f"SELECT at FROM attempts_submission WHERE attempt_id = {self.attempt}"
        [(at,)] = eventually(lambda: self.site.sql(query))
        return datetime.fromisoformat(at).replace(tzinfo=UTC)


def is_dropped(client):
    """A connection that the server has closed refuses what is sent on it."""
    with suppress(ConnectionError):
        client.send(b"x")
        return False
    return True


@contextmanager
def paused(processes):
    for process in processes:
        os.kill(process, signal.SIGSTOP)
    try:
        yield
    finally:
        for process in processes:
            os.kill(process, signal.SIGCONT)


def test_fifty_slow_clients_hold_nobody_up_and_are_dropped(served, connect):
    answers, teacher = [Answer(served) for _ in range(6)], served.sessions["teacher"]
    unread = [connect("GET /jobs/1/file/", teacher) for _ in range(10)]
    for client in unread:
        assert client.recv(12) == b"HTTP/1.1 200"
    in_the_headers = [connect("") for _ in range(10)]
    for client in in_the_headers:
        client.sendall(b"GET / HTTP/1.1\r\nCookie: ")
    in_the_body = [connect("POST /accounts/login/", Content_Length=50_000) for _ in range(20)]
    uploading = [connect("POST /courses/1/roster/", teacher, Content_Length=MB) for _ in range(10)]

    for answer in answers:
        client = connect("")
        client.sendall(answer.head + answer.body)
        assert reply(client)[0] == 200
    # Not one of them had to go for the answers to be marked.
    assert select.select(uploading, [], [], 0)[0] == []

    # Each look sends a byte, so these trickle all the while.
    slow = [*unread, *in_the_headers, *in_the_body, *uploading]
    eventually(lambda: all([is_dropped(client) for client in slow]))  # noqa: C419


def test_a_client_that_sends_nothing_is_dropped(connect):
    silent = [connect(""), connect("POST /accounts/login/", Content_Length=10)]
    assert [client.recv(1) for client in silent] == [b"", b""]


def test_a_slow_but_steady_upload_and_download_finish(served, connect):
    teacher, pieces = served.sessions["teacher"], 8
    body = form(carried="").ljust(pieces * 64 * KB, b"A")
    up = connect("POST /courses/1/roster/", teacher, Content_Length=len(body))
    down, received = HTTPResponse(connect("GET /jobs/1/file/", teacher)), b""
    down.begin()
    for start in range(0, len(body), 64 * KB):
        up.sendall(body[start : start + 64 * KB])
        received += down.read(MB)
        time.sleep(1.5 * PATIENCE / pieces)

    assert reply(up)[0] == 200
    assert received == bytes(range(256)) * 32768


def test_sending_the_headers_early_gains_nothing(served, connect):
    answer, client = Answer(served), connect("")
    client.sendall(answer.head + answer.body[:-1])
    time.sleep(2)
    # Less the longest pause that a busy machine might force on the server.
    whole_at = datetime.fromtimestamp(time.time() - 1.5, UTC)
    client.sendall(answer.body[-1:])

    assert answer.timed_at() > whole_at


@pytest.mark.parametrize("what", ["workers", "everything"])
def test_an_answer_is_timed_from_its_arrival_while_the_server_is_held_up(served, connect, what):
    processes = [id for id in served.processes() if what == "everything" or id != served.server.pid]
    answers = [Answer(served) for _ in range(3)]
    waiting, gone = connect("GET /healthz"), connect("")
    reply(waiting)
    with paused(processes):
        for answer, client in zip(answers, [waiting, gone, connect("")], strict=True):
            client.sendall(answer.head + answer.body)
        gone.close()
        time.sleep(PATIENCE + 2 if what == "everything" else 1)
        resumed_at = datetime.now(UTC)

    assert reply(waiting)[0] == 200
    assert max(answer.timed_at() for answer in answers) < resumed_at


@pytest.mark.parametrize(
    ("path", "who", "most"),
    [
        ("/problems/1/answer/", "student", 64 * KB),
        ("/accounts/login/", "teacher", 64 * KB),
        ("/nowhere/", "nobody", 64 * KB),
        ("/courses/1/roster/", "nobody", 64 * KB),
        ("/courses/1/roster/", "student", 64 * KB),
        ("/courses/1/roster/", "teacher", 10 * MB),
        ("/sets/1/paper/answers/", "assistant", MB),
        ("/api/grade", "nobody", 2_000_000),
    ],
)
def test_each_page_has_its_limit_with_or_without_a_declared_length(
    served, connect, path, who, most
):
    line, session = f"POST {path}", served.sessions.get(who, "")
    full = form(filler="").ljust(most, b"x")
    declared = connect(line, session, Content_Length=most)
    declared.sendall(full)
    chunked = connect(line, session, Transfer_Encoding="chunked")
    chunked.sendall(chunk(full) + chunk(b""))
    assert reply(declared)[0] == reply(chunked)[0] != 413

    # Neither body is finished, so the refusals cannot have waited for them.
    unsent = connect(line, session, Content_Length=most + 1)
    endless = connect(line, session, Transfer_Encoding="chunked")
    endless.sendall(chunk(full) + chunk(b"x"))
    for status, said in map(reply, (unsent, endless)):
        assert status == 413
        assert json.loads(said)["error"] if "api" in path else b"too much to send" in said


def test_every_page_with_a_larger_limit_exists():
    assert set(FOR_STAFF) <= set(get_resolver().reverse_dict)


def test_a_client_that_asks_first_is_told_to_go_on(connect):
    client = connect("POST /api/solve", Content_Length=2, Expect="100-continue")
    assert client.recv(25) == b"HTTP/1.1 100 Continue\r\n\r\n"


def test_a_client_that_fails_to_join_does_not_close_the_port(tmp_path):
    first_one_fails = """
import socket
def accept(listener):
    socket.socket.accept = real
    raise OSError(22, "The specified network name is no longer available")
real, socket.socket.accept = socket.socket.accept, accept
"""
    with Site(tmp_path).migrated().start(first=first_one_fails) as site:
        assert site.health() == 200


def test_workers_that_die_are_replaced(served):
    before = set(served.processes()) - {served.server.pid}
    for process in before:
        os.kill(process, signal.SIGKILL)

    eventually(lambda: served.health() == 200)
    assert not before & set(served.processes())
