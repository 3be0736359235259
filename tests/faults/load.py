"""A class that answers at speed, and the check that the site kept what it acknowledged."""

import json
import re
import sqlite3
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from random import Random
from threading import Event

import psycopg
import requests

from problems.problem import Problem
from problems.questions import question_for
from tests.sites import eventually, new_browser

PASSWORD = "a simulated password"
_SET_UP = """
import json
from datetime import timedelta
from django.contrib.auth.hashers import make_password
from django.utils import timezone
from bayesquiz.accounts.models import User
from bayesquiz.assignments import building
from bayesquiz.courses.enrolment import create_course
from bayesquiz.operations.starting import prepare
from problems import bank

prepare(timezone.now())
course = create_course(User.objects.create(username="teacher", is_teacher=True), "Load", "UTC")
password, due = make_password({password!r}), timezone.now() + timedelta(days=1)
for n in range({students}):
    user = User.objects.create(username=f"student{{n}}", password=password)
    course.members.create(user=user, name=user.username)
scenarios = [id for id, each in bank.scenarios().items() if each.kind != "parts"][:{problems}]
made = [building.create_set(course, kind, kind, scenarios, due) for kind in {sets!r}]
course.assignments.update(published=True)
course.assignments.filter(minutes__isnull=False).update(minutes=600)
print(json.dumps([assignment.pk for assignment in made]))
"""


class Student:
    """Sends each request again until it succeeds, as a student would at a browser."""

    def __init__(self, name, load):
        self.name, self.load, self.random = name, load, Random(name)
        self.browser, self.places = new_browser(), [None, *load.sets]
        self.browser.verify = load.certificate
        self.browser.headers["Origin"] = load.address

    def send(self, path, headers=None, **form):
        """Get the page or, given a form, post it."""
        while not self.load.abandoned:
            token = {"csrfmiddlewaretoken": self.token}
            try:
                response = self.browser.request(
                    "POST" if form else "GET",
                    self.load.address + path,
                    data=form and form | token,
                    headers=headers,
                    timeout=60,
                )
            except requests.RequestException:
                trouble = "no reply"
            else:
                if response.status_code == 200:
                    return response.text
                trouble = response.status_code
                assert trouble in (502, 503), (trouble, path, response.text)
            self.load.troubles.append(trouble)
            time.sleep(0.2)
        raise InterruptedError

    @property
    def token(self):
        return next((c.value for c in self.browser.cookies if c.name.endswith("csrftoken")), "")

    def sign_in(self):
        self.send("/accounts/login/")
        assert self.name in self.send("/accounts/login/", login=self.name, password=PASSWORD)

    def work(self):
        in_quiz = False
        while not self.load.ending.is_set():
            # Practice is closed from the start of a student's quiz until its last answer.
            place = self.random.choice([p for p in self.places if p or not in_quiz])
            in_quiz = in_quiz or place == self.load.quiz
            if not place:
                time.sleep(0.2)  # which keeps within the limit on new practice problems
            page = self.send(f"/sets/{place}/start/", go="") if place else self.send("/practice/")
            if found := re.search(r'action="/problems/(\d+)/answer/"', page):
                self.solve(int(found[1]))
            else:
                assert place, page
                self.places.remove(place)
                in_quiz = in_quiz and place != self.load.quiz

    def solve(self, attempt):
        wrong = [f"1/{99991 + n}" for n in range(self.random.randrange(3))]
        question = self.load.question_in(attempt)
        if blanks := question.blanks:  # a tree or a table is stored box by box
            wrong = [blanks.pack({blanks.empty_cells[0].id: text}) for text in wrong]
        for text in [*wrong, question.key]:
            self.send(f"/problems/{attempt}/answer/", {"HX-Request": "true"}, answer=text)
            self.load.acknowledged.append((attempt, text))


class Load:
    """Sets the site up. Within `with`, the class is at work in practice and in each set."""

    def __init__(self, site, students, problems, sets=("homework", "quiz")):
        self.site, self.size = site, students
        self.address, self.certificate = site.address, True
        if not site.url:
            site.migrated()
        code = _SET_UP.format(password=PASSWORD, students=students, problems=problems, sets=sets)
        self.sets = json.loads(site.python(code))
        self.quiz = self.sets[sets.index("quiz")]
        self.acknowledged, self.troubles = [], []
        self.ending, self.abandoned = Event(), False

    def __enter__(self):
        self.students = [Student(f"student{n}", self) for n in range(self.size)]
        for student in self.students:
            student.sign_in()
        self.pool = ThreadPoolExecutor(self.size)
        self.working = [self.pool.submit(student.work) for student in self.students]
        return self

    def __exit__(self, error, *details):
        """Each student finishes the problem in hand."""
        self.ending.set()
        try:
            for student in [] if error else self.working:
                student.result(timeout=90)
        finally:
            self.abandoned = True
            self.pool.shutdown()

    def question_in(self, attempt):
        while not self.abandoned:
            try:
                query = f"SELECT CAST(snapshot AS TEXT) FROM attempts_attempt WHERE id = {attempt}"
                [(snapshot,)] = self.site.sql(query)
                return question_for(Problem.from_snapshot(json.loads(snapshot)))
            except (psycopg.OperationalError, sqlite3.OperationalError):
                time.sleep(0.2)
        raise InterruptedError

    def wait_for(self, condition):
        eventually(lambda: [s.result() for s in self.working if s.done()] or condition())

    def carry_on(self, answers):
        """Wait for this many more to be acknowledged."""
        wanted = len(self.acknowledged) + answers
        self.wait_for(lambda: len(self.acknowledged) >= wanted)

    def audit(self):
        stored, told = answers_in(self.site), Counter(self.acknowledged)
        [(unused,)] = self.site.sql(UNTOUCHED_DRAWS)
        return {
            "acknowledged": told.total(),
            "failed requests": dict(Counter(self.troubles)),
            "lost": (told - stored).total(),
            "counted twice": (stored - told).total(),
            "issued twice": unused,
            "mismatches": mismatches_in(self.site),
        }


# The parts of an exercise share a seed, and a student may move on without trying them all.
UNTOUCHED_DRAWS = """
SELECT count(DISTINCT seed) FROM attempts_attempt
WHERE seed NOT IN (SELECT seed FROM attempts_attempt WHERE outcome != 'new')
"""


def answers_in(site):
    query = "SELECT attempt_id, text FROM attempts_submission WHERE action = 'answer'"
    return Counter(site.sql(query))


def mismatches_in(site):
    return json.loads(site.run("verify", "--json")[1])["mismatches"]


def harm(result):
    """Return the figures that should be nought and are not."""
    kinds = ("lost", "twice", "mismatches", "not shared")
    return {name: n for name, n in result.items() if n and any(kind in name for kind in kinds)}
