"""The standing cast of a course, who do everything through their own browsers."""

import re
from datetime import UTC, datetime, timedelta
from html import unescape
from zoneinfo import ZoneInfo

from django.test import Client
from django.utils import timezone

from bayesquiz.accounts.models import User
from bayesquiz.assignments import building
from bayesquiz.assignments.models import Assignment
from bayesquiz.attempts.models import Attempt
from bayesquiz.courses.enrolment import create_course
from bayesquiz.reports.gradebook import gradebook

NOON = datetime(2027, 3, 1, 12, tzinfo=UTC)
DUE = NOON + timedelta(days=2)
ZONE = "America/New_York"
WRONG = "0.000001"


def words(response):
    assert response.status_code == 200, response.status_code
    return " ".join(unescape(re.sub(r"<[^>]+>", "", response.text)).split())


def local(moment):
    return moment.astimezone(ZoneInfo(ZONE)).strftime("%Y-%m-%dT%H:%M")


class Person:
    def __init__(self, name, **flags):
        self.user, self.client = User.objects.create(username=name, **flags), Client()
        self.client.force_login(self.user)
        self.get, self.post = self.client.get, self.client.post

    def reads(self, path, **query):
        return words(self.get(path, query, follow=True))

    def open(self, assignment, number=1):
        """Return the attempt that the item's button leads to, if any."""
        item = assignment.items.all()[number - 1]
        target = self.post(f"/sets/{assignment.pk}/items/{item.pk}/").url
        found = re.fullmatch(r"/problems/(\d+)/", target)
        return found and Attempt.objects.get(pk=found[1])

    def act(self, attempt, action, **data):
        return self.post(f"/problems/{attempt.pk}/{action}/", data, headers={"HX-Request": "true"})

    def answer(self, attempt, text=None):
        return words(self.act(attempt, "answer", answer=text or attempt.question.key))

    def solve(self, assignment, number=1):
        return self.answer(self.open(assignment, number))


def close_to(attempt):
    """Three bands off the key. The bank's fairness margin could still make it a wrong method."""
    key = attempt.question.value
    band = min(key / 200, (1 - key) / 20)
    options = (str(key + bands * band) for bands in (3, -3, 2, -2))
    return next(text for text in options if attempt.question.grade(text).verdict == "close")


def right_top(question):
    """A wrong answer to a screening problem, as a calculation whose numerator is right."""
    return f"({question.model.priors[0]})*({question.model.likelihoods[0]})/0.98765"


class School:
    def __init__(self, clock):
        self.clock, self.teacher = clock, Person("teacher", is_teacher=True)
        self.course = create_course(self.teacher.user, "Statistics", ZONE)
        self.url = f"/courses/{self.course.pk}/"
        self.ana, self.ben = (
            self.enrol("Ana Alder", section="A"),
            self.enrol("Ben Birch", section="B"),
        )

    def enrol(self, name, **details):
        person = Person(name.split()[0].lower())
        person.member = self.course.members.create(user=person.user, name=name, **details)
        return person

    def at(self, moment, **later):
        self.clock.move_to(moment + timedelta(**later))

    def assign(self, preset="homework", scenarios=("clinic-test", "screening"), **settings):
        made = building.create_set(self.course, "Week one", preset, scenarios, DUE)
        Assignment.objects.filter(pk=made.pk).update(**{"published": True} | settings)
        return Assignment.objects.get(pk=made.pk)

    def change(self, assignment, path, **data):
        response = self.teacher.post(f"/sets/{assignment.pk}/{path}/", data | {"confirmed": ""})
        assert response.status_code == 302, words(response)

    def settings_form(self, assignment, **changed):
        assignment.refresh_from_db()
        names = "title opens_at due_at late_until late_penalty minutes tries fresh_on_retry hints "
        names += "retry_choices hint_cost close_credit final_number feedback_held keys "
        names += "method_marks requires_working approach"
        values = {name: getattr(assignment, name) for name in names.split()} | changed
        return {
            name: local(value) if isinstance(value, datetime) else value
            for name, value in values.items()
            if value is not None and value is not False
        }

    def set(self, assignment, **changed):
        self.change(assignment, "settings", **self.settings_form(assignment, **changed))

    def extend(self, assignment, until, *people, section="", **more):
        members = [person.member.pk for person in people]
        self.change(
            assignment, "extend", until=local(until), members=members, section=section, **more
        )

    def standing(self, action, *people, **more):
        data = {"action": action, "member": [person.member.pk for person in people]}
        response = self.teacher.post(f"{self.url}people/standing/", data | more | {"confirmed": ""})
        assert response.status_code == 302, words(response)

    def score(self, person, column=0):
        rows = gradebook(self.course, timezone.now()).rows
        return str(next(row for row in rows if row.student == person.member).cells[column])
