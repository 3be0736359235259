"""Sets as release 0.1.0 stored them, brought under today's rules."""

from datetime import timedelta
from importlib import import_module
from types import SimpleNamespace

from django.apps import apps
from django.db import connection
from django.utils import timezone

from bayesquiz.assignments import syncing
from bayesquiz.assignments.models import Participation
from bayesquiz.assignments.windows import NEVER
from bayesquiz.attempts.models import Attempt, Submission
from bayesquiz.courses.models import Course
from tests.school import DUE, NOON

HOUR_LATER = DUE + timedelta(hours=1)


def upgrade():
    Submission.objects.update(deadline=None)
    Attempt.objects.update(is_choice=False, is_quiz=False)
    Participation.objects.update(late_answers=0)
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
    assert (school.score(ana), Participation.objects.get().late_answers) == ("0", 1)
    school.extend(work, HOUR_LATER, ana)

    assert school.score(ana) == "1"


def test_a_penalty_that_was_charged_stays_until_the_teacher_lifts_it(school):
    work, ana = school.assign(), school.ana
    school.extend(work, HOUR_LATER, ana)
    school.at(DUE, minutes=30)
    ana.solve(work)
    school.change(work, f"log/{work.changes.first().pk}/undo")
    Participation.objects.update(earned="0.8")
    upgrade()
    school.set(work, close_credit=60)
    assert school.score(ana) == "0.8"
    school.set(work, late_until=None)

    assert school.score(ana) == "1"


def test_an_answer_sent_to_an_archived_course_never_starts_to_count(school):
    work, ana = school.assign(), school.ana
    attempt = ana.open(work)
    Course.objects.update(archived_at=NOON)
    Attempt.objects.update(closes_at=NOON, key_from=NEVER)
    school.at(NOON, hours=1)
    ana.answer(attempt)
    upgrade()
    assert Participation.objects.get().late_answers == 0
    syncing.sync(work.pk, timezone.now())

    assert school.score(ana) == "0"


def test_a_dropped_students_extension_stops_holding_the_marks_of_others(school):
    quiz, cy = school.assign("quiz"), school.enrol("Cy Cole", extra_time_percent=50)
    school.ana.post(f"/sets/{quiz.pk}/start/")
    school.extend(quiz, DUE + timedelta(days=400), school.ben)
    school.extend(quiz, HOUR_LATER, cy)
    school.course.members.filter(pk=school.ben.member.pk).update(dropped=True)
    school.at(DUE, minutes=1)
    upgrade()

    last_closes = HOUR_LATER + timedelta(minutes=15, seconds=59, milliseconds=999)
    assert set(Attempt.objects.values_list("verdicts_from", "key_from")) == {(last_closes,) * 2}


def test_an_extension_given_before_the_upgrade_credits_no_answer_afterwards(school):
    work, ana = school.assign(), school.ana
    attempt = ana.open(work)
    school.at(DUE, minutes=5)
    ana.answer(attempt)
    work.extensions.create(member=ana.member, until=HOUR_LATER)
    Participation.objects.update(due_at=HOUR_LATER)
    upgrade()
    syncing.sync(work.pk, timezone.now())

    assert school.score(ana) == "0"
