import errno
import io
import logging

import pytest
from django.db import OperationalError
from django.test import Client

from bayesquiz.accounts import invitations
from bayesquiz.accounts.models import User
from bayesquiz.api.tokens import make_token
from bayesquiz.config.logs import Formatter, describe
from tests.school import NOON

PRIVATE = "zebedee"


@pytest.fixture
def log(monkeypatch):
    """What the site's own handler writes."""
    [handler] = [h for h in logging.root.handlers if isinstance(h.formatter, Formatter)]
    monkeypatch.setattr(handler, "stream", io.StringIO())
    return handler.stream.getvalue


def test_a_fault_has_its_route_and_traceback_but_no_link_query_or_row(db, log, monkeypatch):
    def fault(token, now):
        try:
            # PostgreSQL's message quotes the name.
            User.objects.bulk_create([User(username=token), User(username=token)])
        except Exception as error:
            raise ValueError(token) from error

    monkeypatch.setattr(invitations, "valid", fault)
    client = Client(raise_request_exception=False, REMOTE_ADDR="192.0.2.77")
    client.post(f"/accounts/invitation/{PRIVATE}/?answer={PRIVATE}", {"answer": PRIVATE})

    assert "ERROR django.request 500 for POST /accounts/invitation/<str:token>/" in log()
    assert 'views.py", line' in log()
    assert "django.db.utils.IntegrityError" in log()
    assert log().endswith("ValueError\n")
    assert PRIVATE not in log()
    assert "192.0.2.77" not in log()


def test_security_events_are_named_and_their_people_are_not(school, log):
    user = User.objects.create_user(PRIVATE)
    for _ in range(13):
        Client().post("/accounts/login/", {"login": PRIVATE, "password": PRIVATE})
    token = make_token(user, PRIVATE, NOON)
    Client().get("/api/courses", headers={"Authorization": f"Bearer {token}{PRIVATE}"})
    Client(enforce_csrf_checks=True).post(f"/join/{PRIVATE}/", HTTP_ORIGIN=f"http://{PRIVATE}")
    Client().get("/", HTTP_HOST=f"{PRIVATE}.example.org")
    Client().get(f"/{PRIVATE}/")
    school.ana.get(f"{school.url}slips/?{PRIVATE}")
    user.set_password(PRIVATE)
    user.save()
    logging.getLogger("some.library").error(f"Could not reach {PRIVATE}")

    events = [line.split(" ", 2)[2] for line in log().splitlines()]
    assert events[:-1] == [
        *["bayesquiz.security A sign-in failed"] * 10,
        "bayesquiz.security Limit reached: wrong passwords for an account",
        "bayesquiz.security An API token was made",
        "django.request 401 for GET /api/courses",
        "django.security.csrf 403 for POST /join/<slug:code>/",
        "django.security.DisallowedHost 400 for GET (no route)",
        "django.request 403 for GET /courses/<int:course_id>/slips/",
        "bayesquiz.security A password was changed or reset",
    ]
    assert events[-1].startswith("some.library Reported by test_logs.")
    assert PRIVATE not in log()


def test_trouble_with_the_database_itself_is_told_in_its_own_words():
    error = OperationalError(f"deadlock detected\nDETAIL: Key (username)=({PRIVATE})")
    assert describe(error) == "django.db.utils.OperationalError: deadlock detected"


def test_the_operator_can_ask_for_every_message(log, monkeypatch):
    monkeypatch.setenv("BAYESQUIZ_LOG_MESSAGES", "true")
    logging.getLogger("some.library").error("No mail server", exc_info=ValueError(PRIVATE))

    assert "some.library No mail server" in log()
    assert log().endswith(f"ValueError: {PRIVATE}\n")


def test_a_full_disk_is_named_without_the_file():
    assert describe(OSError(errno.ENOSPC, PRIVATE, PRIVATE)) == "OSError: No space left on device"
