"""Every rate limit. One for an address has room for a class of 300 behind it."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass
from ipaddress import ip_network
from math import ceil

from allauth.core import context
from allauth.core.exceptions import ImmediateHttpResponse
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from bayesquiz.accounts import counters
from bayesquiz.common.gateway import parse_address

_log = logging.getLogger("bayesquiz.security")


class TooManyError(ImmediateHttpResponse):  # type: ignore[misc]
    """Unless a view catches it, allauth's middleware sends its `response`."""

    def __init__(self, wait: float) -> None:
        self.wait, minutes = max(ceil(wait), 1), max(ceil(wait / 60), 1)
        self.advice = ngettext(
            "Wait {minutes} minute, then try again.",
            "Wait {minutes} minutes, then try again.",
            minutes,
        ).format(minutes=minutes)

    @property
    def response(self) -> HttpResponse:
        request = context.request
        if request.headers.get("HX-Request"):
            kind, body = "plain", _("Too many requests. {advice}").format(advice=self.advice)
        else:
            kind, body = "html", render_to_string("429.html", {"advice": self.advice}, request)
        headers = {"Retry-After": str(self.wait), "Cache-Control": "no-store"}
        return HttpResponse(body, f"text/{kind}; charset=utf-8", 429, headers=headers)


@dataclass
class Limit:
    name: str
    most: int
    minutes: int = 1

    def spend(self, who: object, amount: int = 1) -> None:
        """A transaction that is rolled back takes its count with it."""
        used, wait = counters.add(f"{self.name}:{who}", amount, 60 * self.minutes)
        if used - amount <= self.most < used:
            _log.warning("Limit reached: %s", self.name)
        if used > self.most:
            raise TooManyError(wait)

    def used_up_by(self, user_ids: Iterable[int]) -> set[int]:
        names = {f"{self.name}:{pk}": pk for pk in user_ids}
        return {names[name] for name in counters.at_least(self.most, names)}

    def forget(self, who: object) -> None:
        counters.forget(f"{self.name}:{who}")


SIGN_INS = Limit("sign-ins from an address", 1500)
WRONG_PASSWORDS = Limit("wrong passwords for an account", 10, minutes=5)
UNLOCKS = Limit("lock-outs lifted for an account", 3, minutes=60)
PASSWORD_CHECKS = Limit("passwords retyped by a signed-in user", 10, minutes=5)
SIGN_UPS = Limit("sign-ups from an address", 2000, minutes=10)
GUESTS = Limit("new guests from an address", 1500, minutes=10)
RESETS = Limit("password resets from an address", 600, minutes=10)
RESET_MAILS = Limit("reset e-mails to a mailbox", 3, minutes=10)
CODES = Limit("join codes from an account", 30)
CODES_TOGETHER = Limit("join codes from an address", 2000)
LAUNCHES = Limit("LMS launches from an address", 3000)
PROBLEMS = Limit("new problems for a student", 300)
LAB_ROUNDS = Limit("lab rounds for a student", 30)
QUESTIONS = Limit("questions from a student", 20, minutes=60)
UPLOADS = Limit("uploads by a teacher", 60)
API = Limit("API requests for a teacher or an address", 3000)
FIGURES = Limit("calculations for a student", 600)
VISITORS_FIGURES = Limit("calculations for an address", 9000)
TEACHERS_WORK = Limit("previews and files for a teacher", 300)


def count_problem(student_id: int, had: int) -> None:
    """Count in twenties, which spares most problems the query. `had` is how many came before."""
    if had % 20 == 19:
        PROBLEMS.spend(student_id, 20)


def address_of(request: HttpRequest) -> str:
    """With IPv6, one machine has a whole /64 to choose from."""
    address = parse_address(request.META.get("REMOTE_ADDR", ""))
    return str(ip_network((address, 64), False) if address and address.version == 6 else address)
