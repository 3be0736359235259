"""Two requests at once, each on its own thread and connection.

One is stopped at each point where it writes or locks, while the other goes as far as it can.
"""

import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from itertools import count
from threading import Event, local

import pytest
from django.db import connection, connections
from django.utils import timezone

from bayesquiz.attempts.models import Attempt, Draft
from bayesquiz.operations.verifying import verify
from tests.school import DUE, NOON, WRONG

pytestmark = pytest.mark.django_db(transaction=True)
_HOLDING = ("BEGIN", "INSERT", "UPDATE", "DELETE", "SELECT pg_advisory")


def _is_waiting():
    if connection.vendor == "sqlite":
        return connection.connection.in_transaction  # which keeps every other writer out
    with connection.connection.cursor() as cursor:
        waiters = "SELECT 1 FROM pg_locks WHERE NOT granted AND %s = ANY(pg_blocking_pids(pid))"
        return cursor.execute(waiters, [connection.connection.info.backend_pid]).fetchone()


def overlap(pool, first, second, point):
    """Start `second` when `first` is at this point. Return whether `first` has so many."""
    points, began, started = count(), Event(), []

    def offer():
        if next(points) == point:
            started.append(pool.submit(second))
            while not (started[0].done() or _is_waiting()):
                time.sleep(0.002)

    def watch(execute, sql, *rest):
        if (connection.in_atomic_block or sql.startswith("BEGIN")) and not began.is_set():
            began.set()
            offer()  # it has read what it was asked for, and locked nothing
        result = execute(sql, *rest)
        holds = sql.startswith(_HOLDING) or "FOR UPDATE" in sql
        # On SQLite the first lock is the only one.
        if holds and (connection.vendor != "sqlite" or sql.startswith("BEGIN")):
            offer()
        return result

    with connection.execute_wrapper(watch):
        first()
    (started[0] if started else pool.submit(second)).result(timeout=60)
    return bool(started)


@pytest.fixture
def race(school):
    """Run `scene` for every overlap. It yields two requests, and then checks what they did."""

    def race(scene, *, alike=False):
        for order in (1,) if alike else (1, -1):
            for point in count():
                steps = scene()
                overlapped = overlap(pool, *next(steps)[::order], point)
                next(steps, None)
                if not overlapped:
                    assert point > 1
                    break
        assert verify().differences == []

    with ThreadPoolExecutor(1) as pool:
        yield race
        pool.submit(connections.close_all).result()


def marks(attempt):
    return attempt.submissions.filter(too_late=False).count()


def earned(work, person):
    return work.participations.get(member=person.member).earned


def test_two_tabs_on_the_last_try_get_one_try_between_them(school, race):
    def scene():
        attempt = school.ana.open(school.assign(scenarios=["screening"], tries=1))
        yield [lambda text=text: school.ana.answer(attempt, text) for text in (WRONG, "0.999999")]
        assert (attempt.submissions.count(), marks(attempt)) == (2, 1)

    race(scene, alike=True)


def test_answers_to_two_problems_of_a_set_both_score(school, race):
    def scene():
        work = school.assign()
        attempts = [school.ana.open(work, number) for number in (1, 2)]
        yield [lambda attempt=attempt: school.ana.answer(attempt) for attempt in attempts]
        assert earned(work, school.ana) == 2

    race(scene, alike=True)


def test_an_answer_during_a_regrade_scores_under_the_new_rules(school, race):
    def scene():
        work = school.assign()
        school.ana.solve(work, 2)
        attempt, item = school.ana.open(work), work.items.first()
        yield (
            lambda: school.ana.answer(attempt),
            lambda: school.change(work, f"items/{item.pk}/change", points="5"),
        )
        assert earned(work, school.ana) == 6

    race(scene)


def test_a_problem_opened_during_a_change_of_deadline_has_the_new_one(school, race):
    def scene():
        work, later = school.assign(scenarios=["screening"]), DUE + timedelta(days=1)
        form = school.settings_form(work, due_at=later)
        yield lambda: school.ana.open(work), lambda: school.change(work, "settings", **form)
        assert Attempt.objects.get(
            item_attempt__item__assignment=work
        ).closes_at == later + timedelta(seconds=59.999)

    race(scene)


def test_a_double_click_on_a_problem_of_a_set_issues_one(school, race):
    def scene():
        work = school.assign(scenarios=["screening"])
        yield [lambda: school.ana.open(work)] * 2
        assert Attempt.objects.filter(item_attempt__item__assignment=work).count() == 1

    race(scene, alike=True)


@pytest.mark.parametrize("moving_on", [False, True])
def test_a_double_click_on_practice_issues_one_problem(school, race, moving_on):
    def scene():
        school.ana.get("/practice/?scenario=clinic-test")
        last = Attempt.objects.latest("pk")
        school.ana.act(last, "solution")
        onward = f"/practice/after/{last.pk}/"
        yield [lambda: school.ana.post(onward) if moving_on else school.ana.get("/practice/")] * 2
        assert len(set(Attempt.objects.filter(pk__gt=last.pk).values_list("seed"))) == 1

    race(scene, alike=True)


def test_a_double_clicked_import_adds_each_student_once(school, race):
    def scene():
        number = school.course.members.count()
        form = {"pasted": f"name,email\nCy Cedar,cy{number}@example.org"}
        form["previewed"] = school.teacher.post(f"{school.url}roster/", form).context["previewed"]
        yield [lambda: school.teacher.post(f"{school.url}roster/", form | {"import": ""})] * 2
        assert school.course.members.count() == number + 1

    race(scene, alike=True)


@pytest.mark.parametrize("action", ["answer", "draft"])
def test_what_arrives_in_time_counts_though_the_deadline_passes_in_mid_request(
    school, race, monkeypatch, action
):
    """The request that overlaps it arrives after the end, and so hands in the draft."""
    thread = local()  # each has its own time of arrival
    monkeypatch.setattr(timezone, "now", lambda: getattr(thread, "now", NOON))

    def scene():
        quiz, ana = school.assign("quiz", ["screening"]), school.ana
        ana.post(f"/sets/{quiz.pk}/start/")
        attempt = ana.open(quiz)
        ana.act(attempt, "draft", answer=WRONG)

        def too_late():
            thread.now = NOON + timedelta(minutes=31)
            assert ana.get(f"/problems/{attempt.pk}/").status_code == 200
            del thread.now

        def in_time():
            assert ana.act(attempt, action, answer=attempt.question.key).status_code in (200, 204)

        yield in_time, too_late
        too_late()
        assert attempt.submissions.filter(text=attempt.question.key, too_late=False).count() == 1
        assert (earned(quiz, ana), Draft.objects.count()) == (1, 0)

    race(scene)
