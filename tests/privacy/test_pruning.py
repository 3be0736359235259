"""The daily job."""

from datetime import timedelta

import pytest
import time_machine
from django.contrib.sessions.models import Session
from django.utils import timezone
from django_tasks_db.models import DBTaskResult

from bayesquiz.accounts import counters
from bayesquiz.accounts.models import RateCounter, User
from bayesquiz.operations import starting
from tests.privacy.traces import practise, state_beliefs
from tests.school import NOON, Person
from tests.tasks import run_tasks


@pytest.fixture
def wait(db):
    """Start the site. Let days pass, and return how many guests are then left."""
    with time_machine.travel(NOON, tick=False) as clock:
        starting.prepare(timezone.now())

        def wait(days):
            clock.shift(timedelta(days=days))
            assert run_tasks() == 1
            assert [task.traceback for task in DBTaskResult.objects.failed()] == []
            return User.objects.filter(is_guest=True).count()

        yield wait


def test_a_guest_who_never_answered_goes_after_a_week_and_can_start_afresh(wait):
    browser = practise(answer="")

    assert (wait(6), wait(2)) == (1, 0)

    assert browser.get("/progress/").status_code == 200
    practise(browser, "0.5")
    assert User.objects.get().attempt_set.get().submissions.get().text == "0.5"


def test_a_guest_who_answered_stays_for_as_long_as_their_cookie(wait):
    answered, in_the_lab = practise(), practise(answer="")
    in_the_lab.post("/lab/start/")
    state_beliefs(in_the_lab, 1)

    assert wait(364) == 2
    assert "0.123" in answered.get("/your-data/download/").text
    assert wait(2) == 0
    assert answered.get("/practice/").status_code == 200


def test_a_worker_with_the_wrong_secret_key_deletes_nobody(wait, settings):
    practise()
    settings.SECRET_KEY = "another machine's"

    assert wait(30) == 1


def test_expired_sessions_and_rate_counts_go_but_accounts_stay(wait):
    Person("old")
    counters.add("brief", 1, 60)
    counters.add("lasting", 2, 40 * 24 * 3600)
    wait(20)
    recent = Person("recent")

    wait(11)

    assert Session.objects.get().pk == recent.client.session.session_key
    assert RateCounter.objects.get().used == 2
    assert User.objects.count() == 2


def test_starting_again_queues_no_second_job(wait):
    starting.prepare(timezone.now())

    assert DBTaskResult.objects.count() == 1
