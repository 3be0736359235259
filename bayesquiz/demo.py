"""A simulated class, whose answers go through the same actions as anyone's."""

import secrets
from datetime import datetime, timedelta
from random import Random

from django.db import transaction

from bayesquiz.accounts.models import User
from bayesquiz.assignments import building, progress, syncing
from bayesquiz.assignments.models import Assignment, Preset
from bayesquiz.assignments.ready_made import READY_MADE
from bayesquiz.attempts import actions
from bayesquiz.attempts.models import Attempt
from bayesquiz.courses import slips
from bayesquiz.courses.enrolment import create_course
from bayesquiz.courses.importing import import_roster
from bayesquiz.courses.models import Member
from bayesquiz.lab import rounds
from bayesquiz.rosters import Person, Roster
from problems.hints.steps import ANSWER, FIRST_STEP
from problems.notation import formatting
from problems.questions.base import Question

STUDENTS = 24
_SETS = [  # with the days from now at which each is due
    ("conditional", Preset.HOMEWORK, -14),
    ("first-steps", Preset.HOMEWORK, -7),
    ("medical-tests", Preset.QUIZ, -2),
    ("many-hypotheses", Preset.HOMEWORK, 5),
]
_HABITS = ("inverse", "inverse", "ignored-prior", "joint")


@transaction.atomic
def simulate_class(now: datetime) -> dict[str, tuple[str, str]]:
    """Return a username and a password for the teacher and for one student."""
    random, password = Random(1), secrets.token_urlsafe(9)
    teacher = User.objects.create_user(
        "demo-teacher", password=password, is_teacher=True, is_owner=True
    )
    course = create_course(teacher, "Simulated class", "UTC")
    people = [
        Person(
            n,
            f"Simulated student {n:02}",
            "",
            f"s{n:02}@example.org",
            f"{n:05}",
            f"s{n:02}",
            "AB"[n % 2],
            "",
        )
        for n in range(1, STUDENTS + 1)
    ]
    import_roster(course, Roster(people, []), False, teacher, now)
    students = [
        (member, random.uniform(0.3, 0.95), random.choice(_HABITS)) for member in course.students
    ]
    for code, preset, days in _SETS:
        title, scenarios = READY_MADE[code]
        due = (now + timedelta(days=days)).replace(hour=17, minute=0, second=0, microsecond=0)
        made = building.create_set(course, str(title), preset, scenarios, due)
        Assignment.objects.filter(pk=made.pk).update(published=True)
        for member, ability, habit in students[days > 0 :]:  # the first has something left to do
            if random.random() < (0.92 if days < 0 else 0.5):
                _work_through(
                    made, member, ability, habit, min(due, now) - timedelta(hours=5), random
                )
    for member, ability, _ in students:
        _play_lab(member, ability, now, random)
    first, slip_password = slips.unused_slips(course)[0]
    return {
        "teacher": (teacher.username, password),
        "student": (first.user.username, slip_password),
    }


def _answer(question: Question, right: bool, habit: str, random: Random) -> str:
    if question.choices:
        return str(random.choice([c for c in question.choices if c.is_right == right]))
    assert question.value is not None
    methods = [method for method in question.methods() if method.value <= 1]
    usual = [method for method in methods if method.slug == habit and random.random() < 0.7]
    return formatting.decimal(question.value if right else random.choice(usual or methods).value)


def _work_through(
    assignment: Assignment, member: Member, ability: float, habit: str, at: datetime, random: Random
) -> None:
    progress.start(assignment, member, at)
    for item in assignment.items.all():
        at += timedelta(minutes=3)
        attempt = Attempt.objects.get(pk=progress.open_item(assignment, member, item.pk, at) or 0)
        who, question = (member.user_id, attempt.pk), attempt.question
        state = actions.take_answer(
            *who, ANSWER, _answer(question, random.random() < ability, habit, random), at
        )
        if state.is_finished(at) or random.random() < 0.25:
            syncing.rescore(attempt)
            continue
        hint_steps = actions.open_step(*who, FIRST_STEP, at).hint_steps
        for step in list(hint_steps.steps.values())[: list(hint_steps.steps).index(ANSWER)]:
            if random.random() < (0.3 if step.id.startswith("joint") else 0.06):
                actions.reveal_step(*who, step.id, at)
            else:
                actions.take_answer(
                    *who,
                    step.id,
                    str(step.right_choice if step.choices else hint_steps.values[step.id]),
                    at,
                )
        actions.take_answer(
            *who, ANSWER, _answer(question, random.random() < 0.85, habit, random), at
        )
        syncing.rescore(attempt)


def _play_lab(member: Member, weight: float, now: datetime, random: Random) -> None:
    rounds.start_round(member.user_id, now, member.course.lab_key)
    [(round, _)] = rounds.rounds_of(member.user_id, 1)
    for seen in range(1, rounds.DRAWS + 1):
        belief = 50 + weight * (100 * float(round.exact_belief(seen)) - 50) + random.gauss(0, 4)
        rounds.state_belief(round, seen, min(max(int(belief), 1), 99), now)
