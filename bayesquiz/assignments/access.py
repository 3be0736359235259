"""The one way a view finds a set."""

from collections.abc import Callable

from django.db.models import prefetch_related_objects
from django.http import Http404

from bayesquiz.accounts.signed_in import UserRequest
from bayesquiz.assignments.models import Assignment
from bayesquiz.common import rows
from bayesquiz.courses.models import Member


def find_set(
    request: UserRequest,
    assignment_id: int,
    as_whom: Callable[[UserRequest, int], Member],
    *,
    with_items: bool = True,
) -> tuple[Member, Assignment]:
    for assignment in rows.select(Assignment, "WHERE id = %s", assignment_id):
        me = as_whom(request, assignment.course_id)
        if assignment.published or me.is_staff:
            assignment.course = me.course
            if with_items:
                prefetch_related_objects([assignment], "items")
            return me, assignment
    raise Http404
