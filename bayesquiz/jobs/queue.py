"""The queue of jobs that no request waits for. `bayesquiz worker` runs them.

A job is a `django_tasks` task. It may be cut off and run again, so it must be safe to repeat.
"""

from datetime import datetime, timedelta
from typing import Any

from django.db.models import Q
from django.utils import timezone
from django_tasks import TaskResultStatus
from django_tasks.base import Task
from django_tasks_db.management.commands.db_worker import Worker
from django_tasks_db.models import DBTaskResult

PRESUMED_DEAD = timedelta(minutes=1)
"""How long a running task may go without a sign of life from its worker."""
_FAILURES_KEPT = timedelta(days=7)


def enqueue_once(task: Task[..., Any], *args: int, at: datetime) -> None:
    """Have the task run by `at`. If it is waiting already, that one is brought forward."""
    waiting = DBTaskResult.objects.filter(
        status=TaskResultStatus.READY,
        task_path=task.module_path,
        args_kwargs={"args": list(args), "kwargs": {}},
    )
    if (first := waiting.first()) is None:
        task.using(run_after=at).enqueue(*args)
    elif first.run_after > at:
        waiting.filter(pk=first.pk).update(run_after=at)


def _running(worker_id: str) -> list[DBTaskResult[..., Any]]:
    return [task for task in DBTaskResult.objects.running() if task.worker_ids[-1] == worker_id]


def show_life(worker_id: str) -> None:
    for task in _running(worker_id):
        DBTaskResult.objects.filter(pk=task.pk).update(started_at=timezone.now())


def hand_back(worker_id: str) -> None:
    for task in _running(worker_id):
        DBTaskResult.objects.running().filter(pk=task.pk).update(status=TaskResultStatus.READY)


def run_next(worker_id: str) -> bool:
    """Run one task, if any is due. Finding that none is takes one read and no lock."""
    now, tasks = timezone.now(), DBTaskResult.objects
    abandoned = tasks.running().filter(started_at__lt=now - PRESUMED_DEAD)
    if not (tasks.ready() | abandoned).exists():
        return False
    # To the back of the queue, in case it was the task that killed the worker.
    abandoned.update(status=TaskResultStatus.READY, run_after=now)
    Worker(
        queue_names=["*"],
        excluded_queue_names=[],
        backend_name="default",
        worker_id=worker_id,
        batch=True,
        max_tasks=1,
        interval=0,
        startup_delay=False,
    ).run()
    done = Q(status=TaskResultStatus.SUCCESSFUL) | Q(finished_at__lt=now - _FAILURES_KEPT)
    tasks.filter(done).delete()
    return True
