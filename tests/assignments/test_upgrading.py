"""Sets as release 0.1.0 stored them, brought under today's rules by the real migrations.

Each scene is a course written with that release's own models, whose names never change. They
share one database, so that it is migrated once.
"""

import gzip
import json
import sqlite3
from contextlib import closing, contextmanager
from datetime import timedelta

import environ
import pytest
import time_machine
from django.db import connection, connections
from django.db.utils import ConnectionHandler
from django.test import Client
from django.utils import timezone

from bayesquiz.accounts.models import User
from bayesquiz.assignments import syncing
from bayesquiz.assignments.models import Participation
from bayesquiz.attempts.models import NEVER, Attempt
from bayesquiz.courses.models import Course
from bayesquiz.operations import schema
from bayesquiz.operations.tables import copy_rows
from tests.operations.release_fixture import FOLDER
from tests.school import NOON, ZONE, Person, School
from tests.support import DATA

UPGRADE = NOON
MINUTE, HOUR, DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)
TO_COME, PAST = UPGRADE + 2 * DAY, UPGRADE - HOUR
CLOCK_ENDS = UPGRADE + timedelta(minutes=29, microseconds=123)
SWEETS = json.loads((DATA / "snapshot-1.json").read_text("utf-8"))
KEY = "10/11"  # two mints come from the second tin in 20 ways of 30, and from the first in 2
QUIZ = {"preset": "quiz", "minutes": 30, "tries": 1, "hints": False, "feedback_held": True}
SCENES = []


class OldCourse:
    def __init__(self, apps, name, choice):
        self.apps, self.name, self.choice = apps, name, choice
        self.course = self.add("courses.Course", title=name, time_zone=ZONE)
        self.enrol("teacher", role="teacher")
        self.ana = self.enrol("ana")

    def add(self, model, **values):
        return self.apps.get_model(model).objects.using("old").create(**values)

    def enrol(self, name, role="student", **details):
        user = self.add(
            "accounts.User", username=f"{name}-{self.name}", is_teacher=role == "teacher"
        )
        return self.add(
            "courses.Member", course=self.course, user=user, name=name, role=role, **details
        )

    def assign(self, due, **settings):
        settings = {"preset": "homework", "tries": 4, "published": True} | settings
        return self.add(
            "assignments.Assignment", course=self.course, title="Week one", due_at=due, **settings
        )

    def extend(self, work, member, until):
        self.add("assignments.Extension", assignment=work, member=member, until=until)

    def open(self, work, snapshot=SWEETS, sitting=None, **stored):
        """Return Ana's attempt at the set's one problem."""
        began, problem = UPGRADE - 2 * HOUR, {"scenario": snapshot["scenario"], "skill": "bayes"}
        item = self.add("assignments.Item", assignment=work, position=1, title="One", **problem)
        sitting = {"started_at": began, "due_at": work.due_at} | (sitting or {})
        sitting = self.add("assignments.Sitting", assignment=work, member=self.ana, **sitting)
        usual = problem | {
            "student": self.ana.user,
            "issued_at": sitting.started_at,
            "origin": f"/sets/{work.pk}/",
            "family": snapshot["family"],
            "level": snapshot["level"],
            "guessable": bool(snapshot["task"]),
            "tries": work.tries,
            "support": "on-request" if work.hints else "none",
            "verdicts_from": work.due_at if work.feedback_held else None,
            "key_from": work.due_at,
            "closes_at": work.due_at,
            "final_number": False,
            "keeps_drafts": bool(work.minutes),
            "by_staff": False,
            "seed": 1,
            "snapshot": snapshot,
        }
        attempt = self.add("attempts.Attempt", **usual | stored)
        self.add("assignments.Handout", attempt=attempt, sitting=sitting, item=item)
        return attempt

    def answer(self, attempt, at):
        """A right answer, which was too late unless it solved the problem."""
        right = {"text": KEY, "value": KEY, "verdict": "correct", "message": "That is right."}
        counted = attempt.outcome == "unaided"
        right |= {
            "action": "answer",
            "step": "answer",
            "uses_try": counted,
            "too_late": not counted,
        }
        self.add("attempts.Submission", attempt=attempt, at=at, **right)


class Returning(Person):
    def __init__(self, username):
        self.user, self.client = User.objects.get(username=username), Client()
        self.client.force_login(self.user)
        self.get, self.post = self.client.get, self.client.post
        self.member = self.user.memberships.get()


class UpgradedSchool(School):
    def __init__(self, clock, name):
        self.clock, self.course = clock, Course.objects.get(title=name)
        self.teacher, self.ana = Returning(f"teacher-{name}"), Returning(f"ana-{name}")
        self.work = self.course.assignments.earliest("pk")
        self.attempts = Attempt.objects.filter(student=self.ana.user)

    def late_answers(self):
        return Participation.objects.get(member=self.ana.member).late_answers


@contextmanager
def another_database(url):
    wanted = environ.Env.db_url_config(url)
    connections["old"] = database = ConnectionHandler({"default": {}, "old": wanted})["old"]
    try:
        yield database
    finally:
        database.close()
        del connections["old"]


@pytest.fixture(scope="module")
def migrated(request, django_db_blocker, tmp_path_factory):
    """Every scene after the upgrade, on this run's kind of database."""
    released = tmp_path_factory.mktemp("released") / "site.sqlite3"
    released.write_bytes(gzip.decompress((FOLDER / "0.1.0.backup").read_bytes()))
    with closing(sqlite3.connect(released)) as backup:
        applied = set(backup.execute("SELECT app, name FROM django_migrations"))
        leaflets = "SELECT snapshot FROM attempts_attempt WHERE scenario = 'test-leaflet'"
        choice = json.loads(backup.execute(leaflets).fetchone()[0])
    on_sqlite = connection.vendor == "sqlite"
    url = "sqlite://:memory:" if on_sqlite else request.getfixturevalue("cluster").new_database()
    with another_database(url) as database:
        with django_db_blocker.unblock(), time_machine.travel(UPGRADE, tick=False):
            old_models = schema.migrate(database, applied)
            for write in SCENES:
                write(OldCourse(old_models, write.__name__, choice))
            models = schema.migrate(database)
        yield models, database


def scene(write):
    """Make a fixture of the course that `write` stores, as it is just after the upgrade."""
    SCENES.append(write)

    def upgraded(migrated, db):
        copy_rows(*migrated, connection)
        with time_machine.travel(UPGRADE, tick=False) as clock:
            yield UpgradedSchool(clock, write.__name__)

    return pytest.fixture(upgraded, name=write.__name__)


@scene
def under_way(old):
    old.open(old.assign(TO_COME))
    started = {"started_at": CLOCK_ENDS - 30 * MINUTE}
    old.open(old.assign(TO_COME, **QUIZ), old.choice, started, closes_at=CLOCK_ENDS)


def test_a_deadline_still_to_come_gains_its_last_minute_and_a_clock_does_not(under_way):
    school = under_way
    timed = school.attempts.get(is_quiz=True, is_choice=True)
    school.at(TO_COME, seconds=59)

    assert timed.closes_at == CLOCK_ENDS
    assert school.ana.act(timed, "solution").status_code == 403
    assert "Correct" in school.ana.answer(school.attempts.get(is_quiz=False), KEY)


@scene
def late(old):
    attempt = old.open(old.assign(PAST), sitting={"earned": 0}, outcome="open")
    old.answer(attempt, PAST + MINUTE / 2)


def test_a_late_answer_is_flagged_and_can_then_be_credited(late):
    assert (late.score(late.ana), late.late_answers()) == ("0", 1)
    late.extend(late.work, UPGRADE + HOUR, late.ana)

    assert late.score(late.ana) == "1"


@scene
def penalised(old):
    """She answered under an extension, which the teacher then undid."""
    work, at = old.assign(PAST), PAST + 30 * MINUTE
    old.extend(work, old.ana, None)
    solved = {"outcome": "unaided", "first_try": True, "tried_at": at}
    old.answer(old.open(work, sitting={"earned": "0.8"}, **solved), at)


def test_a_penalty_that_was_charged_stays_until_the_teacher_lifts_it(penalised):
    school = penalised
    school.set(school.work, close_credit=60)
    assert school.score(school.ana) == "0.8"
    school.set(school.work, late_until=None)

    assert school.score(school.ana) == "1"


def test_a_set_from_before_method_marks_does_not_give_them(penalised):
    assert not penalised.work.method_marks
    assert penalised.assign().method_marks


@scene
def archived(old):
    old.course.archived_at = PAST
    old.course.save()
    shut = {"closes_at": PAST, "key_from": NEVER, "outcome": "open"}
    old.answer(old.open(old.assign(TO_COME), sitting={"earned": 0}, **shut), PAST + 30 * MINUTE)


def test_an_answer_sent_to_an_archived_course_never_starts_to_count(archived):
    assert archived.late_answers() == 0
    syncing.sync(archived.work.pk, timezone.now())

    assert archived.score(archived.ana) == "0"


@scene
def held(old):
    quiz, far_off = old.assign(PAST, **QUIZ), PAST + 400 * DAY
    old.extend(quiz, old.enrol("ben", dropped=True), far_off)
    old.extend(quiz, old.enrol("cy", extra_time_percent=50), UPGRADE + HOUR)
    old.open(quiz, closes_at=PAST - 30 * MINUTE, verdicts_from=far_off, key_from=far_off)


def test_a_dropped_students_extension_stops_holding_the_marks_of_others(held):
    last_closes = UPGRADE + HOUR + 15 * MINUTE  # Cy's extension, and then half of 30 minutes

    assert set(held.attempts.values_list("verdicts_from", "key_from")) == {(last_closes,) * 2}


@scene
def extended(old):
    work, until = old.assign(PAST), UPGRADE + HOUR
    attempt = old.open(work, sitting={"earned": 0, "due_at": until}, outcome="open")
    old.answer(attempt, PAST + 5 * MINUTE)
    old.extend(work, old.ana, until)


def test_an_extension_given_before_the_upgrade_credits_no_answer_afterwards(extended):
    syncing.sync(extended.work.pk, timezone.now())

    assert extended.score(extended.ana) == "0"
