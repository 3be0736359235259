"""A token's own courses, found by the same checks as the pages. No attempt is ever shown."""

from functools import cache
from itertools import starmap
from typing import Any

from django.http import JsonResponse
from django.utils import timezone
from ninja import Field, Query, Router, Schema

from bayesquiz.accounts.signed_in import UserRequest
from bayesquiz.api import schemas
from bayesquiz.assignments.cells import Cell
from bayesquiz.assignments.scoring import possible
from bayesquiz.common.points import points_text
from bayesquiz.courses.access import staff_of
from bayesquiz.courses.listing import by_name, part_of
from bayesquiz.courses.models import Member, Role
from bayesquiz.reports.gradebook import gradebook

router = Router(tags=["Your courses"])

_OUTSIDER = dict.fromkeys((401, 403, 404, 429), schemas.Error)
_SET_FIELDS = ("id", "title", "preset", "published", "opens_at", "due_at", "late_until", "minutes")


class Part(Schema):
    offset: int = Field(0, ge=0, description="How many students to skip.")
    limit: int | None = Field(None, ge=1, description="The most students to give. Unset for all.")

    @property
    def places(self) -> slice:
        return slice(self.offset, self.limit and self.offset + self.limit)


def _student(member: Member) -> dict[str, Any]:
    known = {name: getattr(member, name) or None for name in ("email", "student_id", "login")}
    more = {"section": member.section or None, "dropped": member.dropped}
    return {"id": member.pk, "name": member.name} | known | more


@router.get(
    "/courses",
    response={200: list[schemas.Course], 401: schemas.Error, 429: schemas.Error},
    summary="List your courses",
)
def courses(request: UserRequest) -> list[dict[str, Any]]:
    """Those in which you are a teacher or an assistant."""
    mine = request.user.memberships.filter(dropped=False).exclude(role=Role.STUDENT)
    return [
        {
            "id": me.course.pk,
            "title": me.course.title,
            "time_zone": me.course.time_zone,
            "role": me.role,
        }
        for me in mine.select_related("course").order_by("course_id")
    ]


@router.get(
    "/courses/{int:course_id}/roster",
    response={200: list[schemas.Student], 422: schemas.Error} | _OUTSIDER,
    summary="List a course’s students",
)
def roster(request: UserRequest, course_id: int, part: Query[Part]) -> JsonResponse:
    """In order of family name, with those who were dropped."""
    students = staff_of(request, course_id).course.members.filter(role=Role.STUDENT)
    return JsonResponse(list(map(_student, by_name(part_of(students, part.places)))), safe=False)


@router.get(
    "/courses/{int:course_id}/assignments",
    response={200: list[schemas.Assignment]} | _OUTSIDER,
    summary="List a course’s assignments",
)
def assignments(request: UserRequest, course_id: int) -> list[dict[str, Any]]:
    """In order of due date, with those not yet published."""
    return [
        {name: getattr(assignment, name) for name in _SET_FIELDS}
        | {
            "possible": points_text(possible(assignment.items.all())),
            "items": [
                {
                    "scenario": item.scenario,
                    "title": item.title,
                    "points": points_text(item.points),
                    "void": item.void,
                    "full_credit": item.void and item.full_credit,
                    "tries": item.tries,
                }
                for item in assignment.items.all()
            ],
        }
        for assignment in staff_of(request, course_id).course.assignments.prefetch_related("items")
    ]


@router.get(
    "/courses/{int:course_id}/scores",
    response={200: list[schemas.Standing], 422: schemas.Error} | _OUTSIDER,
    summary="Read a course’s gradebook",
)
def scores(request: UserRequest, course_id: int, part: Query[Part]) -> JsonResponse:
    """One entry for each student, with the numbers that the gradebook shows."""
    book = gradebook(staff_of(request, course_id).course, timezone.now(), part=part.places)

    @cache  # a set has few different scores
    def score(place: int, cell: Cell) -> dict[str, Any]:
        return {
            "assignment": book.columns[place].assignment.pk,
            "points": None if cell.points is None else points_text(cell.points),
            "possible": points_text(book.columns[place].possible),
            "excused": cell.excused,
            "overridden": cell.overridden,
        }

    standings = [
        {
            "student": _student(row.student),
            "scores": list(starmap(score, enumerate(row.cells))),
            "total": points_text(row.total),
            "possible": points_text(row.possible),
            "percent": None if row.percent is None else points_text(row.percent),
        }
        for row in book.rows
    ]
    return JsonResponse(standings, safe=False)  # checking every cell again would take longest
