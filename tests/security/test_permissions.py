"""Every URL, as every role."""

import re
from datetime import timedelta
from importlib import import_module
from pathlib import Path

import pytest
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver
from django.utils import timezone

from bayesquiz.accounts.invitations import invite
from bayesquiz.attempts.models import Attempt
from bayesquiz.courses.enrolment import create_course
from bayesquiz.lab import rounds
from problems.notation import formatting
from tests.roles import ANY_TEACHER, ANYONE, MEMBERS, OWN_WORK, SIGNED_IN, STAFF, TEACHER
from tests.school import DUE, NOON, Person

# Each has ALLOWED, and may have `values(school, work)` for the names in its routes.
OTHER_TABLES = [
    import_module(f"tests.{path.parent.name}.access")
    for path in sorted(Path(__file__).parents[1].glob("*/access.py"))
]

ALLOWED = {
    **dict.fromkeys(
        """/ /healthz /robots.txt /practice/ /topics/ /progress/ /reading/<form>/ /learn/
        /language/ /join/ /join/<code>/
        /learn/<slug>/ /calculator/ /lab/ /lab/start/ /lab/simulate/ /accounts/signup/
        /accounts/login/ /accounts/logout/ /accounts/invitation/<token>/ /accounts/reset/
        /accounts/reset/<uidb64>/<token>/""".split(),  # noqa: SIM905
        ANYONE,
    ),
    **dict.fromkeys(
        ["/accounts/", "/accounts/email/", "/classes/", "/arrive/"],
        SIGNED_IN,
    ),
    "/accounts/teachers/": {"owner"},
    "/courses/new/": ANY_TEACHER,
    **{
        f"/problems/<attempt_id>/{action}": OWN_WORK
        for action in (
            "",
            "answer/",
            "hint/",
            "reveal/",
            "solution/",
            "example/",
            "guess/",
            "draft/",
            "language/",
        )
    },
    "/practice/after/<attempt_id>/": OWN_WORK,
    "/lab/rounds/<round_id>/": OWN_WORK,
    **{
        f"/courses/<course_id>/{path}": who
        for who, paths in (
            (MEMBERS, ["", "lab/"]),
            (
                STAFF,
                [
                    "invite/",
                    "people/",
                    "preview/<scenario>/",
                    "grades/",
                    "grades/<kind>/",
                    "insight/",
                    "projector/",
                ],
            ),
            (
                TEACHER,
                [
                    "settings/",
                    "people/change/",
                    "people/standing/",
                    "log/<change_id>/undo/",
                    "people/<member_id>/",
                    "slips/",
                    "roster/",
                    "sets/new/",
                    "copy/",
                    "follow-up/",
                ],
            ),
        )
        for path in paths
    },
    **{
        f"/sets/<assignment_id>/{path}": who
        for who, paths in (
            (MEMBERS, ["", "start/", "items/<item_id>/", "after/<attempt_id>/"]),
            (
                STAFF,
                [
                    "restart/",
                    "manage/",
                    "extend/",
                    "students/<member_id>/",
                    "students/<member_id>/override/",
                    "students/<member_id>/withdraw/",
                ],
            ),
            (
                TEACHER,
                [
                    "arrange/",
                    "bank/",
                    "settings/",
                    "items/<item_id>/change/",
                    "log/<change_id>/undo/",
                ],
            ),
        )
        for path in paths
    },
    **{route: who for table in OTHER_TABLES for route, who in table.ALLOWED.items()},
}


def routes(resolver=None, prefix="/"):
    for entry in (resolver or get_resolver()).url_patterns:
        route = prefix + re.sub(r"<\w+:", "<", str(entry.pattern))
        yield from routes(entry, route) if isinstance(entry, URLResolver) else [route]


def addresses(school, work, attempt):
    rounds.start_round(school.ana.user.pk, timezone.now())
    values = {
        "attempt_id": attempt.pk,
        "course_id": school.course.pk,
        "assignment_id": work.pk,
        "item_id": work.items.first().pk,
        "member_id": school.ana.member.pk,
        "change_id": getattr(work.changes.first(), "pk", 0),
        "round_id": rounds.rounds_of(school.ana.user.pk)[0][0].pk,
        "code": school.course.join_code,
        "token": invite("teacher", timezone.now()).split("/")[-2],
        "form": "probability",
        "slug": "base-rates",
        "scenario": "screening",
        "kind": "csv",
        "uidb64": "MQ",
    }
    for table in OTHER_TABLES:
        values |= table.values(school, work) if hasattr(table, "values") else {}
    in_course = {"change_id": getattr(school.course.changes.last(), "pk", 0)}

    def address(route):
        known = values | (in_course if route.startswith("/courses/") else {})
        return re.sub(r"<(\w+)>", lambda name: str(known[name[1]]), route)

    return {route: address(route) for route in routes()}


def test_every_url_states_who_may_use_it():
    assert set(routes()) == ALLOWED.keys()


@pytest.mark.parametrize("role", sorted(ANYONE))
def test_each_role_gets_in_exactly_where_it_may(school, settings, role):
    settings.SENDS_EMAIL = True
    work = school.assign(keys="on-request", minutes=30)
    school.standing("extra_time", school.ben, extra_time_percent=10)
    school.extend(work, DUE + timedelta(days=1), school.ana)
    school.ana.post(f"/sets/{work.pk}/start/")
    attempt = school.ana.open(work)
    school.ana.act(attempt, "hint", step="asked")
    Attempt.objects.update(is_quiz=False)  # what a quiz closes is tested with the solvers
    other = Person("other", is_teacher=True)
    create_course(other.user, "Another course", "UTC").members.create(
        user=school.ana.user, name="Ana"
    )
    people = {
        "teacher": school.teacher,
        "assistant": school.enrol("Helper H", role="assistant"),
        "student": school.ana,
        "classmate": school.ben,
        "dropped": school.enrol("Gone G", dropped=True),
        "other teacher": other,
        "owner": Person("owner", is_owner=True, is_teacher=True),
    }
    form = {
        "step": "asked",
        "action": "withdraw",
        "mistake": "inverse",
        "guess": "5",
        "approach": "tree",
        "password": "right",
    }
    if role in people:
        people[role].user.set_password("right")
        people[role].user.save()
    got_in = set()
    for route, url in addresses(school, work, attempt).items():
        with transaction.atomic():
            client = Client()
            if role in people:
                client.force_login(people[role].user)
            action = {"arrange": "publish", "standing": "drop"}.get(route.split("/")[-2])
            data = form | ({"action": action} if action else {})
            for response in (client.get(url), client.post(url, data)):
                sent_to_sign_in = response.status_code == 302 and "/login/?next" in response.url
                if response.status_code < 400 and not sent_to_sign_in:
                    got_in.add(route)
            transaction.set_rollback(True)

    assert got_in == {route for route, who in ALLOWED.items() if role in who}


def test_a_teacher_sees_only_work_done_in_their_own_course(school):
    work, other = school.assign(), Person("other", is_teacher=True)
    theirs = create_course(other.user, "Another course", "UTC")
    theirs.members.create(user=school.ana.user, name="Ana")
    attempt = school.ana.open(work)
    school.ana.answer(attempt, str(attempt.question.model.likelihoods[0]))

    assert "Reversing the condition" in school.teacher.reads(f"{school.url}insight/")
    assert "Students with work here: 0 of 1" in other.reads(f"/courses/{theirs.pk}/insight/")
    stranger = theirs.students.get().pk
    assert school.teacher.get(f"/sets/{work.pk}/students/{stranger}/").status_code == 404
    assert school.teacher.get(f"{school.url}people/{stranger}/").status_code == 404


@pytest.mark.parametrize("minutes_in", [5, 45])
def test_no_student_url_gives_a_key_or_a_verdict_during_a_live_quiz(school, minutes_in):
    quiz, ana = school.assign("quiz", ["screening", "negative-result"], tries=2), school.ana
    ana.post(f"/sets/{quiz.pk}/start/")
    right, wrong = ana.open(quiz), ana.open(quiz, 2)
    top, bottom = right.question.value.as_integer_ratio()
    ana.answer(right, f"{7 * top}/{7 * bottom}")
    ana.answer(wrong, str(wrong.question.model.likelihoods[0]))
    school.at(NOON, minutes=minutes_in)  # her own time is over at 30, and the quiz is still live

    def everything_she_can_fetch():
        seen = ""
        for attempt in (right, wrong):
            for route, url in addresses(school, quiz, attempt).items():
                # These show only public examples, or a practice problem with other numbers.
                if not re.match(r"/$|/learn|/calc|/lab|/practice|/accounts", route):
                    form = {"step": "answer", "answer": "?", "guess": "5"}
                    for headers in ({}, {"HX-Request": "true"}):
                        seen += (
                            ana.get(url, headers=headers).text
                            + ana.post(url, form, headers=headers).text
                        )
        return seen

    secrets = [
        "mark correct",
        "mark incorrect",
        "Reversing",
        "The answer:",
        "1 of 2",
        "mark unaided",
    ]
    secrets += [
        formatting.percent(attempt.question.value)
        for attempt in (right, wrong)
        if not formatting.is_short(attempt.question.value)
    ]
    during = everything_she_can_fetch()
    assert [secret for secret in [*secrets, str(right.seed)] if secret in during] == []
    school.at(DUE, seconds=1)
    after = everything_she_can_fetch()
    assert [secret for secret in secrets if secret not in after] == []
