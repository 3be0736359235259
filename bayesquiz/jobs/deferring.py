"""Defer a request, and make it again in the worker.

The same view runs there as the same user, so it checks access afresh. A worker can be cut off, so
a view that is deferred must be safe to repeat, as it must be for a double click.
"""

from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from datetime import timedelta
from time import monotonic
from typing import Any, TypeVar

from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile, UploadedFile
from django.core.handlers.exception import convert_exception_to_response
from django.db import transaction
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import resolve
from django.utils import timezone, translation
from django.utils.http import url_has_allowed_host_and_scheme
from django_tasks import TaskContext, task

from bayesquiz.accounts.students import student_id
from bayesquiz.common import errors
from bayesquiz.jobs.models import Job

KEPT = timedelta(hours=1)
MAX_WAITING = 5
_MAX_TRIES = 2

_Item = TypeVar("_Item")
_running: ContextVar[int | None] = ContextVar("job", default=None)


def defer(request: HttpRequest, title: str, *, when: bool) -> HttpResponse | None:
    """Return the way to a page that waits for the result, or None if the view is to go on."""
    if not when or _running.get():
        return None
    packed, asker = _packed(request), student_id(request)
    assert asker, "A job belongs to a user or a guest."
    with transaction.atomic():
        waiting = list(Job.objects.filter(user=asker, status=None))
        if same := next((job for job in waiting if job.request == packed), None):
            return redirect("job", same.pk)
        if len(waiting) >= MAX_WAITING:
            return render(request, "jobs/busy.html", {"jobs": waiting}, status=429)
        job = Job.objects.create(
            user_id=asker, title=title, asked_at=timezone.now(), request=packed
        )
        answer.enqueue(job.pk)
    return redirect("job", job.pk)


def _packed(request: HttpRequest) -> dict[str, Any]:
    form, files = request.POST.copy(), {}
    form.pop("csrfmiddlewaretoken", None)
    for name, file in request.FILES.items():
        if isinstance(file, UploadedFile):
            files[name] = [file.name, b64encode(b"".join(file.chunks())).decode()]
    came_from = request.headers.get("Referer", "")
    return {
        "back": came_from if url_has_allowed_host_and_scheme(came_from, request.get_host()) else "",
        "method": request.method,
        "path": request.path,
        "query": request.GET.urlencode(),
        "form": form.urlencode(),
        "files": files,
        "language": translation.get_language(),
        "csrf": request.META.get("CSRF_COOKIE"),  # for the forms on a page that comes back
    }


def _unpacked(job: Job) -> HttpRequest:
    request, packed = HttpRequest(), job.request
    request.method, request.path, request.user = packed["method"], packed["path"], job.user
    request.GET, request.POST = QueryDict(packed["query"]), QueryDict(packed["form"])
    for name, (file_name, content) in packed["files"].items():
        request.FILES[name] = SimpleUploadedFile(file_name, b64decode(content))
    request.META |= {"CSRF_COOKIE": packed["csrf"]} if packed["csrf"] else {}
    request.resolver_match = resolve(request.path)
    return request


def _view(request: HttpRequest) -> Any:
    match = resolve(request.path)
    return match.func(request, **match.kwargs)


@task(priority=10, takes_context=True)  # somebody is watching
def answer(context: TaskContext, job_id: int) -> None:
    unanswered = Job.objects.filter(pk=job_id, status=None)
    if job := unanswered.select_related("user").first():
        unanswered.update(percent=0)
        token = _running.set(job_id)
        try:
            # One that has twice taken its worker down with it is not tried again.
            view = _view if context.attempt <= _MAX_TRIES else errors.server_error
            with translation.override(job.request.get("language", settings.LANGUAGE_CODE)):
                response = convert_exception_to_response(view)(_unpacked(job))
        finally:
            _running.reset(token)
        assert isinstance(response, HttpResponse)
        with transaction.atomic():
            unanswered.update(
                request={name: job.request[name] for name in ("path", "back")},
                status=response.status_code,
                headers=dict(response.headers),
                content=response.content,
            )
            forget.using(run_after=timezone.now() + KEPT).enqueue(job_id)


@task()
def forget(job_id: int) -> None:
    Job.objects.filter(pk=job_id).delete()


def counted(items: Iterable[_Item], total: int) -> Iterator[_Item]:
    """Yield the items. In a job, its page shows how many of them have gone by."""
    job_id, shown_at = _running.get(), monotonic()
    for done, item in enumerate(items):
        if job_id and monotonic() - shown_at > 1:
            Job.objects.filter(pk=job_id).update(percent=100 * done // total)
            shown_at = monotonic()
        yield item
