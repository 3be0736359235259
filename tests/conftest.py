import os
import random
import secrets

import pytest
import time_machine
from django.db import connection
from django.test import Client
from django.utils import timezone
from hypothesis import settings

from bayesquiz.accounts.models import User
from bayesquiz.attempts.issuing import fresh_variant, issue
from bayesquiz.attempts.policy import Policy
from tests import postgres
from tests.school import NOON, School
from tests.sites import Site
from tests.support import screening

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


_DATABASE_FIXTURES = {"db", "transactional_db", "live_server", "database_url"}
_ONCE = (
    *(
        f"tests/browser/test_{name}"
        for name in (
            "authoring",
            "faults",
            "jobs",
            "learning",
            "lti",
            "paper",
            "privacy",
            "teaching",
        )
    ),
    "tests/api/test_description",
    "tests/authoring/",
    "tests/browser/test_journey.py::test_the_",
    "tests/faults/test_odd_input.py::test_odd_text",
    "tests/courses/test_people.py::test_three_hundred",
    "tests/cli/test_serve.py::test_the_",
    "tests/security/test_limits.py::test_three_hundred",
    "tests/security/test_markup",
    "tests/security/test_permissions",
    "tests/reports/test_reports.py::test_the_demo",
    "tests/test_docs",
    "tests/learn/test_learn",
    "tests/practice/test_tutor.py::test_every_scenario",
)


def pytest_configure(config):
    config.addinivalue_line("markers", "database: uses whichever kind of database the run has")
    config.addinivalue_line(
        "markers", "once: slow, and not about the database, so one kind will do"
    )


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if _DATABASE_FIXTURES & set(item.fixturenames) or item.get_closest_marker("django_db"):
            item.add_marker("database")
        if item.nodeid.startswith(_ONCE):
            item.add_marker("once")


class Desk:
    """A signed-in student's browser, with the screening problem open."""

    def __init__(self, student, policy, scenario):
        self.student, self.client = student, Client()
        self.client.force_login(student)
        self.attempt = issue(
            student.pk, fresh_variant(scenario), policy, timezone.now(), "practice?"
        )
        self.url = f"/problems/{self.attempt.pk}/"

    def post(self, action, **data):
        return self.client.post(f"{self.url}{action}/", data, headers={"HX-Request": "true"})

    def answer(self, text, **data):
        return self.post("answer", answer=text, **data).text

    def page(self):
        return self.client.get(self.url).text

    def stored(self, *fields):
        return list(
            self.attempt.submissions.order_by("pk").values_list(*fields, flat=len(fields) == 1)
        )

    @property
    def outcome(self):
        self.attempt.refresh_from_db()
        return self.attempt.outcome


@pytest.fixture(scope="session", autouse=True)
def _own_databases():
    """A command that a test runs must not find the database that this run was given."""
    os.environ.pop("DATABASE_URL", None)


@pytest.fixture(scope="session")
def cluster():
    if not postgres.programs():
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up(postgres.MISSING)
    with postgres.running() as running:
        yield running


@pytest.fixture
def database_url(request):
    """Names an empty database of this run's kind, for a site in processes of its own."""
    on_sqlite = connection.vendor == "sqlite"
    return "" if on_sqlite else request.getfixturevalue("cluster").new_database()


@pytest.fixture
def site(tmp_path, database_url):
    return Site(tmp_path / "site", database_url)


@pytest.fixture
def seeded(monkeypatch):
    random.seed(1)
    monkeypatch.setattr(secrets, "randbits", random.getrandbits)


@pytest.fixture
def school(db, seeded):
    """A course, with the clock stopped at NOON."""
    with time_machine.travel(NOON, tick=False) as clock:
        yield School(clock)


@pytest.fixture
def student(db):
    return User.objects.create(username="student")


@pytest.fixture
def sit(student):
    return lambda scenario=None, **policy: Desk(student, Policy(**policy), scenario or screening())


@pytest.fixture
def desk(sit):
    return sit()
