"""The API as a whole: how a body is read, and how every failure is worded."""

import json
from typing import Any

from csp.constants import SELF
from csp.decorators import csp_update
from django.core.exceptions import PermissionDenied, RequestDataTooBig
from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from ninja import NinjaAPI, Swagger
from ninja.errors import AuthenticationError, HttpError, ValidationError
from ninja.parser import Parser

from bayesquiz.accounts import limits
from bayesquiz.api import public, teaching
from bayesquiz.api.guards import in_english, rate_limited, refusal, too_many
from bayesquiz.api.tokens import Bearer
from problems.model.shorthand import RecordError
from problems.records.json_lines import MAX_TEXT, decode

_TOO_LARGE = f"A request may hold {MAX_TEXT:,} bytes. Send the records in smaller batches."


class _AsTyped(Parser):
    def parse_body(self, request: HttpRequest) -> Any:
        if len(request.body) > MAX_TEXT:
            raise RequestDataTooBig
        text = request.body.decode(json.detect_encoding(request.body), "replace")
        return decode(text, "Send one record, or for a batch one list of records.")


class _Reference(Swagger):
    template = "api/reference.html"


def _guard_docs(view: Any) -> Any:
    """Swagger UI's stylesheet holds its icons as data."""
    return csp_update({"img-src": [SELF, "data:"]})(rate_limited(view))


api = NinjaAPI(
    title="bayesquiz API",
    version="1",
    description="Generate, solve and grade problems on Bayes’ rule, and read your own courses. "
    "Exact numbers are strings, such as 3/11.\n\n"
    "Problems need no account. Your courses need a [token](/accounts/tokens/).\n\n"
    f"A request may hold {MAX_TEXT:,} bytes, and a batch {public.MAX_BATCH:,} records. "
    f"Each address, and each teacher who sends a token, has {limits.API.most:,} requests a minute, "
    "and a large request counts as several. While the calculator is closed for an exam, or your "
    "own quiz is running, the operations on problems give status 403.",
    urls_namespace="api",
    auth=Bearer(),
    parser=_AsTyped(),
    docs=_Reference(),
    docs_decorator=_guard_docs,
)
api.add_decorator(rate_limited, mode="view")
api.add_decorator(in_english, mode="view")
api.add_decorator(never_cache, mode="view")
api.add_router("", public.router, auth=None)
api.add_router("", teaching.router)
api.exception_handler(limits.TooManyError)(too_many)


@api.exception_handler(HttpError)
def _refused(request: HttpRequest, error: HttpError) -> HttpResponse:
    # Ninja wraps whatever the parser raises.
    if isinstance(error.__cause__, RequestDataTooBig):
        return _too_large(request, error)
    cause = error.__cause__ if isinstance(error.__cause__, RecordError) else error
    return refusal(error.status_code, str(cause))


@api.exception_handler(RequestDataTooBig)
def _too_large(request: HttpRequest, error: Exception) -> HttpResponse:
    return refusal(413, _TOO_LARGE)


@api.exception_handler(ValidationError)
def _invalid(request: HttpRequest, error: ValidationError) -> HttpResponse:
    first = error.errors[0]
    if first["loc"][0] == "body":
        return refusal(400, "The request has no body. Send JSON, with a Content-Length.")
    return refusal(422, f"{first['loc'][-1]}: {first['msg']}.")


@api.exception_handler(AuthenticationError)
def _unknown_token(request: HttpRequest, error: Exception) -> HttpResponse:
    response = refusal(
        401, "Send a current token as “Authorization: Bearer …”. Make one at /accounts/tokens/."
    )
    response["WWW-Authenticate"] = "Bearer"
    return response


@api.exception_handler(PermissionDenied)
def _not_staff(request: HttpRequest, error: Exception) -> HttpResponse:
    return refusal(403, "That is for the course’s teachers and assistants.")


@api.exception_handler(Http404)
def _no_course(request: HttpRequest, error: Exception) -> HttpResponse:
    return refusal(404, "You are in no course with that id.")


@csrf_exempt
def no_operation(request: HttpRequest, rest: str) -> HttpResponse:
    return refusal(404, "There is no such operation. They are listed at /api/docs.")
