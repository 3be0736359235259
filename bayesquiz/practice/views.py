from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from bayesquiz.accounts.students import NOBODY, student_id
from bayesquiz.attempts.closing import closed_in_quizzes
from bayesquiz.attempts.history import released_attempts
from bayesquiz.attempts.models import Attempt
from bayesquiz.practice import choosing
from bayesquiz.practice.choosing import Pick
from bayesquiz.practice.kinds import kinds_on_offer
from bayesquiz.practice.progress import progress_of
from bayesquiz.sending.once import repeatable
from problems import messages
from problems.curriculum import FAMILIES
from problems.scenario.schema import LEVELS

_PAST_PROBLEMS_PER_PAGE = 15


@repeatable
@require_POST
@closed_in_quizzes
def another(request: HttpRequest, attempt_id: int) -> HttpResponse:
    """Move on within the student's pick, or to new numbers for the same scenario."""
    left = get_object_or_404(Attempt, pk=attempt_id, student_id=student_id(request) or NOBODY)
    return redirect("attempt", choosing.move_on(left, timezone.now(), alike="like" in request.POST))


@require_GET
@closed_in_quizzes
def topics(request: HttpRequest) -> HttpResponse:
    families = [
        (
            slug,
            family,
            {
                n: messages.gettext(name)
                for n, name in LEVELS.items()
                if Pick(slug, str(n)).scenarios()
            },
        )
        for slug, family in FAMILIES.items()
    ]
    return render(
        request, "practice/topics.html", {"families": families, "kinds": kinds_on_offer()}
    )


@require_GET
@never_cache
def progress(request: HttpRequest) -> HttpResponse:
    student, now = student_id(request) or NOBODY, timezone.now()
    past = released_attempts(student, now).filter(tried_at__isnull=False).order_by("-pk")
    page = Paginator(past, _PAST_PROBLEMS_PER_PAGE).get_page(request.GET.get("page"))
    return render(
        request, "practice/progress.html", {"progress": progress_of(student, now), "past": page}
    )
