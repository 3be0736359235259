import logging
from typing import Any
from unicodedata import normalize

from allauth.account.adapter import DefaultAccountAdapter
from django.contrib.auth import authenticate
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _

from bayesquiz.accounts import browsers, limits
from bayesquiz.accounts.backend import account_named
from bayesquiz.accounts.usernames import folded

_log = logging.getLogger("bayesquiz.security")


def _guesser(request: HttpRequest, typed: str) -> str:
    """A browser that has signed in to the account has its own allowance. All others share one."""
    if (user := account_named(typed)) is None:
        return f"unknown:{folded(typed)}"
    return f"browser:{mark}" if (mark := browsers.mark_of(request, user)) else str(user.pk)


class Adapter(DefaultAccountAdapter):  # type: ignore[misc]
    def add_message(self, *args: object, **kwargs: object) -> None:
        """Say nothing: the page that follows shows who is signed in."""

    def clean_username(self, username: str, shallow: bool = False) -> str:
        username = normalize("NFKC", username)
        super().clean_username(username, shallow=True)
        if not shallow and account_named(username):
            raise self.validation_error("username_taken")
        return username

    def authenticate(self, request: HttpRequest, **credentials: str) -> Any:
        """A try counts as wrong until it proves right, so guesses sent together all count."""
        guesser = _guesser(request, credentials["username"])
        try:
            limits.SIGN_INS.spend(limits.address_of(request))
            limits.WRONG_PASSWORDS.spend(guesser)
        except limits.TooManyError as refusal:
            words = _("There have been too many tries. {advice}").format(advice=refusal.advice)
            raise ValidationError(words, "too_many_login_attempts") from None
        if user := authenticate(request, **credentials):
            limits.WRONG_PASSWORDS.forget(guesser)
        _log.info("A sign-in %s", "succeeded" if user else "failed")
        return user

    def is_safe_url(self, url: str) -> bool:
        """Only paths. allauth would also go to any host that the site answers to."""
        return url_has_allowed_host_and_scheme(url, None)
