"""Fill a site with simulated classes. Django must be set up before this is imported.

A hundred students do one set through the real actions. Their rows are then copied for the rest.
"""

import json
import random
from datetime import timedelta
from itertools import count

from django.conf import settings
from django.contrib import auth
from django.contrib.auth.hashers import make_password
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.models import Max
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
ITEMS, LIVE_SETS, LIVE_ITEMS, MODEL_STUDENTS = 3, 12, 10, 100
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


def rows_of(model, where, *values):
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT * FROM {model._meta.db_table} WHERE {where} ORDER BY 1", values)
        names = [column[0] for column in cursor.description]
        return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]


def store(model, rows):
    columns = ", ".join(map(connection.ops.quote_name, rows[0]))
    places = ", ".join(["%s"] * len(rows[0]))
    statement = f"INSERT INTO {model._meta.db_table} ({columns}) VALUES ({places})"
    with connection.cursor() as cursor:
        cursor.executemany(statement, [tuple(row.values()) for row in rows])


def work_of(assignment, member, now):
    """Do the set, mostly after a wrong try, and return the rows that this made."""
    done = []
    for item in assignment.items.all():
        attempt = Attempt.objects.get(pk=progress.open_item(assignment, member, item.pk, now))
        wrong = [str(method.value) for method in attempt.question.methods()[:4]]
        for text in [*random.sample(wrong, random.choice([0, 1, 1])), attempt.question.key]:
            actions.take_answer(member.user_id, attempt.pk, "answer", text, now)
        syncing.rescore(attempt)
        done.append(
            (
                *rows_of(Attempt, "id = %s", attempt.pk),
                rows_of(Submission, "attempt_id = %s", attempt.pk),
            )
        )
    return *rows_of(Participation, "member_id = %s", member.pk), done


def copy_work(models, assignment, members):
    ids = {
        m: count((m.objects.aggregate(n=Max("pk"))["n"] or 0) + 1)
        for m in (Participation, Attempt, Submission)
    }
    made, items = (
        {Participation: [], Attempt: [], Submission: [], ItemAttempt: []},
        list(assignment.items.all()),
    )
    for member in members:
        (set_progress, done), seat_id = random.choice(models), next(ids[Participation])
        made[Participation].append(
            set_progress | {"id": seat_id, "member_id": member.pk, "assignment_id": assignment.pk}
        )
        for item, (attempt, answers) in zip(items, done, strict=True):
            id = next(ids[Attempt])
            made[Attempt].append(
                attempt | {"id": id, "student_id": member.user_id, "assignment_id": assignment.pk}
            )
            made[Submission] += [
                a | {"id": next(ids[Submission]), "attempt_id": id} for a in answers
            ]
            made[ItemAttempt].append(
                {"attempt_id": id, "participation_id": seat_id, "item_id": item.pk}
            )
    for model, rows in made.items():
        if rows:
            store(model, rows)
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), list(ids)):
            cursor.execute(statement)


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
        models = [work_of(past[0], member, now) for member in members[:MODEL_STUDENTS]]
        for assignment in past:
            copy_work(models, assignment, members[MODEL_STUDENTS if assignment is past[0] else 0 :])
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
    for scenario in random.choices(single, k=answers // 2):
        attempt = issue(user.pk, fresh_variant(scenario), Policy(), now)
        for text in random.sample(["0.5", attempt.question.key], 2):
            actions.take_answer(user.pk, attempt.pk, "answer", text, now)
    return sessions([user])[0]


def populate(classes, answers):
    now, password = timezone.now(), make_password(PASSWORD)
    prepare(now)
    with transaction.atomic():
        said = {
            "classes": [a_class(*size, now, password) for size in classes],
            "learners": [a_learner(number, now) for number in answers],
        }
    print(json.dumps(said | {"password": PASSWORD, "submissions": Submission.objects.count()}))
