from operator import eq
from typing import Any
from unicodedata import normalize

from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.hashers import make_password
from django.http import HttpRequest

from bayesquiz.accounts.models import User
from bayesquiz.accounts.usernames import folded
from bayesquiz.common import rows


def account_named(typed: str) -> User | None:
    """Release 0.1.0 let Élodie and élodie both sign up. The nearer spelling is the one meant."""

    def nearness(user: User) -> tuple[bool, int]:
        return user.username == typed, sum(map(eq, user.username, normalize("NFC", typed)))

    alike = User.objects.filter(folded_username=folded(typed)).order_by("pk")
    return max(alike, key=nearness, default=None)


class Backend(ModelBackend):
    """A username in any letter case, and a password."""

    def authenticate(
        self,
        request: HttpRequest | None,
        username: str | None = None,
        password: str | None = None,
        **kwargs: Any,
    ) -> User | None:
        if (user := account_named(username or "")) is None:
            make_password(password)  # an unknown name takes as long as a known one
            return None
        return user if user.check_password(password or "") and user.is_active else None

    def get_user(self, user_id: int) -> User | None:
        return next(iter(rows.select(User, "WHERE id = %s AND is_active", user_id)), None)
