"""Make a form that is sent twice count once.

On a second click the browser abandons its first request, so it may never see that reply or its
cookies. The second request therefore gets a copy of the first one's reply, and runs no view.

Django masks the CSRF token afresh for each page, so the same fields under the same token are the
same form on the same page. htmx requests are left alone: they abandon nothing, and their page
outlives them, so it can rightly send the same thing again.
"""

import hashlib
import json
import time
from base64 import urlsafe_b64encode
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from typing import TypeVar

from cryptography.fernet import Fernet
from django.conf import settings
from django.db import DatabaseError, transaction
from django.db.models import Q
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.urls import Resolver404, resolve
from django.utils import timezone
from django.utils.crypto import salted_hmac

from bayesquiz.sending.models import Receipt
from bayesquiz.sending.unsent import TOKEN

KEPT = timedelta(minutes=1)
# A request that has gone unanswered for this long is taken to have died with its process.
_PATIENCE = timedelta(seconds=10)
_SECONDS_BETWEEN_LOOKS = 0.05
_FORMS = ("application/x-www-form-urlencoded", "multipart/form-data")

_Handler = Callable[[HttpRequest], HttpResponseBase]
_View = TypeVar("_View", bound=Callable[..., HttpResponseBase])


def repeatable(view: _View) -> _View:
    """Mark a view that does no harm if it runs twice, to spare it the receipt's two commits."""
    vars(view)["is_repeatable"] = True
    return view


def _is_repeatable(request: HttpRequest) -> bool:
    try:
        return hasattr(resolve(request.path_info).func, "is_repeatable")
    except Resolver404:
        return False


def middleware(get_response: _Handler) -> _Handler:
    def respond(request: HttpRequest) -> HttpResponseBase:
        if not _is_from_a_page(request) or _is_repeatable(request):
            return get_response(request)
        sending = _Sending(request)
        if copy := sending.earlier_reply():
            return copy
        response = get_response(request)
        with suppress(DatabaseError):  # what the view has done stands, and must be reported
            sending.record(response)
        return response

    return respond


def _is_from_a_page(request: HttpRequest) -> bool:
    is_form = request.method == "POST" and request.content_type in _FORMS
    if not is_form or "HX-Request" in request.headers:
        return False
    # Reading the body first leaves it for the API. A program may give the bare cookie as its token.
    return bool(request.body) and _page_token(request) not in ("", _cookie(request))


def _page_token(request: HttpRequest) -> str:
    """The first is the page's own. `forms.js` adds the current one after it."""
    return request.POST.getlist(TOKEN, [""])[0]


def _cookie(request: HttpRequest) -> str:
    return request.COOKIES.get(settings.CSRF_COOKIE_NAME, "")


def _digest(purpose: str, text: str) -> bytes:
    return salted_hmac(f"{__name__}.{purpose}", text, algorithm="sha256").digest()


def _contents(request: HttpRequest) -> str:
    fields = [field for field in request.POST.lists() if field[0] != TOKEN]
    files = []
    for name, uploads in request.FILES.lists():
        for upload in uploads:
            files.append([name, upload.name, hashlib.sha256(upload.read()).hexdigest()])
            upload.seek(0)
    return json.dumps([_page_token(request), request.get_full_path(), fields, files])


class _Sending:
    def __init__(self, request: HttpRequest) -> None:
        contents = _contents(request)
        self.form = _digest("form", contents).hex()
        self.sender = _digest("sender", _cookie(request)).hex()
        self.has_cookie = bool(_cookie(request))
        # A reply can hold a session's key or a class's new passwords.
        self.cipher = Fernet(urlsafe_b64encode(_digest("cipher", contents)))
        self.receipt = Receipt.objects.filter(pk=self.form)
        self.is_first = False

    def earlier_reply(self) -> HttpResponse | None:
        """Return the reply to this form's first sending, waiting for it if need be."""
        while True:
            receipt = self.receipt.filter(at__gt=timezone.now() - KEPT).first() or self._claim()
            if receipt.reply:
                return self._copy(receipt)
            if self.is_first or timezone.now() - receipt.at > _PATIENCE:
                return None
            time.sleep(_SECONDS_BETWEEN_LOOKS)

    @transaction.atomic
    def _claim(self) -> Receipt:
        now = timezone.now()
        over = Q(at__lte=now - KEPT)
        if self.has_cookie:  # after another form, going back to an earlier one is a new wish
            over |= Q(sender=self.sender) & ~Q(pk=self.form) & ~Q(reply="")
        Receipt.objects.filter(over).delete()
        receipt, self.is_first = Receipt.objects.get_or_create(
            pk=self.form, defaults={"sender": self.sender, "at": now}
        )
        return receipt

    def record(self, response: HttpResponseBase) -> None:
        if not self.is_first:
            return
        # A refusal did nothing, and a download leaves its page open to ask for a fresh one.
        is_final = response.status_code < 400 and "Content-Disposition" not in response
        if not (is_final and isinstance(response, HttpResponse)):
            self.receipt.delete()
            return
        reply = {
            "sender": self.sender,
            "status": response.status_code,
            "headers": dict(response.headers),
            "cookies": [(name, it.value, dict(it)) for name, it in response.cookies.items()],
            "content": response.content.decode("latin-1"),
        }
        renewed = response.cookies.get(settings.CSRF_COOKIE_NAME)
        self.receipt.update(
            sender=_digest("sender", renewed.value).hex() if renewed else self.sender,
            reply=self.cipher.encrypt(json.dumps(reply).encode()).decode(),
        )

    def _copy(self, receipt: Receipt) -> HttpResponse | None:
        reply = json.loads(self.cipher.decrypt(receipt.reply))
        # Or another site could have a visitor repeat its own sign-in, and so plant a session.
        if self.sender not in (reply["sender"], receipt.sender):
            return None
        content = reply["content"].encode("latin-1")
        response = HttpResponse(content, status=reply["status"], headers=reply["headers"])
        for name, value, attributes in reply["cookies"]:
            response.cookies[name] = value
            response.cookies[name].update(attributes)
        return response
