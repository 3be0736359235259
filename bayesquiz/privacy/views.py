"""A person's own data. A guest has these pages too."""

import json

from django.contrib import auth
from django.core.serializers.json import DjangoJSONEncoder
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_http_methods

from bayesquiz.accounts import limits
from bayesquiz.accounts.models import User
from bayesquiz.accounts.students import NOBODY, student_id
from bayesquiz.attempts.models import Submission
from bayesquiz.common.downloads import attachment
from bayesquiz.courses import slips
from bayesquiz.jobs.deferring import defer
from bayesquiz.jobs.models import Title
from bayesquiz.privacy import erasing
from bayesquiz.privacy.forms import PasswordForm, TypedForm
from bayesquiz.privacy.record import record_of

_ROWS_AT_ONCE = 500


def _person(request: HttpRequest) -> User | None:
    return User.objects.filter(pk=student_id(request) or NOBODY).first()


@require_GET
@never_cache
def your_data(request: HttpRequest) -> HttpResponse:
    person = _person(request)
    page = {"person": person, "on_slip": person and slips.has_slip_password(person)}
    return render(request, "privacy/your_data.html", page)


@require_GET
@never_cache
def download(request: HttpRequest) -> HttpResponse:
    if (person := _person(request)) is None:
        return redirect("your_data")
    size = person.attempt_set.count() + Submission.objects.filter(attempt__student=person).count()
    if later := defer(request, Title.GATHER_DATA, when=size > _ROWS_AT_ONCE):
        return later
    record = record_of(person, timezone.now())
    text = json.dumps(record, cls=DjangoJSONEncoder, ensure_ascii=False, indent=2)
    return attachment(text, "bayesquiz-data.json", "application/json; charset=utf-8")


@require_http_methods(["GET", "POST"])
@never_cache
def delete_account(request: HttpRequest) -> HttpResponse:
    if (person := _person(request)) is None:
        return redirect("your_data")
    sent = request.POST if request.POST.keys() & {"typed", "password"} else None
    form: PasswordForm | TypedForm = TypedForm(_("delete"), sent)
    if person.has_usable_password():
        if sent:
            limits.PASSWORD_CHECKS.spend(person.pk)
        form = PasswordForm(person, sent)
    stranded = erasing.taught_alone(person)
    if not stranded and form.is_valid():
        kept = erasing.kept_places(person)
        erasing.erase(person, timezone.now())
        auth.logout(request)
        return redirect(f"{reverse('your_data')}?deleted{'&kept' if kept else ''}")
    context = {
        "person": person,
        "form": form,
        "stranded": stranded,
        "kept": erasing.kept_places(person),
        "only_owner": person.is_owner and User.objects.filter(is_owner=True).count() == 1,
    }
    return render(request, "privacy/delete_account.html", context)
