"""Notices for the pages of other apps, which cannot import this one."""

from django import template

from bayesquiz.assignments.models import Assignment
from bayesquiz.assignments.versions import sets_using
from bayesquiz.authoring.models import OwnScenario
from bayesquiz.courses.models import Member
from bayesquiz.paper.regrading import outdated_items

register = template.Library()


@register.inclusion_tag("paper/stale_sheets.html")
def stale_sheets(assignment: Assignment, me: Member) -> dict[str, object]:
    """Say so, if the set's scenarios have been edited since it was printed."""
    return {
        "set": assignment,
        "items": outdated_items(assignment),
        "may_change": me.is_teacher and not me.course.archived_at,
    }


@register.inclusion_tag("paper/left_behind.html")
def left_behind(own: OwnScenario) -> dict[str, object]:
    """List the author's sets, and printed sheets, that still have an older version."""
    started, printed = [], []
    for assignment in sets_using(own).select_related("course").prefetch_related("items"):
        copies = [item for item in assignment.items.all() if item.scenario == own.slug]
        if any(item.source != own.source for item in copies):
            started.append(assignment)
        elif set(copies) & set(outdated_items(assignment)):
            printed.append(assignment)
    return {"started": started, "printed": printed}
