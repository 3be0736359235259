"""The one way a view finds a course. To anyone outside it, a course does not exist."""

from typing import cast
from urllib.parse import urlencode

from allauth.core.exceptions import ImmediateHttpResponse
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from bayesquiz.accounts.models import User
from bayesquiz.accounts.signed_in import UserRequest
from bayesquiz.common import languages, rows
from bayesquiz.courses import slips
from bayesquiz.courses.models import Course, Member

ARCHIVED = gettext_lazy(
    "This course is archived, so nothing in it can change. A teacher can bring it back."
)
_POSTS_WHEN_ARCHIVED = (
    "archive_course",
    "delete_course",
    "copy_course",
    "export_set",
    "erase_work",
)


def membership(course_id: int, user_id: int) -> Member | None:
    enrolled = """
        JOIN courses_course course ON course.id = course_id
        WHERE course_id = %s AND user_id = %s AND NOT dropped
    """
    for member, course in rows.joined([Member, Course], enrolled, course_id, user_id):
        member.course = course
        return cast(Member, member)
    return None


def member_of(request: UserRequest, course_id: int) -> Member:
    """From here on the course's language is spoken, if it has one.

    In an archived course, a request that could change anything is refused.
    """
    if (member := membership(course_id, request.user.pk)) is None:
        raise Http404
    languages.fix(request, member.course.language)
    page = request.resolver_match and request.resolver_match.url_name
    if member.course.archived_at and request.method != "GET" and page not in _POSTS_WHEN_ARCHIVED:
        raise PermissionDenied(ARCHIVED)
    return member


def staff_of(request: UserRequest, course_id: int) -> Member:
    member = member_of(request, course_id)
    if not member.is_staff:
        raise PermissionDenied(_("That page is for the course’s teachers and assistants."))
    return member


def teacher_of(request: UserRequest, course_id: int) -> Member:
    member = member_of(request, course_id)
    if not member.is_teacher:
        raise PermissionDenied(_("Only a teacher of the course can do that."))
    return member


def require_own_password(request: HttpRequest) -> None:
    """Call before an account gains anything beyond the course whose teachers printed its slip."""
    if isinstance(request.user, User) and slips.has_slip_password(request.user):
        back = urlencode({"next": request.get_full_path()})
        raise ImmediateHttpResponse(redirect(f"{reverse('own_password')}?{back}"))
