from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from django_tasks import task
from django_tasks_db.models import DBTaskResult

from bayesquiz.jobs import queue
from tests.tasks import run_tasks

done = []


@task()
def invert(number):
    done.append(1 / number)


@pytest.fixture(autouse=True)
def clock(db, time_machine):
    done.clear()
    time_machine.move_to(timezone.now(), tick=False)
    return time_machine


def test_an_idle_worker_only_reads():
    with CaptureQueriesContext(connection) as queries:
        assert not queue.run_next("idle")

    assert [query["sql"].split()[0] for query in queries] == ["SELECT"]


def test_asking_twice_runs_a_job_once_at_the_earlier_time():
    now = timezone.now()
    for number, hours in [(2, 1), (2, 0), (2, 2), (4, 1)]:
        queue.enqueue_once(invert, number, at=now + timedelta(hours=hours))

    assert (run_tasks(), done, DBTaskResult.objects.count()) == (1, [0.5], 1)


def test_a_job_is_taken_from_a_dead_worker_but_not_from_a_slow_one(clock):
    for number, worker in [(2, "dead"), (4, "slow")]:
        invert.enqueue(number).db_result.claim(worker)
    clock.shift(timedelta(seconds=50))
    queue.show_life("slow")
    assert run_tasks() == 0

    clock.shift(timedelta(seconds=20))
    assert (run_tasks(), done) == (1, [0.5])
    queue.hand_back("slow")
    assert (run_tasks(), done) == (1, [0.5, 0.25])


def test_a_failure_is_kept_for_a_week_and_a_success_not_at_all(clock):
    invert.enqueue(0)
    invert.enqueue(1)
    run_tasks()
    assert "ZeroDivisionError" in DBTaskResult.objects.get().traceback

    clock.shift(timedelta(days=8))
    invert.enqueue(1)
    run_tasks()
    assert DBTaskResult.objects.count() == 0
