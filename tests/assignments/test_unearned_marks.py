"""Neither a key that was shown nor blind guessing earns marks."""

import random
import tomllib
from datetime import timedelta
from fractions import Fraction
from pathlib import Path

import pytest
import tomli_w

from bayesquiz.assignments import building
from bayesquiz.assignments.models import ItemAttempt
from bayesquiz.assignments.windows import Schedule
from bayesquiz.attempts import issuing
from bayesquiz.attempts.closing import quiz_ends
from bayesquiz.attempts.models import Attempt
from problems import bank
from tests.school import DUE, NOON, WRONG

LATER = DUE + timedelta(days=2)


def with_fixed_numbers(work):
    scenario = tomllib.loads(
        Path(bank.__file__)
        .with_name("diagnostic-test")
        .joinpath("screening.toml")
        .read_text("utf-8")
    )
    for name, value in {"prevalence": "0.04", "sensitivity": "0.79", "specificity": "0.95"}.items():
        scenario["parameters"][name] = {"values": [value], "show": "percent"}
    building.add_item(work, "own-fixed", tomli_w.dumps(scenario | {"id": "own-fixed"}))
    return work


def copy_shown_keys(person, work, seen):
    """Ask for every key that may be had, and try those on whatever can be answered."""
    person.post(f"/sets/{work.pk}/start/")
    for number, item in enumerate(work.items.all(), 1):
        keys = seen.setdefault(item.pk, [])
        for _ in range(5):
            if not (attempt := person.open(work, number)):
                break
            for key in reversed(keys[-2:]):
                person.answer(attempt, key)
            if "The answer:" in person.act(attempt, "solution").text:
                keys.append(attempt.question.key)
                person.answer(attempt, keys[-1])


@pytest.mark.parametrize(
    ("preset", "settings"),
    [
        ("homework", {}),
        ("homework", {"keys": "on-request"}),
        ("homework", {"keys": "on-request", "fresh_on_retry": True}),
        ("quiz", {}),
        ("mastery", {}),
    ],
)
def test_a_student_who_only_copies_shown_keys_scores_nothing(school, preset, settings):
    work, seen = school.assign(preset, ["monty-hall", "screening"], **settings), {}
    if preset != "mastery":
        with_fixed_numbers(work)
    copy_shown_keys(school.ana, work, seen)
    school.at(DUE, hours=1)
    copy_shown_keys(school.ana, work, seen)
    school.extend(work, LATER, school.ana, new_clock="on")
    copy_shown_keys(school.ana, work, seen)

    assert all(seen.values())
    assert school.score(school.ana) == "0"


def test_giving_up_on_fixed_numbers_ends_the_problem_and_the_page_says_why(school):
    work = with_fixed_numbers(school.assign(scenarios=[], keys="on-request", fresh_on_retry=True))
    attempt = school.ana.open(work)
    school.ana.answer(attempt, WRONG)
    assert "Give up and show" in school.ana.reads(f"/problems/{attempt.pk}/")
    school.ana.act(attempt, "solution")

    assert school.ana.open(work) == attempt
    assert "no other numbers" in school.ana.reads(f"/sets/{work.pk}/")


def test_the_solution_of_a_paper_copy_ends_the_same_problem_online(school):
    work, ana = with_fixed_numbers(school.assign(scenarios=[], keys="on-request")), school.ana
    online = ana.open(work)
    policy = Schedule(work).staff_policy(ana.member)
    variant = issuing.Variant(0, online.question, online.skill)
    paper = issuing.issue(ana.user.pk, variant, policy, NOON, assignment_id=online.assignment_id)
    ItemAttempt.objects.create(
        attempt=paper,
        participation=online.item_attempt.participation,
        item=online.item_attempt.item,
    )
    ana.act(paper, "solution")

    assert "not marked" in ana.answer(online)
    assert (ana.open(work), school.score(ana)) == (online, "0")


def four_option_scenarios():
    return [
        scenario.id
        for scenario in bank.scenarios().values()
        if len(scenario.outline) == 1 and len(issuing.fresh_variant(scenario).question.choices) == 4
    ]


@pytest.mark.parametrize("settings", [{}, {"fresh_on_retry": True}])
def test_trying_every_option_earns_about_a_quarter(school, settings):
    work, total = school.assign(scenarios=four_option_scenarios(), **settings), 0
    people = [school.enrol(f"Guesser{n} X") for n in range(60 // work.items.count())]
    for person in people:
        for number in range(1, work.items.count() + 1):
            for index in random.sample(range(4), 4):
                attempt = person.open(work, number)
                person.answer(attempt, attempt.question.choices[index].id)
        total += Fraction(school.score(person))

    assert 0.1 < total / (len(people) * work.items.count()) < 0.4


def test_a_teacher_can_allow_more_tries_at_a_choice(school):
    work, ana = school.assign(scenarios=["test-leaflet"]), school.ana
    attempt = ana.open(work)
    ana.answer(
        attempt, next(c.id for c in attempt.question.choices if c.id != attempt.question.key)
    )
    school.set(work, retry_choices=True)
    ana.answer(attempt)

    assert school.score(ana) == "1"


@pytest.mark.parametrize(("misses", "run"), [(0, 5), (20, 6)])
def test_the_more_guesses_the_longer_the_run_that_masters_a_choice(school, misses, run):
    work, ana = school.assign("mastery", ["test-leaflet"]), school.ana
    for _ in range(misses):
        attempt = ana.open(work)
        ana.answer(
            attempt, next(c.id for c in attempt.question.choices if c.id != attempt.question.key)
        )
    scores = []
    for _ in range(run):
        ana.solve(work)
        scores.append(school.score(ana))

    assert scores == ["0"] * (run - 1) + ["1"]


def test_a_quiz_runs_for_as_long_as_it_can_be_answered_right_or_wrong(school):
    quiz, ana = school.assign("quiz", ["screening"], tries=2), school.ana
    for person in (ana, school.teacher):
        person.post(f"/sets/{quiz.pk}/start/")
    ana.solve(quiz)
    assert quiz_ends(ana.user.pk, NOON) == NOON + timedelta(minutes=30)
    assert quiz_ends(ana.user.pk, NOON + timedelta(minutes=31)) is None
    assert quiz_ends(school.teacher.user.pk, NOON) is None
    ana.answer(Attempt.objects.get(student=ana.user), WRONG)

    assert quiz_ends(ana.user.pk, NOON) is None
