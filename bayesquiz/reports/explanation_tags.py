"""Marks in points, and a notice for the set's page, whose app cannot import this one."""

from django import template

from bayesquiz.assignments.models import Assignment
from bayesquiz.reports.explanations import points_for, queues

register = template.Library()
register.filter(points_for)


@register.inclusion_tag("reports/queues.html")
def explanations_to_mark(assignment: Assignment) -> dict[str, object]:
    return {"queues": queues(assignment.course, [assignment])}
