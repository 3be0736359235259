"""A set holds its own copy of a teacher's scenario. This brings a copy up to date."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import receiver
from django.utils import timezone

from bayesquiz.accounts.models import User
from bayesquiz.assignments.building import points_of
from bayesquiz.assignments.changes import Proposal
from bayesquiz.assignments.descriptions import Code, Description
from bayesquiz.assignments.drawing import scenario_of
from bayesquiz.assignments.effects import edited
from bayesquiz.assignments.models import Assignment, Item, problems_of
from bayesquiz.authoring.library import find_usable, scenario_ready
from bayesquiz.authoring.models import OwnScenario
from bayesquiz.courses.models import Role
from problems.curriculum import skill_of


def newer_version(item: Item, teacher: User) -> OwnScenario | None:
    own = find_usable(teacher, item.scenario) if item.source else None
    return own if own and own.source != item.source else None


def _edits(parts: list[Item], own: OwnScenario) -> list[tuple[Item, dict[str, Any]]]:
    """A part that has gone is voided and keeps its old copy. A new part starts void, for an undo.

    Points that the teacher set stay, unless the scenario's own points for that part have changed.
    """
    first, worth = parts[0], points_of(own.scenario)
    was_worth = points_of(scenario_of(first))
    copy = {"source": own.source, "title": own.title, "skill": skill_of(own.scenario)}
    counts = not all(item.void for item in parts)
    found: list[tuple[Item, dict[str, Any]]] = []
    for position, points in enumerate(worth):
        values: dict[str, Any] = {"part": position if max(len(worth), len(parts)) > 1 else None}
        if position >= len(parts):
            place = {"position": first.position, "scenario": first.scenario, "points": points}
            new = Item(assignment=first.assignment, void=True, **place, **copy, **values)
            found.append((new, {"void": not counts}))
            continue
        if position >= len(was_worth):
            values |= {"void": not counts, "points": points}
        elif points != was_worth[position]:
            values["points"] = points
        found.append((parts[position], copy | values))
    return found + [(gone, {"void": True}) for gone in parts[len(worth) :]]


def taking(item: Item, own: OwnScenario) -> Proposal:
    """Problems that have been issued or printed are snapshots, so only later ones differ."""
    return Proposal(
        Description(Code.ITEM_UPDATED, {"title": item.title}),
        lambda: [*_edits(item.with_its_parts(), own)],
    )


@transaction.atomic
def bring_up_to_date(items: QuerySet[Item], own: OwnScenario) -> None:
    """Update these items' problems, with no preview or log."""
    for parts in {tuple(item.with_its_parts()) for item in items}:
        for item, values in _edits(list(parts), own):
            edited(item, values).save()


def sets_using(own: OwnScenario) -> QuerySet[Assignment]:
    """Return those in the courses that its author teaches now."""
    teaching = own.author.memberships.filter(
        role=Role.TEACHER, dropped=False, course__archived_at=None
    )
    courses = teaching.values("course")
    return Assignment.objects.filter(course__in=courses, items__scenario=own.slug).distinct()


def _would_move_marks(assignment: Assignment, own: OwnScenario) -> bool:
    """New parts or points change what an override, or a missed set, is out of."""
    return assignment.bears_on_marks(timezone.now()) and any(
        points_of(scenario_of(parts[0])) != points_of(own.scenario)
        for parts in problems_of(assignment.items.filter(scenario=own.slug))
    )


@receiver(scenario_ready)
def _follow(own: OwnScenario, **kwargs: Any) -> None:
    """The author's own sets follow an edit until a student starts them, or it would move a mark."""
    waiting = [a for a in sets_using(own) if not (a.begun or _would_move_marks(a, own))]
    bring_up_to_date(Item.objects.filter(assignment__in=waiting, scenario=own.slug), own)
