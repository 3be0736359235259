"""Making sets: from nothing, from a ready-made list, for a mistake, or by copying a course."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from decimal import Decimal
from itertools import chain, count
from typing import Any
from zoneinfo import ZoneInfo

from django.db import transaction
from django.db.models import Count, Max
from django.utils.translation import gettext as _

from bayesquiz.accounts.models import User
from bayesquiz.assignments.drawing import samples, scenario_of
from bayesquiz.assignments.models import Assignment, Item, Keys, Preset
from bayesquiz.assignments.scoring import to_hundredths
from bayesquiz.courses.enrolment import create_course
from bayesquiz.courses.models import Course
from problems import bank
from problems.curriculum import SKILLS, skill_of
from problems.grading.misconceptions import MISCONCEPTIONS
from problems.languages import ENGLISH, speaking
from problems.scenario.schema import Scenario

MAX_ITEMS = 50
_FOLLOW_UP_ITEMS = 4

PRESETS: dict[str, dict[str, Any]] = {
    Preset.HOMEWORK: {"tries": 4, "hint_cost": 20},
    Preset.QUIZ: {"tries": 1, "hints": False, "minutes": 30, "feedback_held": True},
    Preset.MASTERY: {"keys": Keys.ON_REQUEST},
}


@transaction.atomic
def create_set(
    course: Course,
    title: str,
    preset: str,
    scenarios: Iterable[str],
    due_at: datetime | None = None,
) -> Assignment:
    taken = set(course.assignments.values_list("title", flat=True))
    title = next(
        t for t in chain([title], (f"{title[:94]} {n}" for n in count(2))) if t not in taken
    )
    # With no due date the set never closes, so waiting for that would hide the keys for good.
    undated = {"keys": Keys.ON_REQUEST} if due_at is None and preset == Preset.HOMEWORK else {}
    assignment = course.assignments.create(
        title=title, preset=preset, due_at=due_at, **PRESETS[preset] | undated
    )
    for scenario in scenarios:
        add_item(assignment, scenario)
    return assignment


@transaction.atomic
def add_item(assignment: Assignment, scenario_id: str, source: str = "") -> Item | None:
    """Add the problem, and return its first item."""
    items = new_items(assignment, scenario_id, source)
    for item in items:
        item.save()
    return items[0] if items else None


def new_items(
    assignment: Assignment, scenario_id: str, source: str = "", *, void: bool = False
) -> list[Item]:
    """Return an item for each part or, in a mastery set, for the skill. None if the set has it."""
    with speaking(ENGLISH):  # so that each reader's catalogue has the title
        scenario, items = scenario_of(Item(scenario=scenario_id, source=source)), assignment.items
        skill = skill_of(scenario)
        title = SKILLS[skill].name if assignment.is_mastery else scenario.title
    size = items.aggregate(last=Max("position"), problems=Count("position", distinct=True))
    same = {"skill": skill} if assignment.is_mastery else {"scenario": scenario_id}
    if items.filter(void=False, **same).exists() or size["problems"] >= MAX_ITEMS:
        return []
    worth = [Decimal(1)] if assignment.is_mastery else points_of(scenario)
    return [
        Item(
            assignment=assignment,
            position=(size["last"] or 0) + 1,
            scenario=scenario_id,
            part=part if len(worth) > 1 else None,
            source=source,
            skill=skill,
            title=title,
            points=points,
            void=void,
        )
        for part, points in enumerate(worth)
    ]


def points_of(scenario: Scenario) -> list[Decimal]:
    return [to_hundredths(points) for _letter, _kind, points in scenario.outline]


@transaction.atomic
def move_up(item: Item) -> None:
    """Swap the item's whole problem with the one before it."""
    if above := item.assignment.items.filter(position__lt=item.position).last():
        lower, upper = ([part.pk for part in i.with_its_parts()] for i in (item, above))
        Item.objects.filter(pk__in=upper).update(position=item.position)
        Item.objects.filter(pk__in=lower).update(position=above.position)


def obstacle(assignment: Assignment) -> str:
    """Return why the set cannot be published, if it cannot."""
    items = [item for item in assignment.items.all() if not item.void]
    if not items:
        return _("Add at least one problem.")
    if assignment.feedback_held and assignment.due_at is None:
        return _("Feedback is held until the set closes, so give it a due date in its settings.")
    if any(item.source for item in items):  # their author has been told of any such method
        return ""
    drawn = [
        question.parts[item.part or 0]
        for item in items
        if item.scenario in bank.scenarios()
        for question in samples(item.scenario, "")
    ]
    if not assignment.is_mastery and all(
        question.is_guessable() and not question.choices for question in drawn
    ):
        return _(
            "On each of these problems a common wrong method happens to give the right answer. "
            "Add one of another kind."
        )
    return ""


def exposing(mistake: str) -> list[str]:
    """Return the scenarios on which the mistake nearly always shows, easiest first."""
    found = [
        s
        for s in bank.scenarios().values()
        if sum(any(part.exposes(mistake) for part in r.parts) for r in samples(s.id, "")) >= 7
    ]
    return [scenario.id for scenario in sorted(found, key=lambda scenario: scenario.level)]


@transaction.atomic
def follow_up(course: Course, mistake: str) -> Assignment:
    """Return an unpublished set aimed at the mistake, from skills that the course has met."""
    if waiting := course.assignments.filter(follows_up=mistake, published=False).first():
        return waiting
    met = list(Item.objects.filter(assignment__course=course).values_list("scenario", "skill"))
    used, skills = {scenario for scenario, _skill in met}, {skill for _scenario, skill in met}
    ranked = sorted(
        exposing(mistake), key=lambda s: (skill_of(bank.scenarios()[s]) not in skills, s in used)
    )
    title = _("Follow-up: {mistake}").format(mistake=MISCONCEPTIONS[mistake].title)
    made = create_set(course, title, Preset.HOMEWORK, ranked[:_FOLLOW_UP_ITEMS])
    made.follows_up = mistake
    made.save(update_fields=["follows_up"])
    return made


def shifted(moment: datetime | None, days: int, zone: ZoneInfo) -> datetime | None:
    """Move by whole days and keep the time on the wall, whatever the clocks have done."""
    return moment and moment.astimezone(zone) + timedelta(days=days)


@transaction.atomic
def copy_course(course: Course, teacher: User, title: str, days: int) -> Course:
    """Copy the sets, with their dates shifted. No student, extension or score comes along."""
    copy = create_course(teacher, title, course.time_zone)
    copy.asks_for, copy.language = course.asks_for, course.language
    copy.save(update_fields=["asks_for", "language"])
    for assignment in Assignment.objects.filter(course=course).prefetch_related("items"):
        items = [item for item in assignment.items.all() if not item.void]
        assignment.pk, assignment.course = None, copy
        for name in ("opens_at", "due_at", "late_until"):
            setattr(assignment, name, shifted(getattr(assignment, name), days, course.zone))
        assignment.published &= bool(items and assignment.opens_at)  # or it would open at once
        assignment.save()
        for item in items:
            item.pk, item.assignment = None, assignment
        Item.objects.bulk_create(items)
    return copy
