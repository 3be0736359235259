"""A student asks about a problem."""

from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from bayesquiz.accounts.signed_in import UserRequest, signed_in
from bayesquiz.attempts.models import standing_attempts
from bayesquiz.courses.access import ARCHIVED
from bayesquiz.courses.models import Member
from bayesquiz.remarks import threads, writing
from bayesquiz.remarks.forms import id_in, text_in


def _obstacle(me: Member | None) -> str:
    if me is None or me.is_staff:
        return _("Here a student can ask you about the problem. A trial sends no questions.")
    if me.dropped:
        return _("You are no longer in this course, so you cannot send its teachers a question.")
    return str(ARCHIVED) if me.course.archived_at else ""


@signed_in("GET", "POST")
def ask(request: UserRequest, attempt_id: int) -> HttpResponse:
    """Show the form, or take a question. One that is taken back returns to the form."""
    own = standing_attempts(request.user.pk).exclude(assignment_id=None)
    attempt, now = get_object_or_404(own, pk=attempt_id), timezone.now()
    me = Member.objects.filter(participations__item_attempts=attempt.pk).first()
    obstacle, in_place = _obstacle(me), bool(request.htmx)  # type: ignore[attr-defined]
    context: dict[str, object] = {"attempt": attempt, "obstacle": obstacle, "asking": True}
    if request.method == "POST":
        if me is None or obstacle:
            raise PermissionDenied(obstacle)
        try:
            if "take_back" in request.POST:
                context["taken_back"] = True
                context["text"] = writing.take_back_question(attempt, id_in(request, "take_back"))
            else:
                context["text"] = request.POST.get("text", "")
                writing.ask(me, attempt, text_in(request), now)
                if not in_place:
                    return redirect(f"{reverse('attempt', args=[attempt.pk])}#remarks")
                context |= {"asking": False, "sent": True}
        except ValidationError as error:
            context["errors"] = error.messages
    context |= {"thread": threads.read(attempt, now), "own_page": not in_place}
    return render(request, "remarks/on_problem.html" if in_place else "remarks/ask.html", context)
