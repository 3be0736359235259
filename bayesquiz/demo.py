"""A simulated class, whose answers go through the same actions as anyone's."""

import secrets
from datetime import datetime, timedelta
from fractions import Fraction
from random import Random

from django.db import transaction

from bayesquiz.accounts.models import User
from bayesquiz.assignments import building, progress, syncing
from bayesquiz.assignments.models import Assignment, Preset
from bayesquiz.assignments.ready_made import READY_MADE
from bayesquiz.attempts import actions
from bayesquiz.attempts.models import Attempt
from bayesquiz.attempts.state import AttemptState
from bayesquiz.courses import slips
from bayesquiz.courses.enrolment import create_course
from bayesquiz.courses.importing import import_roster
from bayesquiz.courses.listing import by_name
from bayesquiz.courses.models import Course, Member, Role
from bayesquiz.lab import rounds
from bayesquiz.remarks import writing
from bayesquiz.rosters import Person, Roster
from problems.hints.steps import ANSWER, FIRST_STEP
from problems.notation import formatting
from problems.questions.base import Question
from problems.questions.posterior import Posterior

STUDENTS = 24
_SETS = [  # with the days from now at which each is due
    ("conditional", Preset.HOMEWORK, -14),
    ("first-steps", Preset.HOMEWORK, -7),
    ("medical-tests", Preset.QUIZ, -2),
    ("many-hypotheses", Preset.HOMEWORK, 5),
]
_HABITS = ("inverse", "inverse", "ignored-prior", "joint")
_SLIPS = ("total", "total", "rate", "point")
# A problem with parts, and a fifth in one skill so that its mastery can be estimated.
_EXTRA = {"conditional": ["two-alarms"], "first-steps": ["two-urns"]}
_QUESTIONS = (
    "Why is my first answer wrong? I used the figures in the story.",
    "Is there a quicker way to do this one?",
    "How many digits should I keep as I go?",
)
_ASKED = "I do not see which group the question is about. Where do I start?"
_REPLY = "Start from what you are told has happened, and count only those cases."
_COMMENT = "Before you work it out, guess roughly how big the answer should be."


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
        made = building.create_set(
            course, str(title), preset, scenarios + _EXTRA.get(code, []), due
        )
        Assignment.objects.filter(pk=made.pk).update(published=True)
        for member, ability, habit in students[days > 0 :]:  # the first has something left to do
            if random.random() < (0.92 if days < 0 else 0.5):
                _work_through(
                    made, member, ability, habit, min(due, now) - timedelta(hours=5), random
                )
    _exchange_remarks(course, now)
    for member, ability, _ in students:
        _play_lab(member, ability, now, random)
    first, slip_password = slips.slips_of(by_name(slips.with_unused_slips(course)))[0]
    return {
        "teacher": (teacher.username, password),
        "student": (first.user.username, slip_password),
    }


def _answer(question: Question, right: bool, habit: str, random: Random) -> tuple[str, str]:
    """Return an answer and the working that comes with it."""
    if question.choices:
        return str(random.choice([c for c in question.choices if c.is_right == right])), ""
    assert question.value is not None
    if isinstance(question, Posterior) and not question.problem.table and random.random() < 0.5:
        return _worked(question, "" if right else random.choice(_SLIPS))
    methods = [method for method in question.methods() if method.value <= 1]
    usual = [method for method in methods if method.slug == habit and random.random() < 0.7]
    wrong = [method.value for method in usual or methods] or [question.value / 2]
    return formatting.decimal(question.value if right else random.choice(wrong)), ""


def _worked(question: Posterior, slip: str) -> tuple[str, str]:
    """Write out the products, their total and the quotient, going on from any slip."""
    model, asked = question.model, question.problem.ask.of
    rival = max((n for n in range(len(model.priors)) if n != asked), key=model.joints.__getitem__)
    lines, products = [], []
    for number, (prior, likelihood) in enumerate(zip(model.priors, model.likelihoods, strict=True)):
        rate = 1 - likelihood if (slip, number) == ("rate", rival) else likelihood
        products.append(prior * rate / (10 if (slip, number) == ("point", asked) else 1))
        lines.append(f"{_written(prior)} * {_written(rate)} = {_written(products[-1])}")
    terms = [*products]
    if slip == "total":
        terms[rival] = model.likelihoods[rival]
    total = sum(terms, Fraction(0))
    answer = formatting.decimal(products[asked] / total)
    lines.append(f"{' + '.join(map(_written, terms))} = {_written(total)}")
    lines.append(f"{_written(products[asked])} / {_written(total)} = {answer}")
    return answer, "\n".join(lines)


def _written(value: Fraction) -> str:
    return formatting.plain(value) if formatting.terminates(value) else f"({value})"


def _work_through(
    assignment: Assignment, member: Member, ability: float, habit: str, at: datetime, random: Random
) -> None:
    def send(attempt: Attempt, chance: float) -> AttemptState:
        text, working = _answer(attempt.question, random.random() < chance, habit, random)
        return actions.take_answer(member.user_id, attempt.pk, ANSWER, text, at, working=working)

    progress.start(assignment, member, at)
    for item in assignment.items.all():
        at += timedelta(minutes=3)
        attempt = Attempt.objects.get(pk=progress.open_item(assignment, member, item.pk, at) or 0)
        state = send(attempt, ability)
        if not state.is_finished(at) and random.random() < 0.75:
            if not attempt.first_part_id:  # a part's hints may be locked by the next part
                _take_hints(attempt, at, random)
            send(attempt, 0.85)
        syncing.rescore(attempt)


def _take_hints(attempt: Attempt, at: datetime, random: Random) -> None:
    who = attempt.student_id, attempt.pk
    hint_steps = actions.open_step(*who, FIRST_STEP, at).hint_steps
    for step in list(hint_steps.steps.values())[: list(hint_steps.steps).index(ANSWER)]:
        if random.random() < (0.3 if step.id.startswith("joint") else 0.06):
            actions.reveal_step(*who, step.id, at)
        else:
            right = step.right_choice if step.choices else hint_steps.values[step.id]
            actions.take_answer(*who, step.id, str(right), at)


def _exchange_remarks(course: Course, now: datetime) -> None:
    """The first student has a reply and a comment to read, and the teacher questions to answer."""
    teacher, (first, *others) = (
        course.members.get(role=Role.TEACHER),
        course.students.order_by("pk"),
    )
    answered = Attempt.objects.filter(is_choice=False, first_part=None).order_by("first_try", "pk")
    if own := list(answered.filter(student=first.user_id)):
        at = now - timedelta(hours=4)
        writing.ask(first, own[0], _ASKED, at)
        writing.reply(teacher, own[0], own[0].remarks.get().pk, _REPLY, at + timedelta(hours=1))
        writing.comment(teacher, own[1], own[1].submissions.earliest("pk"), _COMMENT, at)
    slips = ((m, answered.filter(student=m.user_id, first_try=False).first()) for m in others)
    slipped = ((member, attempt) for member, attempt in slips if attempt)
    for text, (student, attempt) in zip(_QUESTIONS, slipped, strict=False):
        writing.ask(student, attempt, text, now - timedelta(hours=2))


def _play_lab(member: Member, weight: float, now: datetime, random: Random) -> None:
    rounds.start_round(member.user_id, now, member.course.lab_key)
    [(round, _)] = rounds.rounds_of(member.user_id, 1)
    for seen in range(1, rounds.DRAWS + 1):
        belief = 50 + weight * (100 * float(round.exact_belief(seen)) - 50) + random.gauss(0, 4)
        rounds.state_belief(round, seen, min(max(int(belief), 1), 99), now)
