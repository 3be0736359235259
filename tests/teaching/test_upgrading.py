"""Sets as release 0.1.0 stored them, brought under today's rules."""

from datetime import timedelta
from importlib import import_module
from types import SimpleNamespace

from django.apps import apps
from django.db import connection

from bayesquiz.assignments.models import Sitting
from bayesquiz.attempts.models import Attempt, Submission
from tests.school import DUE, NOON

HOUR_LATER = DUE + timedelta(hours=1)


def upgrade():
    Submission.objects.update(deadline=None)
    Attempt.objects.update(is_choice=False, is_quiz=False)
    Sitting.objects.update(late_answers=0)
    editor = SimpleNamespace(connection=connection)
    attempts = import_module("bayesquiz.attempts.migrations.0003_fill_in_earlier_attempts")
    attempts.describe_attempts(apps, editor)
    import_module("bayesquiz.assignments.migrations.0003_carry_sets_over").carry_over(apps, editor)


def test_a_deadline_still_to_come_gains_its_last_minute_and_a_clock_does_not(school):
    work, quiz, ana = school.assign(), school.assign("quiz", ["test-leaflet"]), school.ana
    attempt = ana.open(work)
    school.at(NOON, microseconds=123)
    ana.post(f"/sets/{quiz.pk}/start/")
    upgrade()
    timed = Attempt.objects.get(is_quiz=True, is_choice=True)
    school.at(DUE, seconds=59)

    assert timed.closes_at == NOON + timedelta(minutes=30, microseconds=123)
    assert ana.act(timed, "solution").status_code == 403
    assert "Correct" in ana.answer(attempt)


def test_a_late_answer_is_flagged_and_can_then_be_credited(school):
    work, ana = school.assign(), school.ana
    attempt = ana.open(work)
    school.at(DUE, seconds=30)
    ana.answer(attempt)
    upgrade()
    assert (school.score(ana), Sitting.objects.get().late_answers) == ("0", 1)
    school.extend(work, HOUR_LATER, ana)

    assert school.score(ana) == "1"


def test_a_penalty_that_was_charged_stays_until_the_teacher_lifts_it(school):
    work, ana = school.assign(), school.ana
    school.extend(work, HOUR_LATER, ana)
    school.at(DUE, minutes=30)
    ana.solve(work)
    school.change(work, f"log/{work.changes.first().pk}/undo")
    Sitting.objects.update(earned="0.8")
    upgrade()
    school.set(work, close_credit=60)
    assert school.score(ana) == "0.8"
    school.set(work, late_until=None)

    assert school.score(ana) == "1"
