import gc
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
from bayesquiz.attempts.models import Policy
from tests import postgres
from tests.school import NOON, School
from tests.sites import Site
from tests.support import screening

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure():
    gc.set_threshold(50_000)  # by default an eighth of a run goes on looking for garbage


def pytest_collection_finish():
    gc.freeze()  # the modules and the tests themselves last for the whole run


class Desk:
    """A signed-in student's browser, with the screening problem open."""

    def __init__(self, student, policy, scenario):
        self.student, self.client = student, Client()
        self.client.force_login(student)
        self.attempt = issue(student.pk, fresh_variant(scenario), policy, timezone.now())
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


@pytest.fixture(autouse=True)
def _seeded(monkeypatch):
    """Each test draws the same problems on every run, whichever tests came before it."""
    random.seed(1)
    monkeypatch.setattr(secrets, "randbits", random.getrandbits)


@pytest.fixture
def school(db):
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
