"""A set holds its own copy of a teacher's scenario. This brings a copy up to date."""

from typing import Any

from django.db.models import QuerySet
from django.dispatch import receiver

from bayesquiz.accounts.models import User
from bayesquiz.assignments.changes import Proposal
from bayesquiz.assignments.descriptions import Code, Description
from bayesquiz.assignments.models import Assignment, Item
from bayesquiz.authoring.library import find_usable, scenario_ready
from bayesquiz.authoring.models import OwnScenario
from bayesquiz.courses.models import Role
from problems.curriculum import skill_of


def newer_version(item: Item, teacher: User) -> OwnScenario | None:
    own = find_usable(teacher, item.scenario) if item.source else None
    return own if own and own.source != item.source else None


def _copy_of(own: OwnScenario) -> dict[str, Any]:
    return {"source": own.source, "title": own.title, "skill": skill_of(own.scenario)}


def taking(item: Item, own: OwnScenario) -> Proposal:
    """Problems that have been issued or printed are snapshots, so only later ones differ."""
    return Proposal(
        Description(Code.ITEM_UPDATED, {"title": item.title}),
        lambda: [(item, _copy_of(own))],
    )


def bring_up_to_date(items: QuerySet[Item], own: OwnScenario) -> None:
    items.update(**_copy_of(own))


def sets_using(own: OwnScenario) -> QuerySet[Assignment]:
    """Return those in the courses that its author teaches now."""
    teaching = own.author.memberships.filter(
        role=Role.TEACHER, dropped=False, course__archived_at=None
    )
    courses = teaching.values("course")
    return Assignment.objects.filter(course__in=courses, items__scenario=own.slug).distinct()


@receiver(scenario_ready)
def _follow(own: OwnScenario, **kwargs: Any) -> None:
    """The author's own sets follow an edit until a student starts them."""
    waiting = [assignment for assignment in sets_using(own) if not assignment.begun]
    bring_up_to_date(Item.objects.filter(assignment__in=waiting, scenario=own.slug), own)
