"""Fill a site with simulated classes. Django must be set up before this is imported.

A hundred students do one set through the real actions. Their rows are then copied for the rest.
"""

import json
import random
from datetime import timedelta
from itertools import product
from math import gcd

from django.conf import settings
from django.contrib import auth
from django.contrib.auth.hashers import make_password
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.models import Max, Min
from django.utils import timezone
from django.utils.crypto import get_random_string

from bayesquiz.accounts.models import User
from bayesquiz.api.tokens import make_token
from bayesquiz.assignments import building, progress, syncing
from bayesquiz.assignments.models import ItemAttempt, Participation
from bayesquiz.attempts import actions
from bayesquiz.attempts.issuing import fresh_variant, issue
from bayesquiz.attempts.models import Attempt, Policy, Submission
from bayesquiz.courses.enrolment import create_course
from bayesquiz.courses.models import Member
from bayesquiz.operations.starting import prepare
from benchmarks.engine import asks_model_value
from problems import bank

PASSWORD = "urn of many colours"
ITEMS, LIVE_SETS, LIVE_ITEMS, MODEL_STUDENTS, MODEL_ANSWERS = 3, 12, 10, 100, 500
NUMERIC = [s.id for s in bank.scenarios().values() if asks_model_value(s)]
SET_WORK = ["clinic-test", "which-press", "second-test"]


def sessions(users):
    keys, backend = [get_random_string(32) for _ in users], settings.AUTHENTICATION_BACKENDS[0]
    Session.objects.bulk_create(
        Session(
            key,
            SessionStore().encode(
                {
                    auth.SESSION_KEY: str(user.pk),
                    auth.BACKEND_SESSION_KEY: backend,
                    auth.HASH_SESSION_KEY: user.get_session_auth_hash(),
                }
            ),
            timezone.now() + timedelta(days=1),
        )
        for key, user in zip(keys, users, strict=True)
    )
    return keys


class Copier:
    """Has the database copy rows that were made together, so that their ids are one run."""

    def __init__(self, rows):
        self.model, self.key = rows.model, rows.model._meta.pk.column
        self.first, self.last = rows.aggregate(first=Min("pk"), last=Max("pk")).values()
        self.shift = 0

    def copy(self, **shifts):
        """Add these amounts to the columns named. Return what was added to the ids."""
        self.shift += self.last - self.first + 1
        shifts = {self.key: self.shift} | shifts
        table, quoted = self.model._meta.db_table, connection.ops.quote_name
        columns = [field.column for field in self.model._meta.concrete_fields]
        values = [f"{quoted(c)} + {shifts[c]}" if c in shifts else quoted(c) for c in columns]
        with connection.cursor() as cursor:
            cursor.execute(
                f"INSERT INTO {table} ({', '.join(map(quoted, columns))}) "
                f"SELECT {', '.join(values)} FROM {table} "
                f"WHERE {self.key} BETWEEN {self.first} AND {self.last}"
            )
        return self.shift


def number_after_the_copies():
    with connection.cursor() as cursor:
        for sql in connection.ops.sequence_reset_sql(
            no_style(), [Participation, Attempt, Submission]
        ):
            cursor.execute(sql)


def do_set(assignment, member, now):
    """Most problems get a wrong try first."""
    for item in assignment.items.all():
        attempt = Attempt.objects.get(pk=progress.open_item(assignment, member, item.pk, now))
        wrong = [str(method.value) for method in attempt.question.methods()[:4]]
        for text in [*random.sample(wrong, random.choice([0, 1, 1])), attempt.question.key]:
            actions.take_answer(member.user_id, attempt.pk, "answer", text, now)
    syncing.rescore(attempt)


def do_sets(sets, members, now):
    first, models = sets[0], gcd(len(members), MODEL_STUDENTS)
    for member in members[:models]:
        do_set(first, member, now)
    seats = Copier(first.participations.all())
    attempts = Copier(Attempt.objects.filter(assignment_id=first.pk))
    answers = Copier(Submission.objects.filter(attempt__assignment_id=first.pk))
    links = Copier(ItemAttempt.objects.filter(item__assignment=first))
    # The members, their users, the sets and their items each have ids in one run too.
    for later, further in list(product(range(len(sets)), range(0, len(members), models)))[1:]:
        seat = seats.copy(assignment_id=later, member_id=further)
        attempt = attempts.copy(assignment_id=later, student_id=further)
        answers.copy(attempt_id=attempt)
        links.copy(participation_id=seat, item_id=later * ITEMS)
    number_after_the_copies()


def a_class(students, sets, now, password):
    teacher = User.objects.create(username=f"teacher{students}", is_teacher=True)
    course, due = create_course(teacher, f"Class of {students}", "UTC"), now + timedelta(days=1)
    users = User.objects.bulk_create(
        User(username=f"pupil{students}.{n}", password=password) for n in range(students)
    )
    members = Member.objects.bulk_create(
        Member(course=course, user=user, name=f"Pupil {get_random_string(8)}", student_id=f"{n:06}")
        for n, user in enumerate(users)
    )
    past = [building.create_set(course, "Past", "homework", SET_WORK, due) for _ in range(sets)]
    if past:
        do_sets(past, members, now)
    course.assignments.update(published=True)
    live = [
        building.create_set(course, "Live", "homework", random.sample(NUMERIC, LIVE_ITEMS), due)
        for _ in range(LIVE_SETS)
    ]
    course.assignments.filter(published=False).update(tries=None)
    return {
        "course": course.pk,
        "teacher": sessions([teacher])[0],
        "token": make_token(teacher, "Benchmark", now.date()),
        "students": sessions(users[:1000]),
        "usernames": [user.username for user in users[:300]],
        "member": members[0].pk,
        "past": [(a.pk, a.items.first().pk) for a in past],
        "live": [(a.pk, [item.pk for item in a.items.all()]) for a in live],
    }


def a_learner(answers, now):
    user = User.objects.create(username=f"learner{answers}")
    single = [scenario for scenario in bank.scenarios().values() if scenario.kind != "parts"]
    models = gcd(answers, MODEL_ANSWERS)
    for scenario in random.choices(single, k=models // 2):
        attempt = issue(user.pk, fresh_variant(scenario), Policy(), now)
        for text in random.sample(["0.5", attempt.question.key], 2):
            actions.take_answer(user.pk, attempt.pk, "answer", text, now)
    attempts = Copier(Attempt.objects.filter(student=user))
    given = Copier(Submission.objects.filter(attempt__student=user))
    for _ in range(1, answers // models):
        given.copy(attempt_id=attempts.copy())
    number_after_the_copies()
    return sessions([user])[0]


def on_postgresql(statement):
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(statement)


def populate(classes, answers):
    now, password = timezone.now(), make_password(PASSWORD)
    prepare(now)
    on_postgresql("SET session_replication_role = replica")  # checking the keys takes longest
    with transaction.atomic():
        said = {
            "classes": [a_class(*size, now, password) for size in classes],
            "learners": [a_learner(number, now) for number in answers],
        }
    on_postgresql("VACUUM ANALYZE")  # as it would have done by itself, over a term
    print(json.dumps(said | {"password": PASSWORD, "submissions": Submission.objects.count()}))
