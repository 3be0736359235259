"""How much a request may hold. It is settled from the headers, before the body is read."""

from importlib import import_module

from django.conf import settings
from django.contrib.auth import get_user
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.urls import Resolver404, resolve
from django.utils.translation import gettext as _

from bayesquiz.accounts.models import User
from bayesquiz.common import languages
from bayesquiz.courses.models import Member
from bayesquiz.server.messages import SMALL_BODY, BodyLimit, Reply, plain_reply
from bayesquiz.spreadsheets import MAX_BYTES
from problems.records.json_lines import MAX_TEXT

_MEGABYTE = 1024 * 1024
# A spreadsheet comes back from its preview in base64, and percent-encoded.
_SPREADSHEET = 2 * MAX_BYTES
_LONG_FORM = _MEGABYTE
FOR_STAFF = {
    "roster": _SPREADSHEET,
    "paper_upload": _SPREADSHEET,
    "paper_answers": _LONG_FORM,
    "change_people": _LONG_FORM,
    "change_standing": _LONG_FORM,
    "reset_passwords": _LONG_FORM,
    "slips": _LONG_FORM,
    "extend": _LONG_FORM,
    "scenarios": _LONG_FORM,
    "new_scenario": _LONG_FORM,
    "edit_scenario": _LONG_FORM,
    "preview_scenario": _LONG_FORM,
}
"""The pages that take a file or a long list, by name. Reading a form costs many times its size,
so only those who can use such a page may send that much."""


def body_limit(request: HttpRequest) -> BodyLimit:
    try:
        match = resolve(request.path_info)
    except Resolver404:
        match = None
    if match and match.namespace == "api":
        words = f"A request may hold {MAX_TEXT:,} bytes. Send the records in smaller batches."
        return BodyLimit(MAX_TEXT, _reply(JsonResponse({"error": words}, status=413)))
    if not match or match.view_name not in FOR_STAFF:
        advice = _("This page takes up to {size} kB. Go back and send less.").format(
            size=SMALL_BODY // 1024
        )
        return BodyLimit(SMALL_BODY, _refusal(request, advice))
    if not _is_from_staff(request):
        advice = _(
            "Only a teacher or an assistant can send this much. Sign in, then send it again."
        )
        return BodyLimit(SMALL_BODY, _refusal(request, advice))
    most = FOR_STAFF[match.view_name]
    if most == _SPREADSHEET:
        advice = _("A file may have {size} MB. Go back and send a smaller one.").format(
            size=MAX_BYTES // _MEGABYTE
        )
    else:
        advice = _("This page takes up to 1 MB. Go back and send less.")
    return BodyLimit(most, _refusal(request, advice))


def _is_from_staff(request: HttpRequest) -> bool:
    key = request.COOKIES.get(settings.SESSION_COOKIE_NAME)
    request.session = import_module(settings.SESSION_ENGINE).SessionStore(key)
    user = get_user(request)
    return isinstance(user, User) and (
        user.is_teacher or any(each.is_staff for each in Member.objects.filter(user=user))
    )


def _refusal(request: HttpRequest, advice: str) -> Reply:
    if request.headers.get("HX-Request"):
        return plain_reply(413, _("That is too much to send. {advice}").format(advice=advice))
    context = {"title": _("That is too much to send"), "advice": advice}
    page = render_to_string("error.html", context | {"place": languages.place(request)})
    return _reply(HttpResponse(page, status=413))


def _reply(response: HttpResponse) -> Reply:
    return Reply(response.status_code, list(response.items()), response.content)
