"""Django's database sessions, with a quicker read, since every request begins with it."""

from typing import Any

from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.utils import timezone

from bayesquiz.common import rows


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        live = "WHERE session_key = %s AND expire_date > %s"
        found = rows.values(Session, ("session_data",), live, self.session_key, timezone.now())
        return self.decode(found[0][0]) if found else super().load()  # which forgets the key
