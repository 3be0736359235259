from collections.abc import Callable
from functools import wraps

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django_htmx.http import HttpResponseClientRefresh

from bayesquiz.accounts.signed_in import signed_in
from bayesquiz.accounts.students import NOBODY, student_id
from bayesquiz.jobs.models import Job

_PATIENT_SECONDS = 20
_View = Callable[..., HttpResponse]


def _signed_in_or_its_guest(*methods: str) -> Callable[[_View], _View]:
    """A guest may read their own job. Anyone else may have been signed out while waiting."""

    def decorate(view: _View) -> _View:
        for_users, for_guest = signed_in(*methods)(view), never_cache(view)

        @wraps(view)
        def checked(request: HttpRequest, job_id: int) -> HttpResponse:
            own = Job.objects.filter(pk=job_id, user=student_id(request) or NOBODY)
            is_guests = request.method == "GET" and request.user.is_anonymous and own.exists()
            return (for_guest if is_guests else for_users)(request, job_id)

        return checked

    return decorate


def _response(job: Job) -> HttpResponse:
    return HttpResponse(bytes(job.content), status=job.status, headers=job.headers)


@_signed_in_or_its_guest("GET", "POST")
def job(request: HttpRequest, job_id: int) -> HttpResponse:
    found = get_object_or_404(Job.objects.defer("content"), pk=job_id, user=student_id(request))
    # A form or a relative link on the finished page is meant for the view that made it.
    if request.method == "POST":
        return HttpResponseRedirect(found.request["path"], preserve_request=True)
    if request.GET:
        return HttpResponseRedirect(f"{found.request['path']}?{request.GET.urlencode()}")
    polling = "HX-Request" in request.headers
    if polling and found.status:
        return HttpResponseClientRefresh()
    is_file = "Content-Disposition" in found.headers
    if found.status and not is_file:
        return _response(found)
    waited = (timezone.now() - found.asked_at).total_seconds()
    context = {"job": found, "held_up": found.percent is None and waited > _PATIENT_SECONDS}
    response = render(request, "jobs/job.html" + "#state" * polling, context)
    if is_file:
        response["Refresh"] = f"0; url={reverse('job_file', args=[job_id])}"
    return response


@_signed_in_or_its_guest("GET")
def file(request: HttpRequest, job_id: int) -> HttpResponse:
    return _response(
        get_object_or_404(Job, pk=job_id, user=student_id(request), status__isnull=False)
    )
